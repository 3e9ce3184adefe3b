//! `flux-like`: a model of Flux's kustomize-controller. `docs/tool-models.md` states its rules.

mod marks;
mod normalise;
mod order;
pub(crate) mod reading;
mod stage;

use std::collections::BTreeSet;

use reapply_model::schema::{Feature, Profile};
use reapply_model::value::Value;

use self::marks::Mark;
use super::account::Account;
use super::kubectl::Refusal;
use super::{Claim, Outcome, Task, Tool, ToolError, Tuning, inventory};
use crate::client::Client;
use crate::input::{Location, Manifest, ObjectId};

/// The controller tries again after any failure, for ever.
const ATTEMPTS: usize = 5;

#[derive(Default)]
pub(crate) struct Flux(pub Tuning);

impl Flux {
    pub const NAME: &str = "flux-like";
}

impl Tool for Flux {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        if !task.client.profile.release().has(Feature::ServerSideApply) && task.ids().iter().any(is_removed) {
            return Err(ToolError::Unsupported("a server of that age has no server-side apply".to_owned()));
        }
        if let Some((id, error)) =
            task.manifests.files().iter().find_map(|file| reading::fault(&file.bytes, &Location::file(&file.name)))
        {
            return Ok(Outcome::failed(format_args!("{id}: {}", error.cause)));
        }
        let kustomization = Kustomization {
            owner: [task.release(), task.namespace()].map(str::to_owned),
            namespace: task.namespace().to_owned(),
            manager: self.0.manager.clone(),
            force: false,
            prune: true,
            inherited: task.inherited.iter().map(|id| id.placed(task.namespace())).collect(),
        };
        // It cannot look up an object whose kind has gone since, and so never gets it out of its inventory.
        let (inventory, now) = (task.inventory(), task.ids());
        let is_dropped = |id: &&ObjectId| {
            !kustomization.inherited.contains(id) && now.iter().all(|it| (&it.kind, &it.name) != (&id.kind, &id.name))
        };
        let lost = inventory.iter().filter(is_dropped).find_map(|id| Some((id, task.client.endpoint(id).err()?)));
        let mut outcome = kustomization.reconcile(&task.client, &task.manifests.objects, &inventory)?;
        outcome.error = outcome.error.or(lost.map(|(id, error)| format!("{id}: delete failed: {error}")));
        // The real inventory stays as it was after a failure.
        if outcome.error.is_none() {
            task.take_inventory(false);
        }
        Ok(outcome)
    }

    fn can(&self, capability: &str) -> bool {
        matches!(capability, "prune" | "crd-with-resources")
    }

    fn version(&self) -> Option<String> {
        Some("a model of Flux".to_owned())
    }
}

/// Whether today's Kubernetes no longer serves its built-in API version.
fn is_removed(id: &ObjectId) -> bool {
    !id.is_custom() && Profile::latest().type_of(&id.api_version, &id.kind).is_none()
}

/// What a Kustomization says about how its objects are applied.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Kustomization {
    /// Its name and its own namespace.
    pub owner: [String; 2],
    /// That of objects which name none.
    pub namespace: String,
    pub manager: Option<String>,
    /// Whether an object that cannot be updated is made anew.
    pub force: bool,
    pub prune: bool,
    /// Objects that were its own under a name that we do not know.
    pub inherited: BTreeSet<ObjectId>,
}

impl Kustomization {
    /// Applies `objects`, and prunes what `inventory` has besides.
    pub fn reconcile(
        &self,
        client: &Client,
        objects: &[Manifest],
        inventory: &[ObjectId],
    ) -> Result<Outcome, ToolError> {
        let mut account = Account::default();
        for _ in 0..ATTEMPTS {
            account.start_again();
            self.attempt(client, objects, inventory, &mut account);
            if !account.has_failed() {
                break;
            }
        }
        account.close(client)
    }

    /// Whether pruning leaves `live` in place, whoever owns it.
    pub fn spares(live: &Value) -> bool {
        [Mark::NO_PRUNE, Mark::NO_RECONCILE, Mark::IGNORE].iter().any(|mark| mark.is_on(live))
    }

    fn manager(&self) -> &str {
        self.manager.as_deref().unwrap_or("kustomize-controller")
    }

    fn attempt(&self, client: &Client, objects: &[Manifest], inventory: &[ObjectId], account: &mut Account) {
        let now: Vec<_> = objects.iter().map(|object| object.id.placed(&self.namespace)).collect();
        let mut seen = BTreeSet::new();
        for id in &now {
            let fault = match (id.name.is_empty(), seen.insert(id)) {
                (true, _) => "kustomize needs a name for each object; generateName is not one",
                (_, false) => "kustomize takes each object once, and this one is there twice",
                _ => continue,
            };
            account.fail(id, Refusal::Client(fault.to_owned()));
        }
        for objects in order::stages(objects) {
            if account.has_failed() {
                return;
            }
            stage::apply(self, client, &objects, account);
        }
        if self.prune && !account.has_failed() {
            self.prune(client, inventory, &now, account);
        }
    }

    fn prune(&self, client: &Client, inventory: &[ObjectId], now: &[ObjectId], account: &mut Account) {
        let Some(first) = inventory.first() else { return };
        let mut stale = account.check(first, inventory::stale(client, inventory, now)).unwrap_or_default();
        stale.sort_by(|one, other| order::key(&other.id).cmp(&order::key(&one.id)));
        for stale in stale.iter().filter(|stale| !Self::spares(&stale.live)) {
            let is_ours =
                marks::owner(&stale.live).is_some_and(|it| it == self.owner || self.inherited.contains(&stale.id));
            if is_ours && account.check(&stale.id, stale.delete(client)).is_some() {
                account.did(&stale.id, Claim::Changed, "deleted");
            }
        }
    }
}
