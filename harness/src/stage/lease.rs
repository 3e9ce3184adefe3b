//! What one scenario made on a real server, so that this and nothing else is deleted after it.

use std::cell::RefCell;

use serde_json::{Value, json};

use super::Stop;
use super::cluster::poll;
use crate::client::{ApiError, Client, Endpoint, PatchType, none_if_missing};
use crate::input::ObjectId;

/// Objects that did not exist when a step first named them, in that order. The scenario's namespace is the first.
pub(super) struct Lease(RefCell<Vec<(ObjectId, Endpoint)>>);

impl Lease {
    /// Creates the client's namespace.
    pub fn take(client: &Client) -> Result<Self, Stop> {
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": client.namespace}});
        let id = ObjectId::of(&namespace);
        let endpoint = client.endpoint(&id)?;
        client.create(&endpoint.collection, &[], &namespace)?;
        Ok(Self(RefCell::new(vec![(id, endpoint)])))
    }

    pub fn claim(&self, client: &Client, id: &ObjectId) -> Result<(), Stop> {
        let endpoint = match client.endpoint(id) {
            // If the scenario brings its CRD, it goes with that.
            Err(ApiError::NoSuchKind { .. }) => return Ok(()),
            endpoint => endpoint?,
        };
        let is_ours = self.0.borrow().iter().any(|(ours, place)| {
            let is_same = (ours.group(), &ours.kind, &ours.name) == (id.group(), &id.kind, &id.name);
            is_same && place.namespace == endpoint.namespace
                || ours.is_namespace() && endpoint.namespace.as_ref() == Some(&ours.name)
                || ours.is_crd() && ours.name == format!("{}.{}", plural(&endpoint), id.group())
        });
        if is_ours || id.name.is_empty() {
            return Ok(());
        }
        if client.get(&endpoint.path)?.is_some() {
            return Err(Stop::CannotRun(format!(
                "{id} is on the server already; the run touches only what it creates"
            )));
        }
        self.0.borrow_mut().push((id.clone(), endpoint));
        Ok(())
    }

    /// Does the controllers' part too, since a bare API server has none: it lifts finalizers and empties namespaces.
    pub fn give_back(&self, client: &Client) -> Result<(), Stop> {
        let mut first_fault = None;
        for (id, endpoint) in self.0.take().into_iter().rev() {
            let removed = match client.get(&endpoint.path) {
                Ok(Some(live)) if id.is_namespace() => remove_namespace(client, &id.name, &endpoint, &live),
                Ok(Some(_)) if id.is_crd() => remove_crd(client, &id.name, &endpoint),
                Ok(Some(live)) => remove(client, &endpoint.path, &live),
                other => other.map(drop),
            };
            match removed.and_then(|()| poll(|| Ok(client.get(&endpoint.path)?.is_none()))) {
                Ok(true) => {}
                Ok(false) => drop(first_fault.get_or_insert(format!("{id} is still there"))),
                Err(error) => drop(first_fault.get_or_insert(format!("{id}: {error}"))),
            }
        }
        first_fault.map_or(Ok(()), |fault| Err(Stop::CannotRun(format!("cannot clean up: {fault}"))))
    }
}

fn plural(endpoint: &Endpoint) -> &str {
    endpoint.collection.rsplit('/').next().unwrap_or_default()
}

fn remove(client: &Client, path: &str, live: &Value) -> Result<(), ApiError> {
    if !live["metadata"]["finalizers"].is_null() {
        none_if_missing(client.patch(path, &[], PatchType::Merge, &json!({"metadata": {"finalizers": null}})))?;
    }
    none_if_missing(client.delete(path, &[("gracePeriodSeconds", "0")])).map(drop)
}

/// Removes the objects of one resource, in one namespace or in all.
fn remove_all(client: &Client, api_version: &str, plural: &str, namespace: Option<&str>) -> Result<(), ApiError> {
    for live in client.list(&Endpoint::new(api_version, plural, namespace, "").collection, &[])? {
        let id = ObjectId::of(&live);
        remove(client, &Endpoint::new(api_version, plural, id.namespace.as_deref(), &id.name).path, &live)?;
    }
    Ok(())
}

fn remove_crd(client: &Client, name: &str, endpoint: &Endpoint) -> Result<(), ApiError> {
    let mut resources = client.custom_resources()?.into_iter().map(|typed| typed.resource);
    if let Some(resource) = resources.find(|resource| format!("{}.{}", resource.plural, resource.group) == name) {
        remove_all(client, &resource.api_version(), &resource.plural, None)?;
    }
    none_if_missing(client.delete(&endpoint.path, &[])).map(drop)
}

fn remove_namespace(client: &Client, name: &str, endpoint: &Endpoint, live: &Value) -> Result<(), ApiError> {
    if live["metadata"]["deletionTimestamp"].is_null() {
        remove(client, &endpoint.path, live)?;
    }
    let custom = client.custom_resources()?;
    let resources = client.profile.resources().iter().chain(custom.iter().map(|typed| &typed.resource));
    for resource in resources.filter(|resource| resource.namespaced && resource.verbs.iter().any(|verb| verb == "list"))
    {
        remove_all(client, &resource.api_version(), &resource.plural, Some(name))?;
    }
    let finished = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}, "spec": {}});
    none_if_missing(client.replace(&format!("{}/finalize", endpoint.path), &[], &finished)).map(drop)
}
