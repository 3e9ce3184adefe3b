//! The older versions of an autoscaler. `v2beta1` has flat metrics. `v1` has one CPU target, and keeps the rest, flat,
//! in annotations.

use std::borrow::Cow;

use super::SOURCES;
use crate::kinds::prelude::*;

const METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
const CURRENT_METRICS: &str = "autoscaling.alpha.kubernetes.io/current-metrics";
const CONDITIONS: &str = "autoscaling.alpha.kubernetes.io/conditions";
const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";

/// For each source of a metric: the flat name, the nested path, and whether the flat field is always written.
type Layout = [&'static [(&'static str, &'static str, bool)]; 5];

const OBJECT: (&str, &str, bool) = ("target", "describedObject", false);
const NAME: (&str, &str, bool) = ("metricName", "metric.name", false);
const SELECTOR: (&str, &str, bool) = ("selector", "metric.selector", false);
const METRIC_SELECTOR: (&str, &str, bool) = ("metricSelector", "metric.selector", false);

const SPEC: Layout = [
    &[OBJECT, NAME, SELECTOR, ("targetValue", "target.value", true), ("averageValue", "target.averageValue", false)],
    &[
        NAME,
        METRIC_SELECTOR,
        ("targetValue", "target.value", false),
        ("targetAverageValue", "target.averageValue", false),
    ],
    &[NAME, SELECTOR, ("targetAverageValue", "target.averageValue", true)],
    RESOURCE_SPEC,
    RESOURCE_SPEC,
];
const RESOURCE_SPEC: &[(&str, &str, bool)] = &[
    ("name", "name", false),
    ("targetAverageUtilization", "target.averageUtilization", false),
    ("targetAverageValue", "target.averageValue", false),
    ("container", "container", false),
];
const STATUS: Layout = [
    &[OBJECT, NAME, SELECTOR, ("currentValue", "current.value", true), ("averageValue", "current.averageValue", false)],
    &[
        NAME,
        METRIC_SELECTOR,
        ("currentValue", "current.value", true),
        ("currentAverageValue", "current.averageValue", false),
    ],
    &[NAME, SELECTOR, ("currentAverageValue", "current.averageValue", true)],
    RESOURCE_STATUS,
    RESOURCE_STATUS,
];
const RESOURCE_STATUS: &[(&str, &str, bool)] = &[
    ("name", "name", false),
    ("currentAverageUtilization", "current.averageUtilization", false),
    ("currentAverageValue", "current.averageValue", true),
    ("container", "container", false),
];

/// The order of the fields of every struct in the annotations.
const ORDER: &str = "type object pods resource containerResource external target kind name apiVersion metricName \
                     metricSelector targetValue currentValue targetAverageUtilization currentAverageUtilization \
                     targetAverageValue currentAverageValue selector averageValue container matchLabels \
                     matchExpressions key operator values status lastTransitionTime reason message";

pub(super) fn cpu_target(percent: i64) -> Value {
    let target = json!({"type": "Utilization", "averageUtilization": percent});
    json!({"type": "Resource", "resource": {"name": "cpu", "target": target}})
}

fn is_flat(api: Api) -> bool {
    matches!(api.resource.version.as_str(), "v1" | "v2beta1")
}

/// The autoscaler in the shape of `v2`.
pub(super) fn latest<'a>(autoscaler: &'a Value, api: Api) -> Cow<'a, Value> {
    let mut autoscaler = Cow::Borrowed(autoscaler);
    if is_flat(api) {
        to_latest(autoscaler.to_mut(), api);
    }
    autoscaler
}

pub(super) fn to_latest(autoscaler: &mut Value, from: Api) {
    let [metrics, current, conditions, behavior] = [METRICS, CURRENT_METRICS, CONDITIONS, BEHAVIOR].map(|key| {
        let text = autoscaler.at_mut("metadata.annotations")?.as_object_mut()?.remove(key)?;
        serde_json::from_str::<Value>(text.as_str()?).ok()
    });
    if is_zero(autoscaler.at("metadata.annotations")) {
        autoscaler.remove_at("metadata.annotations");
    }
    if from.resource.version == "v1" {
        let lists = [("spec.metrics", metrics), ("status.currentMetrics", current), ("status.conditions", conditions)];
        for (path, list) in lists {
            if let Some(Value::Array(items)) = list.filter(|list| list.list("").iter().all(Value::is_object)) {
                autoscaler.set(path, items);
            }
        }
        let cpu = |field: &str, percent| json!({"type": "Resource", "resource": {"name": "cpu", field: percent}});
        if let Some(percent) = autoscaler.remove_at("spec.targetCPUUtilizationPercentage") {
            let metrics = [autoscaler.list("spec.metrics"), &[cpu("targetAverageUtilization", percent)]].concat();
            autoscaler.set("spec.metrics", metrics);
        }
        if let Some(percent) = autoscaler.remove_at("status.currentCPUUtilizationPercentage") {
            autoscaler.fill("status.currentMetrics", [cpu("currentAverageUtilization", percent)]);
        }
    }
    if is_flat(from) {
        autoscaler.each("spec.metrics[]", |metric| nest(metric, &SPEC));
        autoscaler.each("status.currentMetrics[]", |metric| nest(metric, &STATUS));
        if let Some(behavior) = behavior.map(lower_keys).filter(|it| it.has("scaleUp") || it.has("scaleDown")) {
            autoscaler.set("spec.behavior", behavior);
        }
    }
}

