//! The annotations that Argo CD reads and writes, and those of Helm's that it translates.

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::value::Value;

use crate::input::ObjectId;

const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Before,
    Sync,
    After,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Role {
    Resource,
    Hook(Vec<Phase>),
    /// A hook that no successful sync runs.
    Skipped,
}

impl Role {
    pub fn of(object: &Value) -> Self {
        let mut events: Vec<_> = list(object, "argocd.argoproj.io/hook").collect();
        if events.is_empty() {
            events.extend(list(object, "helm.sh/hook").filter(|event| *event != "crd-install"));
        }
        let phase = |event: &&str| match *event {
            "PreSync" | "pre-install" | "pre-upgrade" => Some(Phase::Before),
            "Sync" => Some(Phase::Sync),
            "PostSync" | "post-install" | "post-upgrade" => Some(Phase::After),
            _ => None,
        };
        let phases = events.iter().filter_map(phase).sorted().dedup().collect_vec();
        match (events.is_empty(), phases.is_empty()) {
            (true, _) => Self::Resource,
            (_, true) => Self::Skipped,
            _ => Self::Hook(phases),
        }
    }
}

/// The items of an annotation that lists them with commas.
pub(super) fn list<'a>(object: &'a Value, key: &'static str) -> impl Iterator<Item = &'a str> {
    object.annotation(key).unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub(super) fn wave(object: &Value) -> i64 {
    let keys = ["argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"];
    keys.iter().find_map(|key| object.annotation(key)?.parse().ok()).unwrap_or(0)
}

/// Whether a hook is deleted before it runs, and whether after it has succeeded.
pub(super) fn hook_deletions(hook: &Value) -> [bool; 2] {
    let keys = ["argocd.argoproj.io/hook-delete-policy", "helm.sh/hook-delete-policy"];
    let policies: Vec<_> = keys.into_iter().flat_map(|key| list(hook, key)).collect();
    let has = |names: [&str; 2]| names.iter().any(|name| policies.contains(name));
    [
        policies.is_empty() || has(["BeforeHookCreation", "before-hook-creation"]),
        has(["HookSucceeded", "hook-succeeded"]),
    ]
}

/// A cluster-scoped object is marked with the Application's `namespace`.
pub(super) fn track(object: &mut Value, application: &str, namespace: &str) {
    let id = ObjectId::of(object);
    let namespace = id.namespace.as_deref().unwrap_or(namespace);
    let annotations = &mut object["metadata"]["annotations"];
    if annotations.is_null() || annotations.is_object() {
        annotations[TRACKING_ID] = format!("{application}:{}/{}:{namespace}/{}", id.group(), id.kind, id.name).into();
    }
}

/// The Application that applied it last. A mark that was copied from another object does not count.
pub(super) fn tracker(live: &Value) -> Option<&str> {
    let id = ObjectId::of(live);
    let (application, rest) = live.annotation(TRACKING_ID)?.split_once(':')?;
    let (namespace, name) = rest.strip_prefix(&format!("{}/{}:", id.group(), id.kind))?.split_once('/')?;
    (name == id.name && id.namespace.is_none_or(|own| own == namespace)).then_some(application)
}
