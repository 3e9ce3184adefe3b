//! The gated fields of a pod spec that take more than being dropped.

use super::{CONTAINER_LISTS, is_sidecar};
use crate::kinds::prelude::*;

/// Drops from a pod template, or from a Pod.
pub(crate) fn template(template: &mut Value, release: Release) {
    let Some(spec) = template.at_mut("spec") else { return };

    let images = spec.list("volumes").iter().filter(|volume| volume.has("image"));
    let images: Vec<Value> = images.map(|volume| volume["name"].clone()).collect();
    let filters = release.has(Feature::ImageVolumeField);
    if filters {
        retain(spec, "volumes", |volume| !volume.has("image"));
    }
    for list in CONTAINER_LISTS {
        for container in spec.list_mut(list) {
            if filters {
                retain(container, "volumeMounts", |mount| !images.contains(&mount["name"]));
            }
            if container.remove_at("lifecycle.stopSignal").is_some() && is_zero(&container["lifecycle"]) {
                container.remove_at("lifecycle");
            }
            if release.has(Feature::RestartPolicyOnlyOnSidecars) && !(list == "initContainers" && is_sidecar(container))
            {
                container.remove_at("restartPolicy");
            }
            if release.lacks(Feature::ProcMountType) {
                container.each("securityContext.procMount", |kind| *kind = "Default".into());
            }
        }
    }
}

fn retain(parent: &mut Value, list: &str, keep: impl FnMut(&Value) -> bool) {
    let Some(Value::Array(items)) = parent.at_mut(list) else { return };
    items.retain(keep);
    if items.is_empty() {
        parent.remove_at(list);
    }
}
