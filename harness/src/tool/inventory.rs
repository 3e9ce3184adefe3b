//! What a release held before, for the built-in tools that prune.

use std::collections::BTreeSet;

use reapply_model::value::Value;

use super::Task;
use crate::client::{ApiError, Client, Endpoint};
use crate::input::ObjectId;

/// An object that an earlier apply left on the server.
pub(super) struct Stale {
    pub id: ObjectId,
    pub live: Value,
    endpoint: Endpoint,
}

impl Stale {
    pub fn delete(&self, client: &Client) -> Result<(), ApiError> {
        client.delete_if_there(&self.endpoint, &self.live)
    }
}

/// Those of `earlier` that are not among `now`, in any version, and that exist and are not being deleted.
pub(super) fn stale(client: &Client, earlier: &[ObjectId], now: &[ObjectId]) -> Result<Vec<Stale>, ApiError> {
    let key = |id: &ObjectId| (id.group().to_owned(), id.kind.clone(), id.name.clone(), id.namespace.clone());
    let (mut seen, mut stale): (BTreeSet<_>, _) = (now.iter().map(key).collect(), Vec::new());
    for id in earlier.iter().filter(|id| !id.name.is_empty() && seen.insert(key(id))) {
        let Some(endpoint) = client.served(id)? else { continue };
        let is_namesake =
            |other: &ObjectId| (other.group(), &other.kind, &other.name) == (id.group(), &id.kind, &id.name);
        if endpoint.namespace.is_none() && now.iter().any(is_namesake) {
            continue;
        }
        let live = client.get(&endpoint.path)?.filter(|live| live["metadata"]["deletionTimestamp"].is_null());
        stale.extend(live.map(|live| Stale { id: id.clone(), live, endpoint }));
    }
    Ok(stale)
}

impl Task<'_> {
    /// The step's objects, each with a namespace.
    pub(super) fn ids(&self) -> Vec<ObjectId> {
        self.manifests.objects.iter().map(|object| object.id.placed(self.namespace())).collect()
    }

    /// What the release held after the last step, and what it held before this tool came to it.
    pub(super) fn inventory(&self) -> Vec<ObjectId> {
        let own = self.workspace.inventories.borrow().get(self.release).cloned().unwrap_or_default();
        own.into_iter().chain(self.inherited.iter().map(|id| id.placed(self.namespace()))).collect()
    }

    /// The step's objects become the inventory. With `keep`, they join it.
    pub(super) fn take_inventory(&self, keep: bool) {
        let mut inventories = self.workspace.inventories.borrow_mut();
        let held = inventories.entry(self.release.to_owned()).or_default();
        held.retain(|_| keep);
        held.extend(self.ids());
    }
}
