//! Whether the rules and selectors of a policy, a binding or a webhook pick a request.

use super::attributes::Attributes;
use crate::admission::prelude::*;
use crate::rules::selector::Selector;

/// The version in which one of `rules` takes the request: its own, or else another of the same objects.
///
/// `holder` has the `matchPolicy`.
pub(super) fn version<'a>(request: Attributes<'a>, rules: &[Value], holder: &Value) -> Option<&'a Resource> {
    let requested = request.write.api.resource;
    if rules.iter().any(|rule| takes(rule, request, requested)) {
        return Some(requested);
    }
    let serves_it = |other: &&Resource| {
        (&other.storage.0, &other.plural) == (&requested.storage.0, &requested.plural)
            && request.write.subresource.is_none_or(|subresource| subresource.is_of(other))
    };
    // Most rules are about other resources, and need no look at the versions of this one.
    let may_take = |rule: &&Value| holder["matchPolicy"] == "Equivalent" && names_resource(rule, request, requested);
    let mut candidates = rules.iter().filter(may_take);
    candidates.find_map(|rule| request.write.cluster.resources().filter(serves_it).find(|it| takes(rule, request, it)))
}

fn takes(rule: &Value, request: Attributes, resource: &Resource) -> bool {
    let covers = |field: &str, wanted: &str| rule.texts(field).any(|each| each == "*" || each == wanted);
    let scope = if resource.namespaced { "Namespaced" } else { "Cluster" };
    covers("operations", request.operation())
        && covers("apiGroups", &resource.group)
        && covers("apiVersions", &resource.version)
        && names_resource(rule, request, resource)
        && ["", "*", scope].contains(&rule.text("scope"))
        && (rule.list("resourceNames").is_empty() || rule.texts("resourceNames").any(|name| name == request.name()))
}

/// `pods/*` takes Pods themselves too.
fn names_resource(rule: &Value, request: Attributes, resource: &Resource) -> bool {
    rule.texts("resources").any(|entry| {
        let (plural, subresource) = entry.split_once('/').unwrap_or((entry, ""));
        ["*", &resource.plural].contains(&plural) && ["*", request.subresource()].contains(&subresource)
    })
}

/// Whether the `objectSelector` and the `namespaceSelector` in `holder` pick the request. The error is that its
/// namespace is missing.
pub(super) fn is_selected(request: Attributes, holder: &Value) -> Result<bool, Status> {
    let selector = |field: &str| holder.get(field).map(Selector::of).filter(|selector| !selector.is_empty());
    let picks =
        |selector: &Selector, object: &Value| !object.is_null() && selector.matches(object.at("metadata.labels"));
    if selector("objectSelector").is_some_and(|it| !picks(&it, request.object) && !picks(&it, old(request.write))) {
        return Ok(false);
    }
    let Some(selector) = selector("namespaceSelector").filter(|_| !request.namespace().is_empty()) else {
        return Ok(true);
    };
    let is_being_written =
        request.is_about_namespace() && request.write.subresource.is_none() && !request.object.is_null();
    Ok(picks(&selector, if is_being_written { request.object } else { namespace(request)? }))
}

pub(super) fn namespace(request: Attributes<'_>) -> Result<&Value, Status> {
    let name = request.namespace();
    let found = request.write.cluster.get("", "namespaces", "", name);
    found.ok_or_else(|| Subject { group: "", kind: "namespaces", name }.not_found())
}
