//! The registry's verbs, as a controller uses them: on stored versions, and under a manager's name.

use std::sync::Arc;

use reapply_model::value::Value;

use super::index::{Id, Index};
use crate::codec::{Decoded, typed};
use crate::kinds::{Cluster, Subresource};
use crate::registry::{DeleteOptions, Propagation, Proposal, Registry, Served, Target, WriteOptions};
use crate::rules::{Edit, Status};
use crate::schema::Release;
use crate::store::{self, CollectionId, Object};

/// A built-in resource: the group that it is stored under, and its plural.
pub(super) type Resource = (&'static str, &'static str);

pub(super) const BUDGETS: Resource = ("policy", "poddisruptionbudgets");
pub(super) const CLAIMS: Resource = ("", "persistentvolumeclaims");
pub(super) const CLUSTER_ROLES: Resource = ("rbac.authorization.k8s.io", "clusterroles");
pub(super) const DAEMON_SETS: Resource = ("apps", "daemonsets");
pub(super) const DEPLOYMENTS: Resource = ("apps", "deployments");
pub(super) const JOBS: Resource = ("batch", "jobs");
pub(super) const NAMESPACES: Resource = ("", "namespaces");
pub(super) const NODES: Resource = ("", "nodes");
pub(super) const PODS: Resource = ("", "pods");
pub(super) const QUOTAS: Resource = ("", "resourcequotas");
pub(super) const REPLICA_SETS: Resource = ("apps", "replicasets");
pub(super) const REPLICATION_CONTROLLERS: Resource = ("", "replicationcontrollers");
pub(super) const REVISIONS: Resource = ("apps", "controllerrevisions");
pub(super) const SERVICE_ACCOUNTS: Resource = ("", "serviceaccounts");
pub(super) const SERVICES: Resource = ("", "services");
pub(super) const STATEFUL_SETS: Resource = ("apps", "statefulsets");
pub(super) const VOLUMES: Resource = ("", "persistentvolumes");

pub(super) struct Api<'a> {
    pub(super) registry: &'a mut Registry,
    /// As it was when this turn began.
    pub(super) index: &'a Index,
    pub(super) manager: &'static str,
}

impl<'a> Api<'a> {
    pub(super) fn new(registry: &'a mut Registry, index: &'a Index) -> Self {
        Self { registry, index, manager: "kube-controller-manager" }
    }

