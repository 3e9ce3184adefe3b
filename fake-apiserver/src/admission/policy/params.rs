//! The objects that a binding hands to its policy, and who may name them.

use super::{GROUP, POLICIES};
use crate::admission::attributes::Attributes;
use crate::admission::prelude::*;
use crate::identity::{self, Access};
use crate::kinds::User;
use crate::rules::selector::Selector;
use crate::rules::{CauseType, FieldError, Shown};
use crate::schema::group_version;

/// The resource that a policy's `paramKind` names, if it has one.
pub(super) fn kind<'a>(spec: &Value, write: &Write<'a>) -> Result<Option<&'a Resource>, String> {
    let Some(wanted) = spec.get("paramKind") else { return Ok(None) };
    let ((group, version), kind) = (group_version(wanted.text("apiVersion")), wanted.text("kind"));
    let found = write.cluster.resources().find(|it| (&*it.group, &*it.version, &*it.kind) == (group, version, kind));
    let missing = || format!("failed to find resource referenced by paramKind: '{group}/{version}, Kind={kind}'");
    found.ok_or_else(missing).map(Some)
}

/// The policy is evaluated once with each. Without a kind or a reference, that is once with null.
pub(super) fn collect(kind: Option<&Resource>, reference: &Value, request: Attributes) -> Result<Vec<Value>, String> {
    let Some(kind) = kind.filter(|_| !reference.is_null()) else { return Ok(vec![Value::Null]) };
    let namespace = match (kind.namespaced, reference.text("namespace"), request.namespace()) {
        (false, "", _) => "",
        (false, ..) => return Err("paramRef.namespace must not be provided for a cluster-scoped `paramKind`".into()),
        (true, "", "") => {
            return Err("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources".into());
        }
        (true, "", namespace) | (true, namespace, _) => namespace,
    };
    let (cluster, group) = (request.write.cluster, &kind.storage.0);
    let found = match reference.text("name") {
        "" => {
            let (selector, all) = (Selector::of(&reference["selector"]), cluster.list(group, &kind.plural, namespace));
            all.into_iter().filter(|object| selector.matches(object.at("metadata.labels"))).collect()
        }
        name => Vec::from_iter(cluster.get(group, &kind.plural, namespace, name)),
    };
    if found.is_empty() && reference["parameterNotFoundAction"] == "Deny" {
        return Err("no params found for policy binding with `Deny` parameterNotFoundAction".into());
    }
    found.into_iter().map(|object| cluster.in_version(object, kind).map_err(|status| status.message.clone())).collect()
}

/// A policy's messages could show its parameters, so its writer must be allowed to read all of their kind.
pub(super) fn may_read_kind(policy: &Value, write: &Write) -> Result<(), Status> {
    let wanted = policy.at("spec.paramKind");
    let access = Access { verb: "get", namespace: "*", name: "*", ..access_to(&policy["spec"], write) };
    if wanted.is_null() || wanted == old(write).at("spec.paramKind") || is_allowed(&access, write) {
        return Ok(());
    }
    let why = format!(
        "user {} must have \"get\" permission on all objects of the referenced paramKind (kind={}, apiVersion={})",
        shown(write.user),
        wanted.text("kind"),
        wanted.text("apiVersion")
    );
    Err(refusal(policy, write, "spec.paramKind", why))
}

/// Likewise, a binding's writer must be allowed to read what it refers to.
pub(super) fn may_read_reference(binding: &Value, write: &Write) -> Result<(), Status> {
    let (reference, policy_name) = (binding.at("spec.paramRef"), binding.text("spec.policyName"));
    let policy = write.cluster.get(GROUP, POLICIES, "", policy_name);
    let spec = policy.map_or(&Value::Null, |policy| &policy["spec"]);
    let (namespace, name) = (reference.text("namespace"), reference.text("name"));
    let verb = if name.is_empty() { "list" } else { "get" };
    let is_unchanged = ["spec.paramRef", "spec.policyName"].iter().all(|path| binding.at(path) == old(write).at(path));
    if reference.is_null()
        || is_unchanged
        || is_allowed(&Access { verb, namespace, name, ..access_to(spec, write) }, write)
    {
        return Ok(());
    }
    let lacks = format!("user {} does not have \"{verb}\" permission", shown(write.user));
    let obstacle = match (policy, kind(spec, write)) {
        (None, _) => format!("unable to get policy {policy_name}"),
        (_, Err(_)) => {
            format!(
                "unable to resolve paramKind &{{{} {}}}",
                spec.text("paramKind.apiVersion"),
                spec.text("paramKind.kind")
            )
        }
        _ => return Err(refusal(binding, write, "spec.paramRef", lacks + " on the object referenced by paramRef")),
    };
    let why = format!(
        "{obstacle} to determine minimum required permissions and {lacks} for all groups, versions and resources"
    );
    Err(refusal(binding, write, "spec.paramRef", why))
}

/// What cannot be resolved stands for everything.
fn access_to<'a>(spec: &'a Value, write: &Write<'a>) -> Access<'a> {
    let group = spec.get("paramKind").map_or("*", |kind| group_version(kind.text("apiVersion")).0);
    let resource = kind(spec, write).ok().flatten().map_or("*", |resource| &resource.plural);
    Access { group, resource, ..Access::default() }
}

fn is_allowed(access: &Access<'_>, write: &Write) -> bool {
    identity::authorize(write.cluster, write.user, access).allowed
}

/// As Go prints the struct.
fn shown(user: &User) -> String {
    let extra: Vec<_> = user.extra.iter().map(|(key, values)| format!("{key}:[{}]", values.join(" "))).collect();
    format!("&{{{} {} [{}] map[{}]}}", user.name, user.uid, user.groups.join(" "), extra.join(" "))
}

fn refusal(object: &Value, write: &Write, field: &str, why: String) -> Status {
    let error = FieldError::new(CauseType::Forbidden, field, Shown::Nothing, why);
    Subject { kind: &write.api.resource.kind, ..write.subject(object) }.invalid(&[error], write.api.release)
}
