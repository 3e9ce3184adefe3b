//! The checks that objects pass before they are merged or tracked, in the real server's words.

use super::FieldManager;
use super::conform::{self, Duplicates};
use crate::Edit;
use crate::schema::{Feature, Type};
use crate::status::Status;
use crate::value::Value;

impl FieldManager<'_> {
    pub(super) fn check_kind(&self, config: &Value) -> Result<(), Status> {
        let (api_version, kind) = (config.text("apiVersion"), config.text("kind"));
        if (api_version, kind) == (self.api_version, self.kind) {
            return Ok(());
        }
        let sent = group_version_kind(api_version, kind);
        Err(if self.release.has(Feature::TerseObjectTypeErrors) {
            Status::bad_request(format!("invalid object type: {sent}"))
        } else if api_version == self.api_version {
            Status::unexplained(format!("failed to create typed patch object: no corresponding type for {sent}"))
        } else {
            let versions = format!("Specified patch version: {api_version}, expected: {}", self.api_version);
            Status::bad_request(format!("Incorrect version specified in apply patch. {versions}"))
        })
    }

    /// For one side of an apply.
    pub(super) fn check(&self, ty: &Type, object: &Value, duplicates: Duplicates, side: &str) -> Result<(), String> {
        conform::check(ty, object, duplicates, self.release).map_err(|cause| {
            let label = if self.release.has(Feature::ObjectInApplyErrors) {
                format!(" ({})", self.label(object))
            } else {
                String::new()
            };
            format!("failed to create typed {side} object{label}: {cause}")
        })
    }

    /// For one side of any other write.
    pub(super) fn check_tracked(&self, ty: &Type, object: &Value, side: &str) -> Result<(), String> {
        conform::check(ty, object, Duplicates::Tolerated, self.release)
            .map_err(|cause| format!("failed to convert {side} object ({}) to smd typed: {cause}", self.label(object)))
    }

    fn label(&self, object: &Value) -> String {
        let kind = group_version_kind(self.api_version, self.kind);
        if self.release.lacks(Feature::ObjectInApplyErrors) {
            return kind;
        }
        format!("{}/{}; {kind}", object.text("metadata.namespace"), object.text("metadata.name"))
    }
}

pub(super) fn group_version_kind(api_version: &str, kind: &str) -> String {
    let no_group = if api_version.contains('/') { "" } else { "/" };
    format!("{no_group}{api_version}, Kind={kind}")
}
