//! Pairing the parts of an updated object with those of the live one, for `oldSelf` and for ratcheting.

use std::collections::HashMap;

use reapply_model::value::Value;

use super::deeper;
use super::schema::{ListType, Schema};

/// What the live object holds at some place.
#[derive(Clone, Copy)]
pub(super) struct Prior<'a> {
    pub(super) value: &'a Value,
    pub(super) schema: &'a Schema,
}

impl<'a> Prior<'a> {
    /// Fields that the schema does not describe have no prior.
    pub(super) fn member(self, key: &str) -> Option<Self> {
        Some(Self { value: self.value.get(key)?, schema: self.schema.member(key)? })
    }

    /// Finds the prior of a new item. Only the items of a list of type `map` have one.
    pub(super) fn items(self) -> impl Fn(&Value) -> Option<Self> {
        let keyed = match (&self.schema.list_type, self.schema.items.as_deref(), self.value) {
            (ListType::Map(keys), Some(schema), Value::Array(items)) => {
                let by_key: HashMap<_, _> = items.iter().rev().map(|item| (key_of(item, keys), item)).collect();
                Some((keys, schema, by_key))
            }
            _ => None,
        };
        move |item| {
            let (keys, schema, by_key) = keyed.as_ref()?;
            Some(Self { value: by_key.get(&key_of(item, keys))?, schema })
        }
    }

    /// Whether `new` is known to be unchanged, so that what is wrong with it is let through. The order of a list of
    /// type `map` does not count. An object with a field that has no prior counts as changed.
    pub(super) fn is_unchanged(self, new: &Value) -> bool {
        let same = |prior: Option<Self>, new| prior.is_some_and(|prior| prior.is_unchanged(new));
        deeper(|| match (self.value, new) {
            (Value::Object(old), Value::Object(new)) => {
                old.len() == new.len() && new.iter().all(|(key, member)| same(self.member(key), member))
            }
            (Value::Array(old), Value::Array(new)) if matches!(self.schema.list_type, ListType::Map(_)) => {
                let prior_of = self.items();
                old.len() == new.len() && new.iter().all(|item| same(prior_of(item), item))
            }
            (old, new) => old == new,
        })
    }
}

/// What identifies an item in a list of type `map`.
pub(super) fn key_of(item: &Value, keys: &[String]) -> Vec<Option<Value>> {
    keys.iter().map(|key| item.get(key).cloned()).collect()
}
