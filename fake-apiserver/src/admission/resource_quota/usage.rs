//! What an object uses of the things that a quota can limit.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::admission::prelude::*;
use crate::codec::Quantity;
use crate::kinds::pod::resources::{Amounts, amounts, peak};
use crate::kinds::storage::class_of;

pub(super) type Usage = BTreeMap<String, Quantity>;

const CLAIMS: &str = "persistentvolumeclaims";
const DEVICE_CLAIMS: &str = "resourceclaims.resource.k8s.io";
const PER_STORAGE_CLASS: &str = ".storageclass.storage.k8s.io/";
const PER_DEVICE_CLASS: &str = ".deviceclass.resource.k8s.io/devices";
const COMPUTE: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
/// The resources whose count has a name without `count/` too.
const SHORT_COUNTS: [&str; 6] =
    ["configmaps", CLAIMS, "replicationcontrollers", "resourcequotas", "secrets", "services"];

/// `pods`, or `deployments.apps`.
pub(super) fn name(resource: &Resource) -> String {
    if resource.group.is_empty() { resource.plural.clone() } else { format!("{}.{}", resource.plural, resource.group) }
}

/// Whether objects of the resource can use what a quota calls `limited`.
pub(super) fn counts_towards(resource: &Resource, limited: &str) -> bool {
    let name = name(resource);
    let requested = limited.strip_prefix("requests.");
    match name.as_str() {
        "events" | "events.events.k8s.io" | "bindings" => false,
        name if limited.strip_prefix("count/") == Some(name) || (limited == name && SHORT_COUNTS.contains(&name)) => {
            true
        }
        "pods" => {
            limited == "pods"
                || COMPUTE.contains(&requested.or(limited.strip_prefix("limits.")).unwrap_or(limited))
                || requested.unwrap_or(limited).starts_with("hugepages-")
                || requested.is_some_and(is_extended)
        }
        "services" => ["services.nodeports", "services.loadbalancers"].contains(&limited),
        CLAIMS => {
            [CLAIMS, "requests.storage"].contains(&limited.split_once(PER_STORAGE_CLASS).map_or(limited, |it| it.1))
        }
        DEVICE_CLAIMS => limited.ends_with(PER_DEVICE_CLASS),
        _ => false,
    }
}

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

pub(super) fn of(resource: &Resource, object: &Value, release: Release) -> Usage {
    let name = name(resource);
    let mut usage = match name.as_str() {
        "pods" if matches!(object.text("status.phase"), "Succeeded" | "Failed") => Usage::new(),
        "pods" => pod(object, release),
        "services" => service(&object["spec"]),
        CLAIMS => claim(object),
        DEVICE_CLAIMS => devices(object),
        _ => Usage::new(),
    };
    usage.insert(format!("count/{name}"), 1.into());
    usage.extend(SHORT_COUNTS.contains(&name.as_str()).then(|| (name, 1.into())));
    usage
}

fn pod(pod: &Value, release: Release) -> Usage {
    let mut spec = pod["spec"].clone();
    if release.has(Feature::InPlacePodVerticalScaling) {
        include_resizes_under_way(&mut spec, &pod["status"]);
    }
    let [requests, limits] = ["resources.requests", "resources.limits"].map(|path| {
        let mut total = peak(&spec, path);
        total.extend(amounts(spec.at(path)));
        // What has no limit gets none from the overhead.
        for (name, overhead) in amounts(&spec["overhead"]) {
            let own = total.get(name).cloned().unwrap_or_default();
            if path == "resources.requests" || !own.is_zero() {
                total.insert(name, own + overhead);
            }
        }
        total
    });
    compute(requests, limits)
}

/// A container counts with the greater of what it is to have and what it has.
fn include_resizes_under_way(spec: &mut Value, status: &Value) {
    for (list, statuses) in [("containers", "containerStatuses"), ("initContainers", "initContainerStatuses")] {
        for container in spec.list_mut(list) {
            let Some(actual) = status.list(statuses).iter().find(|it| it["name"] == container["name"]) else {
                continue;
            };
            for path in ["resources.requests", "resources.limits"] {
                for (name, amount) in members(actual.at(path)) {
                    if Quantity::of(amount) > Quantity::of(&container.at(path)[name]) {
                        container.place(path)[name] = amount.clone();
                    }
                }
            }
        }
    }
}

