//! The rules of each built-in kind.
