//! What a release serves: resources and their types.

mod catalogue;
mod feature;
mod model;
mod profile;
mod release;
mod resource;
mod table;
#[cfg(test)]
mod tests;

pub use feature::Feature;
pub(crate) use model::LazyNode;
pub use model::{Field, List, ListRelation, Map, Node, Shape, Special, Struct, Type};
pub use profile::{Profile, UnknownRelease};
pub use release::Release;
pub use resource::{Resource, Subresource, TypedResource, api_version, group_version};
pub use table::Table;
