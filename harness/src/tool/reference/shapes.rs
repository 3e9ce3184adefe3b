//! Shapes of a value that field sets record badly.

use reapply_model::merge::{Element, path_to};
use reapply_model::schema::{ListRelation, Shape, Type};
use reapply_model::value::Value;

/// Whether a keyed list has two items of one key. The server stores those, but server-side apply refuses them.
pub(super) fn has_repeats(ty: &Type, value: &Value) -> bool {
    match (&ty.shape, value) {
        (Shape::List(list), Value::Array(items)) => {
            let keys = if list.relation == ListRelation::Atomic { Vec::new() } else { keys(ty, value) };
            (1..keys.len()).any(|at| keys[..at].contains(&keys[at]))
                || items.iter().any(|item| has_repeats(&list.items, item))
        }
        (_, Value::Object(members)) => {
            members.iter().any(|(key, member)| ty.member(key).is_some_and(|ty| has_repeats(ty, member)))
        }
        _ => false,
    }
}

/// What identifies each item of a keyed list or a set.
pub(super) fn keys(ty: &Type, list: &Value) -> Vec<Element> {
    let key = |index: usize| path_to(ty, list, &[index.into()])?.pop();
    (0..list.as_array().map_or(0, Vec::len)).filter_map(key).collect()
}

pub(super) fn holds_empty_list(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|all| all.values().any(holds_empty_list))
}

pub(super) fn has_empty_struct(ty: &Type, value: &Value) -> bool {
    match value {
        Value::Array(items) => ty.items().is_some_and(|ty| items.iter().any(|item| has_empty_struct(ty, item))),
        Value::Object(members) if members.is_empty() => matches!(ty.shape, Shape::Struct(_)),
        Value::Object(members) => {
            members.iter().any(|(key, it)| ty.member(key).is_some_and(|ty| has_empty_struct(ty, it)))
        }
        _ => false,
    }
}

/// Whether a set holds objects or lists. A CRD may declare that, but the server cannot then track the object's owners.
pub(super) fn has_untrackable_set(ty: &Type, value: &Value) -> bool {
    match (&ty.shape, value) {
        (Shape::List(list), Value::Array(items)) => items.iter().any(|item| {
            list.relation == ListRelation::Set && (item.is_object() || item.is_array())
                || has_untrackable_set(&list.items, item)
        }),
        (_, Value::Object(members)) => {
            members.iter().any(|(key, member)| ty.member(key).is_some_and(|ty| has_untrackable_set(ty, member)))
        }
        _ => false,
    }
}
