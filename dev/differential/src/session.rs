//! One sequence's conversation with one server.

use reapply_model::Edit;
use reapply_model::merge::merge_patch;
use reapply_model::value::Value;

use crate::{Answer, Error, Request};

/// The start of 2022. An earlier time in an answer is one that the sequence sent.
const AFTER_GENERATED_TIMES: i64 = 1_640_995_200;

/// A server, as one sequence sees it.
pub trait Endpoint {
    /// Sends a request whose body is final.
    fn send(&mut self, request: &Request) -> Result<Answer, Error>;

    /// Sets the clock, if that can be done, to a time in Unix seconds.
    fn set_clock(&mut self, _seconds: i64) {}

    /// Lets a second pass for the server.
    fn pause(&mut self) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
}

/// Opens a [`Session`] on a server that holds nothing of any other sequence.
pub type Opener<'a> = &'a (dyn Fn() -> Result<Session, Error> + Sync);

/// A conversation. What its requests created is deleted when it is dropped.
pub struct Session {
    endpoint: Box<dyn Endpoint>,
    clock: i64,
    is_slow: bool,
}

impl Session {
    /// A conversation with `endpoint`.
    pub fn new(endpoint: impl Endpoint + 'static) -> Self {
        Self { endpoint: Box::new(endpoint), clock: AFTER_GENERATED_TIMES, is_slow: false }
    }

    /// With `on`, a second passes before each update and patch, so that one which changes only a time shows.
    #[must_use]
    pub fn slowed(self, on: bool) -> Self {
        Self { is_slow: on, ..self }
    }

    /// Sends a request at the time that `real`, the other server's answer to it, shows.
    ///
    /// Whether a write changes anything can turn on whether a second has passed since the last one.
    pub(crate) fn follow(&mut self, request: &Request, real: &Answer) -> Result<Answer, Error> {
        let metadata = &real.body["metadata"];
        let times = metadata.list("managedFields").iter().map(|entry| &entry["time"]);
        let times = times.chain([&metadata["creationTimestamp"]]).filter_map(Value::as_str);
        let latest = times.filter_map(|time| chrono::DateTime::parse_from_rfc3339(time).ok()).max();
        if let Some(latest) = latest.map(|time| time.timestamp()).filter(|latest| *latest > self.clock && !self.is_slow)
        {
            self.clock = latest;
            self.endpoint.set_clock(latest);
        }
        self.send(request)
    }

    /// Sends a request, reading the live object first if it builds on that.
    pub fn send(&mut self, request: &Request) -> Result<Answer, Error> {
        if self.is_slow && ["PATCH", "PUT"].contains(&request.method.as_str()) {
            self.endpoint.pause();
        }
        if !request.onto_live {
            return self.endpoint.send(request);
        }
        let live = self.endpoint.send(&Request::get(request.path()))?;
        let mut body = if live.succeeded() { live.body } else { Value::Null };
        merge_patch::apply(&mut body, request.body.clone());
        self.endpoint.send(&Request { body, onto_live: false, ..request.clone() })
    }
}
