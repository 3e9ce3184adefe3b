//! Room to recurse. The real server takes objects that nest 10,000 deep, which no ordinary stack does.

use super::Registry;
use crate::store::Store;

/// Address space, not memory: only the part that a request reaches is ever backed.
pub(crate) const DEEP_STACK: usize = 256 << 20;

/// What fits on the 2 MiB stack of a test's thread, in a debug build.
pub(super) const ORDINARY_DEPTH: usize = 64;

impl Registry {
    /// Runs `work` on a stack that holds the stored objects, and a deep request if `deep_request` says there may be one.
    pub(crate) fn with_room<T>(&mut self, deep_request: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.needs_room(deep_request) { with_deep_stack(|| work(self)) } else { work(self) }
    }

    pub(crate) fn needs_room(&self, deep_request: bool) -> bool {
        deep_request || self.holds_deep
    }
}

fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(DEEP_STACK - (1 << 20), DEEP_STACK, work)
}

impl Drop for Registry {
    fn drop(&mut self) {
        if self.holds_deep {
            let held = (std::mem::replace(&mut self.store, Store::new(0)), std::mem::take(&mut self.catalog));
            with_deep_stack(|| drop(held));
        }
    }
}
