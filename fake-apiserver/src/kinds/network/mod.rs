//! Services, and what routes and guards traffic to them.

pub(super) mod address;
pub(super) mod endpoint_slice;
pub(super) mod endpoints;
pub(super) mod ingress;
pub(super) mod ingress_class;
pub(super) mod network_policy;
pub(super) mod ranges;
pub(super) mod service;
