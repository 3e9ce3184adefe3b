//! ReplicaSet.

use serde_json::Value;

use super::controller::{self, TEMPLATE};
use crate::kinds::pod::rule::{Follow, Rule::*, Table};
use crate::kinds::pod::spec;
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Scale, Status, Write, names};

pub(super) struct ReplicaSet;

const SPEC: Table =
    &[("replicas", &[NonNegative]), ("minReadySeconds", &[NonNegative]), ("", &[With(selector_and_template)])];

impl Rules for ReplicaSet {
    fn facts(&self, api: Api<'_>) -> Facts {
        controller::facts(api)
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        controller::default(object.fill("spec.replicas", 1), api);
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::admit(object, write)
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::drop_gated(object, write);
        object.remove_at("status.terminatingReplicas");
        Ok(())
    }

    fn changes_generation(&self, object: &Value, old: &Value, _: Api<'_>) -> bool {
        controller::changes_spec(object, old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        if let (Some(old), "status") = (write.old, write.subresource) {
            return status(object, old);
        }
        controller::validate(object, write, names::DNS_SUBDOMAIN, write.api.release.before(34), || {
            object.at("spec").follow(SPEC)
        });
        controller::fixed_selector(object, write);
        controller::warn_about_name(object, write);
        controller::warn(object, write, TEMPLATE);
    }

    fn scale(&self, object: &Value) -> Result<Scale, Status> {
        Ok(controller::scale(object))
    }

    fn columns(&self, _: Api<'_>) -> Vec<Column> {
        controller::columns(&[("Desired", "integer"), ("Current", "integer"), ("Ready", "integer")])
    }

    fn cells(&self, object: &Value, _: Api<'_>, now: i64) -> Vec<Value> {
        let own = controller::counts(object, &["spec.replicas", "status.replicas", "status.readyReplicas"]);
        controller::row(object, "spec", now, own)
    }
}

/// A Deployment's are held to the same rules, and each is reported in some of the other's words.
pub(super) fn selector_and_template(spec: &Check<'_>) {
    controller::selector(spec, "deployment");
    if !controller::is_usable(&spec["selector"]) {
        return controller::refuse_selector(&spec.at("selector"), "invalid label selector");
    }
    controller::selects_template(spec);
    spec::template(&spec.at("template"));
    controller::keeps_running(spec, "ReplicaSet");
}

pub(super) fn status(object: &Check<'_>, old: &Value) {
    let counts = ["replicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas", "observedGeneration"];
    let bounds = [
        ("fullyLabeledReplicas", "status.replicas"),
        ("readyReplicas", "status.replicas"),
        ("availableReplicas", "status.replicas"),
        ("availableReplicas", "readyReplicas"),
    ];
    controller::status(object, old, &counts, &bounds);
}
