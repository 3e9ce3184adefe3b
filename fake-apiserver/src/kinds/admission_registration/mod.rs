//! What configures admission. It is stored, defaulted and checked, and never called.

mod matching;
pub(super) mod policies;
mod policy_expressions;
pub(super) mod webhooks;
