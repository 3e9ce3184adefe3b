//! Finding and comparing objects' members quickly.

use std::borrow::Borrow;
use std::cmp::Ordering;

use ref_cast::RefCast;
use serde_json::{Map, Value};

/// Whether both have the same names, and `matches` holds of the two values under each.
pub fn members_match(
    left: &Map<String, Value>,
    right: &Map<String, Value>,
    mut matches: impl FnMut(&str, &Value, &Value) -> bool,
) -> bool {
    left.len() == right.len()
        && left.iter().zip(right).all(|((name, value), (other_name, other))| {
            // Both are sorted, unless another crate in the build turns on serde_json's `preserve_order`.
            let other = if name == other_name { Some(other) } else { right.get(name) };
            other.is_some_and(|other| matches(name, value, other))
        })
}

/// A key to look up in a `Map`. It orders as `str` does, but settles most comparisons by the first byte, without a call
/// to `memcmp`. Rules ask for hundreds of members in each write.
#[derive(PartialEq, Eq, Hash, RefCast)]
#[repr(transparent)]
pub struct Name(str);

impl Name {
    /// The key to look `name` up by.
    pub fn new(name: &str) -> &Self {
        Self::ref_cast(name)
    }
}

impl Borrow<Name> for String {
    fn borrow(&self) -> &Name {
        Name::new(self)
    }
}

impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (self.0.as_bytes(), other.0.as_bytes());
        ours.first().cmp(&theirs.first()).then_with(|| ours.cmp(theirs))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
