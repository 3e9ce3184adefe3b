//! Finding an object's member quickly.

use std::borrow::Borrow;
use std::cmp::Ordering;

use ref_cast::RefCast;

/// A key to look up in a `Map`. It orders as `str` does, but settles most comparisons by the first byte, without a call
/// to `memcmp`. Rules ask for hundreds of members in each write.
#[derive(PartialEq, Eq, Hash, RefCast)]
#[repr(transparent)]
pub(crate) struct Name(str);

impl Name {
    pub(crate) fn new(name: &str) -> &Self {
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
