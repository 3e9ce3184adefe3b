//! Playing what came before an upgrade.

use std::sync::Arc;

use reapply_model::schema::Profile;

use super::trial::{create_plainly, rejection};
use super::upgrade::{Apply, Step};
use super::{History, Identity, Judge, Rejection, Unfit, Upgrade, Write, refusal};
use crate::client::ObjectName;
use crate::input::Location;
use crate::scenario::{Patch, Target};
use crate::stage::{Cluster, Stage};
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
    pub fn install(&self, upgrade: &Upgrade, tool: &dyn Tool) -> Result<Installed, Unfit> {
        let (mut stage, mut history) = (self.stage(), History::default());
        let client = stage.cluster.client.fresh();
        for step in upgrade.steps(tool) {
            let (act, manifests) = match &step {
                Step::Assume(namespaces) => {
                    create_plainly(&client, namespaces)?;
                    continue;
                }
                Step::Write(write) => {
                    let act = stage.patch(write.object.clone(), &patch(write))?;
                    if let Some(message) = act.outcome.error {
                        let written =
                            history.of(&Identity::of(&write.object, &client)).and_then(|past| past.written.last());
                        let at = written.map_or_else(|| Location::file(&write.manager), |old| old.node.at.clone());
                        return Err(Unfit::NotInstalled(Box::new(Rejection {
                            object: write.object.clone(),
                            at,
                            message,
                        })));
                    }
                    history.edited(&act, &client);
                    continue;
                }
                Step::Create(manifests) => (stage.create(manifests)?, *manifests),
                Step::Apply(Apply { by, manifests, release }) => {
                    (stage.apply(by.unwrap_or(tool), manifests, release)?, &**manifests)
                }
            };
            if let Some((manifest, message)) = refusal::refused(manifests, &act, &client).into_iter().next() {
                return Err(Unfit::NotInstalled(rejection(manifest, message)));
            }
            match step {
                Step::Create(_) => history.created(manifests, &client),
                _ => history.applied(manifests, &client),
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
