//! The recent requests, and complete recordings of them.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use bytes::Bytes;
use http::{Request, Response};
use parking_lot::Mutex;

use super::Body;
use super::requests::{Intent, Requests};
use crate::codec::json;
use crate::schema::Profile;

const MAX_REQUESTS: usize = 10_000;
const MAX_BYTES: usize = 16 << 20;

/// A request that the server answered.
#[derive(Debug, Clone, derive_more::Display)]
#[non_exhaustive]
#[display("{method} {path} -> {status}{}", if *wrote { ", wrote" } else { "" })]
pub struct LoggedRequest {
    /// Its method, such as `PATCH`.
    pub method: String,
    /// Its path, with the query.
    pub path: String,
    /// Its body.
    pub body: Bytes,
    /// The status code of the answer.
    pub status: u16,
    /// The message of the answer, if it is a refused write and the answer is JSON.
    pub refusal: Option<String>,
    /// The body of the answer if it is a refused write: a `Status`, with its `details.causes`. Otherwise empty.
    pub answer: Bytes,
    /// Whether it changed anything stored. A dry run or a write that changes nothing does not.
    pub wrote: bool,
    intent: Option<Intent>,
}

/// Every request that a server has answered since [`Server::record`](crate::Server::record), however many and large.
#[derive(Debug)]
#[must_use = "dropping it ends the recording"]
pub struct Recording(Arc<Mutex<Vec<LoggedRequest>>>);

impl Recording {
    /// Ends the recording, and gives its requests, oldest first.
    #[must_use]
    pub fn finish(self) -> Vec<LoggedRequest> {
        std::mem::take(&mut self.0.lock())
    }
}

impl LoggedRequest {
    fn size(&self) -> usize {
        self.path.len() + self.body.len() + self.answer.len() + self.refusal.as_ref().map_or(0, String::len)
    }

    pub(crate) fn is_among(&self, requests: &Requests, profile: &'static Profile) -> bool {
        requests.include(self.intent.as_ref(), &self.body, profile)
    }
}

/// Bounded in count and in size: the oldest requests go first.
#[derive(Default)]
pub(crate) struct Log {
    requests: VecDeque<LoggedRequest>,
    bytes: usize,
    /// How many requests are no longer kept.
    pub(crate) dropped: usize,
    /// How many requests changed what is stored, kept or not.
    pub(crate) writes: usize,
    recordings: Vec<Weak<Mutex<Vec<LoggedRequest>>>>,
}

impl Log {
    /// Recordings go on.
    pub(crate) fn clear(&mut self) {
        *self = Self { recordings: std::mem::take(&mut self.recordings), ..Self::default() };
    }

    pub(crate) fn start_recording(&mut self) -> Recording {
        let requests = Arc::default();
        self.recordings.push(Arc::downgrade(&requests));
        Recording(requests)
    }

    pub(super) fn record(
        &mut self,
        request: &Request<Bytes>,
        intent: Option<Intent>,
        response: &Response<Body>,
        wrote: bool,
    ) {
        self.writes += usize::from(wrote);
        let path = request.uri().path_and_query().map(|path| path.as_str().to_owned()).unwrap_or_default();
        // A copy, so that the log does not keep a connection's whole buffer alive.
        let body = Bytes::copy_from_slice(request.body());
        let is_refused = !response.status().is_success() && request.method() != "GET";
        let answer = response.body().ready().filter(|_| is_refused);
        let status = answer.and_then(|answer| json::parse(answer).ok());
        let logged = LoggedRequest {
            method: request.method().to_string(),
            path,
            body,
            status: response.status().as_u16(),
            refusal: status.and_then(|status| status["message"].as_str().map(str::to_owned)),
            answer: answer.map(Bytes::copy_from_slice).unwrap_or_default(),
            wrote,
            intent,
        };
        self.recordings.retain(|recording| recording.upgrade().map(|all| all.lock().push(logged.clone())).is_some());
        self.bytes += logged.size();
        self.requests.push_back(logged);
        while self.requests.len() > MAX_REQUESTS || self.bytes > MAX_BYTES {
            let Some(oldest) = self.requests.pop_front() else { break };
            self.dropped += 1;
            self.bytes -= oldest.size();
        }
    }

    pub(crate) fn requests(&self) -> impl Iterator<Item = &LoggedRequest> {
        self.requests.iter()
    }
}
