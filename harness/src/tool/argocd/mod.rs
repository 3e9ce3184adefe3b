//! `argocd-like`: a model of an Argo CD Application that syncs by itself. `docs/tool-models.md` states its rules.

mod diff;
mod ignore;
mod marks;
mod order;
mod write;

use std::time::Duration;

use reapply_model::Edit;
use reapply_model::value::Value;

pub(crate) use self::ignore::Ignored;
use self::marks::Role;
use self::order::Slot;
use super::account::Account;
use super::inventory::{self, Stale};
use super::kubectl::Item;
use super::{Claim, Outcome, Task, Tool, ToolError, Tuning};
use crate::client::{ApiError, Client};
use crate::input::{Manifest, ObjectId};

#[derive(Default)]
pub(crate) struct ArgoCd(pub Tuning);

impl ArgoCd {
    pub const NAME: &str = "argocd-like";
}

impl Tool for ArgoCd {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        let application = Application {
            name: task.release().to_owned(),
            namespace: task.namespace().to_owned(),
            manager: self.0.manager.clone(),
            prune: true,
            // Only its server-side apply has conflicts, and forces them.
            options: self.0.force_conflicts.then(|| "ServerSideApply=true".to_owned()).into_iter().collect(),
            inherited: task.inherited.iter().map(|id| id.placed(task.namespace())).collect(),
            ..Application::default()
        };
        let outcome = application.sync(&task.client, &task.manifests.objects, &task.inventory());
        // It knows its objects by their mark, so it forgets none.
        task.take_inventory(true);
        outcome
    }

    fn can(&self, capability: &str) -> bool {
        matches!(capability, "prune" | "crd-with-resources" | "render-at-each-sync")
    }

    fn version(&self) -> Option<String> {
        Some("a model of Argo CD".to_owned())
    }
}

/// What an Application says about how its objects are applied.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Application {
    pub name: String,
    /// That of objects which name none.
    pub namespace: String,
    pub manager: Option<String>,
    pub prune: bool,
    /// Such as `ServerSideApply=true`. An object's own annotation outranks them.
    pub options: Vec<String>,
    pub ignored: Vec<Ignored>,
    /// Objects that were its own under a name that we do not know.
    pub inherited: Vec<ObjectId>,
}

