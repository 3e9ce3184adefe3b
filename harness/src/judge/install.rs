//! Playing what came before an upgrade.

use std::collections::BTreeSet;
use std::sync::Arc;

use reapply_model::schema::Profile;
use reapply_model::value::Value;

use super::evidence::unknown_field;
use super::refusal::{self, locate};
use super::restore::RESTORER;
use super::upgrade::{Apply, Replay};
use super::{History, Identity, Judge, NoVerdict, Rejection, Upgrade, fresh, helm, put};
use crate::client::{ApiError, Patch};
use crate::input::{Location, Manifest, Manifests, ObjectId};
use crate::stage::{Act, Cluster, Stage, Stop, Traces};
use crate::tool::{self, Tool};

/// How often a tool that fails on OLD gets it again, without what it failed on.
const ROUNDS: usize = 4;

/// A cluster as it is just before the upgrade.
pub(crate) struct Installed {
    pub(super) stage: Stage,
    pub(super) history: Arc<History>,
    /// What could not be put in place as it was given.
    pub remarks: Vec<String>,
}

/// The same cluster, kept for other tools to upgrade. Threads may share it.
pub(crate) struct Snapshot {
    server: fake_apiserver::Server,
    profile: &'static Profile,
    history: Arc<History>,
}

impl Installed {
    /// `kubectl apply --server-side --force-conflicts`, by someone who prepares the upgrade.
    pub fn prepare(&self, object: &Value) -> Result<(), ApiError> {
        self.stage.cluster.client.force("kubectl", object)
    }

    pub fn snapshot(&self) -> Result<Snapshot, Stop> {
        let cluster = &self.stage.cluster;
        let server = cluster.server().ok_or_else(|| Stop::CannotRun("no fake server".to_owned()))?.fork();
        Ok(Snapshot { server, profile: cluster.client.profile, history: self.history.clone() })
    }
}

impl Snapshot {
    pub fn restore(&self) -> Installed {
        Installed {
            stage: Stage::new(Cluster::over(self.server.fork(), self.profile)),
            history: self.history.clone(),
            remarks: Vec::new(),
        }
    }
}

impl Judge {
    /// Plays all that came before the upgrade.
    pub fn install(&self, upgrade: &Upgrade, tool: &dyn Tool) -> Result<Installed, NoVerdict> {
        if let Some(earlier) = &self.earlier {
            return self.carry(earlier, earlier.install(upgrade, tool)?);
        }
        let mut installed = Installed { stage: self.stage(), history: Arc::default(), remarks: Vec::new() };
        for step in upgrade.steps(tool, !self.is_check) {
            let client = installed.stage.cluster.client.fresh();
            let (act, manifests) = match &step {
                Replay::Assume(namespaces) if !self.is_check => {
                    fresh::create_all(&client, namespaces)?;
                    continue;
                }
                Replay::Create(manifests) if !self.is_check => (installed.stage.create(manifests)?, *manifests),
                Replay::Apply(Apply { by, manifests, release }) if !self.is_check => {
                    (installed.stage.apply(by.unwrap_or(tool), manifests, release)?, &**manifests)
                }
                Replay::Write(object, patch) if !self.is_check => {
                    installed.write(object, patch)?;
                    continue;
                }
                step => {
                    installed.play_somehow(step, tool)?;
                    continue;
                }
            };
            if let Some((index, refusal)) = refusal::refused(&Traces::new(&act, &client)).pop_first() {
                let manifests = act.outcome.helm.as_ref().map_or(manifests, |run| &run.manifests);
                return Err(NoVerdict::NotInstalled(Rejection::of(&manifests.objects[index], &refusal)));
            }
            match step {
                Replay::Create(_) => installed.history().created(&manifests.objects, &client),
                _ => installed.history().applied_in(&act, manifests, &client),
            }
        }
        Ok(installed)
    }
}

impl Installed {
    fn history(&mut self) -> &mut History {
        Arc::make_mut(&mut self.history)
    }

    fn write(&mut self, object: &ObjectId, write: &Patch) -> Result<(), NoVerdict> {
        let (act, client) = (self.stage.patch(object.clone(), write)?, self.stage.cluster.client.fresh());
        if let Some(message) = act.outcome.error {
            let written = self.history.of(&Identity::of(object, &client)).and_then(|past| past.written.last());
            let at = written.map_or_else(|| Location::file(&write.manager), |old| old.node.at.clone());
            return Err(NoVerdict::NotInstalled(Box::new(Rejection { object: object.clone(), at, message })));
        }
        if write.manager != RESTORER {
            self.history().edited(&act, &client);
        }
        Ok(())
    }

