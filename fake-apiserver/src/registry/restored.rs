//! Taking the place of a later state.

use super::Registry;

impl Registry {
    /// Goes on from past `later`'s revision, so that clients which saw `later` never see a resourceVersion twice.
    pub(crate) fn succeed(&mut self, later: &Self) {
        self.store.skip_past(later.revision());
    }
}
