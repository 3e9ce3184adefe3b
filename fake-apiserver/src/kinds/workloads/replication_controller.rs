//! ReplicationController, whose selector is a plain map and whose template may be missing.

use super::controller::{self, CONTAINERS, CONTROLLER, IMAGES, TEMPLATE, name_warning, template_warnings};
use super::replica_set::{self, CURRENT, DESIRED, READY};
use crate::kinds::kind::Scale;
use crate::kinds::pod::{changes_spec, spec, warnings};
use crate::kinds::prelude::*;
use crate::kinds::print::pairs;

pub(in crate::kinds) const REPLICATION_CONTROLLER: Kind = Kind {
    strategy: Strategy { orphans_in: &["v1"], ..CONTROLLER.strategy },
    default: |object, _| {
        controller::inherit_labels(object.fill("spec.replicas", 1), "metadata.labels");
        controller::inherit_labels(object, "spec.selector");
    },
    create: &[subdomain_metadata, spec, name_warning, template_warnings],
    update: &[subdomain_metadata, spec, metadata_update, spec, replaced_template_warnings],
    subresource: &[metadata_update, replica_set::status],
    scale: |object, _| Ok(Scale { selector: pairs(object.at("spec.selector")), ..controller::scale(object) }),
    selectable: &["status.replicas"],
    select: |it, field, _| (field == "status.replicas").then(|| Ok(it.int(field).unwrap_or_default().to_string())),
    columns: &[
        NAME,
        DESIRED,
        CURRENT,
        READY,
        AGE,
        CONTAINERS.wide(),
        IMAGES.wide(),
        column("Selector", Cell::Labels("spec.selector")).wide(),
    ],
    ..CONTROLLER
};

const SPEC: Table = &[
    ("minReadySeconds", &[NonNegative]),
    ("selector", &[Required]),
    ("replicas", &[NonNegative]),
    ("template", &[Present("")]),
];

/// The real server warns about the old template, not the new one.
fn replaced_template_warnings(object: &Check, write: &Write) {
    if changes_spec(object, old(write), write.api) {
        warnings::template(&object.holding(old(write)).at(TEMPLATE));
    }
}

fn spec(object: &Check, _: &Write) {
    let spec = object.at("spec");
    spec.follow(SPEC);
    let Some(template) = spec.present("template") else { return };
    let labels = template.at("metadata.labels");
    if members(&spec["selector"]).any(|(key, value)| labels[key] != *value) {
        labels.invalid_as(go::labels(&labels), "`selector` does not match template `labels`");
    }
    spec::template(&template);
    controller::keeps_running(&spec, "ReplicationController");
}
