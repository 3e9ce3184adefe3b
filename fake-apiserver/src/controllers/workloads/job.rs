//! Jobs: Pods until enough have succeeded, or too many have failed.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{MAX_PODS, count, members, pods};
use crate::controllers::api::has_finalizer;
use crate::controllers::prelude::*;
use crate::rules::Feature;

/// Keeps a Pod until its Job has counted how it ended.
const TRACKING: &str = "batch.kubernetes.io/job-tracking";
const INDEX: &str = "batch.kubernetes.io/job-completion-index";

/// A way to end: the condition that announces it, the one that confirms it, and their reason and message.
type Ending = [&'static str; 4];
const COMPLETE: Ending =
    ["SuccessCriteriaMet", "Complete", "CompletionsReached", "Reached expected number of succeeded pods"];
const FAILED: Ending =
    ["FailureTarget", "Failed", "BackoffLimitExceeded", "Job has reached the specified backoff limit"];

struct Run<'a> {
    job: &'a Object,
    succeeded: usize,
    failed: usize,
    /// The indexes that have succeeded, if the Job has indexes.
    done: Option<BTreeSet<usize>>,
    active: Vec<Arc<Object>>,
}

pub(in crate::controllers) fn sync(api: &mut Api, job: &Object) -> Result<(), Status> {
    if !["", "kubernetes.io/job-controller"].contains(&job.body.text("spec.managedBy")) || job.is_deleting() {
        return Ok(());
    }
    let (active, over): (Vec<_>, Vec<_>) =
        members::claim(api, job, api::PODS)?.into_iter().partition(|pod| pods::is_active(pod));
    let uncounted: Vec<_> = over.iter().filter(|pod| has_finalizer(pod, TRACKING)).collect();
    uncounted.iter().try_for_each(|pod| api.drop_finalizer(pod, TRACKING))?;
    if [COMPLETE, FAILED].iter().any(|[_, kind, ..]| job.body.holds(kind)) {
        return Ok(());
    }
    let done = (job.body.text("spec.completionMode") == "Indexed")
        .then(|| parse_indexes(job.body.text("status.completedIndexes")));
    let mut run =
        Run { job, succeeded: count(job, "status.succeeded"), failed: count(job, "status.failed"), done, active };
    uncounted.iter().for_each(|pod| run.tally(pod));
    let scaled = run.scale(api);
    api.set(job, "status", run.status(api)).and(scaled)
}

/// Lets go of a Pod that no Job is going to count.
pub(in crate::controllers) fn release_stray(api: &mut Api, pod: &Object) -> Result<(), Status> {
    let job =
        |owner: &Value| api.get(api::JOBS, pod.namespace(), owner.text("name")).filter(|job| owner["uid"] == uid(job));
    if has_finalizer(pod, TRACKING) && index::controller(pod).and_then(job).is_none_or(|job| job.is_deleting()) {
        api.drop_finalizer(pod, TRACKING)
    } else {
        Ok(())
    }
}

