//! ReplicaSets and ReplicationControllers: so many Pods of one template.

use super::{count, members, pods};
use crate::controllers::prelude::*;

pub(super) const FAILURE: &str = "ReplicaFailure";

pub(in crate::controllers) fn sync(api: &mut Api, set: &Object) -> Result<(), Status> {
    let (template, wanted) = (set.body.at("spec.template"), count(set, "spec.replicas"));
    let mut active = members::claim(api, set, api::PODS)?;
    active.retain(|pod| pods::is_active(pod));
    let mut scaled = Ok(());
    if !set.is_deleting() {
        pods::cut_down(api, &mut active, wanted)?;
        scaled =
            (active.len()..wanted).try_for_each(|_| pods::create(api, &mut active, pods::from_template(set, template)));
    }

    let labels = Selector::of(&json!({"matchLabels": template.at("metadata.labels")}));
    let ready = active.iter().filter(|pod| pods::is_ready(pod)).count();
    let mut status = json!({
        "observedGeneration": set.body.at("metadata.generation"),
        "replicas": active.len(),
        "fullyLabeledReplicas": active.iter().filter(|pod| labels.matches(pod.body.at("metadata.labels"))).count(),
        "readyReplicas": ready,
        "availableReplicas": ready,
    });
    status.copy_from(&set.body["status"], "conditions");
    match &scaled {
        Ok(()) => conditions::remove(&mut status, FAILURE),
        // The first refusal stands, since the next may name another Pod, and each change would bring another turn.
        Err(_) if conditions::is_true(&status, FAILURE) => {}
        Err(refusal) => conditions::set(&mut status, [FAILURE, "True", "FailedCreate", &refusal.message], &api.now()),
    }
    api.set(set, "status", status).and(scaled)
}
