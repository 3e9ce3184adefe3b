//! Merges a patch into an object.

use std::collections::HashSet;

use super::directive::{self, DELETIONS, ORDER, PATCH, RETAIN_KEYS};
use super::strategy::Schema;
use super::{Error, lists};
use crate::go_syntax::plain;
use crate::merge::equality::same_sort;
use crate::merge::merge_patch::drop_null_members;
use crate::value::{Key, Map, Value};

/// What a patch is merged into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// Directives and nulls are carried out.
    Object,
    /// The same on an old release, which copies them into a field that the object lacks.
    OldObject,
    /// Another patch, in which they are kept.
    Patch,
}

impl Target {
    pub(super) fn merge_map(self, schema: Schema<'_>, target: &mut Map, mut patch: Map) -> Result<(), Error> {
        if let Some(directive) = patch.get(PATCH) {
            match directive.as_str() {
                Some("replace") => *target = patch.into_iter().filter(|(key, _)| key != PATCH).collect(),
                Some("delete") => *target = Map::new(),
                _ => return Err(Error::unknown_directive(directive, &patch.clone().into())),
            }
            return Ok(());
        }
        if let Some(retained) = patch.remove(RETAIN_KEYS) {
            self.retain_keys(target, &patch, retained)?;
        }
        for key in patch.keys().filter(|key| key.starts_with(ORDER)).cloned().collect::<Vec<_>>() {
            self.merge_ordered(schema, target, &mut patch, &key)?;
        }
        patch.into_iter().try_for_each(|(key, change)| self.merge_member(schema, target, key, change))
    }

    fn merge_member(self, schema: Schema<'_>, target: &mut Map, key: Key, mut change: Value) -> Result<(), Error> {
        if key.starts_with(DELETIONS) {
            return self.delete_from_list(schema, target, key, change);
        }
        match (target.get_mut(&key), &mut change) {
            (_, Value::Null) if self != Self::Patch => drop(target.remove(&key)),
            (Some(Value::Object(members)), Value::Object(patch)) => match schema.map(&key)? {
                strategy if strategy.replace => *members = std::mem::take(patch),
                strategy => self.merge_map(strategy.schema, members, std::mem::take(patch))?,
            },
            (Some(Value::Array(items)), Value::Array(patch)) => match schema.list(&key)? {
                strategy if strategy.merge => drop(self.merge_list(strategy, items, std::mem::take(patch))?),
                _ => *items = std::mem::take(patch),
            },
            _ => {
                if self == Self::Object {
                    drop_null_members(&mut change);
                }
                if self == Self::OldObject || directive::strip(&mut change) {
                    target.insert(key, change);
                } else {
                    target.remove(&key);
                }
            }
        }
        Ok(())
    }

    fn delete_from_list(self, schema: Schema<'_>, target: &mut Map, key: Key, change: Value) -> Result<(), Error> {
        if self == Self::Patch {
            target.insert(key, change);
            return Ok(());
        }
        let name = directive::list_named(&key, DELETIONS, Error::BAD_DELETIONS)?;
        match (target.get_mut(name), change) {
            (Some(Value::Array(items)), Value::Array(unwanted)) => {
                let strategy = schema.list(name)?;
                if lists::holds_objects(&[items, &unwanted])? == Some(true) {
                    return self.merge_list(strategy, items, unwanted).map(drop);
                }
                let unwanted: HashSet<Value> = unwanted.into_iter().collect();
                items.retain(|item| !unwanted.contains(item));
                Ok(())
            }
            // Anything but a list of values acts as a plain patch of the field, if it is of the field's sort.
            (Some(current), change) if change.is_null() || same_sort(current, &change) => {
                self.merge_member(schema, target, name.into(), change)
            }
            _ => Ok(()),
        }
    }

    fn retain_keys(self, target: &mut Map, patch: &Map, retained: Value) -> Result<(), Error> {
        if self == Self::Patch {
            let earlier = target.get_or_insert_with(RETAIN_KEYS, || retained.clone());
            let why = "are not deep equal: this may happen when calculating the 3-way diff patch";
            if *earlier != retained {
                return Err(Error::Misfit(format!("{} and {} {why}", plain(earlier), plain(&retained))));
            }
            return Ok(());
        }
        let retained: HashSet<&str> =
            retained.as_array().ok_or(Error::BAD_RETAIN_KEYS)?.iter().filter_map(Value::as_str).collect();
        let mut written = patch
            .iter()
            .filter(|(key, change)| !(change.is_null() || key.starts_with(DELETIONS) || key.starts_with(ORDER)));
        if written.any(|(key, _)| !retained.contains(key.as_str())) {
            return Err(Error::BAD_RETAIN_KEYS);
        }
        target.retain(|key, _| retained.contains(key.as_str()));
        Ok(())
    }

    /// Takes the `$setElementOrder` directive `key` and its list out of `patch`, and merges them.
    fn merge_ordered(self, schema: Schema<'_>, target: &mut Map, patch: &mut Map, key: &str) -> Result<(), Error> {
        let order = patch.remove(key).unwrap_or_default();
        if self == Self::Patch && *target.get_or_insert_with(key, || order.clone()) != order {
            return Err(Error::BAD_ORDER);
        }
        let order = into_list(order)?;
        let name = directive::list_named(key, ORDER, Error::BAD_ORDER)?;
        let current = target.remove(name).map(into_list).transpose()?;
        let changes = patch.remove(name).map(into_list).transpose()?;
        if let Some(merged) = self.merge_list_in_order(schema.list(name)?, current, changes, &order)? {
            target.insert(name, merged.into());
        }
        Ok(())
    }
}

fn into_list(value: Value) -> Result<Vec<Value>, Error> {
    match value {
        Value::Array(items) => Ok(items),
        other => Err(Error::expected("[]interface {}", &other)),
    }
}
