//! An upgrade, and the steps that it comes to.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::client::PatchType;
use crate::input::{Manifest, Manifests, ObjectId};
use crate::tool::Tool;

/// Every server has these.
const INITIAL_NAMESPACES: [&str; 4] = ["default", "kube-system", "kube-public", "kube-node-lease"];
/// Without these an object is refused, or is given other defaults.
pub(crate) const PREREQUISITES: [&str; 6] =
    ["CustomResourceDefinition", "PriorityClass", "RuntimeClass", "LimitRange", "StorageClass", "IngressClass"];

/// What happened to a cluster, and the manifests that the tool then applies.
#[derive(Clone, Default)]
pub(crate) struct Upgrade {
    pub history: Vec<Move>,
    pub new: Manifests,
}

#[derive(Clone)]
pub(crate) enum Move {
    /// As `kubectl create`.
    Create(Manifests),
    /// By the tool under test.
    Apply(Manifests),
    /// By another tool.
    ApplyBy(Arc<dyn Tool>, Manifests),
    Write(Write),
}

/// A patch by another manager. An apply patch is forced.
#[derive(Clone)]
pub(crate) struct Write {
    pub object: ObjectId,
    pub manager: String,
    pub format: PatchType,
    pub body: Value,
    pub subresource: Option<String>,
}

/// One step of a scenario. The judge plays the very steps that it saves.
pub(super) enum Replay<'a> {
    /// Namespaces that manifests assume.
    Assume(Manifests),
    Create(&'a Manifests),
    Apply(Apply<'a>),
    Write(&'a Write),
}

pub(super) struct Apply<'a> {
    pub by: Option<&'a dyn Tool>,
    pub manifests: Cow<'a, Manifests>,
    pub release: &'static str,
}

impl Move {
    pub fn manifests(&self) -> Option<&Manifests> {
        match self {
            Self::Create(manifests) | Self::Apply(manifests) | Self::ApplyBy(_, manifests) => Some(manifests),
            Self::Write(_) => None,
        }
    }
}

impl Upgrade {
    fn earlier(&self) -> impl DoubleEndedIterator<Item = &Manifest> {
        self.history.iter().filter_map(Move::manifests).flat_map(|manifests| &manifests.objects)
    }

    /// Whether any of its manifests is of the kind that `crd` defines.
    pub(super) fn uses(&self, crd: &Manifest) -> bool {
        self.earlier().chain(&self.new.objects).any(|object| crd.defines(&object.id))
    }

    /// The steps before the upgrade.
    pub(super) fn steps<'a>(&'a self, tool: &dyn Tool) -> Vec<Replay<'a>> {
        let (mut steps, mut known) = (Vec::new(), BTreeSet::new());
        for each in &self.history {
            steps.extend(each.manifests().and_then(|manifests| assumed(manifests, &mut known)).map(Replay::Assume));
            match each {
                Move::Create(manifests) => steps.push(Replay::Create(manifests)),
                Move::Apply(manifests) => {
                    steps.extend(self.applies(None, tool, manifests).into_iter().map(Replay::Apply))
                }
                Move::ApplyBy(other, manifests) => {
                    steps.extend(self.applies(Some(&**other), &**other, manifests).into_iter().map(Replay::Apply));
                }
                Move::Write(write) => steps.push(Replay::Write(write)),
            }
        }
        steps.extend(assumed(&self.new, &mut known).map(Replay::Assume));
        steps
    }

    /// No tool can write a custom resource before its CRD is in effect, so where both are there, the CRDs are a
    /// release of their own, which goes first.
    pub(super) fn applies<'a>(&self, by: Option<&'a dyn Tool>, tool: &dyn Tool, all: &'a Manifests) -> Vec<Apply<'a>> {
        let has_both = || self.earlier().chain(&self.new.objects).any(|object| object.id.is_crd() && self.uses(object));
        if tool.can("crd-with-resources") || !has_both() {
            return vec![Apply { by, manifests: Cow::Borrowed(all), release: "main" }];
        }
        let [mut crds, rest] = all.partition(ObjectId::is_crd);
        // A tool that prunes would delete a dropped CRD from under the objects that it has yet to look at.
        for old in self.earlier().rev().filter(|old| old.id.is_crd() && tool.can("prune")) {
            if std::ptr::eq(all, &self.new)
                && crds.objects.iter().chain(&rest.objects).all(|it| !it.id.is_crd() || it.id.name != old.id.name)
            {
                crds.extend(Manifests::of(vec![old.clone()]));
            }
        }
        let releases = [("crds", crds), ("main", rest)].into_iter().filter(|(_, part)| !part.objects.is_empty());
        releases.map(|(release, part)| Apply { by, manifests: Cow::Owned(part), release }).collect()
    }

    /// What a fresh install of NEW takes from the cluster that is upgraded.
    pub(super) fn prerequisites(&self) -> Manifests {
        let mut needed: Vec<Manifest> = Vec::new();
        for old in self.earlier().rev().filter(|old| PREREQUISITES.contains(&old.id.kind.as_str())) {
            let is_it = |other: &Manifest| other.id.kind == old.id.kind && other.id.name == old.id.name;
            let is_idle = old.id.is_crd() && !self.new.objects.iter().any(|object| old.defines(&object.id));
            if !is_idle && !self.new.objects.iter().chain(&needed).any(is_it) {
                needed.push(old.clone());
            }
        }
        let mut known = BTreeSet::new();
        let mut all = assumed(&self.new, &mut known).unwrap_or_default();
        let needed = Manifests::of(needed);
        all.objects.extend(assumed(&needed, &mut known).unwrap_or_default().objects);
        all.objects.extend(needed.objects);
        all
    }
}

/// The namespaces that `manifests` name but do not define, and that are not `known` yet.
fn assumed(manifests: &Manifests, known: &mut BTreeSet<String>) -> Option<Manifests> {
    let ids = || manifests.objects.iter().map(|manifest| &manifest.id);
    known.extend(ids().filter(|id| id.is_namespace()).map(|id| id.name.clone()));
    let mut missing = Vec::new();
    for object in &manifests.objects {
        let names = object.id.namespace.iter().chain(&manifests.namespace);
        for name in names.filter(|name| !INITIAL_NAMESPACES.contains(&name.as_str()) && known.insert((*name).clone())) {
            let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
            missing.push(Manifest { id: ObjectId::of(&namespace), value: namespace, node: object.node.clone() });
        }
    }
    (!missing.is_empty()).then(|| Manifests::of(missing))
}
