//! Checks that fields of many kinds share.

use crate::kinds::go::shown;
use crate::kinds::pod::equivalent;
use crate::kinds::prelude::*;

pub(super) const PROTOCOL: Rule =
    With(|it| it.one_of(it.release().pick(Feature::SCTPSupport, &["SCTP", "TCP", "UDP"][..], &["TCP", "UDP"])));

/// The kind and the name of a reference, which become parts of a URL.
pub(super) fn reference_parts(reference: &Check, fields: &[&str], explain: bool) {
    for field in fields {
        let (part, detail) =
            (reference.at(field), if explain { format!("{field} is required") } else { String::new() });
        if part.require_as(&detail) {
            part.conforms(names::path_segment);
        }
    }
}

/// A list in which `*` stands alone. Says whether it has none, so that its items are checked.
pub(super) fn spelt_out(list: &Check, plural: &str) -> bool {
    let (has_star, why) =
        (list.texts("").any(|item| item == "*"), format!("if '*' is present, must not specify other {plural}"));
    list.invalid_if(has_star && list.list("").len() > 1, &why);
    !has_star
}

/// A list of `metav1.Condition`.
pub(super) fn conditions(conditions: &Check) {
    let mut types = HashSet::new();
    for condition in conditions.items() {
        condition.at("type").distinct(&mut types);
        condition.at("type").conforms(names::qualified_name);
        condition.at("status").one_of(&["False", "True", "Unknown"]);
        let generation = condition.at("observedGeneration");
        generation.invalid_if(generation.number() < 0, "must be greater than or equal to zero");
        let must_be_set = conditions.release().pick(Feature::TerseRequiredErrors, "", "must be set");
        condition.at("lastTransitionTime").require_as(must_be_set);
        let reason = condition.at("reason");
        if reason.require_as(must_be_set) {
            let text = reason.str();
            let fits = text.starts_with(|first: char| first.is_ascii_alphabetic())
                && !text.ends_with([',', ':'])
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_,:".contains(&byte));
            if !fits {
                reason.invalid(names::explain(
                    "a condition reason must start with alphabetic character, optionally followed by a string of \
                     alphanumeric characters or '_,:', and must end with an alphanumeric character or '_'",
                    "[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?",
                    &["my_name", "MY_NAME", "MyName", "ReasonA,ReasonB", "ReasonA:ReasonB"],
                ));
            }
            reason.obey(&[MaxBytes(1024)]);
        }
        condition.at("message").obey(&[MaxBytes(32 * 1024)]);
    }
}

/// Appends `item` to the list at `path`, unless it is there.
pub(crate) fn include(object: &mut Value, path: &str, item: impl Into<Value>) {
    let item = item.into();
    if !object.list(path).contains(&item) {
        object.append(path, item);
    }
}

/// Like [`Check::immutable`], for a struct whose definition is `io.k8s.api.NAME`.
pub(super) fn immutable_struct(field: &Check, old: &Value, name: &str) {
    if !equivalent(field, old) {
        field.invalid_as(shown(field, name), "field is immutable");
    }
}

/// The release that deprecated a beta label of nodes, and the label that replaces it.
pub(super) fn stable_node_label(key: &str) -> Option<(&'static str, &'static str)> {
    Some(match key {
        "beta.kubernetes.io/arch" => ("v1.14", "kubernetes.io/arch"),
        "beta.kubernetes.io/os" => ("v1.14", "kubernetes.io/os"),
        "beta.kubernetes.io/instance-type" => ("v1.17", "node.kubernetes.io/instance-type"),
        "failure-domain.beta.kubernetes.io/region" => ("v1.17", "topology.kubernetes.io/region"),
        "failure-domain.beta.kubernetes.io/zone" => ("v1.17", "topology.kubernetes.io/zone"),
        _ => return None,
    })
}

/// The warning about a deprecated label of nodes.
pub(super) fn deprecated_node_label(key: &str, release: Release) -> Option<String> {
    let is_newer = release.has(Feature::ControlPlaneLabelWarning);
    if is_newer && key == "node-role.kubernetes.io/master" {
        return Some("use \"node-role.kubernetes.io/control-plane\" instead".to_owned());
    }
    if is_newer && key == "app.kubernetes.io/created-by" {
        return Some("deprecated since v1.9".to_owned());
    }
    stable_node_label(key).map(|(since, successor)| format!("deprecated since {since}; use \"{successor}\" instead"))
}

/// A name such as `acme.io/foo`.
pub(super) fn domain_prefixed_path(field: &Check) {
    match field.str().split_once('/').filter(|(domain, path)| !domain.is_empty() && !path.is_empty()) {
        _ if !field.require() => {}
        None => field.invalid(r#"must be a domain-prefixed path (such as "acme.io/foo")"#),
        Some((domain, path)) => {
            field.holding(&domain.into()).conforms(names::dns_subdomain);
            if !path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte)) {
                field.invalid_as(path, names::explain("Invalid path", r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+", &[]));
            }
        }
    }
}
