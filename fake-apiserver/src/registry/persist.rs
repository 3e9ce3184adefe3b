//! The last step of a write: into the storage version, and into the store.

use std::sync::Arc;

use super::conversion::prune;
use super::{Family, Registry, Target, Version};
use crate::codec::{json, typed};
use crate::merge::Managers;
use crate::rules::{Edit, Status};
use crate::store::{Change, Object, Size};

/// What etcd takes in one request, and what its client sends in one message.
const ETCD_LIMIT: usize = 1536 << 10;
const GRPC_LIMIT: usize = 2 << 20;

/// Where a kind's create rules can leave something for the next read to default: a claim's phase, a Job's labels.
const DEFAULTED_ON_READ: [&str; 2] = ["status", "metadata.labels"];

impl Registry {
    /// Stores `object` unless that would change nothing, and returns it as a read would.
    ///
    /// With `may_drop_managers`, an object that is too large is stored without its managedFields if it then fits.
    pub(super) fn persist(
        &mut self,
        target: &Target,
        mut object: Object,
        dry_run: bool,
        may_drop_managers: bool,
    ) -> Result<Arc<Object>, Status> {
        let family = &target.served.family;
        let storage = family.storage();
        // A custom resource that is written in its storage version is stored as it is, and pruned only when read.
        if storage.custom().is_none() || object.body.text("apiVersion") != storage.api_version {
            object.body = prune(self.convert(object.body, family, storage)?, storage)?;
        }
        let key = target.key();
        let before = self.collection(family).get(&key);
        // The real server keeps the half that a request cannot change in a form that has not been through its version.
        if storage.kind.strategy.converts_lossily
            && let Some(stored) = &before
        {
            object.body.copy_from(&stored.body, if target.subresource.is_some() { "spec" } else { "status" });
        }
        let mut defaulted_on_read = false;
        if storage.custom().is_none() {
            let stored = DEFAULTED_ON_READ.map(|path| object.body.at(path).clone());
            self.api(storage).default(&mut object.body);
            defaulted_on_read = DEFAULTED_ON_READ.iter().map(|path| object.body.at(path)).ne(&stored);
        } else {
            crate::crd::store_numbers(&mut object.body);
        }
        if dry_run {
            return self.read(&Arc::new(object), &target.served);
        }
        if let Some(same) = before.as_ref().filter(|it| it.managers == object.managers && it.body == object.body)
            && !self.collection(family).defaulted_on_read.contains(&key)
            // The real server first compares with what its cache has read. An apply of `labels: {}` never equals that.
            && (storage.custom().is_none() || prune(same.body.clone(), storage)? == same.body)
        {
            return self.read(same, &target.served);
        }
        let Size { weight, depth } = object.size();
        if weight > ETCD_LIMIT / 4 {
            let mut fits = check_size(&object, storage, target);
            if fits.is_err() && may_drop_managers {
                object.managers = Managers::default();
                fits = check_size(&object, storage, target);
            }
            fits?;
        }
        object.body.set("metadata.resourceVersion", (self.revision() + 1).to_string());
        self.holds_deep |= depth > super::stack::ORDINARY_DEPTH;
        let stored = Arc::new(object);
        self.commit(family, key, [before, Some(stored.clone())], weight);
        if let Some(collection) = defaulted_on_read.then(|| self.store.collection_mut(family.collection_id)).flatten() {
            collection.defaulted_on_read.insert(target.key());
        }
        self.read(&stored, &target.served)
    }

    pub(super) fn remove(&mut self, target: &Target) {
        let (family, key) = (&target.served.family, target.key());
        if let Some(before) = self.collection(family).get(&key) {
            let weight = before.size().weight;
            self.commit(family, key, [Some(before), None], weight);
        }
    }

    fn commit(&mut self, family: &Family, key: String, [before, after]: [Option<Arc<Object>>; 2], weight: usize) {
        let claims = |object: &Option<Arc<Object>>| {
            object.as_ref().map(|object| (family.storage().kind.claims)(&object.body)).unwrap_or_default()
        };
        let revision = self.store.next_revision();
        let Some(collection) = self.store.collection_mut(family.collection_id) else { return };
        collection.reclaim(claims(&before), claims(&after));
        let removed = after.is_none();
        let change = Change { revision, key: key.clone(), before, after, weight };
        if let Some(journal) = &mut self.journal {
            journal.push((family.collection_id, change.clone()));
        }
        collection.apply(change);
        self.touched.insert(family.collection_id);
        self.follow_definitions(family, &key, removed);
    }
}

fn check_size(object: &Object, storage: &Version, target: &Target) -> Result<(), Status> {
    let whole = object.to_value();
    let value = match storage.custom() {
        Some(_) => json::to_string(&whole).len(),
        None => typed::stored_size(&storage.ty, &whole),
    };
    // The transaction names the key twice.
    let size = value + 2 * etcd_key(target).len();
    if size > GRPC_LIMIT {
        Err(Status::unexplained(format!(
            "rpc error: code = ResourceExhausted desc = trying to send message larger than max ({size} vs. {GRPC_LIMIT})"
        )))
    } else if size > ETCD_LIMIT {
        Err(Status::unexplained("etcdserver: request is too large"))
    } else {
        Ok(())
    }
}

/// Where the real server keeps the object. Some messages print it.
pub(super) fn etcd_key(target: &Target) -> String {
    let resource = &target.served.resource;
    let grouped = target.served.custom().is_some()
        || ["apiextensions.k8s.io", "apiregistration.k8s.io"].contains(&&*resource.group);
    let folder = match resource.plural.as_str() {
        plural if grouped => &format!("{}/{plural}", resource.group),
        "services" => "services/specs",
        "endpoints" => "services/endpoints",
        "nodes" => "minions",
        "replicationcontrollers" => "controllers",
        "ingresses" => "ingress",
        plural => plural,
    };
    format!("/registry/{folder}/{}", target.key())
}

/// The refusal of a write that wants another uid or revision than the stored one.
pub(super) fn failed_precondition(target: &Target, name: &str, wanted: &str, found: &str) -> Status {
    target.subject().conflict(&format!(
        "StorageError: invalid object, Code: 4, Key: {}, ResourceVersion: 0, AdditionalErrorMsg: \
         Precondition failed: {name} in precondition: {wanted}, {name} in object meta: {found}",
        etcd_key(target)
    ))
}
