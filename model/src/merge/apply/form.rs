//! A type as server-side apply sees it: what is owned whole, what has parts, and what identifies a part.

use crate::merge::{Element, Scalar};
use crate::schema::{Field, List, ListRelation, Shape, Special, Struct, Type};
use crate::value::{Map, Value};

#[derive(Debug, Clone, Copy)]
pub(super) enum Form<'t> {
    Boolean,
    Numeric,
    Text,
    AnyScalar,
    /// Any value, owned whole.
    Opaque,
    /// Any value: its maps have parts, and its lists do not.
    Deduced,
    List(&'t List),
    Map {
        values: &'t Type,
        atomic: bool,
    },
    Struct(&'t Struct),
}

impl<'t> Form<'t> {
    pub(super) fn of(ty: &'t Type) -> Self {
        match &ty.shape {
            Shape::Bool => Self::Boolean,
            Shape::Int32 | Shape::Int64 | Shape::Float => Self::Numeric,
            Shape::String | Shape::Bytes | Shape::Duration => Self::Text,
            Shape::Quantity | Shape::Time | Shape::MicroTime | Shape::Formatted => Self::AnyScalar,
            Shape::Special(Special::RawExtension) => Self::Opaque,
            Shape::Any | Shape::IntOrString | Shape::Special(_) => Self::Deduced,
            Shape::List(list) => Self::List(list),
            Shape::Map(map) => Self::Map { values: &map.values, atomic: map.atomic },
            Shape::Struct(declared) => Self::Struct(declared),
        }
    }

    /// Whether values of this form are owned whole, although they have parts.
    pub(super) fn is_atomic(self) -> bool {
        match self {
            Self::List(list) => matches!(list.relation, ListRelation::Atomic),
            Self::Map { atomic, .. } => atomic,
            Self::Struct(declared) => declared.atomic,
            _ => false,
        }
    }

    /// The form of what an object holds under `name`, and whether that is a declared field.
    pub(super) fn member(self, name: &str) -> Option<(Self, bool)> {
        match self {
            Self::Struct(declared) => match (declared.field(name), &declared.others) {
                (Some(field), _) => Some((Self::of(&field.ty), true)),
                (None, Some(others)) => Some((Self::of(others), false)),
                // A struct with no fields is published as a bare `type: object`, which takes anything.
                (None, None) => declared.fields().is_empty().then_some((Self::Deduced, false)),
            },
            Self::Map { values, .. } => Some((Self::of(values), false)),
            Self::Deduced => Some((self, false)),
            _ => None,
        }
    }

    /// The form of what lies under one step of a path.
    pub(super) fn under(self, element: &Element) -> Self {
        match (self, element) {
            (_, Element::Field(name)) => self.field(name),
            (Self::List(list), _) => Self::of(&list.items),
            _ => Self::Opaque,
        }
    }

    pub(super) fn field(self, name: &str) -> Self {
        self.member(name).map_or(Self::Opaque, |(form, _)| form)
    }

    /// The parts of `value` that are owned separately, if it has any.
    pub(super) fn parts<'v>(self, value: &'v Value) -> Option<Parts<'t, 'v>> {
        match (self, value) {
            _ if self.is_atomic() => None,
            (Self::Deduced | Self::Map { .. } | Self::Struct(_), Value::Object(members)) if !members.is_empty() => {
                Some(Parts::Members(members))
            }
            (Self::List(list), Value::Array(items)) if !items.is_empty() => Some(Parts::Items(list, items)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Parts<'t, 'v> {
    Members(&'v Map),
    Items(&'t List, &'v [Value]),
}

/// The value of one of an item's keys: its own, or the schema's default.
pub(super) fn key_of<'a>(list: &'a List, item: &'a Value, name: &str) -> Option<&'a Value> {
    item.get(name).or_else(|| list.items.field(name).and_then(|field: &Field| field.default.as_ref()))
}

/// What identifies an item of a set or of an associative list.
pub(super) fn identify(list: &List, item: &Value) -> Element {
    let ListRelation::Keyed(names) = &list.relation else { return Element::Value(item.into()) };
    let key = |name: &String| Some((name.into(), Scalar::from(key_of(list, item, name)?)));
    match names.as_slice() {
        [name] if let Some(only) = key(name) => Element::Key([only].into()),
        _ => Element::key(names.iter().filter_map(key).collect()),
    }
}

/// Each item with its identity, sorted by that. Duplicates keep their order.
pub(super) fn identified<'v>(list: &List, items: &'v [Value]) -> Vec<(Element, &'v Value)> {
    let mut sorted: Vec<_> = items.iter().map(|item| (identify(list, item), item)).collect();
    sorted.sort_by(|left, right| left.0.cmp(&right.0));
    sorted
}

/// The path under which managers own a place in `object`, which `steps` reaches by names (strings) and positions
/// (numbers). A place inside an atomic value is owned with that value. `None` if there is no such place.
pub fn path_to(ty: &Type, object: &Value, steps: &[Value]) -> Option<Vec<Element>> {
    let (mut form, mut value, mut path) = (Form::of(ty), object, Vec::new());
    for step in steps {
        let next = match step {
            Value::String(name) => value.get(name)?,
            _ => value.get(usize::try_from(step.as_u64()?).ok()?)?,
        };
        match form.parts(value) {
            Some(Parts::Members(_)) => path.push(Element::field(step.as_str()?)),
            Some(Parts::Items(list, _)) => path.push(identify(list, next)),
            None => form = Form::Opaque,
        }
        (form, value) = (path.last().map_or(form, |element| form.under(element)), next);
    }
    Some(path)
}
