//! Making Pods from a template, and telling how they are doing.

use super::members;
use crate::controllers::prelude::*;

/// Requests wait while Pods are made, so there are bounds: for one workload, and for the server.
pub(in crate::controllers) const MAX_PODS: usize = 500;
const MAX_PODS_IN_ALL: usize = 10_000;

pub(super) fn from_template(owner: &Object, template: &Value) -> Value {
    let mut metadata = members::metadata(owner, template);
    metadata.copy_from(&template["metadata"], "annotations").copy_from(&template["metadata"], "finalizers");
    metadata.set("generateName", format!("{}-", owner.name()));
    json!({"metadata": metadata, "spec": template["spec"]})
}

/// Creates `pod` for a workload that has these `members`, and adds it to them.
pub(super) fn create(api: &mut Api, members: &mut Vec<Arc<Object>>, pod: Value) -> Result<(), Status> {
    if members.len() >= MAX_PODS || api.index.pods >= MAX_PODS_IN_ALL {
        return Err(too_many());
    }
    members.push(api.create(api::PODS, pod)?);
    Ok(())
}

pub(super) fn too_many() -> Status {
    Status::not_implemented(format_args!("more than {MAX_PODS} Pods for one workload, or {MAX_PODS_IN_ALL} in all"))
}

pub(super) fn has_ended(pod: &Object) -> bool {
    matches!(pod.body.text("status.phase"), "Succeeded" | "Failed")
}

pub(super) fn is_active(pod: &Object) -> bool {
    !pod.is_deleting() && !has_ended(pod)
}

pub(super) fn is_ready(pod: &Object) -> bool {
    is_active(pod) && pod.body.holds("Ready")
}

pub(super) fn label<'a>(object: &'a Object, key: &str) -> &'a str {
    object.body.at("metadata.labels")[key].text("")
}

/// Deletes active Pods until `wanted` are left: those that are not ready first, then the youngest.
pub(super) fn cut_down(api: &mut Api, active: &mut Vec<Arc<Object>>, wanted: usize) -> Result<(), Status> {
    if active.len() > wanted {
        active.sort_by_cached_key(|pod| (!is_ready(pod), pod.body.text("metadata.creationTimestamp").to_owned()));
        active.drain(wanted..).try_for_each(|pod| api.delete(&pod))?;
    }
    Ok(())
}
