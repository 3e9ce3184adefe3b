//! The Pod kind.

use super::{
    affinity, annotations, changes_spec, containers, defaults, resize, resources, spec, status, table, update, warnings,
};
use crate::kinds::prelude::*;

/// What `resize` and `ephemeralcontainers` cannot change, besides the rest of the spec.
const KEPT_BY_SUBRESOURCES: [&str; 5] =
    ["status", "metadata.labels", "metadata.annotations", "metadata.finalizers", "metadata.ownerReferences"];

pub(in crate::kinds) const POD: Kind = Kind {
    strategy: Strategy {
        generation: Generation::Since(Feature::PodGeneration, &Generation::By(changes_spec)),
        status_keeps: &["spec", "metadata.deletionTimestamp", "metadata.ownerReferences"],
        ..RETURNED_BY_DELETE
    },
    pod_template: Some(""),
    default: defaults::pod,
    is_gated: |write| !write.is_to_status() || write.api.release.has(Feature::GatedPodStatus),
    prepare,
    create: &[whole, new],
    update: &[as_if_new, metadata_update, whole, update::annotations, update::spec],
    subresource: &[metadata_update, subresource],
    grace_period,
    selectable: &[
        "spec.nodeName",
        "spec.restartPolicy",
        "spec.schedulerName",
        "spec.serviceAccountName",
        "status.phase",
        "status.podIP",
        "status.nominatedNodeName",
    ],
    select,
    columns: table::COLUMNS,
    row_condition,
    ..Kind::PLAIN
};

fn prepare(pod: &mut Value, write: &Write) -> Result<(), Status> {
    let release = write.api.release;
    match (write.old, write.subresource) {
        (Some(old), Some(Subresource::Status)) => status::prepare(pod.place("status"), &old["status"], release),
        (Some(old), Some(Subresource::Resize)) => {
            resize::keep_the_rest(pod, old);
            KEPT_BY_SUBRESOURCES.iter().for_each(|path| _ = pod.copy_from(old, path));
        }
        (Some(old), Some(Subresource::EphemeralContainers)) => {
            let sent = pod["spec"].take();
            pod.copy_from(old, "spec").place("spec").copy_from(&sent, "ephemeralContainers");
            KEPT_BY_SUBRESOURCES.iter().for_each(|path| _ = pod.copy_from(old, path));
        }
        _ => {}
    }
    if write.old.is_none() {
        let qos_class = resources::qos_class(&pod["spec"], release);
        pod.set("status", json!({"phase": "Pending", "qosClass": qos_class}));
        if pod.has("spec.schedulingGates") {
            let now = release.has(Feature::SchedulingGateTime).then(|| write.cluster.now());
            pod.set("status.conditions", [status::scheduling_gated(now)]);
        }
        affinity::merge_label_keys(pod, release);
        annotations::synchronise(pod, write);
    }
    Ok(())
}

fn grace_period(pod: &Value, requested: Option<i64>) -> Option<i64> {
    let has_nothing_to_stop = !pod.has("spec.nodeName") || matches!(pod.text("status.phase"), "Failed" | "Succeeded");
    let period = requested.or(pod.int("spec.terminationGracePeriodSeconds")).unwrap_or_default();
    Some(match period {
        _ if has_nothing_to_stop => 0,
        ..0 => 1,
        _ => period,
    })
}

fn row_condition(pod: &Value) -> Option<Value> {
    let message = match pod.text("status.phase") {
        "Succeeded" => "The pod has completed successfully.",
        "Failed" => "The pod failed.",
        _ => return None,
    };
    Some(json!({"type": "Completed", "status": "True", "reason": pod.at("status.phase"), "message": message}))
}

fn select(pod: &Value, field: &str, api: Api) -> Option<Selected> {
    Some(Ok(match field {
        "spec.host" => pod.text("spec.nodeName").to_owned(),
        "spec.hostNetwork" if api.release.has(Feature::HostNetworkSelector) => pod.flag(field).to_string(),
        "status.podIPs" if api.release.has(Feature::DualStackFields) => String::new(),
        _ => return None,
    }))
}

fn as_if_new(pod: &Check, write: &Write) {
    if write.api.release.lacks(Feature::PodUpdateValidatedOnce) {
        whole(pod, write);
    }
}

fn subresource(pod: &Check, write: &Write) {
    if write.is_to_status() {
        update::annotations(pod, write);
        return status::validate(pod, old(write));
    }
    whole(pod, write);
    if write.subresource == Some(Subresource::Resize) {
        return resize::validate(&pod.at("spec"), old(write));
    }
    update::annotations(pod, write);
    update::ephemeral_containers(&pod.at("spec.ephemeralContainers"), old(write));
}

/// What holds of every Pod.
fn whole(pod: &Check, write: &Write) {
    let spec = pod.at("spec");
    subdomain_metadata(pod, write);
    annotations::validate(&pod.at("metadata.annotations"), &spec);
    spec::validate(&spec, Some(&pod["metadata"]));
    for volume in spec.at("volumes").items().filter(|_| !spec.has("serviceAccountName")) {
        for source in volume.at("projected.sources").items() {
            source.forbid("serviceAccountToken", "must not be specified when serviceAccountName is not set");
        }
    }
    for list in ["containers", "initContainers"] {
        spec.at(list).items().for_each(|container| containers::trimmed_image(&container));
    }
}

/// What holds of a Pod only when it is created.
fn new(pod: &Check, _: &Write) {
    let spec = pod.at("spec");
    spec.forbid("ephemeralContainers", "cannot be set on create");
    if spec.has("schedulingGates") {
        spec.forbid("nodeName", "cannot be set until all schedulingGates have been cleared");
    }
    annotations::match_fields(pod.value.at("metadata.annotations"), &spec);
    warnings::name(pod, "the Pod's hostname");
    warnings::template(pod);
}
