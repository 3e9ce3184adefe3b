//! Kubernetes' dialect of YAML: 1.1 scalars, with keys turned into strings.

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

use serde_json::Value;

pub use self::emit::to_string;
pub use self::error::Error;
pub use self::node::{Content, Duplicate, Entry, Node, Scalar};
pub use self::source::decode_text;
use super::{Decoded, MAX_DEPTH};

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
    let first = events::read(&text, 1, MAX_DEPTH)?.pop();
    let (value, strict) = first.map_or((Value::Null, Vec::new()), |first| (first.root.to_value(), first.strict));
    Ok(Decoded { value, strict })
}

/// The documents of a user's file, less the empty ones. Like kubectl, it also takes one JSON object after another.
pub fn documents(text: &str) -> Result<Vec<Node>, Error> {
    let content = text.trim_start_matches('\u{feff}');
    let mut roots = json_shaped::documents(content, MAX_FILE_DEPTH).map_or_else(|| yaml_documents(content), Ok)?;
    let skipped = text.len() - content.len();
    for root in &mut roots {
        root.range = root.range.start + skipped..root.range.end + skipped;
    }
    Ok(roots)
}

fn yaml_documents(text: &str) -> Result<Vec<Node>, Error> {
    source::check_printable(text)?;
    let mut cursor = source::Cursor::new(text);
    let mut documents = events::read(text, usize::MAX, MAX_FILE_DEPTH)?.into_iter().peekable();
    let (mut roots, mut start) = (Vec::new(), 0);
    while let Some(tree::Document { mut root, .. }) = documents.next() {
        let end = documents.peek().map_or(text.len(), |next| cursor.advance_to(next.line, 0));
        root.range = std::mem::replace(&mut start, end)..end;
        if !matches!(&root.content, Content::Scalar(scalar) if scalar.value.is_null()) {
            roots.push(root);
        }
    }
    Ok(roots)
}
