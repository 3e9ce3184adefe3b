//! Values that a merge gets wrong: nulls, large numbers, the members of a union.

use reapply_model::value::Map;

use super::Complaint;
use crate::judge::FindingKind::{LeftBehind, Lost, WrongValue};
use crate::judge::causes::prelude::*;
use crate::judge::differences::{Views, edits, is_hollow, solid};

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "emptied",
        why: "Server-side apply turns a struct into null when its manager stops applying its last member.",
        remedy: "Apply NEW a second time, or leave the empty struct out.",
        scenario: "emptied-object-stays-an-object",
        explains: |it, _| it.kind == Lost && it.views.written.and_then(Value::as_object).is_some_and(Map::is_empty),
        ..UNKNOWN
    },
    Cause {
        name: "large-integer",
        why: "The tool reads numbers as floats, which rounds anything above 2^53.",
        remedy: "",
        scenario: "large-integer-keeps-its-digits",
        explains: |it, _| {
            it.kind == WrongValue
                && it.views.written.and_then(Value::as_i64).is_some_and(|n| n.unsigned_abs() > 1 << 53)
        },
        advise: |_, _| Advice::default().server_side().remedy("Hold the number in a string.".to_owned()),
    },
    Cause {
        name: "explicit-null",
        why: "A null in the manifest means one thing on a create and another in a patch.",
        remedy: "Leave the field out, or give it a value.",
        scenario: "null-annotation-spares-the-others",
        explains: is_of_a_null,
        ..UNKNOWN
    },
    Cause {
        name: "union",
        why: "The old one of two fields that exclude each other stays beside the new one.",
        remedy: "Set the old field to null in NEW, or remove it with a patch first.",
        scenario: "strategy-changes-to-recreate",
        explains: |it, evidence| complains(it, evidence, |of| is_of_a_union(of, evidence.is_custom())),
        advise: advise_on_union,
    },
    Cause {
        name: "drift",
        why: "Someone changed the field on the cluster, and the tool did not put it back.",
        remedy: "Undo the change by hand, or use a tool that compares with the live object.",
        scenario: "manual-edit-is-put-back",
        explains: |it, evidence| it.is_of_manifest() && it.kind != LeftBehind && evidence.is_edited(&it.path),
        ..UNKNOWN
    },
];

fn advise_on_union(difference: &Difference, evidence: &Evidence) -> Advice {
    let (all, named) = (edits(evidence), difference.refused_fields(evidence));
    let parents = || named.iter().filter_map(|field| field.0.split_last()).map(|(_, parent)| parent);
    let mut gone: Vec<_> = all.iter().filter(|it| solid(it.views.wanted).is_none()).collect();
    gone.retain(|it| parents().any(|parent| it.is_within(parent)) && matches!(it.path.0.last(), Some(Segment::Key(_))));
    if gone.iter().any(|it| it.is_excluded) {
        gone.retain(|it| it.is_excluded);
    }
    let Some((_, union)) = gone.first().and_then(|it| it.path.0.split_last()) else { return Advice::default() };
    let beside = all.iter().filter(|it| it.path.0.split_last().is_some_and(|(_, parent)| parent == union));
    let switch: Vec<_> = beside.map(|it| (it.path.clone(), solid(it.views.wanted).cloned())).collect();
    let command = patch(&evidence.manifest.id, evidence.before, &switch);
    let names: Vec<_> = gone.iter().map(|it| it.path.to_string()).collect();
    let nulls = gone.iter().map(|it| (it.path.clone(), Some(Value::Null))).collect();
    let advice = Advice::default().edit(evidence, nulls, format!("Set {} to null in NEW.", names.join(" and ")));
    advice.remedy(command.map(|command| format!("Before the upgrade, run {command}.")))
}

fn is_of_a_null(difference: &Difference, evidence: &Evidence) -> bool {
    let has_null = |map: &str| {
        difference.path.0.contains(&Segment::Key(map.into()))
            && evidence.written["metadata"][map].as_object().is_some_and(|map| map.values().any(Value::is_null))
    };
    // NEW has the right types, so a wrong one is a null that the merge left. Old releases call that merely invalid.
    let is_nulled = |Complaint { reason, fields, .. }: &Complaint| {
        let is_empty = || fields.iter().any(|field| field.written.is_some_and(is_hollow));
        *reason == CauseType::TypeInvalid || *reason == CauseType::Invalid && is_empty()
    };
    difference.observed == Observed::StoredNull
        || difference.is_of_manifest()
            && difference.kind != LeftBehind
            && ["annotations", "labels"].into_iter().any(has_null)
        || evidence.is_custom() && complains(difference, evidence, is_nulled)
}

/// Whether it is about a field that the old object has and NEW has not, or about a struct in which NEW takes another
/// member. The field facts know the unions of built-in kinds; a custom kind's show only in that one member comes as
/// another goes.
fn is_of_a_union(Complaint { reason, fields, parents, .. }: &Complaint, is_custom: bool) -> bool {
    let is_old = |field: &Views| solid(field.before).is_some() && solid(field.wanted).is_none();
    let is_switched = |place: &Views| {
        let (Some(Value::Object(old)), Some(Value::Object(new))) = (place.before, place.wanted) else { return false };
        let may_be_union =
            (is_custom || *reason == CauseType::Forbidden) && new.keys().any(|key| !old.contains_key(key));
        let mut gone = old.keys().filter(|key| !new.contains_key(key));
        gone.any(|key| may_be_union || place.ty.is_some_and(|ty| facts::excludes(ty, new, key)))
    };
    matches!(reason, CauseType::Forbidden | CauseType::Invalid)
        && (fields.iter().any(is_old)
            || parents.iter().any(is_switched)
            || fields.iter().any(|it| it.any(&is_switched)))
}
