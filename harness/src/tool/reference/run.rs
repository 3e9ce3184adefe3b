//! One apply of a release: its objects in order, then what has left it.

use std::time::Duration;

use reapply_model::Edit;

use super::inventory::{Inventory, Member};
use super::kind::Kinds;
use super::order::{self, Tier};
use super::ownership::Applier;
use super::prune::{self, Fate, Pruner};
use super::write::{self, Written, retrying};
use super::{intent, migration, normalise, references};
use crate::client::{ApiError, Endpoint};
use crate::input::{Manifest, ObjectId};
use crate::tool::account::Account;
use crate::tool::kubectl::Refusal;
use crate::tool::{Claim, Outcome, Task, ToolError};

/// How long, and how often, the server is waited for.
pub(super) const PAUSE: Duration = Duration::from_millis(250);
const PAUSES: usize = 20;

pub(super) fn run(task: &Task) -> Result<Outcome, ToolError> {
    let mut account = Account::default();
    let Some(inventory) = account.check("the inventory", Inventory::read(&task.client)) else {
        return account.close(&task.client);
    };
    let mut run =
        Run { task, inventory: &inventory, kinds: Kinds::default(), applied: Vec::new(), failed: Vec::new(), account };
    let (manifests, outvoted) = order::in_order(task);
    outvoted.into_iter().for_each(|id| run.account.warn(id, "defined more than once, and the last manifest counts"));
    manifests.into_iter().for_each(|manifest| run.apply(manifest));
    let (made_room, is_whole) = (run.make_room(), run.failed.is_empty());
    run.failed.drain(..).for_each(|(manifest, refusal)| run.account.fail(&manifest.id, refusal));
    run.account.check("pruning", made_room);
    run.settle(is_whole);
    run.account.close(&task.client)
}

struct Run<'a> {
    task: &'a Task<'a>,
    /// As it was before this apply.
    inventory: &'a Inventory,
    kinds: Kinds,
    applied: Vec<Member>,
    failed: Vec<(&'a Manifest, Refusal)>,
    account: Account,
}

impl<'a> Run<'a> {
    fn apply(&mut self, manifest: &'a Manifest) {
        let id = &manifest.id;
        match self.write(manifest) {
            Ok(Written { live, claim, warnings }) => {
                let member = Member::of(&live);
                let sharers = self.inventory.others_with(self.task.release, &member.uid);
                let shared = sharers.map(|release| format!("the release {release} has it too"));
                warnings.into_iter().chain(shared).for_each(|text| self.account.warn(id, text));
                self.applied.push(member);
                self.account.did(id, claim, &claim.to_string());
            }
            Err(refusal) => self.failed.push((manifest, refusal)),
        }
    }

    fn write(&mut self, manifest: &Manifest) -> Result<Written, Refusal> {
        let (client, Manifest { id, value, .. }) = (&self.task.client, manifest);
        if id.name.is_empty() {
            return Err(Refusal::Client("an object needs a name to be applied; generateName is not one".to_owned()));
        }
        if let Some(needed) = self.failed_need(manifest) {
            return Err(Refusal::Client(format!("not applied, since its Pods would start without the new {needed}")));
        }
        let endpoint = retrying(client, || Ok(discover(self.task, id)?))?;
        let kind = self.kinds.of(client, id, &endpoint)?;
        let wanted = normalise::normalise(kind, endpoint.scoped(value));
        let applier = Applier::new(self.task.release, self.inventory);
        let is_autoscaled = intent::is_autoscaled(self.task.manifests, manifest);
        let attempt = || write::write(client, &endpoint, kind, &applier, wanted.clone(), is_autoscaled);
        let mut written = match attempt() {
            Err(Refusal::Server(error)) if id.is_crd() && migration::is_asked_for(&error) => {
                if !migration::migrate(client, &endpoint, &applier.manager, &wanted)? {
                    return Err(error.into());
                }
                Written { claim: Claim::Changed, ..attempt()? }
            }
            result => result?,
        };
        if written.live.has("metadata.deletionTimestamp") {
            await_deletion(self.task, &endpoint)?;
            written = attempt()?;
        }
        // Nothing tells when admission has seen a class, or the handlers of a CRD's objects a changed schema.
        let is_news = match Tier::of(id) {
            Tier::Crd => written.claim == Claim::Changed,
            tier => tier == Tier::Class && written.claim != Claim::Unchanged,
        };
        if is_news {
            client.wait(PAUSE);
        }
        Ok(written)
    }

