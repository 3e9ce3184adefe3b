//! The real Helm as a tool: it installs and upgrades one chart, or plain manifests in a chart of our own.

mod applied;
mod chart;
mod hook;
mod obstacle;
mod prepare;
mod program;
mod record;
mod release;
mod rendered;
mod templates;
mod values;
mod wrapper;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use reapply_model::value::{Key, Value};

pub(crate) use self::applied::Applied;
pub(crate) use self::chart::{Capabilities, Chart, await_new_second};
pub(crate) use self::hook::Hook;
pub(crate) use self::obstacle::Obstacle;
pub(crate) use self::prepare::stand_in;
use self::program::Installed;
pub(crate) use self::record::Record;
pub(crate) use self::release::Release;
pub(crate) use self::rendered::Rendered;
pub(crate) use self::values::Values;
use super::offline::{Scratch, complaint};
use super::{Outcome, Task, Tool, ToolError};
use crate::client::ApiError;
use crate::input::{Location, Manifest, ObjectId};

/// No hook takes long here, so this only ends a wait for what can never come.
const TIMEOUT: &str = "--timeout=30s";

#[derive(Clone)]
pub(crate) struct Helm {
    /// Its name in reports.
    pub name: String,
    /// More arguments for `helm upgrade`, such as `--take-ownership`.
    pub flags: Vec<String>,
    has_crds_first: bool,
    subject: Subject,
}

#[derive(Clone)]
enum Subject {
    /// With what it is expected to render.
    Chart(Arc<(Chart, Rendered)>),
    /// The task's manifests. With no namespace, the release is in the task's.
    Manifests { release: String, namespace: Option<String> },
}

impl Helm {
    /// It applies `chart`, whatever a task's manifests are. `predicted` is from [`Chart::template`].
    pub fn of(chart: Chart, predicted: Rendered) -> Self {
        let subject = Subject::Chart(Arc::new((chart, predicted)));
        Self { name: "helm".to_owned(), flags: Vec::new(), has_crds_first: false, subject }
    }

    /// It applies a task's manifests.
    pub fn of_manifests(release: String, namespace: Option<String>) -> Result<Self, ToolError> {
        Installed::get()?;
        let subject = Subject::Manifests { release, namespace };
        Ok(Self { name: "helm".to_owned(), flags: Vec::new(), has_crds_first: true, subject })
    }

    /// Puts a CRD among the templates on the server first, where the chart has resources of it. Helm cannot install
    /// both at once, but a release may have come to hold them one after the other.
    pub fn with_crds_first(self) -> Self {
        Self { has_crds_first: true, ..self }
    }

    /// `helm uninstall`.
    pub fn uninstall(release: &Release, task: &Task) -> Result<Outcome, ToolError> {
        let namespace = format!("--namespace={}", release.namespace);
        let arguments =
            ["uninstall", "--ignore-not-found", TIMEOUT, &namespace, "--", &release.name].map(str::to_owned);
        let (helm, kubeconfig) = (Installed::get()?, task.kubeconfig()?);
        let finished =
            hook::attended(&task.client, || helm.program.run(&arguments, &Scratch::default(), Some(&kubeconfig)))?;
        Ok(if finished.status.success() { Outcome::succeeded() } else { Outcome::failed(complaint(&finished)) })
    }

    /// Whether Helm can be given the chart itself. It cannot if the task has set an object aside, or has changed one.
    /// Resources with no CRD get a stand-in for one.
    fn takes_whole(release: &Release, predicted: &Rendered, task: &Task) -> bool {
        let in_task: HashMap<_, _> =
            task.manifests.objects.iter().map(|it| (release.placed_key(&it.id, &task.client), it)).collect();
        predicted.objects.iter().all(|Manifest { id, value, .. }| {
            match in_task.get(&release.placed_key(id, &task.client)) {
                Some(given) => is_unchanged(value, &given.value),
                None if id.is_custom() && !predicted.objects.iter().any(|crd| crd.defines(id)) => {
                    prepare::stand_in(id, &task.client).unwrap_or(false)
                }
                None => Hook::of(value).is_some_and(|hook| !hook.runs_on_install() && !hook.runs_on_upgrade()),
            }
        })
    }

    /// Applies the task's manifests in a chart of our own.
    fn wrapped(&self, release: Release, crds_folder: BTreeSet<ObjectId>, task: &Task) -> Result<Outcome, ToolError> {
        let scratch = Scratch::default();
        let chart = wrapper::write(&scratch, task.manifests.partition(|id| crds_folder.contains(id)), release)?;
        let objects = Rendered { objects: task.manifests.objects.clone(), crds_folder, ..Rendered::default() };
        self.upgrade(&chart, &objects, task, false)
    }

