//! An object's members.

use std::cmp::Ordering;
use std::collections::{BTreeMap, btree_map};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{fmt, slice};

use ecow::EcoVec;

use super::{Key, Value};

/// Beyond this, adding to a sorted list would take too long.
pub(super) const MOST_IN_A_LIST: usize = 256;

/// Members in the order of their names. Clones share them until one changes.
#[derive(Clone)]
pub struct Map(Members);

#[derive(Clone)]
enum Members {
    List(EcoVec<(Key, Value)>),
    Tree(Arc<BTreeMap<Key, Value>>),
}

use Members::{List, Tree};

/// As `str` orders, but most names differ in their first byte, which needs no call to `memcmp`.
#[inline]
fn order(left: &str, right: &str) -> Ordering {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.first().cmp(&right.first()).then_with(|| left.cmp(right))
}

/// Few names have the same length, so a short list is quickest to search from its start.
#[inline]
fn position(list: &[(Key, Value)], name: &str) -> Option<usize> {
    match list.len() {
        ..=16 => list.iter().position(|(key, _)| key.as_str() == name),
        _ => list.binary_search_by(|(key, _)| order(key, name)).ok(),
    }
}

impl Map {
    /// One with no members, which allocates nothing.
    pub const fn new() -> Self {
        Self(List(EcoVec::new()))
    }

    /// Takes the values out of `members`, for [`json!`](super::json).
    pub fn of(members: &mut [(&str, Value)]) -> Self {
        let mut map = Self(List(EcoVec::with_capacity(members.len())));
        members.iter_mut().for_each(|(name, member)| *map.place(name) = member.take());
        map
    }

