//! Where secret values lie. It errs towards hiding, since a manifest with a slip in it is the one that gets quoted.

use reapply_model::value::Value;

/// The keys of a Secret, and of a scenario's step about one, that hold no value of it.
const OPEN: [&str; 21] = [
    "apiVersion",
    "kind",
    "type",
    "immutable",
    "object",
    "objects",
    "selector",
    "total",
    "namespace",
    "manager",
    "subresource",
    "force",
    "absent",
    "present",
    "count",
    "owners",
    "gone",
    "never",
    "rendered",
    "same-as-fresh",
    "op",
];
/// The keys of a scenario's step that hold a part of the object.
const PARTS: [&str; 6] = ["merge", "strategic", "apply", "json", "matches", "fields"];
/// Any other key under `metadata` is there through a slip of indentation.
const METADATA: [&str; 15] = [
    "annotations",
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "finalizers",
    "generateName",
    "generation",
    "labels",
    "managedFields",
    "name",
    "namespace",
    "ownerReferences",
    "resourceVersion",
    "selfLink",
    "uid",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    Base64,
}

type Visit<'a> = dyn FnMut(&mut Value, Form) + 'a;

/// Whether a map is a Secret however misspelt, a list of them, or a scenario's step about one.
/// `text` gives what lies under a key, as "" if that is no text.
pub(super) fn holds_secrets<'a>(text: impl Fn(&str) -> Option<&'a str>) -> bool {
    let is_secret = |kind: &str| {
        let kind = kind.split(['/', '.']).next().unwrap_or_default().trim();
        ["secret", "secrets", "secretlist"].iter().any(|word| kind.eq_ignore_ascii_case(word))
    };
    // A reference to a Secret has a name beside its kind, and a schema has `stringData` among its properties.
    let is_reference =
        text("name").is_some() && ["metadata", "data", "stringData"].iter().all(|key| text(key).is_none());
    match text("kind").filter(|kind| !kind.is_empty()) {
        Some(kind) if is_secret(kind) => !is_reference,
        Some(_) => text("stringData").is_some(),
        None => ["object", "objects"].into_iter().filter_map(text).any(is_secret),
    }
}

/// Whether a Secret could have this key. `{password:hunter2}` is a map with one that it could not.
pub(super) fn is_key(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

/// Visits each secret scalar in a map that `holds_secrets`, or in a patch of a Secret.
pub(super) fn each_value(secret: &mut Value, visit: &mut Visit) {
    let members = match secret {
        Value::Object(members) => members,
        Value::Array(items) => return items.iter_mut().for_each(|item| each_value(item, visit)),
        _ => return,
    };
    // An operation of a JSON patch says in `path` where its `value` goes.
    let pointer = members.get("path").and_then(Value::as_str).filter(|_| members.contains_key("op"));
    let pointer = pointer.map(|pointer| pointer.trim_start_matches('/').to_owned());
    for (key, member) in members {
        let path = match (&pointer, key.as_str()) {
            (Some(pointer), "value") => pointer.as_str(),
            (Some(_), _) => continue,
            (None, _) => key,
        };
        match path.split(['.', '/', '[']).next().unwrap_or_default() {
            "metadata" if path == "metadata" => in_metadata(member, visit),
            "metadata" => {}
            "items" => each_value(member, visit),
            "data" => each_scalar(member, Form::Base64, visit),
            first if PARTS.contains(&first) && !member.is_string() => each_value(member, visit),
            first if OPEN.contains(&first) || first.starts_with('$') => {}
            _ => each_scalar(member, Form::Plain, visit),
        }
    }
}

fn in_metadata(metadata: &mut Value, visit: &mut Visit) {
    for (key, member) in metadata.members_mut() {
        if key == "annotations" {
            member.members_mut().for_each(|(_, it)| in_copy(it, visit));
        } else if !METADATA.contains(&key.as_str()) && !key.starts_with('$') {
            each_scalar(member, if key == "data" { Form::Base64 } else { Form::Plain }, visit);
        }
    }
}

/// Tools and operators keep the Secret as it was in an annotation, with values that it may no longer have.
fn in_copy(annotation: &mut Value, visit: &mut Visit) {
    let copy = annotation.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let Some(copy) = copy.filter(|copy| copy.get("data").or(copy.get("stringData")).is_some()) else { return };
    let mut visited = copy.clone();
    each_value(&mut visited, visit);
    if visited != copy {
        *annotation = format!("{visited}\n").into();
    }
}

fn each_scalar(value: &mut Value, form: Form, visit: &mut Visit) {
    match value {
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                each_scalar(&mut member, form, visit);
                let mut shown = Value::from(key.as_str());
                if !is_key(&key) && !key.starts_with('$') {
                    visit(&mut shown, Form::Plain);
                    key.split_once([':', '=']).into_iter().for_each(|(_, rest)| visit(&mut rest.into(), form));
                }
                members.insert(shown.as_str().unwrap_or(&key), member);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| each_scalar(item, form, visit)),
        Value::String(_) | Value::Number(_) => visit(value, form),
        Value::Null | Value::Bool(_) => {}
    }
}
