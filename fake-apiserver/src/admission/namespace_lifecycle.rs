//! NamespaceLifecycle: new objects need a namespace that exists and is not being deleted.

use super::Operation::{CreateOf, Delete};
use crate::admission::prelude::*;
use crate::rules::{Cause, CauseType};

pub(super) const HOOKS: &[Hook] = &[
    Hook::Mutating(ANY, &[Create, CreateOf(Subresource::Binding), CreateOf(Subresource::Eviction)], open),
    Hook::Mutating(("", "namespaces"), &[Delete], mortal),
];

fn open(object: &mut Value, write: &Write) -> Result<(), Status> {
    let name = object.text("metadata.namespace");
    if name.is_empty() {
        return Ok(());
    }
    let missing = || Subject { group: "", kind: "namespaces", name }.not_found();
    if write.cluster.get("", "namespaces", "", name).ok_or_else(missing)?.text("status.phase") != "Terminating" {
        return Ok(());
    }
    let why = format!("unable to create new content in namespace {name} because it is being terminated");
    let refusal = forbidden(object, write, &why);
    let message = format!("namespace {name} is being terminated");
    let cause = Cause { reason: CauseType::NamespaceTerminating, message, field: "metadata.namespace".to_owned() };
    let has_cause = write.api.release.has(Feature::NamespaceTerminatingCause);
    Err(if has_cause { refusal.with_causes(vec![cause]) } else { refusal })
}

fn mortal(object: &mut Value, write: &Write) -> Result<(), Status> {
    match old(write).text("metadata.name") {
        "default" | "kube-system" | "kube-public" => Err(forbidden(object, write, "this namespace may not be deleted")),
        _ => Ok(()),
    }
}
