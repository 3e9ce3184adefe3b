//! `unchecked`: what the change reaches and we cannot follow.

use itertools::Itertools;
use reapply_model::value::json;

use super::application::{Application, Declares, Gap, Name};
use super::blame::{self, Clues};
use super::change::Pair;
use super::fleet::Fleet;
use super::{build, reach};
use crate::assert::Path;
use crate::input::{Location, Manifest, Node};
use crate::judge::{Cause, Finding, FindingKind};
use crate::tool::overlay::FILE_NAMES;

const NOT_FOLLOWED: Cause =
    Cause::stated("not-followed", "The change reaches an application that cannot be followed.", "");

/// The findings of one application, which has been built if it can be.
pub(super) fn findings(pair: &Pair, fleets: [&Fleet; 2]) -> Vec<Finding> {
    let Some(application) = pair.sides().next() else { return Vec::new() };
    let own = declaration(application, fleets[1]);
    let mut found: Vec<(&Manifest, Vec<Gap>)> = Vec::new();
    // Nothing at all is seen of a root that cannot be followed.
    let is_reached = pair.is_touched() && !pair.is_abandoned() || application.parent.is_none();
    let mut gaps: Vec<_> = pair.sides().flat_map(Application::all_gaps).filter(|_| is_reached).cloned().collect();
    if gaps.is_empty() && pair.is_touched() && !pair.is_abandoned() {
        gaps.extend(pair.sides().flat_map(|it| &it.omissions).filter(|_| !is_about_own_objects(pair)).cloned());
        for object in reach::differing(pair) {
            let doubt = pair.sides().find_map(|it| it.built()?.doubts.get(&object.id));
            let is_followed = fleets
                .iter()
                .any(|fleet| fleet.applications.iter().flat_map(|it| &it.declaration).any(|it| it.id == object.id));
            let gap = match Declares::of(&object.id) {
                Some(_) if !is_followed => Some(Gap::not_modelled("An application that comes out of a packaged chart")),
                Some(_) => None,
                None => doubt.cloned(),
            };
            found.extend(gap.filter(|_| found.iter().all(|(it, _)| it.id != object.id)).map(|gap| (object, vec![gap])));
        }
    }
    gaps.extend(stranded(pair, fleets));
    found.extend((!gaps.is_empty()).then_some((&own, gaps)));
    let finding = |(object, gaps): (&Manifest, Vec<Gap>)| {
        let seen = if pair.new.is_none() {
            "it is deleted, and what goes with it is not known"
        } else {
            "it cannot be followed"
        };
        let mut finding =
            Finding::stated(FindingKind::Unchecked, &NOT_FOLLOWED, (object, Path::default()), ["it is checked", seen]);
        finding.why = gaps.iter().map(|it| &it.why).unique().join(" ");
        finding.remedy = gaps.iter().map(|it| &it.remedy).unique().join(" ");
        let sides = if object.id == own.id {
            [pair.old, pair.new].map(|it| it?.declaration.as_ref())
        } else {
            [None, Some(object)]
        };
        let clues = Clues { applications: vec![pair.name], object: sides, field: String::new(), at: &object.node.at };
        finding.at = blame::line(&clues, fleets).unwrap_or(finding.at);
        finding
    };
    found.into_iter().map(finding).collect()
}

/// Whether the change only edits manifests that we have read, and so leaves the parts that were left out alone.
fn is_about_own_objects(pair: &Pair) -> bool {
    let Some((old, new)) = pair.old.zip(pair.new).filter(|_| pair.is_changed() && !pair.is_rearranged()) else {
        return false;
    };
    let edited = new.inputs.files.iter().filter(|file| !old.inputs.files.contains(file));
    let is_manifest = |file: &super::tree::File| {
        !FILE_NAMES.iter().any(|name| file.origin.ends_with(name))
            && build::holds_objects(file, &Location::file("")) == Some(true)
    };
    old.omissions == new.omissions && old.inputs.facts == new.inputs.facts && edited.into_iter().all(is_manifest)
}

/// Flux never applies an application that waits for one which is not there.
fn stranded(pair: &Pair, [old, new]: [&Fleet; 2]) -> Vec<Gap> {
    let has = |fleet: &Fleet, name: &Name| {
        fleet.applications.iter().flat_map(|it| &it.declaration).any(|it| Name::of(&it.id) == *name)
    };
    let was_so = |name: &Name| pair.old.is_some_and(|it| it.depends_on.contains(name)) && !has(old, name);
    let missing = pair.new.iter().flat_map(|it| &it.depends_on).filter(|name| !has(new, name) && !was_so(name));
    let gap = |name| {
        let why = format!(
            "It depends on {name}, which is not in sight. Until that is there and ready, Flux applies nothing of it."
        );
        Gap::new(why, "Correct its `dependsOn`.")
    };
    missing.map(gap).collect()
}

/// A root with none is named by its folder.
fn declaration(application: &Application, fleet: &Fleet) -> Manifest {
    application.declaration.clone().unwrap_or_else(|| {
        let name = fleet.root().file_name().unwrap_or_default().to_string_lossy();
        let value = json!({"apiVersion": "v1", "kind": "Root", "metadata": {"name": name}});
        Manifest::new(value, Node::nothing(Location::file(fleet.repository.join(fleet.root()).display())))
    })
}
