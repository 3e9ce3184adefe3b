//! YAML that is also JSON, which is what kubectl sends. The JSON reader is far faster, and nests deeper.

use itertools::Itertools;

use super::node::{Content, Duplicate, Entry, Node};
use super::scalar::Meaning;
use super::source::Cursor;
use super::tree::Entries;
use super::{Allowance, Error};
use crate::codec::json::{self, Dialect, Plain, Reader, Token};
use crate::codec::{Decoded, MAX_DEPTH};
use crate::go_syntax::quote;
use crate::value::Value;

/// JSON text with the results of the YAML reader.
#[derive(Default)]
struct AsYaml {
    duplicates: Vec<(String, usize)>,
}

impl Dialect<'_> for AsYaml {
    fn number(&self, text: &str) -> Result<Value, json::Error> {
        text.parse::<i64>().map(Value::from).or_else(|_| Meaning::of(text).value(text).map_err(json::Error::Range))
    }

    fn after_duplicate(&mut self, key: &str, offset: usize) {
        self.duplicates.push((quote(key), offset));
    }
}

/// `None` if the YAML reader has to look at it.
pub(super) fn parse(text: &str) -> Option<Result<Decoded, Error>> {
    if !text.trim_start().starts_with(['{', '[']) || has_json_only_escape(text) {
        return None;
    }
    let (mut reader, mut dialect) = (Reader::new(text.as_bytes()), AsYaml::default());
    let read = reader.token().and_then(|token| json::read(token, &mut reader, &mut dialect));
    let value = match read.and_then(|value| reader.finish().map(|()| value)) {
        Ok(value) => value,
        Err(json::Error::TooDeep(_)) => {
            return Some(Err(Error::too_deep(Cursor::new(text).line_at(reader.offset()), MAX_DEPTH)));
        }
        Err(_) => return None,
    };
    let breaks: Vec<_> =
        if dialect.duplicates.is_empty() { Vec::new() } else { text.match_indices('\n').map(|(at, _)| at).collect() };
    let line = |offset| 1 + breaks.partition_point(|&at| at < offset);
    let strict = dialect.duplicates.into_iter().map(|(key, offset)| super::tree::already_set(line(offset), &key));
    Some(Ok(Decoded { value, strict: strict.unique().collect(), ..Decoded::default() }))
}

/// Whether it has `\/` or half a surrogate pair, which the real server's YAML reader refuses.
fn has_json_only_escape(text: &str) -> bool {
    let mut rest = text;
    while let Some((_, escape)) = rest.split_once('\\') {
        if matches!(escape.as_bytes(), [b'/', ..] | [b'u', b'd' | b'D', b'8'..=b'f', ..]) {
            return true;
        }
        rest = escape.strip_prefix('\\').unwrap_or(escape);
    }
    false
}

/// The objects, lists and nulls that `text` starts with, read as JSON, and the text after them.
pub(super) fn values<'a>(text: &'a str, max_depth: usize, allowance: &mut Allowance) -> (Vec<Node>, &'a str) {
    let (reader, cursor) = (Reader::new(text.as_bytes()), Cursor::new(text));
    let mut file = File { reader, cursor, duplicates: ecow::EcoVec::new(), left: *allowance };
    let (mut roots, mut rest) = (Vec::new(), text);
    while file.reader.finish().is_err() {
        let next = text.get(file.reader.offset()..).filter(|next| next.starts_with(['{', '[', 'n']));
        let Some(root) = next.and_then(|_| file.node(max_depth)) else {
            // The rest of the last value's line is no line of what follows.
            let next_line = rest.split_once('\n').filter(|(end, _)| !roots.is_empty() && end.trim().is_empty());
            return (roots, next_line.map_or(rest, |(_, next_line)| next_line));
        };
        roots.push(Node { duplicates: std::mem::take(&mut file.duplicates), ..root });
        (rest, *allowance) = (text.get(file.reader.offset()..).unwrap_or_default(), file.left);
    }
    (roots, "")
}

struct File<'a> {
    reader: Reader<'a>,
    cursor: Cursor<'a>,
    duplicates: ecow::EcoVec<Duplicate>,
    left: Allowance,
}

impl File<'_> {
    fn node(&mut self, depth_left: usize) -> Option<Node> {
        self.left = self.left.less(1, 0).ok()?;
        let start = self.reader.offset();
        let line = self.cursor.line_at(start);
        let content = match self.reader.token().ok()? {
            Token::Array => {
                let (mut items, depth_left) = (Vec::new(), depth_left.checked_sub(1)?);
                while self.reader.next_item().ok()? {
                    items.push(self.node(depth_left)?);
                }
                Content::List(items.into())
            }
            Token::Object => {
                let (mut entries, depth_left) = (Entries::default(), depth_left.checked_sub(1)?);
                while let Some(key) = self.reader.next_key().ok()? {
                    self.left = self.left.less(1, 0).ok()?;
                    let line = self.cursor.line_at(self.reader.position());
                    if entries.set(Entry { key: key.as_ref().into(), line, value: self.node(depth_left)? }) {
                        self.duplicates.push(Duplicate { key: key.into(), line });
                    }
                }
                entries.into()
            }
            scalar => {
                let value = json::read(scalar, &mut self.reader, &mut Plain).ok()?;
                let text =
                    if let Value::String(text) = &value { text.clone() } else { self.reader.since(start).into() };
                return Some(Node::scalar(line, text, value));
            }
        };
        Some(Node::new(line, content))
    }
}
