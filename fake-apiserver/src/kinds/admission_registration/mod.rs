//! What configures admission. It is stored, defaulted and checked, and never called.

mod matching;
pub(super) mod policies;
pub(super) mod webhooks;
