//! A Kubernetes release, for rules that hold in a range of them.

use std::fmt;

/// A minor release of Kubernetes 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u16);

impl Release {
    /// Whether this is 1.`minor` or later.
    pub fn since(self, minor: u16) -> bool {
        self.0 >= minor
    }

    /// Whether this is earlier than 1.`minor`.
    pub fn before(self, minor: u16) -> bool {
        self.0 < minor
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}
