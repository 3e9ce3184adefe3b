//! Fields that a release declares, and drops on every write because their feature gate is off by default.

use serde_json::Value;

use super::{CONTAINER_LISTS, is_sidecar};
use crate::rules::{Edit, is_zero};
use crate::schema::Release;

/// The gate is off in every release that has a profile.
pub(crate) const NOT_YET: u16 = u16::MAX;

/// Where a field's parent is, its name, and the release that first keeps it.
pub(crate) type Gate = (&'static str, &'static str, u16);

const SPEC: &[Gate] = &[
    ("", "preemptionPolicy", 19),
    ("", "ephemeralContainers", 23),
    ("", "hostUsers", 33),
    ("", "resourceClaims", 34),
    ("", "resources", 34),
    ("", "hostnameOverride", NOT_YET),
    ("securityContext", "supplementalGroupsPolicy", 33),
    ("securityContext", "seLinuxChangePolicy", 33),
    ("securityContext.windowsOptions", "gmsaCredentialSpec", 16),
    ("securityContext.windowsOptions", "gmsaCredentialSpecName", 16),
    ("volumes[]", "csi", 16),
    ("volumes[].projected.sources[]", "clusterTrustBundle", NOT_YET),
    ("volumes[].projected.sources[]", "podCertificate", NOT_YET),
];

const AFFINITY: &[Gate] = &[
    ("requiredDuringSchedulingIgnoredDuringExecution[]", "namespaceSelector", 22),
    ("preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm", "namespaceSelector", 22),
];

const CONTAINER: &[Gate] = &[
    ("", "resizePolicy", 33),
    ("", "restartPolicyRules", NOT_YET),
    ("resources", "claims", 34),
    ("env[].valueFrom", "fileKeyRef", NOT_YET),
    ("livenessProbe", "terminationGracePeriodSeconds", 22),
    ("startupProbe", "terminationGracePeriodSeconds", 22),
    ("securityContext.windowsOptions", "gmsaCredentialSpec", 16),
    ("securityContext.windowsOptions", "gmsaCredentialSpecName", 16),
];

const STATUS: &[Gate] = &[
    ("", "observedGeneration", 34),
    ("conditions[]", "observedGeneration", 34),
    ("", "resourceClaimStatuses", 34),
    ("", "extendedResourceClaimStatus", NOT_YET),
    ("", "resize", 33),
];

const CONTAINER_STATUS: &[Gate] = &[
    ("", "resources", 33),
    ("", "allocatedResources", 33),
    ("", "user", 33),
    ("", "allocatedResourcesStatus", NOT_YET),
];

pub(crate) fn drop_fields(value: &mut Value, gates: &[Gate], release: Release) {
    for (parent, name, _) in gates.iter().filter(|(_, _, first)| release.before(*first)) {
        value.each(parent, |parent| _ = parent.remove_at(name));
    }
}

/// Drops from a pod template, or from a Pod.
pub(crate) fn template(template: &mut Value, release: Release) {
    let Some(spec) = template.at_mut("spec") else { return };
    drop_fields(spec, SPEC, release);
    for affinity in ["affinity.podAffinity", "affinity.podAntiAffinity"] {
        spec.each(affinity, |affinity| drop_fields(affinity, AFFINITY, release));
    }
    let images = spec.list("volumes").iter().filter(|volume| volume.has("image"));
    let images: Vec<Value> = images.map(|volume| volume["name"].clone()).collect();
    retain(spec, "volumes", |volume| !volume.has("image"));
    for list in CONTAINER_LISTS {
        for container in spec.list_mut(list) {
            drop_fields(container, CONTAINER, release);
            retain(container, "volumeMounts", |mount| !images.contains(&mount["name"]));
            if container.remove_at("lifecycle.stopSignal").is_some() && is_zero(&container["lifecycle"]) {
                container.remove_at("lifecycle");
            }
            if release.since(34) && !(list == "initContainers" && is_sidecar(container)) {
                container.remove_at("restartPolicy");
            }
            if release.before(33) {
                container.each("securityContext.procMount", |kind| *kind = "Default".into());
            }
        }
    }
}

pub(super) fn status(status: &mut Value, release: Release) {
    drop_fields(status, STATUS, release);
    for list in ["containerStatuses[]", "initContainerStatuses[]", "ephemeralContainerStatuses[]"] {
        status.each(list, |status| drop_fields(status, CONTAINER_STATUS, release));
    }
}

fn retain(parent: &mut Value, list: &str, keep: impl FnMut(&Value) -> bool) {
    let Some(Value::Array(items)) = parent.at_mut(list) else { return };
    items.retain(keep);
    if items.is_empty() {
        parent.remove_at(list);
    }
}
