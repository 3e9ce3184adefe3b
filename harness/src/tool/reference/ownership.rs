//! Which of a live object's fields are the tool's to remove.

use reapply_model::Edit;
use reapply_model::codec::json;
use reapply_model::facts;
use reapply_model::merge::{Element, Entry, FieldSet, Managers, Operation, fields_of};
use reapply_model::schema::Type;
use reapply_model::value::Value;

use super::MANAGER;
use super::inventory::Inventory;
use super::kind::Kind;
use super::shapes::has_untrackable_set;
use crate::tool::LAST_APPLIED;

/// Managers that put a whole manifest on the server and then leave. Their fields become the tool's.
const INSTALLERS: [&str; 6] =
    ["helm", "kubectl", "kubectl-client-side-apply", "kubectl-create", "kubectl-last-applied", "kubectl-replace"];

/// Holds all that an object had before its first server-side apply, whoever wrote it.
const BEFORE_TRACKING: &str = "before-first-apply";

/// The server's own name for a writer that it cannot name.
const UNKNOWN: &str = "unknown";

/// The release on whose behalf the tool writes. Each has a field manager of its own.
pub(super) struct Applier<'a> {
    pub manager: String,
    release: &'a str,
    inventory: &'a Inventory,
}

impl<'a> Applier<'a> {
    pub fn new(release: &'a str, inventory: &'a Inventory) -> Self {
        Self { manager: manager_of(release), release, inventory }
    }

    /// The managers of the other releases that hold `live`.
    pub fn rivals(&self, live: &Value) -> Vec<String> {
        self.inventory.others_with(self.release, live.text("metadata.uid")).map(manager_of).collect()
    }
}

fn manager_of(release: &str) -> String {
    if release == "main" { MANAGER.to_owned() } else { format!("{MANAGER}/{release}") }
}

fn is_of_a_release(manager: &str) -> bool {
    manager.split('/').next() == Some(MANAGER)
}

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
    /// Whether the object is a controller's, and has never been ours.
    is_foreign: bool,
}

impl Ownership {
    pub fn of(kind: &Kind, applier: &Applier, live: &Value) -> Self {
        let (ty, rivals) = (&kind.ty, applier.rivals(live));
        let managers = Managers::from_value(live.at("metadata.managedFields")).unwrap_or_default();
        let is_adopted = |entry: &Entry| {
            let name = entry.manager.as_str();
            // A release that has dropped the object leaves its fields to the one that holds it.
            let is_ours = is_of_a_release(name) && rivals.iter().all(|rival| rival != name);
            entry.subresource.is_empty() && (is_ours || INSTALLERS.contains(&name) || name == BEFORE_TRACKING)
        };
        let (mut adopted, others): (Vec<_>, Vec<_>) = managers.entries().iter().cloned().partition(is_adopted);
        let is_stale = |entry: &Entry| {
            !kind.versions.is_empty() && kind.versions.iter().all(|version| version != entry.api_version.as_str())
        };
        let has_stale = others.iter().any(is_stale);
        let others = if has_stale { moved(others, is_stale, live.text("apiVersion")) } else { others };
        // Each of our updates owns the defaults of its version, even those that the storage version then drops.
        let is_own =
            |entry: &Entry, operation| entry.manager == applier.manager.as_str() && entry.operation == operation;
        let claimed = all_of(adopted.iter().filter(|entry| is_own(entry, Operation::Apply)));
        let adds_nothing = |entry: &Entry| entry.fields.intersection(&fields_of(ty, live)).is_subset(&claimed);
        adopted.retain(|entry| !(is_own(entry, Operation::Update) && adds_nothing(entry)));
        let is_here = |entry: &Entry| live["apiVersion"] == entry.api_version.as_str();
        let mut ours = all_of(adopted.iter().filter(|entry| entry.manager != BEFORE_TRACKING));
        let is_untracked = managers.is_empty()
            || has_untrackable_set(ty, live)
            || adopted.iter().any(|entry| entry.manager == BEFORE_TRACKING);
        let recorded = live.annotation(LAST_APPLIED).and_then(|text| json::parse(text.as_bytes()).ok());
        let recorded = recorded.filter(|_| is_untracked);
        if let Some(manifest) = &recorded {
            let annotation = FieldSet::of_fields(["metadata", "annotations", LAST_APPLIED]);
            ours = ours.union(&claimed_by(ty, manifest)).union(&annotation);
        }
        let applied = match adopted.as_slice() {
            [own] if is_own(own, Operation::Apply) && is_here(own) && !has_stale => Some(ours.clone()),
            _ => None,
        };
        // Another version may have other names for the same fields.
        let is_vague = !adopted.iter().all(is_here)
            || is_untracked && recorded.is_none_or(|manifest| manifest["apiVersion"] != live["apiVersion"]);
        let is_foreign = ours.is_empty() && controller(live, &others).is_some();
        let (ours, theirs) = (with_encoded_data(ours), with_encoded_data(all_of(&others)));
        Self { ours, theirs, others, is_vague, applied, is_foreign }
    }

