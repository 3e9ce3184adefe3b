//! The status of a ResourceClaim: the devices that it was given, and who uses them.

use super::claim::{reference, references, request_names};
use super::{OPAQUE, parameters, pool_name};
use crate::kinds::fields::{conditions, immutable_struct};
use crate::kinds::pod::disks::csi_driver;
use crate::kinds::prelude::*;

const DEVICE: Table =
    &[("driver", &[With(csi_driver)]), ("pool", &[With(pool_name)]), ("device", &[Text(names::dns_label)])];

pub(super) fn validate(claim: &Check, write: &Write) {
    let (status, old) = (claim.at("status"), &old(write)["status"]);
    let (users, allocation) = (status.at("reservedFor"), status.at("allocation"));
    users.obey(&[MaxItems(256), With(consumers)]);
    devices(&status.at("devices"), allocation.list("devices.results"));
    if !allocation.is_set() {
        return users.forbid_if(!users.is_zero(), "may not be specified when `allocated` is not set");
    }
    let grows = users.list("").iter().any(|user| !old.list("reservedFor").contains(user));
    users.forbid_if(
        grows && claim.has("metadata.deletionTimestamp"),
        "new entries may not be added while `deallocationRequested` or `deletionTimestamp` are set",
    );
    if old.has("allocation") {
        return immutable_struct(&allocation, &old["allocation"], "resource.v1.AllocationResult");
    }
    let known = request_names(claim.list("spec.devices.requests"));
    for result in allocation.at("devices.results").items() {
        reference(&result.at("request"), &known);
        result.follow(DEVICE);
    }
    for config in allocation.at("devices.config").items() {
        config.at("source").obey(&[Required, OneOf(&["FromClaim", "FromClass"])]);
        references(&config.at("requests"), &known);
        config.at("opaque").obey(OPAQUE);
    }
    allocation.present("nodeSelector").inspect(|nodes| selector::validate_node_selector(nodes, true));
}

fn consumers(consumers: &Check) {
    let mut seen = HashSet::new();
    for consumer in consumers.items() {
        consumer.follow(&[("resource", &[Required]), ("name", &[Required]), ("uid", &[Required])]);
        consumer.at("uid").distinct(&mut seen);
    }
}

fn devices(devices: &Check, allocated: &[Value]) {
    // The real server shows a device's identity with its parts left out.
    let shown = || Shown::Verbatim(r#"{"Driver":{},"Pool":{},"Device":{},"ShareID":{}}"#.to_owned());
    let id = |device: &Value| ["driver", "pool", "device"].map(|part| device.text(part)).join("/");
    let mut seen = HashSet::new();
    for device in devices.items() {
        device.follow(DEVICE);
        if !allocated.iter().any(|result| id(result) == id(&device)) {
            device.invalid_as(shown(), "must be an allocated device in the claim");
        }
        device.follow(&[
            ("conditions", &[MaxItems(8), With(conditions)]),
            ("data", &[IfSet, With(parameters)]),
            ("networkData.interfaceName", &[MaxBytes(256)]),
            ("networkData.hardwareAddress", &[MaxBytes(128)]),
            ("networkData.ips", &[MaxItems(16), Each(&[With(interface_address)])]),
        ]);
        if !seen.insert(id(&device)) {
            device.at_as("", "deviceID").duplicate(shown());
        }
    }
}

fn interface_address(address: &Check) {
    let why = "must be a valid address in CIDR form, (e.g. 10.9.8.7/24 or 2001:db8::1/64)";
    address.invalid_if(names::parse_cidr(address.str()).is_none(), why);
}
