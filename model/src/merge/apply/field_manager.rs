//! Who owns what after a write, and what an apply makes of the object.

use std::sync::LazyLock;

use smol_str::SmolStr;

use super::changes::{Changes, rewritten};
use super::conform::Duplicates;
use super::form::Form;
use super::mention::{coarsened, mentioned, refined};
use super::overlay::overlay;
use super::vetting::group_version_kind;
use super::{Versions, ancient, conflict, last_applied};
use crate::Edit;
use crate::codec::typed::Unwritten;
use crate::is_zero;
use crate::merge::equality::same;
use crate::merge::{Entry, FieldSet, Managers, Operation};
use crate::schema::{Feature, Release, Type};
use crate::status::Status;
use crate::value::Value;

/// The fields that identify an object or that the server keeps. Nobody owns them.
static BOOKKEEPING: LazyLock<FieldSet> = LazyLock::new(|| {
    let metadata =
        ["name", "namespace", "creationTimestamp", "selfLink", "uid", "clusterName", "generation", "resourceVersion"];
    let top = ["apiVersion", "kind", "metadata"].map(|name| FieldSet::of_fields([name]));
    let paths = metadata.map(|name| FieldSet::of_fields(["metadata", name]));
    top.iter().chain(&paths).fold(FieldSet::EMPTY, |all, path| all.union(path))
});

/// One write's view of ownership. Objects are in `api_version`, and carry no `managedFields`.
pub struct FieldManager<'a> {
    /// The types of the kind, and the conversions between them.
    pub versions: &'a dyn Versions,
    /// The version that the request uses.
    pub api_version: &'a str,
    /// The kind that is written.
    pub kind: &'a str,
    /// The subresource that is written, or `""`.
    pub subresource: &'a str,
    /// The time of the write, as managedFields shows it.
    pub now: &'a str,
    /// The release to behave as.
    pub release: Release,
    /// The kind's zero object, which stands in for the live one on a create.
    pub empty: &'a Value,
    /// What the new object of an update holds beyond its JSON.
    pub unwritten: &'a Unwritten,
    /// The stored object and its owners, unless this is a create.
    pub live: Option<(&'a Value, &'a Managers)>,
    /// Who writes.
    pub manager: &'a str,
}

struct Applied {
    object: Value,
    own: Entry,
    /// The entries that lost fields to it, with those fields alone.
    conflicts: Vec<Entry>,
}

