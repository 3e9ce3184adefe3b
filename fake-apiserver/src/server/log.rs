//! Reading the request log, and asserting on it.

use super::Server;
use crate::http::{LoggedRequest, Recording, Requests};

/// How many requests a failed assertion prints.
const SHOWN: usize = 40;

impl Server {
    /// The requests since [`Self::clear_requests`], oldest first. The last 10,000, or 16 MiB of them, are kept;
    /// [`Self::record`] keeps all.
    pub fn requests(&self) -> Vec<LoggedRequest> {
        self.handler.state.lock().log.requests().cloned().collect()
    }

    /// Keeps every request from now on, with no bound, until the recording is finished or dropped.
    ///
    /// ```
    /// let server = fake_apiserver::Server::start();
    /// let recording = server.record();
    /// server.delete("/api/v1/namespaces/default/configmaps/none").unwrap_err();
    /// assert_eq!(recording.finish()[0].status, 404);
    /// ```
    pub fn record(&self) -> Recording {
        self.handler.state.lock().log.start_recording()
    }

    /// Forgets the requests so far. A [`Recording`] keeps its own.
    pub fn clear_requests(&self) {
        self.handler.state.lock().log.clear();
    }

    /// Asserts that no request since [`Self::clear_requests`] changed anything stored.
    ///
    /// # Panics
    /// If one did, even one that the log no longer keeps.
    #[track_caller]
    pub fn assert_wrote_nothing(&self) {
        let log = &self.handler.state.lock().log;
        let kept = log.requests().filter(|request| request.wrote);
        assert!(
            log.writes == 0,
            "wanted no change to what is stored, but {} requests made one:{}",
            log.writes,
            listed(kept)
        );
    }

    /// Asserts that the server has had just `count` of these `requests` since [`Self::clear_requests`].
    ///
    /// # Panics
    /// If it had another number. Also if that cannot be known, because the log has dropped requests, or if the count is
    /// 0 only because no such resource is served.
    #[track_caller]
    pub fn assert_requests(&self, requests: &Requests, count: usize) {
        let state = &mut *self.handler.state.lock();
        let (log, profile) = (&state.log, self.handler.profile);
        assert!(log.dropped == 0, "cannot count {requests}: the log has dropped {}; clear it sooner", log.dropped);
        let found =
            state.registry.with_room(true, |_| log.requests().filter(|each| each.is_among(requests, profile)).count());
        assert!(
            found > 0 || requests.are_served(&state.registry.catalog),
            "cannot count {requests}: no such resource is served"
        );
        assert!(found == count, "wanted {count} {requests}, but found {found} among:{}", listed(log.requests()));
    }
}

fn listed<'a>(requests: impl Iterator<Item = &'a LoggedRequest>) -> String {
    let requests: Vec<_> = requests.collect();
    let skipped = requests.len().saturating_sub(SHOWN);
    let note = (skipped > 0).then(|| format!("\n  ({skipped} earlier ones)"));
    note.into_iter().chain(requests.iter().skip(skipped).map(|request| format!("\n  {request}"))).collect()
}
