//! Fields that an update may not change.

use self::Mutability::{Immutable, Mutable, MutableSince, Restricted};
use super::pattern::{covers, is_built_in};
use crate::schema::{Feature, Release};

/// What an update may do to a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mutability {
    /// Every change is refused, as "field is immutable".
    Immutable,
    /// The kind's own rule refuses changes: in other words, or with exceptions, as for a claim that is not yet bound.
    Restricted,
    /// It may change, though what holds it may not.
    Mutable,
    /// `Mutable` in the releases with the feature, and else `Restricted`.
    MutableSince(Feature),
}

/// A later row overrules an earlier one. Paths are in the order in which the server reports them.
const ROWS: &[(&[&str], Mutability, &[&str])] = &[
    (&["CSIDriver"], Restricted, &["spec.attachRequired", "spec.volumeLifecycleModes"]),
    (&["CSINode"], Restricted, &["spec.drivers[]"]),
    (&["CSIStorageCapacity"], Immutable, &["storageClassName"]),
    (&["CSIStorageCapacity"], Restricted, &["nodeTopology"]),
    (&["ConfigMap"], Restricted, &["immutable", "data", "binaryData"]),
    (&["ControllerRevision"], Immutable, &["data"]),
    (&["CustomResourceDefinition"], Restricted, &["spec.group", "spec.scope", "spec.names.kind", "spec.names.plural"]),
    (&["DaemonSet", "Deployment", "Job", "ReplicaSet"], Restricted, &["spec.selector"]),
    (&["EndpointSlice"], Immutable, &["addressType"]),
    (&["IPAddress"], Immutable, &["spec.parentRef"]),
    (&["IngressClass"], Immutable, &["spec.controller"]),
    (&["Job"], Restricted, &["spec.template", "spec.completions", "spec.completionMode", "spec.managedBy"]),
    (&["Job"], Restricted, &["spec.podFailurePolicy", "spec.backoffLimitPerIndex", "spec.successPolicy"]),
    (&["Node"], Restricted, &["spec.podCIDR", "spec.podCIDRs", "spec.providerID", "spec.externalID"]),
    (&["PersistentVolume", "PersistentVolumeClaim", "Pod", "StatefulSet"], Restricted, &["spec"]),
    (&["PersistentVolume"], Mutable, &["spec.accessModes", "spec.capacity", "spec.claimRef", "spec.mountOptions"]),
    (&["PersistentVolume"], Mutable, &["spec.persistentVolumeReclaimPolicy", "spec.storageClassName"]),
    (&["Pod"], Mutable, &["spec.containers[].image", "spec.initContainers[].image"]),
    (&["PriorityClass"], Immutable, &["preemptionPolicy"]),
    (&["PriorityClass"], Restricted, &["value"]),
    (&["ResourceClaim", "ResourceClaimTemplate", "VolumeAttachment"], Restricted, &["spec"]),
    (&["ResourceQuota"], Restricted, &["spec.scopes"]),
    (&["ResourceSlice"], Immutable, &["spec.pool.name", "spec.driver"]),
    (&["ResourceSlice"], Restricted, &["spec.nodeName"]),
    (&["RoleBinding", "ClusterRoleBinding"], Restricted, &["roleRef"]),
    (&["RuntimeClass"], Immutable, &["handler"]),
    (&["Secret"], Immutable, &["type"]),
    (&["Secret"], Restricted, &["immutable", "data", "stringData"]),
    (&["Service"], Restricted, &["spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies"]),
    (&["Service"], Restricted, &["spec.loadBalancerClass", "spec.healthCheckNodePort"]),
    (&["ServiceCIDR"], Immutable, &["spec.cidrs"]),
    (&["StatefulSet"], Mutable, &["spec.replicas", "spec.ordinals", "spec.template", "spec.updateStrategy"]),
    (&["StatefulSet"], Mutable, &["spec.persistentVolumeClaimRetentionPolicy", "spec.minReadySeconds"]),
    (&["StatefulSet"], MutableSince(Feature::MutableRevisionHistoryLimit), &["spec.revisionHistoryLimit"]),
    (&["StorageClass"], Immutable, &["volumeBindingMode"]),
    (&["StorageClass"], Restricted, &["parameters", "provisioner", "reclaimPolicy"]),
    (&["VolumeAttributesClass"], Restricted, &["driverName", "parameters"]),
];

/// The paths of a kind that the table names.
pub fn mutabilities<'a>(group: &'a str, kind: &'a str) -> impl Iterator<Item = (&'static str, Mutability)> + 'a {
    let rows = ROWS.iter().filter(move |(kinds, ..)| kinds.contains(&kind) && is_built_in(group));
    rows.flat_map(|(_, mutability, paths)| paths.iter().map(|path| (*path, *mutability)))
}

/// Whether an update can be refused only because it changes `path`. List items are `[]`, or hold anything.
pub fn is_immutable(group: &str, kind: &str, path: &str, release: Release) -> bool {
    match mutabilities(group, kind).filter(|(pattern, _)| covers(pattern, path)).last() {
        None | Some((_, Mutable)) => false,
        Some((_, MutableSince(feature))) => release.lacks(feature),
        Some((_, Immutable | Restricted)) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::pattern::exists;

    #[test]
    fn every_path_is_in_a_profile() {
        for kind in ROWS.iter().flat_map(|(kinds, ..)| *kinds) {
            for (path, _) in mutabilities("", kind) {
                assert!(exists(kind, path), "{kind} has no {path}");
            }
        }
    }

    #[test]
    fn the_narrowest_row_decides() {
        let fixed = |path, minor| is_immutable("apps", "StatefulSet", path, Release::new(minor));
        assert!(fixed("spec.volumeClaimTemplates[0].spec", 34) && fixed("spec.revisionHistoryLimit", 32));
        assert!(!fixed("spec.template.spec", 34) && !fixed("spec.revisionHistoryLimit", 33));
        assert!(!fixed("metadata.labels", 34));
    }
}
