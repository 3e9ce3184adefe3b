//! The authorizer: the roles that are bound to a user.

use reapply_model::value::Value;

use super::Access;
use crate::kinds::{Cluster, User};
use crate::rules::{Edit, Status, aggregate, quote};

pub(super) const GROUP: &str = "rbac.authorization.k8s.io";

pub(crate) struct Decision {
    pub(crate) allowed: bool,
    /// The binding that allows it, or the bound roles that are missing. It may be empty.
    pub(crate) reason: String,
}

pub(crate) fn authorize(cluster: &dyn Cluster, user: &User, access: &Access) -> Decision {
    if user.is_privileged() || !cluster.enforces_rbac() {
        return Decision { allowed: true, reason: String::new() };
    }
    let held = Held::by(cluster, user, access.namespace);
    match held.grants.iter().find(|grant| grant.rules.iter().any(|rule| access.is_allowed_by(rule))) {
        Some(grant) => Decision { allowed: true, reason: format!("RBAC: allowed by {}", grant.describe()) },
        None => {
            let reason = held.errors().map(|errors| format!("RBAC: {errors}"));
            Decision { allowed: false, reason: reason.unwrap_or_default() }
        }
    }
}

/// Refuses what `user` may not do.
pub(crate) fn require(cluster: &dyn Cluster, user: &User, access: &Access) -> Result<(), Status> {
    let Decision { allowed, reason } = authorize(cluster, user, access);
    if allowed { Ok(()) } else { Err(access.refusal(user, &reason)) }
}

/// A user's roles: those of the whole cluster, then those of one namespace.
#[derive(Default)]
pub(super) struct Held<'a> {
    grants: Vec<Grant<'a>>,
    /// The `roleRef` of each binding whose role does not exist.
    pub(super) missing: Vec<&'a Value>,
}

struct Grant<'a> {
    binding: &'a Value,
    subject: &'a Value,
    rules: &'a [Value],
}

impl<'a> Held<'a> {
    pub(super) fn by(cluster: &'a dyn Cluster, user: &User, namespace: &str) -> Self {
        let mut bindings = cluster.list(GROUP, "clusterrolebindings", "");
        if !namespace.is_empty() {
            bindings.extend(cluster.list(GROUP, "rolebindings", namespace));
        }
        let mut held = Self::default();
        for binding in bindings {
            let is_user = |subject: &&Value| match subject.text("kind") {
                "User" => subject.text("name") == user.name,
                "Group" => user.is_in(subject.text("name")),
                _ => user.as_service_account() == Some((namespace_of(subject, binding), subject.text("name"))),
            };
            let Some(subject) = binding.list("subjects").iter().find(is_user) else { continue };
            match bound_role(cluster, binding) {
                Some(role) => held.grants.push(Grant { binding, subject, rules: role.list("rules") }),
                None => held.missing.push(binding.at("roleRef")),
            }
        }
        held
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &'a Value> {
        self.grants.iter().flat_map(|grant| grant.rules)
    }

    pub(super) fn errors(&self) -> Option<String> {
        let error = |role: &&Value| {
            format!("{}.{GROUP} {} not found", role.text("kind").to_lowercase(), quote(role.text("name")))
        };
        (!self.missing.is_empty()).then(|| aggregate(self.missing.iter().map(error)))
    }
}

pub(super) fn bound_role<'a>(cluster: &'a dyn Cluster, binding: &Value) -> Option<&'a Value> {
    let name = binding.text("roleRef.name");
    match binding.text("roleRef.kind") {
        "Role" => cluster.get(GROUP, "roles", binding.text("metadata.namespace"), name),
        _ => cluster.get(GROUP, "clusterroles", "", name),
    }
}

/// A service account with no namespace of its own is in the binding's.
fn namespace_of<'a>(subject: &'a Value, binding: &'a Value) -> &'a str {
    subject.given("namespace").unwrap_or(binding.text("metadata.namespace"))
}

impl Grant<'_> {
    fn describe(&self) -> String {
        let Self { binding, subject, .. } = self;
        let named = |kind: &str, name: &str, namespace: &str| match namespace {
            "" => format!("{kind} {}", quote(name)),
            _ => format!("{kind} {}", quote(&format!("{name}/{namespace}"))),
        };
        let home = if subject["kind"] == "ServiceAccount" { namespace_of(subject, binding) } else { "" };
        format!(
            "{} of {} to {}",
            named(binding.text("kind"), binding.text("metadata.name"), binding.text("metadata.namespace")),
            named(binding.text("roleRef.kind"), binding.text("roleRef.name"), ""),
            named(subject.text("kind"), subject.text("name"), home),
        )
    }
}
