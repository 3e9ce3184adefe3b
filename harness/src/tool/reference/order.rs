//! The order in which objects are applied. They are pruned in the reverse.

use std::collections::hash_map::{Entry, HashMap};

use crate::input::{Manifest, ObjectId};
use crate::tool::Task;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Namespace,
    Crd,
    /// What admission looks up when another object is created.
    Class,
    /// What a Pod runs as, and what claims bind to.
    Provision,
    /// What a Pod reads when it starts.
    Configuration,
    Claim,
    Other,
    /// What makes the server call a Service, or refuse, and so could block the rest.
    Hook,
}

impl Tier {
    pub fn of(id: &ObjectId) -> Self {
        match (id.group(), id.kind.as_str()) {
            _ if id.is_namespace() => Self::Namespace,
            _ if id.is_crd() => Self::Crd,
            ("", "LimitRange" | "ResourceQuota")
            | ("scheduling.k8s.io", "PriorityClass")
            | ("storage.k8s.io", "StorageClass")
            | ("networking.k8s.io", "IngressClass")
            | ("node.k8s.io", "RuntimeClass") => Self::Class,
            ("", "ServiceAccount" | "PersistentVolume") | ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => {
                Self::Provision
            }
            ("", "ConfigMap" | "Secret") => Self::Configuration,
            ("", "PersistentVolumeClaim") => Self::Claim,
            ("admissionregistration.k8s.io" | "apiregistration.k8s.io", _) => Self::Hook,
            _ => Self::Other,
        }
    }
}

/// The manifests by tier, and then as written. Of two for one object, the last counts; those that differ from it are named.
pub(super) fn in_order<'a>(task: &Task<'a>) -> (Vec<&'a Manifest>, Vec<&'a ObjectId>) {
    let (mut last, mut manifests, mut outvoted) = (HashMap::new(), Vec::new(), Vec::new());
    for manifest @ Manifest { id, value, .. } in task.manifests.objects.iter().rev() {
        match last.entry((id.group(), &id.kind, id.namespace.as_deref().unwrap_or(task.namespace()), &id.name)) {
            Entry::Occupied(later) => outvoted.extend((*later.get() != value).then_some(id)),
            Entry::Vacant(place) => {
                place.insert(value);
                manifests.push(manifest);
            }
        }
    }
    manifests.reverse();
    manifests.sort_by_key(|manifest| Tier::of(&manifest.id));
    (manifests, outvoted)
}
