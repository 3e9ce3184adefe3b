//! Roles and their bindings. They are stored and checked, and never consulted.

pub(super) mod binding;
pub(super) mod role;
