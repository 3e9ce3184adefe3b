//! ControllerRevision: a snapshot that never changes.

use serde_json::Value;

use crate::rules::table::{age, column, name_column};
use crate::rules::{Api, Check, Column, Edit, Rules, Write, metadata, names};
use crate::schema::group_version;

pub(super) struct ControllerRevision;

impl Rules for ControllerRevision {
    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        let (metadata, data) = (object.at("metadata"), object.at("data"));
        if let Some(old) = write.old {
            metadata::validate_update(&metadata, &old["metadata"]);
        }
        metadata::validate(&metadata, true, names::DNS_SUBDOMAIN);
        object.at("revision").non_negative();
        match (write.old, data.value) {
            (Some(old), _) => data.immutable(&old["data"]),
            (None, Value::Null) => data.required("data is mandatory"),
            (None, Value::Object(_)) => {}
            (None, _) => data.required("data must be a valid JSON object"),
        }
    }

    fn columns(&self, _: Api<'_>) -> Vec<Column> {
        [name_column()]
            .into_iter()
            .chain(["Controller", "Revision", "Age"].map(|name| column(name, "string")))
            .collect()
    }

    fn cells(&self, object: &Value, _: Api<'_>, now: i64) -> Vec<Value> {
        let owner = object.list("metadata.ownerReferences").iter().find(|owner| owner.flag("controller"));
        let owner = owner.map_or("<none>".to_owned(), |owner| {
            let kind = format!("{}.{}", owner.text("kind"), group_version(owner.text("apiVersion")).0);
            format!("{}/{}", kind.trim_end_matches('.').to_lowercase(), owner.text("name"))
        });
        let age = age(object.text("metadata.creationTimestamp"), now);
        vec![object.text("metadata.name").into(), owner.into(), object["revision"].clone(), age.into()]
    }
}
