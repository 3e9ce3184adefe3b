//! A schema's defaults, and the nulls that stand for a missing field.

use reapply_model::value::Value;

use crate::crd::deeper;
use crate::crd::schema::Schema;

/// Defaults inside defaults can grow exponentially. An object that gains this many bytes cannot be stored anyway.
const MAX_FILLED_BYTES: usize = 2 << 20;

/// Fills in what is missing, and what is null though it may not be.
pub(super) fn fill(value: &mut Value, schema: &Schema) {
    Filler { bytes: 0 }.fill(value, schema);
}

struct Filler {
    bytes: usize,
}

impl Filler {
    fn fill(&mut self, value: &mut Value, schema: &Schema) {
        if !schema.holds.defaults {
            return;
        }
        match value {
            Value::Object(members) => deeper(|| {
                for (name, property) in &schema.properties {
                    if property.default.is_some() && !members.contains_key(name) {
                        self.bytes += name.len() + r#""":"#.len();
                        members.extend(self.default_of(property).map(|default| (name.clone(), default)));
                    }
                }
                for (key, member) in members {
                    schema.member(key).into_iter().for_each(|schema| self.fill_place(member, schema));
                }
            }),
            Value::Array(items) => {
                if let Some(schema) = &schema.items {
                    deeper(|| items.iter_mut().for_each(|item| self.fill_place(item, schema)));
                }
            }
            _ => {}
        }
    }

    fn fill_place(&mut self, value: &mut Value, schema: &Schema) {
        if value.is_null() && !schema.nullable {
            *value = self.default_of(schema).unwrap_or_default();
        }
        self.fill(value, schema);
    }

    fn default_of(&mut self, schema: &Schema) -> Option<Value> {
        let default = schema.default.as_ref().filter(|_| self.bytes <= MAX_FILLED_BYTES)?;
        self.bytes += schema.default_bytes;
        Some(default.clone())
    }
}

/// Drops the null fields that are neither allowed nor about to be defaulted. Null list items stay, and are refused.
pub(super) fn drop_nulls(value: &mut Value, schema: &Schema) {
    match value {
        Value::Object(members) => deeper(|| {
            members.retain(|key, member| {
                schema.member(key).is_none_or(|schema| {
                    drop_nulls(member, schema);
                    !member.is_null() || schema.nullable || schema.default.is_some()
                })
            });
        }),
        Value::Array(items) => {
            if let Some(schema) = &schema.items {
                deeper(|| items.iter_mut().for_each(|item| drop_nulls(item, schema)));
            }
        }
        _ => {}
    }
}
