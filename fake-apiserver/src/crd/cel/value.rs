//! The values that a rule works with. An object's lists and maps are read where they lie.

use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use cel::common::ast::LiteralValue;
use chrono::{DateTime, FixedOffset, TimeDelta};
use serde_json::Value;

use super::quantity::Amount;
use super::types;
use crate::crd::format;
use crate::crd::schema::{Additional, Schema};

#[derive(Clone)]
pub(super) enum Val<'a> {
    Null,
    Bool(bool),
    Int(i64),
    UInt(u64),
    Double(f64),
    Text(Text<'a>),
    Bytes(Rc<[u8]>),
    Duration(TimeDelta),
    Timestamp(DateTime<FixedOffset>),
    Type(Text<'a>),
    Optional(Option<Rc<Val<'a>>>),
    List(Rc<Vec<Val<'a>>>),
    Map(Rc<BTreeMap<Key<'a>, Val<'a>>>),
    /// A list in the object, with its schema.
    Array(&'a [Value], &'a Schema),
    /// A map or an object in the object, with its schema.
    Object(&'a serde_json::Map<String, Value>, &'a Schema),
    Url(Text<'a>),
    /// A named format, by its name.
    Format(Text<'a>),
    Quantity(Rc<Amount>),
    /// One of `kube-cel`'s own values: an address, a network or a version.
    Opaque(cel::Value),
}

/// A string that is cheap to copy.
#[derive(Clone)]
pub(super) enum Text<'a> {
    Borrowed(&'a str),
    Shared(Rc<str>),
}

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

/// The key of a map that a rule builds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key<'a> {
    Bool(bool),
    Number(i128),
    Text(std::borrow::Cow<'a, str>),
}

/// Why an expression has no value.
#[derive(Debug)]
pub(super) enum Halt {
    Error(String),
    NoOverload,
    TooCostly,
}

pub(super) type Outcome<'a> = Result<Val<'a>, Halt>;

pub(super) fn fail<T>(why: impl Into<String>) -> Result<T, Halt> {
    Err(Halt::Error(why.into()))
}

impl From<String> for Val<'_> {
    fn from(text: String) -> Self {
        Self::Text(Text::Shared(text.into()))
    }
}

impl<'a> Val<'a> {
    pub(super) fn text(text: &'a str) -> Self {
        Self::Text(Text::Borrowed(text))
    }

    pub(super) fn list(items: Vec<Self>) -> Self {
        Self::List(items.into())
    }

    pub(super) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    pub(super) fn literal(literal: &'a LiteralValue) -> Self {
        match literal {
            LiteralValue::Boolean(flag) => Self::Bool(*flag.inner()),
            LiteralValue::Bytes(bytes) => Self::Bytes(bytes.inner().into()),
            LiteralValue::Double(number) => Self::Double(*number.inner()),
            LiteralValue::Int(number) => Self::Int(*number.inner()),
            LiteralValue::Null => Self::Null,
            LiteralValue::String(text) => Self::text(text.inner()),
            LiteralValue::UInt(number) => Self::UInt(*number.inner()),
        }
    }

    /// A part of the object, typed by its schema.
    pub(super) fn of(value: &'a Value, schema: &'a Schema) -> Outcome<'a> {
        let kind = schema.kind.as_str();
        let typed = match value {
            Value::Null => schema.nullable.then_some(Self::Null),
            Value::Bool(flag) => (kind == "boolean").then_some(Self::Bool(*flag)),
            Value::Number(number) if kind == "number" => number.as_f64().map(Self::Double),
            Value::Number(number) => {
                number.as_i64().map(Self::Int).filter(|_| kind == "integer" || schema.int_or_string)
            }
            Value::String(text) if schema.int_or_string => Some(Self::text(text)),
            Value::String(text) if kind == "string" => return Self::formatted(text, &schema.format),
            Value::String(_) => None,
            Value::Array(items) => (kind == "array").then_some(Self::Array(items, schema)),
            Value::Object(members) => (kind == "object" || schema.is_resource).then_some(Self::Object(members, schema)),
        };
        typed.ok_or_else(|| {
            Halt::Error(match (value, kind) {
                (Value::Null, _) => "invalid data, got null for schema with nullable=false".to_owned(),
                _ if schema.int_or_string => {
                    "invalid data, expected XIntOrString value to be either a string or integer".to_owned()
                }
                (_, "object") => "invalid data, expected a map for the provided schema with type=object".to_owned(),
                (_, "array") => "invalid data, expected an array for the provided schema with type=array".to_owned(),
                _ => {
                    let wanted = [("integer", "int"), ("number", "float"), ("boolean", "bool")]
                        .into_iter()
                        .find(|names| names.0 == kind);
                    format!(
                        "invalid data, expected {}, got {}",
                        wanted.map_or(kind, |names| names.1),
                        crate::crd::show::go_type(value)
                    )
                }
            })
        })
    }

    fn formatted(text: &'a str, name: &str) -> Outcome<'a> {
        let parsed = match name {
            "duration" => format::duration(text).map(Self::Duration),
            "date" => format::date(text)
                .map(|date| Self::Timestamp(date.and_time(Default::default()).and_utc().fixed_offset())),
            "date-time" => DateTime::parse_from_rfc3339(text).ok().map(Self::Timestamp),
            "byte" => base64::prelude::BASE64_URL_SAFE.decode(text).ok().map(|bytes| Self::Bytes(bytes.into())),
            _ => Some(Self::text(text)),
        };
        parsed.ok_or_else(|| Halt::Error(format!("Invalid {name} formatted string {text}")))
    }

    pub(super) fn type_name(&self) -> Text<'a> {
        Text::Borrowed(match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::UInt(_) => "uint",
            Self::Double(_) => "double",
            Self::Text(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Type(_) => "type",
            Self::Url(_) => "kubernetes.URL",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Optional(_) => types::OPTIONAL,
            Self::List(_) | Self::Array(..) => "list",
            Self::Map(_) | Self::Object(..) => "map",
            Self::Opaque(cel::Value::Opaque(opaque)) => return Text::Shared(opaque.runtime_type_name().into()),
            Self::Opaque(_) => "dyn",
        })
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Array(..))
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(..))
    }

    /// Its length, in bytes for a string.
    pub(super) fn length(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.len()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(items) => Some(items.len()),
            Self::Map(entries) => Some(entries.len()),
            Self::Array(items, _) => Some(items.len()),
            Self::Object(members, _) => Some(members.len()),
            _ => None,
        }
    }

    pub(super) fn item(&self, index: usize) -> Option<Outcome<'a>> {
        match self {
            Self::List(items) => items.get(index).cloned().map(Ok),
            Self::Array(items, schema) => Some(Self::of(items.get(index)?, schema.items.as_ref()?)),
            _ => None,
        }
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Outcome<'a>> {
        (0..).map_while(|index| self.item(index))
    }

    /// A map's keys with their values, or a list's indices with their items.
    pub(super) fn entries(&self) -> Box<dyn Iterator<Item = (Self, Outcome<'a>)> + '_> {
        match self {
            Self::Map(entries) => Box::new(entries.iter().map(|(key, value)| (key.to_val(), Ok(value.clone())))),
            Self::Object(members, schema) => Box::new(
                members.iter().filter_map(|(key, value)| Some((Self::text(key), Self::of(value, schema.member(key)?)))),
            ),
            _ => Box::new((0..).map(Self::Int).zip(self.items())),
        }
    }

    /// What a map or an object holds under `name`. To a rule, an object's null field is not there.
    pub(super) fn field(&self, name: &str) -> Option<Outcome<'a>> {
        match self {
            Self::Map(entries) => entries.get(&Key::Text(name.to_owned().into())).cloned().map(Ok),
            Self::Object(members, Schema { additional: Additional::Schema(values), .. }) => {
                Some(Self::of(members.get(name)?, values))
            }
            Self::Object(members, schema) => {
                let (name, property) = types::property(schema, name)?;
                Some(Self::of(members.get(&*name).filter(|value| !value.is_null())?, property))
            }
            _ => None,
        }
    }

    pub(super) fn lookup(&self, key: &Self) -> Option<Outcome<'a>> {
        match (self, key) {
            (_, Self::Text(name)) => self.field(name),
            (Self::Map(entries), _) => entries.get(&key.to_key()?).cloned().map(Ok),
            _ => None,
        }
    }

    pub(super) fn to_key(&self) -> Option<Key<'a>> {
        Some(match self {
            Self::Bool(flag) => Key::Bool(*flag),
            Self::Int(number) => Key::Number((*number).into()),
            Self::UInt(number) => Key::Number((*number).into()),
            Self::Double(number) if number.fract() == 0.0 => Key::Number(*number as i128),
            Self::Text(Text::Borrowed(text)) => Key::Text((*text).into()),
            Self::Text(text) => Key::Text(text.to_string().into()),
            _ => return None,
        })
    }
}

impl<'a> Key<'a> {
    fn to_val(&self) -> Val<'a> {
        match self {
            Self::Bool(flag) => Val::Bool(*flag),
            Self::Number(number) => i64::try_from(*number).map_or(Val::UInt(*number as u64), Val::Int),
            Self::Text(text) => text.to_string().into(),
        }
    }
}
