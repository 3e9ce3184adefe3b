//! Who a token stands for, and what a user may do.

mod access;
mod grants;
mod rbac;
mod reviews;
mod tokens;

pub(crate) use access::Access;
pub(crate) use grants::check_grant;
pub(crate) use rbac::{authorize, require};
pub(crate) use reviews::review;
pub(crate) use tokens::{Authenticator, Issuer, KnownTokens};
