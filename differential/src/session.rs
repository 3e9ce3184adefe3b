//! One case's conversation with one server.

use fake_apiserver::internal::merge::merge_patch;
use serde_json::Value;

use crate::{Answer, Error, Request};

/// A server, as one case sees it.
pub trait Endpoint {
    /// Sends a request whose body is final.
    fn send(&mut self, request: &Request) -> Result<Answer, Error>;
}

/// Opens a [`Session`] on a server that holds nothing of any other case.
pub type Opener<'a> = &'a (dyn Fn() -> Result<Session, Error> + Sync);

/// A conversation. What its requests created is deleted when it is dropped.
pub struct Session(Box<dyn Endpoint>);

impl Session {
    /// A conversation with `endpoint`.
    pub fn new(endpoint: impl Endpoint + 'static) -> Self {
        Self(Box::new(endpoint))
    }

    /// Sends a request, reading the live object first if it builds on that.
    pub fn send(&mut self, request: &Request) -> Result<Answer, Error> {
        if !request.onto_live {
            return self.0.send(request);
        }
        let live = self.0.send(&Request::get(request.path()))?;
        let mut body = if live.succeeded() { live.body } else { Value::Null };
        merge_patch::apply(&mut body, request.body.clone());
        self.0.send(&Request { body, onto_live: false, ..request.clone() })
    }
}
