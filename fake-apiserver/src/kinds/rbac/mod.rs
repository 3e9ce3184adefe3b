//! Roles and their bindings. What they allow is for `identity` to say.

pub(super) mod binding;
pub(super) mod role;
