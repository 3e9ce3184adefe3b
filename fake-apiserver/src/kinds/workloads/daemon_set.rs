//! DaemonSet.

use super::controller::{self, CONTAINERS, CONTROLLER, IMAGES, SELECTOR, TEMPLATE, fixed_selector, template_warnings};
use super::rollout;
use crate::kinds::kind::Validator;
use crate::kinds::pod::{equivalent, spec, undecodable};
use crate::kinds::prelude::*;

pub(in crate::kinds) const DAEMON_SET: Kind = Kind {
    default,
    readable,
    convert,
    prepare,
    create: &[subdomain_metadata, spec, template_warnings],
    update: &[change, changed_template_warnings],
    subresource: &[metadata_update, |object, write| controller::status(object, write, &COUNTS, &[])],
    columns: &[
        NAME,
        column("Desired", Cell::Number("status.desiredNumberScheduled")).of("integer"),
        column("Current", Cell::Number("status.currentNumberScheduled")).of("integer"),
        column("Ready", Cell::Number("status.numberReady")).of("integer"),
        column("Up-to-date", Cell::Number("status.updatedNumberScheduled")).of("integer"),
        column("Available", Cell::Number("status.numberAvailable")).of("integer"),
        column("Node Selector", Cell::Labels("spec.template.spec.nodeSelector")),
        AGE,
        CONTAINERS.wide(),
        IMAGES.wide(),
        SELECTOR,
    ],
    ..CONTROLLER
};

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

fn template_count(object: &Value, api: Api) -> i64 {
    let annotated = || rollout::annotated_number(object, COUNT_ANNOTATION)?.ok();
    if controller::is_first_beta(api) { object.int(COUNT_FIELD) } else { annotated() }.unwrap_or_default()
}

fn changed_template_warnings(object: &Check, write: &Write) {
    if write.old.is_some_and(|old| template_count(old, write.api) != template_count(object, write.api)) {
        template_warnings(object, write);
    }
}

fn set_template_count(object: &mut Value, api: Api, count: i64) {
    if !controller::is_first_beta(api) {
        rollout::annotate(object, COUNT_ANNOTATION, count);
    } else if count != 0 {
        object.set(COUNT_FIELD, count);
    }
}

fn default(object: &mut Value, api: Api) {
    controller::default_selector(object, api);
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
        if api.release.has(Feature::DaemonSetSurgeField) {
            rolling.fill("maxSurge", 0);
        }
    });
}

fn convert(object: &mut Value, from: Api, to: Api) {
    let count = template_count(object, from);
    rollout::take_annotation(object, COUNT_ANNOTATION);
    object.remove_at(COUNT_FIELD);
    set_template_count(object, to, count);
}

fn prepare(object: &mut Value, write: &Write) -> Result<(), Status> {
    if write.api.release.lacks(Feature::DaemonSetUpdateSurge) {
        object.each("spec.updateStrategy.rollingUpdate.maxSurge", |surge| *surge = 0.into());
    }
    let count = match write.old {
        Some(old) => {
            template_count(old, write.api).saturating_add((!equivalent(object.at(TEMPLATE), old.at(TEMPLATE))).into())
        }
        None => template_count(object, write.api).max(1),
    };
    set_template_count(object, write.api, count);
    Ok(())
}

fn readable(object: &Value, write: &Write) -> Result<(), Status> {
    match rollout::annotated_number(object, COUNT_ANNOTATION) {
        Some(Err(why)) if write.old.is_some() => Err(Status::unexplained(why)),
        Some(Err(why)) => Err(undecodable(write.api, &why)),
        _ => Ok(()),
    }
}

fn spec(object: &Check, _: &Write) {
    object.at("spec").follow(SPEC);
}

fn change(object: &Check, write: &Write) {
    let validators: &[Validator] = match write.api.release.has(Feature::WorkloadUpdateValidatedOnce) {
        true => &[metadata_update, fixed_selector, spec],
        false => &[subdomain_metadata, spec, metadata_update, spec, fixed_selector],
    };
    validators.iter().for_each(|validator| validator(object, write));
}

fn selection(spec: &Check) {
    let selector = spec.at("selector");
    if controller::is_usable(&selector) {
        controller::selects_template(spec);
    }
    if selector.is_set() && selector.is_zero() {
        controller::refuse_selector(&selector, "empty selector is invalid for daemonset");
    }
}

fn strategy(strategy: &Check) {
    match strategy.text("type") {
        "OnDelete" => {}
        "RollingUpdate" => rolling_update(&strategy.at("rollingUpdate")),
        _ => {
            strategy.unsupported(go::shown(strategy, "apps.v1.DaemonSetUpdateStrategy"), &["RollingUpdate", "OnDelete"])
        }
    }
}

fn rolling_update(rolling: &Check) {
    let (unavailable, surge) = (rolling.at("maxUnavailable"), rolling.at("maxSurge"));
    rollout::amount(&unavailable);
    rollout::amount(&surge);
    if rolling.release().lacks(Feature::DaemonSetUpdateSurge) && rollout::is_nothing(&unavailable) {
        rollout::refuse(&unavailable, "cannot be 0");
    }
    rollout::at_most_all(&unavailable);
    rollout::at_most_all(&surge);
    match (rollout::is_nothing(&unavailable), rollout::is_nothing(&surge)) {
        (false, false) => rollout::refuse(&surge, "may not be set when maxUnavailable is non-zero"),
        (true, true) if rolling.release().has(Feature::DaemonSetUpdateSurge) => {
            unavailable.required("cannot be 0 when maxSurge is 0")
        }
        _ => {}
    }
}
