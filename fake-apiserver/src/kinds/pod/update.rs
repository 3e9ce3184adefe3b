//! The few changes that a Pod allows.

use super::affinity::REQUIRED;
use super::annotations::{APP_ARMOR, MIRROR};
use super::{containers, equivalent, scheduling};
use crate::kinds::prelude::*;

pub(super) fn annotations(pod: &Check, write: &Write) {
    let (new, old) = (pod.at("metadata.annotations"), old(write).at("metadata.annotations"));
    let fixed = |key: &str| match key {
        MIRROR => Some("mirror pod annotation"),
        _ => key.starts_with(APP_ARMOR).then_some("AppArmor annotations"),
    };
    for (key, _) in members(old).filter(|(key, value)| new[key] != **value) {
        fixed(key).into_iter().for_each(|what| new.key(key).forbidden(format!("may not remove or update {what}")));
    }
    for (key, added) in new.entries().filter(|(key, _)| old[key].is_null()) {
        fixed(key).into_iter().for_each(|what| added.forbidden(format!("may not add {what}")));
    }
    super::annotations::validate(&new, &pod["spec"]);
}

pub(super) fn spec(pod: &Check, write: &Write) {
    let (spec, old) = (&pod.at("spec"), &old(write)["spec"]);

    // The new spec, with each change that is allowed undone.
    let mut undone = spec.value.clone();
    for list in ["containers", "initContainers"] {
        if spec.list(list).len() != old.list(list).len() {
            return spec.at(list).forbidden("pod updates may not add or remove containers");
        }
        for container in spec.at(list).items() {
            container.at("image").require();
            containers::trimmed_image(&container);
        }
        undone.list_mut(list).iter_mut().zip(old.list(list)).for_each(|(new, old)| _ = new.copy_from(old, "image"));
    }
    let deadline = spec.at("activeDeadlineSeconds");
    match (deadline.as_i64(), old.int("activeDeadlineSeconds")) {
        (Some(..0 | 0x8000_0000..), _) => return deadline.between(0, i32::MAX.into()),
        (Some(new), Some(old)) if new > old => return deadline.invalid("must be less than or equal to previous value"),
        (None, Some(_)) => deadline.invalid("must not update from a positive integer to nil value"),
        _ => {}
    }
    tolerations(&spec.at("tolerations"), old.list("tolerations"));
    for gate in spec.at("schedulingGates").items().filter(|gate| !old.list("schedulingGates").contains(gate.value)) {
        gate.at("name")
            .forbidden(format!("only deletion is allowed, but found new scheduling gate '{}'", gate.text("name")));
    }
    for path in ["activeDeadlineSeconds", "tolerations", "schedulingGates"] {
        undone.copy_from(old, path);
    }
    if old.has("schedulingGates") {
        narrowed_placement(spec, old);
        undo_placement(&mut undone, old);
    }
    if spec.release().has(Feature::QosFixedOnUpdate) {
        let [new, before] = [spec.value, old].map(|it| super::resources::qos_class(it, spec.release()));
        let stated = pod.text("status.qosClass");
        if !equivalent(spec, old) && new != if stated.is_empty() { before } else { stated } {
            pod.at("metadata").invalid_as(stated, "Pod QoS is immutable");
        }
    }
    if !equivalent(&undone, old) {
        let mut undone = spec.restored(undone);
        undone.copy_from(old, "tolerations").copy_from(old, "schedulingGates");
        if !old.has("initContainers") {
            undone.remove_at("initContainers");
        }
        spec.forbidden(format!(
            "pod updates may not change fields other than {}\n{}",
            updatable(spec),
            go::difference(spec.release(), "core.v1.PodSpec", old, &undone)
        ));
    }
}

fn updatable(spec: &Check) -> &'static str {
    if spec.release().lacks(Feature::NegativeGracePeriodDefault) {
        return "`spec.containers[*].image`, `spec.initContainers[*].image`, `spec.activeDeadlineSeconds` or \
                `spec.tolerations` (only additions to existing tolerations)";
    }
    "`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only \
     additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was \
     previously negative)"
}

fn tolerations(new: &Check, old: &[Value]) {
    let fixed = ["key", "operator", "value", "effect"];
    let is_kept = |old: &Value| new.list("").iter().any(|new| fixed.iter().all(|field| new[field] == old[field]));
    if !old.iter().all(is_kept) {
        return new.forbidden("existing toleration can not be modified except its tolerationSeconds");
    }
    new.items().for_each(|toleration| scheduling::toleration(&toleration));
}

/// Until its scheduling gates are gone, a Pod may be confined to fewer nodes.
fn narrowed_placement(spec: &Check, old: &Value) {
    let selector = spec.at("nodeSelector");
    if members(&old["nodeSelector"]).any(|(label, value)| selector[label] != *value) {
        let why = "only additions to spec.nodeSelector are allowed (no mutations or deletions)";
        selector.invalid_as(go::labels(&selector), why);
    }
    let path = format!("affinity.nodeAffinity.{REQUIRED}.nodeSelectorTerms");
    let (terms, old_terms) = (spec.at(&path), old.list(&path));
    let refuse = |field: &Check, why| field.invalid_as(go::shown(field, "core.v1.NodeSelectorTerm"), why);
    if !old_terms.is_empty() && old_terms.len() != terms.list("").len() {
        return refuse(&terms, "no additions/deletions to non-empty NodeSelectorTerms list are allowed");
    }
    for (term, old) in terms.items().zip(old_terms) {
        if !["matchExpressions", "matchFields"].iter().all(|list| term.list(list).starts_with(old.list(list))) {
            refuse(&term, "only additions are allowed (no mutations or deletions)");
        }
    }
}

fn undo_placement(spec: &mut Value, old: &Value) {
    spec.copy_from(old, "nodeSelector");
    if spec.at("affinity.nodeAffinity") != old.at("affinity.nodeAffinity") {
        spec.copy_from(old, "affinity.nodeAffinity");
        if !old.has("affinity") && crate::rules::is_zero(&spec["affinity"]) {
            spec.remove_at("affinity");
        }
    }
}

/// Ephemeral containers can only be added.
pub(super) fn ephemeral_containers(new: &Check, old: &Value) {
    if !old.at("metadata.annotations")[MIRROR].is_null() {
        return new.rooted("[]").forbidden("static pods do not support ephemeral containers");
    }
    for old in old.list("spec.ephemeralContainers") {
        let refuse =
            |what: String| new.forbidden(format!("existing ephemeral containers {} may not be {what}", old["name"]));
        match new.list("").iter().rfind(|new| new["name"] == old["name"]) {
            None => refuse("removed\n".to_owned()),
            Some(changed) if !equivalent(changed, old) => {
                let difference = go::difference(new.release(), "core.v1.EphemeralContainer", old, changed);
                refuse(format!("changed\n{difference}"));
            }
            Some(_) => {}
        }
    }
}
