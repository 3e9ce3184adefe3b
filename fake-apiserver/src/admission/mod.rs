//! The admission plugins. A plugin is a file, and a line in [`CHAIN`].

mod attributes;
mod certificates;
mod default_class;
mod default_toleration_seconds;
mod expressions;
mod limit_ranger;
mod matching;
mod namespace_lifecycle;
mod owner_references;
mod pod_security;
mod policy;
mod prelude;
mod priority;
mod resource_quota;
mod runtime_class;
mod service_account;
mod storage_protection;
mod taint_nodes;
mod volume_claim_resize;
mod webhook;

use reapply_model::value::Value;

use self::webhook::Reinvocation;
use crate::kinds::{Subresource, Write, old};
use crate::rules::{Edit, Status, Subject};
pub(crate) use resource_quota::used as quota_used;

/// The plugins by name, in the real server's order, which both phases follow.
const CHAIN: &[(&str, &[Hook])] = &[
    ("NamespaceLifecycle", namespace_lifecycle::HOOKS),
    ("LimitRanger", limit_ranger::HOOKS),
    ("ServiceAccount", service_account::HOOKS),
    ("TaintNodesByCondition", taint_nodes::HOOKS),
    ("PodSecurity", pod_security::HOOKS),
    ("Priority", priority::HOOKS),
    ("DefaultTolerationSeconds", default_toleration_seconds::HOOKS),
    ("DefaultStorageClass", default_class::STORAGE),
    ("StorageObjectInUseProtection", storage_protection::HOOKS),
    ("OwnerReferencesPermissionEnforcement", owner_references::HOOKS),
    ("PersistentVolumeClaimResize", volume_claim_resize::HOOKS),
    ("RuntimeClass", runtime_class::HOOKS),
    ("CertificateApproval", certificates::APPROVAL),
    ("CertificateSigning", certificates::SIGNING),
    ("CertificateSubjectRestriction", certificates::SUBJECT_RESTRICTION),
    ("DefaultIngressClass", default_class::INGRESS),
    ("MutatingAdmissionWebhook", webhook::MUTATING),
    ("ValidatingAdmissionPolicy", policy::HOOKS),
    ("ValidatingAdmissionWebhook", webhook::VALIDATING),
    ("ResourceQuota", resource_quota::HOOKS),
];

/// The first is on in a cluster, where a controller gives each namespace the account that it asks for.
const OFF_BY_DEFAULT: [&str; 2] = ["ServiceAccount", "OwnerReferencesPermissionEnforcement"];

/// A resource, by its storage group and plural.
type GroupResource = (&'static str, &'static str);

const ANY: GroupResource = ("*", "*");
const PODS: GroupResource = ("", "pods");
const VOLUME_CLAIMS: GroupResource = ("", "persistentvolumeclaims");

/// Every operation, on a resource and on its subresources.
const ALWAYS: &[Operation] = &[];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    Create,
    /// The object is of the subresource's own kind, such as an Eviction.
    CreateOf(Subresource),
    Update,
    UpdateOf(Subresource),
    /// The object is null, and the live one is the write's `old`.
    Delete,
}

impl Operation {
    pub(crate) fn of(write: &Write) -> Self {
        match write.old {
            None => write.subresource.map_or(Self::Create, Self::CreateOf),
            Some(_) => write.subresource.map_or(Self::Update, Self::UpdateOf),
        }
    }
}

/// The requests that a plugin handles, and what it does with them.
enum Hook {
    /// Runs before the kind's rules. Nobody owns what it adds.
    Mutating(GroupResource, &'static [Operation], fn(&mut Value, &Write) -> Result<(), Status>),
    /// The same, and if it changes anything the whole phase runs once more.
    Reinvoking(GroupResource, &'static [Operation], fn(&mut Value, &Write, &mut Reinvocation) -> Result<(), Status>),
    /// Runs after validation, so it sees only valid objects.
    Validating(GroupResource, &'static [Operation], fn(&Value, &Write) -> Result<(), Status>),
}

fn hooks<'a>(operation: Operation, write: &'a Write) -> impl Iterator<Item = &'static Hook> + 'a {
    let requested = (write.api.resource.storage.0.as_str(), write.api.resource.plural.as_str());
    let is_on = |name: &&str| write.cluster.admission().is_turned_on(name).unwrap_or(!OFF_BY_DEFAULT.contains(name));
    let named = CHAIN.iter().flat_map(|(name, hooks)| hooks.iter().map(move |hook| (name, hook)));
    named.filter_map(move |(name, hook)| {
        let (Hook::Mutating(resource, operations, _)
        | Hook::Reinvoking(resource, operations, _)
        | Hook::Validating(resource, operations, _)) = *hook;
        // The plural comes first, since it rules most hooks out.
        let is = |(group, plural)| resource.1 == plural && resource.0 == group;
        let handles = (is(ANY) || is(requested)) && (operations == ALWAYS || operations.contains(&operation));
        (handles && is_on(name)).then_some(hook)
    })
}

pub(crate) fn plugin_names() -> impl Iterator<Item = &'static str> {
    CHAIN.iter().map(|(name, _)| *name)
}

/// The mutating phase.
pub(crate) fn admit(operation: Operation, object: &mut Value, write: &Write) -> Result<(), Status> {
    let mut round = Reinvocation::default();
    loop {
        hooks(operation, write).try_for_each(|hook| match hook {
            Hook::Mutating(.., mutate) => mutate(object, write),
            Hook::Reinvoking(.., mutate) => mutate(object, write, &mut round),
            Hook::Validating(..) => Ok(()),
        })?;
        if !round.goes_again() {
            return Ok(());
        }
    }
}

/// The validating phase.
pub(crate) fn validate(operation: Operation, object: &Value, write: &Write) -> Result<(), Status> {
    hooks(operation, write).try_for_each(|hook| match hook {
        Hook::Validating(.., validate) => validate(object, write),
        Hook::Mutating(..) | Hook::Reinvoking(..) => Ok(()),
    })
}

/// A plugin's refusal. In the mutating phase, a name may be yet to be generated.
fn forbidden(object: &Value, write: &Write, why: &str) -> Status {
    let names = [object.at("metadata.name"), old(write).at("metadata.name"), object.at("metadata.generateName")];
    let name = names.into_iter().find_map(Value::as_str).unwrap_or("Unknown");
    Subject { name, ..write.subject(object) }.forbidden(why)
}
