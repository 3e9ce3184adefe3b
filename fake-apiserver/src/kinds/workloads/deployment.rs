//! Deployment.

use super::controller::{
    self, CONTAINERS, CONTROLLER, IMAGES, READY, SELECTOR, fixed_selector, name_warning, template_warnings,
};
use super::{replica_set, rollout};
use crate::kinds::pod::{changes_spec, undecodable};
use crate::kinds::prelude::*;

pub(in crate::kinds) const DEPLOYMENT: Kind = Kind {
    strategy: Strategy {
        generation: Generation::By(differ),
        status_keeps: &["spec", "metadata.labels"],
        ..CONTROLLER.strategy
    },
    default,
    readable,
    convert,
    create: &[subdomain_metadata, spec, name_warning, template_warnings],
    update: &[metadata_update, spec, fixed_selector, template_warnings],
    subresource: &[metadata_update, |object, write| controller::status(object, write, &COUNTS, &BOUNDS)],
    columns: &[
        NAME,
        READY,
        column("Up-to-date", Cell::Number("status.updatedReplicas")),
        column("Available", Cell::Number("status.availableReplicas")),
        AGE,
        CONTAINERS.wide(),
        IMAGES.wide(),
        SELECTOR,
    ],
    ..CONTROLLER
};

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

/// The controller copies annotations to its ReplicaSets, so they count as a change.
fn differ(new: &Value, old: &Value, api: Api) -> bool {
    new.at("metadata.annotations") != old.at("metadata.annotations") || changes_spec(new, old, api)
}

fn default(object: &mut Value, api: Api) {
    let (step, history, deadline) = match (api.resource.group.as_str(), api.resource.version.as_str()) {
        ("extensions", _) => (json!(1), i32::MAX, i32::MAX),
        (_, "v1beta1") => (json!("25%"), 2, 600),
        _ => (json!("25%"), 10, 600),
    };
    controller::default_selector(object, api);
    let spec = object.place("spec");
    spec.fill("replicas", 1).fill("revisionHistoryLimit", history).fill("progressDeadlineSeconds", deadline);
    let strategy = spec.place("strategy").fill_zero("type", "RollingUpdate");
    if strategy["type"] == "RollingUpdate" || (api.resource.group == "extensions" && strategy.has("rollingUpdate")) {
        strategy.fill("rollingUpdate.maxUnavailable", step.clone()).fill("rollingUpdate.maxSurge", step);
    }
    strategy.each("rollingUpdate", |rolling| _ = rolling.fill("maxUnavailable", 0).fill("maxSurge", 0));
}

fn convert(object: &mut Value, from: Api, to: Api) {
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
}

fn readable(object: &Value, write: &Write) -> Result<(), Status> {
    let text = object.at("metadata.annotations")[ROLLBACK].text("");
    if let Some(Err(why)) = rollout::annotated_number(object, ROLLBACK).filter(|_| !text.is_empty()) {
        return Err(undecodable(write.api, &format!("failed to parse annotation[{ROLLBACK}]={text} as int64: {why}")));
    }
    Ok(())
}

fn spec(object: &Check, _: &Write) {
    object.at("spec").follow(SPEC);
    let (deadline, ready) = (object.at("spec.progressDeadlineSeconds"), object.at("spec.minReadySeconds"));
    deadline.invalid_if(deadline.number() <= ready.number(), "must be greater than minReadySeconds");
}

fn strategy(strategy: &Check) {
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
        _ => strategy.unsupported(go::shown(strategy, "apps.v1.DeploymentStrategy"), &["Recreate", "RollingUpdate"]),
    }
}
