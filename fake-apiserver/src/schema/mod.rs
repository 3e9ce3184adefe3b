//! What a release serves: resources and their types.

mod model;
mod release;
mod resource;

pub(crate) use model::LazyNode;
pub use model::{Field, List, ListRelation, Map, Node, Shape, Special, Struct, Type};
pub use release::Release;
pub use resource::{Resource, Subresource, TypedResource, api_version, group_version};