    /// An object that this one's Pods read, and that has failed.
    fn failed_need(&self, manifest: &Manifest) -> Option<&'a ObjectId> {
        let namespace = |id: &ObjectId| id.namespace.clone().unwrap_or_else(|| self.task.namespace().to_owned());
        let mut failed = self.failed.iter().map(|&(failed, _)| &failed.id);
        failed.find(|id| {
            Tier::of(id) == Tier::Configuration
                && namespace(id) == namespace(&manifest.id)
                && references::needs(&manifest.value, id)
        })
    }

    /// Where all that failed are Services that want the address of a dropped one, that one goes first.
    fn make_room(&mut self) -> Result<(), Refusal> {
        let client = &self.task.client;
        let is_invalid = |refusal: &Refusal| matches!(refusal, Refusal::Server(error) if error.code() == Some(422));
        if self.failed.is_empty() || !self.failed.iter().all(|(_, refusal)| is_invalid(refusal)) {
            return Ok(());
        }
        let refused: Vec<_> = self.failed.iter().map(|&(manifest, _)| manifest).collect();
        let dropped = self.inventory.dropped(self.task.release, &self.applied);
        let holders = prune::in_the_way(client, &refused, &dropped)?;
        let mut pruner = Pruner::new(client, self.task.release, self.inventory, &self.applied);
        let mut pruned = Vec::new();
        for holder in holders {
            if matches!(pruner.prune(holder)?, Fate::Pruned) {
                pruned.push(holder.id());
            }
        }
        if !pruned.is_empty() {
            pruned.iter().for_each(|id| self.account.did(id, Claim::Changed, "pruned"));
            client.wait(PAUSE);
            self.failed.clear();
            refused.into_iter().for_each(|manifest| self.apply(manifest));
        }
        Ok(())
    }

    /// Prunes, if the whole release was applied, and records what the release now has.
    fn settle(&mut self, is_whole: bool) {
        let (Task { client, release, .. }, applied) = (self.task, std::mem::take(&mut self.applied));
        let mut pruner = Pruner::new(client, release, self.inventory, &applied);
        let mut members = applied.clone();
        for member in self.inventory.dropped(release, &applied) {
            let id = member.id();
            match is_whole.then(|| self.account.check(&id, pruner.prune(member))).flatten() {
                Some(Fate::Gone) => {}
                Some(Fate::Pruned) => self.account.did(&id, Claim::Changed, "pruned"),
                Some(Fate::GivenUp(why)) => self.account.warn(&id, format_args!("not pruned, since {why}")),
                Some(Fate::Deferred(why)) => {
                    self.account.warn(&id, format_args!("not pruned yet, since {why}"));
                    members.push(member.clone());
                }
                None => members.push(member.clone()),
            }
        }
        self.account.check("the inventory", self.inventory.record(client, release, members));
    }
}

/// A kind that the release itself defines is waited for.
fn discover(task: &Task, id: &ObjectId) -> Result<Endpoint, ApiError> {
    let defines = |crd: &Manifest| crd.defines(id);
    for _ in 0..PAUSES {
        match task.client.endpoint(id) {
            Err(ApiError::NoSuchKind { .. }) if task.manifests.objects.iter().any(defines) => task.client.wait(PAUSE),
            answer => return answer,
        }
    }
    task.client.endpoint(id)
}

/// The server takes a write to an object that is being deleted, and then removes the object all the same.
fn await_deletion(task: &Task, endpoint: &Endpoint) -> Result<(), Refusal> {
    for _ in 0..PAUSES {
        if task.client.get(&endpoint.path)?.is_none_or(|live| !live.has("metadata.deletionTimestamp")) {
            return Ok(());
        }
        task.client.wait(PAUSE);
    }
    Err(Refusal::Client("it is being deleted; apply again once it has gone".to_owned()))
}
