//! The rules of a custom kind.

mod columns;
mod decode;
mod defaults;
mod json_path;
mod numbers;
mod prune;
pub(super) mod structure;
mod validate;
pub(super) mod values;

use reapply_model::value::Value;

pub(super) use self::decode::Coercion;
pub(crate) use self::numbers::store_numbers;
pub(super) use self::prune::prune;
use super::Version;
use crate::rules::{Edit, Status};

impl Version {
    /// One of the `scale` subresource's paths, such as `.spec.replicas`.
    pub(crate) fn scale_path(&self, name: &str) -> &str {
        self.entry.at("subresources.scale").text(name)
    }

    /// What `object` holds at that path, which must be of the Go type `wanted`.
    pub(crate) fn scale_value<'a>(&self, object: &'a Value, name: &str, wanted: &str) -> Result<&'a Value, Status> {
        validate::nested(object, self.scale_path(name), wanted).map_err(Status::unexplained)
    }

    pub(crate) fn default(&self, object: &mut Value) {
        if let Some(schema) = self.schema() {
            defaults::fill(object, schema);
        }
    }

    pub(crate) fn is_selectable(&self, field: &str) -> bool {
        let mut declared = self.entry.list("selectableFields").iter();
        declared.any(|selectable| selectable.text("jsonPath").strip_prefix('.') == Some(field))
    }
}
