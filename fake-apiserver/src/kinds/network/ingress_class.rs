//! IngressClass.

use super::ingress::typed_reference;
use crate::kinds::fields::domain_prefixed_path;
use crate::kinds::prelude::*;

pub(in crate::kinds) const INGRESS_CLASS: Kind = Kind {
    strategy: GENERATIONS,
    default: |class, api| {
        if api.release.has(Feature::IngressClassNamespacedParams) {
            class.each("spec.parameters", |parameters| _ = parameters.fill("scope", "Cluster"));
        }
    },
    create: &[subdomain_metadata, spec],
    update: &[metadata_update, immutable_fields, subdomain_metadata, spec],
    columns: &[
        NAME,
        column("Controller", Cell::Text("spec.controller")),
        column("Parameters", Cell::From(parameters)),
        AGE,
    ],
    ..Kind::PLAIN
};

fn spec(class: &Check, _: &Write) {
    class.at("spec.controller").obey(&[MaxBytes(250), With(domain_prefixed_path)]);
    let Some(parameters) = class.present("spec.parameters") else { return };
    typed_reference(&parameters);
    let (scope, namespace) = (parameters.at("scope"), parameters.at("namespace"));
    scope.obey(&[IfSet, OneOf(&["Cluster", "Namespace"])]);
    match (scope.str(), namespace.is_set()) {
        ("Namespace", true) => namespace.conforms(names::dns_label),
        ("Namespace", false) => namespace.required("`parameters.scope` is set to 'Namespace'"),
        ("Cluster", true) => namespace.forbidden("`parameters.scope` is set to 'Cluster'"),
        _ => {}
    }
}

fn parameters(class: &Value) -> String {
    let Some(parameters) = class["spec"].get("parameters") else { return NONE.to_owned() };
    let group = parameters["apiGroup"].as_str().map(|group| format!(".{group}")).unwrap_or_default();
    format!("{}{group}/{}", parameters.text("kind"), parameters.text("name"))
}
