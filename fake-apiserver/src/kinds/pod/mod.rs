//! Pods, and the pod templates of other kinds.

mod affinity;
mod annotations;
mod containers;
pub(super) mod defaults;
pub(super) mod disks;
mod env;
pub(super) mod files;
pub(super) mod gates;
mod image;
pub(super) mod init_annotations;
mod kind;
mod mounts;
mod network;
mod os;
mod overlaps;
pub(super) mod pod_resources;
mod probes;
mod resize;
pub(crate) mod resources;
pub(super) mod scheduling;
mod security;
pub(super) mod spec;
mod status;
mod table;
mod update;
pub(super) mod volumes;
pub(super) mod warnings;

use crate::kinds::prelude::*;

pub(super) use kind::POD;

/// In the order in which they start.
const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

/// Every container of a pod spec.
fn all_containers(spec: &Value) -> impl Iterator<Item = &Value> + Clone {
    CONTAINER_LISTS.into_iter().flat_map(|list| spec.list(list))
}

/// Whether an init container keeps running beside the others.
fn is_sidecar(container: &Value) -> bool {
    container.text("restartPolicy") == "Always"
}

/// Equality as update rules see it, to which `1Gi` and `1073741824` are the same, as are an empty list and none.
pub(super) fn equivalent(left: &Value, right: &Value) -> bool {
    fn same(left: &Value, right: &Value, amounts: bool) -> bool {
        match (left, right) {
            (Value::Object(left), Value::Object(right)) => left.matches(right, |key, left, right| {
                let amounts = amounts
                    || (left.is_object() && matches!(key, "limits" | "requests" | "overhead"))
                    || matches!(key, "sizeLimit" | "divisor");
                same(left, right, amounts)
            }),
            (Value::Array(left), Value::Array(right)) => {
                left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right, false))
            }
            (Value::String(one), Value::String(other)) if amounts && one != other => {
                matches!((Quantity::parse(one), Quantity::parse(other)), (Ok(one), Ok(other)) if one.cmp(&other).is_eq())
            }
            (Value::Array(items), Value::Null) | (Value::Null, Value::Array(items)) => items.is_empty(),
            _ => left == right,
        }
    }
    same(left, right, false)
}

pub(super) fn changes_spec(new: &Value, old: &Value, _: Api) -> bool {
    !equivalent(&new["spec"], &old["spec"])
}

/// The refusal of an object that cannot be converted to the server's internal version.
pub(super) fn undecodable(api: Api, why: &str) -> Status {
    let (kind, version) = (&api.resource.kind, quote(&api.resource.version));
    Status::bad_request(format!("{kind} in version {version} cannot be handled as a {kind}: {why}"))
}
