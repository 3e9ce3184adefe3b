//! ReplicationController, whose selector is a plain map and whose template may be missing.

use serde_json::Value;

use super::controller::{self, TEMPLATE};
use super::replica_set::{self, ReplicaSet};
use crate::kinds::pod::rule::{Follow, Rule::*, Table, members};
use crate::kinds::pod::{defaults, go_value, spec, warnings};
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Scale, Status, Write, names};

pub(super) struct ReplicationController;

const SPEC: Table = &[
    ("minReadySeconds", &[NonNegative]),
    ("selector", &[Required]),
    ("replicas", &[NonNegative]),
    ("template", &[Present("")]),
];

impl Rules for ReplicationController {
    fn facts(&self, api: Api<'_>) -> Facts {
        Facts { orphans_by_default: true, ..controller::facts(api) }
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        object.fill("spec.replicas", 1).each(TEMPLATE, |template| defaults::template(template, api));
        controller::inherit_labels(object, "metadata.labels");
        controller::inherit_labels(object, "spec.selector");
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::admit(object, write)
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::drop_gated(object, write);
        Ok(())
    }

    fn changes_generation(&self, object: &Value, old: &Value, _: Api<'_>) -> bool {
        controller::changes_spec(object, old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        if let (Some(old), "status") = (write.old, write.subresource) {
            return replica_set::status(object, old);
        }
        controller::validate(object, write, names::DNS_SUBDOMAIN, true, || validate_spec(&object.at("spec")));
        controller::warn_about_name(object, write);
        // On an update, the real server warns about the template that is being replaced.
        match write.old {
            Some(old) if controller::changes_spec(object, old) => warnings::template(&object.holding(old).at(TEMPLATE)),
            _ => controller::warn(object, write, TEMPLATE),
        }
    }

    fn selectable(&self, object: &Value, field: &str, _: Api<'_>) -> Result<String, String> {
        match field {
            "status.replicas" => Ok(object.int(field).unwrap_or_default().to_string()),
            _ => Err(format!("field label not supported: {field}")),
        }
    }

    fn scale(&self, object: &Value) -> Result<Scale, Status> {
        Ok(Scale { selector: controller::label_list(object.at("spec.selector")), ..controller::scale(object) })
    }

    fn columns(&self, api: Api<'_>) -> Vec<Column> {
        ReplicaSet.columns(api)
    }

    fn cells(&self, object: &Value, api: Api<'_>, now: i64) -> Vec<Value> {
        ReplicaSet.cells(object, api, now)
    }
}

fn validate_spec(spec: &Check<'_>) {
    spec.follow(SPEC);
    let Some(template) = spec.present("template") else { return };
    let labels = template.at("metadata.labels");
    if members(&spec["selector"]).any(|(key, value)| labels[key] != *value) {
        labels.invalid_as(go_value::labels(&labels), "`selector` does not match template `labels`");
    }
    spec::template(&template);
    controller::keeps_running(spec, "ReplicationController");
}
