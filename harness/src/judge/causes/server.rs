//! What the server does to a field, whichever tool writes it.

use crate::judge::FindingKind::{LeftBehind, ScaledDown, StaleDefault};
use crate::judge::causes::prelude::*;
use crate::judge::differences::SecondApply;

/// These go before all others.
pub(super) const OF_A_KIND: &[Cause] = &[
    Cause {
        name: "default-is-kept",
        why: "The server filled this default in for OLD, and nothing takes it out again.",
        remedy: "Write the value that you want into NEW.",
        explains: |it, _| it.kind == StaleDefault,
        ..UNKNOWN
    },
    Cause {
        name: "replicas-dropped",
        why: "NEW no longer gives the replicas, so the apply removes them, and the default holds until an autoscaler acts.",
        explains: |it, _| it.kind == ScaledDown,
        advise: |it, Evidence { manifest, before, .. }| {
            let (id, replicas) = (&manifest.id, it.wanted.clone().unwrap_or_default());
            let remedy = if before.is_some_and(|it| it.annotation(crate::tool::LAST_APPLIED).is_some()) {
                format!(
                    "Before the upgrade, take spec.replicas out of the record, with `{}`.",
                    kubectl("apply edit-last-applied", id)
                )
            } else {
                format!(
                    "Add the autoscaler in a release that keeps spec.replicas, and drop the field once it has scaled. Or run \
                     `{} --replicas={replicas}` straight after the upgrade.",
                    kubectl("scale", id)
                )
            };
            Advice::default().remedy(remedy)
        },
        ..UNKNOWN
    },
];

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "string-data",
        why: "The server moves stringData into data, where the tool does not look for it.",
        remedy: "Write data, in base64.",
        scenario: "string-data-key-goes",
        explains: is_write_only,
        advise: |it, Evidence { manifest, found, .. }| {
            let command = patch(&manifest.id, *found, &[(it.path.clone(), None)]).filter(|_| it.kind == LeftBehind);
            Advice::default().remedy(command.map(|it| format!("Run {it}. From then on write data, in base64.")))
        },
    },
    Cause {
        name: "service-account-alias",
        why: "The server fills serviceAccountName and its old alias, serviceAccount, in from each other.",
        remedy: "",
        scenario: "service-account-name-goes",
        explains: |it, evidence| it.is_of_manifest() && it.has_alias() && !evidence.is_edited(&it.path),
        advise: |it, evidence| {
            let name = it.wanted.clone().unwrap_or_else(|| "default".into());
            let words = format!("Write `serviceAccountName: {name}` into NEW.");
            Advice::set(evidence, &it.path, Some(name), words)
        },
    },
    Cause {
        name: "inherited",
        why: "The server keeps this field's old value when an update has none.",
        remedy: "Write the value that you want into NEW.",
        scenario: "dropped-ip-family-policy-goes",
        explains: |it, evidence| {
            it.kind == LeftBehind && it.has(Fact::Inherited) && !super::ownership::is_unrecorded(it, evidence)
        },
        advise: |it, evidence| match it.wanted.as_ref().and_then(|value| shown(&evidence.manifest.id, Some(value))) {
            Some(value) => {
                let words = format!("Write `{}: {value}` into NEW.", it.key());
                Advice::set(evidence, &it.path, it.wanted.clone(), words)
            }
            None => Advice::default(),
        },
    },
];

fn is_write_only(difference: &Difference, evidence: &Evidence) -> bool {
    let Some(Segment::Key(first)) = difference.path.0.first() else { return false };
    facts::write_only(evidence.ty.map_or("", facts::type_name)).any(|[field, into]| {
        let was_given = || evidence.past.written.iter().any(|old| old.value[field].get(difference.key()).is_some());
        first == into && difference.kind == LeftBehind && was_given()
            || first == field && difference.observed == Observed::SecondApply(SecondApply::Claims)
    })
}
