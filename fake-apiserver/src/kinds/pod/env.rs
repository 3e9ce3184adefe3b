//! Environment variables, and the references to a pod's own fields that volumes also use.

use crate::kinds::prelude::*;

pub(super) const VARIABLE: Table = &[("name", &[Required, Text(variable_name)]), ("", &[With(value_from)])];

const KEY_REFERENCE: Table =
    &[("name", &[Text(names::dns_subdomain)]), ("key", &[Required, Text(names::config_map_key)])];

const VALUE_SOURCES: Table = &[
    ("fieldRef", &[IfSet, With(|reference| field_reference(reference, &FOR_VARIABLES))]),
    ("resourceFieldRef", &[IfSet, With(resource_reference)]),
    ("configMapKeyRef", &[IfSet, Fields(KEY_REFERENCE)]),
    ("secretKeyRef", &[IfSet, Fields(KEY_REFERENCE)]),
];

const WHOLE_REFERENCE: Table =
    &[("name", &[Required, Text(|name, release| (names::DNS_SUBDOMAIN)(name, true, release))])];

const SOURCE: Table = &[
    ("prefix", &[IfGiven, Text(variable_name)]),
    ("configMapRef", &[IfSet, Fields(WHOLE_REFERENCE)]),
    ("secretRef", &[IfSet, Fields(WHOLE_REFERENCE)]),
];

const FOR_VARIABLES: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub(super) const FOR_FILES: [&str; 5] =
    ["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];

/// Fields that the server knows by name, and offers nowhere.
const FOR_NOTHING: [&str; 3] = ["spec.restartPolicy", "spec.schedulerName", "status.phase"];

const RESOURCES: [&str; 6] = [
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];

const BYTE_DIVISORS: [&str; 13] = ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

fn variable_name(name: &str, release: Release) -> Vec<String> {
    if release.has(Feature::RelaxedEnvironmentVariableValidation) {
        let bad = name.chars().any(|letter| letter == '=' || !(' '..='~').contains(&letter));
        let why = "a valid environment variable name must consist only of printable ASCII characters other than '='";
        return bad.then(|| why.to_owned()).into_iter().collect();
    }
    let fits = !name.starts_with(|first: char| first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter));
    let rule = "a valid environment variable name must consist of alphabetic characters, digits, '_', '-', or '.', and \
                must not start with a digit";
    let explained =
        || names::explain(rule, "[-._a-zA-Z][-._a-zA-Z0-9]*", &["my.env-name", "MY_ENV.NAME", "MyEnvName1"]);
    (!fits).then(explained).into_iter().chain(names::leaves_directory(name)).collect()
}

fn value_from(variable: &Check) {
    let Some(source) = variable.present("valueFrom") else { return };
    source.follow(VALUE_SOURCES);
    let why = match VALUE_SOURCES.iter().filter(|(name, _)| source.has(name)).count() {
        0 => "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
        _ if variable.has("value") => "may not be specified when `value` is not empty",
        1 => return,
        _ => "may not have more than one field specified at a time",
    };
    source.invalid_as("", why);
}

/// `envFrom`.
pub(super) fn sources(sources: &Check) {
    for source in sources.items() {
        source.follow(SOURCE);
        match (source.has("configMapRef"), source.has("secretRef")) {
            (false, false) => sources.invalid_as("", "must specify one of: `configMapRef` or `secretRef`"),
            (true, true) => sources.invalid_as("", "may not have more than one field specified at a time"),
            _ => {}
        }
    }
}

pub(super) fn field_reference(reference: &Check, offered: &[&str]) {
    let field = reference.at("fieldPath");
    if !reference.at("apiVersion").require() || !field.require() {
        return;
    }
    let exists = |name: &&&str| match **name {
        "status.hostIPs" => reference.release().has(Feature::PodHostIPs),
        "status.podIPs" => reference.release().has(Feature::DualStackFields),
        _ => true,
    };
    let unconvertible = |why: &str, what: &str| field.invalid(format!("error converting fieldPath: {why}: {what}"));
    let path = if field.str() == "spec.host" { "spec.nodeName" } else { field.str() };
    let subscripted = path.strip_suffix("']").and_then(|rest| rest.split_once("['")).filter(|(map, _)| !map.is_empty());
    let mut known = FOR_VARIABLES.iter().chain(&FOR_FILES).chain(&FOR_NOTHING).filter(exists);
    match subscripted {
        _ if reference.text("apiVersion") != "v1" => {
            unconvertible("unsupported pod version", reference.text("apiVersion"))
        }
        Some((map @ ("metadata.annotations" | "metadata.labels"), key)) => {
            let checked = if map == "metadata.labels" { key.to_owned() } else { key.to_lowercase() };
            for complaint in names::qualified_name(&checked, reference.release()) {
                reference.invalid_as(checked.as_str(), complaint);
            }
        }
        Some(_) => unconvertible("field label does not support subscript", path),
        None if !known.any(|name| *name == path) => unconvertible("field label not supported", path),
        None if offered.contains(&path) => {}
        None => field.unsupported(path, &offered.iter().filter(exists).copied().collect::<Vec<_>>()),
    }
}

/// What a reference to `limits.NAME` or `requests.NAME` names.
fn resource_of<'a>(reference: &'a Check) -> &'a str {
    let path = reference.text("resource");
    path.strip_prefix("limits.").or(path.strip_prefix("requests.")).unwrap_or_default()
}

pub(super) fn resource_reference(reference: &Check) {
    let resource = reference.at("resource");
    if resource.require()
        && !(resource_of(reference).starts_with("hugepages-") && reference.release().has(Feature::DownwardAPIHugePages))
    {
        resource.one_of(&RESOURCES);
    }
    divisor(reference);
}

pub(super) fn divisor(reference: &Check) {
    let (divisors, joint, what): (&[&str], _, _) = match resource_of(reference) {
        "cpu" => (&["1m", "1"], " and ", "cpu"),
        "memory" => (&BYTE_DIVISORS, ", ", "memory"),
        "ephemeral-storage" => (&BYTE_DIVISORS, ", ", "local ephemeral storage"),
        name if name.starts_with("hugepages-") && reference.release().has(Feature::HugePageDivisors) => {
            (&BYTE_DIVISORS, ", ", "hugepages")
        }
        _ => return,
    };
    let divisor = reference.at("divisor");
    if !Quantity::of(&divisor).is_zero() && !divisors.contains(&divisor.str()) {
        let why = format!("only divisor's values {} are supported with the {what} resource", divisors.join(joint));
        divisor.invalid_as(reference.text("resource"), why);
    }
}
