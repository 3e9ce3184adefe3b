//! The defaults and bounds that a namespace's LimitRanges put on Pods.

use serde_json::Value;

use crate::codec::Quantity;
use crate::kinds::pod::resources::{Amounts, amounts, peak};
use crate::kinds::pod::rule::members;
use crate::rules::{Edit, Write, aggregate};

fn ranges<'a>(pod: &Value, write: &Write<'a>) -> Vec<&'a Value> {
    write.cluster.list("", "limitranges", pod.text("metadata.namespace"))
}

pub(super) fn default(pod: &mut Value, write: &Write<'_>) {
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

pub(super) fn enforce(pod: &Value, write: &Write<'_>) -> Result<(), String> {
    let spec = &pod["spec"];
    for range in ranges(pod, write) {
        let mut faults = Vec::new();
        for item in range.list("spec.limits") {
            if item["type"] == "Container" {
                for container in spec.list("containers").iter().chain(spec.list("initContainers")) {
                    let [requests, limits] =
                        ["resources.requests", "resources.limits"].map(|path| amounts(container.at(path)));
                    faults.extend(breaches(item, &requests, &limits));
                }
            } else if item["type"] == "Pod" {
                let [requests, limits] = ["resources.requests", "resources.limits"].map(|path| {
                    let mut total = peak(spec, path);
                    total.extend(amounts(spec.at(path)));
                    total
                });
                faults.extend(breaches(item, &requests, &limits));
            }
        }
        if !faults.is_empty() {
            return Err(aggregate(faults));
        }
    }
    Ok(())
}

fn breaches(item: &Value, requests: &Amounts<'_>, limits: &Amounts<'_>) -> Vec<String> {
    let per = item.text("type");
    let mut found = Vec::new();
    for (name, least) in amounts(&item["min"]) {
        let tail = bound([("request", requests.get(name)), ("limit", limits.get(name))], |amount| *amount < least);
        found.extend(tail.map(|tail| format!("minimum {name} usage per {per} is {least}{tail}")));
    }
    for (name, most) in amounts(&item["max"]) {
        let tail = bound([("limit", limits.get(name)), ("request", requests.get(name))], |amount| *amount > most);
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
fn bound(amounts: [(&str, Option<&Quantity>); 2], is_beyond: impl Fn(&Quantity) -> bool) -> Option<String> {
    if let [(what, None), _] = amounts {
        return Some(format!(".  No {what} is specified"));
    }
    amounts.into_iter().find_map(|(what, amount)| {
        amount.filter(|amount| is_beyond(amount)).map(|amount| format!(", but {what} is {amount}"))
    })
}