fn compute(requests: Amounts<'_>, limits: Amounts<'_>) -> Usage {
    let mut usage = Usage::from([("pods".to_owned(), 1.into())]);
    for (name, amount) in requests {
        usage.insert(format!("requests.{name}"), amount.clone());
        usage.extend((!is_extended(name)).then(|| (name.to_owned(), amount)));
    }
    let limits = limits.into_iter().filter(|(name, _)| COMPUTE.contains(name));
    usage.extend(limits.map(|(name, amount)| (format!("limits.{name}"), amount)));
    usage
}

/// Which containers leave out processor time or memory that is `limited`, in the words of the refusal.
pub(super) fn unspecified(resource: &Resource, pod: &Value, limited: &[&str]) -> Option<String> {
    let spec = &pod["spec"];
    if name(resource) != "pods" || spec.has("resources.requests") || spec.has("resources.limits") {
        return None;
    }
    let containers = spec.list("containers").iter().chain(spec.list("initContainers"));
    let given = |it: &'_ Value| compute(amounts(it.at("resources.requests")), amounts(it.at("resources.limits")));
    let required =
        limited.iter().filter(|name| ["cpu", "memory"].contains(&name.rsplit('.').next().unwrap_or_default()));
    let mut missing = required.filter_map(|name| {
        let lacking = containers.clone().filter(|container| !given(container).contains_key(*name));
        let lacking = Vec::from_iter(lacking.map(|container| container.text("name")).collect::<BTreeSet<_>>());
        (!lacking.is_empty()).then(|| format!("{name} for: {}", lacking.join(",")))
    });
    Some(missing.join("; ")).filter(|missing| !missing.is_empty())
}

fn service(spec: &Value) -> Usage {
    let ports = spec.list("ports").iter();
    let node_ports = match spec.text("type") {
        "LoadBalancer" if spec["allocateLoadBalancerNodePorts"] == false => {
            ports.filter(|it| it.has("nodePort")).count()
        }
        "LoadBalancer" | "NodePort" => ports.count(),
        _ => 0,
    };
    let counts = [("nodeports", node_ports as i64), ("loadbalancers", (spec["type"] == "LoadBalancer").into())];
    counts.into_iter().map(|(name, count)| (format!("services.{name}"), count.into())).collect()
}

fn claim(claim: &Value) -> Usage {
    let sizes = ["status.allocatedResources.storage", "spec.resources.requests.storage"];
    let size = sizes.map(|path| Quantity::of(claim.at(path))).into_iter().max().unwrap_or_default();
    let whole = Quantity::from(size.value());
    let size = if whole > size { whole } else { size };
    let mut usage = Usage::from([("requests.storage".to_owned(), size.clone())]);
    let class = class_of(claim);
    if !class.is_empty() {
        usage.insert(format!("{class}{PER_STORAGE_CLASS}{CLAIMS}"), 1.into());
        usage.insert(format!("{class}{PER_STORAGE_CLASS}requests.storage"), size);
    }
    usage
}

/// Of alternatives, each class counts with its largest. A request for all devices counts as the most that one can get.
fn devices(claim: &Value) -> Usage {
    let mut usage = Usage::new();
    for request in claim.list("spec.devices.requests") {
        let mut largest = BTreeMap::<_, i64>::new();
        for choice in request.list("firstAvailable").iter().chain(request.get("exactly")) {
            let count = if choice["allocationMode"] == "All" { 32 } else { choice.int("count").unwrap_or_default() };
            let most = largest.entry(choice.text("deviceClassName")).or_default();
            *most = count.max(*most);
        }
        for (class, count) in largest {
            let total = usage.entry(format!("{class}{PER_DEVICE_CLASS}")).or_default();
            *total = total.clone() + count.into();
        }
    }
    usage
}
