//! Resources that belong to the pod as a whole: its own requests and limits, its overhead, and its claims.

use super::resources::{self, can_overcommit, is_huge_pages, peak};
use crate::kinds::prelude::*;

fn is_for_pods(name: &str) -> bool {
    matches!(name, "cpu" | "memory") || is_huge_pages(name)
}

/// Completes a Pod's own resources from those of its containers.
pub(super) fn default(spec: &mut Value) {
    if is_zero(spec.at("resources.limits")) && is_zero(spec.at("resources.requests")) {
        return;
    }
    let mut own = spec["resources"].clone();
    let mut fill = |list: &str, name: &str, amount: Value| {
        if own[list][name].is_null() {
            own.place(list)[name] = amount;
        }
    };
    let mut limits = spec.at("resources.limits").clone();
    for (name, amount) in peak(spec, "resources.limits") {
        if is_huge_pages(name) && spec.at("resources.requests")[name].is_null() && limits[name].is_null() {
            limits[name] = amount.to_string().into();
        }
    }
    if !is_zero(&limits) {
        for (name, amount) in peak(spec, "resources.requests") {
            if is_for_pods(name) && can_overcommit(name) {
                fill("requests", name, amount.to_string().into());
            }
        }
    }
    for (name, limit) in members(&limits).filter(|(name, _)| is_for_pods(name)) {
        fill("limits", name, limit.clone());
        fill("requests", name, limit.clone());
    }
    spec.set("resources", own);
}

pub(super) fn validate(spec: &Check) {
    let Some(own) = spec.present("resources") else { return };
    if spec.text("os.name") == "windows" {
        return own.forbidden("may not be set for a windows pod");
    }
    own.at("claims").forbid_if(own.at("claims").was_sent(), "claims may not be set for Resources at pod-level");
    resources::validate(&own, pod_resource, spec.list("resourceClaims"));
    for (list, counts) in [("requests", (|_| true) as fn(&str) -> bool), ("limits", is_huge_pages)] {
        let own = own.at(list);
        for (name, needed) in peak(spec, &format!("resources.{list}")) {
            let amount = own.key(name);
            if counts(name) && amount.is_set() && needed > Quantity::of(&amount) {
                amount.invalid(format!("must be greater than or equal to aggregate container {list} of {needed}"));
            }
        }
    }
    let containers = own.at("containers");
    for (index, container) in spec.list("containers").iter().enumerate() {
        for (name, limit) in members(container.at("resources.limits")) {
            let most = &own["limits"][name];
            if !most.is_null() && Quantity::of(limit) > Quantity::of(most) {
                let why = format!("must be less than or equal to pod limits of {}", most.text(""));
                containers.index(index).key(name).at("limits").invalid_as(limit.clone(), why);
            }
        }
    }
}

fn pod_resource(name: &str, amount: &Check) {
    if amount.passes(|| quantities::validate_name(name, amount)) && !is_for_pods(name) {
        amount.unsupported(name, &["cpu", "hugepages-", "memory"]);
    }
}

pub(crate) fn overhead(overhead: &Check) {
    resources::validate(
        &overhead.holding(&json!({"limits": overhead.value})),
        quantities::validate_container_name,
        &[],
    );
}

/// `resourceClaims`.
pub(super) fn claims(claims: &Check) {
    const SOURCES: [&str; 2] = ["resourceClaimName", "resourceClaimTemplateName"];
    let mut taken = HashSet::new();
    for claim in claims.items() {
        let name = claim.at("name");
        if taken.contains(name.str()) {
            name.duplicate(name.str());
        } else if name.require() {
            name.conforms(names::dns_label);
            taken.insert(name.str().to_owned());
        }
        let invalid = |why| claim.invalid_as(go::shown(&claim, "core.v1.PodResourceClaim"), why);
        match SOURCES.map(|source| claim.has(source)) {
            [true, true] => {
                invalid("at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified")
            }
            [false, false] => invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`"),
            _ => {}
        }
        for source in SOURCES {
            claim.at(source).obey(&[IfSet, Text(names::dns_subdomain)]);
        }
    }
}
