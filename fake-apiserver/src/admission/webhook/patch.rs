//! What a mutating webhook, or a declared mutation, makes of an object.

use super::review::Heard;
use crate::admission::prelude::*;
use crate::codec::json;
use crate::merge::json_patch;

/// The object in the request's version, if the webhook has sent a patch. A fault here is never ignored.
pub(super) fn by_webhook(
    Heard { mut sent, patch }: Heard,
    webhook: &str,
    write: &Write,
) -> Result<Option<Value>, Status> {
    if patch.is_empty() {
        return Ok(None);
    }
    let operations = match json::parse(&patch).map_err(|error| Status::internal(error.to_string()))? {
        Value::Array(operations) if !operations.is_empty() => operations,
        Value::Array(_) | Value::Null => return Ok(None),
        _ => return Err(Status::internal("json: cannot unmarshal object into Go value of type jsonpatch.Patch")),
    };
    if sent.is_null() {
        return Err(Status::internal(format!(
            "admission webhook {} attempted to modify the object, which is not supported for this operation",
            quote(webhook)
        )));
    }
    let (api_version, kind) = (sent["apiVersion"].clone(), sent["kind"].clone());
    for operation in &operations {
        json_patch::apply(&mut sent, format!("[{operation}]").as_bytes(), false).map_err(|_| misfit(operation))?;
    }
    sent.set("apiVersion", api_version).set("kind", kind).remove_at("metadata.managedFields");
    let patched = write.cluster.decode_mutated(sent).map_err(Status::internal)?.value;
    let requested = write.api.resource;
    let is_other_version = patched["kind"] == requested.kind && patched["apiVersion"] != requested.api_version();
    Ok(Some(if is_other_version { write.cluster.in_version(&patched, requested)? } else { patched }))
}

fn misfit(operation: &Value) -> Status {
    let (name, path) = (operation.text("op"), operation.text("path"));
    Status::internal(match name {
        "test" => format!("testing value {path} failed: test failed"),
        "replace" => format!("replace operation does not apply: doc is missing path: {path}: missing value"),
        "add" | "remove" | "move" | "copy" => {
            format!("{name} operation does not apply: doc is missing path: {}: missing value", quote(path))
        }
        _ => format!("Unexpected kind: {name}"),
    })
}

/// Says whether the object has changed. Unlike a webhook's, a field that the kind lacks is an error.
pub(super) fn by_mutations(object: &mut Value, write: &Write) -> Result<bool, Status> {
    let mut has_changed = false;
    for mutation in write.cluster.admission().mutations.iter().filter(|_| write.subresource.is_none()) {
        let failed = |why: String| Status::internal(format!("{mutation}: {why}"));
        let type_of = || write.cluster.type_of(object);
        let Some(patched) = mutation.apply(object, write.old.is_none(), type_of, write.api.release).map_err(failed)?
        else {
            continue;
        };
        let decoded = write.cluster.decode_mutated(patched).map_err(failed)?;
        if !decoded.strict.is_empty() {
            return Err(failed(decoded.strict.join(", ")));
        }
        has_changed |= decoded.value != *object;
        *object = decoded.value;
    }
    Ok(has_changed)
}
