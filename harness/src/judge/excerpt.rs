//! A few objects of an upgrade, with what they depend on.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::upgrade::{POLICIES, PREREQUISITES};
use super::{Finding, Identity, Move, Upgrade, fresh};
use crate::input::{Manifests, ObjectId};

/// An index of an upgrade. A place is the number of a move, with NEW last, and that of an object in it.
pub(crate) struct Excerpts<'a> {
    upgrade: &'a Upgrade,
    places: BTreeMap<Identity, Vec<[usize; 2]>>,
    /// By group and kind.
    crds: HashMap<[&'a str; 2], &'a ObjectId>,
    /// The classes and policies, which any object may depend on.
    shared: Vec<&'a ObjectId>,
}

impl<'a> Excerpts<'a> {
    pub fn of(upgrade: &'a Upgrade) -> Self {
        let mut index = Self { upgrade, places: BTreeMap::new(), crds: HashMap::new(), shared: Vec::new() };
        for (number, each) in upgrade.history.iter().enumerate() {
            if let Move::Write(object, _) | Move::Delete(object) = each {
                index.places.entry(Identity::of_placed(object)).or_default().push([number, 0]);
            }
        }
        for (number, manifests) in upgrade.history.iter().map(Move::manifests).chain([Some(&upgrade.new)]).enumerate() {
            for (place, object) in manifests.into_iter().flat_map(|it| it.objects.iter().enumerate()) {
                index.places.entry(Identity::of_placed(&object.id)).or_default().push([number, place]);
                if let Some(kind) = object.defined() {
                    index.crds.insert(kind, &object.id);
                } else if PREREQUISITES.iter().chain(&POLICIES).any(|kind| *kind == object.id.kind) {
                    index.shared.push(&object.id);
                }
            }
        }
        index
    }

    /// The upgrade of the objects that `findings` are about, and come of.
    pub fn around<'f>(&self, findings: impl IntoIterator<Item = &'f Finding>) -> Upgrade {
        let objects = findings.into_iter().flat_map(|it| [Some(&it.object), it.other.as_ref()]).flatten();
        let mut places = BTreeSet::new();
        let mut take = |id: &ObjectId| {
            let namespace = id.namespace.as_deref().map(|name| ObjectId::of(&fresh::namespace(name)));
            let crd = self.crds.get(&[id.group(), &id.kind]).copied();
            let all = [Some(id), namespace.as_ref(), crd].into_iter().flatten();
            places.extend(all.filter_map(|id| self.places.get(&Identity::of_placed(id))).flatten().copied());
        };
        objects.for_each(&mut take);
        self.shared.iter().copied().for_each(take);
        let part = |number: usize, all: &Manifests| {
            let own = places.range([number, 0]..[number + 1, 0]);
            Manifests::of(own.map(|[_, place]: &[usize; 2]| all.objects[*place].clone()).collect()).beside(all)
        };
        let Upgrade { history, new } = self.upgrade;
        let numbers: BTreeSet<_> = places.iter().map(|[number, _]| *number).collect();
        let cut = |number: usize| {
            Some(match history.get(number)? {
                Move::Create(all) => Move::Create(part(number, all)),
                Move::Hold(all) => Move::Hold(part(number, all)),
                Move::Apply(all) => Move::Apply(part(number, all)),
                Move::ApplyBy(tool, all) => Move::ApplyBy(tool.clone(), part(number, all)),
                single @ (Move::Write(..) | Move::Delete(_)) => single.clone(),
            })
        };
        let mut excerpt =
            Upgrade { history: numbers.into_iter().filter_map(cut).collect(), new: part(history.len(), new) };
        // Most tools do nothing with no object, and so would not prune either.
        if excerpt.new.objects.is_empty() {
            let is_plain = |id: &ObjectId| !self.crds.contains_key(&[id.group(), &id.kind]) && !id.is_custom();
            excerpt.new.objects.extend(new.objects.iter().find(|object| is_plain(&object.id)).cloned());
        }
        excerpt
    }
}
