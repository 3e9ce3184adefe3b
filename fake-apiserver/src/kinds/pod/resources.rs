//! Requests and limits.

use std::collections::BTreeMap;

use super::is_sidecar;
use crate::kinds::prelude::*;
use crate::rules::CauseType;

/// Amounts by resource name.
pub(crate) type Amounts<'a> = BTreeMap<&'a str, Quantity>;

pub(super) fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

pub(crate) fn can_overcommit(name: &str) -> bool {
    quantities::is_native(name) && !is_huge_pages(name)
}

/// `claims` are the pod's `resourceClaims`.
pub(super) fn validate(resources: &Check, check_name: fn(&str, &Check), claims: &[Value]) {
    if resources.is_zero() {
        return;
    }
    let (limits, requests) = (resources.at("limits"), resources.at("requests"));
    for (name, limit) in limits.entries() {
        check_name(name, &limit);
        quantities::validate_amount(name, &limit);
        whole_pages(name, &limit);
    }
    for (name, request) in requests.entries() {
        check_name(name, &request);
        quantities::validate_amount(name, &request);
        let limit = &limits[name];
        let order = Quantity::of(&request).cmp(&Quantity::of(limit));
        let names_limit = requests.release().has(Feature::LimitInRequestErrors);
        let of = || if names_limit { format!(" of {}", limit.text("")) } else { String::new() };
        match (limit.is_null(), can_overcommit(name)) {
            (true, false) => limits.required("Limit must be set for non overcommitable resources"),
            (false, false) if order.is_ne() => {
                requests.invalid_as(request.str(), format!("must be equal to {name} limit{}", of()));
            }
            (false, true) if order.is_gt() => {
                requests.invalid_as(request.str(), format!("must be less than or equal to {name} limit{}", of()));
            }
            _ => {}
        }
        whole_pages(name, &request);
    }
    let named = || members(&limits).chain(members(&requests)).map(|(name, _)| name);
    if named().any(is_huge_pages) && !named().any(|name| matches!(name, "cpu" | "memory")) {
        resources.forbidden("HugePages require cpu or memory");
    }
    claim_uses(&resources.at("claims"), claims);
}

fn whole_pages(name: &str, amount: &Check) {
    let Some(size) = name.strip_prefix("hugepages-").filter(|_| amount.release().has(Feature::WholeHugePages)) else {
        return;
    };
    let size = Quantity::parse(size).map(|size| size.milli()).ok().filter(|size| *size > 0 && size % 1000 == 0);
    let bytes = Quantity::of(amount).milli().saturating_add(999) / 1000;
    if Quantity::of(amount).is_negative() || size.is_none_or(|size| bytes % (size / 1000) != 0) {
        amount.invalid(format!("{} is not positive integer multiple of {name}", amount.str()));
    }
}

fn claim_uses(uses: &Check, claims: &[Value]) {
    let mut taken: HashSet<(&str, &str)> = HashSet::new();
    for (value, used) in uses.value.list("").iter().zip(uses.items()) {
        let (name, request) = (value.text("name"), value.text("request"));
        if name.is_empty() {
            used.required("");
            continue;
        }
        if taken.contains(&(name, "")) {
            used.duplicate(name);
        } else {
            used.at("request").obey(&[IfGiven, Text(names::dns_label)]);
            if taken.contains(&(name, request)) {
                used.duplicate(format!("{name}/{request}"));
            } else if request.is_empty() && taken.iter().any(|(other, _)| *other == name) {
                used.duplicate(name);
            }
            taken.insert((name, request));
        }
        if !claims.iter().any(|claim| claim.text("name") == name) {
            let known = claims.iter().filter_map(|claim| claim.given("name")).sorted().dedup().join(", ");
            let listed = if known.is_empty() { " which is empty" } else { ": " };
            let why = format!("must be one of the names in pod.spec.resourceClaims{listed}{known}");
            used.report(CauseType::NotFound, name, why);
        }
    }
}

pub(crate) fn amounts(list: &Value) -> Amounts<'_> {
    members(list).map(|(name, amount)| (name, Quantity::of(amount))).collect()
}

pub(super) fn add<'a>(total: &mut Amounts<'a>, more: Amounts<'a>) {
    for (name, amount) in more {
        let sum = if let Some(before) = total.remove(name) { before + amount } else { amount };
        total.insert(name, sum);
    }
}

/// The most that a pod's containers have under `path` at any one time.
pub(crate) fn peak<'a>(spec: &'a Value, path: &str) -> Amounts<'a> {
    let (mut running, mut sidecars, mut stages) = (Amounts::new(), Amounts::new(), Vec::new());
    for container in spec.list("containers") {
        add(&mut running, amounts(container.at(path)));
    }
    for container in spec.list("initContainers") {
        let mut stage = amounts(container.at(path));
        add(&mut stage, sidecars.clone());
        if is_sidecar(container) {
            add(&mut running, amounts(container.at(path)));
            sidecars = stage.clone();
        }
        stages.push(stage);
    }
    for (name, amount) in stages.into_iter().flatten() {
        if running.get(name).is_none_or(|most| amount > *most) {
            running.insert(name, amount);
        }
    }
    running
}

/// The quality of service that a spec earns.
pub(super) fn qos_class(spec: &Value, release: Release) -> &'static str {
    const COUNTED: [&str; 2] = ["cpu", "memory"];
    let counted = |list| {
        let mut amounts = amounts(list);
        amounts.retain(|name, amount| COUNTED.contains(name) && !amount.is_zero() && !amount.is_negative());
        amounts
    };
    let containers = spec.list("containers").iter().chain(spec.list("initContainers"));
    let has_own = release.has(Feature::PodLevelResources) && spec.has("resources");
    let holders: Vec<&Value> = if has_own { vec![spec] } else { containers.collect() };
    let (mut requests, mut limits, mut all_limited) = (Amounts::new(), Amounts::new(), true);
    for holder in holders {
        let own_limits = counted(holder.at("resources.limits"));
        all_limited &= own_limits.len() == COUNTED.len();
        add(&mut limits, own_limits);
        add(&mut requests, counted(holder.at("resources.requests")));
    }
    match () {
        () if requests.is_empty() && limits.is_empty() => "BestEffort",
        () if all_limited && requests.iter().cmp(&limits).is_eq() => "Guaranteed",
        () => "Burstable",
    }
}
