//! Why a tool sends the same thing at every apply.

use reapply_model::is_zero;
use reapply_model::schema::Shape;

use crate::judge::causes::prelude::*;
use crate::judge::differences::{SecondApply, is_hollow, is_sent_whole};

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "empty-collection",
        why: "The server drops this empty map or list, but takes each apply that has it for a change.",
        remedy: "",
        scenario: "empty-map-writes-nothing",
        advise: leave_out,
        explains: |it, _| it.observed == Observed::SecondApply(SecondApply::WritesNothingNew) && !it.path.0.is_empty(),
    },
    Cause {
        name: "status",
        why: "The manifest has a status, which the server ignores, so the tool sends it again each time.",
        remedy: "",
        scenario: "status-in-manifest-is-harmless",
        advise: |_, evidence| Advice::set(evidence, &Path::of(["status"]), None, "Leave status out of the manifest."),
        explains: |it, _| is_sent_in_vain(it) && it.path.0[0] == Segment::Key("status".into()),
    },
    Cause {
        name: "always-sent",
        why: "The field's patch strategy is replace, which puts it in every patch.",
        remedy: "",
        scenario: "budget-is-unchanged",
        advise: |_, _| Advice::default().server_side(),
        explains: |it, _| is_sent_in_vain(it) && it.wanted == it.found,
    },
    Cause {
        name: "defaults-in-list",
        why: "The list is sent whole, and its items lack the defaults that the server gave them.",
        remedy: "",
        scenario: "defaults-in-list-items-are-unchanged",
        advise: write_as_stored,
        explains: |it, evidence| {
            is_sent_in_vain(it) && it.wanted.is_none() && is_sent_whole(&it.path.0, evidence.is_custom())
        },
    },
    Cause {
        name: "default-in-union",
        why: "The patch clears the members of a union that the manifest lacks, and the server fills a default in again.",
        remedy: "",
        scenario: "strategy-with-defaults-is-unchanged",
        advise: write_as_stored,
        explains: |it, _| is_sent_in_vain(it) && it.wanted.is_none(),
    },
    Cause {
        name: "zero-value",
        why: "The server drops or replaces this null or empty value, so the tool sends it again each time.",
        remedy: "",
        scenario: "crd-never-unchanged",
        advise: leave_out,
        explains: |it, _| {
            is_sent_in_vain(it) && it.wanted.as_ref().is_some_and(|sent| is_zero(sent) || is_hollow(sent))
        },
    },
    Cause {
        name: "quantity",
        why: "The server spells the quantity in its own way, so the tool sends it again each time.",
        remedy: "",
        scenario: "respelled-quantities-are-unchanged",
        advise: write_as_stored,
        explains: |it, evidence| {
            let ty = || it.path.type_in(evidence.ty?).ok()?;
            is_sent_in_vain(it) && ty().is_some_and(|ty| matches!(ty.shape, Shape::Quantity))
        },
    },
];

fn leave_out(difference: &Difference, evidence: &Evidence) -> Advice {
    Advice::set(evidence, &difference.path, None, "Leave each such field out of the manifest.")
}

fn write_as_stored(difference @ Difference { path, found, .. }: &Difference, evidence: &Evidence) -> Advice {
    let example =
        shown(&evidence.manifest.id, found.as_ref()).map(|it| format!(", such as `{}: {it}`", difference.key()));
    let words = format!("Write each value as the server stores it{}.", example.unwrap_or_default());
    Advice::set(evidence, path, found.clone(), words)
}

/// Whether it is a field of a patch that changes nothing.
fn is_sent_in_vain(difference: &Difference) -> bool {
    difference.observed == Observed::SecondApply(SecondApply::Claims) && !difference.path.0.is_empty()
}
