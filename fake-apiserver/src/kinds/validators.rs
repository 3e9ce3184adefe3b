//! The validators that many kinds list.

use reapply_model::facts::{self, Mutability};

use crate::kinds::{Write, old};
use crate::rules::{Check, Edit, metadata, names};

/// What the real pipeline checks for every kind. On a create that is after the kind's own validation, and only if that
/// found nothing; on an update it comes first, and the kind's errors follow.
pub(crate) fn generic_metadata(object: &Check, write: &Write) {
    metadata::validate_custom(&object.at("metadata"), write.api.resource.namespaced, names::PATH_SEGMENT);
    if let Some(old) = write.old {
        metadata::validate_custom_update(&object.at("metadata"), &old["metadata"]);
    }
}

pub(super) fn subdomain_metadata(object: &Check, write: &Write) {
    metadata::validate(&object.at("metadata"), write.api.resource.namespaced, names::DNS_SUBDOMAIN);
}

pub(super) fn label_metadata(object: &Check, write: &Write) {
    metadata::validate(&object.at("metadata"), write.api.resource.namespaced, names::DNS_LABEL);
}

pub(super) fn segment_metadata(object: &Check, write: &Write) {
    metadata::validate(&object.at("metadata"), write.api.resource.namespaced, |name, _, release| {
        names::path_segment(name, release)
    });
}

pub(super) fn metadata_update(object: &Check, write: &Write) {
    metadata::validate_update(&object.at("metadata"), &old(write)["metadata"]);
}

/// Some kinds let finalizers go without a domain, as custom resources do.
pub(super) fn lenient_metadata(object: &Check, write: &Write) {
    metadata::validate_custom(&object.at("metadata"), write.api.resource.namespaced, names::DNS_SUBDOMAIN);
}

pub(super) fn lenient_metadata_update(object: &Check, write: &Write) {
    metadata::validate_custom_update(&object.at("metadata"), &old(write)["metadata"]);
}

/// The kind's fields that the field facts list as `wanted`.
pub(super) fn listed_as<'a>(wanted: Mutability, write: &Write<'a>) -> impl Iterator<Item = &'static str> + 'a {
    let listed = facts::mutabilities(&write.api.resource.group, &write.api.resource.kind);
    listed.filter(move |(_, mutability)| *mutability == wanted).map(|(path, _)| path)
}

pub(super) fn immutable_fields(object: &Check, write: &Write) {
    listed_as(Mutability::Immutable, write).for_each(|path| object.at(path).immutable(old(write).at(path)));
}
