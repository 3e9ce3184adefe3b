//! Patch bodies made from two manifests.

use fastrand::Rng;
use reapply_model::value::{Key, Value, json, pointer_token};

/// The merge patch from `old` to `new`.
pub(super) fn merge(old: &Value, new: &Value) -> Value {
    let (Value::Object(before), Value::Object(after)) = (old, new) else { return new.clone() };
    let removed = before.keys().filter(|key| !after.contains_key(key)).map(|key| (key.clone(), Value::Null));
    let changed = after.iter().filter(|(key, value)| before.get(key) != Some(value));
    removed.chain(changed.map(|(key, value)| (key.clone(), merge(&old[key], value)))).collect()
}

/// The JSON patch from `old` to `new`.
pub(super) fn json(old: &Value, new: &Value) -> Value {
    let mut operations = Vec::new();
    differences("", old, new, &mut operations);
    operations.into()
}

fn differences(path: &str, old: &Value, new: &Value, operations: &mut Vec<Value>) {
    let child = |key: &str| format!("{path}/{}", pointer_token(key));
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            let removed = old.keys().filter(|key| !new.contains_key(key));
            operations.extend(removed.map(|key| json!({"op": "remove", "path": child(key)})));
            for (key, value) in new {
                match old.get(key) {
                    Some(before) => differences(&child(key), before, value, operations),
                    None => operations.push(json!({"op": "add", "path": child(key), "value": value})),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                differences(&child(&index.to_string()), old, new, operations);
            }
        }
        (Value::Array(old), Value::Array(new)) if new.len() == old.len() + 1 && new.starts_with(old) => {
            operations.push(json!({"op": "add", "path": child("-"), "value": new.last()}));
        }
        _ => operations.push(json!({"op": "replace", "path": path, "value": new})),
    }
}

/// A manifest with about half of its fields, as a second manager would apply it.
pub(super) fn part(value: &Value, rng: &mut Rng) -> Value {
    const IDENTIFYING: [&str; 9] =
        ["apiVersion", "kind", "metadata", "spec", "name", "port", "containerPort", "protocol", "type"];
    match value {
        Value::Object(entries) => {
            let kept = |(key, inner): (&Key, &Value)| {
                (IDENTIFYING.contains(&key.as_str()) || rng.u8(..5) < 3).then(|| (key.clone(), part(inner, rng)))
            };
            entries.iter().filter_map(kept).collect()
        }
        Value::Array(items) if rng.bool() => items.iter().take(1).cloned().collect(),
        _ => value.clone(),
    }
}

/// A merge patch to be sent as a strategic one, half of the time with a directive somewhere below its top.
pub(super) fn with_directive(mut patch: Value, rng: &mut Rng) -> Value {
    if rng.bool() {
        plant(&mut patch, rng, true);
    }
    patch
}

fn plant(value: &mut Value, rng: &mut Rng, is_top: bool) {
    let directive = rng.choice(["replace", "replace", "delete", "delete", "merge"]);
    if !value.is_object() && !value.is_array() {
        return;
    }
    let inner: Vec<_> = value.children_mut().filter(|inner| inner.is_object() || inner[0].is_object()).collect();
    if let Some(inner) = rng.choice(inner).filter(|_| is_top || rng.u8(..5) > 0) {
        return plant(inner, rng, false);
    }
    match value {
        Value::Array(items) => items.push(json!({"$patch": directive})),
        Value::Object(_) if !is_top => value["$patch"] = directive.into(),
        _ => {}
    }
}
