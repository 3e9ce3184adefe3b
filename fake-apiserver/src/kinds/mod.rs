//! The rules of each built-in kind.

mod admission;
mod autoscaling;
mod core;
mod fields;
mod go;
mod kind;
mod network;
mod policy;
mod print;
mod quantities;
mod rbac;
mod review;
pub(crate) mod storage;

pub(crate) use review::review;

use crate::rules::Rules;
use kind::Kind;

/// The rules of a built-in kind.
pub(crate) fn rules(group: &str, kind: &str) -> &'static dyn Rules {
    let areas: &[fn(&str, &str) -> Option<&'static dyn Rules>] = &[
        // One line for each area.
        crate::crd::rules,
    ];
    areas.iter().find_map(|area| area(group, kind)).unwrap_or_else(|| described(group, kind))
}

fn described(group: &str, kind: &str) -> &'static Kind {
    match (group.trim_end_matches(".k8s.io"), kind) {
        ("", "ConfigMap") => &core::config_map::CONFIG_MAP,
        ("", "LimitRange") => &policy::limit_range::LIMIT_RANGE,
        ("", "Namespace") => &core::namespace::NAMESPACE,
        ("", "PersistentVolume") => &storage::volume::VOLUME,
        ("", "PersistentVolumeClaim") => &storage::claim::CLAIM,
        ("", "ResourceQuota") => &policy::resource_quota::RESOURCE_QUOTA,
        ("", "Secret") => &core::secret::SECRET,
        ("", "Service") => &network::service::SERVICE,
        ("", "ServiceAccount") => &core::service_account::SERVICE_ACCOUNT,
        ("admissionregistration", "MutatingWebhookConfiguration") => &admission::webhooks::WEBHOOKS,
        ("admissionregistration", "ValidatingWebhookConfiguration") => &admission::webhooks::WEBHOOKS,
        ("autoscaling", "HorizontalPodAutoscaler") => &autoscaling::AUTOSCALER,
        ("networking" | "extensions", "Ingress") => &network::ingress::INGRESS,
        ("networking" | "extensions", "NetworkPolicy") => &network::network_policy::NETWORK_POLICY,
        ("policy", "PodDisruptionBudget") => &policy::disruption_budget::DISRUPTION_BUDGET,
        ("rbac.authorization", "Role" | "ClusterRole") => &rbac::role::ROLE,
        ("rbac.authorization", "RoleBinding" | "ClusterRoleBinding") => &rbac::binding::BINDING,
        ("scheduling", "PriorityClass") => &policy::priority_class::PRIORITY_CLASS,
        ("storage", "StorageClass") => &storage::class::STORAGE_CLASS,
        ("storage", "VolumeAttributesClass") => &storage::class::ATTRIBUTES_CLASS,
        _ => &Kind::PLAIN,
    }
}
