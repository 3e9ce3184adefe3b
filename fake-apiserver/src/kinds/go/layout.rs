//! Where the server's internal Go structs differ from the versioned ones: in the names and the order of their fields.

use crate::kinds::prelude::*;
use crate::kinds::storage::source::SOURCES;
use crate::schema::{Field, Struct};

/// First words that Go's field names spell in capitals.
const INITIALISMS: &[&str] = &[
    "api", "aws", "cel", "csi", "dns", "fc", "fs", "gce", "gmsa", "grpc", "http", "ip", "iqn", "iscsi", "nfs", "os",
    "pd", "rbd", "se", "ssl", "tcp", "tty", "uid",
];

/// The struct, the JSON name and the Go name.
const RENAMED: [(&str, &str, &str); 20] = [
    ("DeviceAttribute", "int", "IntValue"),
    ("DeviceAttribute", "bool", "BoolValue"),
    ("DeviceAttribute", "string", "StringValue"),
    ("DeviceAttribute", "version", "VersionValue"),
    ("ServiceCIDRSpec", "cidrs", "CIDRs"),
    ("NetworkDeviceData", "ips", "IPs"),
    ("Volume", "cephfs", "CephFS"),
    ("Volume", "storageos", "StorageOS"),
    ("PersistentVolumeSpec", "cephfs", "CephFS"),
    ("PersistentVolumeSpec", "storageos", "StorageOS"),
    ("AzureDiskVolumeSource", "diskURI", "DataDiskURI"),
    ("FCVolumeSource", "wwids", "WWIDs"),
    ("GlusterfsVolumeSource", "endpoints", "EndpointsName"),
    ("ISCSIVolumeSource", "chapAuthDiscovery", "DiscoveryCHAPAuth"),
    ("ISCSIVolumeSource", "chapAuthSession", "SessionCHAPAuth"),
    ("PhotonPersistentDiskVolumeSource", "pdID", "PdID"),
    ("RBDVolumeSource", "monitors", "CephMonitors"),
    ("RBDVolumeSource", "image", "RBDImage"),
    ("RBDVolumeSource", "pool", "RBDPool"),
    ("RBDVolumeSource", "user", "RadosUser"),
];

/// Fields of a pod spec that are kept at the start of its security context.
const IN_SECURITY_CONTEXT: [&str; 5] = ["hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace", "hostUsers"];

/// The struct, a field, and the field that it follows.
const MOVED: [(&str, &str, &str); 9] = [
    ("Volume", "quobyte", "rbd"),
    ("PersistentVolumeSpec", "quobyte", "rbd"),
    ("PersistentVolumeSpec", "flexVolume", "iscsi"),
    ("PodSpec", "setHostnameAsFQDN", "subdomain"),
    ("PodSpec", "preemptionPolicy", "priority"),
    ("PodSpec", "overhead", "runtimeClassName"),
    ("PodSecurityContext", "fsGroupChangePolicy", "fsGroup"),
    ("PodSecurityContext", "seccompProfile", "sysctls"),
    ("PodSecurityContext", "appArmorProfile", "seccompProfile"),
];

pub(super) fn field_name(owner: &str, json_name: &str) -> String {
    let owner = &*owner.replace("PersistentVolumeSource", "VolumeSource");
    if let Some((.., name)) = RENAMED.iter().find(|(of, field, _)| (*of, *field) == (owner, json_name)) {
        return (*name).to_owned();
    }
    let first_word = json_name.split(|letter: char| letter.is_ascii_uppercase()).next().unwrap_or_default();
    let capitals = if INITIALISMS.contains(&first_word) { first_word.len() } else { 1 };
    let letters = json_name.chars().enumerate();
    letters.map(|(index, letter)| if index < capitals { letter.to_ascii_uppercase() } else { letter }).collect()
}

/// A struct's fields with their values. `parent` is the struct that holds it.
pub(super) fn fields<'a>(
    owner: &str,
    (declared, value): (&'a Struct, &'a Value),
    parent: Option<(&'a Struct, &'a Value)>,
) -> Vec<(&'a Field, &'a Value)> {
    let mut fields: Vec<_> = declared.fields().iter().map(|field| (field, value.at(&field.name))).collect();
    for (_, name, after) in MOVED.iter().filter(|(of, ..)| *of == owner) {
        if let Some(moved) = fields.iter().position(|(field, _)| field.name == *name).map(|at| fields.remove(at)) {
            let at = fields.iter().position(|(field, _)| field.name == *after).map_or(fields.len(), |at| at + 1);
            fields.insert(at, moved);
        }
    }
    match (owner, parent) {
        ("PodSpec", _) => fields
            .retain(|(field, _)| field.name != "serviceAccount" && !IN_SECURITY_CONTEXT.contains(&field.name.as_str())),
        // Only its source is ever shown, which is a struct of its own inside the server.
        ("PersistentVolumeSpec", _) => fields.retain(|(field, _)| SOURCES.contains(&field.name.as_str())),
        ("PodSecurityContext", Some((spec, value))) => {
            fields.splice(..0, IN_SECURITY_CONTEXT.iter().filter_map(|name| Some((spec.field(name)?, &value[name]))));
        }
        _ => {}
    }
    fields
}
