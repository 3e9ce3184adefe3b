//! StatefulSets: numbered Pods with claims of their own, made, replaced and removed in order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::revisions::{self, History};
use super::{count, members, pods};
use crate::controllers::prelude::*;
use crate::rules::Feature;

const REVISION: &str = "controller-revision-hash";

struct Ranks<'a> {
    set: &'a Object,
    wanted: Range<usize>,
    /// Pods below this number keep the `current` revision.
    partition: usize,
    current: &'a Object,
    latest: &'a Object,
    members: Vec<Arc<Object>>,
}

pub(in crate::controllers) fn sync(api: &mut Api, set: &Object) -> Result<(), Status> {
    if set.is_deleting() {
        return Ok(());
    }
    let history = History::record(api, set, "controller.kubernetes.io/hash")?;
    let first = count(set, "spec.ordinals.start");
    let mut ranks = Ranks {
        set,
        wanted: first..first + count(set, "spec.replicas"),
        partition: first + count(set, "spec.updateStrategy.rollingUpdate.partition"),
        current: history.named(set.body.text("status.currentRevision")).unwrap_or(&history.latest),
        latest: &history.latest,
        members: members::claim(api, set, api::PODS)?,
    };
    let stepped = ranks.step(api);
    api.set(set, "status", ranks.status())?;
    history.trim(api, set, |revision| revision.name() == ranks.current.name() || ranks.at(revision) > 0).and(stepped)
}

impl Ranks<'_> {
    fn step(&mut self, api: &mut Api) -> Result<(), Status> {
        let in_order = self.set.body.text("spec.podManagementPolicy") != "Parallel";
        let number = |pod: &Object| pod.name().strip_prefix(self.set.name())?.strip_prefix('-')?.parse::<usize>().ok();
        let numbered: BTreeMap<_, _> =
            self.members.iter().filter_map(|pod| Some((number(pod)?, pod.clone()))).collect();
        for number in self.wanted.clone() {
            match numbered.get(&number) {
                Some(pod) if pods::is_ready(pod) => continue,
                Some(pod) if pods::has_ended(pod) && !pod.is_deleting() => api.delete(pod)?,
                Some(_) => {}
                None => self.create(api, number)?,
            }
            if in_order {
                return Ok(());
            }
        }
        for (number, pod) in numbered.iter().rev().filter(|(number, _)| !self.wanted.contains(number)) {
            if !pod.is_deleting() {
                self.retire(api, *number, pod)?;
            }
            if in_order {
                return Ok(());
            }
        }
        let updatable = self.wanted.clone().rev().take_while(|number| self.rolls() && *number >= self.partition);
        for pod in updatable.map(|number| numbered.get(&number)) {
            match pod {
                Some(pod) if pods::label(pod, REVISION) != self.latest.name() && !pod.is_deleting() => {
                    return api.delete(pod);
                }
                Some(pod) if pods::is_ready(pod) => {}
                _ => break,
            }
        }
        Ok(())
    }

    fn create(&mut self, api: &mut Api, number: usize) -> Result<(), Status> {
        let (set, revision) = (self.set, if number < self.partition { self.current } else { self.latest });
        let name = format!("{}-{number}", set.name());
        let mut pod = pods::from_template(set, &revisions::template_of(revision));
        pod.set("metadata.name", name.as_str())
            .set("spec.hostname", name.as_str())
            .set("spec.subdomain", set.body.text("spec.serviceName"));
        let labels = pod.place("metadata.labels");
        labels[REVISION] = revision.name().into();
        labels["statefulset.kubernetes.io/pod-name"] = name.into();
        if api.release().has(Feature::PodIndexLabel) {
            labels["apps.kubernetes.io/pod-index"] = number.to_string().into();
        }

        let mut volumes = Vec::new();
        for (template, claim) in self.claims(number) {
            if api.get(api::CLAIMS, set.namespace(), &claim).is_none() {
                api.create(api::CLAIMS, self.claim_from(template, &claim))?;
            }
            volumes.push(json!({"name": template.at("metadata.name"), "persistentVolumeClaim": {"claimName": claim}}));
        }
        let mut others = pod.list("spec.volumes").to_vec();
        others.retain(|other| volumes.iter().all(|volume| volume["name"] != other["name"]));
        pod.set("spec.volumes", [volumes, others].concat());
        pods::create(api, &mut self.members, pod)
    }

    /// Each claim template, with the name of its claim for this Pod.
    fn claims(&self, number: usize) -> impl Iterator<Item = (&Value, String)> {
        let templates = self.set.body.list("spec.volumeClaimTemplates").iter();
        templates
            .map(move |template| (template, format!("{}-{}-{number}", template.text("metadata.name"), self.set.name())))
    }

    fn claim_from(&self, template: &Value, name: &str) -> Value {
        let mut claim = json!({"metadata": template["metadata"], "spec": template["spec"]});
        claim.set("metadata.name", name).set("metadata.namespace", self.set.namespace());
        for (key, value) in self.set.body.at("spec.selector.matchLabels").members() {
            claim.place("metadata.labels")[key] = value.clone();
        }
        if self.deletes_claims("whenDeleted") {
            claim.set("metadata.ownerReferences", vec![members::reference_to(self.set)]);
        }
        claim
    }

    fn retire(&self, api: &mut Api, number: usize, pod: &Object) -> Result<(), Status> {
        for (_, name) in self.claims(number).filter(|_| self.deletes_claims("whenScaled")) {
            api.get(api::CLAIMS, self.set.namespace(), &name).map_or(Ok(()), |claim| api.delete(&claim))?;
        }
        api.delete(pod)
    }

    fn deletes_claims(&self, when: &str) -> bool {
        self.set.body.at("spec.persistentVolumeClaimRetentionPolicy")[when] == "Delete"
    }

    fn rolls(&self) -> bool {
        self.set.body.text("spec.updateStrategy.type") == "RollingUpdate"
    }

    /// How many Pods are at `revision`.
    fn at(&self, revision: &Object) -> usize {
        self.members.iter().filter(|pod| !pod.is_deleting() && pods::label(pod, REVISION) == revision.name()).count()
    }

    fn status(&self) -> Value {
        let (ready, updated) = (self.members.iter().filter(|pod| pods::is_ready(pod)).count(), self.at(self.latest));
        let is_complete = self.rolls() && [self.members.len(), ready, updated] == [self.wanted.len(); 3];
        let current = if is_complete { self.latest } else { self.current };
        json!({
            "observedGeneration": self.set.body.at("metadata.generation"), "collisionCount": 0,
            "replicas": self.members.len(), "readyReplicas": ready, "availableReplicas": ready,
            "currentRevision": current.name(), "currentReplicas": self.at(current),
            "updateRevision": self.latest.name(), "updatedReplicas": updated,
        })
    }
}
