//! Who owns a field, by the object's managedFields.

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::schema::{ListRelation, Shape, Type};
use reapply_model::value::Value;

use super::{Path, Segment};

/// The managers of what lies at `exact`, a path of keys and indexes alone, sorted.
pub(crate) fn of(object: &Value, exact: &Path, ty: Option<&Type>) -> Vec<String> {
    let entries = object.list("metadata.managedFields").iter();
    let owning = entries.filter(|entry| owns(&entry["fieldsV1"], object, &exact.0, ty));
    owning.filter_map(|entry| entry["manager"].as_str()).map(str::to_owned).sorted().dedup().collect()
}

/// A manager owns a value if its field set reaches it, reaches into it, or ends at an atomic value around it.
fn owns(set: &Value, value: &Value, path: &[Segment], ty: Option<&Type>) -> bool {
    let (Some(members), Some((segment, rest))) = (set.as_object(), path.split_first()) else {
        return set.is_object();
    };
    if members.is_empty() {
        return is_atomic(value, ty);
    }
    match segment {
        Segment::Key(key) => owns(&set[format!("f:{key}")], &value[key], rest, ty.and_then(|ty| ty.member(key))),
        Segment::Index(index) => members.iter().any(|(member, inner)| {
            names_item(member, &value[index]) && owns(inner, &value[index], rest, ty.and_then(|ty| ty.items()))
        }),
        Segment::Select(_) => false,
    }
}

fn is_atomic(value: &Value, ty: Option<&Type>) -> bool {
    match ty.map(|ty| &ty.shape) {
        Some(Shape::List(list)) => list.relation == ListRelation::Atomic,
        Some(Shape::Map(map)) => map.atomic,
        Some(Shape::Struct(declared)) => declared.atomic,
        Some(Shape::Special(_)) => true,
        _ => value.is_array(),
    }
}

/// Whether a member of a field set, such as `k:{"name":"web"}`, stands for `item`.
pub(crate) fn names_item(member: &str, item: &Value) -> bool {
    let Some((prefix, json)) = member.split_once(':') else { return false };
    match (prefix, serde_json::from_str::<Value>(json)) {
        ("v", Ok(value)) => value == *item,
        ("k", Ok(Value::Object(keys))) => keys.iter().all(|(key, value)| item.get(key) == Some(value)),
        _ => false,
    }
}
