//! A pod's volumes, and their sources.

use std::collections::HashMap;

use super::{disks, files};
use crate::kinds::prelude::*;
use crate::kinds::storage::claim;

/// The valid volumes, by name. A mount of an invalid one is reported as not found.
pub(super) type Volumes<'a> = HashMap<&'a str, &'a Value>;

const HOST_PATH_TYPES: &[&str] =
    &["", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"];

const PARTITION: &[Rule] = &[Within(0, 255, "must be between 1 and 255, inclusive")];

const SECRET_NAME: &[Rule] = &[IfSet, Fields(&[("name", &[Required])])];

/// A volume has exactly one of these. Of several, the first counts.
pub(crate) const SOURCES: Table = &[
    ("emptyDir", &[Fields(&[("sizeLimit", &[IfSet, With(size_limit)])])]),
    ("hostPath", &[With(host_path)]),
    ("gitRepo", &[Fields(&[("repository", &[Required]), ("directory", &[With(files::descending_path)])])]),
    ("gcePersistentDisk", &[Called("persistentDisk"), Fields(&[("pdName", &[Required]), ("partition", PARTITION)])]),
    ("awsElasticBlockStore", &[Fields(&[("volumeID", &[Required]), ("partition", PARTITION)])]),
    ("secret", &[Fields(files::SECRET)]),
    ("nfs", &[Fields(&[("server", &[Required]), ("path", &[With(absolute_path)])])]),
    ("iscsi", &[With(disks::iscsi)]),
    ("glusterfs", &[Fields(&[("endpoints", &[Required]), ("path", &[Required])])]),
    ("flocker", &[With(disks::flocker)]),
    ("persistentVolumeClaim", &[Fields(&[("claimName", &[Required])])]),
    ("rbd", &[Fields(&[("monitors", &[Required]), ("image", &[Required])])]),
    ("cinder", &[Fields(&[("volumeID", &[Required]), ("secretRef", SECRET_NAME)])]),
    ("cephfs", &[Fields(&[("monitors", &[Required])])]),
    ("quobyte", &[With(disks::quobyte)]),
    ("downwardAPI", &[Fields(files::DOWNWARD_API)]),
    ("fc", &[With(disks::fibre_channel)]),
    ("flexVolume", &[Fields(&[("driver", &[Required]), ("options", &[With(disks::flex_options)])])]),
    ("configMap", &[Fields(files::CONFIG_MAP)]),
    ("azureFile", &[Fields(&[("secretName", &[Required]), ("shareName", &[Required])])]),
    ("vsphereVolume", &[Fields(&[("volumePath", &[Required])])]),
    ("photonPersistentDisk", &[Fields(&[("pdID", &[Required])])]),
    ("portworxVolume", &[Fields(&[("volumeID", &[Required])])]),
    ("azureDisk", &[With(disks::azure)]),
    (
        "storageos",
        &[Fields(&[
            ("volumeName", &[Required, Text(names::dns_label)]),
            ("volumeNamespace", &[IfGiven, Text(names::dns_label)]),
            ("secretRef", SECRET_NAME),
        ])],
    ),
    ("projected", &[Fields(files::PROJECTED)]),
    ("scaleIO", &[Fields(&[("gateway", &[Required]), ("system", &[Required]), ("volumeName", &[Required])])]),
    (
        "csi",
        &[Fields(&[
            ("driver", &[With(disks::csi_driver)]),
            ("nodePublishSecretRef", &[IfSet, Fields(&[("name", &[Required, Text(names::dns_subdomain)])])]),
        ])],
    ),
    ("ephemeral", &[Fields(&[("volumeClaimTemplate", &[Present(""), Fields(CLAIM_TEMPLATE)])])]),
];

const CLAIM_TEMPLATE: Table = &[
    ("metadata.annotations", &[With(metadata::annotations)]),
    ("metadata.labels", &[With(metadata::labels)]),
    ("metadata", &[With(only_labels_and_annotations)]),
    ("spec", &[With(claim::validate_spec)]),
];

const NOT_IN_CLAIM_TEMPLATES: [&str; 14] = [
    "name",
    "generateName",
    "namespace",
    "selfLink",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "ownerReferences",
    "finalizers",
    "clusterName",
    "managedFields",
];

/// `pod_name` is empty in a template.
pub(super) fn validate<'a>(volumes: &Check<'a>, pod_name: &str) -> Volumes<'a> {
    let all = volumes.value.list("");
    let claim_of = |volume: &Value| format!("{pod_name}-{}", volume.text("name"));
    let ephemeral = all.iter().filter(|volume| !pod_name.is_empty() && volume.has("ephemeral"));
    let made_claims: Vec<String> = ephemeral.map(claim_of).collect();
    let mut valid = Volumes::new();
    for (value, volume) in all.iter().zip(volumes.items()) {
        let name = volume.at("name");
        let is_valid = volume.passes(|| {
            match source(&volume) {
                "iscsi" => disks::iscsi_name(&volume),
                "ephemeral" if !pod_name.is_empty() && !name.is_zero() => {
                    for complaint in names::dns_subdomain(&claim_of(value), volume.release()) {
                        name.invalid(format!("PVC name {}: {complaint}", quote(&claim_of(value))));
                    }
                }
                _ => {}
            }
            name.obey(&[Required, Text(names::dns_label)]);
            if valid.contains_key(name.str()) {
                name.duplicate(name.str());
            }
        });
        if is_valid {
            valid.insert(value.text("name"), value);
        }
        let claim = volume.at("persistentVolumeClaim.claimName");
        if made_claims.iter().any(|made| made == claim.str()) {
            claim.invalid("must not reference a PVC that gets created for an ephemeral volume");
        }
    }
    valid
}

/// Returns the name of the source that counts.
fn source(volume: &Check) -> &'static str {
    let mut sources = SOURCES.iter().filter(|(name, _)| volume.get(name).is_some());
    let Some((first, rules)) = sources.next() else {
        volume.required("must specify a volume type");
        return "";
    };
    volume.at(first).obey(rules);
    for (name, _) in sources {
        let misspelt = match *name {
            "cephfs" => "cephFS",
            "downwardAPI" => "downwarAPI",
            name => name,
        };
        volume.at(misspelt).forbidden("may not specify more than 1 volume type");
    }
    first
}

fn size_limit(limit: &Check) {
    limit.forbid_if(Quantity::of(limit).is_negative(), "SizeLimit field must be a valid resource quantity");
}

fn host_path(source: &Check) {
    if source.at("path").require() {
        source.follow(&[("path", &[With(files::no_backstep)]), ("type", &[OneOf(HOST_PATH_TYPES)])]);
    }
}

fn absolute_path(path: &Check) {
    path.require();
    if !path.str().starts_with('/') {
        path.invalid_text("must be an absolute path");
    }
}

pub(crate) fn only_labels_and_annotations(metadata: &Check) {
    for name in NOT_IN_CLAIM_TEMPLATES.into_iter().filter(|name| metadata.at(name).was_sent()) {
        metadata.at(if name == "uid" { "uID" } else { name }).forbidden("cannot be set");
    }
}
