//! Fields that a release declares and does not store, because their feature gate is off by default.

use std::collections::HashMap;
use std::sync::LazyLock;

use self::Row::{Dropped, Undone, Within};
use super::pattern::{covers, is_built_in};
use crate::schema::Feature::{self, *};
use crate::schema::Release;

/// A field of one kind, and its gate.
#[derive(Debug)]
#[non_exhaustive]
pub struct GatedField {
    /// Dotted, with `[]` for each item of a list.
    pub path: String,
    /// What must be on for it to be stored.
    pub gate: Feature,
    /// False where the server resets the field, or removes more than the field.
    pub is_simply_dropped: bool,
}

enum Row {
    Dropped(&'static str, Feature),
    /// The kind's own rules deal with it.
    Undone(&'static str, Feature),
    Within(&'static [&'static str], &'static [Row]),
}

const KINDS: &[(&str, &[Row])] = &[
    ("CSIDriver", &[Dropped("spec.nodeAllocatableUpdatePeriodSeconds", MutableCSINodeAllocatableCount)]),
    ("CronJob", &[Within(&["spec.jobTemplate.spec.template.spec"], POD_SPEC)]),
    ("CustomResourceDefinition", &[Dropped("spec.versions[].selectableFields", CustomResourceFieldSelectors)]),
    ("DaemonSet", &[TEMPLATE, Undone("spec.updateStrategy.rollingUpdate.maxSurge", DaemonSetUpdateSurge)]),
    ("Deployment", REPLICA_SET),
    ("DeviceClass", &[Dropped("spec.extendedResourceName", DRAExtendedResource)]),
    ("EndpointSlice", &[Within(&["endpoints[]"], ENDPOINT)]),
    ("HorizontalPodAutoscaler", &[Within(&["spec.behavior.scaleUp", "spec.behavior.scaleDown"], SCALING_RULES)]),
    ("IngressClass", &[Within(&["spec.parameters"], INGRESS_PARAMETERS)]),
    ("Job", &[TEMPLATE, Within(&["spec"], JOB_SPEC)]),
    ("Lease", LEASE),
    (
        "NetworkPolicy",
        &[Within(&["spec.ingress[]", "spec.egress[]"], &[Dropped("ports[].endPort", NetworkPolicyEndPort)])],
    ),
    ("Node", NODE),
    ("PersistentVolume", &[Dropped("spec.volumeAttributesClassName", VolumeAttributesClass)]),
    ("PersistentVolumeClaim", VOLUME_CLAIM),
    ("Pod", &[Within(&["spec"], POD_SPEC), Within(&["status"], POD_STATUS)]),
    ("PodTemplate", &[Within(&["template.spec"], POD_SPEC)]),
    ("PriorityClass", &[Undone("preemptionPolicy", NonPreemptingPriority)]),
    ("ReplicaSet", REPLICA_SET),
    ("ReplicationController", &[TEMPLATE]),
    ("ResourceClaim", &[Within(&["spec"], DEVICE_CLAIM), Within(&["status"], DEVICE_STATUS)]),
    ("ResourceClaimTemplate", &[Within(&["spec.spec"], DEVICE_CLAIM)]),
    ("ResourceSlice", RESOURCE_SLICE),
    ("Service", SERVICE),
    (
        "StatefulSet",
        &[TEMPLATE, Dropped("spec.updateStrategy.rollingUpdate.maxUnavailable", MaxUnavailableStatefulSet)],
    ),
    ("VolumeAttachment", &[Within(&["status.attachError", "status.detachError"], VOLUME_ERROR)]),
];

const TEMPLATE: Row = Within(&["spec.template.spec"], POD_SPEC);
const REPLICA_SET: &[Row] = &[TEMPLATE, Dropped("status.terminatingReplicas", DeploymentReplicaSetTerminatingReplicas)];
const SCALING_RULES: &[Row] = &[Dropped("tolerance", HPAConfigurableTolerance)];
const VOLUME_ERROR: &[Row] = &[Dropped("errorCode", MutableCSINodeAllocatableCount)];
const ENDPOINT: &[Row] =
    &[Dropped("hints", TopologyAwareHints), Dropped("hints.forNodes", PreferSameTrafficDistribution)];
const INGRESS_PARAMETERS: &[Row] =
    &[Dropped("scope", IngressClassNamespacedParams), Dropped("namespace", IngressClassNamespacedParams)];
const LEASE: &[Row] =
    &[Dropped("spec.strategy", CoordinatedLeaderElection), Dropped("spec.preferredHolder", CoordinatedLeaderElection)];
const NODE: &[Row] = &[
    Dropped("spec.configSource", DynamicKubeletConfig),
    Undone("status.config", DynamicKubeletConfig),
    Dropped("status.runtimeHandlers", RecursiveReadOnlyMounts),
    Dropped("status.features", SupplementalGroupsPolicy),
];
const JOB_SPEC: &[Row] = &[
    Dropped("ttlSecondsAfterFinished", TTLAfterFinished),
    Dropped("completionMode", IndexedJob),
    Dropped("suspend", SuspendJob),
    Dropped("successPolicy", JobSuccessPolicy),
    Undone("managedBy", JobManagedBy),
];
const WINDOWS_OPTIONS: Row = Within(
    &["securityContext.windowsOptions"],
    &[Dropped("gmsaCredentialSpec", WindowsGMSA), Dropped("gmsaCredentialSpecName", WindowsGMSA)],
);

const POD_SPEC: &[Row] = &[
    Dropped("preemptionPolicy", NonPreemptingPriority),
    Dropped("ephemeralContainers", EphemeralContainers),
    Dropped("hostUsers", UserNamespacesSupport),
    Dropped("resourceClaims", DynamicResourceAllocation),
    Dropped("resources", PodLevelResources),
    Dropped("hostnameOverride", HostnameOverride),
    Dropped("securityContext.supplementalGroupsPolicy", SupplementalGroupsPolicy),
    Dropped("securityContext.seLinuxChangePolicy", SELinuxChangePolicy),
    WINDOWS_OPTIONS,
    Dropped("volumes[].csi", CSIInlineVolume),
    Undone("volumes[].image", ImageVolume),
    Dropped("volumes[].projected.sources[].clusterTrustBundle", ClusterTrustBundleProjection),
    Dropped("volumes[].projected.sources[].podCertificate", PodCertificateRequest),
    Within(
        &["affinity.podAffinity", "affinity.podAntiAffinity"],
        &[Within(
            &[
                "requiredDuringSchedulingIgnoredDuringExecution[]",
                "preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm",
            ],
            &[
                Dropped("namespaceSelector", PodAffinityNamespaceSelector),
                Dropped("matchLabelKeys", MatchLabelKeysInPodAffinity),
                Dropped("mismatchLabelKeys", MatchLabelKeysInPodAffinity),
            ],
        )],
    ),
    Within(&["initContainers[]", "containers[]", "ephemeralContainers[]"], CONTAINER),
    Undone("containers[].restartPolicy", ContainerRestartRules),
];

const CONTAINER: &[Row] = &[
    Dropped("resizePolicy", InPlacePodVerticalScaling),
    Dropped("restartPolicyRules", ContainerRestartRules),
    Dropped("resources.claims", DynamicResourceAllocation),
    Dropped("env[].valueFrom.fileKeyRef", EnvFiles),
    Dropped("livenessProbe.terminationGracePeriodSeconds", ProbeTerminationGracePeriod),
    Dropped("startupProbe.terminationGracePeriodSeconds", ProbeTerminationGracePeriod),
    Dropped("volumeMounts[].recursiveReadOnly", RecursiveReadOnlyMounts),
    Within(&["lifecycle.postStart", "lifecycle.preStop"], &[Dropped("sleep", PodLifecycleSleepAction)]),
    Undone("lifecycle.stopSignal", ContainerStopSignals),
    Undone("securityContext.procMount", ProcMountType),
    WINDOWS_OPTIONS,
];

const POD_STATUS: &[Row] = &[
    Dropped("observedGeneration", PodObservedGenerationTracking),
    Dropped("conditions[].observedGeneration", PodObservedGenerationTracking),
    Dropped("resourceClaimStatuses", DynamicResourceAllocation),
    Dropped("extendedResourceClaimStatus", DRAExtendedResource),
    Dropped("resize", InPlacePodVerticalScaling),
    Within(
        &["containerStatuses[]", "initContainerStatuses[]", "ephemeralContainerStatuses[]"],
        &[
            Dropped("resources", InPlacePodVerticalScaling),
            Dropped("allocatedResources", InPlacePodVerticalScaling),
            Dropped("volumeMounts", RecursiveReadOnlyMounts),
            Dropped("user", SupplementalGroupsPolicy),
            Dropped("allocatedResourcesStatus", ResourceHealthStatus),
        ],
    ),
];

const SERVICE: &[Row] = &[
    Dropped("spec.allocateLoadBalancerNodePorts", ServiceLBNodePortControl),
    Dropped("spec.loadBalancerClass", ServiceLoadBalancerClass),
    Dropped("spec.internalTrafficPolicy", ServiceInternalTrafficPolicy),
    Dropped("spec.trafficDistribution", ServiceTrafficDistribution),
    Dropped("status.loadBalancer.ingress[].ipMode", LoadBalancerIPMode),
];

const VOLUME_CLAIM: &[Row] = &[
    Dropped("spec.volumeAttributesClassName", VolumeAttributesClass),
    Dropped("spec.dataSource", VolumeSnapshotDataSource),
    Undone("spec.dataSourceRef.namespace", CrossNamespaceVolumeDataSource),
    Dropped("status.currentVolumeAttributesClassName", VolumeAttributesClass),
    Dropped("status.modifyVolumeStatus", VolumeAttributesClass),
    Dropped("status.allocatedResources", RecoverVolumeExpansionFailure),
    Dropped("status.allocatedResourceStatuses", RecoverVolumeExpansionFailure),
];

const DEVICE_CLAIM: &[Row] = &[Within(
    &["devices.requests[].exactly", "devices.requests[].firstAvailable[]"],
    &[Dropped("capacity", DRAConsumableCapacity)],
)];

const DEVICE_STATUS: &[Row] = &[
    Dropped("allocation.allocationTimestamp", DRADeviceBindingConditions),
    Dropped("allocation.devices.results[].bindingConditions", DRADeviceBindingConditions),
    Dropped("allocation.devices.results[].bindingFailureConditions", DRADeviceBindingConditions),
    Dropped("allocation.devices.results[].shareID", DRAConsumableCapacity),
    Dropped("allocation.devices.results[].consumedCapacity", DRAConsumableCapacity),
    Dropped("devices[].shareID", DRAConsumableCapacity),
];

const RESOURCE_SLICE: &[Row] = &[
    Dropped("spec.sharedCounters", DRAPartitionableDevices),
    Dropped("spec.perDeviceNodeSelection", DRAPartitionableDevices),
    Dropped("spec.devices[].consumesCounters", DRAPartitionableDevices),
    Dropped("spec.devices[].nodeName", DRAPartitionableDevices),
    Dropped("spec.devices[].nodeSelector", DRAPartitionableDevices),
    Dropped("spec.devices[].allNodes", DRAPartitionableDevices),
    Dropped("spec.devices[].taints", DRADeviceTaints),
    Dropped("spec.devices[].bindsToNode", DRADeviceBindingConditions),
    Dropped("spec.devices[].bindingConditions", DRADeviceBindingConditions),
    Dropped("spec.devices[].bindingFailureConditions", DRADeviceBindingConditions),
    Dropped("spec.devices[].allowMultipleAllocations", DRAConsumableCapacity),
];

fn spell_out(prefix: &str, rows: &[Row]) -> Vec<GatedField> {
    let fields = rows.iter().flat_map(|row| match *row {
        Within(parents, rows) => {
            parents.iter().flat_map(|parent| spell_out(&format!("{prefix}{parent}."), rows)).collect()
        }
        Dropped(path, gate) | Undone(path, gate) => {
            vec![GatedField { path: format!("{prefix}{path}"), gate, is_simply_dropped: matches!(row, Dropped(..)) }]
        }
    });
    fields.collect()
}

/// The fields of a kind that have a gate in any release.
pub fn gated_fields(group: &str, kind: &str) -> &'static [GatedField] {
    static FIELDS: LazyLock<HashMap<&str, Vec<GatedField>>> =
        LazyLock::new(|| KINDS.iter().map(|(kind, rows)| (*kind, spell_out("", rows))).collect());
    FIELDS.get(kind).filter(|_| is_built_in(group)).map_or(&[], Vec::as_slice)
}

/// The closed gate that keeps `release` from storing `path` as written. List items are `[]`, or hold anything.
pub fn gate_hiding(group: &str, kind: &str, path: &str, release: Release) -> Option<Feature> {
    gated_fields(group, kind)
        .iter()
        .find(|field| release.lacks(field.gate) && covers(&field.path, path))
        .map(|field| field.gate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::pattern::exists;

    #[test]
    fn every_path_is_in_a_profile() {
        for (kind, _) in KINDS {
            for field in gated_fields("", kind) {
                assert!(exists(kind, &field.path), "{kind} has no {}", field.path);
            }
        }
    }

    #[test]
    fn a_gate_hides_its_field_and_what_is_below_until_it_opens() {
        let path = "spec.template.spec.containers[name=a.b].resizePolicy[0].resourceName";
        let hiding = |group, minor| gate_hiding(group, "Deployment", path, Release::new(minor));
        assert_eq!(
            [hiding("apps", 32), hiding("apps", 33), hiding("example.com", 32)],
            [Some(InPlacePodVerticalScaling), None, None]
        );
        assert_eq!(gate_hiding("", "Pod", "spec.hostUsersToo", Release::new(32)), None);
    }
}
