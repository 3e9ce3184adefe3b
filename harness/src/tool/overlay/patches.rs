//! A kustomization's patches: reading each, and finding its targets.

use json_patch::PatchOperation;
use reapply_model::schema::group_version;
use reapply_model::value::Value;
use regex::Regex;

use super::subset::{self, lacks, only};
use super::{Build, Failure, identity};
use crate::input::{InputError, Node, ObjectId, Source};

impl Build<'_> {
    /// Applies one entry of the list `key`.
    pub(super) fn patch(
        &mut self,
        key: &str,
        entry: &Node,
        folder: &Source,
        objects: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        let documents = self.documents(key, entry, folder)?;
        let target = entry.get("target");
        let is_json = documents.iter().any(|document| !document.is_map());
        let is_usual = match key {
            "patchesStrategicMerge" => !is_json,
            "patchesJson6902" => is_json && target.and_then(|it| it.get("name")).is_some_and(|it| it.to_value() != ""),
            _ => target.is_some() || !is_json,
        };
        if !is_usual || documents.is_empty() || target.is_some() && documents.len() > 1 {
            return Err(lacks(entry, format_args!("such entry of `{key}`")).into());
        }
        let crds: Vec<_> = objects.iter().filter(|object| ObjectId::of(object).is_crd()).cloned().collect();
        for document in &documents {
            let chosen = match target {
                Some(target) => selected(target, objects)?,
                None => vec![named_by(document, objects)?],
            };
            for place in chosen {
                let object = objects[place].take();
                objects[place] =
                    if is_json { edited(object, document)? } else { self.merged(object, document, &crds)? };
                if !objects[place].is_null() {
                    subset::check_object(&mut objects[place], document)?;
                }
            }
            objects.retain(|object| !object.is_null());
        }
        Ok(())
    }

    fn documents(&mut self, key: &str, entry: &Node, folder: &Source) -> Result<Vec<Node>, Failure> {
        let (path, text) = match key {
            "patchesStrategicMerge" if subset::string(entry)?.contains('\n') => (None, Some(entry)),
            "patchesStrategicMerge" => (Some(entry), None),
            _ => only(entry, &["path", "patch", "target"]).map(|()| (entry.get("path"), entry.get("patch")))?,
        };
        let (text, documents) = match (path, text) {
            (Some(path), None) => {
                let file = self.named(path, folder)?;
                let text = self.text(&file)?;
                let documents = subset::documents(&text, &file.location());
                (text, documents)
            }
            (None, Some(node)) => {
                let text = subset::string(node)?;
                (text.to_owned(), subset::documents(text.trim(), &node.at).map_err(|error| node.error(error.cause)))
            }
            _ => return Err(lacks(entry, "patches with both or neither of `path` and `patch`").into()),
        };
        if text.trim_start().starts_with('[') && serde_json::from_str::<Value>(&text).is_err() {
            return Err(entry.error("kustomize takes a patch that starts with `[` for strict JSON").into());
        }
        Ok(documents?)
    }

    /// Null if the patch deletes the object.
    fn merged(&self, object: Value, document: &Node, crds: &[Value]) -> Result<Value, InputError> {
        let mut patch = document.to_value();
        let id = ObjectId::of(&patch);
        if id.api_version.is_empty() || id.kind.is_empty() {
            return Err(lacks(document, "patches with no apiVersion or kind"));
        }
        subset::check_object(&mut patch.clone(), document)?;
        match patch.get("$patch") {
            Some(directive) if directive == "delete" => return Ok(Value::Null),
            None if patch["metadata"].get("$patch").is_none() => {}
            _ => return Err(lacks(document, "such `$patch` on a whole object or its metadata")),
        }
        // A patch with a target may call itself anything: the object keeps its identity.
        for key in ["apiVersion", "kind"] {
            patch[key] = object[key].clone();
        }
        if let Some(metadata) = patch["metadata"].as_object_mut() {
            metadata.insert("name", object["metadata"]["name"].clone());
            metadata.remove("namespace");
        }
        (self.merger)(object, &patch, crds).map_err(|cause| document.error(cause))
    }
}

/// kustomize follows a new name into other objects, has its own records in the metadata, and forgives much.
fn edited(object: Value, document: &Node) -> Result<Value, InputError> {
    let operations: Vec<PatchOperation> = document.to_value().read().map_err(|error| document.error(error))?;
    let is_usual = |operation: &PatchOperation| {
        let path: Vec<_> = operation.path().as_str().split('/').skip(1).collect();
        let is_own = matches!(path[..], [] | ["apiVersion" | "kind" | "items" | "", ..] | ["metadata"])
            || matches!(path[..], ["metadata", key, ..] if key != "labels");
        !is_own && matches!(operation, PatchOperation::Add(_) | PatchOperation::Remove(_) | PatchOperation::Replace(_))
    };
    let id = ObjectId::of(&object);
    // Objects that refer to a patched one of these gain its namespace.
    let is_followed = id.namespace.is_some() && ["Service", "ServiceAccount"].contains(&id.kind.as_str());
    if operations.is_empty() || is_followed || !operations.iter().all(is_usual) {
        return Err(lacks(document, "JSON patches but add, remove and replace, outside an object's identity"));
    }
    let mut object = (&object).into();
    json_patch::patch(&mut object, &operations).map(|()| object.into()).map_err(|error| document.error(error))
}

/// The place of the object that a patch with no target names.
fn named_by(document: &Node, objects: &[Value]) -> Result<usize, Failure> {
    let id = identity(&document.to_value());
    objects.iter().position(|object| identity(object) == id).ok_or_else(|| {
        let error = document.error(format_args!("no resource matches strategic merge patch {id}"));
        let is_near = |object: &Value| object["kind"] == id.kind && object["metadata"]["name"] == id.name;
        if objects.iter().any(is_near) { Failure::Unsupported(error) } else { Failure::Refused(error) }
    })
}

/// The places of the objects that `target` selects.
fn selected(target: &Node, objects: &[Value]) -> Result<Vec<usize>, InputError> {
    only(target, &["group", "version", "kind", "name", "namespace"])?;
    let mut chosen: Vec<_> = objects.iter().map(ObjectId::of).enumerate().collect();
    for (key, node) in target.entries()? {
        let pattern = subset::string(node)?;
        let is_simple = pattern.replace(".*", "").chars().all(|c| c.is_ascii_alphanumeric() || "-.|".contains(c));
        if !is_simple || key == "namespace" && chosen.iter().any(|(_, id)| id.namespace.is_none()) {
            return Err(lacks(node, "such patterns, or namespaces in targets where objects name none"));
        }
        let whole = Regex::new(&format!("^(?:{pattern})$")).map_err(|error| node.error(error))?;
        chosen.retain(|(_, id)| pattern.is_empty() || whole.is_match(part(id, key)));
    }
    if chosen.is_empty() || target.entries()?.is_empty() {
        return Err(lacks(target, "targets that are empty or select nothing"));
    }
    Ok(chosen.into_iter().map(|(place, _)| place).collect())
}

fn part<'a>(id: &'a ObjectId, key: &str) -> &'a str {
    match key {
        "group" => id.group(),
        "version" => group_version(&id.api_version).1,
        "kind" => &id.kind,
        "name" => &id.name,
        _ => id.namespace.as_deref().unwrap_or_default(),
    }
}
