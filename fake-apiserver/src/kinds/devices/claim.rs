//! ResourceClaim and ResourceClaimTemplate.

use super::{OPAQUE, SELECTORS, allocation, attribute_name};
use crate::kinds::fields::immutable_struct;
use crate::kinds::kind::SPEC_AND_METADATA;
use crate::kinds::pod::volumes::only_labels_and_annotations;
use crate::kinds::prelude::*;

const REQUESTS: [&str; 2] = ["devices.requests[].exactly", "devices.requests[].firstAvailable[]"];

pub(in crate::kinds) const CLAIM: Kind = Kind {
    strategy: Strategy { status_keeps: SPEC_AND_METADATA, ..RETURNED_BY_DELETE },
    default,
    create: &[subdomain_metadata, admin_access, spec],
    update: &[subdomain_metadata, spec, metadata_update, fixed_spec, spec],
    subresource: &[metadata_update, allocation::validate],
    columns: &[NAME, column("State", Cell::From(state)), AGE],
    ..Kind::PLAIN
};

pub(in crate::kinds) const TEMPLATE: Kind = Kind { columns: &[NAME, AGE], ..CLAIM };

fn spec_path(api: Api) -> &'static str {
    if api.resource.kind == "ResourceClaim" { "spec" } else { "spec.spec" }
}

fn default(claim: &mut Value, api: Api) {
    claim.each("status.allocation.devices.results[].tolerations[]", |it| _ = it.fill_zero("operator", "Equal"));
    for requests in REQUESTS {
        claim.place(spec_path(api)).each(requests, |request| {
            if request.fill_zero("allocationMode", "ExactCount")["allocationMode"] == "ExactCount" {
                request.fill_zero("count", 1);
            }
            request.each("tolerations[]", |toleration| _ = toleration.fill_zero("operator", "Equal"));
        });
    }
}

fn fixed_spec(claim: &Check, write: &Write) {
    immutable_struct(&claim.at("spec"), &old(write)["spec"], &format!("resource.v1.{}Spec", write.api.resource.kind));
}

fn spec(claim: &Check, write: &Write) {
    let template = [With(only_labels_and_annotations)];
    claim.at("spec.metadata").follow(&[
        ("annotations", &[With(metadata::annotations)]),
        ("labels", &[With(metadata::labels)]),
        ("", &template),
    ]);
    let spec = claim.at(spec_path(write.api));
    let (devices, mut seen) = (spec.at("devices"), HashSet::new());
    let known = request_names(devices.list("requests"));
    ["requests", "constraints", "config"].iter().for_each(|list| devices.at(list).obey(&[MaxItems(32)]));
    for entry in devices.at("requests").items() {
        request(&entry);
        entry.at("name").distinct(&mut seen);
    }
    for constraint in devices.at("constraints").items() {
        references(&constraint.at("requests"), &known);
        match constraint.present("matchAttribute").or(constraint.present("distinctAttribute")) {
            Some(attribute) => {
                attribute_name(attribute.str(), &attribute);
                attribute.invalid_if(!attribute.is_zero() && !attribute.str().contains('/'), "must include a domain");
            }
            None => constraint.at("matchAttribute").required(""),
        }
    }
    for config in devices.at("config").items() {
        references(&config.at("requests"), &known);
        config.at("opaque").obey(OPAQUE);
    }
}

/// Access to devices that others are using needs a label on the namespace.
fn admin_access(claim: &Check, write: &Write) {
    const LABEL: &str = "resource.kubernetes.io/admin-access";
    let namespace = write.cluster.get("", "namespaces", "", claim.text("metadata.namespace"));
    let requests = claim.at_as(spec_path(write.api), "spec");
    let requests = requests.at("devices.requests");
    if let Some(request) = requests.items().find(|request| request.flag("exactly.adminAccess")) {
        request.at("adminAccess").forbid_if(
            namespace.is_none_or(|namespace| namespace.at("metadata.labels")[LABEL] != "true"),
            &format!("admin access to devices requires the `{LABEL}: true` label on the containing namespace"),
        );
    }
}

pub(super) fn request_names(requests: &[Value]) -> HashSet<String> {
    let names = requests.iter().flat_map(|request| {
        let (name, choices) = (request.text("name"), request.list("firstAvailable").iter());
        choices.map(move |choice| format!("{name}/{}", choice.text("name"))).chain([name.to_owned()])
    });
    names.collect()
}

pub(super) fn reference(reference: &Check, known: &HashSet<String>) {
    const UNKNOWN: &str =
        "must be the name of a request in the claim or the name of a request and a subrequest separated by '/'";
    if reference.str().matches('/').count() < 2 {
        reference.str().split('/').for_each(|part| reference.holding(&part.into()).conforms(names::dns_label));
    }
    reference.invalid_if(!known.contains(reference.str()), UNKNOWN);
}

pub(super) fn references(references: &Check, known: &HashSet<String>) {
    let mut seen = HashSet::new();
    for item in references.items() {
        reference(&item, known);
        item.distinct(&mut seen);
    }
}

fn request(request: &Check) {
    const ONE: &str = "exactly one of `exactly` or `firstAvailable` is required";
    request.at("name").conforms(names::dns_label);
    let (exactly, choices, mut seen) = (request.at("exactly"), request.at("firstAvailable"), HashSet::new());
    match (exactly.is_set(), choices.is_set()) {
        (false, false) => request.required(ONE),
        (true, true) => request.invalid_as(Value::Null, format!("{ONE}, but multiple fields are set")),
        _ => {}
    }
    choices.obey(&[MaxItems(8)]);
    for choice in choices.items() {
        choice.at("name").conforms(names::dns_label);
        wanted_devices(&choice);
        choice.at("name").distinct(&mut seen);
    }
    exactly.obey(&[IfSet, With(wanted_devices)]);
}

fn wanted_devices(wanted: &Check) {
    wanted.follow(&[("deviceClassName", &[Required, Text(names::dns_subdomain)]), ("selectors", SELECTORS)]);
    let (mode, count) = (wanted.at("allocationMode"), wanted.at("count"));
    match mode.str() {
        "All" => count.invalid_if(count.is_set(), "must not be specified when allocationMode is 'All'"),
        "ExactCount" => count.invalid_if(count.number() <= 0, "must be greater than zero"),
        _ => mode.one_of(&["All", "ExactCount"]),
    }
    for toleration in wanted.at("tolerations").items() {
        let (operator, value) = (toleration.at("operator"), toleration.at("value"));
        toleration.at("key").obey(&[IfGiven, Text(names::qualified_name)]);
        match operator.str() {
            "Exists" => value.invalid_if(value.is_set(), "must be empty for operator `Exists`"),
            "Equal" => value.conforms(names::label_value),
            _ => operator.one_of(&["Equal", "Exists"]),
        }
        toleration.at("effect").obey(&[IfGiven, OneOf(&["NoExecute", "NoSchedule"])]);
    }
}

fn state(claim: &Value) -> String {
    let marks = [
        ("metadata.deletionTimestamp", "deleted"),
        ("status.allocation", "allocated"),
        ("status.reservedFor", "reserved"),
    ];
    or(commas(marks.into_iter().filter(|(path, _)| claim.has(path)).map(|(_, word)| word)), "pending")
}
