//! PersistentVolume.

use super::claim;
use super::source::{self, SOURCES};
use super::{VOLUME_MODES, class_of, short_access_modes};
use crate::kinds::fields::stable_node_label;
use crate::kinds::pod::{defaults, warnings};
use crate::kinds::prelude::*;

const TRANSITION: &str = "status.lastPhaseTransitionTime";
const ATTRIBUTES: &str = "spec.volumeAttributesClassName";

/// The sources that a volume is warned about, of those that a pod is.
const REMOVED: [&str; 6] = ["cephfs", "photonPersistentDisk", "scaleIO", "storageos", "glusterfs", "rbd"];

pub(in crate::kinds) const VOLUME: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    default,
    is_gated: |write| write.api.release.has(Feature::GatedVolumeSpec),
    prepare,
    create: &[whole, warnings],
    update: &[whole, whole, change, warnings],
    subresource: &[metadata_update],
    columns: &[
        NAME,
        column("Capacity", Cell::Or("spec.capacity.storage", "0")),
        column("Access Modes", Cell::From(|volume| short_access_modes(volume.list("spec.accessModes")))),
        column("Reclaim Policy", Cell::Text("spec.persistentVolumeReclaimPolicy")),
        column("Status", Cell::From(super::phase)),
        column("Claim", Cell::From(claim)),
        column("StorageClass", Cell::From(class_of)),
        column("VolumeAttributesClass", Cell::Or(ATTRIBUTES, "<unset>")).since(Feature::VolumeAttributesClassField),
        column("Reason", Cell::Text("status.reason")),
        AGE,
        column("VolumeMode", Cell::Text("spec.volumeMode")).wide(),
    ],
    ..Kind::PLAIN
};

fn claim(volume: &Value) -> String {
    let claim = volume["spec"].get("claimRef");
    claim.map(|claim| format!("{}/{}", claim.text("namespace"), claim.text("name"))).unwrap_or_default()
}

fn default(volume: &mut Value, _: Api) {
    quantities::round(volume.fill_zero("status.phase", "Pending"), &["spec.capacity"]);
    let spec =
        volume.place("spec").fill_zero("persistentVolumeReclaimPolicy", "Retain").fill("volumeMode", "Filesystem");
    defaults::volume(spec);
}

fn prepare(volume: &mut Value, write: &Write) -> Result<(), Status> {
    let (old, release) = (old(write), write.api.release);
    if write.old.is_none() {
        volume.set("status", json!({"phase": "Pending"}));
    }
    if release.has(Feature::PersistentVolumeLastPhaseTransitionTime)
        && (!volume.has(TRANSITION) || volume.at(TRANSITION) == old.at(TRANSITION))
    {
        match volume.at("status.phase") == old.at("status.phase") {
            true => volume.copy_from(old, TRANSITION),
            false => volume.set(TRANSITION, write.cluster.now()),
        };
    }
    Ok(())
}

