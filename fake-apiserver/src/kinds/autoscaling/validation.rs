//! What an autoscaler must be like. Messages name the fields of `v2`, whatever version was written.

use super::{SOURCES, versions};
use crate::kinds::fields::reference_parts;
use crate::kinds::prelude::*;

const TYPES: &[&str] = &["ContainerResource", "External", "Object", "Pods", "Resource"];

pub(super) fn spec(autoscaler: &Check, write: &Write) {
    let latest = versions::latest(autoscaler, write.api);
    let autoscaler = autoscaler.holding(&latest);
    let (spec, metrics) = (autoscaler.at("spec"), autoscaler.at("spec.metrics"));
    let (min, max) = (spec.at("minReplicas"), spec.at("maxReplicas"));
    let too_few =
        spec.release().pick(Feature::ScaleToZeroErrors, "must be greater than or equal to 1", "must be greater than 0");
    min.invalid_if(min.number() < 1, too_few);
    max.invalid_if(max.number() < 1, "must be greater than 0");
    max.invalid_if(max.number() < min.number(), "must be greater than or equal to `minReplicas`");
    let target = spec.at("scaleTargetRef");
    reference(&target, target["kind"] == "ReplicationController");
    metrics.items().for_each(|entry| metric(&entry));
    let can_wake = metrics.list("").iter().any(|metric| matches!(metric.text("type"), "Object" | "External"));
    let detail = "must specify at least one Object or External metric to support scaling to zero replicas";
    metrics.forbid_if(min.number() == 0 && !can_wake && spec.release().has(Feature::ScaleToZeroErrors), detail);
    for direction in ["behavior.scaleUp", "behavior.scaleDown"] {
        spec.present(direction).inspect(scaling_rules);
    }
}

pub(super) fn status(autoscaler: &Check, _: &Write) {
    autoscaler.follow(&[("status.currentReplicas", &[NonNegative]), ("status.desiredReplicas", &[NonNegative])]);
}

fn reference(reference: &Check, may_be_core: bool) {
    reference_parts(reference, &["kind", "name"], false);
    let version = reference.at("apiVersion");
    match version.str().split('/').collect::<Vec<_>>()[..] {
        _ if reference.release().lacks(Feature::ScaleTargetGroupValidation) => {}
        [_] | ["", _] if !may_be_core => version.invalid_as(version.str(), "apiVersion must specify API group"),
        [_] | [_, _] => {}
        _ => version.invalid(format!("unexpected GroupVersion string: {}", version.str())),
    }
}

fn metric(metric: &Check) {
    let kind = metric.at("type");
    kind.require_as("must specify a metric source type");
    kind.one_of(TYPES);
    let present: Vec<_> = SOURCES.iter().map(|(_, field)| *field).filter(|field| metric.has(field)).collect();
    present.first().inspect(|field| source(&metric.at(field), field));
    let expected = SOURCES.iter().find(|(name, _)| *name == kind.str()).map(|(_, field)| *field);
    match expected {
        Some(field) if metric.has(field) => {}
        Some(field) => metric.at(field).required("must populate information for the given metric source"),
        None => kind.one_of(TYPES),
    }
    for field in present.iter().filter(|field| present.len() > 1 && Some(**field) != expected) {
        metric.at(field).forbidden("must populate the given metric source only");
    }
}

fn source(source: &Check, field: &str) {
    source.present("describedObject").inspect(|object| reference(object, true));
    if matches!(field, "resource" | "containerResource") {
        let (name, container) = (source.at("name"), source.at("container"));
        let named = name.require_as("must specify a resource name");
        if field == "containerResource" {
            if named {
                quantities::validate_container_name(name.str(), &name);
            }
            if container.require_as("must specify a container") {
                container.conforms(names::dns_label);
            }
        }
    } else if source.at("metric.name").require_as("must specify a metric name") {
        source.at("metric.name").conforms(names::path_segment);
    }

    let target = source.at("target");
    let [kind, value, average, utilization] =
        ["type", "value", "averageValue", "averageUtilization"].map(|it| target.at(it));
    kind.require_as("must specify a metric target type");
    let known = ["Utilization", "Value", "AverageValue"].contains(&kind.str());
    kind.invalid_if(!known, "must be either Utilization, Value, or AverageValue");
    for amount in [&value, &average] {
        amount.invalid_if(amount.is_set() && !quantities::is_positive(amount), "must be positive");
    }
    utilization.invalid_if(utilization.is_set() && utilization.number() < 1, "must be greater than 0");

    match (field, value.is_set(), average.is_set(), utilization.is_set()) {
        ("object", false, false, _) => average.required("must set either a target value or averageValue"),
        ("external", false, false, _) => {
            average.required("must set either a target value for metric or a per-pod target")
        }
        ("external", true, true, _) => {
            value.forbidden("may not set both a target value for metric and a per-pod target")
        }
        ("pods", _, false, _) => average.required("must specify a positive target averageValue"),
        ("object" | "external" | "pods", ..) => {}
        (_, _, false, false) => utilization.required("must set either a target raw value or a target utilization"),
        (_, _, true, true) => average.forbidden("may not set both a target raw value and a target utilization"),
        _ => {}
    }
}

fn scaling_rules(rules: &Check) {
    let window = rules.at("stabilizationWindowSeconds");
    window.invalid_if(window.number() < 0, "must be greater than or equal to zero");
    window.invalid_if(window.number() > 3600, "must be less than or equal to 3600");
    rules.at("selectPolicy").obey(&[IfSet, OneOf(&["Disabled", "Max", "Min"])]);
    rules.at("policies").require_as("must specify at least one Policy");
    for policy in rules.at("policies").items() {
        let (value, period) = (policy.at("value"), policy.at("periodSeconds"));
        policy.at("type").one_of(&["Percent", "Pods"]);
        value.invalid_if(value.number() <= 0, "must be greater than zero");
        period.invalid_if(period.number() <= 0, "must be greater than zero");
        period.invalid_if(period.number() > 1800, "must be less than or equal to 1800");
    }
}
