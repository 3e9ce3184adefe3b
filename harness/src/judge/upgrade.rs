//! An upgrade, and the steps that it comes to.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use reapply_model::facts::INITIAL_NAMESPACES;

use super::{Identity, fresh};
use crate::client::Patch;
use crate::input::{Manifest, Manifests, ObjectId};
use crate::tool::Tool;

/// Without these an object is refused, or is given other defaults.
pub(crate) const PREREQUISITES: [&str; 6] =
    ["CustomResourceDefinition", "PriorityClass", "RuntimeClass", "LimitRange", "StorageClass", "IngressClass"];
/// These may refuse other objects.
pub(crate) const POLICIES: [&str; 3] =
    ["ResourceQuota", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"];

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
    Write(ObjectId, Patch),
    /// What the cluster has besides, and no release of the user's does.
    Hold(Manifests),
    /// At once, if it is there.
    Delete(ObjectId),
}

/// One step of a scenario. The judge plays the very steps that it saves.
pub(super) enum Replay<'a> {
    /// Namespaces that manifests assume.
    Assume(Manifests),
    Create(&'a Manifests),
    Apply(Apply<'a>),
    Write(&'a ObjectId, &'a Patch),
    Hold(&'a Manifests),
    Delete(&'a ObjectId),
}

pub(super) struct Apply<'a> {
    pub by: Option<&'a dyn Tool>,
    pub manifests: Cow<'a, Manifests>,
    pub release: &'static str,
}

impl<'a> Apply<'a> {
    pub fn whole(by: Option<&'a dyn Tool>, manifests: &'a Manifests) -> Self {
        Self { by, manifests: Cow::Borrowed(manifests), release: "main" }
    }
}

impl Move {
    pub fn manifests(&self) -> Option<&Manifests> {
        match self {
            Self::Create(manifests) | Self::Apply(manifests) | Self::ApplyBy(_, manifests) | Self::Hold(manifests) => {
                Some(manifests)
            }
            Self::Write(..) | Self::Delete(_) => None,
        }
    }
}

impl Upgrade {
    pub(super) fn earlier(&self) -> impl DoubleEndedIterator<Item = &Manifest> {
        self.history.iter().filter_map(Move::manifests).flat_map(|manifests| &manifests.objects)
    }

    /// Tells whether any of its manifests is of the kind that a CRD defines.
    pub(super) fn uses(&self) -> Box<dyn Fn(&Manifest) -> bool> {
        defines_any(self.earlier().chain(&self.new.objects))
    }

    /// The steps before the upgrade. Unless CRDs are to be [`split`](Self::applies) off, each apply is one step.
    pub(super) fn steps<'a>(&'a self, tool: &dyn Tool, split: bool) -> Vec<Replay<'a>> {
        let (mut steps, mut known) = (Vec::new(), BTreeSet::new());
        let applies = |by: Option<&'a dyn Tool>, all| {
            let applies = if split { self.applies(by, by.unwrap_or(tool), all) } else { vec![Apply::whole(by, all)] };
            applies.into_iter().map(Replay::Apply)
        };
        for each in &self.history {
            steps.extend(each.manifests().and_then(|manifests| assumed(manifests, &mut known)).map(Replay::Assume));
            match each {
                Move::Create(manifests) => steps.push(Replay::Create(manifests)),
                Move::Apply(manifests) => steps.extend(applies(None, manifests)),
                Move::ApplyBy(other, manifests) => steps.extend(applies(Some(&**other), manifests)),
                Move::Write(object, patch) => steps.push(Replay::Write(object, patch)),
                Move::Hold(manifests) => steps.push(Replay::Hold(manifests)),
                Move::Delete(object) => steps.push(Replay::Delete(object)),
            }
        }
        steps.extend(assumed(&self.new, &mut known).map(Replay::Assume));
        steps
    }

    /// No tool can write a custom resource before its CRD is in effect, so where both are there, the CRDs are a
    /// release of their own, which goes first.
    pub(super) fn applies<'a>(&self, by: Option<&'a dyn Tool>, tool: &dyn Tool, all: &'a Manifests) -> Vec<Apply<'a>> {
        if tool.can("crd-with-resources") || !self.earlier().chain(&self.new.objects).any(self.uses()) {
            return vec![Apply::whole(by, all)];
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
        let mut had: BTreeSet<_> = self.new.objects.iter().map(|it| Identity::of_placed(&it.id)).collect();
        let is_used = defines_any(self.new.objects.iter());
        let all = self.earlier().rev().filter(|old| PREREQUISITES.contains(&old.id.kind.as_str()));
        let all = all.filter(|old| (!old.id.is_crd() || is_used(old)) && had.insert(Identity::of_placed(&old.id)));
        let needed = all.cloned().collect();
        let mut known = BTreeSet::new();
        let mut all = assumed(&self.new, &mut known).unwrap_or_default();
        let needed = Manifests::of(needed);
        all.objects.extend(assumed(&needed, &mut known).unwrap_or_default().objects);
        all.objects.extend(needed.objects);
        all
    }
}

/// Tells whether a manifest is the CRD of any of `objects`.
pub(crate) fn defines_any<'a>(objects: impl Iterator<Item = &'a Manifest>) -> Box<dyn Fn(&Manifest) -> bool> {
    let kinds: HashSet<_> = objects.map(|it| [it.id.group(), &it.id.kind].map(str::to_owned)).collect();
    Box::new(move |crd| crd.defined().is_some_and(|kind| kinds.contains(&kind.map(str::to_owned))))
}

/// The namespaces that `manifests` name but do not define, and that are not `known` yet.
fn assumed(manifests: &Manifests, known: &mut BTreeSet<String>) -> Option<Manifests> {
    let ids = || manifests.objects.iter().map(|manifest| &manifest.id);
    known.extend(ids().filter(|id| id.is_namespace()).map(|id| id.name.clone()));
    let mut missing = Vec::new();
    for object in &manifests.objects {
        let names = object.id.namespace.iter().chain(&manifests.namespace);
        for name in names.filter(|name| !INITIAL_NAMESPACES.contains(&name.as_str()) && known.insert((*name).clone())) {
            missing.push(Manifest::new(fresh::namespace(name), object.node.clone()));
        }
    }
    (!missing.is_empty()).then(|| Manifests::of(missing))
}
