//! Giving a Pod its node, which no update may do.

use reapply_model::value::{Value, json};

use super::persist::etcd_key;
use super::proposal::place_in_namespace;
use super::{Registry, Target, WriteOptions};
use crate::admission::{self, Operation};
use crate::codec::typed;
use crate::kinds::Cluster;
use crate::rules::{Edit, Findings, Status, Subject, aggregate, members, quote};
use crate::store::Object;

impl Registry {
    /// A `POST` to `pods/binding`, or to the older `bindings`.
    pub(crate) fn create_binding(
        &mut self,
        target: &Target,
        mut binding: Value,
        options: &WriteOptions,
    ) -> Result<(), Status> {
        self.admit_about_pod(target, &mut binding, options, |binding| {
            let findings = Findings::new(self.release());
            let root = findings.on(binding);
            let (kind, name) = (root.at("target.kind"), root.at("target.name"));
            if !["", "Node"].contains(&kind.str()) {
                kind.unsupported(kind.str(), &["Node", "<empty>"]);
            }
            name.require();
            match findings.finish().0 {
                errors if errors.is_empty() => Ok(()),
                errors => Err(Status::unexplained(aggregate(errors.iter().map(|error| error.message(self.release()))))),
            }
        })?;
        let pods = self.catalog.served("", "v1", "pods").ok_or_else(|| Status::not_implemented("pods"))?;
        let pod = Target::new(pods, &target.namespace, binding.text("metadata.name"));
        if pod.name.is_empty() {
            return Err(Status::bad_request("Name parameter required."));
        }
        check_bindable(&pod, &self.get(&pod)?.body, &binding)?;
        self.change_pod(&pod, options.dry_run, |body, now| {
            for (key, value) in members(binding.at("metadata.annotations")) {
                body.place("metadata.annotations")[key] = value.clone();
            }
            assign(body, binding.text("target.name"), now);
        })
    }

    /// What a scheduler does.
    pub(crate) fn bind(&mut self, pod: &Target, node: &str) -> Result<(), Status> {
        self.change_pod(pod, false, |body, now| assign(body, node, now))
    }

    /// Admission for a Binding or an Eviction, with its own checks between the two phases.
    pub(super) fn admit_about_pod(
        &self,
        target: &Target,
        body: &mut Value,
        options: &WriteOptions,
        check: impl FnOnce(&Value) -> Result<(), Status>,
    ) -> Result<(), Status> {
        place_in_namespace(body, target)?;
        let write = self.write(target, None, options);
        admission::admit(Operation::of(&write), body, &write)?;
        if target.subresource.is_some() && body.text("metadata.name") != target.name {
            return Err(Status::bad_request(format!(
                "name in URL does not match name in {} object",
                body.text("kind")
            )));
        }
        check(body)?;
        admission::validate(Operation::of(&write), body, &write)
    }

    /// A write that passes by admission and validation, and that no manager comes to own. `change` gets the time.
    pub(super) fn change_pod(
        &mut self,
        pod: &Target,
        dry_run: bool,
        change: impl FnOnce(&mut Value, &str),
    ) -> Result<(), Status> {
        let Object { mut body, managers } = Object::clone(&*self.get(pod)?);
        change(&mut body, &self.now());
        let body = typed::from_value(&pod.served.ty, body).map_err(|error| Status::internal(error.to_string()))?.value;
        self.persist(pod, Object { body, managers }, dry_run, false).map(drop)
    }
}

fn assign(pod: &mut Value, node: &str, now: &str) {
    pod.set("spec.nodeName", node);
    set_condition(pod, json!({"type": "PodScheduled", "status": "True"}), now);
}

/// Replaces the condition of the same type, or adds one. Its time moves only with its status.
pub(crate) fn set_condition(object: &mut Value, mut condition: Value, now: &str) {
    let mut conditions = object.list("status.conditions").to_vec();
    let place = conditions.iter().position(|other| other["type"] == condition["type"]);
    match place.map(|place| &conditions[place]).filter(|before| before["status"] == condition["status"]) {
        Some(before) => condition.copy_from(before, "lastTransitionTime"),
        None => condition.set("lastTransitionTime", now),
    };
    match place {
        Some(place) => conditions[place] = condition,
        None => conditions.push(condition),
    }
    object.set("status.conditions", conditions);
}

fn check_bindable(target: &Target, pod: &Value, binding: &Value) -> Result<(), Status> {
    for (name, path) in [("UID", "metadata.uid"), ("ResourceVersion", "metadata.resourceVersion")] {
        let (wanted, found) = (binding.text(path), pod.text(path));
        if !wanted.is_empty() && wanted != found {
            return Err(target.subject().conflict(&format!(
                "StorageError: invalid object, Code: 4, Key: {}, ResourceVersion: 0, AdditionalErrorMsg: \
                 Precondition failed: {name} in precondition: {wanted}, {name} in object meta: {found}",
                etcd_key(target)
            )));
        }
    }
    let why = match pod.text("spec.nodeName") {
        _ if pod.has("metadata.deletionTimestamp") => "is being deleted, cannot be assigned to a host".to_owned(),
        "" if pod.has("spec.schedulingGates") => "has non-empty .spec.schedulingGates".to_owned(),
        "" => return Ok(()),
        node => format!("is already assigned to node {}", quote(node)),
    };
    Err(Subject { kind: "pods/binding", ..target.subject() }.conflict(&format!("pod {} {why}", target.name)))
}
