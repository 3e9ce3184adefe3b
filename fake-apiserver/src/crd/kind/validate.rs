//! The checks of a definition, in the real server's order and under the paths of its internal form.

use itertools::Itertools;
use reapply_model::crd::to_v1beta1;
use reapply_model::value::Value;

use super::schema::{self, Demands};
use super::serving;
use super::settle::{APPROVAL, Approval};
use crate::codec::json;
use crate::crd::object::structure::validate_kind;
use crate::rules::Rule::*;
use crate::rules::{Check, Edit, Feature, Shown, metadata, names, pem};

pub(crate) fn validate(crd: &Check, old: Option<&Value>, is_status: bool) {
    match old {
        Some(old) => metadata::validate_custom_update(&crd.at("metadata"), &old["metadata"]),
        None => validate_metadata(crd),
    }
    if is_status {
        return validate_names(&crd.at("status.acceptedNames"));
    }
    let is_v1 = crd.text("apiVersion").ends_with("/v1");
    let internal = |crd: &Value| {
        let mut crd = crd.clone();
        if is_v1 {
            to_v1beta1(&mut crd);
        }
        crd
    };
    let (new, old) = (internal(crd), old.map(internal));
    let (crd, old) = (crd.holding(&new), old.as_ref());
    validate_spec(&crd.at("spec"), Demands::new(&crd["spec"], old.map(|old| &old["spec"]), is_v1, crd.release()));
    if let Some(old) = old {
        let is_established = old.holds("Established");
        let fixed = ["spec.scope", "spec.names.kind", "spec.group", "spec.names.plural"];
        fixed.iter().skip(if is_established { 0 } else { 2 }).for_each(|path| crd.at(path).immutable(old.at(path)));
        // Until it is established, a definition may wait for its bundle to be injected.
        let bundle = crd.at("spec.conversion.webhookClientConfig.caBundle");
        let was_sound = pem::bundle_fault(old.text("spec.conversion.webhookClientConfig.caBundle")).is_none();
        if is_established && was_sound && crd.release().has(Feature::CaBundleValidation) {
            pem::bundle_fault(bundle.str()).inspect(|why| bundle.invalid(*why));
        }
    }
    validate_names(&crd.at("status.acceptedNames"));
    validate_stored_versions(&crd.at("status.storedVersions"), crd.list("spec.versions"));
    if is_v1 {
        validate_approval(&crd, old);
        if crd.flag("spec.preserveUnknownFields") && !old.is_some_and(|old| old.flag("spec.preserveUnknownFields")) {
            let instead = "set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead";
            crd.at("spec.preserveUnknownFields").invalid(format!("cannot set to true, {instead}"));
        }
    }
    schema::warn_of_formats(&crd.at("spec"), old.map(|old| &old["spec"]));
}

fn validate_metadata(crd: &Check) {
    let errors = crate::crd::apart::errors_of(&crd.at("metadata"), |meta| {
        metadata::validate_custom(meta, false, names::DNS_SUBDOMAIN)
    });
    let (of_name, of_rest) = errors
        .into_iter()
        .partition(|error| error.field.to_lowercase().ends_with("data.name") || error.field.ends_with("generateName"));
    crate::crd::apart::report(crd, of_name);
    let wanted = format!("{}.{}", crd.text("spec.names.plural"), crd.text("spec.group"));
    for name in [crd.at("metadata.generateName"), crd.at("metadata.name")] {
        name.invalid_if(!name.is_zero() && name.str() != wanted, "must be spec.names.plural+\".\"+spec.group");
    }
    crate::crd::apart::report(crd, of_rest);
}

/// Unlike elsewhere, several complaints about one name make one error.
pub(super) fn validate_label(label: &Check) {
    let complaints = names::dns_1035_label(label.str(), label.release());
    if !complaints.is_empty() {
        label.invalid_as(label.str(), complaints.join(","));
    }
}

fn validate_spec(spec: &Check, demands: Demands) {
    let (group, scope, versions) = (spec.at("group"), spec.at("scope"), spec.at("versions"));
    let complaints = names::dns_subdomain(group.str(), spec.release());
    match group.require() {
        true if !complaints.is_empty() => group.invalid(complaints.join(",")),
        true if !group.str().contains('.') => group.invalid("should be a domain with at least one dot"),
        _ => {}
    }
    scope.obey(&[Required, OneOf(&["Cluster", "Namespaced"])]);
    schema::validate_presence(spec, demands);
    let shares_status = spec.has("subresources.status");
    for version in versions.items() {
        validate_label(&version.at("name"));
        validate_deprecation(&version);
        schema::validate(
            &version.at("schema.openAPIV3Schema"),
            shares_status || version.has("subresources.status"),
            demands,
        );
        let missing = match spec.release().has(Feature::TerseRequiredErrors) {
            true => "may only be set when `version.schema.openAPIV3Schema` is not included",
            false => "may only be set when version.schema.openAPIV3Schema is not included",
        };
        serving::validate(&version, version.value.at("schema.openAPIV3Schema"), missing);
    }
    validate_version_list(spec);

    let names = spec.at("names");
    ["plural", "singular", "kind", "listKind"].iter().for_each(|name| _ = names.at(name).require());
    validate_names(&names);
    let has_status = shares_status || versions.list("").iter().any(|version| version.has("subresources.status"));
    schema::validate(&spec.at("validation.openAPIV3Schema"), has_status, demands);
    let missing = "may only be set when validations.schema is included";
    serving::validate(spec, spec.value.at("validation.openAPIV3Schema"), missing);
    serving::validate_conversion(spec);
}

