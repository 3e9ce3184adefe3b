//! A column of `kubectl get` together with the way to fill it.

use serde_json::Value;

use crate::rules::selector::Selector;
use crate::rules::{Api, Column, Edit, table};
use crate::schema::Release;

/// Where a cell comes from. Texts are dotted paths.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    Text(&'static str),
    /// The text or number at the path, or else the second text.
    Or(&'static str, &'static str),
    Number(&'static str),
    Flag(&'static str),
    /// The length of a list or map.
    Count(&'static str),
    Age(&'static str),
    From(fn(&Value) -> String),
    Versioned(fn(&Value, Api, i64) -> Value),
}

#[derive(Clone, Copy)]
pub(super) struct Printed {
    name: &'static str,
    kind: &'static str,
    format: &'static str,
    priority: i64,
    since: u16,
    before: u16,
    cell: Cell,
}

pub(super) const NAME: Printed = column("Name", Cell::Text("metadata.name")).named();
pub(super) const AGE: Printed = column("Age", Cell::Age("metadata.creationTimestamp"));
pub(super) const NONE: &str = "<none>";

/// A column that is declared to hold strings, as many that hold numbers are.
pub(super) const fn column(name: &'static str, cell: Cell) -> Printed {
    Printed { name, kind: "string", format: "", priority: 0, since: 0, before: u16::MAX, cell }
}

impl Printed {
    pub(super) const fn of(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    pub(super) const fn named(self) -> Self {
        Self { format: "name", ..self }
    }

    pub(super) const fn wide(self) -> Self {
        Self { priority: 1, ..self }
    }

    pub(super) const fn since(self, since: u16) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn before(self, before: u16) -> Self {
        Self { before, ..self }
    }

    pub(super) fn is_in(&self, release: Release) -> bool {
        release.since(self.since) && release.before(self.before)
    }

    pub(super) fn column(&self) -> Column {
        Column { format: self.format.to_owned(), priority: self.priority, ..table::column(self.name, self.kind) }
    }

    pub(super) fn cell(&self, object: &Value, api: Api, now: i64) -> Value {
        match self.cell {
            Cell::Text(path) => object.text(path).into(),
            Cell::Or(path, otherwise) if !object.has(path) => otherwise.into(),
            Cell::Or(path, _) => object.at(path).clone(),
            Cell::Number(path) => object.int(path).unwrap_or_default().into(),
            Cell::Flag(path) => object.flag(path).into(),
            Cell::Count(path) => count(object.at(path)).into(),
            Cell::Age(path) => table::age(object.text(path), now).into(),
            Cell::From(cell) => cell(object).into(),
            Cell::Versioned(cell) => cell(object, api, now),
        }
    }
}

pub(super) fn count(collection: &Value) -> usize {
    collection.as_object().map_or(collection.list("").len(), serde_json::Map::len)
}

/// A string without its quotes, or a number.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn or(text: String, otherwise: &str) -> String {
    if text.is_empty() { otherwise.to_owned() } else { text }
}

pub(super) fn commas<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(",")
}

/// The first three items, and how many more there are.
pub(super) fn first_few(items: &[String]) -> String {
    match items.split_at_checked(3) {
        Some((first, rest)) if !rest.is_empty() => format!("{} + {} more...", first.join(","), rest.len()),
        _ => items.join(","),
    }
}

pub(super) fn selector(selector: &Value) -> String {
    or(Selector::of(selector).to_string(), NONE)
}

/// The condition of type `name`.
pub(super) fn condition<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.list("status.conditions").iter().find(|condition| condition["type"] == name)
}