pub(super) fn from_latest(autoscaler: &mut Value, to: Api) {
    if !is_flat(to) {
        return;
    }
    autoscaler.each("spec.metrics[]", |metric| flatten(metric, &SPEC));
    autoscaler.each("status.currentMetrics[]", |metric| flatten(metric, &STATUS));
    if let Some(behavior) = autoscaler.remove_at("spec.behavior") {
        let [up, down] = ["scaleUp", "scaleDown"].map(|direction| internal_rules(&behavior[direction], to));
        autoscaler.place("metadata.annotations")[BEHAVIOR] =
            format!("{{\"ScaleUp\":{up},\"ScaleDown\":{down}}}").into();
    }
    if to.resource.version != "v1" {
        return;
    }
    let [mut metrics, current, conditions] = ["spec.metrics", "status.currentMetrics", "status.conditions"]
        .map(|path| autoscaler.remove_at(path).map(|list| list.list("").to_vec()).unwrap_or_default());
    let cpu = |metric: &Value, field: &str| {
        metric["resource"].int(field).filter(|_| metric["type"] == "Resource" && metric["resource"]["name"] == "cpu")
    };
    if let Some(percent) = metrics.iter().find_map(|metric| cpu(metric, "targetAverageUtilization")) {
        autoscaler.set("spec.targetCPUUtilizationPercentage", percent);
    }
    if let Some(percent) = current.iter().rev().find_map(|metric| cpu(metric, "currentAverageUtilization")) {
        autoscaler.set("status.currentCPUUtilizationPercentage", percent);
    }
    metrics.retain(|metric| cpu(metric, "targetAverageUtilization").is_none());
    let order: Vec<_> = ORDER.split(' ').collect();
    for (key, list) in [(METRICS, metrics), (CURRENT_METRICS, current), (CONDITIONS, conditions)] {
        if !list.is_empty() {
            autoscaler.place("metadata.annotations")[key] = go::in_order(&list.into(), &order).into();
        }
    }
}

fn flatten(metric: &mut Value, layout: &Layout) {
    for ((_, source), fields) in SOURCES.iter().zip(layout) {
        metric.each(source, |nested| {
            let flat = fields.iter().filter(|(_, path, always)| *always || nested.has(path)).map(|(name, path, _)| {
                ((*name).to_owned(), if nested.has(path) { nested.at(path).clone() } else { "0".into() })
            });
            *nested = flat.collect::<Map>().into();
        });
    }
}

fn nest(metric: &mut Value, layout: &Layout) {
    for ((_, source), fields) in SOURCES.iter().zip(layout) {
        metric.each(source, |flat| {
            let mut nested = json!({});
            for (name, path, _) in fields.iter().filter(|(name, ..)| flat.has(name)) {
                nested.set(path, flat[name].clone());
            }
            if *layout == SPEC {
                let kind = match *source {
                    "object" if !nested.has("target.averageValue") => "Value",
                    "external" if nested.has("target.value") => "Value",
                    _ if nested.has("target.averageUtilization") => "Utilization",
                    _ => "AverageValue",
                };
                nested.set("target.type", kind);
            }
            // `v1` has only a percentage for the CPU. Defaulting takes that through the flat form, which adds an average.
            let is_cpu = *source == "resource" && nested["name"] == "cpu" && nested.has("current.averageUtilization");
            if is_cpu && nested.text("current.averageValue") == "0" {
                nested.remove_at("current.averageValue");
            }
            *flat = nested;
        });
    }
}

/// The annotation holds the internal type, whose names start with capitals.
fn internal_rules(rules: &Value, api: Api) -> String {
    if rules.is_null() {
        return "null".to_owned();
    }
    let policy = |it: &Value| {
        format!("{{\"Type\":{},\"Value\":{},\"PeriodSeconds\":{}}}", it["type"], it["value"], it["periodSeconds"])
    };
    format!(
        "{{\"StabilizationWindowSeconds\":{},\"SelectPolicy\":{},\"Policies\":[{}]{}}}",
        rules["stabilizationWindowSeconds"],
        rules["selectPolicy"],
        rules.list("policies").iter().map(policy).join(","),
        api.release.pick(Feature::AutoscalerToleranceField, ",\"Tolerance\":null", ""),
    )
}

fn lower_keys(value: Value) -> Value {
    let lowered =
        |key: &str| key.split_at_checked(1).map_or(key.into(), |(initial, rest)| initial.to_ascii_lowercase() + rest);
    let mut value = value.without_nulls();
    value.walk_mut(&mut |part| {
        if let Value::Object(members) = part {
            *members = members.iter().map(|(key, member)| (lowered(key), member.clone())).collect();
        }
    });
    value
}
