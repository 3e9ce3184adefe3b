//! What the cluster's own components write and read.

pub(super) mod api_service;
pub(super) mod definition;
pub(super) mod event;
pub(super) mod flow_schema;
pub(super) mod lease;
pub(super) mod node;
pub(super) mod priority_level;
pub(super) mod runtime_class;
pub(super) mod signing_request;
