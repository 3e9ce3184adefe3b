//! What configures admission.

mod matching;
pub(super) mod policies;
mod policy_expressions;
pub(super) mod webhooks;
