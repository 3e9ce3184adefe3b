//! Telling the items of a list apart.

use reapply_model::is_zero;
use reapply_model::schema::{Field, ListRelation, Shape, Type};
use reapply_model::value::Value;

use crate::assert::{Segment, scalar_text};

/// How a list's items are told apart.
pub(super) enum Keys<'a> {
    /// By their place alone.
    Atomic,
    Set,
    Keyed(Keyed<'a>),
}

pub(super) struct Keyed<'a> {
    names: &'a [String],
    items: &'a Type,
    /// The one key that a strategic merge patch knows.
    merge_key: Option<&'a str>,
}

/// The value of each key, as a selector spells it.
pub(super) type Key = Vec<(String, String)>;

impl<'a> Keys<'a> {
    pub fn of(ty: Option<&'a Type>, field: Option<&'a Field>) -> Self {
        let Some(Shape::List(list)) = ty.map(|ty| &ty.shape) else { return Self::Atomic };
        let merge_key = field.filter(|field| field.patch_merge).and_then(|field| field.patch_merge_key.as_ref());
        let keyed = |names| Self::Keyed(Keyed { names, items: &list.items, merge_key: merge_key.map(String::as_str) });
        match (&list.relation, merge_key) {
            (ListRelation::Keyed(names), _) => keyed(names),
            (_, Some(name)) => keyed(std::slice::from_ref(name)),
            (ListRelation::Set, _) => Self::Set,
            (ListRelation::Atomic, _) => Self::Atomic,
        }
    }

    /// The segment that leads to `item`, which lies at `index`.
    pub fn segment(&self, index: usize, item: &Value) -> Segment {
        match self {
            Self::Keyed(keyed) => Some(keyed.key(item)).filter(|key| !key.is_empty()).map(Segment::Select),
            _ => None,
        }
        .unwrap_or(Segment::Index(index))
    }
}

impl Keyed<'_> {
    /// A key that a manifest leaves out has its default.
    pub fn key(&self, item: &Value) -> Key {
        let text = |name: &String| {
            let field = self.items.field(name);
            let default = field.and_then(|field| field.default.as_ref()).filter(|default| !is_zero(default));
            let is_built_in = !self.items.go_name.is_empty();
            match item.get(name).filter(|value| !(value.is_null() || is_built_in && *value == "")).or(default) {
                None if is_built_in && name == "protocol" => Some("TCP".to_owned()),
                value => value.and_then(scalar_text),
            }
        };
        // Releases before server-side apply know ports by their number alone.
        let protocol = "protocol".to_owned();
        let is_port = self.names.len() == 1 && !self.items.go_name.is_empty() && self.items.field(&protocol).is_some();
        let names = self.names.iter().chain(is_port.then_some(&protocol));
        names.filter_map(|name| Some((name.clone(), text(name)?))).collect()
    }

    /// The items of `list` that have `key`.
    pub fn copies<'v>(&self, list: Option<&'v Value>, key: &Key) -> Vec<&'v Value> {
        items(list).iter().filter(|item| self.key(item) == *key).collect()
    }

    /// Whether `list` has an item that a strategic merge takes for the one with `key`, though it is another.
    pub fn confuses(&self, list: &Value, key: &Key) -> bool {
        let merged_by = |key: &Key| key.iter().find(|(name, _)| Some(name.as_str()) == self.merge_key).cloned();
        let others = items(Some(list)).iter().map(|item| self.key(item)).filter(|other| other != key);
        merged_by(key).is_some_and(|ours| others.into_iter().any(|other| merged_by(&other).as_ref() == Some(&ours)))
    }
}

pub(super) fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
