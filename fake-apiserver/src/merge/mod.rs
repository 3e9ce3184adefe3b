//! Patches, field sets and server-side apply, as pure functions.
