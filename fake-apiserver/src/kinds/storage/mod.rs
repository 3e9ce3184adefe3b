//! Volumes, claims on them, and their classes.

pub(crate) mod claim;
