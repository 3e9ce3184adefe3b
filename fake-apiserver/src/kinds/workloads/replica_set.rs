//! ReplicaSet.

use super::controller::{
    self, CONTAINERS, CONTROLLER, IMAGES, SELECTOR, fixed_selector, name_warning, template_warnings,
};
use crate::kinds::pod::spec;
use crate::kinds::prelude::*;

pub(in crate::kinds) const REPLICA_SET: Kind = Kind {
    default: |object, api| controller::default_selector(object.fill("spec.replicas", 1), api),
    create: &[subdomain_metadata, spec, name_warning, template_warnings],
    update: &[as_if_new, metadata_update, spec, fixed_selector, template_warnings],
    subresource: &[metadata_update, status],
    columns: &[NAME, DESIRED, CURRENT, READY, AGE, CONTAINERS.wide(), IMAGES.wide(), SELECTOR],
    ..CONTROLLER
};

const SPEC: Table =
    &[("replicas", &[NonNegative]), ("minReadySeconds", &[NonNegative]), ("", &[With(selector_and_template)])];

pub(super) const DESIRED: Column = column("Desired", Cell::Number("spec.replicas")).of("integer");
pub(super) const CURRENT: Column = column("Current", Cell::Number("status.replicas")).of("integer");
pub(super) const READY: Column = column("Ready", Cell::Number("status.readyReplicas")).of("integer");

fn spec(object: &Check, _: &Write) {
    object.at("spec").follow(SPEC);
}

fn as_if_new(object: &Check, write: &Write) {
    if write.api.release.lacks(Feature::WorkloadUpdateValidatedOnce) {
        subdomain_metadata(object, write);
        spec(object, write);
    }
}

/// A Deployment's are held to the same rules, and each is reported in some of the other's words.
pub(super) fn selector_and_template(spec: &Check) {
    controller::selector(spec, "deployment");
    if !controller::is_usable(&spec["selector"]) {
        return controller::refuse_selector(&spec.at("selector"), "invalid label selector");
    }
    controller::selects_template(spec);
    spec::template(&spec.at("template"));
    controller::keeps_running(spec, "ReplicaSet");
}

pub(super) fn status(object: &Check, write: &Write) {
    let counts = ["replicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas", "observedGeneration"];
    let bounds = [
        ("fullyLabeledReplicas", "status.replicas"),
        ("readyReplicas", "status.replicas"),
        ("availableReplicas", "status.replicas"),
        ("availableReplicas", "readyReplicas"),
    ];
    controller::status(object, write, &counts, &bounds);
}
