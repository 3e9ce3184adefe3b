//! One request in, one response out.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::Waker;

use bytes::Bytes;
use http::{Request, Response};
use parking_lot::{Mutex, MutexGuard};

use super::answer::{self, Answer};
use super::documents::Documents;
use super::faults::{Effect, Faults, failed_watch};
use super::guard::Stopped;
use super::negotiate::{self, Form};
use super::query::Query;
use super::rehearsal::{Draft, with_webhooks};
use super::requests::Intent;
use super::route::{Verb, route};
use super::verbs::{Call, JSON_PATCH};
use super::watch::Watch;
use super::{Body, Log};
use crate::codec::may_be_deep;
use crate::controllers::Controllers;
use crate::kinds::Cluster;
use crate::registry::{Caller, Registry, Target, parse_revision};
use crate::rules::{Feature, Reason, Status};
use crate::schema::Profile;
use crate::store::CollectionId;

/// Answers requests one at a time, so each sees the whole effect of those before it.
pub(crate) struct Handler {
    pub(crate) profile: &'static Profile,
    /// Whether a request may have to wait for one.
    pub(crate) calls_webhooks: bool,
    pub(crate) state: Mutex<State>,
    documents: Documents,
}

/// Whose request it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sender {
    Client,
    /// The other writer of a fault, whose requests meet no fault and are not logged.
    Fault,
}

pub(crate) struct State {
    pub(crate) registry: Registry,
    pub(crate) controllers: Option<Controllers>,
    pub(crate) log: Log,
    pub(crate) faults: Faults,
    /// The watches that have caught up, by what they watch.
    pub(super) waiting: HashMap<CollectionId, HashMap<u64, Waker>>,
    /// The revision that the last restore began with, or 0. What happened before it cannot be watched.
    pub(super) epoch: u64,
    /// Whether the controllers are waiting for a webhook, with the lock open.
    is_settling: bool,
}

/// What a request's method and path name. `None` if they name no resource.
type Routed = Option<Result<(Verb, Target), Status>>;

impl State {
    /// Puts another state in the registry's place, and ends every watch.
    pub(crate) fn restore(&mut self, mut registry: Registry, controllers: Option<Controllers>) {
        registry.succeed(&self.registry);
        self.epoch = registry.revision();
        (self.registry, self.controllers) = (registry, controllers);
        self.wake_all();
    }

    /// Lets the controllers react to what was written, and then the watches. Gives the warnings for the writer.
    fn follow_up(state: &mut MutexGuard<Self>) -> Vec<String> {
        let settle = |registry: &mut Registry, controllers: &mut Option<Controllers>| {
            if let Some(controllers) = controllers {
                registry.with_room(false, |registry| controllers.settle(registry));
            }
            registry.take_warnings()
        };
        let has_work = state.registry.journal.as_ref().is_some_and(|journal| !journal.is_empty());
        let warnings = if state.is_settling {
            // This may be the webhook calling back. Once it has answered, the controllers see this write too.
            state.registry.take_warnings()
        } else if has_work && state.registry.has_webhooks_to_call() {
            state.wake_touched();
            state.is_settling = true;
            let settled = with_webhooks(state, |draft| settle(&mut draft.registry, &mut draft.controllers));
            state.is_settling = false;
            settled.unwrap_or_else(|status| vec![status.message.clone()])
        } else {
            let Self { registry, controllers, .. } = &mut **state;
            settle(registry, controllers)
        };
        state.wake_touched();
        warnings
    }

    fn wake_touched(&mut self) {
        for collection_id in self.registry.take_touched() {
            self.wake(collection_id);
        }
    }

