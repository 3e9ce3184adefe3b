//! How the real server quotes a patch, or its outcome, when it complains about it.

use reapply_model::value::{Key, Map, Value, pointer_steps};

use super::Version;
use crate::codec::{json, typed};
use crate::merge::FieldSet;
use crate::rules::{Edit, quote};
use crate::schema::Type;

/// A patched object. What the patch went through has sorted keys; the rest keeps the order that it was read in.
pub(super) fn as_json(version: &Version, object: &Value, touched: &Value) -> String {
    let mut out = Vec::new();
    write(Some(&version.ty).filter(|_| version.custom().is_none()), object, Some(touched), &mut out);
    let text = String::from_utf8_lossy(&out).into_owned();
    // Field sets keep their own order, in which port 80 precedes 443.
    let sets = object.list("metadata.managedFields").iter().map(|entry| &entry["fieldsV1"]);
    sets.fold(text, |text, set| match FieldSet::from_value(set) {
        Some(fields) if set.is_object() => {
            let mut ordered = Vec::new();
            fields.write_json(&mut ordered);
            text.replace(&json::to_string(set), &String::from_utf8_lossy(&ordered))
        }
        _ => text,
    })
}

/// What is left of a strategic patch once it has been merged into `live`, which edits it in place.
pub(super) fn consume_directives(patch: &mut Value, live: &Value) {
    let Value::Object(members) = patch else { return };
    if members.get("$patch").is_some_and(|directive| directive == "replace") {
        members.remove("$patch");
        return;
    }
    let ordered: Vec<_> =
        members.keys().filter_map(|key| key.strip_prefix("$setElementOrder/")).map(str::to_owned).collect();
    if live.is_object() {
        members.retain(|key, _| {
            key != "$retainKeys" && !ordered.iter().any(|list| list == key.trim_start_matches("$setElementOrder/"))
        });
    }
    members.iter_mut().for_each(|(key, member)| consume_directives(member, &live[key]));
}

fn write(ty: Option<&Type>, value: &Value, touched: Option<&Value>, out: &mut Vec<u8>) {
    let members: Vec<(Option<&Key>, _, _, _)> = match (ty, value, touched) {
        (Some(ty), Value::Object(members), Some(Value::Object(touched))) => {
            members.iter().map(|(key, value)| (Some(key), ty.member(key), value, touched.get(key))).collect()
        }
        (Some(ty), Value::Array(items), Some(Value::Object(touched))) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (None, ty.items(), item, touched.get(&index.to_string())))
            .collect(),
        (Some(ty), _, None) => return typed::write(ty, value, None, out),
        _ => return json::write(value, out),
    };
    out.push(if value.is_object() { b'{' } else { b'[' });
    for (index, (key, ty, value, touched)) in members.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        if let Some(key) = key {
            json::write(&key.as_str().into(), out);
            out.push(b':');
        }
        write(ty, value, touched, out);
    }
    out.push(if value.is_object() { b'}' } else { b']' });
}

/// The paths of a JSON patch, as a tree.
pub(super) fn touched_by(patch: &[u8]) -> Value {
    let mut tree = Value::Object(Map::new());
    let operations = json::parse(patch).unwrap_or_default();
    for path in operations.as_array().into_iter().flatten().filter_map(|operation| operation["path"].as_str()) {
        pointer_steps(path).fold(&mut tree, |node, step| &mut node[step]);
    }
    tree
}

/// The unknown and repeated fields of a JSON patch's operations.
pub(super) fn complaints(patch: &[u8]) -> Vec<String> {
    let Ok(parsed) = json::parse_strict(patch) else { return Vec::new() };
    let operations = parsed.value.as_array().into_iter().flatten().enumerate();
    let unknown = operations.flat_map(|(index, operation)| {
        let names = operation.as_object().into_iter().flat_map(|members| members.keys());
        let names = names.filter(|name| !["op", "path", "from", "value"].contains(&name.as_str()));
        names.map(move |name| format!("unknown field {}", quote(&format!("[{index}].{name}"))))
    });
    unknown.chain(parsed.strict).map(|complaint| format!("json patch {complaint}")).collect()
}
