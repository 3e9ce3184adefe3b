//! PersistentVolumeClaimResize: a claim grows only if it is bound and its class allows it.

use crate::admission::prelude::*;
use crate::codec::Quantity;
use crate::kinds::storage::class_of;

pub(super) const HOOKS: &[Hook] = &[Hook::Validating(VOLUME_CLAIMS, &[Update], may_grow)];

fn may_grow(claim: &Value, write: &Write) -> Result<(), Status> {
    let size = |claim: &Value| Quantity::of(claim.at("spec.resources.requests.storage"));
    let Some(old) = write.old.filter(|old| size(claim) > size(old)) else { return Ok(()) };
    let class = write.cluster.get("storage.k8s.io", "storageclasses", "", &class_of(old));
    let why = if old.text("status.phase") != "Bound" {
        "Only bound persistent volume claims can be expanded"
    } else if class_of(claim) != class_of(old) || !class.is_some_and(|class| class.flag("allowVolumeExpansion")) {
        "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize"
    } else {
        return Ok(());
    };
    Err(forbidden(claim, write, why))
}
