//! What Flux's helm-controller does around Helm: it sees to `crds/` itself, and upgrades only after a change.

use std::sync::Arc;

use reapply_model::Edit;

use super::controllers::Member;
use super::engine::{CrdPolicy, HelmRelease};
use crate::client::{ApiError, Client, Endpoint};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::judge::Identity;
use crate::tool::helm::{Applied, Helm, Rendered};
use crate::tool::{Claim, Outcome, Task, Tool, ToolError};

/// `is_done` says that this side's release has succeeded on this cluster already.
pub(super) fn reconcile(
    spec: &HelmRelease,
    member: &Member,
    objects: Manifests,
    (task, is_done): (&Task, bool),
) -> Result<Outcome, ToolError> {
    let (client, release) = (&task.client, &spec.release);
    let secrets = Endpoint::new("v1", "secrets", Some(&release.namespace), "").collection;
    let records =
        client.list(&secrets, &[("labelSelector", &format!("owner=helm,status=deployed,name={}", release.name))]);
    let exists = records.is_ok_and(|records| !records.is_empty());
    let ids = || objects.objects.iter().map(|it| it.id.clone());
    if is_done || exists && member.is_idle {
        return Ok(Outcome { left_alone: ids().collect(), ..Outcome::succeeded() });
    }
    let action = if exists { &spec.upgrade } else { &spec.install };
    let is_in_folder = |id: &ObjectId| id.is_crd() && member.crds_folder.contains(&id.name);
    let [crds, templates] = objects.partition(is_in_folder);
    for crd in &crds.objects {
        if let Err(error) = put(client, crd, action.crds) {
            return Ok(Outcome::failed(format_args!("{}: {error}", crd.id)));
        }
    }
    let mut helm = match member.chart.clone().filter(|(_, rendered)| is_as_rendered(&templates, rendered)) {
        Some((chart, mut rendered)) => {
            rendered.objects.retain(|it| !is_in_folder(&it.id));
            rendered.crds_folder.clear();
            Helm::of(chart, rendered)
        }
        None => Helm::of_manifests(release.name.clone(), Some(release.namespace.clone()))?,
    };
    if !exists {
        helm = helm.with_crds_first();
    }
    helm.flags = action.flags.iter().chain(&["--skip-crds"]).map(|flag| (*flag).to_owned()).collect();
    if !helm.version().is_some_and(|version| version.starts_with("v3")) {
        helm.flags.push(
            if action.flags.contains(&"--force") { "--server-side=false" } else { "--force-conflicts" }.to_owned(),
        );
    }
    let mut outcome = helm.apply(&Task::new(client.fresh(), task.cluster, task.workspace, &templates))?;
    outcome.helm =
        outcome.helm.map(|applied| Arc::new(Applied { crds_folder: crds.objects, ..Applied::clone(&applied) }));
    // So that another application's failure does not put these in doubt.
    let reached = ids().filter(|_| outcome.error.is_none()).map(|id| (id.to_string(), Claim::Unchanged));
    outcome.claims = Some(reached.collect());
    Ok(outcome)
}

/// The judge may put an object of OLD in the place of one that is refused, to see what becomes of the rest.
fn is_as_rendered(objects: &Manifests, rendered: &Rendered) -> bool {
    let content = |it: &Manifest| {
        (it.id.name.clone(), it.value["kind"].clone(), it.value["spec"].clone(), it.value["data"].clone())
    };
    let rendered: Vec<_> = rendered.objects.iter().map(content).collect();
    objects.objects.iter().all(|it| rendered.contains(&content(it)))
}

fn put(client: &Client, crd: &Manifest, policy: CrdPolicy) -> Result<(), ApiError> {
    let (endpoint, query) = (client.endpoint(&crd.id)?, [("fieldManager", "helm-controller")]);
    let mut object = endpoint.scoped(&crd.value);
    match (client.get(&endpoint.path)?, policy) {
        (None, CrdPolicy::Create | CrdPolicy::CreateReplace) => {
            client.create(&endpoint.collection, &query, &object).map(drop)
        }
        (Some(live), CrdPolicy::CreateReplace) => {
            client.replace(&endpoint.path, &query, object.copy_from(&live, "metadata.resourceVersion")).map(drop)
        }
        _ => Ok(()),
    }
}

/// What several runs of Helm were about, as one run with all of the cluster's `manifests`. It is named after one that failed.
pub(super) fn joined<'a>(runs: impl Iterator<Item = &'a Applied>, manifests: &Manifests) -> Option<Applied> {
    let runs: Vec<_> = runs.collect();
    let first = runs.iter().max_by_key(|run| (!run.obstacles.is_empty(), run.revision))?;
    let mut objects = manifests.objects.clone();
    for rendered in runs.iter().flat_map(|run| &run.manifests.objects) {
        match objects.iter_mut().find(|it| {
            it.id.name == rendered.id.name && Identity::of_placed(&it.id) == Identity::of_placed(&rendered.id)
        }) {
            Some(predicted) => *predicted = rendered.clone(),
            None => objects.push(rendered.clone()),
        }
    }
    Some(Applied {
        manifests: Manifests::of(objects).beside(manifests),
        crds_folder: runs.iter().flat_map(|run| run.crds_folder.clone()).collect(),
        also_hooks: runs.iter().flat_map(|run| run.also_hooks.clone()).collect(),
        obstacles: runs.iter().flat_map(|run| run.obstacles.clone()).collect(),
        ..Applied::clone(first)
    })
}
