//! Differences that mean nothing, or that every install has.

use reapply_model::facts::{Fact, GENERATED_LABELS, UPDATE_COUNTER};
use reapply_model::value::Value;

use super::{Rule, excuse};
use crate::judge::differences::{Difference, Observed, alike, is_hollow, solid};
use crate::judge::evidence::Evidence;
use crate::judge::{FindingKind, bookkeeping};

pub(super) const RULES: &[Rule] = &[
    (excuse("generated", "The server picks this value anew for each install, and NEW gives none."), is_generated),
    (excuse("update-counter", "The server counts the object's updates here, whatever a manifest says."), is_counter),
    (excuse("empty", "An empty map or list means the same as none."), is_empty),
    (excuse("as-on-a-fresh-install", "The tool gives this value on a fresh install too."), is_as_fresh),
    (excuse("installers-mark", "No manifest had this label or annotation: tools keep their records there."), is_mark),
];

fn is_generated(difference: &Difference, evidence: &Evidence) -> bool {
    let id = &evidence.manifest.id;
    let is_uid = (id.group(), id.kind.as_str()) == ("batch", "Job") && GENERATED_LABELS.contains(&difference.key());
    let stays_headless = difference.views.found.is_some_and(|found| found == "None");
    difference.observed != Observed::Written && (is_uid || difference.has(Fact::Generated) && !stays_headless)
}

fn is_counter(difference: &Difference, evidence: &Evidence) -> bool {
    difference.has(Fact::Counter) || evidence.manifest.id.kind == "DaemonSet" && difference.key() == UPDATE_COUNTER
}

fn is_empty(difference: &Difference, _: &Evidence) -> bool {
    let (wanted, found) = (solid(difference.views.wanted), solid(difference.views.found));
    // An empty selector selects everything, and none selects nothing.
    let is_empty = |value: &Value| is_hollow(value) && !(value.is_object() && difference.key().ends_with("elector"));
    match difference.observed {
        Observed::Written => found.is_none() && wanted.is_some_and(|wanted| wanted.is_array() && is_empty(wanted)),
        Observed::Unwritten => wanted.is_none_or(is_empty) && found.is_none_or(is_empty),
        Observed::Foreign => difference.wanted.as_ref().is_some_and(is_hollow),
        _ => false,
    }
}

/// Of what NEW gives, a tool may change only the label that names it.
fn is_as_fresh(difference @ Difference { observed, views, .. }: &Difference, evidence: &Evidence) -> bool {
    let may_differ = match observed {
        Observed::Written => difference.key() == "app.kubernetes.io/managed-by" && views.fresh.is_some(),
        observed => *observed == Observed::Unwritten && evidence.fresh.is_some(),
    };
    may_differ && alike(views.fresh, views.found)
}

fn is_mark(difference: &Difference, _: &Evidence) -> bool {
    difference.kind == FindingKind::StaleDefault && bookkeeping::is_a_mark(&difference.path.0)
}
