//! What a merge makes of the items of a list.

use super::Complaint;
use crate::judge::FindingKind::Lost;
use crate::judge::causes::prelude::*;
use crate::judge::differences::{Ambiguity, Views};
use crate::judge::keys::{Keys, items};

const REPLACE: &str = "Write the object whole, once, with `kubectl replace -f`.";

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "duplicate-key",
        why: "A list has two items with one key, and a merge cannot tell them apart.",
        remedy: "Keep one item for each key. To get out of a duplicate, write the object whole, once, with `kubectl replace -f`.",
        scenario: "duplicate-env-deletes-variable",
        explains: has_duplicates,
        ..UNKNOWN
    },
    Cause {
        name: "shared-merge-key",
        why: "Two items differ only in a key that a strategic merge patch does not know, as ports do in protocol.",
        remedy: "",
        scenario: "service-port-gains-udp",
        explains: |it, evidence| {
            it.ambiguity == Some(Ambiguity::SharedMergeKey) || complains(it, evidence, is_mixed_up)
        },
        advise: |_, _| Advice::default().server_side().remedy(format!("{REPLACE} That drops what others wrote to it.")),
    },
    Cause {
        name: "order",
        why: "The items ended up in another order than NEW has, and their order has a meaning.",
        remedy: REPLACE,
        scenario: "reordered-env-is-reordered",
        explains: |it, _| it.observed == Observed::Order,
        ..UNKNOWN
    },
    Cause {
        name: "clashing-item",
        why: "An old item of a list stays beside its successor, and the two clash.",
        remedy: "Remove the old item with a patch first.",
        scenario: "created-service-is-renumbered",
        explains: |it, evidence| complains(it, evidence, is_clash),
        advise: |it, evidence| {
            let Path(field) = it.refused_fields(evidence).into_iter().next().unwrap_or_default();
            let item = field.iter().rposition(|segment| !matches!(segment, Segment::Key(_)));
            let command = item.map(|item| Path(field[..item].to_vec())).and_then(|list| {
                let wanted = list.get(&evidence.manifest.value)?.clone();
                patch(&evidence.manifest.id, evidence.before, &[(list, Some(wanted))])
            });
            Advice::default().remedy(command.map(|command| format!("Before the upgrade, run {command}.")))
        },
    },
];

fn has_duplicates(difference: &Difference, evidence: &Evidence) -> bool {
    let has_repeats = |set: &[Value]| (1..set.len()).any(|at| set[..at].contains(&set[at]));
    let was_repeated = || evidence.past.written.iter().any(|old| has_repeats(items(difference.path.get(&old.value))));
    // A merge that gives up, on the server or in the tool, gives no structured cause.
    let gave_up = |words| difference.refusal().is_some_and(|refusal| refusal.only_says(words));
    difference.ambiguity == Some(Ambiguity::DuplicateKey)
        || difference.kind == Lost && difference.is_of_manifest() && was_repeated()
        || ["duplicate entries for key", "$setElementOrder"].into_iter().any(gave_up)
}

/// A patch that takes two items for one deletes both, or gives both one node port. Of that the server names no field.
fn is_mixed_up(Complaint { reason, key, fields, .. }: &Complaint) -> bool {
    let has_lookalikes = |list: &Views| {
        let Keys::Keyed(keyed) = Keys::of(list.ty, list.field) else { return false };
        let all: Value = [list.before, list.wanted].into_iter().flat_map(items).cloned().collect();
        items(Some(&all)).iter().any(|item| keyed.confuses(&all, &keyed.key(item)))
    };
    fields.iter().any(|field| match reason {
        _ if key.is_empty() => field.type_name() == "Service" && has_lookalikes(&field.member("spec").member("ports")),
        reason => *reason == CauseType::Required && has_lookalikes(field),
    })
}

/// Whether it is about a value that one of NEW's items shares with an item that NEW dropped.
fn is_clash(Complaint { reason, key, parents, .. }: &Complaint) -> bool {
    let has_successor = |list: &Views| {
        let Keys::Keyed(keyed) = Keys::of(list.ty, list.field) else { return false };
        let dropped = items(list.before).iter().filter(|old| keyed.copies(list.wanted, &keyed.key(old)).is_empty());
        dropped.filter_map(|old| old.get(key)).any(|old| items(list.wanted).iter().any(|new| new[key] == *old))
    };
    *reason == CauseType::Duplicate || *reason == CauseType::Invalid && parents.iter().any(has_successor)
}
