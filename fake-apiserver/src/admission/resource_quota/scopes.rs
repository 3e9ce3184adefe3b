//! Which objects a quota's scopes include.

use super::usage;
use crate::admission::prelude::*;

/// A quota with a scope includes only objects of the kind that the scope is about.
pub(super) fn include(quota: &Value, resource: &Resource, object: &Value) -> bool {
    let plain = quota.texts("spec.scopes").map(|scope| (scope, "Exists", &Value::Null));
    let selected = quota.list("spec.scopeSelector.matchExpressions").iter();
    let selected = selected.map(|it| (it.text("scopeName"), it.text("operator"), &it["values"]));
    plain.chain(selected).all(|(scope, operator, values)| {
        let by_class = |paths: &[&str]| selects(operator, values, paths.iter().map(|path| object.text(path)));
        match (usage::name(resource).as_str(), scope) {
            ("pods", "Terminating") => object.has("spec.activeDeadlineSeconds"),
            ("pods", "NotTerminating") => !object.has("spec.activeDeadlineSeconds"),
            ("pods", "BestEffort") => object.text("status.qosClass") == "BestEffort",
            ("pods", "NotBestEffort") => object.text("status.qosClass") != "BestEffort",
            ("pods", "PriorityClass") => by_class(&["spec.priorityClassName"]),
            ("pods", "CrossNamespacePodAffinity") => looks_at_other_namespaces(object.at("spec.affinity")),
            ("persistentvolumeclaims", "VolumeAttributesClass") => by_class(&[
                "spec.volumeAttributesClassName",
                "status.currentVolumeAttributesClassName",
                "status.modifyVolumeStatus.targetVolumeAttributesClassName",
            ]),
            _ => false,
        }
    })
}

/// Whether any of an object's classes, or its having none, meets a requirement.
fn selects<'a>(operator: &str, values: &Value, classes: impl Iterator<Item = &'a str>) -> bool {
    let classes: Vec<_> = classes.filter(|class| !class.is_empty()).collect();
    let is_listed = |class: &&str| values.texts("").any(|value| value == *class);
    match operator {
        "Exists" => !classes.is_empty(),
        "In" => classes.iter().any(is_listed),
        "NotIn" => classes.is_empty() || !classes.iter().all(is_listed),
        _ => classes.is_empty(),
    }
}

fn looks_at_other_namespaces(affinity: &Value) -> bool {
    let mut terms = [&affinity["podAffinity"], &affinity["podAntiAffinity"]].into_iter().flat_map(|rules| {
        let preferred = rules.list("preferredDuringSchedulingIgnoredDuringExecution").iter();
        preferred.map(|it| &it["podAffinityTerm"]).chain(rules.list("requiredDuringSchedulingIgnoredDuringExecution"))
    });
    terms.any(|term| !term.list("namespaces").is_empty() || term.has("namespaceSelector"))
}
