//! The one reader of users' files: encodings, YAML and JSON with lines, and manifests.

mod error;
mod export;
mod fields;
mod manifest;
mod node;
mod source;

pub(crate) use error::{InputError, Location, closest};
pub(crate) use export::{SERVERS_OWN, as_manifest};
pub(crate) use fields::Fields;
pub(crate) use manifest::{Manifest, Manifests, ObjectId};
pub(crate) use node::Node;
pub(crate) use source::{Source, decode};
