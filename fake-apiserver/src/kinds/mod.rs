//! The rules of each built-in kind.

mod review;
pub(crate) mod storage;

pub(crate) use review::review;

use crate::rules::{Check, Rules, Write, metadata, names};

/// The rules of a built-in kind.
pub(crate) fn rules(group: &str, kind: &str) -> &'static dyn Rules {
    let areas: &[fn(&str, &str) -> Option<&'static dyn Rules>] = &[
        // One line for each area.
        crate::crd::rules,
    ];
    areas.iter().find_map(|area| area(group, kind)).unwrap_or(&Plain)
}

/// A kind of which only the metadata is checked.
struct Plain;

impl Rules for Plain {
    fn validate(&self, object: &Check, write: &Write) {
        metadata::validate(&object.at("metadata"), write.api.resource.namespaced, names::DNS_SUBDOMAIN);
    }
}
