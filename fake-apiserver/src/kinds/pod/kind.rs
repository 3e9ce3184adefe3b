//! The Pod kind.

use serde_json::{Value, json};

use super::rule::Follow;
use super::{
    admission, affinity, annotations, containers, defaults, equivalent, gates, init_annotations, resize, resources,
    spec, status, table, update, warnings,
};
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Status, Write, metadata, names};

pub(crate) struct Pod;

/// What `resize` and `ephemeralcontainers` cannot change, besides the rest of the spec.
const KEPT_BY_SUBRESOURCES: [&str; 5] =
    ["status", "metadata.labels", "metadata.annotations", "metadata.finalizers", "metadata.ownerReferences"];

impl Rules for Pod {
    fn facts(&self, api: Api<'_>) -> Facts {
        Facts {
            generation: if api.release.since(33) { &["spec"] } else { &[] },
            returns_deleted: true,
            status_keeps: &["spec", "metadata.deletionTimestamp", "metadata.ownerReferences"],
            ..Facts::USUAL
        }
    }

    fn default(&self, pod: &mut Value, api: Api<'_>) {
        defaults::pod(pod, api);
    }

    fn admit(&self, pod: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        init_annotations::refuse_unreadable(pod, write.api)?;
        admission::admit(pod, write)
    }

    fn prepare(&self, pod: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        let release = write.api.release;
        match (write.old, write.subresource) {
            (Some(old), "status") => status::prepare(pod.place("status"), &old["status"], release),
            (Some(old), "resize") => {
                resize::keep_the_rest(pod, old);
                KEPT_BY_SUBRESOURCES.iter().for_each(|path| _ = pod.copy_from(old, path));
            }
            (Some(old), "ephemeralcontainers") => {
                let sent = pod["spec"].take();
                pod.copy_from(old, "spec").place("spec").copy_from(&sent, "ephemeralContainers");
                KEPT_BY_SUBRESOURCES.iter().for_each(|path| _ = pod.copy_from(old, path));
            }
            _ => {}
        }
        let qos_class = write.old.is_none().then(|| resources::qos_class(&pod["spec"], release));
        gates::template(pod, release);
        if let Some(qos_class) = qos_class {
            pod.set("status", json!({"phase": "Pending", "qosClass": qos_class}));
            if pod.has("spec.schedulingGates") {
                pod.set("status.conditions", json!([status::scheduling_gated(&write.cluster.now())]));
            }
            affinity::merge_label_keys(pod, release);
            annotations::synchronise(pod, write);
        }
        Ok(())
    }

    fn changes_generation(&self, pod: &Value, old: &Value, api: Api<'_>) -> bool {
        api.release.since(33) && !equivalent(&pod["spec"], &old["spec"])
    }

    fn validate(&self, pod: &Check<'_>, write: &Write<'_>) {
        let Some(old) = write.old else {
            whole(pod);
            new(pod);
            warnings::name(pod, "the Pod's hostname");
            return warnings::template(pod);
        };
        if write.subresource.is_empty() && write.api.release.before(22) {
            whole(pod);
        }
        metadata::validate_update(&pod.at("metadata"), &old["metadata"]);
        if write.subresource == "status" {
            update::annotations(pod, old);
            return status::validate(pod, old);
        }
        whole(pod);
        match write.subresource {
            "resize" => resize::validate(&pod.at("spec"), old),
            "ephemeralcontainers" => {
                update::annotations(pod, old);
                update::ephemeral_containers(&pod.at("spec.ephemeralContainers"), old);
            }
            _ => {
                update::annotations(pod, old);
                update::spec(&pod.at("spec"), &old["spec"]);
            }
        }
    }

    fn review(&self, pod: &Value, write: &Write<'_>) -> Result<(), Status> {
        admission::review(pod, write)
    }

    fn grace_period(&self, pod: &Value, requested: Option<i64>) -> Option<i64> {
        let has_nothing_to_stop =
            !pod.has("spec.nodeName") || matches!(pod.text("status.phase"), "Failed" | "Succeeded");
        let period = requested.or(pod.int("spec.terminationGracePeriodSeconds")).unwrap_or_default();
        Some(if has_nothing_to_stop {
            0
        } else if period < 0 {
            1
        } else {
            period
        })
    }

    fn selectable(&self, pod: &Value, field: &str, api: Api<'_>) -> Result<String, String> {
        match field {
            "spec.host" => Ok(pod.text("spec.nodeName").to_owned()),
            "spec.hostNetwork" if api.release.since(28) => Ok(pod.flag(field).to_string()),
            "status.podIPs" if api.release.since(16) => Ok(String::new()),
            "spec.nodeName"
            | "spec.restartPolicy"
            | "spec.schedulerName"
            | "spec.serviceAccountName"
            | "status.phase"
            | "status.podIP"
            | "status.nominatedNodeName" => Ok(pod.text(field).to_owned()),
            _ => Err(format!("field label not supported: {field}")),
        }
    }

    fn columns(&self, api: Api<'_>) -> Vec<Column> {
        table::columns(api.release)
    }

    fn cells(&self, pod: &Value, api: Api<'_>, now: i64) -> Vec<Value> {
        table::cells(pod, api.release, now)
    }

    fn row_condition(&self, pod: &Value) -> Option<Value> {
        let message = match pod.text("status.phase") {
            "Succeeded" => "The pod has completed successfully.",
            "Failed" => "The pod failed.",
            _ => return None,
        };
        Some(json!({"type": "Completed", "status": "True", "reason": pod.at("status.phase"), "message": message}))
    }
}

/// What holds of every Pod.
fn whole(pod: &Check<'_>) {
    let spec = pod.at("spec");
    metadata::validate(&pod.at("metadata"), true, names::DNS_SUBDOMAIN);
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
fn new(pod: &Check<'_>) {
    let spec = pod.at("spec");
    spec.forbid("ephemeralContainers", "cannot be set on create");
    if spec.has("schedulingGates") {
        spec.forbid("nodeName", "cannot be set until all schedulingGates have been cleared");
    }
    annotations::match_fields(pod.value.at("metadata.annotations"), &spec);
}
