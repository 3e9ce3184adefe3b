//! Custom resource definitions, and the rules of the kinds that they define.

mod apart;
mod cel;
mod definition;
mod format;
mod kind;
mod object;
mod pattern;
mod prior;
mod schema;
mod show;
mod uri;

pub(crate) use cel::syntax_fault;
pub use definition::{Definition, Version, version_priority};
pub(crate) use kind::{condition, rules, set_condition, settle};
pub(crate) use object::store_numbers;

/// Runs one level of a walk over a schema, an object or a rule, any of which may nest thousands deep.
fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, level)
}
