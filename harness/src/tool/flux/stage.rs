//! One stage of a Flux apply: a dry run of every object, and then an apply of those that would change.

use std::time::Duration;

use reapply_model::Edit;
use reapply_model::value::{Value, json, pointer_token};

use super::Kustomization;
use super::marks::{self, Mark};
use super::normalise::normalise;
use crate::client::{ApiError, Client, Endpoint, PatchType};
use crate::input::{Manifest, ObjectId};
use crate::tool::account::Account;
use crate::tool::takeover::taken_over;
use crate::tool::{Claim, LAST_APPLIED};

/// What other tools, and Flux 1, left on an object.
const LEFT_OVERS: [(&str, &str); 4] = [
    ("annotations", LAST_APPLIED),
    ("annotations", "kustomize.toolkit.fluxcd.io/checksum"),
    ("annotations", "fluxcd.io/sync-checksum"),
    ("labels", "fluxcd.io/sync-gc-mark"),
];

struct Write<'a> {
    of: &'a Kustomization,
    client: &'a Client,
    endpoint: Endpoint,
    object: Value,
}

pub(super) fn apply(of: &Kustomization, client: &Client, objects: &[&Manifest], account: &mut Account) {
    let mut planned = Vec::new();
    for Manifest { id, value, .. } in objects.iter().copied() {
        let Some(endpoint) = account.check(id, client.endpoint(&id.placed(&of.namespace))) else {
            continue;
        };
        let mut object = endpoint.scoped(value);
        marks::set_owner(&mut object, &of.owner);
        let write = Write { of, client, endpoint, object: normalise(id, object, client.profile) };
        // The real stage ends at its first failure. The dry runs go on here, so that one refusal hides no other.
        let plan = write.plan(account.has_failed());
        match account.check(id, plan) {
            Some(Some(claim)) => planned.push((id, write, claim)),
            Some(None) => account.left_alone(id),
            None => {}
        }
    }
    let mut has_new_schema = false;
    for (id, write, claim) in planned {
        if account.has_failed() || claim != Claim::Unchanged && account.check(id, write.send(false)).is_none() {
            return;
        }
        has_new_schema |= ObjectId::is_crd(id) && claim != Claim::Unchanged;
        account.did(id, claim, &claim.to_string());
    }
    if has_new_schema {
        client.wait(Duration::from_millis(500));
    }
}

impl Write<'_> {
    fn send(&self, is_dry: bool) -> Result<Value, ApiError> {
        let query = [("fieldManager", self.of.manager()), ("force", "true"), ("dryRun", "All")];
        self.client
            .patch(&self.endpoint.path, &query[..2 + usize::from(is_dry)], PatchType::Apply, &self.object)
            .map(|it| it.value())
    }

    /// What an apply would do, or `None` if the object is to be skipped. With `only_look`, nothing is written.
    fn plan(&self, only_look: bool) -> Result<Option<Claim>, ApiError> {
        let live = self.client.get(&self.endpoint.path)?;
        let has = |mark: Mark| mark.is_on(&self.object) || live.as_ref().is_some_and(|live| mark.is_on(live));
        if has(Mark::NO_RECONCILE) || has(Mark::IGNORE) || live.is_some() && Mark::IF_NOT_PRESENT.is_on(&self.object) {
            return Ok(None);
        }
        let Some(live) = &live else { return self.send(true).map(|_| Some(Claim::Created)) };
        let predicted = match self.send(true) {
            Err(error) if (self.of.force || has(Mark::FORCE)) && passes_for_immutable(&error) => {
                if !only_look {
                    self.client.delete_to_replace(&self.endpoint, live)?;
                    self.send(true)?;
                }
                return Ok(Some(Claim::Created));
            }
            answer => answer?,
        };
        let cleaned = if only_look || has(Mark::MERGE) { None } else { self.clean_up(live)? };
        let is_due = cleaned.is_some() || compared(live) != compared(&predicted);
        Ok(Some(if is_due { Claim::Changed } else { Claim::Unchanged }))
    }

    /// Takes over what kubectl wrote. `None` if there was nothing to do.
    fn clean_up(&self, live: &Value) -> Result<Option<Value>, ApiError> {
        let manager = self.of.manager();
        let present = LEFT_OVERS.iter().filter(|(map, key)| live["metadata"][map].get(key).is_some());
        let remove = |(map, key): &(&str, &str)| json!({"op": "remove", "path": format!("/metadata/{map}/{}", pointer_token(key))});
        let is_taken = |entry: &Value| {
            let is = |prefix| entry.text("manager").starts_with(prefix);
            is("kubectl") || entry["operation"] == "Update" && (is("before-first-apply") || is(manager))
        };
        let replace = |entries| json!({"op": "replace", "path": "/metadata/managedFields", "value": entries});
        let patch: Vec<_> = present.map(remove).chain(taken_over(live, manager, is_taken).map(replace)).collect();
        let query = [("fieldManager", manager)];
        (!patch.is_empty())
            .then(|| {
                self.client.patch(&self.endpoint.path, &query, PatchType::Json, &patch.into()).map(|it| it.value())
            })
            .transpose()
    }
}

/// Any invalid object does, so forcing deletes what a mere slip would have left in place.
fn passes_for_immutable(error: &ApiError) -> bool {
    error.status().is_some_and(|status| {
        matches!(status.code, 409 | 422)
            || ["is immutable", "immutable field"].iter().any(|it| status.message.contains(it))
    })
}

/// The parts of an object in which Flux looks for drift.
fn compared(object: &Value) -> Value {
    let mut parts = object.clone();
    parts.remove_at("status");
    parts["metadata"] = json!([object["metadata"]["labels"], object["metadata"]["annotations"]]);
    parts
}
