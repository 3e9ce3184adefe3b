//! Putting the applications of one cluster before the judge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::change::Pair;
use super::controllers::{Controllers, Member};
use super::engine::Engine;
use super::explain::explain;
use super::fleet::Fleet;
use super::reach::Reach;
use crate::Error;
use crate::check::gate::{Entry, Outcome, Standing};
use crate::check::{Explained, source};
use crate::input::{Manifest, Manifests};
use crate::judge::{Finding, FindingKind, Identity, Severity};
use crate::stage::side_by_side;
use crate::tool::Tool;
use crate::tool::helm::Capabilities;

/// What the change does to one cluster.
pub(crate) struct Upgrade {
    pub old: Manifests,
    pub new: Manifests,
    /// What is on the server from the start.
    pub given: Manifests,
    pub installer: Arc<dyn Tool>,
    pub tool: Arc<dyn Tool>,
}

/// Checks an upgrade, and lets its second argument amend each finding.
pub(crate) type Judging<'a> = &'a dyn Fn(Upgrade, &dyn Fn(&mut Finding)) -> Result<Outcome, Error>;

/// Adds to `outcome` what the change does to the cluster `name`.
pub(super) fn check(pairs: &[Pair], name: &str, fleets: [&Fleet; 2], judge: Judging) -> Result<Outcome, Error> {
    let here = |pair: &Pair<'_>| [pair.old, pair.new].map(|side| side.is_some_and(|it| it.cluster == name));
    let followed = pairs.iter().filter(|it| it.is_followed() && here(it).contains(&true));
    let pairs: Vec<_> = followed
        .map(|it| Pair { old: it.old.filter(|_| here(it)[0]), new: it.new.filter(|_| here(it)[1]), ..*it })
        .collect();
    let reach = Reach::of(&pairs, fleets)?;
    if reach.applications.iter().all(|it| it.objects.iter().all(Vec::is_empty)) {
        return Ok(Outcome::default());
    }
    let amend = |finding: &mut Finding| explain(finding, &reach, fleets);
    let mut found = judge(upgrade(&reach, fleets, 1), &amend)?;
    found.entries.extend(unstable(&reach, fleets, 1)?.into_iter().map(|mut finding| {
        amend(&mut finding);
        entry(finding)
    }));
    // An object with no CRD is here only if it has changed.
    let may_be_old = |it: &Entry| it.severity == Severity::Warning && it.kind != FindingKind::Unchecked;
    if found.entries.iter().any(may_be_old) {
        let alone = judge(upgrade(&reach, fleets, 0), &|_| ()).unwrap_or_default();
        let unstable = unstable(&reach, fleets, 0).unwrap_or_default().into_iter().map(entry);
        let old: BTreeSet<_> = alone.entries.into_iter().chain(unstable).map(|it| (it.name(), it.cause)).collect();
        for entry in found.entries.iter_mut().filter(|it| may_be_old(it) && old.contains(&(it.name(), it.cause))) {
            entry.standing = Standing::AlreadyThere;
        }
    }
    Ok(found)
}

pub(super) fn entry(finding: Finding) -> Entry {
    Explained { mismatch: finding.mismatch(), avoided_by: Vec::new(), finding }.into()
}

/// The upgrade from OLD to `side`, which is OLD again to learn what that gives by itself.
fn upgrade(reach: &Reach, fleets: [&Fleet; 2], side: usize) -> Upgrade {
    let controllers = |side: usize, is_upgrade: bool| {
        let (mut members, mut objects) = (Vec::new(), Vec::<Manifest>::new());
        let mut places = BTreeMap::new();
        for reached in reach.in_order(side, fleets[side]) {
            let pair = reached.pair;
            let Some(application) = [pair.old, pair.new][side] else { continue };
            let is_wiped = side == 1 && pair.removal.is_some() && pair.old.is_some_and(|it| it.engine.cascades());
            let earlier = if is_upgrade && !is_wiped { &reached.objects[0][..] } else { &[] };
            let member = Member {
                is_idle: side == 0 && is_upgrade || !pair.is_changed(),
                ..Member::new(application, &reached.objects[side], earlier)
            };
            // Two applications may hold one object. The later has the last word, but `crds/` yields to any other.
            for object in &reached.objects[side] {
                let place = *places.entry(Identity::of_placed(&object.id)).or_insert(objects.len());
                match objects.get_mut(place) {
                    Some(_) if object.id.is_crd() && member.crds_folder.contains(&object.id.name) => {}
                    Some(other) => *other = object.clone(),
                    None => objects.push(object.clone()),
                }
            }
            members.push(member);
        }
        let removed = reach.applications.iter().filter(|it| side == 1 && it.pair.removal.is_some());
        let removed = removed
            .filter_map(|it| Some(Member::new(it.pair.old.filter(|old| old.engine.cascades())?, &[], &it.objects[0])));
        let tool = Controllers {
            model: fleets[side].surroundings.model.clone(),
            side: usize::from(is_upgrade),
            removed: removed.collect(),
            members,
        };
        (Arc::new(tool), Manifests::of(objects))
    };
    let ((installer, old), (tool, new)) = (controllers(0, false), controllers(side, true));
    Upgrade { old, new, given: Manifests::of(reach.given.clone()), installer, tool }
}

/// Argo CD renders a chart at each sync.
fn unstable(reach: &Reach, fleets: [&Fleet; 2], side: usize) -> Result<Vec<Finding>, Error> {
    let mut charts = Vec::new();
    for reached in reach.applications.iter().filter(|it| it.pair.is_changed()) {
        let Some(application) = [reached.pair.old, reached.pair.new][side] else { continue };
        if let (Engine::ArgoCd(settings, _), Some(built)) = (&application.engine, application.built()) {
            charts.extend(built.charts.iter().map(|chart| (reached, settings, &built.crds, chart)));
        }
    }
    let render = |index: usize| {
        let (reached, settings, crds, (chart, rendered)) = charts[index];
        let unstable = source::unstable(chart, Capabilities::Given(fleets[side].surroundings.profile, crds), rendered)?;
        let findings = unstable.iter().map(|it| it.finding(reached.objects[side].iter().map(|it| &it.id)));
        Ok::<Vec<_>, Error>(
            findings.filter(|it| !settings.ignored.iter().any(|rule| rule.covers(&it.object))).collect(),
        )
    };
    Ok(side_by_side(charts.len(), 4, render)?.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}
