//! Kubernetes' dialect of YAML: 1.1 scalars, with keys turned into strings.

mod allowance;
mod emit;
mod error;
mod events;
mod json_shaped;
mod node;
mod quote;
mod repair;
mod scalar;
mod source;
mod strictness;
mod tree;

pub use self::allowance::Allowance;
pub use self::emit::to_string;
pub use self::error::Error;
pub use self::node::{Content, Duplicate, Entry, Node, Scalar};
pub use self::source::decode_text;
use super::{Decoded, MAX_DEPTH};
use crate::value::Value;

/// Users' files are read on ordinary stacks.
const MAX_FILE_DEPTH: usize = 250;

/// The first document of a request's body, or `null` if it has none. Of two equal keys the last wins, and is reported
/// as `line 6: key "a" already set in map`.
pub fn parse(body: &[u8]) -> Result<Decoded, Error> {
    let text = decode_text(body)?;
    source::check_printable(&text)?;
    if let Some(decoded) = json_shaped::parse(&text) {
        return decoded;
    }
    let first = events::read(&text, (1, MAX_DEPTH), 1, &mut Allowance::default())?.pop();
    let (value, strict) = first.map_or((Value::Null, Vec::new()), |first| (first.root.to_value(), first.strict));
    Ok(Decoded { value, strict, ..Decoded::default() })
}

/// The documents of a YAML stream, or JSON objects in a row, less the empty ones.
pub fn documents(text: &str) -> Result<Vec<Node>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let mut roots = match json_values(text, &mut Allowance::default()) {
        (roots, "") => roots,
        _ => {
            source::check_printable(text)?;
            let documents = events::read(text, (usize::MAX, MAX_FILE_DEPTH), 1, &mut Allowance::default())?;
            documents.into_iter().map(|document| document.root).collect()
        }
    };
    roots.retain(|root| !root.is_null());
    Ok(roots)
}

/// The JSON values that `text` starts with, and the text after them.
pub(crate) fn json_values<'a>(text: &'a str, allowance: &mut Allowance) -> (Vec<Node>, &'a str) {
    json_shaped::values(text, MAX_FILE_DEPTH, allowance)
}

/// The first document of a `text` that starts on `line`, and all that follows its root.
pub(crate) fn first_document<'a>(
    text: &'a str,
    line: usize,
    allowance: &mut Allowance,
) -> Result<(Option<Node>, &'a str), Error> {
    let Some(first) = events::read(text, (1, MAX_FILE_DEPTH), line, allowance)?.pop() else { return Ok((None, "")) };
    let read = &text[..text.floor_char_boundary(text.len().saturating_sub(first.unread))];
    Ok((Some(first.root), &text[read.trim_end_matches(' ').len()..]))
}

/// Refuses the characters that YAML bars, in a `text` that starts on `line`.
pub(crate) fn check_characters(text: &str, line: usize) -> Result<(), Error> {
    source::check_printable(text).map_err(|error| error.counted_from(line))
}
