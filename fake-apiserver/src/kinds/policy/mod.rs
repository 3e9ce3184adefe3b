//! Limits on what workloads may use, and on what may be done to them.

pub(super) mod disruption_budget;
pub(super) mod limit_range;
pub(super) mod priority_class;
pub(super) mod resource_quota;
