//! Node.

use std::collections::BTreeSet;

use crate::kinds::go::shown;
use crate::kinds::network::address;
use crate::kinds::prelude::*;
use crate::rules::CauseType;

const UNKNOWN: &str = "<unknown>";

pub(in crate::kinds) const NODE: Kind = Kind {
    // A node registers itself with its status.
    strategy: Strategy { resets_status: false, ..Strategy::USUAL },
    default,
    prepare,
    create: &[subdomain_metadata, contents],
    update: &[subdomain_metadata, contents, metadata_update, change],
    subresource: &[metadata_update, annotated_taints, resources, change, own_taints],
    selectable: &["spec.unschedulable"],
    select: |node, field, _| (field == "spec.unschedulable").then(|| Ok(node.flag(field).to_string())),
    columns: &[
        NAME,
        column("Status", Cell::From(readiness)),
        column("Roles", Cell::From(roles)),
        AGE,
        column("Version", Cell::Text("status.nodeInfo.kubeletVersion")),
        column("Internal-IP", Cell::From(|node| first_address(node, "InternalIP"))).wide(),
        column("External-IP", Cell::From(|node| first_address(node, "ExternalIP"))).wide(),
        column("OS-Image", Cell::From(|node| info(node, "osImage"))).wide(),
        column("Kernel-Version", Cell::From(|node| info(node, "kernelVersion"))).wide(),
        column("Container-Runtime", Cell::From(|node| info(node, "containerRuntimeVersion"))).wide(),
    ],
    ..Kind::PLAIN
};

fn default(node: &mut Value, api: Api) {
    if let Some(capacity) = node["status"].get("capacity").cloned() {
        node.fill("status.allocatable", capacity);
    }
    quantities::round(node, &["status.capacity", "status.allocatable"]);
    // Where the single range and the list disagree, the single one wins.
    let spec = node.place("spec");
    match (spec.get("podCIDR").cloned(), spec["podCIDRs"].get(0).cloned()) {
        (Some(single), first) if api.release.has(Feature::DualStackFields) && first.as_ref() != Some(&single) => {
            _ = spec.set("podCIDRs", [single])
        }
        (None, Some(first)) => _ = spec.set("podCIDR", first),
        _ => {}
    }
}

fn prepare(node: &mut Value, write: &Write) -> Result<(), Status> {
    if let Some(old) = write.old.filter(|_| write.subresource.is_none()) {
        node.copy_from(old, "status");
    } else if write.old.is_none() {
        node.remove_at("status.config");
    }
    Ok(())
}

/// Taints were once kept in an annotation, which is still checked.
fn annotated_taints(node: &Check, _: &Write) {
    let annotations = node.at("metadata.annotations");
    match go::annotated_list(&annotations, "scheduler.alpha.kubernetes.io/taints", "Taint") {
        Value::Null => {}
        list => taints(&annotations.at("scheduler.alpha.kubernetes.io/taints").holding(&list)),
    }
}

fn own_taints(node: &Check, _: &Write) {
    taints(&node.at_as("spec.taints", "metadata.taints"));
}

fn taints(taints: &Check) {
    let mut seen = HashSet::new();
    for taint in taints.items() {
        taint.at("key").conforms(names::qualified_name);
        let complaints = names::label_value(taint.text("value"), taint.release());
        taint.at("value").invalid_if(!complaints.is_empty(), &complaints.join(";"));
        taint.at("effect").obey(&[Required, OneOf(&["NoSchedule", "PreferNoSchedule", "NoExecute"])]);
        if !seen.insert((taint["key"].to_string(), taint["effect"].to_string())) {
            let why = "taints must be unique by key and effect pair";
            taint.report(CauseType::Duplicate, shown(&taint, "core.v1.Taint"), why);
        }
    }
}

fn resources(node: &Check, _: &Write) {
    for list in ["status.capacity", "status.allocatable"].map(|path| node.at(path)) {
        list.entries()
            .for_each(|(name, amount)| quantities::validate_amount(name, &list.at_as("", name).holding(&amount)));
    }
}

fn contents(node: &Check, write: &Write) {
    annotated_taints(node, write);
    own_taints(node, write);
    resources(node, write);
    let swap = node.at_as("status.nodeInfo.swap.capacity", "metadata.nodeSwapStatus.capacity");
    swap.obey(&[IfSet, Within(1, i64::MAX, "must be greater than zero")]);
    for range in node.at("spec.podCIDRs").items() {
        range.conforms(address::cidr);
        address::warn_of_cidr(&range);
    }
    let ranges = node.at("spec.podCIDRs");
    let unreadable = ranges.items().enumerate().find(|(_, range)| names::parse_cidr(range.str()).is_none());
    if let Some((index, range)) = unreadable.filter(|_| ranges.list("").len() > 1) {
        let why = format!("invalid CIDR[{index}]: <nil> (invalid CIDR address: {})", range.str());
        let detail = format!("invalid PodCIDRs. failed to check with dual stack with error:{why}");
        ranges.report(CauseType::Internal, Shown::Nothing, detail);
    }
    ranges.invalid_if(address::repeats_family(&ranges), "may specify no more than one CIDR for each IP family");
    if node.has("spec.externalID") && node.release().has(Feature::ExternalIdWarning) {
        node.at("spec.externalID").warn("this field is deprecated, and is unused by Kubernetes");
    }
}

fn change(node: &Check, write: &Write) {
    let mut seen = HashSet::new();
    for entry in node.at("status.addresses").items().filter(|entry| !seen.insert(entry.value.to_string())) {
        entry.duplicate(shown(&entry, "core.v1.NodeAddress"));
    }
    let changed = |path| old(write).has(path) && node.at(path).value != old(write).at(path);
    for (path, name) in [("spec.podCIDRs", "podCIDR"), ("spec.providerID", "providerID")] {
        node.at(path)
            .forbid_if(changed(path), &format!("node updates may not change {name} except from \"\" to valid"));
    }
    let renamed = node["spec"]["externalID"] != old(write)["spec"]["externalID"];
    node.at("spec.externalID").forbid_if(renamed, "may not be updated");
}

fn readiness(node: &Value) -> String {
    let ready =
        node.condition("Ready").map_or("Unknown", |it| if it["status"] == "True" { "Ready" } else { "NotReady" });
    commas([ready].into_iter().chain(node.flag("spec.unschedulable").then_some("SchedulingDisabled")))
}

fn roles(node: &Value) -> String {
    let labels = node.at("metadata.labels").members();
    let roles = labels.filter_map(|(key, value)| match key.as_str() {
        "kubernetes.io/role" => value.as_str(),
        _ => key.strip_prefix("node-role.kubernetes.io/"),
    });
    or(commas(roles.filter(|role| !role.is_empty()).collect::<BTreeSet<_>>()), NONE)
}

fn first_address(node: &Value, kind: &str) -> String {
    let found = node.list("status.addresses").iter().find(|address| address["type"] == kind);
    found.map_or(NONE, |address| address.text("address")).to_owned()
}

fn info(node: &Value, field: &str) -> String {
    or(node["status"]["nodeInfo"].text(field).to_owned(), UNKNOWN)
}
