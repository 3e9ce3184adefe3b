//! Which of a live object's fields are the tool's to remove.

use reapply_model::Edit;
use reapply_model::codec::json;
use reapply_model::facts;
use reapply_model::merge::{Element, Entry, FieldSet, Managers, Operation, fields_of};
use reapply_model::schema::Type;
use serde_json::Value;

use super::MANAGER;
use crate::tool::{LAST_APPLIED, kubectl};

/// Managers that put a whole manifest on the server and then leave. Their fields become the tool's.
const INSTALLERS: [&str; 6] =
    ["helm", "kubectl", "kubectl-client-side-apply", "kubectl-create", "kubectl-last-applied", "kubectl-replace"];

/// Holds all that an object had before its first server-side apply, whoever wrote it.
const BEFORE_TRACKING: &str = "before-first-apply";

/// The server's own name for a writer that it cannot name.
const UNKNOWN: &str = "unknown";

/// A live object's fields, by who answers for them.
#[derive(Default)]
pub(super) struct Ownership {
    /// The tool's own fields, and those that it adopts.
    pub ours: FieldSet,
    /// The fields of every other manager.
    pub theirs: FieldSet,
    /// The entries of those managers.
    pub others: Vec<Entry>,
    /// Whether some of our fields are on no record, so that what nobody owns must count as ours.
    pub is_vague: bool,
    /// What our entry holds, if that is all there is to adopt.
    pub applied: Option<FieldSet>,
}

impl Ownership {
    pub fn of(ty: &Type, live: &Value) -> Self {
        let managers = Managers::from_value(live.at("metadata.managedFields")).unwrap_or_default();
        let is_adopted = |entry: &Entry| {
            let name = entry.manager.as_str();
            entry.subresource.is_empty() && (INSTALLERS.contains(&name) || [MANAGER, BEFORE_TRACKING].contains(&name))
        };
        let (mut adopted, others): (Vec<_>, Vec<_>) = managers.entries().iter().cloned().partition(is_adopted);
        // Each of our updates owns the defaults of its version, even those that the storage version then drops.
        let is_own = |entry: &Entry, operation| entry.manager == MANAGER && entry.operation == operation;
        let claimed = all_of(adopted.iter().filter(|entry| is_own(entry, Operation::Apply)));
        let adds_nothing = |entry: &Entry| entry.fields.intersection(&fields_of(ty, live)).is_subset(&claimed);
        adopted.retain(|entry| !(is_own(entry, Operation::Update) && adds_nothing(entry)));
        let is_here = |entry: &Entry| live["apiVersion"] == entry.api_version.as_str();
        let mut ours = all_of(adopted.iter().filter(|entry| entry.manager != BEFORE_TRACKING));
        let is_untracked = managers.is_empty() || adopted.iter().any(|entry| entry.manager == BEFORE_TRACKING);
        let recorded = kubectl::last_applied(live).and_then(|text| json::parse(text.as_bytes()).ok());
        let recorded = recorded.filter(|_| is_untracked);
        if let Some(manifest) = &recorded {
            let annotation = FieldSet::of_fields(["metadata", "annotations", LAST_APPLIED]);
            ours = ours.union(&claimed_by(ty, manifest)).union(&annotation);
        }
        let applied = match adopted.as_slice() {
            [own] if is_own(own, Operation::Apply) && is_here(own) => Some(ours.clone()),
            _ => None,
        };
        // Another version may have other names for the same fields.
        let is_vague = !adopted.iter().all(is_here)
            || is_untracked && recorded.is_none_or(|manifest| manifest["apiVersion"] != live["apiVersion"]);
        Self { ours: with_encoded_data(ours), theirs: with_encoded_data(all_of(&others)), others, is_vague, applied }
    }

    /// Gives an owner to what a custom resource with no record holds beside `fields`. With none, it would pass for a
    /// default on the next run, and go.
    pub fn credit_unknown(&mut self, ty: &Type, live: &Value, fields: &FieldSet) {
        let mut content = live.clone();
        content.remove_at("metadata");
        content.remove_at("status");
        let strays = claimed_by(ty, &content).difference(fields);
        if ty.go_name.is_empty() && !strays.is_empty() {
            self.theirs = self.theirs.union(&strays);
            self.others.push(Entry::new(UNKNOWN, Operation::Update, live.text("apiVersion"), strays));
        }
    }

    /// The managers that apply, and so have said that they want their fields as they are.
    pub fn appliers(&self) -> impl Iterator<Item = &Entry> {
        self.others.iter().filter(|entry| entry.operation == Operation::Apply)
    }

    /// `managedFields` in which the tool has applied `fields`, and no installer is left.
    pub fn handed_over(&self, api_version: &str, fields: &FieldSet) -> Value {
        let own = Entry::new(MANAGER, Operation::Apply, api_version, fields.clone());
        Managers::new(self.others.iter().cloned().chain([own]).collect()).to_value()
    }
}

/// What a manager owns after it applies `manifest`.
pub(super) fn claimed_by(ty: &Type, manifest: &Value) -> FieldSet {
    let identity = [&["apiVersion"][..], &["kind"], &["metadata"], &["metadata", "name"], &["metadata", "namespace"]];
    let without = |fields: FieldSet, path: &&[&str]| fields.difference(&FieldSet::of_fields(path.iter().copied()));
    identity.iter().fold(fields_of(ty, manifest), without)
}

fn all_of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> FieldSet {
    entries.into_iter().fold(FieldSet::default(), |all, entry| all.union(&entry.fields))
}

/// Whoever applied a key of a Secret's `stringData` wrote that key of its `data`.
fn with_encoded_data(fields: FieldSet) -> FieldSet {
    let moved = facts::write_only("Secret").flat_map(|[field, into]| {
        let keys = fields.under(&Element::field(field)).map(FieldSet::children).unwrap_or_default();
        keys.iter().map(move |(key, _)| FieldSet::of(&[Element::field(into), key.clone()]))
    });
    moved.fold(fields.clone(), |all, key| all.union(&key))
}
