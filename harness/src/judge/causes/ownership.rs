//! Who owns a field or an object, and what record there is of that.

use reapply_model::status::CauseType;

use super::{Cause, complains};
use crate::judge::FindingKind::LeftBehind;
use crate::judge::differences::{Difference, Observed};
use crate::judge::evidence::{Evidence, at};
use crate::tool::LAST_APPLIED;

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "not-pruned",
        why: "NEW does not have this object, and the tool did not delete it.",
        remedy: "Delete it by hand, or use a tool that prunes.",
        scenario: "dropped-object-is-pruned",
        explains: |it, _| it.observed == Observed::StillThere,
    },
    Cause {
        name: "annotation-too-long",
        why: "The last-applied annotation, a copy of the manifest, is over the limit of 256 KiB.",
        remedy: "Apply server-side.",
        scenario: "large-crd-applies",
        explains: |it, evidence| {
            complains(it, evidence, |of| of.reason == CauseType::TooLong && of.key == "annotations")
        },
    },
    Cause {
        name: "conflict",
        why: "Another manager owns the field, with another value.",
        remedy: "Force the apply once, or leave the field out of NEW.",
        scenario: "probe-changes-under-new-manager",
        explains: |it, evidence| complains(it, evidence, |of| of.reason == CauseType::FieldManagerConflict),
    },
    Cause {
        name: "not-adopted",
        why: "The tool does not take over an object that it did not install.",
        remedy: "Add the tool's ownership labels, or pass its flag for taking ownership.",
        scenario: "kubectl-object-is-adopted",
        // Helm refuses by itself, and sends nothing.
        explains: |it, _| it.refusal().is_some_and(|refusal| refusal.only_says("invalid ownership metadata")),
    },
    Cause {
        name: "others-field",
        why: "Another manager's field went with the map or the list around it.",
        remedy: "Keep the map or the list in NEW, even if it is empty, or apply server-side.",
        scenario: "last-label-goes-alone",
        explains: |it, _| it.observed == Observed::Foreign,
    },
    Cause {
        name: "created",
        why: "The object was not made by an apply, so there is no record that the field was yours to remove.",
        remedy: "Apply OLD once before NEW, or set the field to null in NEW.",
        scenario: "args-survive-create",
        explains: |it, evidence| it.kind == LeftBehind && is_unrecorded(it, evidence),
    },
    HAND_OVER,
];

pub(in crate::judge) const HAND_OVER: Cause = Cause {
    name: "hand-over",
    why: "An earlier installer still owns the field, and a tool removes only what it alone owns.",
    remedy: "Remove the field with a patch, or drop the old installer's entry from managedFields.",
    scenario: "key-goes-after-leaving-client-side",
    explains: |it, evidence| it.kind == LeftBehind && !evidence.owners(&it.path).is_empty(),
};

/// Whether the object was created without an apply, and its last-applied record lacks the field.
pub(super) fn is_unrecorded(difference: &Difference, evidence: &Evidence) -> bool {
    let record = evidence.before.and_then(|before| before["metadata"]["annotations"][LAST_APPLIED].as_str());
    let record = record.and_then(|text| serde_json::from_str(text).ok());
    evidence.past.created && record.is_none_or(|record| at(&difference.path, &record).is_none())
}
