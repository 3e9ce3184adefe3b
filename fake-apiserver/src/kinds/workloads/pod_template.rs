//! PodTemplate.

use serde_json::Value;

use super::controller;
use crate::kinds::pod::{defaults, equivalent, gates, init_annotations, spec, warnings};
use crate::rules::table::{column, name_column};
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Status, Write, names};

pub(super) struct PodTemplate;

impl Rules for PodTemplate {
    fn facts(&self, api: Api<'_>) -> Facts {
        Facts {
            generation: if api.release.since(22) { &["template"] } else { &[] },
            returns_deleted: true,
            ..Facts::USUAL
        }
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        defaults::template(object.place("template"), api);
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        init_annotations::refuse_unreadable(&object["template"], write.api)
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        gates::template(object.place("template"), write.api.release);
        Ok(())
    }

    fn changes_generation(&self, object: &Value, old: &Value, api: Api<'_>) -> bool {
        api.release.since(22) && !equivalent(&object["template"], &old["template"])
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        let template = object.at("template");
        controller::validate(object, write, names::DNS_SUBDOMAIN, false, || spec::template(&template));
        if write.old.is_none_or(|old| self.changes_generation(object, old, write.api)) {
            warnings::template(&template);
        }
    }

    fn columns(&self, _: Api<'_>) -> Vec<Column> {
        [name_column()]
            .into_iter()
            .chain(["Containers", "Images", "Pod Labels"].map(|name| column(name, "string")))
            .collect()
    }

    fn cells(&self, object: &Value, _: Api<'_>, _: i64) -> Vec<Value> {
        let [names, images] = controller::container_cells(&object["template"]);
        vec![
            object.text("metadata.name").into(),
            names,
            images,
            controller::label_cell(object.at("template.metadata.labels")),
        ]
    }
}
