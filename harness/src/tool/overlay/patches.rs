//! A kustomization's patches: reading each, and finding its targets.

use reapply_model::schema::group_version;
use regex::Regex;
use serde_json::Value;

use super::{Fault, Merger, only};
use crate::input::{InputError, Node, ObjectId, Source};

pub(super) fn apply(entry: &Node, folder: &Source, objects: &mut Vec<Value>, merger: Merger) -> Result<(), Fault> {
    let target = entry.get("target").map(selector).transpose()?;
    let crds: Vec<_> = objects.iter().filter(|object| ObjectId::of(object).is_crd()).cloned().collect();
    for document in documents(entry, folder)? {
        let patch = document.to_value();
        let is_target = |object: &Value| match &target {
            Some(selector) => selector.iter().all(|(key, pattern)| pattern.is_match(part(&ObjectId::of(object), key))),
            None => identity(object) == identity(&patch),
        };
        if target.is_none() && patch.is_array() {
            return Err(entry.error("must specify a target for a JSON patch").into());
        }
        if target.is_none() && !objects.iter().any(is_target) {
            let cause = format!("no resource matches strategic merge patch {}", ObjectId::of(&patch));
            return Err(document.error(cause).into());
        }
        for object in objects.iter_mut().filter(|object| is_target(object)) {
            *object = patched(object.take(), &patch, &crds, merger).map_err(|cause| document.error(cause))?;
        }
        objects.retain(|object| !object.is_null());
    }
    Ok(())
}

fn documents(entry: &Node, folder: &Source) -> Result<Vec<Node>, Fault> {
    let in_file = |path: &Node| {
        let file = folder.join(path.text()?);
        Node::documents(&file.text()?, &file.location())
    };
    let in_place = |text: &Node| Node::documents(text.text()?, &text.at).map_err(|error| text.error(error.cause));
    if !entry.is_map() {
        return Ok(if entry.text()?.contains('\n') { in_place(entry) } else { in_file(entry) }?);
    }
    only(entry, &["path", "patch", "target"])?;
    match (entry.get("path"), entry.get("patch")) {
        (Some(path), None) => Ok(in_file(path)?),
        (None, Some(text)) => Ok(in_place(text)?),
        _ => Err(entry.error("a patch needs either `path` or `patch`").into()),
    }
}

/// Null if the patch deletes the object.
fn patched(mut object: Value, patch: &Value, crds: &[Value], merger: Merger) -> Result<Value, String> {
    if patch.is_array() {
        let operations: json_patch::Patch = serde_json::from_value(patch.clone()).map_err(|error| error.to_string())?;
        return json_patch::patch(&mut object, &operations).map(|()| object).map_err(|error| error.to_string());
    }
    if patch["$patch"] == "delete" {
        return Ok(Value::Null);
    }
    // A patch with a target may call itself anything: the object keeps its identity.
    let mut patch = patch.as_object().ok_or("a patch is an object or a list of operations")?.clone();
    patch.extend(["apiVersion", "kind"].map(|key| (key.to_owned(), object[key].clone())));
    if let Some(metadata) = patch.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.insert("name".to_owned(), object["metadata"]["name"].clone());
        metadata.remove("namespace");
    }
    merger(object, &patch.into(), crds)
}

fn identity(object: &Value) -> ObjectId {
    let id = ObjectId::of(object);
    ObjectId { namespace: id.namespace.clone().filter(|namespace| namespace != "default"), ..id }
}

fn selector(target: &Node) -> Result<Vec<(&str, Regex)>, Fault> {
    only(target, &["group", "version", "kind", "name", "namespace"])?;
    let whole = |node: &Node| -> Result<Regex, InputError> {
        let pattern = if node.text()?.is_empty() { ".*" } else { node.text()? };
        Regex::new(&format!("^(?:{pattern})$")).map_err(|error| node.error(error))
    };
    target.entries()?.iter().map(|(key, node)| Ok((key.as_str(), whole(node)?))).collect()
}

fn part<'a>(id: &'a ObjectId, key: &str) -> &'a str {
    match key {
        "group" => id.group(),
        "version" => group_version(&id.api_version).1,
        "kind" => &id.kind,
        "name" => &id.name,
        _ => id.namespace.as_deref().unwrap_or("default"),
    }
}
