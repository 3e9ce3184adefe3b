//! Differences that come of other managers' writes, or of earlier defaults.

use reapply_model::value::Value;

use super::{Excuse, Rule, excuse};
use crate::assert::{Lookup, Path, same};
use crate::judge::FindingKind;
use crate::judge::advice::put;
use crate::judge::differences::{Difference, Observed};
use crate::judge::evidence::Evidence;

pub(super) const RULES: &[Rule] = &[
    (
        excuse("replaced-whole", "NEW replaces the atomic value, union or port that another manager wrote into."),
        |difference, _| difference.is_replaced,
    ),
    (
        excuse("went-with-its-parent", "Another manager wrote into a struct or an item that NEW drops."),
        |Difference { observed, views, .. }, _| {
            let before = views.foreign_write().and_then(|[before, _]| before);
            *observed == Observed::Foreign && before.is_some_and(Value::is_object)
        },
    ),
    (excuse("manifests-own", "Another manager wrote what NEW names or turns off, or what OLD had too."), is_ours),
    (excuse("set-by-others", "No manifest had this value, and another manager has written here."), |difference, _| {
        difference.kind == FindingKind::StaleDefault && !difference.views.foreign.is_empty()
    }),
];

pub(super) const DEFAULT_BY_NOW: Excuse =
    excuse("default-by-now", "It left the manifests before OLD, and is OLD's default. It stays as a note.");

/// These also see the object's other differences.
type DryRunRule = (Excuse, fn(&Difference, &[Difference], &Evidence) -> bool);

pub(super) const DRY_RUN_RULES: &[DryRunRule] = &[
    (excuse("cannot-stay", "The server would not keep this write of another manager beside NEW."), cannot_stay),
    (
        excuse("wanted-by-others", "Another manager owns it by now, or it is the default for what they wrote."),
        is_theirs,
    ),
    (DEFAULT_BY_NOW, is_default_by_now),
];

fn is_ours(Difference { observed, views, path, wanted, .. }: &Difference, evidence: &Evidence) -> bool {
    // A null is the value of a custom resource's nullable field, and of all below it.
    let is_nulled = |depth: usize| {
        let path = Path(path.0[..depth].to_vec());
        [&evidence.manifest.value, evidence.wanted].iter().all(|object| path.get(object) == Some(&Value::Null))
    };
    let is_turned_off = || {
        views.written.is_some_and(Value::is_boolean)
            || views.is_stored_null()
            || evidence.is_custom() && (1..=path.0.len()).any(is_nulled)
    };
    *observed == Observed::Foreign && (views.is_written() || is_turned_off() || views.had(wanted.as_ref()))
}

/// Fields may need each other, so they are also tried together.
fn cannot_stay(lost: &Difference, all: &[Difference], evidence: &Evidence) -> bool {
    let theirs: Vec<_> = all.iter().filter(|it| it.observed == Observed::Foreign).collect();
    lost.observed == Observed::Foreign && !can_hold(lost, &[lost], evidence) && !can_hold(lost, &theirs, evidence)
}

/// Whether the server keeps what `lost` misses, once all of `restored` is put back into the upgraded object. Where that
/// cannot be learnt, it does: nothing is excused on a guess.
fn can_hold(lost: &Difference, restored: &[&Difference], evidence: &Evidence) -> bool {
    let replace = || {
        let mut object = evidence.found?.clone();
        restored.iter().try_for_each(|it| put(&mut object, &it.path.0, it.wanted.clone()))?;
        Some(evidence.server.replace(&object))
    };
    match replace() {
        Some(Ok(stored)) => match (lost.path.lookup(&stored), &lost.wanted) {
            (Lookup::Found(Value::Array(kept), _), Some(Value::Array(lost))) => {
                lost.iter().all(|item| item.is_object() || kept.contains(item))
            }
            (Lookup::Found(kept, _), Some(lost)) => lost.is_object() || same(kept, lost),
            (lookup, _) => matches!(lookup, Lookup::Ambiguous(..)),
        },
        Some(Err(error)) => error.code() != Some(422),
        None => true,
    }
}

fn is_theirs(left: &Difference, _: &[Difference], evidence @ Evidence { past, .. }: &Evidence) -> bool {
    let comes_back = || {
        let mut without = evidence.found?.clone();
        put(&mut without, &left.path.0, None)?;
        Some(is_created_with(&without, left, evidence))
    };
    let is_edited = || past.foreign.iter().any(|[before, after]| before != after);
    // An alias brings its twin back, and is left behind all the same.
    left.kind == FindingKind::LeftBehind
        && (evidence.owners(&left.path).iter().any(|owner| past.editors.contains(owner))
            || !left.has_alias() && is_edited() && comes_back() == Some(true))
}

fn is_default_by_now(left: &Difference, _: &[Difference], evidence: &Evidence) -> bool {
    let [_, .., last] = evidence.past.written.as_slice() else { return false };
    left.kind == FindingKind::LeftBehind
        && left.path.get(&last.value).is_none()
        && is_created_with(&last.value, left, evidence)
}

fn is_created_with(object: &Value, Difference { path, found, .. }: &Difference, evidence: &Evidence) -> bool {
    evidence.server.create(object).is_some_and(|stored| found.is_some() && path.get(&stored) == found.as_ref())
}
