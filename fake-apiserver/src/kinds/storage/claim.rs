//! PersistentVolumeClaim.

use serde_json::Value;

use crate::rules::{Check, Edit, selector};

/// The defaults of a claim's spec, wherever it stands.
pub(crate) fn default_spec(spec: &mut Value) {
    spec.fill("volumeMode", "Filesystem");
}

/// A claim's spec, wherever it stands.
pub(crate) fn validate_spec(spec: &Check) {
    if spec.list("accessModes").is_empty() {
        spec.at("accessModes").required("at least 1 access mode is required");
    }
    selector::validate(&spec.at("selector"));
}
