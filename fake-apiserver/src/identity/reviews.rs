//! The reviews of tokens and of access: kinds that are answered and never stored.

use reapply_model::value::{Value, json};

use super::rbac::Held;
use super::{Access, Authenticator, authorize};
use crate::kinds::{User, Write};
use crate::rules::{Check, Edit, Status, Subject, is_zero, members, vet};

/// Writes the answer into `object`, if it is of such a kind.
pub(crate) fn review(object: &mut Value, write: &Write, tokens: Authenticator) -> Option<Result<(), Status>> {
    let resource = write.api.resource;
    let answer = match (resource.group.as_str(), resource.kind.as_str()) {
        ("authentication.k8s.io", "SelfSubjectReview") => {
            object.set("metadata", json!({"creationTimestamp": write.cluster.now()}));
            Ok(json!({"userInfo": write.user.to_value()}))
        }
        ("authentication.k8s.io", "TokenReview") => token(object, tokens),
        ("authorization.k8s.io", "SelfSubjectRulesReview") => rules(object, write),
        ("authorization.k8s.io", _) => access(object, write),
        _ => return None,
    };
    Some(answer.map(|status| _ = object.set("status", status)))
}

fn token(review: &Value, tokens: Authenticator) -> Result<Value, Status> {
    if review.text("spec.token").is_empty() {
        return Err(Status::bad_request("token is required for TokenReview in authentication"));
    }
    let wanted: Vec<&str> = review.texts("spec.audiences").collect();
    Ok(match tokens.authenticate(review.text("spec.token"), &wanted) {
        Ok((user, audiences)) => json!({"authenticated": true, "user": user.to_value(), "audiences": audiences}),
        Err(error) => json!({"user": {}, "error": error}),
    })
}

fn access(review: &Value, write: &Write) -> Result<Value, Status> {
    let resource = write.api.resource;
    let groups = review.list(if resource.version == "v1" { "spec.groups" } else { "spec.group" });
    let named = User::new(review.text("spec.user"), groups.iter().filter_map(Value::as_str));
    let about_self = resource.kind == "SelfSubjectAccessReview";
    vet(Subject { group: &resource.group, ..Subject::default() }, review, write.api.release, |root| {
        question(&root.at("spec"));
        if !about_self && named == User::default() {
            root.at("spec.user").invalid_as("", "at least one of user or group must be specified");
        }
        scope(root, resource.namespaced);
    })?;
    let (asked, other) = (review.at("spec.resourceAttributes"), review.at("spec.nonResourceAttributes"));
    let [verb, group, resource, subresource, namespace, name] =
        ["verb", "group", "resource", "subresource", "namespace", "name"].map(|field| asked.text(field));
    let access = if other.is_null() {
        Access { verb, group, resource, subresource, namespace, name, path: "" }
    } else {
        // An empty path is still a path, which only a wildcard matches.
        Access { verb: other.text("verb"), path: other["path"].as_str().unwrap_or(" "), ..Access::default() }
    };
    let decision = authorize(write.cluster, if about_self { write.user } else { &named }, &access);
    let mut status = json!({"allowed": decision.allowed});
    if !decision.reason.is_empty() {
        status.set("reason", decision.reason);
    }
    Ok(status)
}

fn question(spec: &Check) {
    let (resource, other) = (spec.at("resourceAttributes"), spec.at("nonResourceAttributes"));
    other.invalid_if(resource.is_set() && other.is_set(), "cannot be specified in combination with resourceAttributes");
    let detail = "exactly one of nonResourceAttributes or resourceAttributes must be specified";
    resource.invalid_if(!resource.is_set() && !other.is_set(), detail);
}

/// A review has no metadata, but for the namespace that a local one must keep to.
fn scope(review: &Check, is_local: bool) {
    let metadata = review.at("metadata");
    let has_more = members(&metadata).any(|(field, value)| field != "namespace" && !is_zero(value));
    metadata.invalid_if(has_more, if is_local { "must be empty except for namespace" } else { "must be empty" });
    if !is_local {
        return;
    }
    let (namespace, other) = (review.at("spec.resourceAttributes.namespace"), review.at("spec.nonResourceAttributes"));
    if review.has("spec.resourceAttributes") && namespace.str() != metadata.text("namespace") {
        namespace.invalid_text("must match metadata.namespace");
    }
    other.invalid_if(other.is_set(), "disallowed on this kind of request");
}

/// The rules of the roles that are bound to the user: in the whole cluster, then in the namespace asked about.
fn rules(review: &mut Value, write: &Write) -> Result<Value, Status> {
    let namespace = review.text("spec.namespace");
    if namespace.is_empty() {
        return Err(Status::bad_request("no namespace on request"));
    }
    let held = Held::by(write.cluster, write.user, namespace);
    let (of_resources, of_urls): (Vec<_>, Vec<_>) = held.rules().partition(|rule| rule.has("resources"));
    let mut status = json!({"resourceRules": of_resources, "nonResourceRules": of_urls, "incomplete": false});
    if let Some(errors) = held.errors() {
        status.set("evaluationError", errors);
    }
    review.set("metadata", json!({})).set("spec", json!({}));
    Ok(status)
}
