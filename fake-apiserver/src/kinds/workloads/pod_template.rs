//! PodTemplate.

use reapply_model::value::Value;

use super::controller::{CONTAINERS, IMAGES, template_warnings};
use crate::kinds::kind::{Generation, RETURNED_BY_DELETE, Strategy};
use crate::kinds::pod::{equivalent, spec};
use crate::kinds::print::{Cell, NAME, column};
use crate::kinds::validators::{metadata_update, subdomain_metadata};
use crate::kinds::{Api, Kind, Write};
use crate::rules::{Check, Feature};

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
