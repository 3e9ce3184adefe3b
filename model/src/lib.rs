//! What Kubernetes objects are and how they merge, as pure functions: no I/O, no clock and no async.
//!
//! `fake-apiserver` and `reapply` both build on it, and it is released with them. Unlike theirs, its names may change in
//! any release.
//!
//! ```
//! use reapply_model::{Edit, codec::yaml, merge::strategic, schema::Profile};
//!
//! let pod = Profile::latest().type_of("v1", "Pod").unwrap();
//! let live = yaml::parse(b"spec: {containers: [{name: web}]}").unwrap().value;
//! let patch = yaml::parse(b"spec: {containers: [{name: log}]}").unwrap().value;
//! assert_eq!(strategic::apply(&pod, live, patch).unwrap().list("spec.containers").len(), 2);
//! ```

pub mod codec;
pub mod crd;
mod edit;
pub mod facts;
pub mod go_syntax;
pub mod manifest;
pub mod merge;
pub mod names;
mod scan;
pub mod schema;
mod selector;
pub mod status;
pub mod value;

pub use crate::codec::typed::is_zero;
pub use crate::edit::Edit;
pub use crate::selector::Selector;
