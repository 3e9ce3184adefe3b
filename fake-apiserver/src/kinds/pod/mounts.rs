//! How a container attaches volumes: as mounts, or as block devices.

use super::files::{descending_path, has_backstep};
use super::volumes::Volumes;
use crate::kinds::prelude::*;

pub(super) fn validate(container: &Check, volumes: &Volumes<'_>) {
    if container.has("volumeMounts") {
        mounts(container, volumes);
    }
    if container.has("volumeDevices") {
        devices(container, volumes);
    }
}

/// Whether some volume's last attachment in `list` has `wanted` in `field`.
fn is_attached(list: &[Value], field: &str, wanted: &str) -> bool {
    let mut seen = HashSet::new();
    list.iter().rev().any(|attached| seen.insert(attached.text("name")) && attached.text(field) == wanted)
}

fn mounts(container: &Check, volumes: &Volumes<'_>) {
    let (mounts, devices) = (container.at("volumeMounts"), container.list("volumeDevices"));
    let mut taken = HashSet::new();
    for (index, value) in mounts.list("").iter().enumerate() {
        let mount = mounts.index(index);
        let (name, path) = (mount.at("name"), mount.at("mountPath"));
        name.require();
        if !volumes.contains_key(name.str()) {
            name.not_found();
        }
        path.require();
        if !taken.insert(value.text("mountPath")) {
            path.invalid_text("must be unique");
        }
        if is_attached(devices, "name", name.str()) {
            name.invalid_text("must not already exist in volumeDevices");
        }
        if is_attached(devices, "devicePath", path.str()) {
            path.invalid_text("must not already exist as a path in volumeDevices");
        }
        // The real server leaves the index out of the paths of the rest.
        let unindexed = mounts.holding(value);
        unindexed.at("subPath").obey(&[IfGiven, With(descending_path)]);
        if mount.has("subPath") && mount.has("subPathExpr") {
            mount.at("subPathExpr").invalid("subPathExpr and subPath are mutually exclusive");
        }
        unindexed.at("subPathExpr").obey(&[IfGiven, With(descending_path)]);
        propagation(&unindexed, container);
        recursive_read_only(&unindexed);
    }
}

fn propagation(mount: &Check, container: &Value) {
    let Some(mode) = mount.present("mountPropagation") else { return };
    mode.one_of(&["Bidirectional", "HostToContainer", "None"]);
    if mode.str() == "Bidirectional" && !container.flag("securityContext.privileged") {
        mode.forbidden("Bidirectional mount propagation is available only to privileged containers");
    }
}

fn recursive_read_only(mount: &Check) {
    let Some(mode) = mount.present("recursiveReadOnly") else { return };
    mode.one_of(&["Disabled", "Enabled", "IfPossible"]);
    if matches!(mode.str(), "Enabled" | "IfPossible") {
        mode.forbid_if(!mount.flag("readOnly"), "may only be specified when readOnly is true");
        if mount.has("mountPropagation") && mount.text("mountPropagation") != "None" {
            mode.forbidden("may only be specified when mountPropagation is None or not specified");
        }
    }
}

fn devices(container: &Check, volumes: &Volumes<'_>) {
    let mounts = container.list("volumeMounts");
    let (mut names, mut paths) = (HashSet::new(), HashSet::new());
    for device in container.at("volumeDevices").items() {
        let (name, path) = (device.at("name"), device.at("devicePath"));
        name.require();
        if names.contains(name.str()) {
            name.invalid_text("must be unique");
        }
        match volumes.get(name.str()) {
            Some(volume) if volume.has("persistentVolumeClaim") || volume.has("ephemeral") => {}
            Some(_) if name.release().has(Feature::GenericEphemeralVolume) => {
                name.invalid_text(
                    "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode",
                );
            }
            Some(_) => name.invalid_text("can only use volume source type of PersistentVolumeClaim for block mode"),
            None => name.not_found(),
        }
        path.require();
        if paths.contains(path.str()) {
            path.invalid_text("must be unique");
        }
        if has_backstep(path.str()) {
            path.invalid_text("can not contain backsteps ('..')");
        } else {
            paths.insert(path.str().to_owned());
        }
        if is_attached(mounts, "name", name.str()) {
            name.invalid_text("must not already exist in volumeMounts");
        }
        if is_attached(mounts, "mountPath", path.str()) {
            path.invalid_text("must not already exist as a path in volumeMounts");
        }
        if !name.is_zero() {
            names.insert(name.str().to_owned());
        }
    }
}
