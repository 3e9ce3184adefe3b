//! What the change does to each application.

use std::collections::{BTreeMap, BTreeSet};

use super::application::{Application, Name};
use super::fleet::Fleet;
use crate::Error;
use crate::input::{InputError, Manifest};

/// One application, on both sides.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub name: &'a Name,
    pub old: Option<&'a Application>,
    pub new: Option<&'a Application>,
    /// Why the controller deletes the old one, if it does. A new one of the same name may follow.
    pub removal: Option<Removal<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Removal<'a> {
    /// Its parent no longer has it.
    Dropped,
    /// Its parent prunes it, and this one declares it.
    Moved(&'a Name),
    /// This one above it is deleted.
    Cascaded(&'a Name),
    /// Its Helm release has another name, namespace or chart.
    Retargeted,
}

impl<'a> Pair<'a> {
    /// NEW's applications in their order, and then those that are gone.
    pub fn all(old: &'a Fleet, new: &'a Fleet) -> Vec<Self> {
        let mut removals = BTreeMap::new();
        for application in &old.applications {
            if let Some(removal) = removal(application, (old, new), &removals) {
                removals.insert(&application.name, removal);
            }
        }
        // What lies below an application that can no longer be followed is out of sight, and not gone.
        let is_hidden =
            |it: &Application| old.lineage(&it.name).filter_map(|it| new.get(&it.name)).any(|it| !it.is_followed());
        let gone = old.applications.iter().filter(|it| new.get(&it.name).is_none() && !is_hidden(it));
        let pair = |Application { name, .. }: &'a Application| Self {
            name,
            old: old.get(name),
            new: new.get(name),
            removal: removals.get(name).copied(),
        };
        new.applications.iter().chain(gone).map(pair).collect()
    }

    /// OLD's and NEW's, as far as they are built.
    pub fn objects(&self) -> [&'a [Manifest]; 2] {
        [self.old, self.new].map(|side| side.map_or(&[][..], Application::objects))
    }

    pub fn sides(&self) -> impl Iterator<Item = &'a Application> + use<'a> {
        self.new.into_iter().chain(self.old)
    }

    /// Whether anything that its objects depend on has changed.
    pub fn is_touched(&self) -> bool {
        self.removal.is_some() || self.old.zip(self.new).is_none_or(|(old, new)| old.inputs != new.inputs)
    }

    /// Whether it is applied in another way, or from scratch.
    pub fn is_rearranged(&self) -> bool {
        let way = |it: &'a Application| (&it.engine, &it.cluster);
        self.removal.is_some() || self.old.map(way) != self.new.map(way)
    }

    /// Whether its objects have changed, or the way in which they are applied. It must have been built.
    pub fn is_changed(&self) -> bool {
        let [old, new] = self.objects();
        self.is_touched()
            && (self.is_rearranged() || !old.iter().map(|it| &it.value).eq(new.iter().map(|it| &it.value)))
    }

    /// Whether it is gone from the repository, and its objects stay as they are.
    pub fn is_abandoned(&self) -> bool {
        self.new.is_none() && self.old.is_some_and(|old| self.removal.is_none() || !old.engine.cascades())
    }

    /// Whether what the change does to it can be known. An OLD that does not build counts as absent.
    pub fn is_followed(&self) -> bool {
        self.new.is_none_or(Application::is_followed) && self.old.is_none_or(|old| old.all_gaps().is_empty())
    }

    /// The error of a NEW that the change has broken. One that was broken before is only passed over.
    pub fn fault(&self) -> Option<&'a InputError> {
        self.new.filter(|new| new.all_gaps().is_empty())?.fault()
    }
}

/// Builds both sides of `pairs`.
pub(super) fn build<'a>(pairs: impl Iterator<Item = &'a Pair<'a>>, fleets: [&Fleet; 2]) -> Result<(), Error> {
    let names: BTreeSet<_> =
        pairs.filter(|pair| pair.sides().all(|it| it.gaps.is_empty())).map(|pair| pair.name).collect();
    // Charts go last, since they may ask which CRDs there are. NEW goes first, so that what both share has its lines.
    for has_chart in [false, true] {
        let is_due = |it: &Application| {
            names.contains(&it.name) && it.recipe.as_ref().is_ok_and(|it| it.has_chart() == has_chart)
        };
        fleets.iter().rev().try_for_each(|fleet| fleet.build(is_due))?;
    }
    Ok(())
}

/// `removals` has those of the applications above it.
fn removal<'a>(
    application: &'a Application,
    (old, new): (&'a Fleet, &'a Fleet),
    removals: &BTreeMap<&Name, Removal>,
) -> Option<Removal<'a>> {
    let (parent, declaration) = (old.get(application.parent.as_ref()?)?, &application.declaration.as_ref()?.value);
    let successor = new.get(&application.name);
    let taker = successor.and_then(|it| it.parent.as_ref());
    let is_deleted = if removals.contains_key(&parent.name) {
        parent.engine.takes_along(declaration).then_some(Removal::Cascaded(&parent.name))
    } else {
        // The two reconcile side by side, so only `dependsOn` sees to it that the taker has marked the object as its own.
        let is_safe = taker.is_some_and(|taker| *taker == parent.name || new.waits_for(&parent.name, taker));
        let prunes = new.get(&parent.name).is_some_and(|now| now.is_followed() && now.engine.prunes(declaration));
        (prunes && !is_safe).then_some(taker.map_or(Removal::Dropped, Removal::Moved))
    };
    let is_replaced = successor.is_some_and(|it| {
        it.is_followed() && application.is_followed() && application.engine.is_replaced_by(&it.engine)
    });
    is_deleted.or(is_replaced.then_some(Removal::Retargeted))
}
