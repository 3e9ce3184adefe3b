//! The HTTP layer.

mod documents;
