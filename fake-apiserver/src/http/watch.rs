//! A watch, as a stream of JSON lines.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use reapply_model::value::json;

use super::Handler;
use super::answer::status_json;
use super::conversions::Conversions;
use super::handler::State;
use super::negotiate::{Form, View};
use super::present::Presenter;
use super::verbs::Call;
use crate::merge::Managers;
use crate::registry::{Cursor, Event, ListOptions, Registry, parse_revision};
use crate::rules::{Edit, Feature, Status};
use crate::store::Object;

const BOOKMARK_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Watch {
    id: u64,
    handler: Weak<Handler>,
    /// The handler's count of restores when this began. A restore ends every watch.
    epoch: u64,
    cursor: Cursor,
    form: Form,
    include: String,
    path: String,
    initial: Vec<Event>,
    /// For a resource whose webhook converts it.
    conversions: Option<Conversions>,
    is_converting: bool,
    columns_sent: bool,
    next_bookmark: Option<Instant>,
    deadline: Option<Instant>,
    ended: bool,
}

impl Watch {
    pub(super) fn start(handler: &Arc<Handler>, epoch: u64, registry: &Registry, call: &Call) -> Result<Self, Status> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let query = &call.query;
        let options = ListOptions { filter: call.list_options(registry, true)?.filter, ..ListOptions::default() };
        let from = parse_revision(query.get("resourceVersion"))?;
        let asked = query.flag("sendInitialEvents").filter(|_| registry.release().has(Feature::SendInitialEvents));
        let sends_initial = asked.unwrap_or(from == 0);
        let existing = if sends_initial { registry.list(&call.target, &options)?.items } else { Vec::new() };
        let timeout = query
            .number("timeoutSeconds")?
            .and_then(|seconds| u64::try_from(seconds).ok())
            .filter(|seconds| *seconds > 0);
        let bookmarks = query.flag("allowWatchBookmarks") == Some(true);
        let revision = if sends_initial || from == 0 { registry.revision() } else { from };
        let mut watch = Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            handler: Arc::downgrade(handler),
            epoch,
            cursor: Cursor { target: call.target.clone(), filter: options.filter, revision },
            form: call.form,
            include: query.get("includeObject").to_owned(),
            path: call.request.uri().path().to_owned(),
            initial: existing.into_iter().map(|object| Event { kind: "ADDED", object }).collect(),
            conversions: (handler.calls_webhooks && call.target.served.family.converts_by_webhook())
                .then(Conversions::default),
            is_converting: false,
            columns_sent: false,
            next_bookmark: bookmarks.then(|| Instant::now() + BOOKMARK_INTERVAL),
            deadline: timeout.and_then(|seconds| Instant::now().checked_add(Duration::from_secs(seconds))),
            ended: false,
        };
        if bookmarks && asked == Some(true) {
            watch.initial.push(watch.bookmark(true));
        }
        Ok(watch)
    }

    /// When [`Self::poll`] has something to do even if nothing is written.
    pub(super) fn alarm(&self) -> Option<Instant> {
        self.deadline.into_iter().chain(self.next_bookmark).min().filter(|_| !self.is_converting)
    }

    /// The next lines, or `None` at the end. While pending, `waker` is woken by the next write to the resource.
    pub(super) fn poll(&mut self, waker: &Waker) -> Poll<Option<Vec<u8>>> {
        let Some(handler) = self.handler.upgrade().filter(|_| !self.ended) else { return Poll::Ready(None) };
        let State { registry, waiting, epoch, .. } = &mut *handler.state.lock();
        if *epoch != self.epoch {
            return Poll::Ready(None);
        }
        let mut wait = |watch: &Self| {
            waiting.entry(watch.cursor.target.served.family.collection_id).or_default().insert(watch.id, waker.clone());
            Poll::Pending
        };
        if let Some(conversions) = self.conversions.as_mut().filter(|_| self.initial.is_empty()) {
            registry.calls = conversions.ready(&handler, registry, &self.cursor);
            self.is_converting = registry.calls.is_none();
            if self.is_converting {
                return wait(self);
            }
        }
        let lines = registry.with_room(false, |registry| {
            self.lines(registry).unwrap_or_else(|status| {
                self.ended = true;
                line("ERROR", &status_json(&status.to_value(), registry.settings.profile))
            })
        });
        registry.calls = None;
        if !lines.is_empty() {
            return Poll::Ready(Some(lines));
        }
        if self.ended {
            return Poll::Ready(None);
        }
        wait(self)
    }

    fn lines(&mut self, registry: &Registry) -> Result<Vec<u8>, Status> {
        let mut events = if self.initial.is_empty() {
            registry.advance(&mut self.cursor)?
        } else {
            std::mem::take(&mut self.initial)
        };
        let now = Instant::now();
        let timed_out = self.deadline.is_some_and(|deadline| deadline <= now);
        self.ended = timed_out || events.is_empty() && !registry.still_serves(&self.cursor.target);
        if self.next_bookmark.is_some_and(|due| timed_out || due <= now) {
            self.next_bookmark = Some(now + BOOKMARK_INTERVAL);
            events.push(self.bookmark(false));
        }
        let mut lines = Vec::new();
        for Event { kind, object } in events {
            if kind == "BOOKMARK" && self.form.view == View::Table {
                continue;
            }
            let presenter = Presenter {
                registry,
                served: &self.cursor.target.served,
                form: self.form,
                include: &self.include,
                path: &self.path,
                of_subresource: false,
            };
            lines.extend(line(kind, &presenter.watched(&object, !self.columns_sent)?));
            self.columns_sent = true;
        }
        Ok(lines)
    }

    fn bookmark(&self, ends_initial_events: bool) -> Event {
        let mut body = self.cursor.target.served.zero_object();
        body.set("metadata.resourceVersion", self.cursor.revision.to_string());
        if ends_initial_events {
            body.set("metadata.annotations", json!({"k8s.io/initial-events-end": "true"}));
        }
        Event { kind: "BOOKMARK", object: Arc::new(Object { body, managers: Managers::default() }) }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let Some(handler) = self.handler.upgrade() else { return };
        let mut state = handler.state.lock();
        state.waiting.get_mut(&self.cursor.target.served.family.collection_id).map(|wakers| wakers.remove(&self.id));
        // These may be the last holders of objects that nest deeply.
        state.registry.with_room(false, |_| self.initial.clear());
    }
}

fn line(kind: &str, object: &[u8]) -> Vec<u8> {
    [b"{\"type\":\"", kind.as_bytes(), b"\",\"object\":", object, b"}\n"].concat()
}
