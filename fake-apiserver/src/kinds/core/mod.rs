//! Namespaces, and the configuration that lives in them.

pub(super) mod config_map;
pub(super) mod namespace;
pub(super) mod secret;
pub(super) mod service_account;
