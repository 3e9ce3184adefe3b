//! A Job's status. Most rules apply only to a write that touches what they are about.

use super::job_policies::intervals;
use crate::kinds::prelude::*;

fn is_finished(job: &Value) -> bool {
    job.holds("Complete") || job.holds("Failed")
}

/// The word in the table.
pub(super) fn summary(job: &Value) -> &'static str {
    let is_so = |state: &&str| match *state {
        "Terminating" => job.has("metadata.deletionTimestamp"),
        _ => job.condition(state).is_some_and(|first| first["status"] == "True"),
    };
    ["Complete", "Failed", "Terminating", "Suspended", "FailureTarget", "SuccessCriteriaMet"]
        .into_iter()
        .find(is_so)
        .unwrap_or("Running")
}

/// A write to the status.
struct Change<'a> {
    job: &'a Value,
    old: &'a Value,
    status: Check<'a>,
}

pub(super) fn validate(job: &Check, old: &Value) {
    let change = Change { job, old, status: job.at("status") };
    for count in ["active", "succeeded", "failed", "ready", "terminating"] {
        change.status.at(count).non_negative();
    }
    let mut seen = HashSet::new();
    for list in ["uncountedTerminatedPods.succeeded", "uncountedTerminatedPods.failed"] {
        for uid in change.status.at(list).items() {
            if uid.is_zero() {
                uid.invalid("must not be empty");
            } else if !seen.insert(uid.str().to_owned()) {
                uid.duplicate(uid.str());
            }
        }
    }
    if job.release().has(Feature::JobManagedBy) {
        change.consistency();
        change.indexes();
        change.endings();
        change.progress();
    }
}

