//! Writing down what admission has charged to quotas.

use super::{Registry, Target};
use crate::rules::Edit;

impl Registry {
    /// As on the real server, the charge stands even if the object then turns out to exist.
    pub(super) fn record_charges(&mut self) {
        for quota in self.charged.take() {
            let Some(served) = self.catalog.served("", "v1", "resourcequotas") else { return };
            let target = Target::new(served, quota.text("metadata.namespace"), quota.text("metadata.name"));

            // Only a policy on the status of quotas could refuse it.
            _ = self.write_own_status(target, quota);
        }
    }
}
