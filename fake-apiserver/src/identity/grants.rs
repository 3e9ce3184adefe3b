//! Nobody grants what they do not hold, unless they may `escalate` the role or `bind` it.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use reapply_model::value::{Value, json};

use super::rbac::{GROUP, Held, bound_role};
use super::{Access, authorize};
use crate::kinds::Write;
use crate::rules::{Edit, Feature, Status, Subject, quote};

/// Checks a role or a binding that is being written. `named` is the name in the URL, which a `POST` lacks.
pub(crate) fn check_grant(object: &Value, named: &str, write: &Write) -> Result<(), Status> {
    let resource = write.api.resource;
    if resource.group != GROUP || write.user.is_privileged() {
        return Ok(());
    }
    let namespace = object.text("metadata.namespace");
    let may = |verb, resource, name| {
        let access = Access { verb, group: GROUP, resource, namespace, name, ..Access::default() };
        authorize(write.cluster, write.user, &access).allowed
    };
    let is_binding = resource.plural.ends_with("bindings");
    let role_name = object.text("roleRef.name");
    let excused = match object.text("roleRef.kind") {
        _ if !is_binding => may("escalate", resource.plural.as_str(), named),
        "Role" => may("bind", "roles", role_name),
        "ClusterRole" => may("bind", "clusterroles", role_name),
        other => return Err(Status::unexplained(format!("unsupported role reference kind: {}", quote(other)))),
    };
    if excused || write.old.is_some_and(|old| without_collected_fields(old) == without_collected_fields(object)) {
        return Ok(());
    }
    let subject = write.subject(object);
    let role = if is_binding {
        // Newer releases report the missing role as a missing binding.
        let roles = if object.text("roleRef.kind") == "Role" { "roles" } else { "clusterroles" };
        let kind = if write.api.release.has(Feature::BindingInMissingRoleErrors) { subject.kind } else { roles };
        bound_role(write.cluster, object).ok_or_else(|| Subject { kind, name: role_name, ..subject }.not_found())?
    } else {
        object
    };
    let held = Held::by(write.cluster, write.user, namespace);
    let lacking = not_held(role.list("rules"), &held);
    if !lacking.is_empty() {
        return Err(subject.forbidden(&explain(&lacking, &held, write)));
    }
    let gathers = |role: &Value| !role.list("aggregationRule.clusterRoleSelectors").is_empty();
    let everything = [
        json!({"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"]}),
        json!({"verbs": ["*"], "nonResourceURLs": ["*"]}),
    ];
    if (gathers(object) || write.old.is_some_and(gathers)) && !not_held(&everything, &held).is_empty() {
        return Err(subject.forbidden("must have cluster-admin privileges to use the aggregationRule"));
    }
    Ok(())
}

/// The garbage collector must be able to change these on any role.
fn without_collected_fields(object: &Value) -> Value {
    let mut rest = object.clone();
    for field in ["ownerReferences", "finalizers", "selfLink"] {
        rest.place("metadata").remove_at(field);
    }
    rest
}

/// Each thing that `rules` allow and `held` does not, in the real server's words.
fn not_held(rules: &[Value], held: &Held) -> BTreeSet<String> {
    let is_held = |access: Access| held.rules().any(|rule| access.is_allowed_by(rule));
    let mut lacking = BTreeSet::new();
    let mut verbs_by_object = BTreeMap::<_, Vec<&str>>::new();
    for rule in rules {
        let listed = |field| rule.texts(field);
        let names: Vec<_> = listed("resourceNames").map(Some).collect();
        let names = if names.is_empty() { vec![None] } else { names };
        for (group, whole) in listed("apiGroups").flat_map(|group| listed("resources").map(move |each| (group, each))) {
            let (resource, subresource) = whole.split_once('/').unwrap_or((whole, ""));
            for (verb, name) in listed("verbs").flat_map(|verb| names.iter().map(move |name| (verb, *name))) {
                // No name can hold a slash, so only a rule for all names allows this one.
                let asked =
                    Access { verb, group, resource, subresource, name: name.unwrap_or("/"), ..Access::default() };
                if !is_held(asked) {
                    verbs_by_object.entry((group, whole, name)).or_default().push(verb);
                }
            }
        }
        for (path, verb) in listed("nonResourceURLs").flat_map(|path| listed("verbs").map(move |verb| (path, verb))) {
            if !is_held(Access { verb, path, ..Access::default() }) {
                lacking.insert(format!("{{NonResourceURLs:{}, Verbs:{}}}", quoted([path]), quoted([verb])));
            }
        }
    }
    lacking.extend(verbs_by_object.into_iter().map(|((group, resource, name), verbs)| {
        let name = name.map(|name| format!(" ResourceNames:{},", quoted([name]))).unwrap_or_default();
        format!("{{APIGroups:{}, Resources:{},{name} Verbs:{}}}", quoted([group]), quoted([resource]), quoted(verbs))
    }));
    lacking
}

fn explain(lacking: &BTreeSet<String>, held: &Held, write: &Write) -> String {
    let (name, groups) = (quote(&write.user.name), quoted(write.user.groups.iter().map(String::as_str)));
    let lines: Vec<&str> = lacking.iter().map(String::as_str).collect();
    let mut why = format!(
        "user {name} (groups={groups}) is attempting to grant RBAC permissions not currently held:\n{}",
        lines.join("\n")
    );
    let missing = held
        .missing
        .iter()
        .map(|role| format!("{}s.{GROUP} {} not found", role.text("kind").to_lowercase(), quote(role.text("name"))));
    if !held.missing.is_empty() {
        why += &format!("; resolution errors: [{}]", crate::rules::aggregate(missing));
    }
    why
}

/// As Go's `%q` prints a list.
pub(super) fn quoted<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", texts.into_iter().map(quote).join(" "))
}