    /// How many members it has.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            List(list) => list.len(),
            Tree(tree) => tree.len(),
        }
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The member of that name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        match &self.0 {
            List(list) => Some(&list[position(list, name)?].1),
            Tree(tree) => tree.get(name),
        }
    }

    /// Whether it has a member of that name, even a null.
    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The member of that name.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        match &mut self.0 {
            List(list) => position(list, name).map(|index| &mut list.make_mut()[index].1),
            Tree(tree) => Arc::make_mut(tree).get_mut(name),
        }
    }

    /// The member of that name, added as null if it is missing.
    pub fn place(&mut self, name: &str) -> &mut Value {
        self.place_by(name, None)
    }

    /// The member of that name, which `missing` makes if there is none.
    pub fn get_or_insert_with(&mut self, name: &str, missing: impl FnOnce() -> Value) -> &mut Value {
        let was_there = self.contains_key(name);
        let member = self.place(name);
        if !was_there {
            *member = missing();
        }
        member
    }

    /// Sets a member, and returns its earlier value.
    pub fn insert(&mut self, name: impl Into<Key>, member: Value) -> Option<Value> {
        self.insert_key(&name.into(), member)
    }

    fn insert_key(&mut self, name: &Key, member: Value) -> Option<Value> {
        let count = self.len();
        let earlier = std::mem::replace(self.place_by(name, Some(name)), member);
        (self.len() == count).then_some(earlier)
    }

    /// `key` is `name`, if the caller has one to share.
    fn place_by(&mut self, name: &str, key: Option<&Key>) -> &mut Value {
        let key = || key.cloned().unwrap_or_else(|| name.into());
        if matches!(&self.0, List(list) if list.len() >= MOST_IN_A_LIST) {
            self.0 = Tree(Arc::new(std::mem::take(self).into_iter().collect()));
        }
        match &mut self.0 {
            List(list) => {
                // Members mostly come in order.
                let found = match list.last() {
                    Some((last, _)) if order(last, name).is_ge() => list.binary_search_by(|(key, _)| order(key, name)),
                    _ => Err(list.len()),
                };
                let index = found.inspect_err(|&index| list.insert(index, (key(), Value::Null)));
                &mut list.make_mut()[index.unwrap_or_else(|index| index)].1
            }
            Tree(tree) => Arc::make_mut(tree).entry(key()).or_default(),
        }
    }

    /// Takes a member out.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        match &mut self.0 {
            List(list) => position(list, name).map(|index| list.remove(index).1),
            Tree(tree) => Arc::make_mut(tree).remove(name),
        }
    }

    /// Drops the members that `keep` says no to.
    pub fn retain(&mut self, mut keep: impl FnMut(&Key, &mut Value) -> bool) {
        self.retain_by(&mut keep);
    }

    fn retain_by(&mut self, keep: &mut dyn FnMut(&Key, &mut Value) -> bool) {
        match &mut self.0 {
            List(list) => list.retain(|(name, member)| keep(name, member)),
            Tree(tree) => Arc::make_mut(tree).retain(keep),
        }
    }

    /// The members, by name.
    #[inline]
    pub fn iter(&self) -> Iter<'_> {
        match &self.0 {
            List(list) => Iter(list.iter(), None),
            Tree(tree) => Iter([].iter(), Some(tree.iter())),
        }
    }

    /// The members, by name.
    pub fn iter_mut(&mut self) -> IterMut<'_> {
        match &mut self.0 {
            List(list) => IterMut(list.make_mut().iter_mut(), None),
            Tree(tree) => IterMut([].iter_mut(), Some(Arc::make_mut(tree).iter_mut())),
        }
    }

    /// The names, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Key> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// The values, by name.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.iter().map(|(_, member)| member)
    }

    /// The values, by name.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.iter_mut().map(|(_, member)| member)
    }

    /// Whether one is an unchanged clone of the other, which is quicker to tell than equality.
    #[inline]
    fn is_shared_with(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (List(ours), List(theirs)) => std::ptr::eq(ours.as_slice(), theirs.as_slice()),
            (Tree(ours), Tree(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    /// Whether both have the same names, and `matches` holds of the two values under each. It is taken to hold of a value
    /// and itself.
    pub fn matches(&self, other: &Self, mut matches: impl FnMut(&str, &Value, &Value) -> bool) -> bool {
        self.is_shared_with(other)
            || self.len() == other.len()
                && self
                    .iter()
                    .zip(other)
                    .all(|((name, ours), (same, theirs))| name == same && matches(name, ours, theirs))
    }
}

/// Declares an iterator over either form.
macro_rules! iterator {
    ($(#[$attribute:meta])* $name:ident, $map:ty, $value:ty, $method:ident) => {
        /// The members of a [`Map`], by name.
        $(#[$attribute])*
        #[derive(Default)]
        pub struct $name<'a>(slice::$name<'a, (Key, Value)>, Option<btree_map::$name<'a, Key, Value>>);

        impl<'a> $name<'a> {
            #[cold]
            fn next_in_tree(&mut self) -> Option<(&'a Key, $value)> {
                self.1.as_mut()?.next()
            }
        }

        impl<'a> Iterator for $name<'a> {
            type Item = (&'a Key, $value);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                match self.0.next() {
                    Some((name, member)) => Some((name, member)),
                    None if self.1.is_none() => None,
                    None => self.next_in_tree(),
                }
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                let count = self.0.len() + self.1.as_ref().map_or(0, ExactSizeIterator::len);
                (count, Some(count))
            }
        }

        impl DoubleEndedIterator for $name<'_> {
            fn next_back(&mut self) -> Option<Self::Item> {
                let in_list = self.0.next_back().map(|(name, member)| (&*name, member));
                in_list.or_else(|| self.1.as_mut()?.next_back())
            }
        }

        impl ExactSizeIterator for $name<'_> {}

        impl<'a> IntoIterator for $map {
            type Item = (&'a Key, $value);
            type IntoIter = $name<'a>;

            fn into_iter(self) -> $name<'a> {
                self.$method()
            }
        }
    };
}

iterator!(
    #[derive(Clone)]
    Iter,
    &'a Map,
    &'a Value,
    iter
);
iterator!(IterMut, &'a mut Map, &'a mut Value, iter_mut);

impl IntoIterator for Map {
    type Item = (Key, Value);
    type IntoIter = ecow::vec::IntoIter<(Key, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        match self.0 {
            List(list) => list.into_iter(),
            Tree(tree) => Arc::unwrap_or_clone(tree).into_iter().collect::<EcoVec<_>>().into_iter(),
        }
    }
}

/// Of two equal names the last wins.
impl<K: Into<Key>> Extend<(K, Value)> for Map {
    fn extend<I: IntoIterator<Item = (K, Value)>>(&mut self, members: I) {
        members.into_iter().for_each(|(name, member)| drop(self.insert(name, member)));
    }
}

impl<K: Into<Key>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(members: I) -> Self {
        let members = members.into_iter();
        let mut map = Self(List(EcoVec::with_capacity(members.size_hint().0.min(MOST_IN_A_LIST))));
        map.extend(members);
        map
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.matches(other, |_, ours, theirs| ours == theirs)
    }
}

impl Eq for Map {}

impl Hash for Map {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        self.iter().for_each(|member| member.hash(state));
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}
