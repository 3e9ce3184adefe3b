//! An in-process fake Kubernetes API server.

mod codec;
mod crd;
mod http;
mod kinds;
mod merge;
mod registry;
mod rules;
mod schema;
mod server;
mod store;

pub use crate::http::{Body, LoggedRequest};
pub use crate::server::{Builder, Error, Listener, Server};

/// What the other crates of this workspace share. It is not public API, and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::rules::selector::Selector;
    pub use crate::rules::{Edit, is_zero};

    pub mod codec {
        pub use crate::codec::*;
    }
    pub mod crd {
        pub use crate::crd::*;
    }
    pub mod merge {
        pub use crate::merge::*;
    }
    pub mod schema {
        pub use crate::schema::*;
    }
}
