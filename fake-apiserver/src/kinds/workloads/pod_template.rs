//! PodTemplate.

use super::controller::{CONTAINERS, IMAGES, template_warnings};
use crate::kinds::pod::{equivalent, spec};
use crate::kinds::prelude::*;

pub(in crate::kinds) const POD_TEMPLATE: Kind = Kind {
    strategy: Strategy {
        generation: Generation::Since(Feature::TemplateGenerations, &Generation::By(differ)),
        ..RETURNED_BY_DELETE
    },
    pod_template: Some("template"),
    create: &[subdomain_metadata, template, template_warnings],
    update: &[metadata_update, template, template_warnings],
    columns: &[NAME, CONTAINERS, IMAGES, column("Pod Labels", Cell::Labels("template.metadata.labels"))],
    ..Kind::PLAIN
};

fn differ(new: &Value, old: &Value, _: Api) -> bool {
    !equivalent(&new["template"], &old["template"])
}

fn template(object: &Check, _: &Write) {
    spec::template(&object.at("template"));
}
