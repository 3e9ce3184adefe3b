//! The public handle on a server.

mod builder;
mod calls;
mod error;
#[cfg(feature = "kube")]
mod kube;
mod listener;
mod load;
mod log;
mod snapshot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytes::Bytes;
use http::{Request, Response};

pub use builder::Builder;
pub use error::Error;
pub use listener::Listener;
pub use snapshot::Snapshot;

use crate::http::{Body, Endpoint, Fault, Handler, Injected, Requests, Sender, Socket};
use crate::kinds::ServiceRange;
use crate::schema::Profile;
use crate::webhooks::UncalledWebhook;

/// A fake Kubernetes API server. Clones are handles on the same server, which stops with the last of them.
#[derive(Clone, derive_more::Debug)]
#[debug("Server {{ kubernetes: \"{}\", .. }}", handler.profile.release())]
pub struct Server {
    handler: Arc<Handler>,
    sender: Sender,
}

impl Server {
    /// Starts a server of the newest release, with no controllers.
    #[must_use]
    pub fn start() -> Self {
        Builder::default().start_as(Profile::latest(), Vec::new(), ServiceRange::default())
    }

    /// Chooses the release, and more, before starting.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Answers a request at once, with no socket.
    ///
    /// With no credentials it is the administrator's. A service account's token and `Impersonate-` headers count.
    pub fn request(&self, request: Request<impl Into<Bytes>>) -> Response<Body> {
        self.handler.handle_from(self.sender, &request.map(Into::into))
    }

    /// Puts the clock forward, whether it runs or stands still. Timestamps count whole seconds, so a write that
    /// changes only the time of a managedFields entry shows no sooner than a second after the last.
    pub fn advance_clock(&self, seconds: u32) {
        self.handler.state.lock().registry.skipped += i64::from(seconds);
    }

    /// Also serves on a loopback `port`, or on any free one for 0, until the listener is dropped.
    ///
    /// # Errors
    /// If the port cannot be opened.
    pub fn listen(&self, port: u16) -> Result<Listener, Error> {
        self.listen_on(Endpoint::port(port))
    }

    /// As [`Self::listen`], with a certificate of your own, or with more users.
    ///
    /// # Errors
    /// If the address is not on loopback or cannot be opened, or a certificate or key cannot be used.
    pub fn listen_on(&self, endpoint: Endpoint) -> Result<Listener, Error> {
        let port = endpoint.address.port();
        Socket::open(self.handler.clone(), endpoint).map(Listener).map_err(|source| Error::Listen { port, source })
    }

    /// Arms `fault`. A request meets the oldest armed fault that includes it, and no other.
    pub fn inject(&self, fault: Fault) -> Injected {
        let state = &mut *self.handler.state.lock();
        state.faults.arm(fault, &state.registry.catalog.definitions())
    }

    /// Each stored admission webhook that has matched a request and was not called, because [`Builder::webhooks`] is
    /// off or it is not on loopback. A real server would have let it change or refuse the request.
    ///
    /// A server shares this list with its forks.
    #[must_use]
    pub fn uncalled_webhooks(&self) -> Vec<UncalledWebhook> {
        self.handler.state.lock().registry.uncalled.all()
    }

    /// Stops the clock at a time in Unix seconds, until it is stopped at another.
    pub fn stop_clock(&self, seconds: i64) {
        self.handler.state.lock().registry.stopped_at = Some(seconds);
    }

    pub(crate) fn over(handler: Arc<Handler>, sender: Sender) -> Self {
        Self { handler, sender }
    }
}

impl Fault {
    /// Runs `writer` just before the request is handled, so it comes between a client's read and its write.
    ///
    /// Requests through the handle that `writer` gets meet no fault, and stay out of the log.
    pub fn before(requests: Requests, writer: impl Fn(&Server) + Send + Sync + 'static) -> Self {
        Self::interleaving(requests, Arc::new(move |handler| writer(&Server::over(handler, Sender::Fault))))
    }
}
