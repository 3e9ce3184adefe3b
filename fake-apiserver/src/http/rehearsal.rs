//! Work that may need a webhook's answer, which must be fetched with the lock open. See [`Calls`].

use std::sync::Arc;

use parking_lot::MutexGuard;

use super::dial;
use super::handler::State;
use crate::controllers::Controllers;
use crate::registry::Registry;
use crate::rules::{Reason, Status};
use crate::webhooks::Calls;

/// How often other writes may change what a webhook was asked before the request gives up.
const MAX_TRIES: usize = 100;

/// A fork of the server, which takes its place if the work on it wants for no answer.
pub(super) struct Draft {
    pub(super) registry: Registry,
    pub(super) controllers: Option<Controllers>,
    pub(super) epoch: u64,
}

/// `work` may run several times, and takes effect once: the last time, under the lock.
pub(super) fn with_webhooks<T>(
    state: &mut MutexGuard<State>,
    work: impl Fn(&mut Draft) -> T + Sync,
) -> Result<T, Status> {
    let (calls, occasion) = (Arc::new(Calls::default()), state.registry.occasion());
    let draft = |state: &State| Draft {
        registry: state.registry.draft(&calls, occasion),
        controllers: state.controllers.clone(),
        epoch: state.epoch,
    };
    for _ in 0..MAX_TRIES {
        let mut tried = draft(state);
        let outcome = work(&mut tried);
        if !calls.take_missed() {
            state.registry.adopt(tried.registry);
            state.controllers = tried.controllers;
            return Ok(outcome);
        }
        let mut fork = draft(state);
        let (calls, work) = (&calls, &work);
        MutexGuard::unlocked(state, move || {
            // It may hold a watch, whose drop takes the lock.
            drop(outcome);
            std::thread::scope(|scope| {
                rehearser().spawn_scoped(scope, move || calls.over(dial::line(), || drop(work(&mut fork)))).map(drop)
            })
        })
        .map_err(|error| Status::internal(format!("cannot call a webhook: {error}")))?;
    }
    let message = "Timeout: request did not complete, as its object changed each time that a webhook was called";
    Err(Status::new(504, Reason::Timeout, message))
}

/// The calls block, so they get a thread that is surely not an async runtime's.
pub(super) fn rehearser() -> std::thread::Builder {
    std::thread::Builder::new().name("fake-apiserver-webhooks".to_owned()).stack_size(super::socket::STACK)
}
