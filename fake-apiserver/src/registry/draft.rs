//! A fork on which a request is tried that may need webhooks.

use std::sync::Arc;

use reapply_model::value::Value;

use super::Registry;
use crate::kinds::Cluster;
use crate::rules::Edit;
use crate::webhooks::{Address, Calls};

/// The time and the chance of one request. Each try has the same, so that it asks a webhook the same.
#[derive(Clone, Copy)]
pub(crate) struct Occasion {
    seconds: i64,
    seed: u64,
}

impl Registry {
    /// Whether webhooks are turned on, and one is stored.
    pub(crate) fn has_webhooks_to_call(&self) -> bool {
        let stores = |plural| !Cluster::list(self, "admissionregistration.k8s.io", plural, "").is_empty();
        self.settings.calls_webhooks
            && (stores("mutatingwebhookconfigurations")
                || stores("validatingwebhookconfigurations")
                || self.catalog.families().any(|family| family.converts_by_webhook()))
    }

    pub(crate) fn occasion(&self) -> Occasion {
        Occasion { seconds: self.seconds(), seed: self.random() }
    }

    pub(crate) fn draft(&self, calls: &Arc<Calls>, occasion: Occasion) -> Self {
        let mut draft = self.clone();
        (draft.stopped_at, draft.skipped) = (Some(occasion.seconds), 0);
        draft.random.replace(fastrand::Rng::with_seed(occasion.seed));
        draft.calls = Some(calls.clone());
        draft
    }

    /// Takes over what was done on a draft of this very state.
    pub(crate) fn adopt(&mut self, mut draft: Self) {
        (draft.stopped_at, draft.skipped, draft.calls) = (self.stopped_at, self.skipped, None);
        draft.random.swap(&self.random);
        *self = draft;
    }

    pub(crate) fn address_of(&self, client_config: &Value, timeout_seconds: u64) -> Address {
        let [namespace, name] = ["service.namespace", "service.name"].map(|path| client_config.text(path));
        Address::of(client_config, Cluster::get(self, "", "services", namespace, name), timeout_seconds)
    }
}
