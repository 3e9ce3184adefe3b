//! `client-side`: `kubectl apply`, faults included.

use reapply_model::Edit;
use reapply_model::codec::json;
use reapply_model::merge::{merge_patch, strategic};
use reapply_model::value::Value;

use super::kubectl::{self, Item, LAST_APPLIED, Refusal};
use super::{Claim, Outcome, Task, Tool, ToolError, Tuning, overlay};
use crate::client::{Client, PatchType, Query};

pub(super) const MANAGER: &str = "kubectl-client-side-apply";
/// How often kubectl makes its patch again after a conflict.
const RETRIES: usize = 5;

#[derive(Default)]
pub(super) struct ClientSide(pub Tuning);

impl Tool for ClientSide {
    fn name(&self) -> &str {
        "client-side"
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        let query = [("fieldManager", self.0.manager(MANAGER)), ("fieldValidation", "Strict")];
        let each = || kubectl::apply_each(task, |item, warnings| apply(&task.client, item, &query, warnings));
        let mut outcome = self.0.pruning(task, each)?;
        outcome.claims.get_or_insert_default();
        Ok(outcome)
    }

    fn render(&self, task: &Task) -> Result<Outcome, ToolError> {
        overlay::render(task)
    }

    fn can(&self, capability: &str) -> bool {
        capability == "prune" && self.0.prune
    }
}

pub(super) fn apply(
    client: &Client,
    item: &Item,
    query: Query,
    warnings: &mut Vec<String>,
) -> Result<(&'static str, Option<Claim>), Refusal> {
    let modified = kubectl::with_last_applied(&item.object);
    let Some(mut live) = client.get(&item.endpoint.path)? else {
        // A null in a manifest asks for a field to be removed, so kubectl sends none when it creates the object.
        client.create(&item.endpoint.collection, query, &kubectl::for_creation(modified.without_nulls()))?;
        return Ok(("created", Some(Claim::Created)));
    };
    if live.annotation(LAST_APPLIED).is_none() {
        warnings.push(format!("resource {} is missing the {LAST_APPLIED} annotation", item.id));
    }
    warnings.extend(kubectl::deletion_warning(item, &live));
    let mut retries = 0..RETRIES;
    loop {
        let (format, patch) = three_way(client, item, &modified, &live)?;
        // kubectl judges by its patch, not by what the server made of it.
        if patch.as_object().is_some_and(|fields| fields.is_empty()) {
            return Ok(("unchanged", Some(Claim::Unchanged)));
        }
        match client.patch(&item.endpoint.path, query, format, &patch) {
            Ok(_) => return Ok(("configured", Some(Claim::Changed))),
            Err(error) if error.code() == Some(409) && retries.next().is_some() => {
                live = client.get(&item.endpoint.path)?.ok_or(error)?;
            }
            Err(error) => return Err(error.into()),
        }
    }
}

/// Deletions come from the last-applied annotation; additions and changes from the live object.
pub(super) fn three_way(
    client: &Client,
    item: &Item,
    modified: &Value,
    live: &Value,
) -> Result<(PatchType, Value), Refusal> {
    let failed = |cause: &dyn std::fmt::Display| Refusal::Client(format!("when creating the patch: {cause}"));
    let original =
        live.annotation(LAST_APPLIED).filter(|text| !text.is_empty()).map(|text| json::parse(text.as_bytes()));
    let original = original.transpose().map_err(|error| failed(&error))?;
    let original = original.as_ref();
    Ok(match client.profile.type_of(&item.id.api_version, &item.id.kind) {
        Some(ty) => {
            (PatchType::Strategic, strategic::three_way(&ty, original, modified, live).map_err(|it| failed(&it))?)
        }
        None => {
            let patch = merge_patch::three_way(original, &as_floats(modified), &as_floats(live));
            (PatchType::Merge, patch.map_err(|it| failed(&it))?)
        }
    })
}

/// kubectl makes a merge patch from numbers read as floats, so integers above 2^53 lose their last digits.
fn as_floats(value: &Value) -> Value {
    let rounded =
        |integer: &Value| serde_json::from_str(&integer.as_f64().filter(|_| !integer.is_f64())?.to_string()).ok();
    let mut value = value.clone();
    value.walk_mut(&mut |part| rounded(part).into_iter().for_each(|rounded| *part = rounded));
    value
}