    /// `is_own` says that the chart is the user's, which may render otherwise than `predicted`.
    fn upgrade(&self, chart: &Chart, predicted: &Rendered, task: &Task, is_own: bool) -> Result<Outcome, ToolError> {
        let (client, release) = (&task.client.fresh(), &chart.release);
        let broken = |error: ApiError| ToolError::Broken(error.to_string());
        // What the server refuses here, it refuses Helm too.
        let _ = prepare::namespace(release, predicted, client);
        if self.has_crds_first {
            let _ = prepare::crds(release, predicted, client);
        }
        let history = Record::history(client, release).map_err(broken)?;
        let revision = history.last().map_or(0, Record::revision_of) + 1;
        if is_own && revision > 1 {
            await_new_second();
        }
        let command = ["upgrade", "--install", "--reset-values", TIMEOUT].map(str::to_owned);
        let kubeconfig = task.kubeconfig()?;
        let finished = hook::attended(client, || chart.run(&[&command[..], &self.flags].concat(), Some(&kubeconfig)))?;
        let mut outcome = match finished.status.success() {
            true => program::warnings(&finished.stderr).fold(Outcome::succeeded(), Outcome::warning),
            false => Outcome::failed(complaint(&finished)),
        };

        let stored = client.live(&ObjectId::of(&Record::secret(release, revision))).map_err(broken)?;
        let rendered = match stored.as_ref().filter(|_| is_own).and_then(Record::read) {
            Some(record) => {
                predicted.as_recorded(chart, &record).map_err(|error| ToolError::Broken(error.to_string()))?
            }
            None => predicted.clone(),
        };
        let rendered = if is_own {
            applied::as_in_task(&rendered, (predicted, task.manifests), release, client)
        } else {
            rendered
        };
        let mut applied = Applied::of(release, revision, &rendered, task.manifests);
        if let Some(said) = outcome.error.as_mut().filter(|_| stored.is_none()) {
            let first = rendered.objects.first().map_or_else(|| Location::file("NEW"), |first| first.node.at.clone());
            let at = if is_own { chart.named_in(said) } else { first };
            for (obstacle, object, words) in
                obstacle::find((release, &history), &rendered, said, client).map_err(broken)?
            {
                let id = applied.add_obstacle(obstacle, object, &at);
                said.push_str(&format!("\n{id}: {}", words.replace('\n', " ")));
            }
        }
        outcome.helm = Some(Arc::new(applied));
        Ok(outcome)
    }
}

/// Whether the two differ in nothing but that one spells out its namespace.
fn is_unchanged(rendered: &Value, given: &Value) -> bool {
    fn members<'a>(map: &'a Value, but: &'a str) -> impl Iterator<Item = (&'a Key, &'a Value)> {
        map.members().filter(move |(key, _)| *key != but)
    }
    members(rendered, "metadata").eq(members(given, "metadata"))
        && members(&rendered["metadata"], "namespace").eq(members(&given["metadata"], "namespace"))
}

impl Tool for Helm {
    fn name(&self) -> &str {
        &self.name
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        match &self.subject {
            Subject::Chart(own) if Self::takes_whole(&own.0.release, &own.1, task) => {
                self.upgrade(&own.0, &own.1, task, true)
            }
            Subject::Chart(own) => {
                let is_in_folder =
                    |id: &&ObjectId| id.is_crd() && own.1.crds_folder.iter().any(|crd| crd.name == id.name);
                let crds = task.manifests.objects.iter().map(|it| &it.id).filter(is_in_folder).cloned().collect();
                self.wrapped(own.0.release.clone(), crds, task)
            }
            Subject::Manifests { release, namespace } => {
                let namespace = namespace.as_deref().unwrap_or(task.namespace()).to_owned();
                self.wrapped(Release { name: release.clone(), namespace }, BTreeSet::new(), task)
            }
        }
    }

    fn can(&self, capability: &str) -> bool {
        match capability {
            "chart" => matches!(self.subject, Subject::Chart(_)),
            other => ["prune", "crd-with-resources", "helm-hooks"].contains(&other),
        }
    }

    fn with_flag(&self, flag: &str) -> Option<Arc<dyn Tool>> {
        let is_known = flag != "--force-conflicts" || !Installed::get().ok()?.is_helm_3();
        is_known.then(|| Arc::new(Self { flags: [&self.flags[..], &[flag.to_owned()]].concat(), ..self.clone() }) as _)
    }

    fn version(&self) -> Option<String> {
        Installed::get().ok().map(|helm| helm.version.clone())
    }
}
