//! Which objects a change bears on.

use super::api::Resource;
use super::index::Id;
use super::{Queue, cluster_roles, protection};
use crate::controllers::prelude::*;
use crate::store::{Change, CollectionId};

/// What admission and scheduling go by, and what makes an owner's kind known.
const PREREQUISITES: [Resource; 10] = [
    api::NAMESPACES,
    api::NODES,
    api::VOLUMES,
    ("", "limitranges"),
    api::QUOTAS,
    ("admissionregistration.k8s.io", "validatingadmissionpolicies"),
    ("admissionregistration.k8s.io", "validatingadmissionpolicybindings"),
    ("scheduling.k8s.io", "priorityclasses"),
    ("node.k8s.io", "runtimeclasses"),
    ("apiextensions.k8s.io", "customresourcedefinitions"),
];

const ADOPTERS: [Resource; 6] = [
    api::DEPLOYMENTS,
    api::REPLICA_SETS,
    api::REPLICATION_CONTROLLERS,
    api::STATEFUL_SETS,
    api::DAEMON_SETS,
    api::JOBS,
];

pub(super) fn may_lift_refusals(api: &Api, collection_id: CollectionId) -> bool {
    PREREQUISITES.iter().any(|resource| api.holds(collection_id, *resource))
}

pub(super) fn enqueue(
    api: &Api,
    collection_id: CollectionId,
    Change { before, after, .. }: &Change,
    queue: &mut Queue,
) {
    let (before, after) = (before.as_deref(), after.as_deref());
    let Some(object) = after.or(before) else { return };
    queue.extend([Id::of(collection_id, object)]);
    let former = before.filter(|before| index::owners(before) != index::owners(object));
    for dependent in former.into_iter().chain([object]) {
        queue.extend(index::owners(dependent).iter().filter_map(|owner| api.owner_id(dependent, owner)));
    }
    if after.is_none_or(Object::is_deleting) {
        queue.extend(api.index.dependents(object).cloned());
        queue.extend(api.id(api::NAMESPACES, "", object.namespace()));
    }
    let relabelled = |before: &Object| before.body.at("metadata.labels") != object.body.at("metadata.labels");
    let strayed = match (before, after) {
        (Some(before), Some(after)) => index::is_stray(after) && (!index::is_stray(before) || relabelled(before)),
        // One that goes may free a name that a StatefulSet needs.
        _ => index::is_stray(object),
    };
    if strayed {
        queue.extend(ADOPTERS.iter().flat_map(|resource| api.ids(*resource, object.namespace(), |_| true)));
    }
    queue.extend(neighbours(api, object, after.is_none()));
    if !object.namespace().is_empty() {
        let quotas = api.ids(api::QUOTAS, object.namespace(), |_| true);
        if after.is_none() && object.body["kind"] == "Pod" {
            // A quota lets go of a Pod before admission charges it for the one that takes its place.
            quotas.into_iter().for_each(|quota| queue.put_first(quota));
        } else {
            queue.extend(quotas);
        }
        if object.body["kind"] == "Pod" || object.body.has("spec.replicas") {
            queue.extend(api.ids(api::BUDGETS, object.namespace(), |_| true));
        }
    }
}

/// What depends on an object without being owned by it, or owning it.
fn neighbours(api: &Api, object: &Object, removed: bool) -> Vec<Id> {
    match object.body.text("kind") {
        "ClusterRole" => api.ids(api::CLUSTER_ROLES, "", cluster_roles::is_aggregated),
        "Node" => api.ids(api::DAEMON_SETS, "", |_| true),
        "PersistentVolumeClaim" => api.id(api::VOLUMES, "", object.body.text("spec.volumeName")).into_iter().collect(),
        "Pod" if removed => {
            let claims =
                protection::claims_of(object).filter_map(|claim| api.id(api::CLAIMS, object.namespace(), claim));
            // A Deployment that recreates waits for its old Pods, which its ReplicaSets no longer count.
            let controller_of = |object: &Object| api.owner_id(object, index::controller(object)?);
            let deployment = controller_of(object).and_then(|set| api.find(&set)).and_then(|set| controller_of(&set));
            claims.chain(deployment).collect()
        }
        _ => Vec::new(),
    }
}
