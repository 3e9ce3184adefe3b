//! The recent requests.

use std::collections::VecDeque;

use bytes::Bytes;
use http::Request;

const MAX_REQUESTS: usize = 10_000;
const MAX_BYTES: usize = 16 << 20;

/// A request that the server answered.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LoggedRequest {
    /// Its method, such as `PATCH`.
    pub method: String,
    /// Its path, with the query.
    pub path: String,
    /// Its body.
    pub body: Bytes,
    /// The status code of the answer.
    pub status: u16,
    /// Whether it changed anything stored. A dry run or a write that changes nothing does not.
    pub wrote: bool,
}

/// Bounded in count and in size: the oldest requests go first.
#[derive(Default)]
pub(crate) struct Log {
    requests: VecDeque<LoggedRequest>,
    bytes: usize,
}

impl Log {
    pub(super) fn record(&mut self, request: &Request<Bytes>, status: u16, wrote: bool) {
        let path = request.uri().path_and_query().map(|path| path.as_str().to_owned()).unwrap_or_default();
        // A copy, so that the log does not keep a connection's whole buffer alive.
        let body = Bytes::copy_from_slice(request.body());
        self.bytes += path.len() + body.len();
        self.requests.push_back(LoggedRequest { method: request.method().to_string(), path, body, status, wrote });
        while self.requests.len() > MAX_REQUESTS || self.bytes > MAX_BYTES {
            let Some(oldest) = self.requests.pop_front() else { break };
            self.bytes -= oldest.path.len() + oldest.body.len();
        }
    }

    pub(crate) fn requests(&self) -> Vec<LoggedRequest> {
        self.requests.iter().cloned().collect()
    }
}
