//! Checks of `metadata`.

use std::collections::BTreeSet;

use itertools::Itertools;
use reapply_model::value::Value;

use super::{Check, Edit, NameRule, Shown, names, quote};
use crate::schema::{Feature, Release};

const ANNOTATIONS_LIMIT: usize = 256 * 1024;

/// The metadata of a built-in kind.
pub(crate) fn validate(metadata: &Check, namespaced: bool, name_rule: NameRule) {
    validate_custom(metadata, namespaced, name_rule);
    metadata.at("finalizers").items().for_each(|finalizer| standard_finalizer(&finalizer));
}

/// The change to the metadata of a built-in kind.
pub(crate) fn validate_update(metadata: &Check, old: &Value) {
    validate_custom_update(metadata, old);
    metadata.at("finalizers").items().for_each(|finalizer| standard_finalizer(&finalizer));
}

/// The metadata of a custom resource or a definition, whose finalizers need no domain.
pub(crate) fn validate_custom(metadata: &Check, namespaced: bool, name_rule: NameRule) {
    let (prefix, name, namespace) = (metadata.at("generateName"), metadata.at("name"), metadata.at("namespace"));
    if !prefix.is_zero() {
        prefix.conforms(|text, release| name_rule(text, true, release));
    }
    match name.is_zero() {
        true => name.required("name or generateName is required"),
        false => name.conforms(|text, release| name_rule(text, false, release)),
    }
    match (namespaced, namespace.is_zero()) {
        (true, true) => namespace.required(""),
        (true, false) => namespace.conforms(names::dns_label),
        (false, false) => namespace.forbidden("not allowed on this type"),
        (false, true) => {}
    }
    metadata.at("generation").non_negative();
    validate_contents(metadata);

    let finalizers = metadata.at("finalizers");
    for finalizer in finalizers.list("") {
        finalizers.holding(finalizer).conforms(names::qualified_name);
    }
    if ["orphan", "foregroundDeletion"].iter().all(|name| finalizers.list("").iter().any(|held| held == name)) {
        finalizers.invalid("finalizer orphan and foregroundDeletion cannot be both set");
    }
}

/// The change to the metadata of a custom resource or a definition.
pub(crate) fn validate_custom_update(metadata: &Check, old: &Value) {
    if old.has("deletionTimestamp") {
        let added = metadata.list("finalizers").iter().filter(|name| !old.list("finalizers").contains(name));
        let added: BTreeSet<_> = added.map(|name| quote(name.text(""))).collect();
        if !added.is_empty() {
            metadata.at("finalizers").forbidden(format!(
                "no new finalizers can be added if the object is being deleted, found new finalizers []string{{{}}}",
                Vec::from_iter(added).join(", ")
            ));
        }
    }
    if metadata.text("resourceVersion").is_empty() {
        metadata.at("resourceVersion").invalid_as("", "must be specified for an update");
    }
    for field in ["name", "namespace", "uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"] {
        metadata.at(field).immutable(&old[field]);
    }
    validate_contents(metadata);
}

fn validate_contents(metadata: &Check) {
    labels(&metadata.at("labels"));
    annotations(&metadata.at("annotations"));
    owner_references(&metadata.at("ownerReferences"));
}

pub(crate) fn labels(labels: &Check) {
    for (key, value) in labels.entries() {
        names::qualified_name(key, labels.release()).into_iter().for_each(|why| labels.invalid_as(key, why));
        labels.holding(value.value).conforms(names::label_value);
    }
}

pub(crate) fn annotations(annotations: &Check) {
    let mut size = 0;
    for (key, value) in annotations.entries() {
        for why in names::qualified_name(&key.to_lowercase(), annotations.release()) {
            annotations.invalid_as(key, why);
        }
        size += key.len() + value.str().len();
    }
    if size > ANNOTATIONS_LIMIT {
        annotations.too_long(ANNOTATIONS_LIMIT);
    }
}

/// A finalizer of a built-in kind has a domain, unless it is one of Kubernetes' own.
pub(crate) fn standard_finalizer(finalizer: &Check) {
    if !finalizer.str().contains('/') && !["kubernetes", "orphan", "foregroundDeletion"].contains(&finalizer.str()) {
        finalizer.invalid("name is neither a standard finalizer name nor is it fully qualified");
    }
}

fn owner_references(owners: &Check) {
    let mut controller = None;
    for owner in owners.list("") {
        let fields = owners.holding(owner);
        let version = owner.text("apiVersion");
        if version.is_empty() || version.ends_with('/') || version.matches('/').count() > 1 {
            fields.at("apiVersion").invalid_as(version, "version must not be empty");
        }
        for field in ["kind", "name", "uid"].into_iter().filter(|field| owner.text(field).is_empty()) {
            let subject =
                if owners.release().has(Feature::TerseRequiredErrors) { String::new() } else { format!("{field} ") };
            fields.at(field).invalid_as("", format!("{subject}must not be empty"));
        }
        if (version, owner.text("kind")) == ("v1", "Event") {
            owners.invalid_as(
                Shown::Verbatim(show_owner(owner, owners.release())),
                "/v1, Kind=Event is disallowed from being an owner",
            );
        }
        if !owner.flag("controller") {
            continue;
        }
        let name = match owners.release().has(Feature::KindInOwnerErrors) {
            true => format!("{}/{}", owner.text("kind"), owner.text("name")),
            false => owner.text("name").to_owned(),
        };
        let Some(first) = &controller else {
            controller = Some(name);
            continue;
        };
        let all: Vec<_> = owners.list("").iter().map(|owner| show_owner(owner, owners.release())).collect();
        let all = match owners.release().has(Feature::JsonInErrors) {
            true => format!("[{}]", all.join(",")),
            false => format!("[]v1.OwnerReference{{{}}}", all.join(", ")),
        };
        owners.invalid_as(
            Shown::Verbatim(all),
            format!(
                "Only one reference can have Controller set to true. Found \"true\" in references for {first} and {name}"
            ),
        );
    }
}

fn show_owner(owner: &Value, release: Release) -> String {
    if release.lacks(Feature::JsonInErrors) {
        let [version, kind, name, uid] = ["apiVersion", "kind", "name", "uid"].map(|field| quote(owner.text(field)));
        let [controller, blocks] =
            ["controller", "blockOwnerDeletion"].map(|field| if owner.has(field) { "0xc000000000" } else { "nil" });
        return format!(
            "v1.OwnerReference{{APIVersion:{version}, Kind:{kind}, Name:{name}, UID:{uid}, \
             Controller:(*bool)({controller}), BlockOwnerDeletion:(*bool)({blocks})}}"
        );
    }
    let texts = ["apiVersion", "kind", "name", "uid"].map(|field| (field, Value::from(owner.text(field))));
    let flags = ["controller", "blockOwnerDeletion"].map(|field| (field, owner[field].clone()));
    let present = texts.into_iter().chain(flags).filter(|(_, value)| !value.is_null());
    format!("{{{}}}", present.map(|(field, value)| format!("\"{field}\":{value}")).join(","))
}
