//! Kinds that are answered and never stored. The one user is `admin`, who may do anything.

use serde_json::{Value, json};

use crate::kinds::Write;
use crate::rules::{Check, Edit, Findings, Status, Subject};

pub(super) const USER: &str = "admin";
pub(super) const GROUPS: [&str; 2] = ["system:masters", "system:authenticated"];

/// Writes the answer into `object`, if it is of such a kind.
pub(crate) fn review(object: &mut Value, write: &Write) -> Option<Result<(), Status>> {
    let resource = write.api.resource;
    let answer = match (resource.group.as_str(), resource.kind.as_str()) {
        ("authentication.k8s.io", "SelfSubjectReview") => {
            object.set("metadata", json!({"creationTimestamp": write.cluster.now()}));
            Ok(json!({"userInfo": {"username": USER, "uid": USER, "groups": GROUPS}}))
        }
        ("authentication.k8s.io", kind) => Err(Status::not_implemented(kind)),
        ("authorization.k8s.io", "SelfSubjectRulesReview") => rules(object, write),
        ("authorization.k8s.io", _) => access(object, write),
        _ => return None,
    };
    Some(answer.map(|status| _ = object.set("status", status)))
}

fn access(review: &Value, write: &Write) -> Result<Value, Status> {
    let (resource, findings) = (write.api.resource, Findings::new(write.api.release));
    let about_self = resource.kind == "SelfSubjectAccessReview";
    let groups = review.list(if resource.version == "v1" { "spec.groups" } else { "spec.group" });
    let root = findings.on(review);
    question(&root.at("spec"));
    if !about_self && groups.is_empty() && !review.has("spec.user") {
        root.at("spec.user").invalid_as("", "at least one of user or group must be specified");
    }
    let (errors, _) = findings.finish();
    if !errors.is_empty() {
        return Err(Subject { group: &resource.group, ..Subject::default() }.invalid(&errors, write.api.release));
    }
    match about_self || groups.iter().any(|group| group == GROUPS[0]) {
        true => Ok(json!({"allowed": true})),
        false => Err(Status::not_implemented("access reviews of users outside system:masters")),
    }
}

fn question(spec: &Check) {
    let (resource, other) = (spec.at("resourceAttributes"), spec.at("nonResourceAttributes"));
    other.invalid_if(resource.is_set() && other.is_set(), "cannot be specified in combination with resourceAttributes");
    let detail = "exactly one of nonResourceAttributes or resourceAttributes must be specified";
    resource.invalid_if(!resource.is_set() && !other.is_set(), detail);
}

/// The rules of the roles that are bound to the user: in the whole cluster, then in the namespace asked about.
fn rules(review: &mut Value, write: &Write) -> Result<Value, Status> {
    const RBAC: &str = "rbac.authorization.k8s.io";
    let (namespace, cluster) = (review.text("spec.namespace"), write.cluster);
    if namespace.is_empty() {
        return Err(Status::bad_request("no namespace on request"));
    }
    let is_user = |subject: &Value| match subject.text("kind") {
        "Group" => GROUPS.contains(&subject.text("name")),
        kind => kind == "User" && subject["name"] == USER,
    };
    let bindings =
        [cluster.list(RBAC, "clusterrolebindings", ""), cluster.list(RBAC, "rolebindings", namespace)].concat();
    let bindings = bindings.into_iter().filter(|binding| binding.list("subjects").iter().any(is_user));
    let roles = bindings.filter_map(|binding| match binding.text("roleRef.kind") {
        "Role" => cluster.get(RBAC, "roles", namespace, binding.text("roleRef.name")),
        _ => cluster.get(RBAC, "clusterroles", "", binding.text("roleRef.name")),
    });
    let rules = roles.flat_map(|role| role.list("rules")).cloned();
    let (of_resources, of_urls): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.has("resources"));
    review.set("metadata", json!({})).set("spec", json!({}));
    Ok(json!({"resourceRules": of_resources, "nonResourceRules": of_urls, "incomplete": false}))
}
