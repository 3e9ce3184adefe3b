//! Trouble on demand: refusals, other writers, and discovery that lags.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use http::Response;
use reapply_model::value::Value;

use super::Handler;
use super::answer::{self, Answer, status_json};
use super::negotiate::Form;
use super::requests::Intent;
use super::{Body, Requests, Verb};
use crate::crd::Definition;
use crate::registry::MODIFIED;
use crate::rules::{Details, Edit, Reason, Status};
use crate::schema::Profile;

type Writer = Arc<dyn Fn(Arc<Handler>) + Send + Sync>;

/// Something to go wrong with coming requests. [`inject`](crate::Server::inject) arms it, and it strikes once unless told otherwise.
#[derive(Clone)]
#[must_use]
pub struct Fault {
    trigger: Trigger,
    times: usize,
}

/// A [`Fault`] that a server has armed. Dropping this leaves the fault armed.
#[derive(Debug, Clone)]
pub struct Injected(Arc<Tally>);

#[derive(Debug, Default)]
struct Tally {
    strikes: AtomicUsize,
    disarmed: AtomicBool,
}

impl Injected {
    /// How many requests have met the fault. Assert on it, or a test may pass without having met any trouble.
    pub fn strikes(&self) -> usize {
        self.0.strikes.load(SeqCst)
    }

    /// Spares all later requests.
    pub fn disarm(&self) {
        self.0.disarmed.store(true, SeqCst);
    }
}

#[derive(Clone)]
enum Trigger {
    Request(Requests, Effect),
    /// With the uids of the definitions that were there when it was armed.
    Discovery(HashSet<String>),
}

#[derive(Clone)]
pub(super) enum Effect {
    Refuse(Refusal),
    Interleave(Writer),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Refusal {
    Conflict,
    Gone,
    TooManyRequests,
    InternalError,
}

impl Fault {
    /// Answers 409 `Conflict`, as if the object had been modified.
    pub fn conflict(requests: Requests) -> Self {
        Self::on(requests, Effect::Refuse(Refusal::Conflict))
    }

    /// Answers 410 `Expired`. A watch gets it as the real server sends it: a 200 with one `ERROR` event.
    pub fn gone(requests: Requests) -> Self {
        Self::on(requests, Effect::Refuse(Refusal::Gone))
    }

    /// Answers 429 `TooManyRequests`, with `Retry-After: 1`.
    pub fn too_many_requests(requests: Requests) -> Self {
        Self::on(requests, Effect::Refuse(Refusal::TooManyRequests))
    }

    /// Answers 500 `InternalError`.
    pub fn internal_error(requests: Requests) -> Self {
        Self::on(requests, Effect::Refuse(Refusal::InternalError))
    }

    pub(crate) fn interleaving(requests: Requests, writer: Writer) -> Self {
        Self::on(requests, Effect::Interleave(writer))
    }

    /// Leaves definitions that are created from now on out of discovery and OpenAPI, though they are served.
    ///
    /// It strikes at each request for `/apis`, `/apis/GROUP` or `/apis/GROUP/VERSION` that would have shown one.
    pub fn late_discovery() -> Self {
        Self { trigger: Trigger::Discovery(HashSet::new()), times: 1 }
    }

    /// Strikes this many times.
    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    fn on(requests: Requests, effect: Effect) -> Self {
        Self { trigger: Trigger::Request(requests, effect), times: 1 }
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.trigger {
            Trigger::Request(requests, Effect::Refuse(refusal)) => write!(f, "{refusal:?} on {requests}"),
            Trigger::Request(requests, Effect::Interleave(_)) => write!(f, "another writer before {requests}"),
            Trigger::Discovery(_) => write!(f, "late discovery"),
        }?;
        if self.times > 1 { write!(f, ", {} times", self.times) } else { Ok(()) }
    }
}

/// The faults that have yet to strike, oldest first.
#[derive(Default)]
pub(crate) struct Faults(Vec<(Fault, Injected)>);

impl Faults {
    pub(crate) fn arm(&mut self, mut fault: Fault, definitions: &[Arc<Definition>]) -> Injected {
        if let Trigger::Discovery(known) = &mut fault.trigger {
            *known = definitions.iter().map(|definition| uid(&definition.source).to_owned()).collect();
        }
        let injected = Injected(Arc::default());
        self.0.push((fault, injected.clone()));
        injected
    }

    /// Takes out those that are spent or disarmed.
    pub(super) fn take_spent(&mut self) -> Vec<(Fault, Injected)> {
        self.0.extract_if(.., |(fault, injected)| !is_armed(fault, injected)).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn armed(&self) -> impl Iterator<Item = (&Trigger, &Tally)> {
        let armed = self.0.iter().filter(|(fault, injected)| is_armed(fault, injected));
        armed.map(|(fault, injected)| (&fault.trigger, &*injected.0))
    }

    /// A request meets the oldest fault that includes it, and no other.
    pub(super) fn strike(&self, includes: impl Fn(&Requests) -> bool) -> Option<Effect> {
        let (tally, effect) = self.armed().find_map(|(trigger, tally)| match trigger {
            Trigger::Request(requests, effect) if includes(requests) => Some((tally, effect.clone())),
            _ => None,
        })?;
        tally.strikes.fetch_add(1, SeqCst);
        Some(effect)
    }

    /// The definitions that the document at `path` may show.
    pub(super) fn discovered(&self, path: &str, definitions: Vec<Arc<Definition>>) -> Vec<Arc<Definition>> {
        let Some((tally, known)) = self.armed().find_map(|(trigger, tally)| match trigger {
            Trigger::Discovery(known) => Some((tally, known)),
            Trigger::Request(..) => None,
        }) else {
            return definitions;
        };
        let (shown, hidden): (Vec<_>, Vec<_>) =
            definitions.into_iter().partition(|each| known.contains(uid(&each.source)));
        let segments: Vec<_> = path.trim_matches('/').split('/').collect();
        let missed = hidden.iter().any(|definition| match segments[..] {
            ["apis"] => true,
            ["apis", group] | ["apis", group, _] => group == definition.source.text("spec.group"),
            _ => false,
        });
        if missed {
            tally.strikes.fetch_add(1, SeqCst);
        }
        shown
    }
}

fn is_armed(fault: &Fault, injected: &Injected) -> bool {
    injected.strikes() < fault.times && !injected.0.disarmed.load(SeqCst)
}

fn uid(definition: &Value) -> &str {
    definition.text("metadata.uid")
}

impl Refusal {
    pub(super) fn answer(self, intent: Option<&Intent>, profile: &'static Profile) -> Response<Body> {
        let status = match self {
            Self::Conflict => intent.map(Intent::subject).unwrap_or_default().conflict(MODIFIED),
            Self::Gone => Status::new(410, Reason::Expired, "too old resource version"),
            Self::TooManyRequests => {
                Status::new(429, Reason::TooManyRequests, "Too many requests, please try again later.")
                    .with_details(Details { retry_after_seconds: Some(1), ..Details::default() })
            }
            Self::InternalError => Status::internal("injected fault"),
        };
        if status.code == 410 && intent.is_some_and(|intent| intent.verb == Verb::Watch) {
            return failed_watch(&status, profile);
        }
        Answer::refusal(&status, profile).into_response(Form::default())
    }
}

/// A watch that ends with its first event.
pub(super) fn failed_watch(status: &Status, profile: &'static Profile) -> Response<Body> {
    let event =
        [br#"{"type":"ERROR","object":"#.as_slice(), &status_json(&status.to_value(), profile), b"}\n"].concat();
    answer::respond(200, "application/json", Body::from_bytes(event))
}
