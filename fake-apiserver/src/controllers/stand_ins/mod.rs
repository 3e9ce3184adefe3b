//! What a cluster has besides kube-controller-manager, and clients wait for: nodes, storage and load balancers.

pub(super) mod kubelet;
pub(super) mod load_balancer;
pub(super) mod volumes;

use std::net::Ipv4Addr;

use crate::controllers::prelude::*;

/// An address in `network`, whose last `bits` are the object's resourceVersion, which no other object has.
fn address(network: [u8; 4], bits: u32, object: &Object) -> String {
    let revision: u32 = object.body.text("metadata.resourceVersion").parse().unwrap_or_default();
    Ipv4Addr::from(u32::from_be_bytes(network) | (revision % (1 << bits))).to_string()
}
