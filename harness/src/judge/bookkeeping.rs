//! What servers and tools write of their own accord, and what NEW therefore has no say in.

use reapply_model::facts::{self, Fact, SERVERS_OWN, UPDATE_COUNTER};

use crate::assert::Segment;
use crate::input::ObjectId;
use crate::tool::LAST_APPLIED;

/// Whether `key`, under `parent`, is never compared.
pub(super) fn is_ignored(parent: &[Segment], key: &str, has_own_status: bool) -> bool {
    match parent {
        [] => matches!(key, "apiVersion" | "kind") || key == "status" && !has_own_status,
        [Segment::Key(metadata)] if metadata == "metadata" => {
            SERVERS_OWN.contains(&key) || matches!(key, "name" | "namespace" | "clusterName" | "initializers")
        }
        _ => key == LAST_APPLIED,
    }
}

/// Whether the server counts the object's updates in this field, whatever a manifest says.
pub(super) fn is_counter(object: &ObjectId, key: &str) -> bool {
    object.kind == "DaemonSet" && (key == UPDATE_COUNTER || facts::holds("DaemonSetSpec", key, Fact::Counter))
}

/// Whether `path` is a label or an annotation of the object itself: where tools keep their records.
pub(super) fn is_a_mark(path: &[Segment]) -> bool {
    matches!(path, [Segment::Key(metadata), Segment::Key(marks), ..]
        if metadata == "metadata" && (marks == "labels" || marks == "annotations"))
}

/// Whether a label or annotation is an installer's record.
pub(super) fn is_of_a_tool(key: &str) -> bool {
    [
        "meta.helm.sh/",
        "applyset.kubernetes.io/",
        "kapp.k14s.io/",
        "kustomize.toolkit.fluxcd.io/",
        "argocd.argoproj.io/t",
    ]
    .iter()
    .any(|prefix| key.starts_with(prefix))
}

/// Whether a label or annotation is one that Kubernetes' own controllers write.
pub(super) fn is_of_the_system(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    let owner = domain.strip_suffix("kubernetes.io");
    owner.is_some_and(|owner| {
        ["", "deployment.", "pv.", "volume.", "volume.beta.", "kubectl.", "batch."].contains(&owner)
    }) && key != "kubernetes.io/ingress.class"
}
