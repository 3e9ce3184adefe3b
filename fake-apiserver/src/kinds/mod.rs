//! The rules of each built-in kind.

mod admission;
mod autoscaling;
mod cluster;
mod core;
mod devices;
mod fields;
mod go;
mod kind;
mod line_diff;
mod network;
mod pod;
mod policy;
mod print;
mod quantities;
mod rbac;
mod review;
pub(crate) mod storage;
mod workloads;

pub(crate) use review::review;

use crate::rules::Rules;
use kind::Kind;

/// The rules of a built-in kind.
pub(crate) fn rules(group: &str, kind: &str) -> &'static dyn Rules {
    crate::crd::rules(group, kind).or_else(|| workloads::rules(group, kind)).unwrap_or_else(|| described(group, kind))
}

fn described(group: &str, kind: &str) -> &'static Kind {
    match (group.trim_end_matches(".k8s.io"), kind) {
        ("", "ConfigMap") => &core::config_map::CONFIG_MAP,
        ("", "Endpoints") => &network::endpoints::ENDPOINTS,
        ("", "Event") => &cluster::event::CORE_EVENT,
        ("", "LimitRange") => &policy::limit_range::LIMIT_RANGE,
        ("", "Namespace") => &core::namespace::NAMESPACE,
        ("", "Node") => &cluster::node::NODE,
        ("", "PersistentVolume") => &storage::volume::VOLUME,
        ("", "PersistentVolumeClaim") => &storage::claim::CLAIM,
        ("", "ResourceQuota") => &policy::resource_quota::RESOURCE_QUOTA,
        ("", "Secret") => &core::secret::SECRET,
        ("", "Service") => &network::service::SERVICE,
        ("", "ServiceAccount") => &core::service_account::SERVICE_ACCOUNT,
        ("admissionregistration", "MutatingWebhookConfiguration") => &admission::webhooks::WEBHOOKS,
        ("admissionregistration", "ValidatingAdmissionPolicy") => &admission::policies::POLICY,
        ("admissionregistration", "ValidatingAdmissionPolicyBinding") => &admission::policies::BINDING,
        ("admissionregistration", "ValidatingWebhookConfiguration") => &admission::webhooks::WEBHOOKS,
        ("apiregistration", "APIService") => &cluster::api_service::API_SERVICE,
        ("autoscaling", "HorizontalPodAutoscaler") => &autoscaling::AUTOSCALER,
        ("certificates", "CertificateSigningRequest") => &cluster::signing_request::SIGNING_REQUEST,
        ("coordination", "Lease") => &cluster::lease::LEASE,
        ("discovery", "EndpointSlice") => &network::endpoint_slice::ENDPOINT_SLICE,
        ("events", "Event") => &cluster::event::NEWER_EVENT,
        ("flowcontrol.apiserver", "FlowSchema") => &cluster::flow_control::FLOW_SCHEMA,
        ("flowcontrol.apiserver", "PriorityLevelConfiguration") => &cluster::flow_control::PRIORITY_LEVEL,
        ("networking" | "extensions", "Ingress") => &network::ingress::INGRESS,
        ("networking" | "extensions", "NetworkPolicy") => &network::network_policy::NETWORK_POLICY,
        ("networking", "IPAddress") => &network::ranges::IP_ADDRESS,
        ("networking", "IngressClass") => &network::ingress_class::INGRESS_CLASS,
        ("networking", "ServiceCIDR") => &network::ranges::SERVICE_CIDR,
        ("node", "RuntimeClass") => &cluster::runtime_class::RUNTIME_CLASS,
        ("policy", "PodDisruptionBudget") => &policy::disruption_budget::DISRUPTION_BUDGET,
        ("rbac.authorization", "Role" | "ClusterRole") => &rbac::role::ROLE,
        ("rbac.authorization", "RoleBinding" | "ClusterRoleBinding") => &rbac::binding::BINDING,
        ("resource", "DeviceClass") => &devices::CLASS,
        ("resource", "ResourceClaim") => &devices::claim::CLAIM,
        ("resource", "ResourceClaimTemplate") => &devices::claim::TEMPLATE,
        ("resource", "ResourceSlice") => &devices::slice::SLICE,
        ("scheduling", "PriorityClass") => &policy::priority_class::PRIORITY_CLASS,
        ("storage", "CSIDriver") => &storage::csi::DRIVER,
        ("storage", "CSINode") => &storage::csi::NODE,
        ("storage", "CSIStorageCapacity") => &storage::csi::CAPACITY,
        ("storage", "StorageClass") => &storage::class::STORAGE_CLASS,
        ("storage", "VolumeAttachment") => &storage::csi::ATTACHMENT,
        ("storage", "VolumeAttributesClass") => &storage::class::ATTRIBUTES_CLASS,
        _ => &Kind::PLAIN,
    }
}