fn whole(volume: &Check, write: &Write) {
    subdomain_metadata(volume, write);
    let (spec, capacity) = (volume.at("spec"), volume.at("spec.capacity"));
    spec.follow(&[("accessModes", &[Required]), ("accessModes", &[With(super::validate_access_modes)])]);
    capacity.require();
    if !capacity.has("storage") || capacity.entries().count() > 1 {
        capacity.unsupported(go::amounts(&capacity), &["storage"]);
    }
    for (_, amount) in capacity.entries() {
        claim::non_negative(&amount);
        amount.invalid_if(!quantities::is_positive(&amount), "must be greater than zero");
    }
    let reclaim = spec.at("persistentVolumeReclaimPolicy");
    reclaim.one_of(&["Delete", "Recycle", "Retain"]);
    match spec.at("nodeAffinity.required") {
        nodes if nodes.is_set() => selector::validate_node_selector(&nodes, true),
        nodes if spec.has("nodeAffinity") => nodes.required("must specify required node constraints"),
        _ => {}
    }
    source::validate(&spec, volume.text("metadata.name"));
    let is_root = spec.text("hostPath.path").starts_with('/')
        && spec.text("hostPath.path").split('/').all(|part| matches!(part, "" | "." | ".."));
    reclaim.forbid_if(is_root && reclaim.str() == "Recycle", "may not be 'recycle' for a hostPath mount of '/'");
    spec.at("storageClassName").obey(&[IfGiven, Text(names::dns_subdomain)]);
    spec.at("volumeMode").obey(&[IfSet, OneOf(VOLUME_MODES)]);
    if let Some(attributes) = volume.present(ATTRIBUTES).filter(|it| it.release().has(Feature::VolumeAttributesClass)) {
        if attributes.require_as("an empty string is disallowed") {
            attributes.conforms(names::dns_subdomain);
        }
        if !spec.has("csi") {
            spec.at("csi").required("has to be specified when using volumeAttributesClassName");
        }
    }
}

fn change(volume: &Check, write: &Write) {
    let (spec, old) = (volume.at("spec"), &old(write)["spec"]);
    let mut rest = spec.value.clone();
    if old.has("csi") && !old.has("csi.controllerExpandSecretRef") {
        rest.remove_at("csi.controllerExpandSecretRef");
    }
    if SOURCES.iter().any(|source| rest[source] != old[source]) {
        let (why, source) = ("is immutable after creation", spec.at("persistentvolumesource"));
        source.forbidden(match spec.release() {
            release if release.lacks(Feature::DiffInVolumeErrors) => why.to_owned(),
            release => {
                let difference =
                    go::difference(release, "core.v1.PersistentVolumeSpec", old, &spec.restored(rest.clone()));
                format!("spec.persistentvolumesource {why}\n{difference}")
            }
        });
    }
    volume.at_as("spec.volumeMode", "volumeMode").immutable(&old["volumeMode"]);
    let affinity = volume.at_as("spec.nodeAffinity", "nodeAffinity");
    if old.has("nodeAffinity")
        && *affinity != old["nodeAffinity"]
        && *affinity != with_stable_labels(&old["nodeAffinity"])
    {
        let but = volume.release().pick(
            Feature::StableLabelsInVolumeAffinity,
            ", except for updating from beta label to GA",
            "",
        );
        affinity.invalid_as(go::shown(&affinity, "core.v1.VolumeNodeAffinity"), format!("field is immutable{but}"));
    }
    let unset = old.has("volumeAttributesClassName") && !volume.has(ATTRIBUTES);
    volume.at(ATTRIBUTES).forbid_if(unset, "update from non-nil value to nil is forbidden");
}

fn with_stable_labels(affinity: &Value) -> Value {
    let mut affinity = affinity.clone();
    affinity.each("required.nodeSelectorTerms[].matchExpressions[].key", |key| {
        if let Some((_, successor)) = stable_node_label(key.text("")) {
            *key = successor.into();
        }
    });
    affinity
}

fn warnings(volume: &Check, _: &Write) {
    let spec = volume.at("spec");
    if spec.release().lacks(Feature::VolumeWarnings) {
        return;
    }
    super::warn_of_class_annotation(volume);
    let reclaim = spec.at("persistentVolumeReclaimPolicy");
    if reclaim.str() == "Recycle" && volume.release().has(Feature::RecycleWarning) {
        reclaim.warn("The Recycle reclaim policy is deprecated. Instead, the recommended approach is to use dynamic provisioning.");
    }
    quantities::warn_of_fractional_bytes(&spec.at("capacity").key("storage"));
    for term in spec.at("nodeAffinity.required.nodeSelectorTerms").items() {
        for expression in term.at("matchExpressions").items() {
            warnings::node_label(&expression.at("key"));
        }
    }
    REMOVED.iter().for_each(|source| warnings::volume_source(&spec, source));
}
