//! ResourceSlice.

use super::{STRATEGY, attribute_name, pool_name};
use crate::kinds::go::shown;
use crate::kinds::pod::disks::csi_driver;
use crate::kinds::pod::equivalent;
use crate::kinds::prelude::*;
use crate::kinds::print::count;

pub(in crate::kinds) const SLICE: Kind = Kind {
    strategy: STRATEGY,
    is_gated: |_| false,
    prepare,
    create: &[subdomain_metadata, spec],
    update: &[metadata_update, spec],
    selectable: &["spec.nodeName", "spec.driver"],
    columns: &[
        NAME,
        column("Node", Cell::Text("spec.nodeName")),
        column("Driver", Cell::Text("spec.driver")),
        column("Pool", Cell::Text("spec.pool.name")),
        AGE,
    ],
    ..Kind::PLAIN
};

/// A gated field counts as a change before it is dropped.
fn prepare(slice: &mut Value, write: &Write) -> Result<(), Status> {
    if let Some(old) = write.old.filter(|old| !equivalent(&old["spec"], &slice["spec"])) {
        slice.set("metadata.generation", old.int("metadata.generation").unwrap_or_default() + 1);
    }
    write.api.drop_disabled_fields(slice);
    slice.each("spec.devices[].capacity", |capacities| {
        capacities.members_mut().for_each(|(_, it)| _ = it.remove_at("requestPolicy"));
    });
    Ok(())
}

fn spec(slice: &Check, write: &Write) {
    let spec = slice.at("spec");
    let [pool, slices, generation] = ["pool.name", "pool.resourceSliceCount", "pool.generation"].map(|it| spec.at(it));
    csi_driver(&spec.at("driver"));
    pool_name(&pool);
    slices.invalid_if(slices.number() <= 0, "must be greater than zero");
    generation.invalid_if(generation.number() < 0, "must be greater than or equal to zero");
    if write.old.is_some() {
        immutable_fields(slice, write);
        spec.at("nodeName").invalid_if(spec["nodeName"] != old(write)["spec"]["nodeName"], "field is immutable");
    }
    nodes(&spec);
    let mut seen = HashSet::new();
    let devices = spec.at("devices");
    devices.obey(&[MaxItems(128)]);
    for device in devices.items() {
        device.at("name").conforms(names::dns_label);
        if let total @ 33.. = count(&device["attributes"]) + count(&device["capacity"]) {
            device.invalid_as(total, "the total number of attributes and capacities must not exceed 32");
        }
        device.at("attributes").entries().for_each(|(name, entry)| attribute(name, &entry));
        device.at("capacity").entries().for_each(|(name, entry)| attribute_name(name, &entry));
        device.at("name").distinct(&mut seen);
    }
}

fn nodes(spec: &Check) {
    const ONE: &str = "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required";
    let [name, nodes, all] = ["nodeName", "nodeSelector", "allNodes"].map(|field| spec.at(field));
    name.invalid_if(*name == "", "must be either unset or set to a non-empty string");
    name.obey(&[IfGiven, Text(names::dns_subdomain)]);
    if nodes.is_set() {
        selector::validate_node_selector(&nodes, true);
        let terms = nodes.at("nodeSelectorTerms");
        if terms.list("").len() != 1 {
            terms.invalid_as(shown(&terms, "core.v1.NodeSelectorTerm"), "must have exactly one node selector term");
        }
    }
    all.invalid_if(*all == false, "must be either unset or set to true");
    let given = [("`nodeName`", !name.is_zero()), ("`nodeSelector`", nodes.is_set()), ("`allNodes`", *all == true)];
    match given.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect::<Vec<_>>() {
        given if given.is_empty() => spec.required(ONE),
        given if given.len() == 1 => {}
        given => spec.invalid_as(format!("{{{}}}", given.join(", ")), format!("{ONE}, but multiple fields are set")),
    }
}

fn attribute(name: &str, attribute: &Check) {
    const ONE: &str = "exactly one value must be specified";
    attribute_name(name, attribute);
    attribute.at("string").obey(&[MaxBytes(64)]);
    if let Some(version) = attribute.present("version") {
        let numbers = version.str().split(['-', '+']).next().unwrap_or_default().split('.');
        let is_number = |part: &str| part.parse::<u64>().is_ok_and(|number| number.to_string() == part);
        let fits = numbers.clone().count() == 3 && numbers.into_iter().all(is_number);
        version.invalid_if(!fits, "must be a string compatible with semver.org spec 2.0.0");
        version.obey(&[MaxBytes(64)]);
    }
    match count(attribute) {
        0 => attribute.required(ONE),
        1 => {}
        _ => attribute.invalid_as(shown(attribute, "resource.v1.DeviceAttribute"), ONE),
    }
}
