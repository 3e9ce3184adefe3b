//! One step of a path into an object.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::go_syntax::{joined, plain_number, quote};
use crate::value::{Number, Value};

/// One step of a path. The derived order is the order in which the real server lists them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[non_exhaustive]
pub enum Element {
    /// A field of a struct, or a key of a map.
    #[display(".{_0}")]
    Field(SmolStr),
    /// The item of an associative list that has these keys, sorted by name.
    #[display("[{}]", joined(_0.iter().map(|(name, value)| format!("{name}={value}")), ","))]
    Key(Arc<[(SmolStr, Scalar)]>),
    /// An item of a set.
    #[display("[={_0}]")]
    Value(Scalar),
    /// A position in a list. Only clients write these.
    #[display("[{_0}]")]
    Index(i64),
}

impl Element {
    /// The field or map key `name`.
    pub fn field(name: &str) -> Self {
        Self::Field(name.into())
    }

    pub(in crate::merge) fn key(mut keys: Vec<(SmolStr, Scalar)>) -> Self {
        keys.sort();
        Self::Key(keys.into())
    }
}

/// A value that identifies a list item. It is cheap to clone, and ordered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scalar(Sorted);

/// Schemas allow only scalars as keys, but atomic lists and maps can reach here, and sort between booleans and null.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Sorted {
    Number(Numeric),
    Text(SmolStr),
    Bool(bool),
    List(Arc<[Scalar]>),
    Map(Arc<[(SmolStr, Scalar)]>),
    Null,
}

#[derive(Debug, Clone)]
struct Numeric(Number);

impl Ord for Numeric {
    fn cmp(&self, other: &Self) -> Ordering {
        // Floats decide first, and integers break their ties, so that the order is total beyond 2^53 too.
        let rank = |number: &Number| {
            let float = number.as_f64().unwrap_or_default() + 0.0;
            (float, number.as_i64().unwrap_or(float as i64))
        };
        let (left, right) = (rank(&self.0), rank(&other.0));
        left.0.total_cmp(&right.0).then(left.1.cmp(&right.1))
    }
}

impl PartialOrd for Numeric {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Numeric {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Numeric {}

impl From<&Value> for Scalar {
    fn from(value: &Value) -> Self {
        Self(match value {
            Value::Number(number) => Sorted::Number(Numeric(number.clone())),
            Value::String(text) => Sorted::Text(text.as_str().into()),
            Value::Bool(flag) => Sorted::Bool(*flag),
            Value::Array(items) => Sorted::List(items.iter().map(Self::from).collect()),
            Value::Object(members) => {
                Sorted::Map(members.iter().map(|(name, value)| (name.clone(), value.into())).collect())
            }
            Value::Null => Sorted::Null,
        })
    }
}

impl Scalar {
    /// The value as JSON.
    pub fn to_value(&self) -> Value {
        match &self.0 {
            Sorted::Number(number) => number.0.clone().into(),
            Sorted::Text(text) => text.as_str().into(),
            Sorted::Bool(flag) => (*flag).into(),
            Sorted::List(items) => items.iter().map(Self::to_value).collect(),
            Sorted::Map(members) => members.iter().map(|(name, value)| (name.as_str(), value.to_value())).collect(),
            Sorted::Null => Value::Null,
        }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Sorted::Text(text) = &self.0 { Some(text) } else { None }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Sorted::Number(number) => f.write_str(&plain_number(&number.0)),
            Sorted::Text(text) => f.write_str(&quote(text)),
            Sorted::Bool(flag) => flag.fmt(f),
            Sorted::List(items) => write!(f, "[{}]", joined(items.iter().map(Self::to_string), ",")),
            Sorted::Map(members) => members.iter().try_for_each(|(name, value)| write!(f, "{name}={value}")),
            Sorted::Null => f.write_str("null"),
        }
    }
}
