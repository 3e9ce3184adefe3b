//! What one run of Helm was really about. A chart is rendered against the cluster, so only the run can tell.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Obstacle, Record, Release, Rendered};
use crate::client::Client;
use crate::input::{Location, Manifest, Manifests, Node, ObjectId};

#[derive(Debug, Clone)]
pub(crate) struct Applied {
    pub release: Release,
    pub revision: u64,
    /// The objects as Helm rendered them. The revision's Secret is among them if an obstacle is about the release.
    pub manifests: Manifests,
    /// The CRDs in a `crds/` folder.
    pub crds_folder: Vec<Manifest>,
    /// The objects that are in the release, and are made as a hook too.
    pub also_hooks: BTreeSet<ObjectId>,
    pub obstacles: BTreeMap<ObjectId, Obstacle>,
}

impl Applied {
    pub(super) fn of(release: &Release, revision: u64, rendered: &Rendered, task: &Manifests) -> Self {
        Self {
            release: release.clone(),
            revision,
            manifests: Manifests::of(rendered.objects.clone()).beside(task),
            crds_folder: rendered.objects.iter().filter(|it| rendered.crds_folder.contains(&it.id)).cloned().collect(),
            also_hooks: rendered.also_hooks.clone(),
            obstacles: BTreeMap::new(),
        }
    }

    /// Gives the object that it is told of. With no `object` that is the revision's Secret, which is said to be `at`.
    pub(super) fn add_obstacle(&mut self, obstacle: Obstacle, object: Option<&Manifest>, at: &Location) -> ObjectId {
        let secret = Record::secret(&self.release, self.revision);
        let id = object.map_or_else(|| ObjectId::of(&secret), |object| object.id.clone());
        if self.manifest(&id).is_none() {
            self.manifests.objects.push(Manifest { id: id.clone(), value: secret, node: Node::nothing(at.clone()) });
        }
        self.obstacles.insert(id.clone(), obstacle);
        id
    }

    pub fn is_in_crds_folder(&self, id: &ObjectId) -> bool {
        self.crds_folder.iter().any(|crd| crd.id == *id)
    }

    pub fn manifest(&self, id: &ObjectId) -> Option<&Manifest> {
        self.manifests.objects.iter().find(|object| object.id == *id)
    }
}

/// `rendered`, with each object named as the task names it. Those that were `predicted`, and that the task leaves out,
/// are left out.
pub(super) fn as_in_task(
    rendered: &Rendered,
    (predicted, task): (&Rendered, &Manifests),
    release: &Release,
    client: &Client,
) -> Rendered {
    let known: HashMap<_, _> =
        task.objects.iter().map(|object| (release.placed_key(&object.id, client), &object.id)).collect();
    let predicted: HashSet<_> = predicted.objects.iter().map(|object| release.placed_key(&object.id, client)).collect();
    let mut named = Rendered::default();
    for object in &rendered.objects {
        let mut id = release.placed(&object.id, client);
        match known.get(&release.key(&id)) {
            Some(known) => id.namespace.clone_from(&known.namespace),
            None if predicted.contains(&release.key(&id)) => continue,
            None => {}
        }
        let mut placed = object.clone();
        placed.move_to(id.namespace.clone());
        named.crds_folder.extend(rendered.crds_folder.contains(&object.id).then(|| id.clone()));
        named.also_hooks.extend(rendered.also_hooks.contains(&object.id).then(|| id.clone()));
        named.objects.push(Manifest { id, ..placed });
    }
    named
}