    pub(super) fn wake(&mut self, collection_id: CollectionId) {
        self.waiting.remove(&collection_id).into_iter().flat_map(HashMap::into_values).for_each(Waker::wake);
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
    pub(crate) fn new(registry: Registry, controllers: Option<Controllers>) -> Arc<Self> {
        let (profile, calls_webhooks) = (registry.settings.profile, registry.settings.calls_webhooks);
        let (log, faults) = Default::default();
        let state = State { registry, controllers, log, faults, waiting: HashMap::new(), epoch: 0, is_settling: false };
        Arc::new(Self { profile, calls_webhooks, state: Mutex::new(state), documents: Documents::new(profile) })
    }

    pub(crate) fn handle_from(self: &Arc<Self>, sender: Sender, request: &Request<Bytes>) -> Response<Body> {
        self.take_effect(sender, request).map(Body::finished)
    }

    /// The part of handling a request that needs the lock. The body has yet to be finished.
    pub(super) fn take_effect(self: &Arc<Self>, sender: Sender, request: &Request<Bytes>) -> Response<Body> {
        // A JSON patch can nest an object deeply without being deep itself.
        let deep = may_be_deep(request.body()) || negotiate::content_type(request.headers()) == JSON_PATCH;
        let query = Query::parse(request.uri().query());
        let watch = query.flag("watch") == Some(true);
        let route = |registry: &Registry| route(&registry.catalog, request.method(), request.uri().path(), watch);
        // Declared first, and so dropped after the lock opens: a fault's writer may own a watch, whose drop takes the lock.
        let _spent;
        let mut state = self.state.lock();
        _spent = state.faults.take_spent();
        let mut routed = route(&state.registry);
        let intent = routed.iter().flatten().next().map(|(verb, target)| Intent::of(*verb, target));

        let guarded = self.guard(&mut state.registry, request, &query);
        let caller = std::mem::take(&mut state.registry.caller);
        if let Err(Stopped { response, is_authenticated }) = guarded {
            if sender == Sender::Client && is_authenticated {
                state.log.record(request, intent, &response, false);
            }
            return *response;
        }

        let State { registry, faults, .. } = &mut *state;
        let effect = (sender == Sender::Client && !faults.is_empty()).then(|| {
            registry.with_room(deep, |_| {
                faults.strike(|requests| requests.include(intent.as_ref(), request.body(), self.profile))
            })
        });
        match effect.flatten() {
            Some(Effect::Refuse(refusal)) => {
                let response = refusal.answer(intent.as_ref(), self.profile);
                state.log.record(request, intent, &response, false);
                return response;
            }
            Some(Effect::Interleave(writer)) => {
                // The writer may hold the last handle on a watch, so it is also dropped with the lock open.
                MutexGuard::unlocked(&mut state, move || writer(self.clone()));
                routed = route(&state.registry);
            }
            None => {}
        }

        let serve = |registry: &mut Registry, faults: Option<&Faults>, epoch, routed: Routed, deep| {
            let before = registry.revision();
            registry.caller = caller.clone();
            let response = registry.with_room(deep, |registry| match routed {
                Some(Ok(routed)) => {
                    let response = self.dispatch(registry, epoch, request, &query, routed);
                    if registry.needs_room(deep) { response.map(Body::finished) } else { response }
                }
                unrouted => self.describe(registry, faults, request, &query, unrouted),
            });
            registry.caller = Caller::default();
            (response, registry.revision() != before, registry.take_warnings())
        };
        let (mut response, wrote, mut warnings) = if intent.is_some() && state.registry.has_webhooks_to_call() {
            // What is served may change between tries, and a webhook's patch may nest to any depth.
            let served = with_webhooks(&mut state, |Draft { registry, epoch, .. }| {
                let routed = route(registry);
                serve(registry, None, *epoch, routed, true)
            });
            served.unwrap_or_else(|status| (self.refuse(&status, Form::default()), false, Vec::new()))
        } else {
            let State { registry, faults, epoch, .. } = &mut *state;
            serve(registry, (sender == Sender::Client).then_some(&*faults), *epoch, routed, deep)
        };
        warnings.extend(State::follow_up(&mut state));
        if self.profile.release().has(Feature::WarningHeaders) {
            answer::add_warnings(&mut response, warnings);
        }
        if sender == Sender::Client {
            state.log.record(request, intent, &response, wrote);
        }
        response
    }

    /// Works on the registry directly, between requests.
    pub(crate) fn change<T>(&self, work: impl FnOnce(&mut Registry) -> T) -> T {
        let mut state = self.state.lock();
        let outcome = state.registry.with_room(true, work);
        State::follow_up(&mut state);
        outcome
    }

    pub(super) fn refuse(&self, status: &Status, form: Form) -> Response<Body> {
        Answer::refusal(status, self.profile).into_response(form)
    }

    fn dispatch(
        self: &Arc<Self>,
        registry: &mut Registry,
        epoch: u64,
        request: &Request<Bytes>,
        query: &Query,
        (verb, target): (Verb, Target),
    ) -> Response<Body> {
        if verb == Verb::Watch
            && query.flag("sendInitialEvents") != Some(true)
            && let Ok(from @ 1..) = parse_revision(query.get("resourceVersion"))
            && from < epoch
        {
            return failed_watch(
                &Status::new(410, Reason::Expired, format!("too old resource version: {from} ({epoch})")),
                self.profile,
            );
        }
        let form = match negotiate::form(request.headers(), query, Some(&target.served)) {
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

    /// Health, discovery and OpenAPI, or else why the path names nothing.
    fn describe(
        &self,
        registry: &Registry,
        faults: Option<&Faults>,
        request: &Request<Bytes>,
        query: &Query,
        unrouted: Routed,
    ) -> Response<Body> {
        let path = request.uri().path();
        if ["/healthz", "/livez", "/readyz"].contains(&path) {
            return answer::plain(200, "ok");
        }
        let mut definitions = registry.catalog.definitions();
        if let Some(faults) = faults {
            definitions = faults.discovered(path, definitions);
        }
        match (self.documents.get(request, &definitions), unrouted) {
            (Some(Ok(response)), _) => response.map(Body::from_bytes),
            (Some(Err(status)), _) | (None, Some(Err(status))) => {
                self.refuse(&status, negotiate::form(request.headers(), query, None).unwrap_or_default())
            }
            (None, _) => answer::plain(404, "404 page not found\n"),
        }
    }
}
