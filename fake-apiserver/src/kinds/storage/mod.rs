//! Volumes, claims on them, and their classes.

pub(crate) mod claim;
pub(super) mod class;
pub(super) mod csi;
pub(super) mod source;
pub(super) mod volume;

use crate::kinds::prelude::*;

/// Older than `storageClassName`, and still stronger.
pub(crate) const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
pub(crate) const DEFAULT_MARKS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

const VOLUME_MODES: &[&str] = &["Block", "Filesystem"];

pub(crate) fn class_of(object: &Value) -> String {
    object.annotation(CLASS_ANNOTATION).unwrap_or(object.text("spec.storageClassName")).to_owned()
}

fn warn_of_class_annotation(object: &Check) {
    if object.annotation(CLASS_ANNOTATION).is_some() && object.release().has(Feature::VolumeWarnings) {
        let advice = "deprecated since v1.8; use \"storageClassName\" attribute instead";
        object.at("metadata.annotations").key(CLASS_ANNOTATION).warn(advice);
    }
}

fn validate_access_modes(modes: &Check) {
    let all = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];
    let (shared, _) = all.split_at(3);
    let known = if modes.release().has(Feature::ReadWriteOncePod) { &all } else { shared };
    modes.list("").iter().for_each(|mode| modes.holding(mode).one_of(known));
    let has = |mode: &&str| modes.list("").iter().any(|held| held == mode);
    let mixed = has(&"ReadWriteOncePod") && shared.iter().any(has) && modes.release().has(Feature::ReadWriteOncePod);
    modes.forbid_if(mixed, "may not use ReadWriteOncePod with other access modes");
}

fn short_access_modes(modes: &[Value]) -> String {
    let all =
        [("ReadWriteOnce", "RWO"), ("ReadOnlyMany", "ROX"), ("ReadWriteMany", "RWX"), ("ReadWriteOncePod", "RWOP")];
    commas(all.into_iter().filter(|(mode, _)| modes.iter().any(|held| held == mode)).map(|(_, short)| short))
}

fn phase(object: &Value) -> String {
    if object.has("metadata.deletionTimestamp") { "Terminating" } else { object.text("status.phase") }.to_owned()
}
