//! The order in which Flux applies objects. It prunes in the opposite one.

use crate::input::{Manifest, ObjectId};

/// `*` stands for every other kind.
const KINDS: &str = "CustomResourceDefinition Namespace ClusterRole ClusterClass RuntimeClass PriorityClass StorageClass \
    VolumeSnapshotClass IngressClass GatewayClass ClusterRoleBinding ResourceQuota ServiceAccount Role RoleBinding \
    ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget * \
    MutatingWebhookConfiguration ValidatingWebhookConfiguration";

pub(super) fn key(id: &ObjectId) -> impl Ord {
    let place = |kind: &str| KINDS.split(' ').position(|listed| listed == kind);
    (place(&id.kind).or_else(|| place("*")), id.group(), &id.kind, &id.namespace, &id.name)
}

/// What defines kinds and places, then classes, then the rest.
pub(super) fn stages(objects: &[Manifest]) -> [Vec<&Manifest>; 3] {
    let mut stages: [Vec<_>; 3] = Default::default();
    for object @ Manifest { id, .. } in objects {
        let is_first = id.is_crd() || id.is_namespace() || id.kind == "ClusterRole";
        stages[if is_first { 0 } else { 2 - usize::from(id.kind.ends_with("Class")) }].push(object);
    }
    stages.iter_mut().for_each(|stage| stage.sort_by_cached_key(|object| key(&object.id)));
    stages
}
