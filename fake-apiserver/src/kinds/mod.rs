//! The rules of each kind. [`Kind`] says how one is written.

mod admission_registration;
mod autoscaling;
mod cluster;
mod core;
mod custom;
mod devices;
pub(crate) mod fields;
mod go;
mod kind;
mod network;
pub(crate) mod pod;
mod policy;
mod prelude;
pub(crate) mod print;
mod quantities;
mod rbac;
mod request;
mod stages;
pub(crate) mod storage;
#[cfg(test)]
mod tests;
mod user;
mod validators;
mod workloads;

pub(crate) use autoscaling::scale::SCALE;
pub(crate) use custom::CUSTOM;
pub(crate) use kind::Kind;
pub(crate) use network::service::range::ServiceRange;
pub(crate) use request::{Admission, Api, Cluster, Quirk, Subresource, Write, old, random_suffix};
pub(crate) use user::User;
pub(crate) use validators::generic_metadata;

pub(crate) fn built_in(group: &str, kind: &str) -> &'static Kind {
    match (group.trim_end_matches(".k8s.io"), kind) {
        ("", "ConfigMap") => &core::config_map::CONFIG_MAP,
        ("", "Endpoints") => &network::endpoints::ENDPOINTS,
        ("", "Event") => &cluster::event::CORE_EVENT,
        ("", "LimitRange") => &policy::limit_range::LIMIT_RANGE,
        ("", "Namespace") => &core::namespace::NAMESPACE,
        ("", "Node") => &cluster::node::NODE,
        ("", "PersistentVolume") => &storage::volume::VOLUME,
        ("", "PersistentVolumeClaim") => &storage::claim::CLAIM,
        ("", "Pod") => &pod::POD,
        ("", "PodTemplate") => &workloads::pod_template::POD_TEMPLATE,
        ("", "ReplicationController") => &workloads::replication_controller::REPLICATION_CONTROLLER,
        ("", "ResourceQuota") => &policy::resource_quota::RESOURCE_QUOTA,
        ("", "Secret") => &core::secret::SECRET,
        ("", "Service") => &network::service::SERVICE,
        ("", "ServiceAccount") => &core::service_account::SERVICE_ACCOUNT,
        ("admissionregistration", "MutatingWebhookConfiguration") => &admission_registration::webhooks::WEBHOOKS,
        ("admissionregistration", "ValidatingAdmissionPolicy") => &admission_registration::policies::POLICY,
        ("admissionregistration", "ValidatingAdmissionPolicyBinding") => &admission_registration::policies::BINDING,
        ("admissionregistration", "ValidatingWebhookConfiguration") => &admission_registration::webhooks::WEBHOOKS,
        ("apiextensions", "CustomResourceDefinition") => &cluster::definition::DEFINITION,
        ("apiregistration", "APIService") => &cluster::api_service::API_SERVICE,
        ("apps", "ControllerRevision") => &workloads::controller_revision::CONTROLLER_REVISION,
        ("apps" | "extensions", "DaemonSet") => &workloads::daemon_set::DAEMON_SET,
        ("apps" | "extensions", "Deployment") => &workloads::deployment::DEPLOYMENT,
        ("apps" | "extensions", "ReplicaSet") => &workloads::replica_set::REPLICA_SET,
        ("apps", "StatefulSet") => &workloads::stateful_set::STATEFUL_SET,
        ("autoscaling", "HorizontalPodAutoscaler") => &autoscaling::AUTOSCALER,
        ("batch", "CronJob") => &workloads::cron_job::CRON_JOB,
        ("batch", "Job") => &workloads::job::JOB,
        ("certificates", "CertificateSigningRequest") => &cluster::signing_request::SIGNING_REQUEST,
        ("coordination", "Lease") => &cluster::lease::LEASE,
        ("discovery", "EndpointSlice") => &network::endpoint_slice::ENDPOINT_SLICE,
        ("events", "Event") => &cluster::event::NEWER_EVENT,
        ("flowcontrol.apiserver", "FlowSchema") => &cluster::flow_schema::FLOW_SCHEMA,
        ("flowcontrol.apiserver", "PriorityLevelConfiguration") => &cluster::priority_level::PRIORITY_LEVEL,
        ("networking", "IPAddress") => &network::ranges::IP_ADDRESS,
        ("networking" | "extensions", "Ingress") => &network::ingress::INGRESS,
        ("networking", "IngressClass") => &network::ingress_class::INGRESS_CLASS,
        ("networking" | "extensions", "NetworkPolicy") => &network::network_policy::NETWORK_POLICY,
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
