//! YAML that is also JSON, which is what kubectl sends. The JSON reader is far faster, and nests deeper.

use serde_json::Value;

use super::Error;
use super::node::{Content, Duplicate, Entry, Node};
use super::scalar::Meaning;
use super::source::Cursor;
use super::tree::Entries;
use crate::codec::json::{self, Dialect, Plain, Reader, Token};
use crate::codec::strict::go_quote;
use crate::codec::{Decoded, MAX_DEPTH};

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
        self.duplicates.push((go_quote(key), offset));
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
    Some(Ok(Decoded { value, strict: super::tree::distinct(strict.collect()) }))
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

/// A file of JSON objects, read as JSON. `None` if it is anything else.
pub(super) fn documents(text: &str, max_depth: usize) -> Option<Vec<Node>> {
    let mut file = File { reader: Reader::new(text.as_bytes()), cursor: Cursor::new(text), duplicates: Vec::new() };
    let (mut roots, mut start) = (Vec::new(), 0);
    while file.reader.finish().is_err() {
        text.get(file.reader.offset()..)?.strip_prefix('{')?;
        let mut root = file.node(max_depth)?;
        let end = file.reader.offset();
        (root.range, root.duplicates) = (std::mem::replace(&mut start, end)..end, std::mem::take(&mut file.duplicates));
        roots.push(root);
    }
    Some(roots)
}

struct File<'a> {
    reader: Reader<'a>,
    cursor: Cursor<'a>,
    duplicates: Vec<Duplicate>,
}

impl File<'_> {
    fn node(&mut self, depth_left: usize) -> Option<Node> {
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
                    let line = self.cursor.line_at(self.reader.position());
                    if entries.set(Entry { key: key.to_string(), line, value: self.node(depth_left)? }) {
                        self.duplicates.push(Duplicate { key: key.into_owned(), line });
                    }
                }
                entries.into()
            }
            scalar => {
                let value = json::read(scalar, &mut self.reader, &mut Plain).ok()?;
                let text = value.as_str().map_or_else(|| self.reader.since(start).into_owned(), str::to_owned);
                return Some(Node::scalar(line, text, value));
            }
        };
        Some(Node::new(line, content))
    }
}
