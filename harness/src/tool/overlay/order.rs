//! The order in which kustomize prints objects.

use reapply_model::schema::group_version;

use crate::input::ObjectId;

/// `*` stands for every other kind.
const KINDS: &str = "Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role \
    ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass \
    PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget * \
    MutatingWebhookConfiguration ValidatingWebhookConfiguration";

/// Within a rank, the core group and objects with no namespace come last.
pub(super) fn key(id: &ObjectId) -> (Option<usize>, String, String) {
    let rank = |kind: &str| KINDS.split(' ').position(|known| known == kind);
    let (group, version) = group_version(&id.api_version);
    (
        rank(&id.kind).or(rank("*")),
        format!("{}_{version}_{}", if group.is_empty() { "~" } else { group }, id.kind),
        format!("{}|{}", id.namespace.as_deref().unwrap_or("~"), id.name),
    )
}
