//! Server-side apply, and the tracking of ownership on every other write.

mod ancient;
mod changes;
mod conflict;
mod conform;
mod field_manager;
mod form;
mod last_applied;
mod mention;
mod overlay;
mod prune;
pub(crate) mod scale;
mod versions;
mod vetting;

pub(crate) use field_manager::FieldManager;
pub use form::path_to;
pub use mention::fields_of;
pub(crate) use versions::Versions;
