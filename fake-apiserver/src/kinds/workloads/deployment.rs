//! Deployment.

use serde_json::{Value, json};

use super::{controller, replica_set, rollout};
use crate::kinds::pod::rule::{Follow, Rule::*, Table};
use crate::kinds::pod::{go_value, undecodable};
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Scale, Status, Write, names};

pub(super) struct Deployment;

/// Where the versions after the first betas keep `spec.rollbackTo`.
const ROLLBACK: &str = "deprecated.deployment.rollback.to";

const SPEC: Table = &[
    ("replicas", &[NonNegative]),
    ("", &[With(replica_set::selector_and_template)]),
    ("strategy", &[With(strategy)]),
    ("minReadySeconds", &[NonNegative]),
    ("revisionHistoryLimit", &[NonNegative]),
    ("rollbackTo", &[IfSet, Called("rollback"), Fields(&[("revision", &[Called("version"), NonNegative])])]),
    ("progressDeadlineSeconds", &[NonNegative]),
];

const COUNTS: [&str; 7] = [
    "observedGeneration",
    "replicas",
    "updatedReplicas",
    "readyReplicas",
    "availableReplicas",
    "unavailableReplicas",
    "collisionCount",
];

const BOUNDS: [(&str, &str); 4] = [
    ("updatedReplicas", "status.replicas"),
    ("readyReplicas", "status.replicas"),
    ("availableReplicas", "status.replicas"),
    ("availableReplicas", "readyReplicas"),
];

impl Rules for Deployment {
    fn facts(&self, api: Api<'_>) -> Facts {
        Facts { status_keeps: &["spec", "metadata.labels"], ..controller::facts(api) }
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        let (step, history, deadline) = match (api.resource.group.as_str(), api.resource.version.as_str()) {
            ("extensions", _) => (json!(1), i32::MAX, i32::MAX),
            (_, "v1beta1") => (json!("25%"), 2, 600),
            _ => (json!("25%"), 10, 600),
        };
        controller::default(object, api);
        let spec = object.place("spec");
        spec.fill("replicas", 1).fill("revisionHistoryLimit", history).fill("progressDeadlineSeconds", deadline);
        let strategy = spec.place("strategy").fill_zero("type", "RollingUpdate");
        if strategy["type"] == "RollingUpdate" || (api.resource.group == "extensions" && strategy.has("rollingUpdate"))
        {
            strategy.fill("rollingUpdate.maxUnavailable", step.clone()).fill("rollingUpdate.maxSurge", step);
        }
        strategy.each("rollingUpdate", |rolling| _ = rolling.fill("maxUnavailable", 0).fill("maxSurge", 0));
    }

    fn convert(&self, object: &mut Value, from: Api<'_>, to: Api<'_>) -> Result<(), Status> {
        match (controller::is_first_beta(from), controller::is_first_beta(to)) {
            (true, false) => match object.remove_at("spec.rollbackTo") {
                Some(rollback) => rollout::annotate(object, ROLLBACK, rollback.int("revision").unwrap_or_default()),
                None => _ = rollout::take_annotation(object, ROLLBACK),
            },
            (false, true) => match rollout::take_annotation(object, ROLLBACK) {
                Some(0) => _ = object.set("spec.rollbackTo", json!({})),
                Some(revision) => _ = object.set("spec.rollbackTo.revision", revision),
                None => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        let text = object.at("metadata.annotations")[ROLLBACK].text("");
        if let Some(Err(why)) = rollout::annotated_number(object, ROLLBACK).filter(|_| !text.is_empty()) {
            return Err(undecodable(
                write.api,
                &format!("failed to parse annotation[{ROLLBACK}]={text} as int64: {why}"),
            ));
        }
        controller::admit(object, write)
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::drop_gated(object, write);
        object.remove_at("status.terminatingReplicas");
        Ok(())
    }

    /// The controller copies annotations to its ReplicaSets, so they count as a change.
    fn changes_generation(&self, object: &Value, old: &Value, _: Api<'_>) -> bool {
        object.at("metadata.annotations") != old.at("metadata.annotations") || controller::changes_spec(object, old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        if let (Some(old), "status") = (write.old, write.subresource) {
            return controller::status(object, old, &COUNTS, &BOUNDS);
        }
        controller::validate(object, write, names::DNS_SUBDOMAIN, false, || {
            let spec = object.at("spec");
            spec.follow(SPEC);
            let deadline = spec.at("progressDeadlineSeconds");
            if deadline.number() <= spec.at("minReadySeconds").number() {
                deadline.invalid("must be greater than minReadySeconds");
            }
        });
        controller::fixed_selector(object, write);
        controller::warn_about_name(object, write);
        if write.old.is_none_or(|old| self.changes_generation(object, old, write.api)) {
            crate::kinds::pod::warnings::template(&object.at(controller::TEMPLATE));
        }
    }

    fn scale(&self, object: &Value) -> Result<Scale, Status> {
        Ok(controller::scale(object))
    }

    fn columns(&self, _: Api<'_>) -> Vec<Column> {
        controller::columns(&[("Ready", "string"), ("Up-to-date", "string"), ("Available", "string")])
    }

    fn cells(&self, object: &Value, _: Api<'_>, now: i64) -> Vec<Value> {
        let mut own = vec![controller::ready_cell(object)];
        own.extend(controller::counts(object, &["status.updatedReplicas", "status.availableReplicas"]));
        controller::row(object, "spec", now, own)
    }
}

fn strategy(strategy: &Check<'_>) {
    match strategy.text("type") {
        "Recreate" => strategy.forbid("rollingUpdate", "may not be specified when strategy `type` is 'Recreate'"),
        "RollingUpdate" => {
            let (unavailable, surge) =
                (strategy.at("rollingUpdate.maxUnavailable"), strategy.at("rollingUpdate.maxSurge"));
            rollout::amount(&unavailable);
            rollout::amount(&surge);
            if rollout::is_nothing(&unavailable) && rollout::is_nothing(&surge) {
                rollout::refuse(&unavailable, "may not be 0 when `maxSurge` is 0");
            }
            rollout::at_most_all(&unavailable);
        }
        _ => strategy
            .unsupported(go_value::shown(strategy, "apps.v1.DeploymentStrategy"), &["Recreate", "RollingUpdate"]),
    }
}
