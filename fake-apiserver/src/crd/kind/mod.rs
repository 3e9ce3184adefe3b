//! What a CustomResourceDefinition must be like, and how it settles.

mod schema;
mod serving;
mod settle;
mod validate;

pub(crate) use self::settle::{claims, set_condition, settle, wants_names};
pub(crate) use self::validate::validate;
