//! A column of `kubectl get` together with the way to fill it.

use itertools::Itertools;
use reapply_model::value::{Map, Value};

use crate::crd;
use crate::kinds::Api;
use crate::rules::selector::Selector;
use crate::rules::table::{self, ColumnDefinition};
use crate::rules::{Edit, Feature, members};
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
    /// A map of labels, or `<none>`.
    Labels(&'static str),
    From(fn(&Value) -> String),
    Versioned(fn(&Value, Api, i64) -> Value),
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    name: &'static str,
    kind: &'static str,
    format: &'static str,
    priority: i64,
    since: Option<Feature>,
    before: Option<Feature>,
    cell: Cell,
}

pub(super) const NAME: Column = column("Name", Cell::Text("metadata.name")).named();
pub(super) const AGE: Column = column("Age", Cell::Age("metadata.creationTimestamp"));
pub(super) const NONE: &str = "<none>";

/// A column that is declared to hold strings, as many that hold numbers are.
pub(super) const fn column(name: &'static str, cell: Cell) -> Column {
    Column { name, kind: "string", format: "", priority: 0, since: None, before: None, cell }
}

impl Column {
    pub(super) const fn of(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    pub(super) const fn named(self) -> Self {
        Self { format: "name", ..self }
    }

    pub(super) const fn wide(self) -> Self {
        Self { priority: 1, ..self }
    }

    pub(super) const fn since(self, feature: Feature) -> Self {
        Self { since: Some(feature), ..self }
    }

    pub(super) const fn before(self, feature: Feature) -> Self {
        Self { before: Some(feature), ..self }
    }

    fn is_in(&self, release: Release) -> bool {
        self.since.is_none_or(|feature| release.has(feature))
            && self.before.is_none_or(|feature| release.lacks(feature))
    }

    #[cfg(test)]
    pub(super) fn path(&self) -> Option<&'static str> {
        use Cell::*;
        match self.cell {
            Text(path) | Or(path, _) | Number(path) | Flag(path) | Count(path) | Age(path) | Labels(path) => Some(path),
            From(_) | Versioned(_) => None,
        }
    }

    fn definition(&self) -> ColumnDefinition {
        let (name, kind, format) = (self.name.into(), self.kind.into(), self.format.into());
        ColumnDefinition { name, kind, format, description: String::new(), priority: self.priority }
    }

    fn cell(&self, object: &Value, api: Api, now: i64) -> Value {
        match self.cell {
            Cell::Text(path) => object.text(path).into(),
            Cell::Or(path, otherwise) if !object.has(path) => otherwise.into(),
            Cell::Or(path, _) => object.at(path).clone(),
            Cell::Number(path) => object.int(path).unwrap_or_default().into(),
            Cell::Flag(path) => object.flag(path).into(),
            Cell::Count(path) => count(object.at(path)).into(),
            Cell::Age(path) => table::age(object.text(path), now).into(),
            Cell::Labels(path) => or(pairs(object.at(path)), NONE).into(),
            Cell::From(cell) => cell(object).into(),
            Cell::Versioned(cell) => cell(object, api, now),
        }
    }
}

impl Api<'_> {
    fn own_columns(self) -> impl Iterator<Item = &'static Column> {
        const PLAIN: &[Column] = &[NAME, column("Created At", Cell::Text("metadata.creationTimestamp")).of("date")];
        let (columns, release) = (self.kind.columns, self.release);
        let columns = if columns.iter().any(|column| column.is_in(release)) { columns } else { PLAIN };
        columns.iter().filter(move |column| column.is_in(release))
    }

    /// The kind's columns, then those that a definition adds.
    pub(crate) fn columns(self) -> Vec<ColumnDefinition> {
        let added = self.custom.into_iter().flat_map(crd::Version::table_columns);
        self.own_columns().map(Column::definition).chain(added).collect()
    }

    /// A cell for each column. `now` is in Unix seconds.
    pub(crate) fn cells(self, object: &Value, now: i64) -> Vec<Value> {
        let added = self.custom.into_iter().flat_map(|custom| custom.table_cells(object, now));
        self.own_columns().map(|column| column.cell(object, self, now)).chain(added).collect()
    }
}

pub(super) fn count(collection: &Value) -> usize {
    collection.as_object().map_or(collection.list("").len(), Map::len)
}

/// A string without its quotes, or a number.
pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn or(text: String, otherwise: &str) -> String {
    if text.is_empty() { otherwise.to_owned() } else { text }
}

pub(super) fn commas(items: impl IntoIterator<Item: std::fmt::Display>) -> String {
    items.into_iter().join(",")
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

/// `a=b,c=d`.
pub(super) fn pairs(labels: &Value) -> String {
    commas(members(labels).map(|(key, value)| format!("{key}={}", value.text(""))))
}
