//! Namespaces, which finalizers of their own keep.

use reapply_model::value::Value;

use super::Family;

use crate::rules::Edit;

pub(super) fn holds_namespaces(family: &Family) -> bool {
    family.is("", "namespaces")
}

/// Whether this is a namespace that its own finalizers keep.
pub(super) fn is_held(family: &Family, body: &Value) -> bool {
    holds_namespaces(family) && !body.list("spec.finalizers").is_empty()
}
