//! `server-side`: `kubectl apply --server-side`, faults included.

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::kubectl::{self, Item, LAST_APPLIED};
use super::{Outcome, Task, Tool, ToolError, Tuning, overlay, takeover};
use crate::client::{ApiError, Client, PatchType};

const MANAGER: &str = "kubectl";
/// Holds the last-applied annotation after a migration, so that client-side apply can still take over again.
const KEEPER: &str = "kubectl-last-applied";
/// How often kubectl tries its edit of managedFields when someone else writes first.
const ATTEMPTS: usize = 5;

#[derive(Default)]
pub(super) struct ServerSide(pub Tuning);

/// A manager's name, and whether it forces conflicts.
type Applier<'a> = (&'a str, bool);

impl Tool for ServerSide {
    fn name(&self) -> &str {
        "server-side"
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        let each = || {
            kubectl::apply_each(task, |item, warnings| {
                apply(&task.client, item, (self.0.manager(MANAGER), self.0.force_conflicts), warnings)?;
                // kubectl prints this whether or not anything changed, so it is no claim.
                Ok(("serverside-applied", None))
            })
        };
        self.0.pruning(task, each)
    }

    fn render(&self, task: &Task) -> Result<Outcome, ToolError> {
        overlay::render(task)
    }

    fn can(&self, capability: &str) -> bool {
        capability == "prune" && self.0.prune
    }
}

pub(super) fn apply(client: &Client, item: &Item, by: Applier, warnings: &mut Vec<String>) -> Result<(), ApiError> {
    let live = send(client, item, by, &item.object)?;
    warnings.extend(kubectl::deletion_warning(item, &live));
    if let Err(error) = migrate(client, item, by, live) {
        warnings.push(format!("failed to migrate from client-side apply; the next apply retries: {error}"));
    }
    Ok(())
}

fn send(client: &Client, item: &Item, (manager, force): Applier, object: &Value) -> Result<Value, ApiError> {
    let query =
        [("fieldManager", manager), ("fieldValidation", "Strict"), ("force", if force { "true" } else { "false" })];
    client.patch(&item.endpoint.path, &query, PatchType::Apply, object).map(|it| it.value())
}

/// Takes over what client-side apply owned, and applies again, so that fields dropped since then go.
///
/// Only a manager that wrote the last-applied annotation counts as client-side apply: `kubectl create` keeps its fields.
fn migrate(client: &Client, item: &Item, by @ (manager, _): Applier, mut live: Value) -> Result<(), ApiError> {
    // The annotation is kept up only under kubectl's own name.
    let is_kept =
        manager != MANAGER || live.list("metadata.managedFields").iter().any(|entry| is(entry, KEEPER, "Apply"));
    if let Some(text) = live.annotation(LAST_APPLIED).filter(|_| !is_kept && !client_side_managers(&live).is_empty()) {
        let metadata = json!({"name": item.id.name, "annotations": {LAST_APPLIED: text}});
        let keeper = json!({"apiVersion": item.id.api_version, "kind": item.id.kind, "metadata": metadata});
        live = send(client, item, (KEEPER, false), &item.endpoint.scoped(&keeper))?;
    }
    let mut attempts = 1..ATTEMPTS;
    while let Some(managers) = taken_over(&live, manager) {
        let patch = json!([
            {"op": "replace", "path": "/metadata/managedFields", "value": managers},
            {"op": "replace", "path": "/metadata/resourceVersion", "value": live["metadata"]["resourceVersion"]},
        ]);
        match client.patch(&item.endpoint.path, &[("fieldManager", manager)], PatchType::Json, &patch) {
            Ok(_) => return send(client, item, by, &item.object).map(drop),
            Err(error) if error.code() == Some(409) && attempts.next().is_some() => {
                live = client.get(&item.endpoint.path)?.ok_or(error)?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn is(entry: &Value, manager: &str, operation: &str) -> bool {
    entry["manager"] == manager && entry["operation"] == operation && entry["subresource"].is_null()
}

fn client_side_managers(object: &Value) -> Vec<&str> {
    let annotation = format!("f:{LAST_APPLIED}");
    let updaters = object.list("metadata.managedFields").iter().filter(|entry| entry["operation"] == "Update");
    let writers = updaters.filter(|entry| entry["fieldsV1"]["f:metadata"]["f:annotations"][&annotation].is_object());
    writers.filter_map(|entry| entry["manager"].as_str()).collect()
}

/// managedFields with the client-side managers' fields given to ours, or `None` if there are none.
fn taken_over(live: &Value, manager: &str) -> Option<Vec<Value>> {
    let names = client_side_managers(live);
    let is_old = |entry: &Value| names.iter().any(|name| is(entry, name, "Update"));
    let (old, mut kept): (Vec<_>, Vec<_>) = live.list("metadata.managedFields").iter().cloned().partition(is_old);
    let first = old.first()?;
    if !kept.iter().any(|entry| is(entry, manager, "Apply")) {
        let mut renamed = first.clone();
        (renamed["manager"], renamed["operation"]) = (manager.into(), "Apply".into());
        kept.push(renamed);
    }
    let ours = kept.iter_mut().find(|entry| is(entry, manager, "Apply"))?;
    // Fields written at another API version are not carried over, and end up owned by nobody.
    let alike = old.iter().filter(|entry| entry["apiVersion"] == ours["apiVersion"]);
    ours["fieldsV1"] = takeover::united(alike.chain([&*ours]));
    Some(kept)
}
