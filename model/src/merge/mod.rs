//! Patches, field sets and server-side apply, as pure functions.
//!
//! They recurse once per level of nesting, so the caller provides a stack that fits the documents that it accepts.

mod apply;
mod equality;
mod fields;
pub mod json_patch;
pub mod merge_patch;
pub mod strategic;
#[cfg(test)]
mod tests;

pub use apply::{FieldManager, Versions, scale};
pub use apply::{fields_of, path_to};
pub use fields::{Element, Entry, FieldSet, Managers, Operation, Scalar};
