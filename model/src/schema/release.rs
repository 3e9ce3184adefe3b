//! A Kubernetes release.

use super::Feature;

/// A minor release of Kubernetes 1. It has no order and hides its number, so that code asks for a [`Feature`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, derive_more::Display)]
#[display("1.{_0}")]
pub struct Release(u16);

impl Release {
    /// 1.`minor`.
    pub const fn new(minor: u16) -> Self {
        Self(minor)
    }

    /// Whether it has `feature`, with its default feature gates.
    pub fn has(self, feature: Feature) -> bool {
        feature.is_in(self.0)
    }

    /// `with` if it has the feature, and else `without`.
    pub fn pick<T>(self, feature: Feature, with: T, without: T) -> T {
        if self.has(feature) { with } else { without }
    }

    /// The opposite of [`Self::has`].
    pub fn lacks(self, feature: Feature) -> bool {
        !self.has(feature)
    }

    pub(super) fn precedes(self, minor: u16) -> bool {
        self.0 < minor
    }

    /// How many releases lie between it and `other`, in either direction.
    pub(super) fn distance(self, other: Self) -> u16 {
        self.0.abs_diff(other.0)
    }
}
