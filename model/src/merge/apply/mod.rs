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
pub mod scale;
mod versions;
mod vetting;

pub use field_manager::FieldManager;
pub use form::path_to;
pub use mention::fields_of;
pub use versions::Versions;
