//! The one reader of users' files: encodings, YAML and JSON with lines, and manifests.

mod bounded;
mod error;
mod export;
mod fields;
mod file;
mod folder;
mod manifest;
mod manifests;
mod node;
mod source;
mod text;
mod trace;

pub(crate) use error::{InputError, Location, closest};
pub(crate) use export::as_manifest;
pub(crate) use fields::Fields;
pub(crate) use file::{Document, Reading};
pub(crate) use manifest::{Manifest, ObjectId, set_namespace};
pub(crate) use manifests::Manifests;
pub(crate) use node::Node;
pub(crate) use source::Source;
pub(crate) use text::decode;
