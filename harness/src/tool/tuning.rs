//! `--field-manager`, `--force-conflicts` and `--prune`, for the built-in tools.

use std::sync::Arc;

use reapply_model::Edit;

use super::argocd::ArgoCd;
use super::client_side::ClientSide;
use super::flux::Flux;
use super::server_side::ServerSide;
use super::{Claim, LAST_APPLIED, Outcome, Task, Tool, ToolError, inventory};
use crate::client::ApiError;

/// The server's limit.
const LONGEST_MANAGER: usize = 128;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Tuning {
    pub manager: Option<String>,
    pub force_conflicts: bool,
    pub prune: bool,
}

impl Tuning {
    /// `tool`, tuned. The error says which flag it does not take.
    pub fn apply_to(&self, tool: Arc<dyn Tool>) -> Result<Arc<dyn Tool>, String> {
        let is_bad = |name: &str| name.is_empty() || name.len() > LONGEST_MANAGER || name.chars().any(char::is_control);
        if self.manager.as_deref().is_some_and(is_bad) {
            return Err(format!("--field-manager takes a printable name of 1 to {LONGEST_MANAGER} bytes"));
        }
        let tuning = self.clone();
        // With a chart, flux-like is Helm.
        match if tool.can("helm-hooks") { "helm" } else { tool.name() } {
            _ if *self == Self::default() => Ok(tool),
            "client-side" if self.force_conflicts => {
                Err("client-side apply has no conflicts to force; use --tool server-side".to_owned())
            }
            "client-side" => Ok(Arc::new(ClientSide(tuning))),
            "server-side" => Ok(Arc::new(ServerSide(tuning))),
            Flux::NAME => Ok(Arc::new(Flux(tuning))),
            ArgoCd::NAME => Ok(Arc::new(ArgoCd(tuning))),
            "helm" if self.manager.is_none() && self.force_conflicts => tool
                .with_flag("--force-conflicts")
                .ok_or_else(|| "Helm 3 has no conflicts to force; Helm 4 has".to_owned()),
            _ if self.manager.is_none() && !self.force_conflicts && tool.can("prune") => Ok(tool),
            name => Err(format!(
                "--field-manager, --force-conflicts and --prune tune client-side, server-side, argocd-like and \
                 flux-like, and not {name}; a tool file takes its program's own flags"
            )),
        }
    }

    pub(super) fn manager<'a>(&'a self, default: &'a str) -> &'a str {
        self.manager.as_deref().unwrap_or(default)
    }

    /// Runs `apply`. With `--prune`, if that succeeds, deletes what an earlier apply made and this one lacks.
    pub(super) fn pruning(
        &self,
        task: &Task,
        apply: impl FnOnce() -> Result<Outcome, ToolError>,
    ) -> Result<Outcome, ToolError> {
        if !self.prune {
            return apply();
        }
        let mut outcome = if task.manifests.objects.is_empty() { Outcome::succeeded() } else { apply()? };
        if outcome.error.is_none() {
            match prune(task, &mut outcome) {
                Err(error @ ApiError::Unreachable(_)) => return Err(ToolError::Unavailable(error.to_string())),
                pruned => outcome.error = pruned.err().map(|error| format!("error pruning: {error}")),
            }
        }
        task.take_inventory(outcome.error.is_some());
        Ok(outcome)
    }
}

fn prune(task: &Task, outcome: &mut Outcome) -> Result<(), ApiError> {
    for stale in inventory::stale(&task.client, &task.inventory(), &task.ids())? {
        let has_applier = stale.live.list("metadata.managedFields").iter().any(|entry| entry["operation"] == "Apply");
        if has_applier || stale.live.annotation(LAST_APPLIED).is_some() {
            stale.delete(&task.client)?;
            outcome.output += &format!("{} pruned\n", stale.id);
            outcome.claims.iter_mut().for_each(|claims| claims.push((stale.id.to_string(), Claim::Changed)));
        }
    }
    Ok(())
}
