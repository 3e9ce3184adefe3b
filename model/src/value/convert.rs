//! Between a value and other types.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Key, Map, Number, Text, Value};

/// What can stand in [`json!`](super::json), which only borrows it.
pub trait ToValue {
    /// A copy as JSON.
    fn to_value(&self) -> Value;
}

macro_rules! conversions {
    ($($($ty:ty),* => |$from:ident| $value:expr;)*) => {$($(
        impl From<$ty> for Value {
            fn from($from: $ty) -> Self {
                $value
            }
        }

        impl ToValue for $ty {
            fn to_value(&self) -> Value {
                self.clone().into()
            }
        }
    )*)*};
}

conversions! {
    bool => |flag| Value::Bool(flag);
    i32, i64, u8, u16, u32, u64, usize => |integer| Value::Number(integer.into());
    Number => |number| Value::Number(number);
    f64 => |float| Number::from_f64(float).map_or(Value::Null, Value::Number);
    Text => |text| Value::String(text);
    Map => |members| Value::Object(members);
}

/// These are copied into a [`Text`], so [`ToValue`] clones none of them first.
macro_rules! texts {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Value {
            fn from(text: $ty) -> Self {
                text.to_value()
            }
        }

        impl ToValue for $ty {
            fn to_value(&self) -> Value {
                Value::from(&**self)
            }
        }
    )*};
}

texts!(String, Cow<'_, str>, Key);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        // `Text::from` copies a byte at a time.
        let mut copy = Text::with_capacity(text.len());
        copy.push_str(text);
        Self::String(copy)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: ToValue> From<&[T]> for Value {
    fn from(items: &[T]) -> Self {
        items.to_value()
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

impl<K: Into<Key>, T: Into<Self>> FromIterator<(K, T)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(members: I) -> Self {
        Self::Object(members.into_iter().map(|(name, member)| (name, member.into())).collect())
    }
}

macro_rules! borrowed {
    ($([$($generics:tt)*] $ty:ty => |$from:ident| $value:expr;)*) => {$(
        impl<$($generics)*> ToValue for $ty {
            fn to_value(&self) -> Value {
                let $from = self;
                $value
            }
        }
    )*};
}

borrowed! {
    [] Value => |value| value.clone();
    [] str => |text| text.into();
    [T: ToValue + ?Sized] &T => |inner| T::to_value(inner);
    [T: ToValue] Option<T> => |inner| inner.as_ref().map(T::to_value).into();
    [T: ToValue] [T] => |items| items.iter().map(T::to_value).collect();
    [T: ToValue, const N: usize] [T; N] => |items| items[..].to_value();
    [T: ToValue] Vec<T> => |items| items[..].to_value();
    [T: ToValue] BTreeSet<T> => |items| items.iter().map(T::to_value).collect();
    [K: AsRef<str>, T: ToValue] BTreeMap<K, T> => |map| map.iter().map(|(key, item)| (key.as_ref(), item.to_value())).collect();
}

macro_rules! comparisons {
    ($($ty:ty => |$value:ident, $other:ident| $equal:expr;)*) => {$(
        impl PartialEq<$ty> for Value {
            fn eq(&self, $other: &$ty) -> bool {
                let $value = self;
                $equal
            }
        }
    )*};
}

comparisons! {
    str => |value, text| value.as_str() == Some(text);
    &str => |value, text| value == *text;
    String => |value, text| value == text.as_str();
    bool => |value, flag| value.as_bool() == Some(*flag);
    i64 => |value, integer| value.as_i64() == Some(*integer);
}

impl From<serde_json::Value> for Value {
    fn from(value: serde_json::Value) -> Self {
        match value {
            serde_json::Value::Null => Self::Null,
            serde_json::Value::Bool(flag) => flag.into(),
            serde_json::Value::Number(number) => number.into(),
            serde_json::Value::String(text) => text.into(),
            serde_json::Value::Array(items) => items.into(),
            serde_json::Value::Object(members) => members.into_iter().collect(),
        }
    }
}

impl From<&Value> for serde_json::Value {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.clone().into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => items.iter().collect(),
            Value::Object(members) => members.iter().map(|(name, member)| (name.as_str(), member)).collect(),
        }
    }
}

impl Value {
    /// What `data` is as JSON, or null if it has no such form.
    pub fn of(data: &impl Serialize) -> Self {
        serde_json::to_value(data).unwrap_or_default().into()
    }

    /// Reads it as a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_value(self.into())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(name, member)| (&**name, member))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(deserializer).map(Self::from)
    }
}
