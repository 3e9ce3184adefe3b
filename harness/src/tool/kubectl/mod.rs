//! What the two modes of `kubectl apply` share.

mod files;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use reapply_model::Edit;
use reapply_model::codec::json;
use reapply_model::value::{Key, Map, Value};

use super::{Claim, Outcome, Task, ToolError};
use crate::client::{ApiError, Endpoint};
use crate::input::ObjectId;

pub(crate) use reapply_model::facts::LAST_APPLIED;

/// Why one object was not applied.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Server(#[from] ApiError),
    #[error("error: {0}")]
    Client(String),
}

/// One object of a step, ready to send.
pub(super) struct Item<'a> {
    pub id: &'a ObjectId,
    pub endpoint: Endpoint,
    pub object: Value,
}

/// Applies each object in turn, and goes on past one that fails. `apply` gives the word to print, and may add warnings.
///
/// Like kubectl, it looks every kind up before it writes anything, so an object fails beside its own new CRD.
pub(super) fn apply_each(
    task: &Task,
    apply: impl Fn(&Item, &mut Vec<String>) -> Result<(&'static str, Option<Claim>), Refusal>,
) -> Result<Outcome, ToolError> {
    let read = files::read(task.manifests, &task.client);
    let (mut objects, unread) = read.map_err(|error| ToolError::Unavailable(error.to_string()))?;
    if objects.is_empty() && unread.is_empty() {
        return Ok(Outcome::failed("error: no objects passed to apply"));
    }
    for object in objects.iter_mut().filter(|object| object.id.namespace.is_none()) {
        object.id.namespace.clone_from(&task.manifests.namespace);
    }
    let endpoints: Vec<_> = objects.iter().map(|manifest| task.client.endpoint(&manifest.id)).collect();
    let mut outcome = Outcome::succeeded();
    let mut errors: Vec<_> = unread.iter().map(|error| format!("error: {error}")).collect();
    for (manifest, endpoint) in objects.iter().zip(endpoints) {
        let id = &manifest.id;
        let applied = endpoint.map_err(Refusal::from).and_then(|endpoint| {
            if id.name.is_empty() {
                return Err(Refusal::Client("cannot use generate name with apply".to_owned()));
            }
            check_text_maps(&manifest.value)?;
            apply(&Item { id, object: endpoint.scoped(&manifest.value), endpoint }, &mut outcome.warnings)
        });
        match applied {
            Ok((word, claim)) => {
                let _ = writeln!(outcome.output, "{id} {word}");
                if let Some(claim) = claim {
                    outcome = outcome.claim(id, claim);
                }
            }
            Err(Refusal::Server(error @ ApiError::Unreachable(_))) => {
                return Err(ToolError::Unavailable(error.to_string()));
            }
            Err(refusal) => errors.push(format!("{id}: {refusal}")),
        }
    }
    outcome.warnings.extend(task.client.take_warnings());
    outcome.error = (!errors.is_empty()).then(|| errors.join("\n"));
    Ok(outcome)
}

/// kubectl refuses these itself, before it sends anything.
fn check_text_maps(object: &Value) -> Result<(), Refusal> {
    for map in ["labels", "annotations"] {
        for (key, value) in object["metadata"][map].members() {
            let found = match value {
                Value::Null | Value::String(_) => continue,
                Value::Bool(_) => "bool",
                Value::Number(_) => "number",
                Value::Array(_) => "array",
                Value::Object(_) => "object",
            };
            let cause =
                format!("cannot unmarshal {found} into Go struct field ObjectMeta.metadata.{map} of type string");
            return Err(Refusal::Client(format!("unable to decode {key:?}: json: {cause}")));
        }
    }
    Ok(())
}

/// `object` with itself recorded in the last-applied annotation.
///
/// kubectl reads annotations as a map of strings, so a null one becomes empty text.
pub(super) fn with_last_applied(object: &Value) -> Value {
    let written = object["metadata"]["annotations"].members();
    let as_text = |(key, value): (&Key, &Value)| (key.clone(), Value::from(value.as_str().unwrap_or_default()));
    let annotations: Map = written.filter(|(key, _)| *key != LAST_APPLIED).map(as_text).collect();
    let mut object = object.clone();
    object["metadata"]["annotations"] = annotations.into();
    object["metadata"]["annotations"][LAST_APPLIED] = format!("{}\n", json::to_string(&object)).into();
    object
}

/// kubectl takes the resourceVersion off an object that it creates, so that an export can be installed.
pub(crate) fn for_creation(mut object: Value) -> Value {
    object.remove_at("metadata.resourceVersion");
    object
}

/// What kubectl says, in either mode, of an object that is on its way out.
pub(super) fn deletion_warning(item: &Item, live: &Value) -> Option<String> {
    let is_leaving = !live["metadata"]["deletionTimestamp"].is_null();
    is_leaving.then(|| format!("Detected changes to resource {} which is currently being deleted.", item.id.name))
}
