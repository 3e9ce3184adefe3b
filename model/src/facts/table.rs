//! The facts themselves.

use super::Fact::{
    self, Address, AliasOf, Assigned, Counter, EncodedInto, Generated, Inherited, Kept, Ordered, Secret, TwinOf,
};
use super::Union::{self, AllBut, OneOf, OnlyIf};

/// The annotation in which `kubectl apply` keeps the manifest.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// A Secret's write-only field.
pub const STRING_DATA: &str = "stringData";
/// The metadata that only the server may write.
pub const SERVERS_OWN: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];
/// Every server has these.
pub const INITIAL_NAMESPACES: [&str; 4] = ["default", "kube-system", "kube-public", "kube-node-lease"];

/// The labels that the server makes from a Job's uid, for the Job, its selector and its Pods.
pub const GENERATED_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
/// The annotation in which the server counts a DaemonSet's updates.
pub const UPDATE_COUNTER: &str = "deprecated.daemonset.template.generation";

pub(super) const FIELDS: &[(&str, &str, &[Fact])] = &[
    ("APIServiceSpec", "caBundle", &[Assigned]),
    ("Container", "env", &[Ordered]),
    ("DaemonSetSpec", "templateGeneration", &[Counter]),
    ("DeploymentSpec", "replicas", &[Assigned]),
    ("EphemeralContainer", "env", &[Ordered]),
    ("JobSpec", "selector", &[Assigned]),
    ("NamespaceSpec", "finalizers", &[Assigned, Kept]),
    ("PersistentVolumeClaimSpec", "dataSourceRef", &[TwinOf("dataSource")]),
    ("PersistentVolumeClaimSpec", "storageClassName", &[Assigned]),
    ("PersistentVolumeClaimSpec", "volumeName", &[Assigned]),
    ("PersistentVolumeSpec", "claimRef", &[Assigned]),
    ("PodSpec", "initContainers", &[Ordered]),
    ("PodSpec", "nodeName", &[Assigned]),
    ("PodSpec", "priority", &[Assigned]),
    ("PodSpec", "serviceAccount", &[AliasOf("serviceAccountName")]),
    ("ReplicaSetSpec", "replicas", &[Assigned]),
    ("Secret", "data", &[Secret]),
    ("Secret", STRING_DATA, &[Secret, EncodedInto("data")]),
    ("ServiceAccount", "secrets", &[Assigned]),
    ("ServicePort", "nodePort", &[Generated, Assigned]),
    ("ServiceSpec", "clusterIP", &[Generated, Address, Assigned, Kept]),
    ("ServiceSpec", "clusterIPs", &[Generated, Address, Assigned]),
    ("ServiceSpec", "healthCheckNodePort", &[Generated, Assigned]),
    ("ServiceSpec", "ipFamilies", &[Kept]),
    ("ServiceSpec", "ipFamilyPolicy", &[Inherited]),
    ("StatefulSetSpec", "replicas", &[Assigned]),
    ("WebhookClientConfig", "caBundle", &[Assigned]),
];

const ROLLING: Union = OnlyIf { member: "rollingUpdate", key: "type", value: "RollingUpdate" };
const LOCALHOST: Union = OnlyIf { member: "localhostProfile", key: "type", value: "Localhost" };

pub(super) const UNIONS: &[(&str, Union)] = &[
    ("AppArmorProfile", LOCALHOST),
    ("DaemonSetUpdateStrategy", ROLLING),
    ("DeploymentStrategy", ROLLING),
    ("EnvVar", OneOf(&["value", "valueFrom"])),
    ("EnvVarSource", AllBut(&[])),
    ("Handler", AllBut(&[])),
    ("LifecycleHandler", AllBut(&[])),
    ("PodDisruptionBudgetSpec", OneOf(&["minAvailable", "maxUnavailable"])),
    ("PodResourceClaim", AllBut(&["name"])),
    ("Probe", OneOf(&["exec", "httpGet", "tcpSocket", "grpc"])),
    ("SeccompProfile", LOCALHOST),
    ("ServiceBackendPort", OneOf(&["name", "number"])),
    ("ServiceSpec", OnlyIf { member: "sessionAffinityConfig", key: "sessionAffinity", value: "ClientIP" }),
    ("StatefulSetUpdateStrategy", ROLLING),
    ("Volume", AllBut(&["name"])),
    ("VolumeMount", OneOf(&["subPath", "subPathExpr"])),
    ("WebhookClientConfig", OneOf(&["url", "service"])),
];
