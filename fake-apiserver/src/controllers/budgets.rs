//! The status of a PodDisruptionBudget: how many of its Pods may go.

use std::collections::BTreeMap;

use super::workloads::{count, rollout::share};
use crate::controllers::prelude::*;
use crate::registry::set_condition;

/// An evicted Pod is gone by now, so none is left in `disruptedPods`.
pub(super) fn sync(api: &mut Api, budget: &Object) -> Result<(), Status> {
    let (spec, selector) = (&budget.body["spec"], Selector::of(budget.body.at("spec.selector")));
    let pods = api.list(api::PODS, budget.namespace()).filter(|pod| selector.matches(pod.body.at("metadata.labels")));
    let pods: Vec<&Object> = pods.map(|pod| &**pod).collect();
    let healthy = pods.iter().filter(|pod| !pod.is_deleting() && pod.body.holds("Ready")).count();

    let (least, most) = (&spec["minAvailable"], &spec["maxUnavailable"]);
    let expected = match least.is_i64() {
        true => pods.len(),
        false if least.is_null() && most.is_null() => 0,
        false => replicas(api, &pods),
    };
    let desired =
        if most.is_null() { share(least, expected, 99) } else { expected.saturating_sub(share(most, expected, 99)) };
    let allowed = if expected > 0 { healthy.saturating_sub(desired) } else { 0 };

    let generation = budget.body.at("metadata.generation");
    let mut object = json!({"status": {
        "currentHealthy": healthy, "desiredHealthy": desired, "expectedPods": expected, "disruptionsAllowed": allowed,
        "observedGeneration": generation, "conditions": budget.body.list("status.conditions"),
    }});
    let (status, reason) = if allowed > 0 { ("True", "SufficientPods") } else { ("False", "InsufficientPods") };
    let condition =
        json!({"type": "DisruptionAllowed", "status": status, "reason": reason, "observedGeneration": generation});
    set_condition(&mut object, condition, &api.now());
    api.set(budget, "status", object["status"].take())
}

/// How many Pods their controllers want. A Deployment speaks for its ReplicaSets.
fn replicas(api: &Api, pods: &[&Object]) -> usize {
    let controller = |object: &Object| api.find(&api.owner_id(object, index::controller(object)?)?);
    let owners = pods.iter().filter_map(|pod| controller(pod));
    let owners = owners.map(|owner| controller(&owner).filter(|it| it.body["kind"] == "Deployment").unwrap_or(owner));
    let wanted = |owner: &Object| (super::uid(owner).to_owned(), count(owner, "spec.replicas"));
    owners.map(|owner| wanted(&owner)).collect::<BTreeMap<_, _>>().values().sum()
}