/// One write of a sync.
enum Step<'a> {
    Prune(Stale),
    /// With whether the object differs from its manifest.
    Apply(&'a Manifest, bool),
    Hook(&'a Manifest),
}

impl Application {
    /// Syncs, if any of `objects` differs from its live object, or if `tracked` has one to prune.
    pub fn sync(&self, client: &Client, objects: &[Manifest], tracked: &[ObjectId]) -> Result<Outcome, ToolError> {
        let mut account = Account::default();
        let mut steps = self.plan(client, objects, tracked, &mut account);
        let is_due = steps.iter().any(|(_, step)| matches!(step, Step::Prune(_) | Step::Apply(_, true)));
        steps.sort_by(|(one, _), (other, _)| one.cmp(other));
        for wave in steps.chunk_by(|(one, _), (other, _)| one.is_beside(other)) {
            if account.has_failed() {
                break;
            }
            wave.iter().for_each(|(_, step)| self.take(client, step, is_due, &mut account));
        }
        account.close(client)
    }

    /// What deleting the Application does, if it has the finalizer.
    pub fn delete(&self, client: &Client, tracked: &[ObjectId]) -> Result<Outcome, ToolError> {
        let mut account = Account::default();
        for stale in self.stale(client, tracked, &[], &mut account) {
            if !self.spares_on_deletion(&stale.live) {
                self.take(client, &Step::Prune(stale), true, &mut account);
            }
        }
        account.close(client)
    }

    pub fn spares_on_pruning(&self, live: &Value) -> bool {
        !self.prune || matches!(self.option(live, "Prune"), Some("false" | "confirm"))
    }

    pub fn spares_on_deletion(&self, live: &Value) -> bool {
        matches!(self.option(live, "Delete"), Some("false" | "confirm"))
            || live.annotation("helm.sh/resource-policy") == Some("keep")
    }

    fn plan<'a>(
        &self,
        client: &Client,
        objects: &'a [Manifest],
        tracked: &[ObjectId],
        account: &mut Account,
    ) -> Vec<(Slot, Step<'a>)> {
        let now: Vec<_> = objects.iter().map(|object| object.id.placed(&self.namespace)).collect();
        let mut steps = Vec::new();
        for (index, object @ Manifest { id, value, .. }) in objects.iter().enumerate() {
            // Of two manifests for one object, the last counts.
            if !id.name.is_empty() && now[index + 1..].contains(&now[index]) {
                continue;
            }
            let role = Role::of(value);
            if role != Role::Resource {
                account.left_alone(id);
            }
            // A kind that nobody serves stops the sync before any write.
            let may_come =
                || objects.iter().any(|crd| crd.defines(id)) || self.is_set(value, "SkipDryRunOnMissingResource");
            let item = match (&role, self.item(client, object)) {
                (Role::Skipped, _) => continue,
                (_, Err(ApiError::NoSuchKind { .. })) if may_come() => None,
                (_, item) => account.check(id, item),
            };
            match role {
                Role::Hook(phases) => {
                    steps.extend(phases.into_iter().map(|it| (Slot::of(it, object), Step::Hook(object))))
                }
                _ => {
                    let differs = item.and_then(|item| account.check(id, self.differs(client, &item)));
                    steps.push((Slot::of(marks::Phase::Sync, object), Step::Apply(object, differs != Some(false))));
                }
            }
        }
        order::pull_ahead(&mut steps, &self.namespace);
        let mut stale = self.stale(client, tracked, &now, account);
        stale.retain(|stale| !self.spares_on_pruning(&stale.live));
        let slots = order::of_prunes(&stale, |live| self.is_set(live, "PruneLast"));
        steps.extend(slots.into_iter().zip(stale.into_iter().map(Step::Prune)));
        steps
    }

    fn stale(&self, client: &Client, tracked: &[ObjectId], now: &[ObjectId], account: &mut Account) -> Vec<Stale> {
        let found = tracked.first().and_then(|first| account.check(first, inventory::stale(client, tracked, now)));
        let mut stale = found.unwrap_or_default();
        stale.retain(|Stale { id, live, .. }| {
            let owner = marks::tracker(live);
            Role::of(live) == Role::Resource && owner.is_some_and(|it| it == self.name || self.inherited.contains(id))
        });
        stale
    }

    fn take(&self, client: &Client, step: &Step, is_due: bool, account: &mut Account) {
        match step {
            Step::Prune(stale) => {
                if account.check(&stale.id, stale.delete(client)).is_some() {
                    account.did(&stale.id, Claim::Changed, "pruned");
                }
            }
            Step::Hook(_) if !is_due => {}
            Step::Hook(hook) => {
                let item = account.check(&hook.id, self.item(client, hook));
                item.and_then(|item| account.check(&hook.id, self.run_hook(client, &item)));
            }
            Step::Apply(object @ Manifest { id, .. }, differs) => {
                let Some(mut item) = account.check(id, self.item(client, object)) else { return };
                let is_written = is_due && (*differs || !self.is_set(&item.object, "ApplyOutOfSyncOnly"));
                if (!is_written || self.is_set(&item.object, "RespectIgnoreDifferences"))
                    && account.check(id, self.keep_ignored(client, &mut item)) == Some(true)
                {
                    account.left_alone(id);
                }
                let claim =
                    if is_written { account.check(id, self.write(client, &item)) } else { Some(Claim::Unchanged) };
                let Some(claim) = claim.map(|claim| if *differs { claim } else { Claim::Unchanged }) else { return };
                if id.is_crd() && claim != Claim::Unchanged {
                    client.wait(Duration::from_millis(500));
                }
                account.did(id, claim, &claim.to_string());
            }
        }
    }

    /// The object as it is sent: in its namespace, and with the Application's mark.
    fn item<'a>(&self, client: &Client, Manifest { id, value, .. }: &'a Manifest) -> Result<Item<'a>, ApiError> {
        let endpoint = client.endpoint(&id.placed(&self.namespace))?;
        let mut object = endpoint.scoped(value);
        if !id.is_crd() {
            marks::track(&mut object, &self.name, &self.namespace);
        }
        Ok(Item { id, endpoint, object })
    }

    fn manager(&self) -> &str {
        self.manager.as_deref().unwrap_or("argocd-controller")
    }

    fn option<'a>(&'a self, object: &'a Value, name: &str) -> Option<&'a str> {
        let own = marks::list(object, "argocd.argoproj.io/sync-options");
        own.chain(self.options.iter().map(String::as_str))
            .find_map(|option| option.strip_prefix(name)?.strip_prefix('='))
    }

    fn is_set(&self, object: &Value, name: &str) -> bool {
        self.option(object, name) == Some("true")
    }
}
