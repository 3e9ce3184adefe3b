//! One request in, one response out, with no I/O.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::Waker;

use bytes::Bytes;
use http::{Request, Response};
use parking_lot::Mutex;

use super::answer::{self, Answer};
use super::documents::Documents;
use super::negotiate::{self, Form};
use super::query::Query;
use super::route::{Verb, route};
use super::verbs::{Call, JSON_PATCH};
use super::watch::Watch;
use super::{Body, Log};
use crate::codec::may_be_deep;
use crate::registry::Registry;
use crate::rules::{Cluster, Status};
use crate::schema::Profile;
use crate::store::Shelf;

/// Answers requests one at a time, so each sees the whole effect of those before it.
pub(crate) struct Handler {
    pub(crate) profile: &'static Profile,
    pub(crate) state: Mutex<State>,
    documents: Documents,
}

pub(crate) struct State {
    pub(crate) registry: Registry,
    pub(crate) log: Log,
    /// The watches that have caught up, by what they watch.
    pub(super) waiting: HashMap<Shelf, HashMap<u64, Waker>>,
    /// How often the registry was replaced.
    pub(super) epoch: u64,
}

impl State {
    /// Puts another state in the registry's place, and ends every watch.
    pub(crate) fn restore(&mut self, registry: Registry) {
        self.registry = registry;
        self.epoch += 1;
        self.wake_all();
    }

    fn wake_touched(&mut self) {
        for shelf in self.registry.take_touched() {
            self.waiting.remove(&shelf).into_iter().flat_map(HashMap::into_values).for_each(Waker::wake);
        }
    }

    fn wake_all(&mut self) {
        self.waiting.drain().flat_map(|(_, wakers)| wakers.into_values()).for_each(Waker::wake);
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.wake_all();
    }
}

impl Handler {
    pub(crate) fn new(registry: Registry) -> Arc<Self> {
        let profile = registry.settings.profile;
        let state = State { registry, log: Log::default(), waiting: HashMap::new(), epoch: 0 };
        Arc::new(Self { profile, state: Mutex::new(state), documents: Documents::new(profile) })
    }

    pub(crate) fn handle(self: &Arc<Self>, request: &Request<Bytes>) -> Response<Body> {
        // A JSON patch can nest an object deeply without being deep itself.
        let deep = may_be_deep(request.body()) || negotiate::content_type(request.headers()) == JSON_PATCH;
        let mut state = self.state.lock();
        let State { registry, log, epoch, .. } = &mut *state;
        let before = registry.revision();
        let mut response = registry.with_room(deep, |registry| self.dispatch(registry, *epoch, request));
        let warnings = registry.take_warnings();
        if registry.release().since(19) {
            answer::add_warnings(&mut response, warnings);
        }
        log.record(request, response.status().as_u16(), registry.revision() != before);
        state.wake_touched();
        response
    }

    /// Works on the registry directly, between requests.
    pub(crate) fn change<T>(&self, work: impl FnOnce(&mut Registry) -> T) -> T {
        let mut state = self.state.lock();
        let outcome = state.registry.with_room(true, work);
        state.registry.take_warnings();
        state.wake_touched();
        outcome
    }

    pub(super) fn refuse(&self, status: &Status, form: Form) -> Response<Body> {
        Answer::refusal(status, self.profile).into_response(form)
    }

    fn dispatch(self: &Arc<Self>, registry: &mut Registry, epoch: u64, request: &Request<Bytes>) -> Response<Body> {
        let query = Query::parse(request.uri().query());
        let routed =
            route(&registry.catalog, request.method(), request.uri().path(), query.flag("watch") == Some(true));
        let (verb, target) = match routed {
            Some(Ok(routed)) => routed,
            unrouted => {
                let form = negotiate::form(request.headers(), &query, None).unwrap_or_default();
                return match (self.document(registry, request), unrouted) {
                    (Some(Ok(response)), _) => response,
                    (Some(Err(status)), _) | (None, Some(Err(status))) => self.refuse(&status, form),
                    (None, _) => answer::plain(404, "404 page not found\n"),
                };
            }
        };
        let form = match negotiate::form(request.headers(), &query, Some(&target.served)) {
            Ok(form) => form,
            Err(status) => return self.refuse(&status, Form::default()),
        };
        if let Some(warning) = &target.served.resource.deprecation {
            registry.warn(warning.clone());
        }
        let call = Call { request, query, target, form };
        let answered = match verb {
            Verb::Get => call.get(registry),
            Verb::List => call.list(registry),
            Verb::Create => call.create(registry),
            Verb::Update => call.update(registry),
            Verb::Patch => call.patch(registry),
            Verb::Delete => call.delete(registry),
            Verb::DeleteCollection => call.delete_collection(registry),
            Verb::Watch => match Watch::start(self, epoch, registry, &call) {
                Ok(watch) => return answer::respond(200, "application/json", Body::watching(watch)),
                Err(status) => Err(status),
            },
        };
        answered.map_or_else(|status| self.refuse(&status, form), |answer| answer.into_response(form))
    }

    /// Health, discovery and OpenAPI.
    fn document(&self, registry: &Registry, request: &Request<Bytes>) -> Option<Result<Response<Body>, Status>> {
        if ["/healthz", "/livez", "/readyz"].contains(&request.uri().path()) {
            return Some(Ok(answer::plain(200, "ok")));
        }
        let document = self.documents.get(request, &registry.catalog.definitions())?;
        Some(document.map(|response| response.map(Body::from_bytes)))
    }
}
