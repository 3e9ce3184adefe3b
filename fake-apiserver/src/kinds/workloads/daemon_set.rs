//! DaemonSet.

use serde_json::Value;

use super::controller::{self, TEMPLATE};
use super::rollout;
use crate::kinds::pod::rule::{Follow, Rule::*, Table};
use crate::kinds::pod::{equivalent, go_value, spec, undecodable};
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Status, Write, metadata, names, selector};

pub(super) struct DaemonSet;

/// The count of changes to the template: a field in `extensions/v1beta1`, and an annotation since.
const COUNT_FIELD: &str = "spec.templateGeneration";
const COUNT_ANNOTATION: &str = "deprecated.daemonset.template.generation";

const SPEC: Table = &[
    ("selector", &[With(selector::validate)]),
    ("", &[With(selection)]),
    ("template", &[With(spec::template)]),
    ("", &[With(|spec| controller::keeps_running(spec, "DaemonSet"))]),
    ("minReadySeconds", &[NonNegative]),
    ("updateStrategy", &[With(strategy)]),
    ("revisionHistoryLimit", &[NonNegative]),
];

const COUNTS: [&str; 9] = [
    "currentNumberScheduled",
    "numberMisscheduled",
    "desiredNumberScheduled",
    "numberReady",
    "observedGeneration",
    "updatedNumberScheduled",
    "numberAvailable",
    "numberUnavailable",
    "collisionCount",
];

fn template_count(object: &Value, api: Api<'_>) -> i64 {
    let annotated = || rollout::annotated_number(object, COUNT_ANNOTATION)?.ok();
    if controller::is_first_beta(api) { object.int(COUNT_FIELD) } else { annotated() }.unwrap_or_default()
}

fn set_template_count(object: &mut Value, api: Api<'_>, count: i64) {
    if !controller::is_first_beta(api) {
        rollout::annotate(object, COUNT_ANNOTATION, count);
    } else if count != 0 {
        object.set(COUNT_FIELD, count);
    }
}

impl Rules for DaemonSet {
    fn facts(&self, api: Api<'_>) -> Facts {
        controller::facts(api)
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        controller::default(object, api);
        if rollout::annotated_number(object, COUNT_ANNOTATION).is_none_or(|count| count.is_ok()) {
            set_template_count(object, api, template_count(object, api));
        }
        let strategy = object.fill("spec.revisionHistoryLimit", 10).place("spec.updateStrategy");
        strategy.fill_zero("type", if controller::is_first_beta(api) { "OnDelete" } else { "RollingUpdate" });
        if strategy["type"] == "RollingUpdate" {
            strategy.fill("rollingUpdate.maxUnavailable", 1);
        }
        strategy.each("rollingUpdate", |rolling| {
            rolling.fill("maxUnavailable", 0);
            if api.release.since(21) {
                rolling.fill("maxSurge", 0);
            }
        });
    }

    fn convert(&self, object: &mut Value, from: Api<'_>, to: Api<'_>) -> Result<(), Status> {
        let count = template_count(object, from);
        rollout::take_annotation(object, COUNT_ANNOTATION);
        object.remove_at(COUNT_FIELD);
        set_template_count(object, to, count);
        Ok(())
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        match rollout::annotated_number(object, COUNT_ANNOTATION) {
            Some(Err(why)) if write.old.is_some() => Err(Status::unexplained(why)),
            Some(Err(why)) => Err(undecodable(write.api, &why)),
            _ => controller::admit(object, write),
        }
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::drop_gated(object, write);
        if write.api.release.before(22) {
            without_surge(object);
        }
        let count = match write.old {
            Some(old) => template_count(old, write.api)
                .saturating_add((!equivalent(object.at(TEMPLATE), old.at(TEMPLATE))).into()),
            None => template_count(object, write.api).max(1),
        };
        set_template_count(object, write.api, count);
        Ok(())
    }

    fn changes_generation(&self, object: &Value, old: &Value, _: Api<'_>) -> bool {
        controller::changes_spec(object, old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        if let (Some(old), "status") = (write.old, write.subresource) {
            return controller::status(object, old, &COUNTS, &[]);
        }
        let validate_spec = || object.at("spec").follow(SPEC);
        match write.old {
            Some(old) if write.api.release.since(34) => {
                metadata::validate_update(&object.at("metadata"), &old["metadata"]);
                controller::fixed_selector(object, write);
                validate_spec();
            }
            _ => {
                controller::validate(object, write, names::DNS_SUBDOMAIN, true, validate_spec);
                controller::fixed_selector(object, write);
            }
        }
        controller::warn(object, write, TEMPLATE);
    }

    fn columns(&self, _: Api<'_>) -> Vec<Column> {
        let counts = ["Desired", "Current", "Ready", "Up-to-date", "Available"].map(|name| (name, "integer"));
        controller::columns(&[&counts[..], &[("Node Selector", "string")]].concat())
    }

    fn cells(&self, object: &Value, _: Api<'_>, now: i64) -> Vec<Value> {
        let counts = [
            "desiredNumberScheduled",
            "currentNumberScheduled",
            "numberReady",
            "updatedNumberScheduled",
            "numberAvailable",
        ];
        let mut own = controller::counts(&object["status"], &counts);
        own.push(controller::label_cell(object.at("spec.template.spec.nodeSelector")));
        controller::row(object, "spec", now, own)
    }
}

fn without_surge(object: &mut Value) {
    object.each("spec.updateStrategy.rollingUpdate.maxSurge", |surge| *surge = 0.into());
}

fn selection(spec: &Check<'_>) {
    let selector = spec.at("selector");
    if controller::is_usable(&selector) {
        controller::selects_template(spec);
    }
    if selector.is_set() && selector.is_zero() {
        controller::refuse_selector(&selector, "empty selector is invalid for daemonset");
    }
}

fn strategy(strategy: &Check<'_>) {
    match strategy.text("type") {
        "OnDelete" => {}
        "RollingUpdate" => rolling_update(&strategy.at("rollingUpdate")),
        _ => strategy
            .unsupported(go_value::shown(strategy, "apps.v1.DaemonSetUpdateStrategy"), &["RollingUpdate", "OnDelete"]),
    }
}

fn rolling_update(rolling: &Check<'_>) {
    let (unavailable, surge) = (rolling.at("maxUnavailable"), rolling.at("maxSurge"));
    rollout::amount(&unavailable);
    rollout::amount(&surge);
    if rolling.release().before(22) && rollout::is_nothing(&unavailable) {
        rollout::refuse(&unavailable, "cannot be 0");
    }
    rollout::at_most_all(&unavailable);
    rollout::at_most_all(&surge);
    match (rollout::is_nothing(&unavailable), rollout::is_nothing(&surge)) {
        (false, false) => rollout::refuse(&surge, "may not be set when maxUnavailable is non-zero"),
        (true, true) if rolling.release().since(22) => unavailable.required("cannot be 0 when maxSurge is 0"),
        _ => {}
    }
}
