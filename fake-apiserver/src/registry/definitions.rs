//! What the real server's own controllers do about custom resource definitions, done before the next request.

use std::collections::BTreeSet;
use std::sync::Arc;

use reapply_model::value::Value;

use super::{DeleteOptions, Family, OWN_MANAGER, Proposal, Registry, Served, Target, Version, WriteOptions};
use crate::crd::{self, Definition};
use crate::kinds::fields::include;
use crate::kinds::{Cluster, Subresource};
use crate::rules::Edit;

const GROUP: &str = "apiextensions.k8s.io";
const PLURAL: &str = "customresourcedefinitions";
const CLEANUP: &str = "customresourcecleanup.apiextensions.k8s.io";

impl Registry {
    pub(super) fn holds_definitions(family: &Family) -> bool {
        family.is(GROUP, PLURAL)
    }

    /// Reacts to a write to `key` in `family`. The writes made here come back here, until all is settled.
    pub(super) fn follow_definitions(&mut self, family: &Family, key: &str, removed: bool) {
        if !(Self::holds_definitions(family) || removed && family.definition.is_some()) {
            return;
        }
        self.as_itself(|registry| {
            if Self::holds_definitions(family) {
                registry.follow_definition(key);
            } else {
                let resource = &family.storage().resource;
                registry.release_definition(&format!("{}.{}", resource.plural, resource.group));
            }
        });
    }

    fn follow_definition(&mut self, name: &str) {
        let (plural, group) = name.split_once('.').unwrap_or_default();
        self.register(group, plural, name);
        if Cluster::get(self, GROUP, PLURAL, "", name).is_some_and(crd::wants_names) {
            self.awaiting_names.insert(name.to_owned());
        } else {
            self.awaiting_names.remove(name);
        }
        // A change can free a name that another definition of the group is waiting for.
        let waiting = self.awaiting_names.iter().filter(|other| other.split_once('.').is_some_and(|it| it.1 == group));
        let names: BTreeSet<String> = waiting.cloned().chain([name.to_owned()]).collect();
        for name in names {
            self.settle(&name);
        }
        self.delete_instances(group, plural, name);
        self.release_definition(name);
    }

    /// The definition `name` in the newest version that the release serves, and where to write it.
    fn definition(&self, name: &str) -> Option<(Target, Value)> {
        let served = ["v1", "v1beta1"].into_iter().find_map(|version| self.catalog.served(GROUP, version, PLURAL))?;
        let target = Target::new(served, "", name);
        let body = self.live(&target).ok()??.body.clone();
        Some((target, body))
    }

    fn register(&mut self, group: &str, plural: &str, name: &str) {
        let stored = self.catalog.family(GROUP, PLURAL).and_then(|family| self.collection(family).borrowed(name));
        let stored = stored.filter(|crd| crd.body.holds("Established"));
        let known = self
            .catalog
            .family(group, plural)
            .and_then(|family| Some((family.collection_id, family.definition.as_ref()?)));
        if stored.zip(known).is_some_and(|(stored, (_, compiled))| serves_the_same(&stored.body, &compiled.source)) {
            return;
        }
        let known = known.map(|(collection_id, _)| collection_id);
        let definition = stored.map(|crd| Definition::compile(crd.clone(), self.settings.profile));
        let family = definition.filter(|definition| !definition.versions.is_empty()).map(|definition| Family {
            collection_id: known.unwrap_or_else(|| self.store.add_collection()),
            versions: definition.versions.iter().map(Version::defined).collect(),
            definition: Some(Arc::new(definition)),
        });
        self.touched.extend(known);
        self.catalog.define(group, plural, family);
    }

    fn settle(&mut self, name: &str) {
        let Some(stored) = Cluster::get(self, GROUP, PLURAL, "", name) else { return };
        let is_claimed = |claim: &str| self.is_claimed(GROUP, PLURAL, claim);
        let Some(status) = crd::settle(stored, &is_claimed, &self.now(), self.release()) else { return };
        if let Some((target, mut body)) = self.definition(name) {
            body.set("status", status);
            self.write_definition(target.with_subresource(Subresource::Status), body);
        }
    }

    fn write_definition(&mut self, target: Target, body: Value) {
        // A refusal leaves the definition as it is, as it does when the real controllers are refused.
        _ = self.update(&target, Proposal::Replace(body.into()), &WriteOptions::by(OWN_MANAGER));
    }

    pub(super) fn begin_deleting_definition(&self, body: &mut Value) {
        let now = self.now();
        include(body, "metadata.finalizers", CLEANUP);
        let message = "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon";
        crd::set_condition(body, ["Terminating", "True", "InstanceDeletionPending", message], &now);
        body.set("metadata.deletionTimestamp", now);
    }

    fn is_cleaning_up(&self, name: &str) -> bool {
        Cluster::get(self, GROUP, PLURAL, "", name).is_some_and(|crd| {
            crd.has("metadata.deletionTimestamp") && crd.list("metadata.finalizers").contains(&CLEANUP.into())
        })
    }

    fn delete_instances(&mut self, group: &str, plural: &str, name: &str) {
        let family = self.catalog.family(group, plural).filter(|family| family.definition.is_some());
        let Some(served) = family.filter(|_| self.is_cleaning_up(name)).map(Served::stored) else { return };
        let instances = self.collection(&served.family).within("");
        let targets: Vec<_> =
            instances.map(|object| Target::new(served.clone(), object.namespace(), object.name())).collect();
        if let Some((target, mut body)) = self.definition(name).filter(|_| !targets.is_empty()) {
            let condition =
                ["Terminating", "True", "InstanceDeletionInProgress", "CustomResource deletion is in progress"];
            let before = body["status"].clone();
            crd::set_condition(&mut body, condition, &self.now());
            if body["status"] != before {
                // That write comes back here, and deletes the objects.
                return self.write_definition(target.with_subresource(Subresource::Status), body);
            }
        }
        for target in targets {
            // The real server deletes them past admission. One that cannot be deleted keeps its definition.
            _ = self.get(&target).and_then(|live| self.delete_admitted(&target, live, &DeleteOptions::default()));
        }
    }

    /// Lets a deleted definition go once it has no objects.
    fn release_definition(&mut self, name: &str) {
        let (plural, group) = name.split_once('.').unwrap_or_default();
        let family = self.catalog.family(group, plural).filter(|family| family.definition.is_some());
        if !self.is_cleaning_up(name)
            || family.is_some_and(|family| self.collection(family).within("").next().is_some())
        {
            return;
        }
        if let Some((target, mut body)) = self.definition(name) {
            // The condition outlasts the clean-up only where another finalizer keeps the definition.
            if body.list("metadata.finalizers").len() > 1 && body.holds("Terminating") {
                let done = ["Terminating", "False", "InstanceDeletionCompleted", "removed all instances"];
                crd::set_condition(&mut body, done, &self.now());
                // That write comes back here.
                return self.write_definition(target.with_subresource(Subresource::Status), body);
            }
            body.keep("metadata.finalizers", |finalizer| finalizer != CLEANUP);
            self.write_definition(target, body);
        }
    }
}

/// Whether a write has left alone all that a definition is compiled from.
fn serves_the_same(new: &Value, old: &Value) -> bool {
    ["metadata.uid", "metadata.generation", "status.acceptedNames"].iter().all(|path| new.at(path) == old.at(path))
        && new.holds("Terminating") == old.holds("Terminating")
}
