//! `pods/eviction`: deleting a Pod, if its disruption budget allows.

use reapply_model::value::{Value, json};

use super::binding::set_condition;
use super::delete::check_preconditions;
use super::{DeleteOptions, Registry, Served, Target, WriteOptions};
use crate::kinds::Cluster;
use crate::rules::selector::Selector;
use crate::rules::{Cause, CauseType, Details, Edit, Feature, Reason, Status, Subject, members};

const GROUP: &str = "policy";
const BUDGETS: &str = "poddisruptionbudgets";
/// How many evictions a budget may list that its controller has yet to see.
const MAX_DISRUPTED: usize = 2000;

impl Registry {
    /// `deletion` holds the Eviction's `deleteOptions`.
    pub(crate) fn evict(
        &mut self,
        target: &Target,
        mut eviction: Value,
        options: &WriteOptions,
        deletion: DeleteOptions,
    ) -> Result<(), Status> {
        self.admit_about_pod(target, &mut eviction, options, |_| Ok(()))?;
        let target = target.clone().with_subresource(None);
        let (pod, dry_run) = (self.get(&target)?, options.dry_run || deletion.dry_run);
        if let Some(budget) = self.budget_to_charge(&pod.body)? {
            self.charge_budget(budget, &target.name, dry_run)?;
        }
        check_preconditions(&target, &pod.body, &deletion, false)?;
        if !dry_run && self.release().has(Feature::PodDisruptionConditions) {
            let evicting = json!({
                "type": "DisruptionTarget", "status": "True",
                "reason": "EvictionByEvictionAPI", "message": "Eviction API: evicting",
            });
            self.change_pod(&target, false, |pod, now| set_condition(pod, evicting, now))?;
        }
        let pod = self.get(&target)?;
        self.delete_admitted(&target, pod, &DeleteOptions { dry_run, resource_version: None, ..deletion }).map(drop)
    }

    /// The budget that the Pod's going counts against. A Pod that serves nothing disrupts nothing.
    fn budget_to_charge(&self, pod: &Value) -> Result<Option<Value>, Status> {
        let release = self.release();
        let is_idle = match pod.text("status.phase") {
            "Succeeded" | "Failed" => true,
            phase => {
                release.has(Feature::EvictionOfPendingPods)
                    && (phase == "Pending" || pod.has("metadata.deletionTimestamp"))
            }
        };
        let mut budgets = Cluster::list(self, GROUP, BUDGETS, pod.text("metadata.namespace"));
        budgets
            .retain(|budget| !is_idle && Selector::of(budget.at("spec.selector")).matches(pod.at("metadata.labels")));
        let budget = match budgets[..] {
            [] => return Ok(None),
            [budget] => budget,
            _ => {
                let why =
                    "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.";
                return Err(Status::unexplained(why));
            }
        };
        let is_ready = pod.holds("Ready");
        let is_met = (1..=count(budget, "currentHealthy")).contains(&count(budget, "desiredHealthy"));
        let may_drop_unready = is_met || budget.text("spec.unhealthyPodEvictionPolicy") == "AlwaysAllow";
        Ok((is_ready || !may_drop_unready || release.lacks(Feature::EvictionOfUnreadyPods)).then(|| budget.clone()))
    }

    fn charge_budget(&mut self, mut budget: Value, pod: &str, dry_run: bool) -> Result<(), Status> {
        check_budget(&budget)?;
        let Some(family) = self.catalog.family(GROUP, BUDGETS).filter(|_| !dry_run) else { return Ok(()) };
        let target =
            Target::new(Served::stored(family), budget.text("metadata.namespace"), budget.text("metadata.name"));
        let (left, now) = (count(&budget, "disruptionsAllowed") - 1, self.now());
        budget.set("status.disruptionsAllowed", left).place("status.disruptedPods")[pod] = now.as_str().into();
        if left == 0 && target.served.ty.at("status.conditions").is_some() {
            let mut spent =
                json!({"type": "DisruptionAllowed", "status": "False", "reason": "InsufficientPods", "message": ""});
            spent.copy_from(&budget["status"], "observedGeneration");
            set_condition(&mut budget, spent, &now);
        }
        self.write_own_status(target, budget)
    }
}

fn count(budget: &Value, field: &str) -> i64 {
    budget["status"].int(field).unwrap_or_default()
}

fn check_budget(budget: &Value) -> Result<(), Status> {
    let name = budget.text("metadata.name");
    let (retry_after_seconds, state) = match count(budget, "disruptionsAllowed") {
        _ if count(budget, "observedGeneration") < budget.int("metadata.generation").unwrap_or_default() => {
            (Some(10), "is still being processed by the server.".to_owned())
        }
        _ if members(budget.at("status.disruptedPods")).count() > MAX_DISRUPTED => {
            let why = "DisruptedPods map too big - too many evictions not confirmed by PDB controller";
            return Err(Subject { group: GROUP, kind: "poddisruptionbudget", name }.forbidden(why));
        }
        1.. => return Ok(()),
        _ => {
            let [desired, current] = ["desiredHealthy", "currentHealthy"].map(|field| count(budget, field));
            (None, format!("needs {desired} healthy pods and has {current} currently"))
        }
    };
    let message = format!("The disruption budget {name} {state}");
    let causes = vec![Cause { reason: CauseType::DisruptionBudget, message, ..Cause::default() }];
    let refusal =
        Status::new(429, Reason::TooManyRequests, "Cannot evict pod as it would violate the pod's disruption budget.");
    Err(refusal.with_details(Details { causes, retry_after_seconds, ..Details::default() }))
}
