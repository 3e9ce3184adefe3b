//! Dynamic resource allocation: DeviceClass, ResourceClaim, ResourceClaimTemplate and ResourceSlice.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::Field;
use super::kind::{GENERATIONS, Kind, NEVER, RETURNED_BY_DELETE, immutable, metadata_update, subdomain_metadata};
use super::print::{AGE, Cell, NAME, column, commas, or};
use super::storage::csi::driver_name;
use crate::rules::{Check, Edit, Write, names};

pub(super) const CLASS: Kind = Kind {
    facts: crate::rules::Facts { returns_deleted: true, ..GENERATIONS },
    gated: &[("spec.extendedResourceName", NEVER)],
    columns: &[NAME, AGE],
    ..Kind::PLAIN
};

pub(super) const CLAIM: Kind = Kind {
    facts: RETURNED_BY_DELETE,
    default: |claim, _| _ = claim.each("spec.devices", default_devices),
    gated: &[
        ("spec.devices.requests[].exactly.tolerations", NEVER),
        ("spec.devices.requests[].exactly.capacity", NEVER),
        ("spec.devices.requests[].firstAvailable[].tolerations", NEVER),
        ("spec.devices.requests[].firstAvailable[].capacity", NEVER),
        ("spec.devices.constraints[].distinctAttribute", NEVER),
    ],
    create: &[subdomain_metadata, |claim, _| requests(&claim.at("spec.devices.requests"))],
    update: &[subdomain_metadata, metadata_update, fixed_spec],
    columns: &[NAME, column("State", Cell::From(state)), AGE],
    ..Kind::PLAIN
};

pub(super) const CLAIM_TEMPLATE: Kind = Kind {
    facts: RETURNED_BY_DELETE,
    default: |template, _| _ = template.each("spec.spec.devices", default_devices),
    gated: &[
        ("spec.spec.devices.requests[].exactly.tolerations", NEVER),
        ("spec.spec.devices.requests[].exactly.capacity", NEVER),
        ("spec.spec.devices.requests[].firstAvailable[].tolerations", NEVER),
        ("spec.spec.devices.requests[].firstAvailable[].capacity", NEVER),
        ("spec.spec.devices.constraints[].distinctAttribute", NEVER),
    ],
    create: &[subdomain_metadata, |template, _| requests(&template.at("spec.spec.devices.requests"))],
    update: &[subdomain_metadata, metadata_update, fixed_spec],
    columns: &[NAME, AGE],
    ..Kind::PLAIN
};

pub(super) const SLICE: Kind = Kind {
    facts: crate::rules::Facts { returns_deleted: true, ..GENERATIONS },
    gated: &[
        ("spec.sharedCounters", NEVER),
        ("spec.perDeviceNodeSelection", NEVER),
        ("spec.devices[].consumesCounters", NEVER),
        ("spec.devices[].nodeName", NEVER),
        ("spec.devices[].nodeSelector", NEVER),
        ("spec.devices[].allNodes", NEVER),
        ("spec.devices[].taints", NEVER),
        ("spec.devices[].bindsToNode", NEVER),
        ("spec.devices[].bindingConditions", NEVER),
        ("spec.devices[].bindingFailureConditions", NEVER),
        ("spec.devices[].allowMultipleAllocations", NEVER),
    ],
    create: &[subdomain_metadata, slice],
    update: &[metadata_update, slice, |it, write| {
        immutable(it, write, &["spec.pool.name", "spec.driver", "spec.nodeName"])
    }],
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

fn default_devices(devices: &mut Value) {
    for requests in ["requests[].exactly", "requests[].firstAvailable[]"] {
        devices.each(requests, |request| {
            if request.fill_zero("allocationMode", "ExactCount")["allocationMode"] == "ExactCount" {
                request.fill_zero("count", 1);
            }
        });
    }
}

fn fixed_spec(claim: &Check, write: &Write) {
    immutable(claim, write, &["spec"]);
}

fn requests(requests: &Check) {
    for request in requests.items() {
        request.at("name").conforms(names::dns_label);
        if !request.has("exactly") && !request.has("firstAvailable") {
            request.required("exactly one of `exactly` or `firstAvailable` is required");
        }
        request.present("exactly").inspect(|exactly| exactly.at("deviceClassName").required_as(names::dns_subdomain));
    }
}

fn slice(slice: &Check, _: &Write) {
    let (spec, count) = (slice.at("spec"), slice.at("spec.pool.resourceSliceCount"));
    driver_name(&spec.at("driver"));
    spec.at("pool.name").require();
    count.invalid_if(count.number() <= 0, "must be greater than zero");
    spec.at("pool.generation").non_negative();
    if !["nodeName", "nodeSelector", "allNodes"].iter().any(|field| spec.has(field)) {
        spec.required("exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required");
    }
    let mut seen = HashSet::new();
    for device in spec.at("devices").items() {
        device.at("name").conforms(names::dns_label);
        device.at("name").distinct(&mut seen);
    }
}

fn state(claim: &Value) -> String {
    let marks = [
        ("metadata.deletionTimestamp", "deleted"),
        ("status.allocation", "allocated"),
        ("status.reservedFor", "reserved"),
    ];
    or(commas(marks.into_iter().filter(|(path, _)| claim.has(path)).map(|(_, word)| word)), "pending")
}
