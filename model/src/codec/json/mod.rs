//! JSON as Go reads and writes it. `serde_json` differs in its errors, its limits and what it escapes.

mod reader;
mod tree;
mod type_meta;
mod writer;

use crate::value::Value;

pub(super) use reader::{Reader, Token, replace_invalid};
pub(super) use tree::{Dialect, Plain, read};
pub use tree::{parse, parse_strict};
pub use type_meta::type_meta;
pub use writer::{indent, to_string, write, write_list, write_string};
pub(super) use writer::{rewritten, write_exactly, write_key};

/// Why a body is not JSON, in Go's words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text stops short.
    #[error("unexpected end of JSON input")]
    End,
    /// A character is out of place.
    #[error("invalid character '{found}' {context}")]
    Character {
        /// The character, escaped.
        found: String,
        /// What was being read.
        context: String,
    },
    /// A bracket opens more than [`MAX_DEPTH`](super::MAX_DEPTH) deep.
    #[error("invalid character '{0}' exceeded max depth")]
    TooDeep(char),
    /// A number is beyond the range of a float.
    #[error("json: cannot unmarshal number {0} into Go value of type float64")]
    Range(String),
}

/// Checks the syntax alone.
pub fn check(body: &[u8]) -> Result<(), Error> {
    let mut reader = Reader::new(body);
    reader.skip()?;
    reader.finish()
}

/// What Go's errors call a value of this sort.
pub fn noun(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