fn validate_deprecation(version: &Check) {
    let Some(warning) = version.present("deprecationWarning") else { return };
    if !version.flag("deprecated") {
        return warning.invalid("can only be set for deprecated versions");
    }
    match warning.str().len() {
        0 => warning.invalid("must not be an empty string"),
        257.. => warning.invalid("must be <= 256 characters long"),
        _ => {}
    }
    if let Some(index) = warning.str().find(|next: char| next.is_control() || (next.is_whitespace() && next != ' ')) {
        warning.invalid(format!(
            "must only contain printable UTF-8 characters; non-printable character found at index {index}"
        ));
    }
}

fn validate_version_list(spec: &Check) {
    let (list, versions) = (spec.at("versions"), spec.list("versions"));
    let refuse = |why: &str| list.invalid_as(show_versions(&list), why);
    let columns = "additionalPrinterColumns";
    let shared = [
        ("validation", "schema", "schemas"),
        ("subresources", "subresources", "subresources"),
        (columns, columns, columns),
    ];
    for (top, own, words) in shared {
        if spec.has(top) && versions.iter().any(|version| version.has(own)) {
            spec.at(top).forbidden(format!("top-level and per-version {words} are mutually exclusive"));
        }
    }
    for (top, own, words) in shared {
        if versions
            .first()
            .is_some_and(|first| first.has(own) && versions.iter().all(|version| version[own] == first[own]))
        {
            refuse(&format!(
                "per-version {words} may not all be set to identical values (top-level {top} should be used instead)"
            ));
        }
    }
    if !versions.iter().map(|version| version.text("name")).all_unique() {
        refuse("must contain unique version names");
    }
    if versions.iter().filter(|version| version.flag("storage")).count() != 1 {
        refuse("must have exactly one version marked as storage version");
    }
    let first = spec.at("version");
    if !first.is_zero() {
        validate_label(&first);
        if versions.first().is_some_and(|version| version.text("name") != first.str()) {
            first.invalid("must match the first version in spec.versions");
        }
    }
}

/// The versions with the field names of the real server's internal type.
fn show_versions(versions: &Value) -> Shown {
    let show = |version: &Value| {
        let flags = ["served", "storage", "deprecated"].map(|flag| (flag, Value::from(version.flag(flag))));
        let rest = ["deprecationWarning", "schema", "subresources", "additionalPrinterColumns", "selectableFields"];
        let fields = [("name", version.text("name").into())].into_iter().chain(flags);
        go_struct(fields.chain(rest.map(|field| (field, version[field].clone()))))
    };
    Shown::Verbatim(match versions.as_array() {
        Some(versions) => format!("[{}]", versions.iter().map(show).join(",")),
        None => "null".to_owned(),
    })
}

/// JSON as Go writes a struct that has no tags: the fields in order, with capital initials.
pub(super) fn go_struct<'a>(fields: impl Iterator<Item = (&'a str, Value)>) -> String {
    let show = |(name, value): (&str, Value)| {
        let (initial, rest) = name.split_at(1);
        format!("\"{}{rest}\":{}", initial.to_uppercase(), json::to_string(&value))
    };
    format!("{{{}}}", fields.map(show).join(","))
}

fn validate_names(names: &Check) {
    let given =
        |fields: [&'static str; 2]| fields.into_iter().map(|field| names.at(field)).filter(|name| !name.is_zero());
    given(["plural", "singular"]).for_each(|name| validate_label(&name));
    given(["kind", "listKind"]).for_each(|kind| validate_kind(&kind));
    names.at("shortNames").items().for_each(|name| validate_label(&name));
    if !names.text("kind").is_empty() && names.text("kind") == names.text("listKind") {
        names.at("listKind").invalid("kind and listKind may not be the same");
    }
    names.at("categories").items().for_each(|name| validate_label(&name));
}

fn validate_stored_versions(stored: &Check, versions: &[Value]) {
    if stored.is_zero() {
        return stored.invalid("must have at least one stored version");
    }
    for version in
        versions.iter().filter(|version| version.flag("storage") && !stored.list("").contains(&version["name"]))
    {
        stored.invalid(format!("must have the storage version {}", version.text("name")));
    }
    for entry in stored.items().filter(|entry| !versions.iter().any(|version| version["name"] == *entry.value)) {
        let name = entry.str();
        entry.invalid(match stored.release().has(Feature::StoredVersionAdvice) {
            true => format!(
                "missing from spec.versions; {name} was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in {name} and removes {name} from status.storedVersions"
            ),
            false => "must appear in spec.versions".to_owned(),
        });
    }
}

fn validate_approval(crd: &Check, old: Option<&Value>) {
    let annotations = crd.at("metadata.annotations");
    match Approval::of(crd).filter(|approval| old.and_then(Approval::of).as_ref() != Some(approval)) {
        Some(approval @ Approval::Missing) => annotations.key(APPROVAL).required(approval.complaint()),
        Some(approval @ Approval::Invalid) => annotations.key(APPROVAL).invalid(approval.complaint()),
        _ => {}
    }
}
