//! Making a story as short as it can be while it still shows its finding.

use reapply_model::schema::Type;

use super::definition::CUTS;
use super::place::Place;
use super::story::{Story, WriteMode};
use super::subject::Subject;
use crate::judge::Finding;
use crate::tool::process;

/// Ends when no step and no field can go, and no value can be made the same throughout, without losing the finding.
pub(super) fn shrink(
    subject: &Subject,
    mut story: Story,
    mut finding: Finding,
    shows: impl Fn(&Story) -> Option<Finding>,
) -> (Story, Finding) {
    let ty = &subject.ty;
    let mut still_shows = |story: &Story| shows(story).map(|shown| finding = shown).is_some();
    fewer_steps(&mut story, &mut still_shows);

    // A run of the tool is dear. What no edit touched seldom matters, so all of that is tried at once.
    let mut lean = story.clone();
    walk(ty, &mut lean, &Place::default(), &mut |story, place| {
        let values: Vec<_> = story.documents().map(|document| place.get(ty, document)).collect();
        let is_untouched = values.windows(2).all(|pair| pair[0] == pair[1]);
        is_untouched.then(|| without(ty, story, place)).filter(|shorter| subject.vet(shorter).is_ok())
    });
    if lean != story && still_shows(&lean) {
        story = lean;
    }

    while process::interrupted().is_none() {
        let before = story.clone();
        walk(ty, &mut story, &Place::default(), &mut |story, place| {
            let candidates = [without(ty, story, place), levelled(ty, story, place)];
            candidates.into_iter().find(|candidate| candidate != story && still_shows(candidate))
        });
        fewer_steps(&mut story, &mut still_shows);
        if story == before {
            break;
        }
    }
    (story, finding)
}

/// The subject with a shorter CRD, if it has one and the finding shows with that too.
pub(super) fn definition(
    subject: &Subject,
    story: &Story,
    shows: impl Fn(&Subject) -> Option<Finding>,
) -> Option<(Subject, Finding)> {
    let mut crd = subject.judge.given.objects.iter().find(|given| given.id.is_crd())?.value.clone();
    let mut leanest = None;
    for cut in CUTS.iter().take_while(|_| process::interrupted().is_none()) {
        let mut shorter = crd.clone();
        cut(&mut shorter, story);
        if shorter != crd
            && let Some(subject) = subject.redefined(&shorter)
            && let Some(finding) = shows(&subject)
        {
            (crd, leanest) = (shorter, Some((subject, finding)));
        }
    }
    leanest
}

/// Offers every place below `parent` to `simplify`, outer ones first, and takes each story that it gives.
fn walk(ty: &Type, story: &mut Story, parent: &Place, simplify: &mut dyn FnMut(&Story, &Place) -> Option<Story>) {
    // From the end, so that a removal does not renumber the items still to come.
    for place in parent.children(ty, story.documents()).iter().rev() {
        if let Some(simpler) = simplify(story, place) {
            *story = simpler;
        }
        walk(ty, story, place, simplify);
    }
}

/// Drops steps, and begins with an apply where `create` makes no difference.
fn fewer_steps(story: &mut Story, still_shows: &mut impl FnMut(&Story) -> bool) {
    for at in (0..story.before.len()).rev() {
        let (mut shorter, mut applied) = (story.clone(), story.clone());
        shorter.before.remove(at);
        if applied.before[at].0 == WriteMode::Create {
            applied.before[at].0 = WriteMode::Apply;
        }
        let is_sound = |story: &Story| !matches!(story.before.first(), Some((WriteMode::Patch(..), _)));
        if let Some(simpler) = [shorter, applied].into_iter().find(|it| it != story && is_sound(it) && still_shows(it))
        {
            *story = simpler;
        }
    }
}

fn without(ty: &Type, story: &Story, place: &Place) -> Story {
    let mut story = story.clone();
    story.documents_mut().for_each(|document| drop(place.remove(ty, document)));
    story
}

/// The story with the last manifest's value at `place` in the earlier manifests too.
fn levelled(ty: &Type, story: &Story, place: &Place) -> Story {
    let mut levelled = story.clone();
    let manifests = levelled.before.iter_mut().filter(|(step, _)| !matches!(step, WriteMode::Patch(..)));
    if let Some(last) = place.get(ty, &story.new) {
        manifests.filter_map(|(_, manifest)| place.get_mut(ty, manifest)).for_each(|value| *value = last.clone());
    }
    levelled
}
