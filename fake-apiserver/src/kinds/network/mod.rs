//! Services, and what routes and guards traffic to them.

pub(super) mod address;
pub(super) mod ingress;
pub(super) mod network_policy;
pub(super) mod service;