    /// The same, writing under another name.
    pub(super) fn by(&mut self, manager: &'static str) -> Api<'_> {
        Api { registry: self.registry, index: self.index, manager }
    }

    pub(super) fn release(&self) -> Release {
        self.registry.release()
    }

    pub(super) fn now(&self) -> String {
        self.registry.now()
    }

    pub(super) fn collection_id(&self, (group, plural): Resource) -> Option<CollectionId> {
        self.registry.catalog.family(group, plural).map(|family| family.collection_id)
    }

    pub(super) fn holds(&self, collection_id: CollectionId, resource: Resource) -> bool {
        self.collection_id(resource) == Some(collection_id)
    }

    pub(super) fn id(&self, resource: Resource, namespace: &str, name: &str) -> Option<Id> {
        self.collection_id(resource).map(|collection_id| Id::new(collection_id, namespace, name))
    }

    /// Where the owner that `reference` names would be. `None` if its kind is unknown, or it cannot own `dependent`.
    pub(super) fn owner_id(&self, dependent: &Object, reference: &Value) -> Option<Id> {
        let served = self.registry.catalog.kind(reference.text("apiVersion"), reference.text("kind"))?;
        let namespace =
            if served.resource.namespaced { Some(dependent.namespace()).filter(|name| !name.is_empty())? } else { "" };
        Some(Id::new(served.family.collection_id, namespace, reference.text("name")))
    }

    pub(super) fn find(&self, id: &Id) -> Option<Arc<Object>> {
        let family = self.registry.catalog.families().find(|family| family.collection_id == id.collection_id)?;
        self.registry.collection(family).borrowed(&store::key(&id.namespace, &id.name)).cloned()
    }

    pub(super) fn get(&self, (group, plural): Resource, namespace: &str, name: &str) -> Option<Arc<Object>> {
        let family = self.registry.catalog.family(group, plural)?;
        self.registry.collection(family).borrowed(&store::key(namespace, name)).cloned()
    }

    /// The objects in `namespace`, or all if it is empty.
    pub(super) fn list(&self, (group, plural): Resource, namespace: &str) -> impl Iterator<Item = &Arc<Object>> {
        let family = self.registry.catalog.family(group, plural);
        family.into_iter().flat_map(move |family| self.registry.collection(family).within(namespace))
    }

    pub(super) fn ids(&self, resource: Resource, namespace: &str, wanted: impl Fn(&Object) -> bool) -> Vec<Id> {
        let Some(collection_id) = self.collection_id(resource) else { return Vec::new() };
        self.list(resource, namespace)
            .filter(|object| wanted(object))
            .map(|object| Id::of(collection_id, object))
            .collect()
    }

    /// `body` has its namespace, and needs no `apiVersion` or `kind`.
    pub(super) fn create(&mut self, (group, plural): Resource, mut body: Value) -> Result<Arc<Object>, Status> {
        let family = self.registry.catalog.family(group, plural).ok_or_else(|| Status::not_implemented(plural))?;
        let target = Target::new(Served::stored(family), body.text("metadata.namespace"), "");
        body.set("apiVersion", target.served.api_version.as_str()).set("kind", target.served.resource.kind.as_str());
        let body = decoded(&target, body)?;
        Ok(self.registry.create(&target, body, &WriteOptions::by(self.manager))?.object)
    }

    /// Writes the object, or its `subresource`, as `change` leaves its present state, unless that is no change.
    pub(super) fn edit(
        &mut self,
        object: &Object,
        subresource: Option<Subresource>,
        change: impl FnOnce(&mut Value),
    ) -> Result<Arc<Object>, Status> {
        let target = self.target(object)?;
        let live = self.registry.get(&target)?;
        let mut body = live.body.clone();
        change(&mut body);
        if body != live.body {
            body = decoded(&target, body)?;
        }
        if body == live.body {
            return Ok(live);
        }
        let options = WriteOptions::by(self.manager);
        Ok(self
            .registry
            .update(&target.with_subresource(subresource), Proposal::Replace(body.into()), &options)?
            .object)
    }

    /// Sets one field. One that is in the status is written there.
    pub(super) fn set(&mut self, object: &Object, path: &str, value: impl Into<Value>) -> Result<(), Status> {
        self.edit(object, path.starts_with("status").then_some(Subresource::Status), |body| _ = body.set(path, value))
            .map(drop)
    }

    /// Keeps the items of the list at `path` that are `wanted`.
    pub(super) fn retain(
        &mut self,
        object: &Object,
        path: &str,
        wanted: impl Fn(&Value) -> bool,
    ) -> Result<(), Status> {
        let change =
            |body: &mut Value| match body.list(path).iter().filter(|item| wanted(item)).cloned().collect::<Vec<_>>() {
                none if none.is_empty() => _ = body.remove_at(path),
                kept => _ = body.set(path, kept),
            };
        self.edit(object, None, change).map(drop)
    }

    pub(super) fn drop_finalizer(&mut self, object: &Object, name: &str) -> Result<(), Status> {
        self.retain(object, "metadata.finalizers", |finalizer| finalizer != name)
    }

    /// A forced server-side apply of `fields`.
    pub(super) fn apply(&mut self, object: &Object, mut fields: Value) -> Result<(), Status> {
        fields
            .copy_from(&object.body, "apiVersion")
            .copy_from(&object.body, "kind")
            .set("metadata.name", object.name());
        let options = WriteOptions { force: true, ..WriteOptions::by(self.manager) };
        let proposal = Proposal::Apply(Decoded::from(fields));
        self.registry.update(&self.target(object)?, proposal, &options).map(drop)
    }

    pub(super) fn delete(&mut self, object: &Object) -> Result<(), Status> {
        self.delete_with(
            object,
            &DeleteOptions { propagation: Some(Propagation::Background), ..DeleteOptions::default() },
        )
    }

    pub(super) fn delete_with(&mut self, object: &Object, options: &DeleteOptions) -> Result<(), Status> {
        self.registry.delete(&self.target(object)?, options).map(drop)
    }

    /// A custom object may be stored in a version that is no longer served, which the catalog would not look up.
    pub(super) fn target(&self, object: &Object) -> Result<Target, Status> {
        let (api_version, kind) = (object.body.text("apiVersion"), object.body.text("kind"));
        let mut families = self.registry.catalog.families();
        let family = families.find(|family| {
            family.versions.iter().any(|each| each.resource.kind == kind && each.api_version == api_version)
        });
        let family = family.ok_or_else(|| Status::bad_request(format!("{api_version} has no kind {kind}")))?;
        Ok(Target::new(Served::stored(family), object.namespace(), object.name()))
    }
}

/// Drops zero values, and the fields that this release lacks, as the trip through a Go client would.
fn decoded(target: &Target, body: Value) -> Result<Value, Status> {
    if target.served.custom().is_some() {
        return Ok(body);
    }
    typed::from_value(&target.served.ty, body)
        .map(|decoded| decoded.value)
        .map_err(|error| Status::internal(error.to_string()))
}

pub(super) fn has_finalizer(object: &Object, name: &str) -> bool {
    object.body.list("metadata.finalizers").iter().any(|finalizer| finalizer == name)
}
