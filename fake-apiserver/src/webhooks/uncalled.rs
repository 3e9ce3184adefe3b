//! The webhooks that a real server would have called, and this one did not.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

/// A stored admission webhook that matched a request, and was not called.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[non_exhaustive]
#[display("the webhook {name} of {kind} {configuration} matches {request}, and was not called")]
pub struct UncalledWebhook {
    /// `MutatingWebhookConfiguration` or `ValidatingWebhookConfiguration`.
    pub kind: String,
    /// The name of that object.
    pub configuration: String,
    /// The webhook's own name.
    pub name: String,
    /// The first request that it matched, such as `CREATE deployments.apps "web"`.
    pub request: String,
}

/// Clones share their entries.
#[derive(Clone, Default)]
pub(crate) struct Uncalled(Arc<Mutex<BTreeMap<[String; 3], UncalledWebhook>>>);

impl Uncalled {
    pub(crate) fn note(&self, names: [&str; 3], request: impl FnOnce() -> String) {
        self.0.lock().entry(names.map(str::to_owned)).or_insert_with_key(|names| {
            let [kind, configuration, name] = names.clone();
            UncalledWebhook { kind, configuration, name, request: request() }
        });
    }

    pub(crate) fn all(&self) -> Vec<UncalledWebhook> {
        self.0.lock().values().cloned().collect()
    }
}
