//! A manifest as the server would store it, so that what is applied is what is owned.

use reapply_model::Edit;
use reapply_model::facts::{self, type_name};
use reapply_model::schema::{Field, ListRelation, Shape, Type};
use reapply_model::value::{Map, Value};

use super::kind::Kind;
use crate::input::as_manifest;

pub(super) fn normalise(kind: &Kind, mut object: Value) -> Value {
    if kind.has_status {
        object.remove_at("status");
    }
    as_manifest(&mut object);
    // The server drops repeats of an owner reference itself, and keeps the first.
    if let Some(Value::Array(owners)) = object.at_mut("metadata.ownerReferences") {
        owners.reverse();
        keep_last(owners, false);
        owners.reverse();
    }
    if let Some(schema) = &kind.schema {
        drop_refused_nulls(schema, &mut object);
    }
    tidy(&kind.ty, &mut object);
    facts::encoded(type_name(&kind.ty), &object).into_owned()
}

/// A custom resource keeps a null only where its schema is nullable, or is silent.
fn drop_refused_nulls(schema: &Value, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| drop_refused_nulls(&schema["items"], item)),
        Value::Object(members) => members.retain(|key, member| {
            let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            drop_refused_nulls(schema, member);
            !member.is_null() || !schema.is_object() || schema["nullable"] == true
        }),
        _ => {}
    }
}

/// What the type does not declare is left for the server to refuse.
fn tidy(ty: &Type, value: &mut Value) {
    let is_built_in = !ty.go_name.is_empty();
    match (&ty.shape, value) {
        (Shape::List(list), Value::Array(items)) => {
            items.iter_mut().for_each(|item| tidy(&list.items, item));
            if list.relation != ListRelation::Atomic {
                keep_last(items, type_name(&list.items) == "EnvVar");
            }
        }
        (Shape::Map(map), Value::Object(entries)) => entries.retain(|_, entry| {
            tidy(&map.values, entry);
            !(is_built_in && entry.is_null())
        }),
        (Shape::Struct(declared), Value::Object(members)) => {
            members.retain(|key, member| {
                let Some(field) = declared.field(key) else { return true };
                tidy(&field.ty, member);
                !(is_built_in && is_unset(field, member))
            });
            spell_both_aliases(type_name(ty), members);
            match type_name(ty) {
                "ServiceAccount" => keep_names_of_secrets(ty, members),
                // Old releases key ports by protocol too, and do not publish its default.
                "ServicePort" | "ContainerPort"
                    if declared.field("protocol").is_some_and(|it| it.default.is_none()) =>
                {
                    members.get_or_insert_with("protocol", || "TCP".into());
                }
                _ => {}
            }
        }
        _ => {}
    }
}

/// Whether the server reads the value as it reads no value. Sent all the same, it would fight what the server or a
/// controller fills in. Nothing fills in a `false`, so that stays.
fn is_unset(field: &Field, value: &Value) -> bool {
    match (&field.ty.shape, value) {
        (_, Value::Null) => true,
        (Shape::List(_), Value::Array(items)) => items.is_empty(),
        (Shape::Map(_), Value::Object(entries)) => entries.is_empty(),
        _ if field.pointer || !field.omit_empty => false,
        (Shape::String | Shape::Bytes, Value::String(text)) => text.is_empty(),
        (Shape::Int32 | Shape::Int64, number) => *number == 0,
        (Shape::IntOrString | Shape::Formatted, either) => *either == 0 || *either == "",
        _ => false,
    }
}

/// Drops an item that a later one makes void: its exact copy, or a variable of the same name.
fn keep_last(items: &mut Vec<Value>, by_name: bool) {
    let voids = |later: &Value, item: &Value| later == item || by_name && later["name"] == item["name"];
    let void: Vec<_> =
        (0..items.len()).map(|at| items[at + 1..].iter().any(|later| voids(later, &items[at]))).collect();
    let mut void = void.into_iter();
    items.retain(|_| void.next() == Some(false));
}

fn spell_both_aliases(type_name: &str, members: &mut Map) {
    for names in facts::twins(type_name).filter(|[name, _]| facts::alias(type_name, name).is_some()) {
        if let Some(value) = names.iter().find_map(|name| members.get(name)).cloned() {
            members.extend(names.map(|name| (name.to_owned(), value.clone())));
        }
    }
}

fn keep_names_of_secrets(ty: &Type, account: &mut Map) {
    let reference = ty.member("secrets").and_then(|list| list.items());
    let is_dropped = |field: &str| field != "name" && reference.is_some_and(|ty| ty.member(field).is_some());
    let secrets = account.get_mut("secrets").and_then(Value::as_array_mut).into_iter().flatten();
    secrets.filter_map(Value::as_object_mut).for_each(|secret| secret.retain(|field, _| !is_dropped(field)));
}