impl FieldManager<'_> {
    /// The owners after a create, update or patch. `sent` is the `metadata.managedFields` of the new object.
    ///
    /// An object with no managers stays that way. A write that cannot be tracked succeeds, and leaves it with none.
    pub fn update(&self, new: &Value, sent: Option<&Value>) -> Managers {
        let (live, managers) = self.live.unzip();
        let sent = sent.or(self.unwritten.0["metadata"].get("managedFields"));
        let mut entries = match sent.filter(|_| self.subresource.is_empty()) {
            Some(sent) if asks_for_reset(sent) => Vec::new(),
            sent => sent.and_then(Managers::from_value).as_ref().or(managers).map_or(Vec::new(), Managers::distinct),
        };
        if entries.is_empty() && live.is_some() {
            return Managers::default();
        }
        if self.track(&mut entries, live.unwrap_or(self.empty), new, self.manager).is_err() {
            return Managers::default();
        }
        Managers::new(entries)
    }

    /// The object, before defaults, and its owners after the manager applies `config`.
    pub fn apply(&self, mut config: Value, force: bool) -> Result<(Value, Managers), Status> {
        self.check_kind(&config)?;
        let (live, managers) = self.live.unzip();
        let mut entries = managers.map_or(Vec::new(), Managers::distinct);
        if let Some(live) = live.filter(|_| entries.is_empty()) {
            self.track(&mut entries, self.empty, live, "before-first-apply").map_err(|cause| {
                Status::unexplained(format!("failed to create manager for existing fields: {cause}"))
            })?;
        }
        if config.remove_at("metadata.managedFields").is_some_and(|sent| sent.is_array()) {
            return Err(Status::bad_request("metadata.managedFields must be nil"));
        }
        let live = live.unwrap_or(self.empty);
        let ty = self.own_type().map_err(Status::unexplained)?;
        let from_kubectl = self.manager == last_applied::KUBECTL;
        let annotated = from_kubectl && [live, &config].into_iter().any(|object| last_applied::of(object).is_some());
        let as_sent = annotated.then(|| config.clone());

        let Applied { mut object, own, mut conflicts } =
            self.force(&ty, live, config, &mut entries).map_err(Status::unexplained)?;
        if !force && !conflicts.is_empty() {
            let excused = from_kubectl.then(|| self.applied_client_side(&ty, live)).flatten().unwrap_or_default();
            conflicts.iter_mut().for_each(|entry| entry.fields = entry.fields.difference(&excused));
            conflicts.retain(|entry| !entry.fields.is_empty());
            if !conflicts.is_empty() {
                return Err(conflict::refusal(&conflicts));
            }
        }
        if let Some(as_sent) = as_sent {
            last_applied::refresh(&mut object, as_sent);
        }
        entries.extend(Some(own).filter(|own| !own.fields.is_empty()));
        Ok((object, Managers::new(entries)))
    }

    /// Applies `config` whatever the conflicts, and leaves in `entries` what the other managers keep.
    fn force(&self, ty: &Type, live: &Value, config: Value, entries: &mut Vec<Entry>) -> Result<Applied, String> {
        self.check(ty, &config, Duplicates::Refused, "patch")?;
        self.check(ty, live, Duplicates::Tolerated, "live")?;
        self.follow_schema(entries, live)?;
        let applied = mentioned(Form::of(ty), &config).outside(&self.unowned(self.api_version));
        let mut own = self.entry(self.manager, Operation::Apply, applied);
        let previous = take(entries, &own);
        let claimed = own.fields.difference(&BOOKKEEPING);
        // The revisions of an object share one set for as long as they can.
        let same_claim = previous.as_ref().map(|previous| previous.fields.clone()).filter(|fields| *fields == claimed);

        let mut object = config;
        overlay(Form::of(ty), live, &mut object, self.release);
        if let Some(previous) = &previous {
            let one_version = entries.iter().chain([previous]).all(|entry| entry.api_version == self.api_version);
            if !(one_version && (same_claim.is_some() || previous.fields.is_subset(&own.fields))) {
                let all = [entries.as_slice(), std::slice::from_ref(&own)].concat();
                object =
                    self.prune(object, previous, &all).map_err(|cause| format!("failed to prune fields: {cause}"))?;
            }
        }
        let mut conflicts = Vec::new();
        if !entries.is_empty() {
            conflicts = self.dispossess(entries, &self.changes(ty, self.api_version, live, &object)?, live, &object)?;
        }

        let changed = !same(live, &object) || (self.release.lacks(Feature::NoOpApplyKeepsTime) && same_claim.is_none());
        own.fields = same_claim.unwrap_or(claimed);
        own.time = if changed { self.now.into() } else { previous.map(|previous| previous.time).unwrap_or_default() };
        Ok(Applied { object, own, conflicts })
    }

    /// Gives `manager` the fields in which `new` differs from `live`.
    fn track(&self, entries: &mut Vec<Entry>, live: &Value, new: &Value, manager: &str) -> Result<(), String> {
        let ty = self.own_type()?;
        self.check_tracked(&ty, new, "new")?;
        self.check_tracked(&ty, live, "live")?;
        self.follow_schema(entries, live)?;
        let mut changes = self.changes(&ty, self.api_version, live, new)?;
        if !self.unwritten.0.is_null() {
            let fields = rewritten(Form::of(&ty), new, &self.unwritten.0);
            changes.written = changes.written.union(&fields.outside(&self.unowned(self.api_version)));
        }
        self.dispossess(entries, &changes, live, new)?;
        let mut own = self.entry(manager, Operation::Update, changes.written.difference(&BOOKKEEPING));
        if !own.fields.is_empty() {
            own.time = self.now.into();
            if let Some(previous) = take(entries, &own) {
                own.fields = own.fields.union(&previous.fields);
            }
            entries.push(own);
        }
        ancient::cap(entries);
        Ok(())
    }

    /// Takes what changed from its owners, each in its own version. Gives the entries that lost fields to a write, as
    /// opposed to a removal, with those fields alone.
    fn dispossess(
        &self,
        entries: &mut Vec<Entry>,
        changes: &Changes,
        old: &Value,
        new: &Value,
    ) -> Result<Vec<Entry>, String> {
        let mut by_version: Vec<(SmolStr, Changes)> = vec![(self.api_version.into(), changes.clone())];
        let mut conflicts = Vec::new();
        for entry in entries.iter_mut() {
            let version = &entry.api_version;
            let changes = match by_version.iter().find(|(known, _)| known == version) {
                Some((_, changes)) => changes.clone(),
                None => {
                    let Some(ty) = self.versions.type_of(version) else { continue };
                    let changes = self.changes(&ty, version, old, new)?;
                    by_version.push((version.clone(), changes.clone()));
                    changes
                }
            };
            let overwritten = entry.fields.intersection(&changes.written);
            entry.fields = entry.fields.difference(&overwritten).difference(&changes.removed);
            if !overwritten.is_empty() {
                conflicts.push(Entry { fields: overwritten, ..entry.clone() });
            }
        }
        entries.retain(|entry| !entry.fields.is_empty());
        Ok(conflicts)
    }

    fn changes(&self, ty: &Type, version: &str, old: &Value, new: &Value) -> Result<Changes, String> {
        let convert = |object, which: &str| {
            self.convert(object, self.api_version, version, ty)
                .map_err(|cause| format!("failed to convert {which} object: {cause}"))
        };
        let (old, new) = (convert(old, "old")?, convert(new, "new")?);
        Ok(Changes::between(Form::of(ty), &old, &new).outside(&self.unowned(version)))
    }

    /// Forgets the managers of versions that are gone, and widens ownership where a type has become atomic.
    fn follow_schema(&self, entries: &mut Vec<Entry>, live: &Value) -> Result<(), String> {
        let mut convertible = Vec::new();
        for mut entry in std::mem::take(entries) {
            let Some(ty) = self.versions.type_of(&entry.api_version) else { continue };
            if entry.api_version != self.api_version && !convertible.contains(&entry.api_version) {
                self.convert(live, self.api_version, &entry.api_version, &ty)?;
                convertible.push(entry.api_version.clone());
            }
            if let Some(coarser) = coarsened(Form::of(&ty), &entry.fields) {
                entry.fields = coarser.with_member(false);
            }
            if self.release.lacks(Feature::ApplyKeepsEmptyStructs) {
                let live = self.convert(live, self.api_version, &entry.api_version, &ty)?;
                entry.fields = refined(Form::of(&ty), &entry.fields, &mentioned(Form::of(&ty), &live));
            }
            entries.push(entry);
        }
        Ok(())
    }

    fn entry(&self, manager: &str, operation: Operation, fields: FieldSet) -> Entry {
        let manager = if manager.is_empty() { "unknown" } else { manager };
        let subresource = if self.release.has(Feature::SubresourceInManagedFields) { self.subresource } else { "" };
        Entry {
            subresource: subresource.into(),
            ..Entry::new(manager, operation, self.api_version, fields.with_member(false))
        }
    }

    fn own_type(&self) -> Result<Type, String> {
        let unknown = || format!("no corresponding type for {}", group_version_kind(self.api_version, self.kind));
        self.versions.type_of(self.api_version).ok_or_else(unknown)
    }
}

/// An empty list, or a list of one empty entry.
fn asks_for_reset(sent: &Value) -> bool {
    match sent.as_array().map(Vec::as_slice) {
        Some([] | [Value::Null]) => true,
        Some([Value::Object(entry)]) => entry.values().all(|value| !value.is_object() && is_zero(value)),
        _ => false,
    }
}

/// Removes and gives the entry that `like` would replace.
fn take(entries: &mut Vec<Entry>, like: &Entry) -> Option<Entry> {
    Some(entries.remove(entries.iter().position(|entry| entry.identity() == like.identity())?))
}
