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

use serde_json::Value;

pub(super) use self::decode::Coercion;
pub(crate) use self::numbers::store_numbers;
pub(super) use self::prune::prune;
use super::Version;
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Scale, Status, Write};

impl Version {
    fn has_status(&self) -> bool {
        self.entry.has("subresources.status")
    }

    /// One of the `scale` subresource's paths, such as `.spec.replicas`.
    fn scale_path(&self, name: &str) -> &str {
        self.entry.at("subresources.scale").text(name)
    }
}

impl Rules for Version {
    fn facts(&self, _api: Api<'_>) -> Facts {
        Facts { generation: &["spec"], unconditional_update: false, resets_status: false, ..Facts::USUAL }
    }

    fn default(&self, object: &mut Value, _api: Api<'_>) {
        if let Some(schema) = &self.schema {
            defaults::fill(object, schema);
        }
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        let status_of = |object: &Value| object.get("status").cloned();
        let status = match (write.subresource, write.old) {
            ("status", Some(old)) => status_of(&std::mem::replace(object, old.clone())),
            (_, old) if self.has_status() => old.and_then(status_of),
            _ => return Ok(()),
        };
        object.remove_at("status");
        if let Some(status) = status {
            object.set("status", status);
        }
        Ok(())
    }

    /// Everything but `metadata` counts, and so does `status` where it is no subresource.
    fn changes_generation(&self, object: &Value, old: &Value, _api: Api<'_>) -> bool {
        let counts = |(key, _): &(&String, &Value)| *key != "metadata" && !(*key == "status" && self.has_status());
        let [new, old] = [object, old].map(|object| object.as_object().into_iter().flatten().filter(counts));
        !new.eq(old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        self.check(object, write);
    }

    fn selectable(&self, object: &Value, field: &str, _api: Api<'_>) -> Result<String, String> {
        let declared = self.entry.list("selectableFields").iter().map(|selectable| selectable.text("jsonPath"));
        if !declared.filter_map(|path| path.strip_prefix('.')).any(|path| path == field) {
            return Err(format!("field label not supported: {field}"));
        }
        Ok(match object.at(field) {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        })
    }

    fn replicas_path(&self) -> &str {
        self.scale_path("specReplicasPath").trim_start_matches('.')
    }

    fn scale(&self, object: &Value) -> Result<Scale, Status> {
        let at = |name, wanted| validate::nested(object, self.scale_path(name), wanted).map_err(Status::unexplained);
        Ok(Scale {
            replicas: at("specReplicasPath", "int64")?.as_i64(),
            current: at("statusReplicasPath", "int64")?.as_i64().unwrap_or_default(),
            selector: at("labelSelectorPath", "string")?.text("").to_owned(),
        })
    }

    fn columns(&self, _api: Api<'_>) -> Vec<Column> {
        self.table_columns()
    }

    fn cells(&self, object: &Value, _api: Api<'_>, now: i64) -> Vec<Value> {
        self.table_cells(object, now)
    }
}
