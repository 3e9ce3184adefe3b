//! The values that a rule works with. An object's lists and maps are read where they lie.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::rc::Rc;

use base64::Engine;
use chrono::{DateTime, FixedOffset, TimeDelta};
use reapply_model::value::{Map, Value};

use super::authorizer::{AUTHORIZER, Question, RESOURCE_CHECK};
use super::checker::VARIABLES;
use super::quantity::Amount;
use super::syntax::Literal;
use super::types;
use super::versions::Version;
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
    Object(&'a Map, &'a Schema),
    /// A list in an object that is seen without a schema, as policies see them.
    Items(&'a [Value]),
    Members(&'a Map),
    Url(Text<'a>),
    /// A named format, by its name.
    Format(Text<'a>),
    Quantity(Rc<Amount>),
    Address(IpAddr),
    Network(IpAddr, u8),
    Version(Rc<Version>),
    /// A question to the authorizer, with the name of the type that it has so far.
    Question(&'static str, Rc<Question>),
    /// Whether the authorizer allows it, and why.
    Decision(bool, Text<'a>),
    /// A policy's `variables`, which the evaluator works out as they are read.
    Variables,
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
#[derive(Debug, Clone)]
pub(super) enum Halt {
    Error(String),
    NoOverload,
    TooCostly,
}

impl Halt {
    pub(super) fn message(self) -> String {
        match self {
            Self::Error(why) => why,
            Self::NoOverload => "no such overload".to_owned(),
            Self::TooCostly => "operation cancelled: actual cost limit exceeded".to_owned(),
        }
    }

    /// The same, in a form to which no caller adds the function's name.
    pub(super) fn spelled_out(self) -> Self {
        if let Self::NoOverload = self { Self::Error(self.message()) } else { self }
    }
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

    pub(super) fn literal(literal: &'a Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(flag) => Self::Bool(*flag),
            Literal::Int(number) => Self::Int(*number),
            Literal::UInt(number) => Self::UInt(*number),
            Literal::Double(number) => Self::Double(*number),
            Literal::Text(text) => Self::text(text),
            Literal::Bytes(bytes) => Self::Bytes(bytes.as_slice().into()),
        }
    }

    /// JSON as it is, with no schema.
    pub(super) fn plain(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => {
                number.as_i64().map_or_else(|| Self::Double(number.as_f64().unwrap_or_default()), Self::Int)
            }
            Value::String(text) => Self::text(text),
            Value::Array(items) => Self::Items(items),
            Value::Object(members) => Self::Members(members),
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

    pub(super) fn type_name(&self) -> &'static str {
        match self {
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
            Self::List(_) | Self::Array(..) | Self::Items(_) => "list",
            Self::Map(_) | Self::Object(..) | Self::Members(_) => "map",
            Self::Address(_) => "net.IP",
            Self::Network(..) => "net.CIDR",
            Self::Version(_) => "kubernetes.Semver",
            Self::Question(stage, _) => stage,
            Self::Decision(..) => "kubernetes.authorization.Decision",
            Self::Variables => VARIABLES,
        }
    }

    /// The type that holds it on the real server, which a few errors name.
    pub(super) fn go_type(&self) -> &'static str {
        match self {
            Self::Null => "types.Null",
            Self::Bool(_) => "types.Bool",
            Self::Int(_) => "types.Int",
            Self::UInt(_) => "types.Uint",
            Self::Double(_) => "types.Double",
            Self::Text(_) => "types.String",
            Self::Bytes(_) => "types.Bytes",
            Self::Duration(_) => "types.Duration",
            Self::Timestamp(_) => "types.Timestamp",
            Self::Optional(_) => "*types.Optional",
            Self::Type(_) => "*types.Type",
            _ if self.is_list() => "*types.baseList",
            _ => "*types.baseMap",
        }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Array(..) | Self::Items(_))
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(..) | Self::Members(_))
    }

    pub(super) fn is_zero(&self) -> bool {
        match self {
            Self::Null | Self::Bool(false) | Self::Int(0) | Self::UInt(0) | Self::Double(0.0) => true,
            Self::Duration(span) => span.is_zero(),
            Self::Timestamp(time) => DateTime::parse_from_rfc3339("0001-01-01T00:00:00Z") == Ok(*time),
            // The real server does not ask the lists and maps of a custom resource.
            Self::Array(..) | Self::Object(..) => false,
            _ => self.length() == Some(0),
        }
    }

    /// Whether the real server hands it any call that it has no overload for, which then fails without a name.
    pub(super) fn takes_any_call(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Duration(_) | Self::Timestamp(_))
    }

    /// Its length, in bytes for a string.
    pub(super) fn length(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.len()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(items) => Some(items.len()),
            Self::Map(entries) => Some(entries.len()),
            Self::Array(items, _) | Self::Items(items) => Some(items.len()),
            Self::Object(members, _) | Self::Members(members) => Some(members.len()),
            _ => None,
        }
    }

    pub(super) fn item(&self, index: usize) -> Option<Outcome<'a>> {
        match self {
            Self::List(items) => items.get(index).cloned().map(Ok),
            Self::Items(items) => Some(Ok(Self::plain(items.get(index)?))),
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
            Self::Members(members) => {
                Box::new(members.iter().map(|(key, value)| (Self::text(key), Ok(Self::plain(value)))))
            }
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
            Self::Members(members) => Some(Ok(Self::plain(members.get(name)?))),
            Self::Question(AUTHORIZER, asked) => Some(Ok(Self::Question(RESOURCE_CHECK, asked.clone()))),
            Self::Object(members, Schema { additional: Additional::Schema(values), .. }) => {
                Some(Self::of(members.get(name)?, values))
            }
            Self::Object(members, schema) => {
                let (name, property) = types::property(schema, name)?;
                Some(Self::of(members.get(&name).filter(|value| !value.is_null())?, property))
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
