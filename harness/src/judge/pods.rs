//! Whether the cluster would take a workload's Pods. The apply succeeds either way, and then nothing starts.

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::differences::Difference;
use super::evidence::Evidence;
use super::refusal::Refusal;
use super::{Cause, Finding, FindingKind, Severity};
use crate::assert::Path;
use crate::client::{Client, Endpoint};

const PODS_DENIED: Cause = Cause::stated("pods-denied-by-policy", "", "");

/// Asks the upgraded cluster, by a dry run, for one Pod of the workload.
pub(super) fn denied(evidence: &Evidence, client: &Client) -> Option<Finding> {
    let (id, workload) = (&evidence.manifest.id, evidence.found.filter(|it| it["spec"]["replicas"] != 0)?);
    let (template, owner) = match (id.group(), id.kind.as_str()) {
        ("apps", "Deployment") => ("spec.template", "ReplicaSet"),
        ("apps", kind @ ("ReplicaSet" | "StatefulSet" | "DaemonSet"))
        | ("batch", kind @ "Job")
        | ("", kind @ "ReplicationController") => ("spec.template", kind),
        ("batch", "CronJob") => ("spec.jobTemplate.spec.template", "Job"),
        _ => return None,
    };
    let pods = Endpoint::new("v1", "pods", workload["metadata"]["namespace"].as_str(), "").collection;
    let error = client.fresh().create(&pods, &[("dryRun", "All")], &pod(workload, template, owner)).err()?;
    let refusal = Refusal::from(error);
    // The Pods that it has already give back their share of a quota as they go.
    if evidence.before.is_some() && refusal.only_says("exceeded quota: ") {
        return None;
    }
    let message = refusal.to_string();
    let of_pod = Finding::new(Difference::refused(refusal), evidence, &[]);
    let place = (evidence.manifest, Path::parse(template).ok()?);
    (of_pod.cause.name == "denied-by-policy").then(|| Finding {
        severity: Severity::Warning,
        why: format!("The server takes the {}, but refuses a Pod made from it: {}", id.kind, of_pod.why),
        remedy: of_pod.remedy,
        other: of_pod.other,
        ..Finding::stated(FindingKind::Refused, &PODS_DENIED, place, ["Pods that the cluster takes", &message])
    })
}

/// As a controller would make it.
fn pod(workload: &Value, template: &str, owner: &str) -> Value {
    let (mut pod, name) = (workload.at(template).clone(), workload.text("metadata.name"));
    let owner = json!({
        "apiVersion": workload["apiVersion"], "kind": owner, "name": name, "uid": workload.at("metadata.uid"), "controller": true,
    });
    pod.set("apiVersion", "v1").set("kind", "Pod").set("metadata.ownerReferences", json!([owner]));
    pod.set("metadata.name", format!("{name}-xxxxx")).set("metadata.namespace", workload.text("metadata.namespace"));
    let claims = workload.list("spec.volumeClaimTemplates").iter().map(|claim| claim.text("metadata.name"));
    let claims = claims.map(|it| json!({"name": it, "persistentVolumeClaim": {"claimName": format!("{it}-{name}-0")}}));
    let volumes: Vec<_> = claims.chain(pod.list("spec.volumes").iter().cloned()).collect();
    if !volumes.is_empty() {
        pod.set("spec.volumes", volumes);
    }
    pod
}
