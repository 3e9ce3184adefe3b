//! Deployments: a ReplicaSet for each template, with a revision number.

use super::replica_set::FAILURE;
use super::rollout::{Bounds, Size};
use super::{count, members, pods, revisions};
use crate::controllers::prelude::*;
use crate::kinds::Subresource;

const HASH: &str = "pod-template-hash";
const REVISION: &str = "deployment.kubernetes.io/revision";
const PAST_REVISIONS: &str = "deployment.kubernetes.io/revision-history";
const DESIRED: &str = "deployment.kubernetes.io/desired-replicas";
const CEILING: &str = "deployment.kubernetes.io/max-replicas";
/// The annotations of a Deployment that its ReplicaSet does not inherit.
const NOT_INHERITED: [&str; 5] = [reapply_model::facts::LAST_APPLIED, REVISION, PAST_REVISIONS, DESIRED, CEILING];

struct Rollout<'a> {
    deployment: &'a Object,
    bounds: Bounds,
    /// The set with the Deployment's template.
    new: Option<Arc<Object>>,
    /// Oldest first.
    old: Vec<Arc<Object>>,
}

pub(in crate::controllers) fn sync(api: &mut Api, deployment: &Object) -> Result<(), Status> {
    let mut old = members::claim(api, deployment, api::REPLICA_SETS)?;
    old.sort_by_key(|set| revision(set));
    let template = without_hash(deployment);
    let new = old.iter().position(|set| without_hash(set) == template).map(|index| old.remove(index));
    let mut rollout = Rollout { deployment, bounds: Bounds::of(deployment), new, old };
    let stepped = if deployment.is_deleting() { Ok(()) } else { rollout.step(api) };
    rollout.report(api).and(stepped)
}

