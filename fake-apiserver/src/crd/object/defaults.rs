//! A schema's defaults, and the nulls that stand for a missing field.

use serde_json::Value;

use crate::crd::deeper;
use crate::crd::schema::Schema;

/// Fills in what is missing, and what is null though it may not be.
pub(super) fn fill(value: &mut Value, schema: &Schema) {
    if !schema.holds.defaults {
        return;
    }
    match value {
        Value::Object(members) => deeper(|| {
            for (name, property) in &schema.properties {
                if let Some(default) = &property.default
                    && !members.contains_key(name)
                {
                    members.insert(name.clone(), default.clone());
                }
            }
            for (key, member) in members {
                schema.member(key).into_iter().for_each(|schema| fill_place(member, schema));
            }
        }),
        Value::Array(items) => {
            if let Some(schema) = &schema.items {
                deeper(|| items.iter_mut().for_each(|item| fill_place(item, schema)));
            }
        }
        _ => {}
    }
}

fn fill_place(value: &mut Value, schema: &Schema) {
    if let (Value::Null, false, Some(default)) = (&*value, schema.nullable, &schema.default) {
        *value = default.clone();
    }
    fill(value, schema);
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
