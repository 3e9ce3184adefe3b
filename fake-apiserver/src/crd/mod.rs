//! Custom resource definitions, and the rules of the kinds that they define.

mod apart;
pub(crate) mod cel;
mod definition;
mod format;
mod kind;
mod object;
mod pattern;
mod prior;
mod schema;
mod show;
mod uri;

pub(crate) use definition::{Definition, Version};
pub(crate) use kind::{claims, set_condition, settle, validate, wants_names};
pub(crate) use object::store_numbers;
use reapply_model::crd::deeper;
pub(crate) use reapply_model::crd::version_priority;