impl Run<'_> {
    fn tally(&mut self, pod: &Object) {
        match (pod.body.text("status.phase"), &mut self.done) {
            ("Succeeded", Some(done)) => {
                done.extend(index_of(pod));
                self.succeeded = done.len();
            }
            ("Succeeded", None) => self.succeeded += 1,
            _ => self.failed += 1,
        }
    }

    fn completions(&self) -> Option<usize> {
        self.job.body.has("spec.completions").then(|| count(self.job, "spec.completions"))
    }

    fn ending(&self) -> Option<Ending> {
        if self.failed > count(self.job, "spec.backoffLimit") {
            return Some(FAILED);
        }
        (self.succeeded >= self.completions().unwrap_or(1) && self.active.is_empty()).then_some(COMPLETE)
    }

    fn scale(&mut self, api: &mut Api) -> Result<(), Status> {
        let parallelism = count(self.job, "spec.parallelism");
        let wanted = match self.completions() {
            _ if self.ending().is_some() || self.job.body.flag("spec.suspend") => 0,
            Some(completions) => parallelism.min(completions.saturating_sub(self.succeeded)),
            // With no number to reach, the first success says that the work has run out.
            None if self.succeeded > 0 => self.active.len(),
            None => parallelism,
        };
        // These are stopped by us, so they do not count as failures.
        for pod in self.active.drain(wanted.min(self.active.len())..) {
            api.drop_finalizer(&pod, TRACKING)?;
            api.delete(&pod)?;
        }
        let mut taken = self.done.clone().unwrap_or_default();
        taken.extend(self.active.iter().filter_map(|pod| index_of(pod)));
        for index in (0..).filter(|index| !taken.contains(index)).take(wanted - self.active.len()) {
            if self.succeeded + self.failed + self.active.len() >= MAX_PODS {
                return Err(pods::too_many());
            }
            let pod = self.pod(index, api.release().has(Feature::PodIndexLabel));
            pods::create(api, &mut self.active, pod)?;
        }
        Ok(())
    }

    fn pod(&self, index: usize, labelled: bool) -> Value {
        let mut pod = pods::from_template(self.job, self.job.body.at("spec.template"));
        pod.append("metadata.finalizers", TRACKING);
        if self.done.is_none() {
            return pod;
        }
        let name = format!("{}-{index}", self.job.name());
        pod.set("metadata.generateName", format!("{name}-")).set("spec.hostname", name);
        let source = if labelled { "labels" } else { "annotations" };
        for map in ["annotations", source] {
            pod["metadata"][map][INDEX] = index.to_string().into();
        }
        let variable = json!({"name": "JOB_COMPLETION_INDEX", "valueFrom": {"fieldRef": {"fieldPath": format!("metadata.{source}['{INDEX}']")}}});
        for containers in ["spec.initContainers[]", "spec.containers[]"] {
            pod.each(containers, |container| {
                if container.list("env").iter().all(|other| other["name"] != variable["name"]) {
                    container.append("env", variable.clone());
                }
            });
        }
        pod
    }

    fn status(&self, api: &Api) -> Value {
        let (mut status, now) = (self.job.body["status"].clone(), api.now());
        status
            .set("active", self.active.len())
            .set("ready", self.active.iter().filter(|pod| pods::is_ready(pod)).count());
        status
            .set("succeeded", self.succeeded)
            .set("failed", self.failed)
            .set("terminating", 0)
            .set("uncountedTerminatedPods", json!({}));
        if let Some(done) = &self.done {
            status.set("completedIndexes", write_indexes(done));
        }
        if self.job.body.flag("spec.suspend") {
            conditions::set(&mut status, ["Suspended", "True", "JobSuspended", "Job suspended"], &now);
            return status;
        }
        if conditions::is_true(&status, "Suspended") {
            conditions::set(&mut status, ["Suspended", "False", "JobResumed", "Job resumed"], &now);
        }
        status.fill("startTime", now.as_str());
        if let Some(ending @ [announced, confirmed, reason, message]) = self.ending() {
            for kind in
                api.release().has(Feature::JobEndingAnnounced).then_some(announced).into_iter().chain([confirmed])
            {
                conditions::set(&mut status, [kind, "True", reason, message], &now);
            }
            if ending == COMPLETE {
                status.set("completionTime", now);
            }
        }
        status
    }
}

fn index_of(pod: &Object) -> Option<usize> {
    pod.body.annotation(INDEX)?.parse().ok()
}

/// Reads `0-2,5`. No index past the bound on Pods can have run.
fn parse_indexes(text: &str) -> BTreeSet<usize> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse::<usize>().ok()?.min(MAX_PODS))
    };
    text.split(',').filter_map(range).flatten().collect()
}

fn write_indexes(indexes: &BTreeSet<usize>) -> String {
    let indexes: Vec<_> = indexes.iter().copied().collect();
    let mut runs = indexes.chunk_by(|left, right| left + 1 == *right).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        short => short.iter().map(usize::to_string).join(","),
    });
    runs.join(",")
}
