//! The controllers of one cluster, as one tool: each application's objects go to its own engine.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::application::Application;
use super::engine::Engine;
use super::helm_controller;
use crate::input::{Manifest, Manifests, ObjectId};
use crate::judge::Identity;
use crate::tool::flux::Kustomization;
use crate::tool::helm::{Chart, Rendered};
use crate::tool::{Outcome, Task, Tool, ToolError};

pub(super) struct Controllers {
    /// The model that it stands for in reports.
    pub model: Arc<dyn Tool>,
    /// Tells the notes that it keeps in a workspace from the other side's.
    pub side: usize,
    /// The applications that are deleted, before anything is applied.
    pub removed: Vec<Member>,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub name: String,
    pub engine: Engine,
    pub objects: BTreeSet<Identity>,
    /// What it held before.
    pub inventory: Vec<ObjectId>,
    /// For a HelmRelease whose objects are just what the chart renders.
    pub chart: Option<(Chart, Rendered)>,
    /// The names of its CRDs that lie in a chart's `crds/`.
    pub crds_folder: BTreeSet<String>,
    /// Whether the change leaves it as it is.
    pub is_idle: bool,
}

impl Member {
    pub fn new(application: &Application, objects: &[Manifest], earlier: &[Manifest]) -> Self {
        let (built, mut engine) = (application.built(), application.engine.clone());
        let inventory: Vec<_> = earlier.iter().map(|it| it.id.placed(engine.namespace())).collect();
        // The root stays the root, though the change may give it a name.
        match &mut engine {
            _ if application.parent.is_some() || application.declaration.is_none() => {}
            Engine::Flux(root, _) => root.inherited.extend(inventory.clone()),
            Engine::ArgoCd(root, _) => root.inherited.clone_from(&inventory),
            Engine::Helm(_) => {}
        }
        Self {
            name: application.name.to_string(),
            objects: objects.iter().map(|it| Identity::of_placed(&it.id)).collect(),
            chart: built.filter(|it| !it.is_altered).and_then(|it| it.charts.first()).cloned(),
            crds_folder: built.map(|it| it.crds_folder.clone()).unwrap_or_default(),
            is_idle: false,
            engine,
            inventory,
        }
    }
}

impl Tool for Controllers {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        let mut outcomes = Vec::new();
        for member in self.removed.iter().filter(|it| !self.has_done(task, "remove", it)) {
            outcomes.push(remove(member, task)?);
            self.note_done(task, "remove", member);
        }
        // A controller tries again until what it needs, such as another's CRD, has come.
        let mut waiting: Vec<_> = self.members.iter().collect();
        while !waiting.is_empty() {
            let (mut failed, mut is_worth_again) = (Vec::new(), false);
            for member in waiting.drain(..) {
                let outcome = self.reconcile(member, task)?;
                is_worth_again |= outcome.error.is_none() && !failed.is_empty();
                if outcome.error.is_some() { failed.push((member, outcome)) } else { outcomes.push(outcome) }
            }
            for (member, outcome) in failed {
                if is_worth_again { waiting.push(member) } else { outcomes.push(outcome) }
            }
        }
        Ok(joined(outcomes, task.manifests))
    }

    fn can(&self, capability: &str) -> bool {
        ["prune", "crd-with-resources", "helm-hooks"].contains(&capability)
    }

    fn version(&self) -> Option<String> {
        self.model.version()
    }
}

impl Controllers {
    fn reconcile(&self, member: &Member, task: &Task) -> Result<Outcome, ToolError> {
        let own = task.manifests.objects.iter().filter(|it| member.objects.contains(&Identity::of_placed(&it.id)));
        let (objects, client): (Vec<_>, _) = (own.cloned().collect(), &task.client);
        match &member.engine {
            Engine::Flux(kustomization, _) => kustomization.reconcile(client, &objects, &member.inventory),
            Engine::ArgoCd(application, _) => application.sync(client, &objects, &member.inventory),
            Engine::Helm(release) => {
                let is_done = self.has_done(task, "release", member);
                let outcome = helm_controller::reconcile(release, member, Manifests::of(objects), (task, is_done))?;
                if outcome.error.is_none() {
                    self.note_done(task, "release", member);
                }
                Ok(outcome)
            }
        }
    }

    fn has_done(&self, task: &Task, what: &str, member: &Member) -> bool {
        task.workspace.inventories.borrow().contains_key(&format!("{} {what} {}", self.side, member.name))
    }

    fn note_done(&self, task: &Task, what: &str, member: &Member) {
        task.workspace.inventories.borrow_mut().insert(format!("{} {what} {}", self.side, member.name), Vec::new());
    }
}

fn remove(Member { engine, inventory, .. }: &Member, task: &Task) -> Result<Outcome, ToolError> {
    match engine {
        Engine::Flux(it, _) => Kustomization { prune: true, ..it.clone() }.reconcile(&task.client, &[], inventory),
        Engine::ArgoCd(application, _) => application.delete(&task.client, inventory),
        Engine::Helm(helm) => crate::tool::helm::Helm::uninstall(&helm.release, task),
    }
}

fn joined(outcomes: Vec<Outcome>, manifests: &Manifests) -> Outcome {
    let mut all = Outcome::of_errors(&Vec::from_iter(outcomes.iter().filter_map(|it| it.error.clone())));
    all.helm = helm_controller::joined(outcomes.iter().filter_map(|it| it.helm.as_deref()), manifests).map(Arc::new);
    for outcome in outcomes {
        all.warnings.extend(outcome.warnings);
        all.claims.get_or_insert_default().extend(outcome.claims.into_iter().flatten());
        all.left_alone.extend(outcome.left_alone);
        all.output += &outcome.output;
    }
    all
}
