//! The kinds that run pods.

mod controller;
mod controller_revision;
mod cron_job;
mod cron_schedule;
mod daemon_set;
mod deployment;
mod job;
mod job_policies;
mod job_spec;
mod job_status;
mod pod_template;
mod replica_set;
mod replication_controller;
mod rollout;
mod stateful_set;

use crate::rules::Rules;

pub(crate) fn rules(group: &str, kind: &str) -> Option<&'static dyn Rules> {
    Some(match (group, kind) {
        ("", "Pod") => &super::pod::Pod,
        ("", "PodTemplate") => &pod_template::PodTemplate,
        ("", "ReplicationController") => &replication_controller::ReplicationController,
        ("apps" | "extensions", "Deployment") => &deployment::Deployment,
        ("apps" | "extensions", "ReplicaSet") => &replica_set::ReplicaSet,
        ("apps" | "extensions", "DaemonSet") => &daemon_set::DaemonSet,
        ("apps", "StatefulSet") => &stateful_set::StatefulSet,
        ("apps", "ControllerRevision") => &controller_revision::ControllerRevision,
        ("batch", "Job") => &job::Job,
        ("batch", "CronJob") => &cron_job::CronJob,
        _ => return None,
    })
}
