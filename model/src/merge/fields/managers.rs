//! `metadata.managedFields`.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{Element, FieldSet};
use crate::codec::json::write_string;
use crate::value::{Map, Value};

/// How a manager came to own its fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Operation {
    /// Server-side apply.
    Apply,
    /// Any other write.
    Update,
}

impl Operation {
    /// Its name in `managedFields`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Apply => "Apply",
            Self::Update => "Update",
        }
    }
}

/// One entry of `managedFields`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The manager's name.
    pub manager: SmolStr,
    /// How it wrote.
    pub operation: Operation,
    /// The version that `fields` is expressed in.
    pub api_version: SmolStr,
    /// When it last changed the object, in RFC 3339; empty if it never has.
    pub time: SmolStr,
    /// The subresource that it wrote through, or empty.
    pub subresource: SmolStr,
    /// What it owns.
    pub fields: FieldSet,
}

impl Entry {
    /// An entry for the main resource, with no time.
    pub fn new(manager: &str, operation: Operation, api_version: &str, fields: FieldSet) -> Self {
        let (time, subresource) = Default::default();
        Self { manager: manager.into(), operation, api_version: api_version.into(), time, subresource, fields }
    }

    /// What tells entries apart: an updater has one for each version, and an applier one in all.
    /// It sorts as conflicts list managers: a subresource's entry comes before the main one.
    pub(in crate::merge) fn identity(&self) -> (&str, Operation, &str, bool, &str) {
        let version = if self.operation == Operation::Update { &self.api_version } else { "" };
        (&self.manager, self.operation, version, self.subresource.is_empty(), &self.subresource)
    }

    fn from_value(entry: &Value) -> Option<Self> {
        let text = |name: &str| entry.get(name).and_then(Value::as_str).unwrap_or_default();
        let operation =
            [Operation::Apply, Operation::Update].into_iter().find(|known| known.name() == text("operation"))?;
        if text("apiVersion").is_empty() || text("fieldsType") != "FieldsV1" {
            return None;
        }
        let fields = entry.get("fieldsV1").map_or(Some(FieldSet::EMPTY), FieldSet::from_value)?;
        let entry = Self::new(text("manager"), operation, text("apiVersion"), fields);
        Some(Self { time: text("time").into(), subresource: text("subresource").into(), ..entry })
    }

    /// The members that the real server writes before `fieldsV1`.
    fn heading(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("manager", self.manager.as_str()),
            ("operation", self.operation.name()),
            ("apiVersion", &self.api_version),
            ("time", &self.time),
            ("fieldsType", "FieldsV1"),
        ];
        all.into_iter().filter(|(_, text)| !text.is_empty())
    }

    fn to_value(&self) -> Value {
        let mut entry: Map = self.heading().map(|(name, text)| (name.to_owned(), text.into())).collect();
        entry.insert("fieldsV1", self.fields.to_value());
        if !self.subresource.is_empty() {
            entry.insert("subresource", self.subresource.as_str().into());
        }
        entry.into()
    }

    fn write_json(&self, out: &mut Vec<u8>) {
        out.push(b'{');
        for (name, text) in self.heading() {
            write_string(name, out);
            out.push(b':');
            write_string(text, out);
            out.push(b',');
        }
        out.extend_from_slice(br#""fieldsV1":"#);
        self.fields.write_json(out);
        if !self.subresource.is_empty() {
            out.extend_from_slice(br#","subresource":"#);
            write_string(&self.subresource, out);
        }
        out.push(b'}');
    }
}

/// Who owns which fields of one object. Cloning is cheap.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Managers(Arc<[Entry]>);

impl Managers {
    /// These entries, in the real server's order: appliers first, then by time and name.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        fn rank(entry: &Entry) -> (Operation, [&str; 4]) {
            (entry.operation, [&entry.time, &entry.manager, &entry.api_version, &entry.subresource])
        }
        entries.sort_by(|left, right| rank(left).cmp(&rank(right)));
        Self(entries.into())
    }

    /// Reads a `managedFields` list, and keeps its order. `None` if the real server could not use it.
    pub fn from_value(list: &Value) -> Option<Self> {
        list.as_array()?.iter().map(Entry::from_value).collect::<Option<_>>().map(Self)
    }

    /// The entries, in order.
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// The entries to work on: of several with one identity, the last counts.
    pub(in crate::merge) fn distinct(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.0.iter().rev().cloned().collect();
        entries.sort_by(|left, right| left.identity().cmp(&right.identity()));
        entries.dedup_by(|earlier, later| earlier.identity() == later.identity());
        entries
    }

    /// Whether nobody owns anything, so that the object is not tracked.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries that own `path` or something below it. [`path_to`](crate::merge::path_to) makes such a path.
    pub fn owners<'a>(&'a self, path: &'a [Element]) -> impl Iterator<Item = &'a Entry> {
        self.0.iter().filter(|entry| entry.fields.at(path).is_some())
    }

    /// The `managedFields` list.
    pub fn to_value(&self) -> Value {
        self.0.iter().map(Entry::to_value).collect()
    }

    /// Appends the `managedFields` list as the real server writes it for a built-in kind.
    pub fn write_json(&self, out: &mut Vec<u8>) {
        crate::codec::json::write_list(&self.0, out, Entry::write_json);
    }

    /// Whether both list the same entries in the same order, whatever their times.
    pub fn same_but_for_times(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(other.0.iter()).all(|(left, right)| {
                left.identity() == right.identity()
                    && left.api_version == right.api_version
                    && left.fields == right.fields
            })
    }
}
