//! Playing what came before an upgrade.

use std::sync::Arc;

use reapply_model::schema::Profile;
use serde_json::Value;

use super::refusal::{self, Refusal};
use super::upgrade::{Apply, Replay};
use super::{History, Identity, Judge, NoVerdict, Rejection, Upgrade, Write};
use crate::client::{Client, ObjectName, PatchType};
use crate::input::{Location, Manifest, Manifests};
use crate::scenario::{Patch, Target};
use crate::stage::{Cluster, Stage, Traces};
use crate::tool::Tool;

/// A cluster as it is just before the upgrade.
pub(crate) struct Installed {
    pub(super) stage: Stage,
    pub(super) history: Arc<History>,
}

/// The same cluster, kept for other tools to upgrade. Threads may share it.
pub(crate) struct Snapshot {
    server: fake_apiserver::Server,
    profile: &'static Profile,
    history: Arc<History>,
}

impl Installed {
    pub fn snapshot(&self) -> Option<Snapshot> {
        let cluster = &self.stage.cluster;
        Some(Snapshot {
            server: cluster.forked_server()?,
            profile: cluster.client.profile,
            history: self.history.clone(),
        })
    }
}

impl Snapshot {
    pub fn restore(&self) -> Installed {
        Installed { stage: Stage::new(Cluster::over(self.server.fork(), self.profile)), history: self.history.clone() }
    }
}

impl Judge {
    /// Plays all that came before the upgrade.
    pub fn install(&self, upgrade: &Upgrade, tool: &dyn Tool) -> Result<Installed, NoVerdict> {
        let (mut stage, mut history) = (self.stage(), History::default());
        let client = stage.cluster.client.fresh();
        for step in upgrade.steps(tool) {
            let (act, manifests) = match &step {
                Replay::Assume(namespaces) => {
                    create_plainly(&client, namespaces)?;
                    continue;
                }
                Replay::Write(write) => {
                    let act = stage.patch(write.object.clone(), &patch(write))?;
                    if let Some(message) = act.outcome.error {
                        let written =
                            history.of(&Identity::of(&write.object, &client)).and_then(|past| past.written.last());
                        let at = written.map_or_else(|| Location::file(&write.manager), |old| old.node.at.clone());
                        return Err(NoVerdict::NotInstalled(Box::new(Rejection {
                            object: write.object.clone(),
                            at,
                            message,
                        })));
                    }
                    history.edited(&act, &client);
                    continue;
                }
                Replay::Create(manifests) => (stage.create(manifests)?, *manifests),
                Replay::Apply(Apply { by, manifests, release }) => {
                    (stage.apply(by.unwrap_or(tool), manifests, release)?, &**manifests)
                }
            };
            if let Some((index, refusal)) = refusal::refused(&Traces::new(&act, &client)).pop_first() {
                let manifests = act.outcome.helm.as_ref().map_or(manifests, |run| &run.manifests);
                return Err(NoVerdict::NotInstalled(Rejection::of(&manifests.objects[index], &refusal)));
            }
            match step {
                Replay::Create(_) => history.created(manifests, &client),
                _ => history.applied_in(&act, manifests, &client),
            }
        }
        Ok(Installed { stage, history: Arc::new(history) })
    }
}

fn patch(write: &Write) -> Patch {
    let object = ObjectName { kind: write.object.kind.to_lowercase(), name: write.object.name.clone() };
    Patch {
        target: Target { at: Location::file(&write.manager), object, namespace: write.object.namespace.clone() },
        format: write.format,
        body: write.body.clone(),
        manager: write.manager.clone(),
        subresource: write.subresource.clone(),
        force: true,
    }
}

/// What a plain create made of a manifest.
pub(super) struct Created {
    pub object: Value,
    /// The server's warnings about fields that it does not know.
    pub unknown_fields: Vec<String>,
}

/// Has the server read each manifest, with no tool in between. An object that every server has is patched instead.
pub(super) fn create_plainly(client: &Client, manifests: &Manifests) -> Result<Vec<Created>, NoVerdict> {
    let client = client.fresh();
    let create = |manifest: &Manifest| {
        let endpoint = client.endpoint(&manifest.id)?;
        let mut object = endpoint.scoped(&manifest.value);
        if let Some(metadata) = object["metadata"].as_object_mut() {
            metadata.retain(|key, _| !["resourceVersion", "uid", "managedFields"].contains(&key.as_str()));
        }
        let query = [("fieldManager", "kubectl-create"), ("fieldValidation", "Warn")];
        match client.create(&endpoint.collection, &query, &object) {
            Err(error) if error.code() == Some(409) => client.patch(&endpoint.path, &query, PatchType::Merge, &object),
            answer => answer,
        }
    };
    let is_first = |manifest: &Manifest| manifest.id.is_crd() || manifest.id.is_namespace();
    let mut order: Vec<_> = manifests.objects.iter().enumerate().collect();
    order.sort_by_key(|(_, manifest)| !is_first(manifest));
    let mut created = Vec::new();
    for (index, manifest) in order {
        let object =
            create(manifest).map_err(|error| NoVerdict::Invalid(Rejection::of(manifest, &Refusal::from(error))))?;
        let mut unknown_fields = client.take_warnings();
        unknown_fields.retain(|warning| warning.starts_with("unknown field"));
        created.push((index, Created { object, unknown_fields }));
    }
    created.sort_by_key(|(index, _)| *index);
    Ok(created.into_iter().map(|(_, plain)| plain).collect())
}
