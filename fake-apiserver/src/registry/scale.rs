//! The `scale` subresource: a small object that stands for another's replica count.

use std::sync::Arc;

use reapply_model::value::{Value, json};

use super::proposal::Proposed;
use super::{Proposal, Registry, Served, Target, Version, WriteOptions, Written};
use crate::admission::{self, Operation};
use crate::kinds::{self, Subresource, Write};
use crate::merge::{Managers, scale};
use crate::rules::{Edit, Feature, Status, Subject, vet};
use crate::schema::{Resource, group_version};
use crate::store::Object;

/// What the real server puts in the scale of a custom resource that has no count, to see if a patch sets one.
const NO_COUNT: i64 = i32::MIN as i64;

fn unconvertible(step: &str, name: &str) -> Status {
    Status::unexplained(format!(
        "{step} ({name}; autoscaling/v1, Kind=Scale) to proper version: \
         request to convert CR to an invalid group/version: autoscaling/v1"
    ))
}

impl Registry {
    /// The version of what a request for `target` sends and gets back.
    pub(crate) fn body_version(&self, target: &Target) -> Served {
        let parent = &target.served;
        let (subresource, kind) = match target.subresource {
            Some(subresource @ Subresource::Scale) => (subresource, &kinds::SCALE),
            Some(subresource @ Subresource::Token) => (subresource, kinds::built_in("", "TokenRequest")),
            Some(subresource @ (Subresource::Binding | Subresource::Eviction)) => (subresource, &kinds::Kind::PLAIN),
            _ => return parent.clone(),
        };
        let Some(scale) = parent.resource.subresource(subresource.name()) else { return parent.clone() };
        let (group, version) = group_version(&scale.api_version);
        let resource = Resource {
            group: group.to_owned(),
            version: version.to_owned(),
            kind: scale.kind.clone(),
            ..Resource::default()
        };

        Served::alone(parent.family.collection_id, Version::built_in(resource, kind, self.settings.profile))
    }

    pub(super) fn read_scale(&self, target: &Target, parent: &Object) -> Result<Arc<Object>, Status> {
        let body = self.scale_of(target, &parent.body)?;
        if body.int("spec.replicas") == Some(NO_COUNT) {
            let path = self.api(&target.served).replicas_path();
            return Err(Status::internal(format!("the spec replicas field \".{path}\" does not exist")));
        }
        Ok(Arc::new(Object { body, managers: Managers::default() }))
    }

    pub(super) fn update_scale(
        &mut self,
        target: &Target,
        parent: &Object,
        proposal: Proposal,
        options: &WriteOptions,
    ) -> Result<Written, Status> {
        let served = &target.served;
        let settings = self.settings.clone();
        let path = settings.api(served).replicas_path();
        let paths =
            |api_version: &str| served.family.version(api_version).map(|version| settings.api(version).replicas_path());
        let of_scale = Target { served: self.body_version(target), ..target.clone() };
        let replaces = matches!(proposal, Proposal::Replace(_));
        let old =
            Object { body: self.scale_of(target, &parent.body)?, managers: scale::to_scale(&parent.managers, paths) };
        // The real server cannot convert the scale of a custom resource. An apply needs that to give the count a first
        // owner, and to change it.
        let applied = match &proposal {
            Proposal::Apply(config) if served.custom().is_some() => {
                Some(["metadata.namespace", "metadata.name"].map(|path| config.value.text(path)).join("/"))
            }
            _ => None,
        };
        let applies_zero = matches!(&proposal, Proposal::Apply(config) if config.value.int("spec.replicas") == Some(0));
        if applied.is_some() && old.managers.is_empty() {
            return Err(unconvertible(
                "failed to create manager for existing fields: failed to convert live object",
                "/",
            ));
        }
        let mut new = self.propose(&of_scale, Some(&old), proposal, options)?.object;
        // A count of 0 is left out of the old scale, so to apply it is a change.
        if let Some(name) = applied.filter(|_| new.body != old.body || applies_zero) {
            return Err(unconvertible("failed to convert new object", &name));
        }

        let write = Write { subresource: Some(Subresource::Scale), ..self.write(target, Some(&old.body), options) };
        admission::admit(Operation::of(&write), &mut new.body, &write)?;
        let count = new.body.int("spec.replicas").unwrap_or_default();
        if served.custom().is_none() {
            let subject = Subject { group: "autoscaling", kind: "Scale", name: &target.name };
            vet(subject, &new.body, self.release(), |scale| self.write(&of_scale, None, options).validate(scale))?;
        } else if count == NO_COUNT {
            return Err(Status::bad_request(format!("the spec replicas field \".{path}\" cannot be empty")));
        }
        admission::validate(Operation::of(&write), &new.body, &write)?;
        let managers = if self.release().has(Feature::ScaleOwnership) {
            scale::to_parent(&parent.managers, &new.managers, &served.api_version, paths)
        } else {
            parent.managers.clone()
        };
        let mut object = Object { body: parent.body.clone(), managers };
        object.body.set(path, count);
        if new.body.has("metadata.resourceVersion") {
            object.body.copy_from(&new.body, "metadata.resourceVersion");
        }
        let written =
            self.replace(target, parent, Proposed { object, unwritten: Default::default() }, options, replaces)?;
        let mut body = self.scale_of(target, &written.body)?;
        if body.int("spec.replicas") == Some(NO_COUNT) {
            // The version's schema has no place for the count.
            body.set("spec", json!({}));
        }
        Ok(Written { object: Arc::new(Object { body, managers: Managers::default() }), created: false })
    }

    fn scale_of(&self, target: &Target, parent: &Value) -> Result<Value, Status> {
        let (facts, version) =
            ((target.served.kind.scale)(parent, self.api(&target.served))?, self.body_version(target));
        let mut scale = version.zero_object();
        for path in ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"] {
            scale["metadata"].copy_from(parent.at("metadata"), path);
        }
        scale.set(
            "spec",
            if facts.replicas == Some(0) { json!({}) } else { json!({"replicas": facts.replicas.unwrap_or(NO_COUNT)}) },
        );
        scale.set("status.replicas", facts.current);
        if facts.selector.is_empty() {
            return Ok(scale);
        }
        if version.resource.group == "autoscaling" {
            scale.set("status.selector", facts.selector);
        } else {
            // The scales of the beta groups give the selector twice.
            if !parent.has("spec.selector.matchExpressions") {
                scale.set("status.selector", parent.at("spec.selector.matchLabels").clone());
            }
            scale.set("status.targetSelector", facts.selector);
        }
        Ok(scale)
    }
}
