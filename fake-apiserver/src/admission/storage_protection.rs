//! StorageObjectInUseProtection: a finalizer keeps storage that is in use.

use crate::admission::prelude::*;
use crate::kinds::fields::include;

pub(super) const HOOKS: &[Hook] = &[
    Hook::Mutating(VOLUME_CLAIMS, &[Create], |claim, _| protect(claim, "pvc")),
    Hook::Mutating(("", "persistentvolumes"), &[Create], |volume, _| protect(volume, "pv")),
    Hook::Mutating(("storage.k8s.io", "volumeattributesclasses"), &[Create], |class, _| protect(class, "vac")),
];

fn protect(object: &mut Value, short_name: &str) -> Result<(), Status> {
    include(object, "metadata.finalizers", format!("kubernetes.io/{short_name}-protection"));
    Ok(())
}