impl Change<'_> {
    fn worded<'t>(&self, terse: &'t str, older: &'t str) -> &'t str {
        self.status.release().pick(Feature::TerseRequiredErrors, terse, older)
    }

    fn touches(&self, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.job["status"][field] != self.old["status"][field])
    }

    fn flips(&self, conditions: &[&str]) -> bool {
        conditions.iter().any(|condition| self.job.holds(condition) != self.old.holds(condition))
    }

    fn finishes_or_touches(&self, field: &str) -> bool {
        is_finished(self.job) && (!is_finished(self.old) || self.touches(&[field]))
    }

    fn refuse_conditions(&self, why: impl Into<String>) {
        self.status.at("conditions").invalid_as(Shown::Nothing, why);
    }

    fn consistency(&self) {
        let (status, is_complete) = (&self.status, self.job.holds("Complete"));
        for (other, called) in [("Failed", "Failed=true"), ("FailureTarget", "FailureTarget=true")] {
            if is_complete && self.job.holds(other) && self.flips(&["Complete", other]) {
                self.refuse_conditions(format!("cannot set Complete=True and {called} conditions"));
            }
        }
        for (ending, omen) in [("Failed", "FailureTarget"), ("Complete", "SuccessCriteriaMet")] {
            if self.job.holds(ending) && !self.job.holds(omen) && self.flips(&[ending, omen]) {
                self.refuse_conditions(format!("cannot set {ending}=True condition without the {omen}=true condition"));
            }
        }
        let (start, end) = (status.at("startTime"), status.at("completionTime"));
        if self.flips(&["Complete"]) || self.touches(&["completionTime"]) {
            match (end.is_set(), is_complete) {
                (true, false) => end.invalid("cannot set completionTime when there is no Complete=True condition"),
                (false, true) => end.required("completionTime is required for Complete jobs"),
                _ => {}
            }
        }
        if end.is_set() && end.str() < start.str() && self.touches(&["startTime", "completionTime"]) {
            end.invalid(
                self.worded("must be equal to or after `startTime`", "completionTime cannot be set before startTime"),
            );
        }
        if self.finishes_or_touches("active") && status.at("active").number() > 0 {
            status.at("active").invalid("active>0 is invalid for finished job");
        }
        let never_ran = self.job.flag("spec.suspend") && self.job.int("spec.completions") == Some(0);
        if self.finishes_or_touches("startTime") && !start.is_set() && !never_ran {
            start.required("startTime is required for finished job");
        }
        let uncounted = status.at("uncountedTerminatedPods");
        if self.finishes_or_touches("uncountedTerminatedPods") && !uncounted.is_zero() {
            uncounted.invalid_as(
                go::shown(&uncounted, "batch.v1.UncountedTerminatedPods"),
                self.worded(
                    "must be empty for finished job",
                    "uncountedTerminatedPods needs to be empty for finished job",
                ),
            );
        }
    }

    fn indexes(&self) {
        let (completed, failed) = (self.status.at("completedIndexes"), self.status.at("failedIndexes"));
        if completed.is_set()
            && self.touches(&["completedIndexes"])
            && self.job.text("spec.completionMode") != "Indexed"
        {
            completed.invalid("cannot set non-empty completedIndexes when non-indexed completion mode");
        }
        if failed.is_set() && self.touches(&["failedIndexes"]) && !self.job.has("spec.backoffLimitPerIndex") {
            failed.invalid("cannot set non-null failedIndexes when backoffLimitPerIndex is null");
        }
        let Some(completions) = self.job.int("spec.completions") else { return };
        let [done, lost] = ["completedIndexes", "failedIndexes"].map(|name| {
            let field = self.status.at(name);
            let parsed = intervals(field.str(), completions);
            let is_tracked = name == "completedIndexes" || self.job.has("spec.backoffLimitPerIndex");
            if let (Err(why), true) = (parsed, is_tracked && self.touches(&[name])) {
                field.invalid(format!("error parsing {name}: {why}"));
            }
            field
                .str()
                .split(',')
                .flat_map(|fragment| intervals(fragment, completions).unwrap_or_default())
                .collect::<Vec<_>>()
        });
        let mut pairs =
            done.iter().flat_map(|done| lost.iter().map(move |lost| (done.0.max(lost.0), done.1.min(lost.1))));
        if let Some((index, _)) = pairs.find(|(first, last)| first <= last)
            && self.touches(&["completedIndexes", "failedIndexes"])
        {
            failed.invalid(format!("failedIndexes and completedIndexes overlap at index: {index}"));
        }
    }

    fn endings(&self) {
        let (job, status) = (self.job, &self.status);
        let (terminating, ready) = (status.at("terminating"), status.at("ready"));
        if self.finishes_or_touches("terminating") && terminating.number() > 0 {
            terminating.invalid("terminating>0 is invalid for finished job");
        }
        if self.touches(&["ready", "active"]) && ready.is_set() && ready.number() > status.at("active").number() {
            ready.invalid("cannot set more ready pods than active");
        }
        let has_succeeded = job.holds("SuccessCriteriaMet");
        for other in ["Failed", "FailureTarget"].into_iter().filter(|other| has_succeeded && job.holds(other)) {
            self.refuse_conditions(format!("cannot set SuccessCriteriaMet=True and {other}=true conditions"));
        }
        if job.has("spec.successPolicy") && !has_succeeded && job.holds("Complete") {
            self.refuse_conditions(
                "cannot set Complete=True for Job with SuccessPolicy unless SuccessCriteriaMet=True",
            );
        }
    }

    /// What has happened stays so.
    fn progress(&self) {
        let (job, old, status) = (self.job, self.old, &self.status);
        for ending in
            ["Failed", "Complete", "FailureTarget"].into_iter().filter(|ending| old.holds(ending) && !job.holds(ending))
        {
            self.refuse_conditions(format!("cannot disable the terminal {ending}=True condition"));
        }
        let is_elastic =
            job.text("spec.completionMode") == "Indexed" && job["spec"]["completions"] == job["spec"]["parallelism"];
        for name in ["failed", "succeeded"].into_iter().filter(|name| *name == "failed" || !is_elastic) {
            let count = status.at(name);
            if count.number() < old["status"].int(name).unwrap_or_default() {
                count.invalid_as(count.number(), format!("cannot decrease the {name} counter"));
            }
        }
        let end = status.at("completionTime");
        if end.is_set() && old.has("status.completionTime") {
            end.invalid_if(
                self.touches(&["completionTime"]),
                self.worded("field is immutable", "completionTime cannot be mutated"),
            );
        }
        if old.has("status.startTime") && self.touches(&["startTime"]) && !job.flag("spec.suspend") {
            status.at("startTime").required("startTime cannot be removed for unsuspended job");
        }
        match (old.holds("SuccessCriteriaMet"), job.holds("SuccessCriteriaMet")) {
            (true, false) => self.refuse_conditions("cannot disable the SuccessCriteriaMet=True condition"),
            (false, true) if old.holds("Complete") => {
                self.refuse_conditions(
                    "cannot set SuccessCriteriaMet=True for Job already has Complete=true conditions",
                );
            }
            _ => {}
        }
    }
}
