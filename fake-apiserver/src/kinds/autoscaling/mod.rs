//! HorizontalPodAutoscaler. The rules are written for the shape of `v2`.

pub(super) mod scale;
mod validation;
mod versions;

use super::print::plain;
use crate::kinds::prelude::*;

pub(super) const AUTOSCALER: Kind = Kind {
    strategy: Strategy { converts_lossily: true, ..Strategy::USUAL },
    default,
    convert,
    prepare,
    create: &[subdomain_metadata, validation::spec],
    update: &[metadata_update, validation::spec],
    subresource: &[metadata_update, validation::status],
    columns: &[
        NAME,
        column("Reference", Cell::From(reference)),
        column("Targets", Cell::Versioned(|autoscaler, api, _| targets(autoscaler, api).into())),
        column("MinPods", Cell::From(|autoscaler| plain(autoscaler.at("spec.minReplicas")))),
        column("MaxPods", Cell::Number("spec.maxReplicas")),
        column("Replicas", Cell::Number("status.currentReplicas")),
        AGE,
    ],
    ..Kind::PLAIN
};

/// Each type of metric with the field that describes it, in the order in which the real server looks for them.
const SOURCES: [(&str, &str); 5] = [
    ("Object", "object"),
    ("External", "external"),
    ("Pods", "pods"),
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
];

fn convert(autoscaler: &mut Value, from: Api, to: Api) {
    versions::to_latest(autoscaler, from);
    if from.resource.version == "v1" {
        autoscaler.fill_zero("spec.metrics", [versions::cpu_target(80)]);
    }
    versions::from_latest(autoscaler, to);
}

fn default(autoscaler: &mut Value, api: Api) {
    versions::to_latest(autoscaler, api);
    let spec = autoscaler.place("spec").fill("minReplicas", 1).fill_zero("metrics", [versions::cpu_target(80)]);
    spec.each("behavior", |behavior| {
        let policy = |kind, value| json!({"type": kind, "value": value, "periodSeconds": 15});
        behavior
            .fill("scaleUp.stabilizationWindowSeconds", 0)
            .fill("scaleUp.selectPolicy", "Max")
            .fill("scaleUp.policies", [policy("Pods", 4), policy("Percent", 100)])
            .fill("scaleDown.selectPolicy", "Max")
            .fill("scaleDown.policies", [policy("Percent", 100)]);
    });
    versions::from_latest(autoscaler, api);
}

/// In the older versions parts of `spec` and of `status` are annotations, which are kept as the fields would be.
fn prepare(autoscaler: &mut Value, write: &Write) -> Result<(), Status> {
    versions::to_latest(autoscaler, write.api);
    // An empty list of policies takes no default.
    for path in ["spec.behavior.scaleUp.policies", "spec.behavior.scaleDown.policies"] {
        if write.unwritten.at(path).as_array().is_some_and(Vec::is_empty) {
            autoscaler.remove_at(path);
        }
    }
    let kept = if write.subresource.is_none() { "status" } else { "spec" };
    match write.old {
        Some(old) => _ = autoscaler.copy_from(&versions::latest(old, write.api), kept),
        None => ["status.conditions", "status.currentMetrics"].iter().for_each(|path| _ = autoscaler.remove_at(path)),
    }
    write.api.drop_disabled_fields(autoscaler);
    versions::from_latest(autoscaler, write.api);
    Ok(())
}

fn reference(autoscaler: &Value) -> String {
    format!("{}/{}", autoscaler.text("spec.scaleTargetRef.kind"), autoscaler.text("spec.scaleTargetRef.name"))
}

/// The current value and the target of the first two metrics.
fn targets(autoscaler: &Value, api: Api) -> String {
    let autoscaler = versions::latest(autoscaler, api);
    let metrics = autoscaler.list("spec.metrics");
    let mut shown = metrics.iter().take(2).enumerate().map(|(index, metric)| {
        let Some((_, field)) = SOURCES.iter().find(|(kind, _)| metric["type"] == *kind) else {
            return "<unknown type>".to_owned();
        };
        let (source, status) = (&metric[field], &autoscaler["status"]["currentMetrics"][index][field]);
        let (measure, unit, note) = match (*field, source.has("target.averageValue")) {
            ("object" | "external", true) => ("averageValue", "", " (avg)"),
            ("object" | "external", false) => ("value", "", ""),
            (_, true) => ("averageValue", "", ""),
            (_, false) => ("averageUtilization", "%", ""),
        };
        let amount = |of: &Value, missing: &str| of.get(measure).map_or(missing.to_owned(), |it| plain(it) + unit);
        let name = source["name"]
            .as_str()
            .filter(|_| api.release.has(Feature::MetricNameInTargetsColumn))
            .map(|name| format!("{name}: "));
        let (current, target) = (amount(&status["current"], "<unknown>"), amount(&source["target"], "<auto>"));
        format!("{}{current}/{target}{note}", name.unwrap_or_default())
    });
    let shown = or(shown.join(", "), NONE);
    if metrics.len() > 2 { format!("{shown} + {} more...", metrics.len() - 2) } else { shown }
}
