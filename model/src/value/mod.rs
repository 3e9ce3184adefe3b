//! A JSON value that is cheap to copy.
//!
//! A write copies its object several times, and a trial copies a whole release. So copies share their maps and strings
//! until one changes, and a map is one small allocation, where a `serde_json` map takes 632 bytes for its first member.
//! The methods have `serde_json`'s names, and the public API of the other crates converts to its type.

mod convert;
mod literal;
mod map;

use std::{fmt, ops};

/// A string. Up to 15 bytes need no allocation.
pub use ecow::EcoString as Text;
pub use serde_json::Number;
/// A member's name. Up to 23 bytes need no allocation.
pub use smol_str::SmolStr as Key;

pub use self::convert::ToValue;
pub use self::map::Map;
pub use crate::json_literal as json;

/// Any JSON.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are JSON's own")]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Vec<Value>),
    Object(Map),
}

/// Declares `is_x` and `as_x` for each sort of value.
macro_rules! sorts {
    ($($is:ident, $as:ident -> $ty:ty { $pattern:pat => $held:expr })*) => {$(
        /// What it holds, if it is of this sort.
        #[inline]
        pub fn $as(&self) -> Option<$ty> {
            if let $pattern = self { $held } else { None }
        }

        /// Whether it is of this sort.
        #[inline]
        pub fn $is(&self) -> bool {
            self.$as().is_some()
        }
    )*};
}

impl Value {
    sorts! {
        is_boolean, as_bool -> bool { Self::Bool(flag) => Some(*flag) }
        is_number, as_f64 -> f64 { Self::Number(number) => number.as_f64() }
        is_i64, as_i64 -> i64 { Self::Number(number) => number.as_i64() }
        is_u64, as_u64 -> u64 { Self::Number(number) => number.as_u64() }
        is_string, as_str -> &str { Self::String(text) => Some(text) }
        is_array, as_array -> &Vec<Self> { Self::Array(items) => Some(items) }
        is_object, as_object -> &Map { Self::Object(members) => Some(members) }
    }

    /// Whether it is null.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether it is a number that was not written as an integer.
    pub fn is_f64(&self) -> bool {
        matches!(self, Self::Number(number) if number.is_f64())
    }

    /// A list's items.
    #[inline]
    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// An object's members.
    #[inline]
    pub fn as_object_mut(&mut self) -> Option<&mut Map> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// A member or an item.
    pub fn get(&self, part: impl Part) -> Option<&Self> {
        match part.name_or_index() {
            Ok(name) => self.as_object()?.get(name),
            Err(index) => self.as_array()?.get(index),
        }
    }

    /// An object's members, or none.
    #[inline]
    pub fn members(&self) -> map::Iter<'_> {
        self.as_object().map_or_else(Default::default, Map::iter)
    }

    /// An object's members, or none.
    pub fn members_mut(&mut self) -> map::IterMut<'_> {
        self.as_object_mut().map_or_else(Default::default, Map::iter_mut)
    }

    /// What lies directly in a list or an object.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.as_array().into_iter().flatten().chain(self.members().map(|(_, member)| member))
    }

    /// What lies directly in a list or an object.
    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (items, members) = match self {
            Self::Array(items) => (items.iter_mut(), Default::default()),
            other => (Default::default(), other.members_mut()),
        };
        items.chain(members.map(|(_, member)| member))
    }

    /// A member or an item.
    pub fn get_mut(&mut self, part: impl Part) -> Option<&mut Self> {
        match part.name_or_index() {
            Ok(name) => self.as_object_mut()?.get_mut(name),
            Err(index) => self.as_array_mut()?.get_mut(index),
        }
    }

    /// What a JSON pointer, such as `/spec/ports/0`, points at.
    pub fn pointer(&self, pointer: &str) -> Option<&Self> {
        pointer_steps(pointer).try_fold(self, |value, token| match value {
            Self::Array(items) => items.get(token.parse::<usize>().ok()?),
            _ => value.get(&token),
        })
    }

    /// What a JSON pointer points at.
    pub fn pointer_mut(&mut self, pointer: &str) -> Option<&mut Self> {
        pointer_steps(pointer).try_fold(self, |value, token| match value {
            Self::Array(items) => items.get_mut(token.parse::<usize>().ok()?),
            _ => value.get_mut(&token),
        })
    }

    /// Visits it and then all that is left in it, at any depth.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children_mut().for_each(|child| child.walk_mut(visit));
    }

    /// Without the members that are null, at any depth.
    pub fn without_nulls(mut self) -> Self {
        self.walk_mut(&mut |part| part.as_object_mut().into_iter().for_each(|it| it.retain(|_, it| !it.is_null())));
        self
    }

    /// Leaves null in its place.
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }
}

/// The names and indexes in a JSON pointer. Whatever precedes the first slash is ignored.
pub fn pointer_steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(pointer_step)
}

/// A name as a token of a JSON pointer.
pub fn pointer_token(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// What one token of a JSON pointer stands for. A stray `~` stands for itself.
pub(crate) fn pointer_step(token: &str) -> String {
    token.replace("~1", "/").replace("~0", "~")
}

/// What leads from a value to one of its parts: a member's name, or an item's index.
pub trait Part {
    /// The name, or else the index.
    fn name_or_index(&self) -> Result<&str, usize>;
}

impl Part for usize {
    #[inline]
    fn name_or_index(&self) -> Result<&str, usize> {
        Err(*self)
    }
}

impl<T: Part + ?Sized> Part for &T {
    #[inline]
    fn name_or_index(&self) -> Result<&str, usize> {
        T::name_or_index(self)
    }
}

macro_rules! names {
    ($($name:ty),*) => {$(
        impl Part for $name {
            #[inline]
            fn name_or_index(&self) -> Result<&str, usize> {
                Ok(self)
            }
        }
    )*};
}

names!(str, String, Key, Text);

/// Null for what is missing.
impl<P: Part> ops::Index<P> for Value {
    type Output = Self;

    fn index(&self, part: P) -> &Self {
        self.get(part).unwrap_or(&Self::Null)
    }
}

/// A missing member is added, and what is no object becomes one. A missing item is a panic.
impl<P: Part> ops::IndexMut<P> for Value {
    fn index_mut(&mut self, part: P) -> &mut Self {
        match part.name_or_index() {
            Ok(name) => member(self, name),
            Err(index) => self.get_mut(index).expect("an item that is assigned exists"),
        }
    }
}

fn member<'a>(value: &'a mut Value, name: &str) -> &'a mut Value {
    match value {
        Value::Object(members) => members.place(name),
        _ => {
            *value = Value::Object(Map::new());
            member(value, name)
        }
    }
}

/// As `serde_json` writes it, indented for `{:#}`. Go's way is in [`crate::codec::json`].
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if f.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests;