impl Rollout<'_> {
    fn step(&mut self, api: &mut Api) -> Result<(), Status> {
        if let Some(new) = &self.new {
            self.new = Some(api.edit(new, None, |body| self.bring_up_to_date(body))?);
        }
        let old: Vec<_> = self.old.iter().map(|set| Size::of(set)).collect();
        let new = self.new.as_deref().map(Size::of).unwrap_or_default();
        let recreates = self.deployment.body.text("spec.strategy.type") == "Recreate";
        let next = self.bounds.next_of_new(new, &old);
        if self.deployment.body.flag("spec.paused") {
            self.follow_scale(api)?;
        } else if recreates && self.old.iter().any(|set| count(set, "spec.replicas") > 0 || has_running_pods(api, set))
        {
            self.old.iter().try_for_each(|set| self.resize(api, set, 0))?;
        } else if let Some(set) = &self.new {
            self.resize(api, set, next)?;
            self.old
                .iter()
                .zip(self.bounds.next_of_old(new, &old))
                .try_for_each(|(set, next)| self.resize(api, set, next))?;
        } else {
            self.new = Some(self.create(api, next)?);
        }
        let kept = self
            .old
            .iter()
            .rev()
            .filter(|set| !set.is_deleting())
            .skip(count(self.deployment, "spec.revisionHistoryLimit"));
        let mut idle = kept.filter(|set| count(set, "spec.replicas") + count(set, "status.replicas") == 0);
        if self.is_complete() || self.deployment.body.flag("spec.paused") {
            idle.try_for_each(|set| api.delete(set))
        } else {
            Ok(())
        }
    }

    /// While paused, only a change of size goes through, and only if there is no doubt which set it is for.
    fn follow_scale(&self, api: &mut Api) -> Result<(), Status> {
        let active: Vec<_> = self.sets().filter(|set| count(set, "spec.replicas") > 0).collect();
        let only = if active.len() > 1 { None } else { active.first().copied().or(self.sets().last()) };
        only.map_or(Ok(()), |set| self.resize(api, set, self.bounds.wanted))
    }

    fn create(&self, api: &mut Api, replicas: usize) -> Result<Arc<Object>, Status> {
        let (hash, name) = revisions::fresh_name(api, self.deployment, api::REPLICA_SETS);
        let spec = &self.deployment.body["spec"];
        let metadata = members::metadata(self.deployment, &spec["template"]);
        let mut set =
            json!({"metadata": metadata, "spec": {"selector": spec["selector"], "template": spec["template"]}});
        for labels in ["metadata.labels", "spec.selector.matchLabels", "spec.template.metadata.labels"] {
            set.place(labels)[HASH] = hash.as_str().into();
        }
        self.bring_up_to_date(set.set("metadata.name", name));
        self.set_size(&mut set, replicas);
        api.create(api::REPLICA_SETS, set)
    }

    /// Gives the new set the highest revision, and what it inherits.
    fn bring_up_to_date(&self, set: &mut Value) {
        set.copy_from(&self.deployment.body, "spec.minReadySeconds");
        let annotations = set.place("metadata.annotations");
        let inherited = self.deployment.body.at("metadata.annotations").members();
        for (key, value) in inherited.filter(|(key, _)| !NOT_INHERITED.contains(&key.as_str())) {
            annotations[key] = value.clone();
        }
        let next = self.old.last().map_or(0, |set| revision(set)).saturating_add(1);
        let had = annotations[REVISION].text("").parse::<u64>().ok();
        if let Some(had) = had.filter(|had| *had < next) {
            let past = annotations.get(PAST_REVISIONS).and_then(Value::as_str);
            annotations[PAST_REVISIONS] = past.map_or(had.to_string(), |past| format!("{past},{had}")).into();
        }
        annotations[REVISION] = had.unwrap_or_default().max(next).to_string().into();
    }

    fn resize(&self, api: &mut Api, set: &Object, replicas: usize) -> Result<(), Status> {
        if replicas + count(set, "spec.replicas") == 0 {
            return Ok(());
        }
        api.edit(set, None, |body| self.set_size(body, replicas)).map(drop)
    }

    fn set_size(&self, set: &mut Value, replicas: usize) {
        let annotations = set.set("spec.replicas", replicas).place("metadata.annotations");
        annotations[DESIRED] = self.bounds.wanted.to_string().into();
        annotations[CEILING] = self.bounds.ceiling.to_string().into();
    }

    fn sets(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.old.iter().chain(&self.new)
    }

    fn total(&self, path: &str) -> usize {
        self.sets().map(|set| count(set, path)).sum()
    }

    fn updated(&self) -> usize {
        self.new.as_ref().map_or(0, |set| count(set, "status.replicas"))
    }

    fn is_complete(&self) -> bool {
        [self.updated(), self.total("status.replicas"), self.total("status.availableReplicas")]
            == [self.bounds.wanted; 3]
    }

    fn report(&self, api: &mut Api) -> Result<(), Status> {
        let (body, available, now) = (&self.deployment.body, self.total("status.availableReplicas"), api.now());
        let mut status = json!({
            "observedGeneration": body.at("metadata.generation"),
            "replicas": self.total("status.replicas"),
            "updatedReplicas": self.updated(),
            "readyReplicas": self.total("status.readyReplicas"),
            "availableReplicas": available,
            "unavailableReplicas": self.total("spec.replicas").saturating_sub(available).min(i32::MAX as usize),
        });
        status.copy_from(&body["status"], "conditions");
        let availability = match available >= self.bounds.floor {
            true => ["Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability."],
            false => {
                ["Available", "False", "MinimumReplicasUnavailable", "Deployment does not have minimum availability."]
            }
        };
        conditions::set(&mut status, availability, &now);
        if let Some((truth, reason, message)) = self.progress() {
            conditions::set(&mut status, ["Progressing", truth, reason, &message], &now);
        }
        match self
            .sets()
            .map(|set| conditions::find(&set.body["status"], FAILURE))
            .filter(|failure| !failure.is_null())
            .last()
        {
            Some(failure) => {
                conditions::set(&mut status, [FAILURE, "True", failure.text("reason"), failure.text("message")], &now)
            }
            None => conditions::remove(&mut status, FAILURE),
        }
        // The revision goes in with the status, so that it does not count as a new generation.
        let change = |body: &mut Value| {
            body.set("status", status);
            self.new
                .iter()
                .for_each(|new| body.place("metadata.annotations")[REVISION] = revision(new).to_string().into());
        };
        api.edit(self.deployment, Some(Subresource::Status), change).map(drop)
    }

    /// `None` leaves the condition as it is.
    fn progress(&self) -> Option<(&'static str, &'static str, String)> {
        let body = &self.deployment.body;
        if body.int("spec.progressDeadlineSeconds").is_none_or(|seconds| seconds == i64::from(i32::MAX)) {
            return None;
        }
        if body.flag("spec.paused") {
            return Some(("Unknown", "DeploymentPaused", "Deployment is paused".to_owned()));
        }
        let name = self.new.as_ref()?.name();
        let done = format!("ReplicaSet \"{name}\" has successfully progressed.");
        // A change of size is no new rollout.
        let only_scales = conditions::find(&body["status"], "Progressing")["message"] == done
            && self.updated() == self.total("status.replicas");
        Some(match self.is_complete() || only_scales {
            true => ("True", "NewReplicaSetAvailable", done),
            false if self.updated() == 0 => {
                ("True", "NewReplicaSetCreated", format!("Created new replica set \"{name}\""))
            }
            false => ("True", "ReplicaSetUpdated", format!("ReplicaSet \"{name}\" is progressing.")),
        })
    }
}

fn revision(set: &Object) -> u64 {
    set.body.at("metadata.annotations")[REVISION].text("").parse().unwrap_or_default()
}

fn without_hash(workload: &Object) -> Value {
    let mut template = workload.body.at("spec.template").clone();
    template.place("metadata.labels")[HASH] = Value::Null;
    template
}

fn has_running_pods(api: &Api, set: &Object) -> bool {
    let ids = api.index.dependents(set).filter(|id| api.holds(id.collection_id, api::PODS));
    ids.filter_map(|id| api.find(id)).any(|pod| !pods::has_ended(&pod))
}
