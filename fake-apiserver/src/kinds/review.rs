//! Kinds that are answered and never stored. The one user is `admin`, who may do anything.

use serde_json::{Value, json};

use crate::rules::{Edit, Status, Write};

/// Writes the answer into `object`, if it is of such a kind.
pub(crate) fn review(object: &mut Value, write: &Write) -> Option<Result<(), Status>> {
    let resource = write.api.resource;
    let status = match (resource.group.as_str(), resource.kind.as_str()) {
        ("authorization.k8s.io", "SelfSubjectAccessReview") => json!({"allowed": true}),
        ("authentication.k8s.io", "SelfSubjectReview") => {
            json!({"userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]}})
        }
        ("authorization.k8s.io" | "authentication.k8s.io", kind) => return Some(Err(Status::not_implemented(kind))),
        _ => return None,
    };
    object.set("status", status);
    Some(Ok(()))
}
