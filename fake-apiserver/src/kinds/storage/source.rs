//! Where a PersistentVolume's storage comes from. Most sources are checked as they are in a pod.

use crate::kinds::pod::files::no_backstep;
use crate::kinds::pod::{disks, volumes};
use crate::kinds::prelude::*;

/// A volume has exactly one of these. Of several, the first counts.
pub(crate) const SOURCES: [&str; 22] = [
    "hostPath",
    "gcePersistentDisk",
    "awsElasticBlockStore",
    "glusterfs",
    "flocker",
    "nfs",
    "rbd",
    "quobyte",
    "cephfs",
    "iscsi",
    "cinder",
    "fc",
    "flexVolume",
    "azureFile",
    "vsphereVolume",
    "photonPersistentDisk",
    "portworxVolume",
    "azureDisk",
    "scaleIO",
    "local",
    "storageos",
    "csi",
];

const SECRET_NAMESPACE: &[Rule] = &[Fields(&[("secretRef", &[IfSet, Fields(&[("namespace", &[Required])])])])];
const CSI_SECRET: &[Rule] = &[
    IfSet,
    Fields(&[("name", &[Required, Text(names::dns_subdomain)]), ("namespace", &[Required, Text(names::dns_label)])]),
];

/// What is asked of a source here, after what a pod asks of it.
const FURTHER: Table = &[
    ("glusterfs", &[Fields(&[("endpointsNamespace", &[IfSet, With(endpoints_namespace)])])]),
    ("iscsi", &[Fields(&[("secretRef", &[IfSet, Fields(&[("name", &[Required])])])])]),
    ("cinder", SECRET_NAMESPACE),
    ("azureFile", &[Fields(&[("secretNamespace", &[IfSet, Required])])]),
    ("storageos", SECRET_NAMESPACE),
    ("local", &[Fields(&[("path", &[Required, With(no_backstep)])])]),
    (
        "csi",
        &[Fields(&[
            ("driver", &[With(disks::csi_driver)]),
            ("volumeHandle", &[Required]),
            ("controllerPublishSecretRef", CSI_SECRET),
            ("controllerExpandSecretRef", CSI_SECRET),
            ("nodePublishSecretRef", CSI_SECRET),
            ("nodeExpandSecretRef", CSI_SECRET),
        ])],
    ),
];

pub(super) fn validate(spec: &Check, volume_name: &str) {
    let Some(first) = SOURCES.into_iter().find(|name| spec.has(name)) else {
        return spec.required("must specify a volume type");
    };
    for name in SOURCES.into_iter().filter(|name| spec.has(name)) {
        // The real server forgets to refuse a `flexVolume` beside an earlier source.
        if name == first || name == "flexVolume" {
            source(spec, name, volume_name);
            continue;
        }
        spec.at(if name == "cephfs" { "cephFS" } else { name }).forbidden("may not specify more than 1 volume type");
    }
}

fn source(spec: &Check, source: &str, volume_name: &str) {
    let portal = spec.at_as("iscsi.targetPortal", "iscsi.targetportal");
    if source == "iscsi" && spec.has("iscsi.initiatorName") && volume_name.len() + portal.str().len() >= 64 {
        portal.invalid(
            "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is \
             specified.",
        );
    }
    let as_in_a_pod = volumes::SOURCES.iter().filter(|(name, _)| *name != "csi");
    as_in_a_pod.chain(FURTHER).filter(|(name, _)| *name == source).for_each(|(_, rules)| spec.at(source).obey(rules));
    if source == "local" && !spec.has("nodeAffinity") {
        spec.at("nodeAffinity").required("Local volume requires node affinity");
    }
}

fn endpoints_namespace(namespace: &Check) {
    match namespace.str() {
        "" => namespace.invalid("if the endpointnamespace is set, it must be a valid namespace name"),
        _ => namespace.conforms(names::dns_label),
    }
}
