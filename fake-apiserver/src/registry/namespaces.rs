//! The life cycle of namespaces, as it bears on other requests.

use serde_json::Value;

use super::{Family, Registry, Target};
use crate::rules::{Cause, CauseType, Cluster, Edit, Status, Subject};

impl Registry {
    /// New objects need a namespace that exists and is not being deleted.
    pub(super) fn admit_to_namespace(&self, target: &Target, subject: Subject<'_>) -> Result<(), Status> {
        let name = target.namespace.as_str();
        if name.is_empty() {
            return Ok(());
        }
        let namespace = Cluster::get(self, "", "namespaces", "", name)
            .ok_or_else(|| Subject { group: "", kind: "namespaces", name }.not_found())?;
        if namespace.text("status.phase") != "Terminating" {
            return Ok(());
        }
        let refusal = subject
            .forbidden(&format!("unable to create new content in namespace {name} because it is being terminated"));
        let message = format!("namespace {name} is being terminated");
        let cause = Cause { reason: CauseType::NamespaceTerminating, message, field: "metadata.namespace".to_owned() };
        Err(if self.release().since(17) { refusal.with_causes(vec![cause]) } else { refusal })
    }
}

pub(super) fn holds_namespaces(family: &Family) -> bool {
    family.is("", "namespaces")
}

pub(super) fn admit_deletion(target: &Target) -> Result<(), Status> {
    if holds_namespaces(&target.served.family) && ["default", "kube-system", "kube-public"].contains(&&*target.name) {
        return Err(target.subject().forbidden("this namespace may not be deleted"));
    }
    Ok(())
}

/// Whether this is a namespace that its own finalizers keep.
pub(super) fn is_held(family: &Family, body: &Value) -> bool {
    holds_namespaces(family) && !body.list("spec.finalizers").is_empty()
}