    /// Gives an owner to what a custom resource with no record holds beside `fields`. With none, it would pass for a
    /// default on the next run, and go.
    pub fn credit_unknown(&mut self, ty: &Type, live: &Value, fields: &FieldSet) {
        let mut content = live.clone();
        content.remove_all("", &["metadata", "status"]);
        let strays = claimed_by(ty, &content).difference(fields);
        if ty.go_name.is_empty() && !strays.is_empty() {
            self.theirs = self.theirs.union(&strays);
            self.others.push(Entry::new(UNKNOWN, Operation::Update, live.text("apiVersion"), strays));
        }
    }

    /// The managers that want their fields as they are: those that apply, and all those of a controller's object.
    pub fn appliers(&self) -> impl Iterator<Item = &Entry> {
        self.others.iter().filter(|entry| self.is_foreign || entry.operation == Operation::Apply)
    }

    /// `managedFields` in which `manager` has applied `fields`, and no installer is left.
    pub fn handed_over(&self, manager: &str, api_version: &str, fields: &FieldSet) -> Value {
        let own = Entry::new(manager, Operation::Apply, api_version, fields.clone());
        Managers::new(self.others.iter().cloned().chain([own]).collect()).to_value()
    }
}

/// The server cannot apply to an object while an entry is in a version that its CRD has lost. This moves those.
fn moved(entries: Vec<Entry>, is_stale: impl Fn(&Entry) -> bool, api_version: &str) -> Vec<Entry> {
    let (stale, mut entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_stale);
    for mut entry in stale {
        entry.api_version = api_version.into();
        let is_twin = |other: &&mut Entry| {
            (&other.manager, other.operation, &other.api_version, &other.subresource)
                == (&entry.manager, entry.operation, &entry.api_version, &entry.subresource)
        };
        match entries.iter_mut().find(is_twin) {
            Some(twin) => twin.fields = twin.fields.union(&entry.fields),
            None => entries.push(entry),
        }
    }
    entries
}

/// The one of `entries` that named the object's controller.
fn controller<'a>(live: &Value, entries: &'a [Entry]) -> Option<&'a Entry> {
    let owners = ["metadata", "ownerReferences"].map(Element::field);
    let is_controlled = live.list("metadata.ownerReferences").iter().any(|owner| owner.flag("controller"));
    entries.iter().find(|entry| is_controlled && entry.fields.at(&owners).is_some())
}

/// The manager that has made a release's object its own: by becoming its controller, by applying all of its content
/// that the release still owns, or by applying data of its own to it.
pub(super) fn successor(live: &Value) -> Option<String> {
    let managers = Managers::from_value(live.at("metadata.managedFields")).unwrap_or_default();
    let (ours, others): (Vec<_>, Vec<_>) =
        managers.entries().iter().cloned().partition(|entry| is_of_a_release(&entry.manager));
    let frame = FieldSet::of_fields(["metadata"]).union(&FieldSet::of_fields(["status"]));
    let ours = all_of(ours.iter().filter(|entry| entry.operation == Operation::Apply)).outside(&frame);
    let has_taken = |entry: &&Entry| {
        let theirs = with_encoded_data(entry.fields.outside(&frame));
        let has_data = ["data", "binaryData"].iter().any(|field| theirs.under(&Element::field(field)).is_some());
        entry.operation == Operation::Apply
            && entry.subresource.is_empty()
            && (has_data || !theirs.is_empty() && ours.is_subset(&theirs))
    };
    controller(live, &others).or_else(|| others.iter().find(has_taken)).map(|entry| entry.manager.to_string())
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
