//! Maps from the name of a resource, such as `cpu`, to a quantity.

use crate::kinds::pod::defaults::round_up;
use crate::kinds::prelude::*;

const COMPUTE: &[&str] = &["cpu", "memory", "ephemeral-storage"];
const COUNTED: &[&str] = &[
    "pods",
    "resourcequotas",
    "services",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
    "services.nodeports",
    "services.loadbalancers",
];

/// Decoding rounds each quantity of the maps at `paths` up to thousandths.
pub(super) fn round(object: &mut Value, paths: &[&str]) {
    for path in paths {
        object.each(path, round_up);
    }
}

pub(super) fn is_for_containers(name: &str) -> bool {
    COMPUTE.contains(&name) || name.starts_with("hugepages-")
}

pub(super) fn is_for_quotas(name: &str) -> bool {
    match name.split_once('.') {
        Some(("requests", rest)) => is_for_containers(rest) || rest == "storage",
        Some(("limits", rest)) => COMPUTE.contains(&rest),
        _ => is_for_containers(name) || COUNTED.contains(&name),
    }
}

pub(super) fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

fn is_extended(name: &str, at: &Check) -> bool {
    !is_native(name)
        && !name.starts_with("requests.")
        && names::qualified_name(&format!("requests.{name}"), at.release()).is_empty()
}

pub(super) fn refuse_name(name: &str, at: &Check, why: impl Into<String>) {
    let is_bare = at.release().has(Feature::BareResourceNames);
    at.invalid_as(if is_bare { Shown::Verbatim(name.to_owned()) } else { name.into() }, why);
}

pub(super) fn validate_name(name: &str, at: &Check) {
    let complaints = names::qualified_name(name, at.release());
    if complaints.is_empty() && !name.contains('/') && !is_for_quotas(name) && name != "storage" {
        refuse_name(name, at, "must be a standard resource type or fully qualified");
    }
    complaints.into_iter().for_each(|complaint| refuse_name(name, at, complaint));
}

pub(super) fn validate_container_name(name: &str, at: &Check) {
    validate_name(name, at);
    if !name.contains('/') && !is_for_containers(name) {
        refuse_name(name, at, "must be a standard resource for containers");
    } else if !is_native(name) && !is_extended(name, at) {
        refuse_name(name, at, "doesn't follow extended resource name standard");
    }
}

pub(super) fn validate_amount(name: &str, amount: &Check) {
    amount.invalid_if(Quantity::of(amount).is_negative(), "must be greater than or equal to 0");
    if (COUNTED.contains(&name) || is_extended(name, amount)) && is_fractional(amount) {
        amount.invalid("must be an integer");
    }
}

pub(super) fn is_positive(amount: &Value) -> bool {
    let amount = Quantity::of(amount);
    !amount.is_negative() && !amount.is_zero()
}

pub(super) fn is_fractional(amount: &Value) -> bool {
    Quantity::of(amount).milli() % 1000 != 0
}

pub(super) fn warn_of_fractional_bytes(amount: &Check) {
    if is_fractional(amount) && amount.release().has(Feature::FractionalByteWarnings) {
        amount.warn(format!("fractional byte value {} is invalid, must be an integer", amount.value));
    }
}
