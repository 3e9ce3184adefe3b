//! The `resize` subresource, which changes the CPU and memory of a running Pod.

use super::annotations::MIRROR;
use super::{equivalent, is_sidecar, resources};
use crate::kinds::prelude::*;

const LISTS: [&str; 2] = ["containers", "initContainers"];

/// Undoes every change to the spec but those to containers' resources. Validation refuses other sets of containers.
pub(super) fn keep_the_rest(pod: &mut Value, old: &Value) {
    let (sent, mut kept) = (&pod["spec"], old["spec"].clone());
    for list in LISTS {
        if sent.list(list).len() != kept.list(list).len() {
            kept.copy_from(sent, list);
        }
        for (container, sent) in kept.list_mut(list).iter_mut().zip(sent.list(list)) {
            container.copy_from(sent, "name").copy_from(sent, "resources").copy_from(sent, "resizePolicy");
        }
    }
    pod.set("spec", kept);
}

pub(super) fn validate(spec: &Check, old_pod: &Value) {
    let old = &old_pod["spec"];
    let whole = spec.rooted("[]");
    if !old_pod.at("metadata.annotations")[MIRROR].is_null() {
        return whole.forbidden("static pods cannot be resized");
    } else if old.text("os.name") == "windows" {
        return whole.forbidden("windows pods cannot be resized");
    } else if !is_zero(old.at("resources.limits")) || !is_zero(old.at("resources.requests")) {
        return spec.forbidden("pods with pod-level resources cannot be resized");
    }
    let qos_class = old_pod.text("status.qosClass");
    if qos_class != resources::qos_class(spec, spec.release()) {
        spec.invalid_as(qos_class, "Pod QOS Class may not change as a result of resizing");
    }
    let running = old_pod.list("status.containerStatuses").iter().find(|status| status.has("state.running"));
    if running.is_some_and(|status| !status.has("resources")) {
        spec.forbidden("Pod running on node without support for resize");
    }
    if !spec.passes(|| LISTS.into_iter().for_each(|list| same_containers(spec, old, list))) {
        return;
    }
    for list in LISTS {
        for (container, old) in spec.at(list).items().zip(old.list(list)) {
            if list == "containers" || is_sidecar(&container) {
                nothing_removed(&container.at("resources"), &old["resources"]);
            }
        }
    }
    for list in LISTS {
        for (container, old) in spec.list(list).iter().zip(old.list(list)) {
            if list == "initContainers"
                && !is_sidecar(container)
                && !equivalent(&container["resources"], &old["resources"])
            {
                spec.forbidden("resources for non-sidecar init containers are immutable");
            } else if !equivalent(&unresizable(&container["resources"]), &unresizable(&old["resources"])) {
                let what = if list == "containers" { "" } else { " for sidecar containers" };
                spec.forbidden(format!("only cpu and memory resources{what} are mutable"));
            }
        }
    }
}

fn same_containers(spec: &Check, old: &Value, list: &str) {
    let (containers, old) = (spec.at(list), old.list(list));
    if containers.list("").len() != old.len() {
        return containers.forbidden(format!("{list} may not be added or removed on resize"));
    }
    for (container, _) in containers.items().zip(old).filter(|(new, old)| new["name"] != old["name"]) {
        container.at("name").forbidden(format!("{list} may not be renamed or reordered on resize"));
    }
}

fn nothing_removed(resources: &Check, old: &Value) {
    for list in ["requests", "limits"] {
        if members(&old[list]).any(|(name, _)| resources[list][name].is_null()) {
            resources.at(list).forbidden(format!("resource {list} cannot be removed"));
        }
    }
}

fn unresizable(resources: &Value) -> Value {
    let mut rest = resources.clone();
    for list in ["requests", "limits"] {
        let others = members(&resources[list]).filter(|(name, _)| !matches!(*name, "cpu" | "memory"));
        rest.set(list, others.map(|(name, amount)| (name, amount.clone())).collect::<Value>());
    }
    rest
}
