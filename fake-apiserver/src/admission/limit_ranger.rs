//! LimitRanger: the defaults and bounds that a namespace's LimitRanges put on Pods and claims.

use std::cmp::Ordering;

use crate::admission::prelude::*;
use crate::codec::Quantity;
use crate::kinds::pod::resources::{Amounts, amounts, peak};
use crate::rules::aggregate;

pub(super) const HOOKS: &[Hook] = &[
    Hook::Mutating(PODS, &[Create], default),
    Hook::Validating(PODS, &[Create, UpdateOf(Subresource::Resize)], |pod, write| enforce(pod, write, pod_breaches)),
    Hook::Validating(VOLUME_CLAIMS, &[Create, Update], |claim, write| enforce(claim, write, claim_breaches)),
];

fn ranges<'a>(object: &Value, write: &Write<'a>) -> Vec<&'a Value> {
    write.cluster.list("", "limitranges", object.text("metadata.namespace"))
}

fn default(pod: &mut Value, write: &Write) -> Result<(), Status> {
    for range in ranges(pod, write) {
        let mut notes = Vec::new();
        for (list, called) in [("containers", "container"), ("initContainers", "init container")] {
            for container in pod.place("spec").list_mut(list) {
                for (target, source, what) in
                    [("requests", "defaultRequest", "request"), ("limits", "default", "limit")]
                {
                    let filled = fill(container.place("resources"), target, range, source);
                    if !filled.is_empty() {
                        notes.push(format!("{} {what} for {called} {}", filled.join(", "), container.text("name")));
                    }
                }
            }
        }
        if !notes.is_empty() {
            let note = format!("LimitRanger plugin set: {}", notes.join("; "));
            pod.place("metadata.annotations")["kubernetes.io/limit-ranger"] = note.into();
        }
    }
    Ok(())
}

/// Returns the names of the resources that it filled in. Of a range's items, the last wins.
fn fill<'a>(resources: &mut Value, target: &str, range: &'a Value, source: &str) -> Vec<&'a str> {
    let items = range.list("spec.limits").iter().rev().filter(|item| item["type"] == "Container");
    let mut filled = Vec::new();
    for (name, amount) in items.flat_map(|item| members(&item[source])) {
        if resources[target][name].is_null() {
            resources.place(target)[name] = amount.clone();
            filled.push(name);
        }
    }
    filled.sort_unstable();
    filled
}

/// Holds the object against each item of each range. One that is being deleted is let go.
fn enforce(object: &Value, write: &Write, breaches: fn(&Value, &Value) -> Vec<String>) -> Result<(), Status> {
    for range in ranges(object, write).into_iter().filter(|_| !old(write).has("metadata.deletionTimestamp")) {
        let found: Vec<_> = range.list("spec.limits").iter().flat_map(|item| breaches(item, &object["spec"])).collect();
        if !found.is_empty() {
            return Err(forbidden(object, write, &aggregate(found)));
        }
    }
    Ok(())
}

fn pod_breaches(item: &Value, spec: &Value) -> Vec<String> {
    let containers = spec.list("containers").iter().chain(spec.list("initContainers"));
    let of_pod = |path| peak(spec, path).into_iter().chain(amounts(spec.at(path))).collect();
    match item.text("type") {
        "Container" => containers
            .flat_map(|one| {
                breaches(item, &amounts(one.at("resources.requests")), &amounts(one.at("resources.limits")))
            })
            .collect(),
        "Pod" => breaches(item, &of_pod("resources.requests"), &of_pod("resources.limits")),
        _ => Vec::new(),
    }
}

/// Only requests count, for the maximum too.
fn claim_breaches(item: &Value, spec: &Value) -> Vec<String> {
    let (requests, mut found) = (amounts(spec.at("resources.requests")), Vec::new());
    for (list, word, beyond) in [("min", "minimum", Ordering::Less), ("max", "maximum", Ordering::Greater)] {
        for (name, limit) in amounts(&item[list]).into_iter().filter(|_| item["type"] == "PersistentVolumeClaim") {
            let tail = bound(&[("request", requests.get(name))], |amount| amount.cmp(&limit) == beyond);
            found.extend(tail.map(|tail| format!("{word} {name} usage per PersistentVolumeClaim is {limit}{tail}")));
        }
    }
    found
}

fn breaches(item: &Value, requests: &Amounts<'_>, limits: &Amounts<'_>) -> Vec<String> {
    let per = item.text("type");
    let mut found = Vec::new();
    for (name, least) in amounts(&item["min"]) {
        let tail = bound(&[("request", requests.get(name)), ("limit", limits.get(name))], |amount| *amount < least);
        found.extend(tail.map(|tail| format!("minimum {name} usage per {per} is {least}{tail}")));
    }
    for (name, most) in amounts(&item["max"]) {
        let tail = bound(&[("limit", limits.get(name)), ("request", requests.get(name))], |amount| *amount > most);
        found.extend(tail.map(|tail| format!("maximum {name} usage per {per} is {most}{tail}")));
    }
    for (name, most) in amounts(&item["maxLimitRequestRatio"]) {
        let [request, limit] =
            [requests, limits].map(|list| list.get(name).map_or(0.0, |amount| amount.milli() as f64));
        let tail = match () {
            () if request == 0.0 => "no request is specified or request is 0".to_owned(),
            () if limit == 0.0 => "no limit is specified or limit is 0".to_owned(),
            () if limit / request * 1000.0 > most.milli() as f64 => format!("provided ratio is {:.6}", limit / request),
            () => continue,
        };
        found.push(format!("{name} max limit to request ratio per {per} is {most}, but {tail}"));
    }
    found
}

/// How the message about a bound ends, if it is broken. The first amount must be there.
fn bound(amounts: &[(&str, Option<&Quantity>)], is_beyond: impl Fn(&Quantity) -> bool) -> Option<String> {
    if let [(what, None), ..] = amounts {
        return Some(format!(".  No {what} is specified"));
    }
    amounts.iter().find_map(|(what, amount)| {
        amount.filter(|amount| is_beyond(amount)).map(|amount| format!(", but {what} is {amount}"))
    })
}
