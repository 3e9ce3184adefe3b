//! Fetching what a watch needs from a conversion webhook, on a thread of its own, so that the watch never blocks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::rehearsal::rehearser;
use super::{Handler, dial};
use crate::registry::{Cursor, Registry};
use crate::webhooks::Calls;

#[derive(Default)]
pub(super) struct Conversions {
    calls: Arc<Calls>,
    fetching: Arc<AtomicBool>,
}

impl Conversions {
    /// The answers that advancing `cursor` takes. If some are wanting, its collection's watches are woken once they are in.
    pub(super) fn ready(&mut self, handler: &Arc<Handler>, registry: &Registry, cursor: &Cursor) -> Option<Arc<Calls>> {
        if self.fetching.load(Ordering::SeqCst) {
            return None;
        }
        let (mut fork, cursor) = (registry.clone(), cursor.clone());
        fork.calls = Some(self.calls.clone());
        let collection_id = cursor.target.served.family.collection_id;
        let mut advance = move || fork.with_room(false, |fork| drop(fork.advance(&mut cursor.clone())));
        advance();
        if !self.calls.take_missed() {
            return Some(std::mem::take(&mut self.calls));
        }
        let (calls, fetching, handler) = (self.calls.clone(), self.fetching.clone(), Arc::downgrade(handler));
        fetching.store(true, Ordering::SeqCst);
        let fetcher = rehearser().spawn(move || {
            calls.over(dial::line(), advance);
            fetching.store(false, Ordering::SeqCst);
            handler.upgrade().inspect(|handler| handler.state.lock().wake(collection_id));
        });
        // With no thread to be had, the missing answers end the watch with an error.
        fetcher.is_err().then(|| self.calls.clone())
    }
}
