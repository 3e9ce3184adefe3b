//! Giving a Pod its node, which no update may do.

use reapply_model::value::{Value, json};

use super::proposal::place_in_namespace;
use super::{Registry, Target, WriteOptions};
use crate::admission::{self, Operation};
use crate::codec::typed;
use crate::kinds::Cluster;
use crate::registry::persist::failed_precondition;
use crate::rules::{Edit, Status, Subject, aggregate, errors_in, members, quote};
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
            let errors = errors_in(binding, self.release(), |root| {
                let kind = root.at("target.kind");
                if !["", "Node"].contains(&kind.str()) {
                    kind.unsupported(kind.str(), &["Node", "<empty>"]);
                }
                root.at("target.name").require();
            });
            let messages = errors.iter().map(|error| error.message(self.release()));
            if errors.is_empty() { Ok(()) } else { Err(Status::unexplained(aggregate(messages))) }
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
    match object.condition(condition.text("type")).filter(|before| before["status"] == condition["status"]) {
        Some(before) => condition.copy_from(before, "lastTransitionTime"),
        None => condition.set("lastTransitionTime", now),
    };
    object.put("status.conditions", "type", condition);
}

fn check_bindable(target: &Target, pod: &Value, binding: &Value) -> Result<(), Status> {
    for (name, path) in [("UID", "metadata.uid"), ("ResourceVersion", "metadata.resourceVersion")] {
        let (wanted, found) = (binding.text(path), pod.text(path));
        if !wanted.is_empty() && wanted != found {
            return Err(failed_precondition(target, name, wanted, found));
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
