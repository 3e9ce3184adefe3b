//! The public handle on a server.

mod builder;
mod error;
mod listener;
mod load;

use std::sync::Arc;

use bytes::Bytes;
use http::{Request, Response};

pub use builder::Builder;
pub use error::Error;
pub use listener::Listener;

use crate::http::{Body, Handler, Log, LoggedRequest, Socket};

/// A fake Kubernetes API server. Clones are handles on the same server, which stops with the last of them.
#[derive(Clone)]
pub struct Server {
    handler: Arc<Handler>,
}

impl Server {
    /// Chooses the release, and more, before starting.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Answers a request at once, with no socket. It needs no token.
    pub fn request(&self, request: Request<impl Into<Bytes>>) -> Response<Body> {
        self.handler.handle(&request.map(Into::into))
    }

    /// Also serves on a loopback `port`, or on any free one for 0, until the listener is dropped.
    ///
    /// # Errors
    /// If the port cannot be opened.
    pub fn listen(&self, port: u16) -> Result<Listener, Error> {
        Socket::open(self.handler.clone(), port).map(Listener).map_err(|source| Error::Listen { port, source })
    }

    /// The requests since [`Self::clear_requests`], oldest first. The last 10,000, or 16 MiB of them, are kept.
    pub fn requests(&self) -> Vec<LoggedRequest> {
        self.handler.state.lock().log.requests()
    }

    /// Forgets the requests so far.
    pub fn clear_requests(&self) {
        self.handler.state.lock().log = Log::default();
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server")
            .field("kubernetes", &self.handler.profile.release().to_string())
            .finish_non_exhaustive()
    }
}
