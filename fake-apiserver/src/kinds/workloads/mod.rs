//! The kinds that run pods.

mod controller;
pub(super) mod controller_revision;
pub(super) mod cron_job;
mod cron_schedule;
pub(super) mod daemon_set;
pub(super) mod deployment;
pub(super) mod job;
mod job_policies;
mod job_spec;
mod job_status;
pub(super) mod pod_template;
pub(super) mod replica_set;
pub(super) mod replication_controller;
pub(super) mod rollout;
pub(super) mod stateful_set;
