//! The controllers that turn a template into Pods.

pub(super) mod daemon_set;
pub(super) mod deployment;
pub(super) mod job;
mod members;
mod pods;
pub(super) mod replica_set;
mod revisions;
pub(super) mod rollout;
pub(super) mod stateful_set;

use crate::controllers::prelude::*;

pub(super) use pods::MAX_PODS;

/// The count at `path`, which is 0 if it is missing.
pub(super) fn count(object: &Object, path: &str) -> usize {
    object.body.int(path).and_then(|count| count.try_into().ok()).unwrap_or_default()
}
