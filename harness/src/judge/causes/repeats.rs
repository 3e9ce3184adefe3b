//! Why a tool sends the same thing at every apply.

use reapply_model::is_zero;
use reapply_model::schema::Shape;

use super::Cause;
use crate::assert::Segment;
use crate::judge::differences::{Difference, Observed, SecondApply, is_sent_whole};

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "empty-collection",
        why: "The server drops this empty map or list, but takes each apply that has it for a change.",
        remedy: "Leave the field out of the manifest.",
        scenario: "empty-map-writes-nothing",
        explains: |it, _| it.observed == Observed::SecondApply(SecondApply::WritesNothingNew) && !it.path.0.is_empty(),
    },
    Cause {
        name: "status",
        why: "The manifest has a status, which the server ignores, so the tool sends it again each time.",
        remedy: "Leave status out of the manifest.",
        scenario: "status-in-manifest-is-harmless",
        explains: |it, _| is_sent_in_vain(it) && it.path.0[0] == Segment::Key("status".to_owned()),
    },
    Cause {
        name: "always-sent",
        why: "The field's patch strategy is replace, which puts it in every patch.",
        remedy: "Apply server-side.",
        scenario: "budget-is-unchanged",
        explains: |it, _| is_sent_in_vain(it) && it.wanted == it.found,
    },
    Cause {
        name: "defaults-in-list",
        why: "The list is sent whole, and its items lack the defaults that the server gave them.",
        remedy: "Write the defaults into the manifest.",
        scenario: "defaults-in-list-items-are-unchanged",
        explains: |it, evidence| {
            is_sent_in_vain(it) && it.wanted.is_none() && is_sent_whole(&it.path.0, evidence.is_custom())
        },
    },
    Cause {
        name: "default-in-union",
        why: "The patch clears the members of a union that the manifest lacks, and the server fills a default in again.",
        remedy: "Write the default into the manifest, or leave the whole union out.",
        scenario: "strategy-with-defaults-is-unchanged",
        explains: |it, _| is_sent_in_vain(it) && it.wanted.is_none(),
    },
    Cause {
        name: "zero-value",
        why: "The server drops or replaces this empty value, so the tool sends it again each time.",
        remedy: "Leave the field out of the manifest.",
        scenario: "crd-never-unchanged",
        explains: |it, _| is_sent_in_vain(it) && it.wanted.as_ref().is_some_and(is_zero),
    },
    Cause {
        name: "quantity",
        why: "The server spells the quantity in its own way, so the tool sends it again each time.",
        remedy: "Write it as the server does.",
        scenario: "respelled-quantities-are-unchanged",
        explains: |it, evidence| {
            let ty = || it.path.type_in(evidence.ty?).ok()?;
            is_sent_in_vain(it) && ty().is_some_and(|ty| matches!(ty.shape, Shape::Quantity))
        },
    },
];

/// Whether it is a field of a patch that changes nothing.
fn is_sent_in_vain(difference: &Difference) -> bool {
    difference.observed == Observed::SecondApply(SecondApply::Claims) && !difference.path.0.is_empty()
}
