//! `same-as-fresh`: remembering who wrote what, so that the judge can look at an object in the middle of a scenario.

use reapply_model::value::Value;

use crate::assert::Mismatch;
use crate::client::{Client, Seen};
use crate::input::{Location, Manifests, ObjectId};
use crate::judge::{History, Identity, Judge, Move, NoVerdict, Trial, Upgrade};
use crate::scenario::{Action, Desired, Scenario};
use crate::stage::{Act, Stop, Transition};
use crate::tool::Tool;

pub(super) struct Freshness<'a> {
    scenario: &'a Scenario,
    /// A scenario that never asks pays nothing.
    is_asked: bool,
    history: History,
    written: Vec<Move>,
    applies: Vec<Applied<'a>>,
}

/// One `apply` step, and all that came before it.
struct Applied<'a> {
    tool: &'a dyn Tool,
    upgrade: Upgrade,
    history: History,
    before: Vec<(ObjectId, Option<Seen>)>,
}

impl<'a> Freshness<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let asks = |action: &Action| matches!(action, Action::Assert(all) if all.iter().any(|it| it.same_as_fresh));
        let is_asked = scenario.steps.iter().any(|step| asks(&step.action));
        Self { scenario, is_asked, history: History::default(), written: Vec::new(), applies: Vec::new() }
    }

    pub fn record(
        &mut self,
        action: &Action,
        tool: &'a dyn Tool,
        (act, rendered): (&Act, &Manifests),
        client: &Client,
    ) {
        match action {
            _ if !self.is_asked => {}
            Action::Apply { desired, .. } => {
                let new = if let Desired::Written(manifests) = desired { manifests } else { rendered };
                // Only the last apply that has an object is ever asked about it.
                let is_kept = |id: &ObjectId| act.objects.iter().all(|object| object.id != *id);
                self.applies.retain(|applied| applied.before.iter().any(|(id, _)| is_kept(id)));
                self.applies.push(Applied {
                    tool,
                    upgrade: Upgrade { history: self.written.clone(), new: new.clone() },
                    history: self.history.clone(),
                    before: act.objects.iter().map(|object| (object.id.clone(), object.before.clone())).collect(),
                });
                self.history.applied(new, client);
                self.written.push(Move::Apply(new.clone()));
            }
            Action::Create(manifests) | Action::Replace(manifests) => {
                self.history.created(&manifests.objects, client);
                self.written.push(Move::Create(manifests.clone()));
            }
            Action::Patch(..) | Action::Delete(_) => self.history.edited(act, client),
            Action::Assert(_) | Action::Fault(_) | Action::Render(_) => {}
        }
    }

    /// The findings on `live`, held against the last `apply` that had it. Notes do not count.
    pub fn mismatches(&self, at: &Location, live: &Value, client: &Client) -> Result<Vec<Mismatch>, Stop> {
        let identity = Identity::of(&ObjectId::of(live), client);
        let last = self.applies.iter().rev().find_map(|applied| {
            Some((applied, applied.before.iter().rfind(|(id, _)| Identity::of(id, client) == identity)?))
        });
        let (applied, (id, before)) =
            last.ok_or_else(|| at.error("`same-as-fresh` needs an earlier `apply` that has this object"))?;
        let object = Transition { id: id.clone(), before: before.clone(), after: client.seen(id)? };
        let builder = self.scenario.mutating(fake_apiserver::Server::builder());
        let findings =
            Judge::over(builder, client.profile, &self.scenario.quirks, Manifests::default()).and_then(|judge| {
                Trial::new(&judge, &applied.upgrade)?.inspect(&object, (&applied.history, client), applied.tool)
            });
        match findings {
            Ok(all) => Ok(all.iter().filter(|it| !it.kind.is_note()).map(|finding| finding.mismatch()).collect()),
            Err(NoVerdict::Stopped(stop)) => Err(stop),
            Err(why) => Err(at.error(format_args!("there is no fresh install to compare with: {why}")).into()),
        }
    }
}
