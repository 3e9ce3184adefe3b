//! The finalizers that keep storage for as long as it is in use.

use crate::controllers::prelude::*;

/// The names of the claims that a Pod mounts.
pub(super) fn claims_of(pod: &Object) -> impl Iterator<Item = &str> {
    pod.body.list("spec.volumes").iter().filter_map(|volume| volume.at("persistentVolumeClaim.claimName").as_str())
}

pub(super) fn release_claim(api: &mut Api, claim: &Object) -> Result<(), Status> {
    let uses = |pod: &Object| pod.body.has("spec.nodeName") && claims_of(pod).any(|name| name == claim.name());
    if !claim.is_deleting() || api.list(api::PODS, claim.namespace()).any(|pod| uses(pod)) {
        return Ok(());
    }
    api.drop_finalizer(claim, "kubernetes.io/pvc-protection")
}

pub(super) fn release_volume(api: &mut Api, volume: &Object) -> Result<(), Status> {
    if !volume.is_deleting() || volume.body.text("status.phase") == "Bound" {
        return Ok(());
    }
    api.drop_finalizer(volume, "kubernetes.io/pv-protection")
}
