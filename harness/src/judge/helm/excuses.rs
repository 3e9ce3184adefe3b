//! What Helm does on purpose.

use reapply_model::value::Value;

use super::Case;
use crate::assert::Segment;
use crate::judge::{Excuse, Finding, FindingKind, Observed, excuse};

/// An excuse, and whether it applies. It also sees the findings that stand so far.
type Rule = (Excuse, fn(&Case, &[Finding]) -> bool);

const RULES: &[Rule] = &[
    (excuse("helm-hook", "Helm makes a hook anew at the events that it names, and at no other."), is_hook),
    (excuse("helm-revision", "The chart writes the number of the revision, which each upgrade raises."), is_revision),
    (
        excuse("crd-wording", "Helm leaves a CRD in crds/ alone, and here only descriptions or metadata differ."),
        is_wording,
    ),
    (excuse("told-once", "An earlier finding already says that Helm leaves or deletes this object."), is_told),
];

pub(super) fn of(case: &Case, earlier: &[Finding]) -> Option<Excuse> {
    let is_of_the_stages = !matches!(case.finding.observed, Observed::Stated { .. });
    RULES.iter().find(|(_, applies)| is_of_the_stages && applies(case, earlier)).map(|(excuse, _)| *excuse)
}

fn is_hook(case: &Case, _: &[Finding]) -> bool {
    let id = &case.finding.object;
    if case.finding.kind == FindingKind::Orphan {
        // A run of a hook is often named after its revision, or at random.
        return case.was_hook() && ["Job", "Pod"].contains(&id.kind.as_str());
    }
    let Some(hook) = case.hook() else { return case.is_of_second_apply() && case.run.also_hooks.contains(id) };
    match case.finding.observed {
        Observed::Refusal(_) => false,
        _ if case.is_gone() => !(hook.stays() && case.was_in_release(id)),
        _ => case.is_of_second_apply() || !hook.runs_on_upgrade(),
    }
}

fn is_revision(case: &Case, _: &[Finding]) -> bool {
    let revisions = [case.run.revision, case.run.revision + 1].map(|number| number.to_string());
    case.is_of_second_apply() && case.renders().is_some_and(|renders| differ_only_in(renders, &revisions))
}

/// Whether each number in which the two differ is the first of `numbers` in one, and the second in the other.
fn differ_only_in(renders: [&Value; 2], [earlier, later]: &[String; 2]) -> bool {
    let [one, other] = renders.map(|render| render.to_string().into_bytes());
    let [one, other] =
        [&one, &other].map(|text| text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect::<Vec<_>>());
    one.len() == other.len()
        && one.iter().zip(&other).all(|(a, b)| a == b || (*a, *b) == (earlier.as_bytes(), later.as_bytes()))
}

fn is_wording(case: &Case, _: &[Finding]) -> bool {
    let is_key = |segment: &Segment, name: &str| matches!(segment, Segment::Key(key) if key == name);
    let is_text = [&case.finding.wanted, &case.finding.found].into_iter().flatten().all(Value::is_string);
    let path = &case.finding.path.0;
    case.run.is_in_crds_folder(&case.finding.object)
        && (path.first().is_some_and(|first| is_key(first, "metadata"))
            || is_text && path.last().is_some_and(|last| is_key(last, "description")))
}

fn is_told(case: &Case, earlier: &[Finding]) -> bool {
    let mut own = earlier.iter().filter(|other| other.object == case.finding.object);
    match &case.finding.observed {
        Observed::Refusal(refusal) => {
            refusal.is_second
                && case.objects.iter().any(|it| it.id.is_crd() && it.before.is_some() && it.after.is_none())
        }
        _ => {
            case.run.is_in_crds_folder(&case.finding.object) && own.any(|other| other.kind != FindingKind::StaleDefault)
        }
    }
}

#[test]
fn only_the_revisions_number_may_differ() {
    let differ = |one: &str, other: &str| differ_only_in([&one.into(), &other.into()], &["9".into(), "10".into()]);
    assert!(differ("job-9 of 9", "job-10 of 9"));
    assert!(!differ("job-19", "job-110") && !differ("a-9", "b-10") && !differ("9", "10-a"));
}
