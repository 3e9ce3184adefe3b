//! DaemonSets: a Pod on each Node that fits.

use std::collections::BTreeSet;

use super::revisions::History;
use super::{members, pods, rollout};
use crate::controllers::prelude::*;
use crate::kinds::fields::include;

const HASH: &str = "controller-revision-hash";
const NODE_TERMS: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
const TOLERATED: [(&str, &str); 6] = [
    ("not-ready", "NoExecute"),
    ("unreachable", "NoExecute"),
    ("disk-pressure", "NoSchedule"),
    ("memory-pressure", "NoSchedule"),
    ("pid-pressure", "NoSchedule"),
    ("unschedulable", "NoSchedule"),
];

pub(in crate::controllers) fn sync(api: &mut Api, set: &Object) -> Result<(), Status> {
    if set.is_deleting() {
        return Ok(());
    }
    let history = History::record(api, set, HASH)?;
    let hash = pods::label(&history.latest, HASH);
    let fitting = api.list(api::NODES, "").filter(|node| fits(set.body.at("spec.template.spec"), node));
    let nodes: BTreeSet<String> = fitting.map(|node| node.name().to_owned()).collect();

    let (mut placed, mut vacant, mut misplaced) = (Vec::new(), nodes.clone(), 0);
    for pod in members::claim(api, set, api::PODS)?.into_iter().filter(|pod| !pod.is_deleting()) {
        if !pods::has_ended(&pod) && node_of(&pod).is_some_and(|node| vacant.remove(node)) {
            placed.push(pod);
        } else {
            misplaced += usize::from(node_of(&pod).is_some_and(|node| !nodes.contains(node)));
            api.delete(&pod)?;
        }
    }
    let created = vacant.iter().try_for_each(|node| pods::create(api, &mut placed, pod_for(set, node, hash)));

    let ready = placed.iter().filter(|pod| pods::is_ready(pod)).count();
    let outdated: Vec<_> = placed.iter().filter(|pod| pods::label(pod, HASH) != hash).collect();
    if set.body.text("spec.updateStrategy.type") == "RollingUpdate" {
        let allowed =
            rollout::share(set.body.at("spec.updateStrategy.rollingUpdate.maxUnavailable"), nodes.len(), 99).max(1);
        let (serving, broken): (Vec<&_>, Vec<_>) = outdated.iter().copied().partition(|pod| pods::is_ready(pod));
        let spare = allowed.saturating_sub(nodes.len() - ready);
        broken.into_iter().chain(serving.into_iter().take(spare)).try_for_each(|pod| api.delete(pod))?;
    }
    let status = json!({
        "observedGeneration": set.body.at("metadata.generation"),
        "desiredNumberScheduled": nodes.len(), "currentNumberScheduled": placed.len(),
        "updatedNumberScheduled": placed.len() - outdated.len(), "numberMisscheduled": misplaced,
        "numberReady": ready, "numberAvailable": ready, "numberUnavailable": nodes.len() - ready,
    });
    api.set(set, "status", status)?;
    history
        .trim(api, set, |revision| placed.iter().any(|pod| pods::label(pod, HASH) == pods::label(revision, HASH)))
        .and(created)
}

/// Whether a Pod with this `spec` may run on `node`, by its `nodeName`, `nodeSelector` and required affinity.
pub(in crate::controllers) fn fits(spec: &Value, node: &Object) -> bool {
    let (labels, fields) = (node.body.at("metadata.labels"), json!({"metadata.name": node.name()}));
    let meets = |expressions: &Value, values| Selector::of(&json!({"matchExpressions": expressions})).matches(values);
    let terms = spec.list(NODE_TERMS);
    ["", node.name()].contains(&spec.text("nodeName"))
        && Selector::of(&json!({"matchLabels": spec["nodeSelector"]})).matches(labels)
        && (terms.is_empty()
            || terms
                .iter()
                .any(|term| meets(&term["matchExpressions"], labels) && meets(&term["matchFields"], &fields)))
}

/// The Node that a Pod is on, or is tied to by name.
pub(in crate::controllers) fn node_of(pod: &Object) -> Option<&str> {
    let spec = &pod.body["spec"];
    let tie = &spec.at(NODE_TERMS)[0]["matchFields"][0];
    spec["nodeName"].as_str().or(tie["values"][0].as_str().filter(|_| tie["operator"] == "In"))
}

fn pod_for(set: &Object, node: &str, hash: &str) -> Value {
    let mut pod = pods::from_template(set, set.body.at("spec.template"));
    let labels = pod.place("metadata.labels");
    labels[HASH] = hash.into();
    if let Some(generation) = set.body.at("metadata.annotations").get("deprecated.daemonset.template.generation") {
        labels["pod-template-generation"] = generation.clone();
    }
    let spec = pod.place("spec");
    spec.set(NODE_TERMS, json!([{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}]));
    for (taint, effect) in
        TOLERATED.into_iter().chain(spec.flag("hostNetwork").then_some(("network-unavailable", "NoSchedule")))
    {
        let toleration = json!({"key": format!("node.kubernetes.io/{taint}"), "operator": "Exists", "effect": effect});
        include(spec, "tolerations", toleration);
    }
    pod
}
