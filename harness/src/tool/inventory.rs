//! What a release held before, for the built-in tools that prune.

use std::collections::BTreeSet;

use reapply_model::value::Value;

use super::Task;
use crate::client::{ApiError, Client, Endpoint, Existing, none_if_missing};
use crate::input::ObjectId;

/// An object that an earlier apply left on the server.
pub(super) struct Stale {
    pub id: ObjectId,
    pub live: Value,
    endpoint: Endpoint,
}

impl Stale {
    pub fn delete(&self, client: &Client) -> Result<(), ApiError> {
        delete(client, &self.endpoint, &self.live)
    }
}

/// It may be gone already.
pub(super) fn delete(client: &Client, endpoint: &Endpoint, live: &Value) -> Result<(), ApiError> {
    let existing = Existing::of(&endpoint.collection, live);
    existing.map_or(Ok(()), |existing| none_if_missing(client.delete(&existing)).map(drop))
}

/// `id`, in `namespace` if it names none.
pub(super) fn placed(id: &ObjectId, namespace: &str) -> ObjectId {
    ObjectId { namespace: id.namespace.clone().or_else(|| Some(namespace.to_owned())), ..id.clone() }
}

/// Those of `earlier` that are not among `now`, in any version, and that exist and are not being deleted.
pub(super) fn stale(client: &Client, earlier: &[ObjectId], now: &[ObjectId]) -> Result<Vec<Stale>, ApiError> {
    let key = |id: &ObjectId| (id.group().to_owned(), id.kind.clone(), id.name.clone(), id.namespace.clone());
    let (mut seen, mut stale): (BTreeSet<_>, _) = (now.iter().map(key).collect(), Vec::new());
    for id in earlier.iter().filter(|id| !id.name.is_empty() && seen.insert(key(id))) {
        let Some(endpoint) = served(client, id)? else { continue };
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

/// Its URL, at another version if its own is no longer served.
fn served(client: &Client, id: &ObjectId) -> Result<Option<Endpoint>, ApiError> {
    match client.endpoint(id) {
        Err(ApiError::NoSuchKind { .. }) => {
            let custom = client.custom_resources()?;
            let mut all = client.profile.resources().iter().chain(custom.iter().map(|typed| &typed.resource));
            let other = all.find(|resource| resource.group == id.group() && resource.kind == id.kind);
            other.map(|it| client.endpoint(&ObjectId { api_version: it.api_version(), ..id.clone() })).transpose()
        }
        endpoint => endpoint.map(Some),
    }
}

impl Task<'_> {
    /// The step's objects, each with a namespace.
    pub(super) fn ids(&self) -> Vec<ObjectId> {
        self.manifests.objects.iter().map(|object| placed(&object.id, self.namespace())).collect()
    }

    /// What the release held after the last step, and what it held before this tool came to it.
    pub(super) fn inventory(&self) -> Vec<ObjectId> {
        let own = self.workspace.inventories.borrow().get(self.release).cloned().unwrap_or_default();
        own.into_iter().chain(self.inherited.iter().map(|id| placed(id, self.namespace()))).collect()
    }

    /// The step's objects become the inventory. With `keep`, they join it.
    pub(super) fn take_inventory(&self, keep: bool) {
        let mut inventories = self.workspace.inventories.borrow_mut();
        let held = inventories.entry(self.release.to_owned()).or_default();
        held.retain(|_| keep);
        held.extend(self.ids());
    }
}

/// Deletes `live` to make way for another of its name.
///
/// A real tool waits for the cluster's controllers to lift their finalizers. There may be none here, so we do it.
pub(super) fn replace(client: &Client, endpoint: &Endpoint, live: &Value) -> Result<(), ApiError> {
    Existing::of(&endpoint.collection, live).map_or(Ok(()), |existing| client.delete_at_once(&existing))
}