    /// A user's OLD is put in place by whatever works, since a cluster has it by now. What nothing works for is named.
    fn play_somehow(&mut self, step: &Replay, tool: &dyn Tool) -> Result<(), NoVerdict> {
        let client = self.stage.cluster.client.fresh();
        match step {
            Replay::Assume(manifests) => drop(self.create(manifests)?),
            Replay::Hold(manifests) => drop(self.create(manifests)?),
            Replay::Create(manifests) => {
                let created = self.create(manifests)?;
                self.history().created(&created, &client);
            }
            Replay::Apply(Apply { by, manifests, .. }) => self.apply(by.unwrap_or(tool), manifests)?,
            Replay::Write(object, _) if client.live(object)?.is_none() => {}
            Replay::Write(object, patch) => match self.write(object, patch) {
                Err(why @ NoVerdict::NotInstalled(_)) => {
                    self.remarks.push(format!("{why}; it is there without that change"))
                }
                written => written?,
            },
            Replay::Delete(id) => {
                if let Some(live) = client.live(id)? {
                    client.delete_to_replace(&client.endpoint(id)?, &live)?;
                }
            }
        }
        Ok(())
    }

    /// Gives those that the server took, without the fields that it does not know.
    fn create(&mut self, manifests: &Manifests) -> Result<Vec<Manifest>, NoVerdict> {
        let answers = fresh::create_each(&self.stage.cluster.client, manifests, |it| (it.object.err(), it.warnings))?;
        let mut created = Vec::new();
        for (manifest @ Manifest { id, value, node }, (error, warnings)) in manifests.objects.iter().zip(answers) {
            if let Some(error) = error {
                let Rejection { at, message, .. } = *Rejection::of(manifest, &error.into());
                self.remarks.push(format!(
                    "{at}: {id} counts as absent before the upgrade, since no server takes it: {message}"
                ));
                continue;
            }
            let mut manifest = manifest.clone();
            for field in
                warnings.iter().filter_map(|warning| unknown_field(warning)).filter(|it| !it.starts_with("status."))
            {
                put(&mut manifest.value, &locate(field, &[value]).0, None);
                self.remarks
                    .push(format!("{}: {id} is put in place without {field}, which the server does not know", node.at));
            }
            created.push(manifest);
        }
        Ok(created)
    }

    /// A second apply overcomes a wrong order.
    fn apply_twice(&mut self, tool: &dyn Tool, manifests: &Manifests) -> Result<Act, Stop> {
        let mut act = self.stage.apply(tool, manifests, "main")?;
        if act.outcome.error.is_some() {
            act = self.stage.apply(tool, manifests, "main")?;
        }
        if act.outcome.error.is_none() {
            let client = self.stage.cluster.client.fresh();
            self.history().applied_in(&act, manifests, &client);
        }
        Ok(act)
    }

    fn apply(&mut self, tool: &dyn Tool, manifests: &Manifests) -> Result<(), NoVerdict> {
        let before = self.snapshot()?;
        let act = self.apply_twice(tool, manifests)?;
        if act.outcome.error.is_none() {
            return Ok(());
        }
        let unwrapped = act.outcome.helm.as_deref().map(helm::unwrapped).transpose()?;
        let (tool, manifests) = unwrapped.as_ref().map_or((tool, manifests), |(helm, all)| (helm as &dyn Tool, all));
        self.stage = before.restore().stage;
        if let Some(run) = &act.outcome.helm {
            let (crds, client) =
                (self.create(&Manifests::of(run.crds_folder.clone()))?, self.stage.cluster.client.fresh());
            self.history().applied(&Manifests::of(crds), &client);
        }
        let before = self.snapshot()?;
        let (mut own, mut rest) = (self.create(manifests)?, Vec::new());
        for round in 1.. {
            self.stage = before.restore().stage;
            if own.is_empty() {
                break;
            }
            let act = self.apply_twice(tool, &Manifests::of(own.clone()).beside(manifests))?;
            let refused = refusal::refused(&Traces::new(&act, &self.stage.cluster.client));
            let Some((first, why)) = refused.first_key_value() else { break };
            let (name, first) = (tool.name(), &act.objects[*first].id);
            self.remarks
                .push(format!("{name} cannot have installed OLD's {first}, so it is put in place another way: {why}"));
            let ids: BTreeSet<&ObjectId> = refused.keys().map(|index| &act.objects[*index].id).collect();
            let is_hopeless = round == ROUNDS || own.iter().all(|it| !ids.contains(&it.id));
            rest.extend(own.extract_if(.., |it| is_hopeless || ids.contains(&it.id)));
        }
        let (rest, client) = (Manifests::of(rest).beside(manifests), self.stage.cluster.client.fresh());
        let server_side = tool::named("server-side")?.filter(|_| !rest.objects.is_empty());
        if server_side
            .map(|it| self.apply_twice(&*it, &rest))
            .transpose()?
            .is_some_and(|act| act.outcome.error.is_some())
        {
            let created = self.create(&rest)?;
            self.history().created(&created, &client);
        }
        Ok(())
    }
}
