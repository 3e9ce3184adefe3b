//! Who owns a field or an object, and what record there is of that.

use crate::judge::FindingKind::LeftBehind;
use crate::judge::advice::Change;
use crate::judge::causes::prelude::*;
use crate::judge::differences::alike;
use crate::judge::dump;
use crate::judge::refusal::locate;
use crate::tool::LAST_APPLIED;

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "not-pruned",
        why: "NEW does not have this object, and the tool did not delete it.",
        remedy: "",
        scenario: "dropped-object-is-pruned",
        explains: |it, _| it.observed == Observed::StillThere,
        advise: |_, Evidence { manifest, .. }| {
            Advice::default().remedy(format!("Once nothing needs it, run `{}`.", kubectl("delete", &manifest.id)))
        },
    },
    Cause {
        name: "annotation-too-long",
        why: "The last-applied annotation, a copy of the manifest, is over the limit of 256 KiB.",
        remedy: "",
        scenario: "large-crd-applies",
        explains: |it, evidence| {
            complains(it, evidence, |of| of.reason == CauseType::TooLong && of.key == "annotations")
        },
        advise: |_, _| Advice::default().server_side(),
    },
    Cause {
        name: "own-conflict",
        why: "Your own earlier install owns the field, under another manager's name.",
        remedy: "",
        scenario: "probe-changes-under-new-manager",
        explains: |it, evidence| conflicts(it, evidence).first().is_some_and(|first| first.is_own),
        advise: advise_on_conflicts,
    },
    Cause {
        name: "conflict",
        why: "Another manager owns the field, with another value.",
        remedy: "",
        scenario: "probe-changes-under-new-manager",
        explains: |it, evidence| complains(it, evidence, |of| of.reason == CauseType::FieldManagerConflict),
        advise: advise_on_conflicts,
    },
    Cause {
        name: "not-adopted",
        why: "The tool does not take over an object that it did not install.",
        remedy: "Add the tool's ownership labels, or pass its flag for taking ownership.",
        scenario: "kubectl-object-is-adopted",
        // Helm refuses by itself, and sends nothing.
        explains: |it, _| it.refusal().is_some_and(|refusal| refusal.only_says("invalid ownership metadata")),
        ..UNKNOWN
    },
    Cause {
        name: "others-field",
        why: "Another manager's field went with the map or the list around it.",
        remedy: "",
        scenario: "last-label-goes-alone",
        explains: |it, _| it.observed == Observed::Foreign,
        advise: |_, _| {
            Advice::default().server_side().remedy("Keep the map or the list in NEW, even if it is empty.".to_owned())
        },
    },
    Cause {
        name: "created",
        why: "The object was not made by an apply, so there is no record that the field was yours to remove.",
        remedy: "Apply OLD once before NEW, or set the field to null in NEW.",
        scenario: "args-survive-create",
        explains: |it, evidence| it.kind == LeftBehind && is_unrecorded(it, evidence),
        advise: |it, evidence| {
            let words = "Set the field to null in NEW, for one release.";
            let nulled = (it.is_exact && !it.key().is_empty())
                .then(|| Advice::set(evidence, &it.path, Some(Value::Null), words));
            nulled.unwrap_or_default().remedy(removal(it, evidence))
        },
    },
    HAND_OVER,
];

const HAND_OVER: Cause = Cause {
    name: "hand-over",
    why: "An earlier installer still owns the field, and a tool removes only what it alone owns.",
    remedy: "Remove the field with a patch, or drop the old installer's entry from managedFields.",
    scenario: "key-goes-after-leaving-client-side",
    explains: |it, evidence| it.kind == LeftBehind && !evidence.owners(&it.path).is_empty(),
    advise: |it, evidence| {
        let owners = evidence.owners(&it.path).join(" and ");
        Advice::why(format!("{owners} still owns the field, and a tool removes only what it alone owns."))
            .remedy(removal(it, evidence))
    },
};

fn removal(difference: &Difference, Evidence { manifest, found, .. }: &Evidence) -> Option<String> {
    let wanted = difference.wanted.clone().filter(|_| !difference.is_exact);
    patch(&manifest.id, *found, &[(difference.path.clone(), wanted)]).map(|it| format!("After the upgrade, run {it}."))
}

struct Conflict {
    field: Path,
    manager: String,
    /// Whether that manager installed the object, and nobody has changed the field since.
    is_own: bool,
}

/// Those with strangers come first.
fn conflicts(difference: &Difference, evidence: &Evidence) -> Vec<Conflict> {
    let Some((refusal, before)) = difference.refusal().zip(evidence.before) else { return Vec::new() };
    let conflict = |cause: &reapply_model::status::Cause| {
        let field = locate(&cause.field, &[before, evidence.wanted]);
        // A cause has no field of its own for the manager.
        let manager = cause.message.split('"').nth(1).unwrap_or_default().to_owned();
        let is_installer = evidence.past.foreign.is_empty() || dump::is_installer(before, &manager);
        Conflict { is_own: is_installer && !evidence.is_edited(&field), field, manager }
    };
    let mut all: Vec<_> =
        refusal.causes().iter().filter(|it| it.reason == CauseType::FieldManagerConflict).map(conflict).collect();
    all.sort_by_key(|conflict| conflict.is_own);
    all
}

fn advise_on_conflicts(difference: &Difference, evidence: &Evidence) -> Advice {
    let (all, id) = (conflicts(difference, evidence), &evidence.manifest.id);
    let Some(Conflict { field, manager, is_own }) = all.first() else { return Advice::default() };
    let (old, new) = (evidence.before.and_then(|it| field.get(it)), field.get(evidence.wanted));
    let values = match shown(id, old).zip(shown(id, new)) {
        _ if alike(old, new) => {
            "The values are the same, but for the defaults or the spelling that the server gave the old one.".to_owned()
        }
        Some((old, new)) => format!("The values differ: it has {old}, and NEW has {new}."),
        None => "The values differ.".to_owned(),
    };
    let who = if *is_own { "which is your own earlier install" } else { "which is not your installer" };
    let advice = Advice::why(format!("The field belongs to the manager {manager}, {who}. {values}"));
    let advice = Advice { fields: all.iter().map(|it| it.field.clone()).collect(), ..advice };
    if *is_own {
        return advice.fix(Change::ForceConflicts, "Apply once with --force-conflicts.");
    }
    let force = format!("If the field is yours, apply with --force-conflicts; {manager} may change it back.");
    if all.iter().any(|it| it.is_own || !matches!(it.field.0.last(), Some(Segment::Key(_)))) {
        return advice.fix(Change::ForceConflicts, force);
    }
    let words = format!("{force} If it is theirs, leave the field out of NEW.");
    advice.edit(evidence, all.iter().map(|it| (it.field.clone(), None)).collect(), words).remedy(force)
}

/// Whether the object was created without an apply, and its last-applied record lacks the field.
pub(super) fn is_unrecorded(difference: &Difference, evidence: &Evidence) -> bool {
    let record = evidence.before.and_then(|before| before.annotation(LAST_APPLIED));
    let record = record.and_then(|text| serde_json::from_str(text).ok());
    evidence.past.created && record.is_none_or(|record| difference.path.get(&record).is_none())
}
