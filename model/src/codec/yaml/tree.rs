//! Builds a document from its events, with no recursion.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::allowance::{Allowance, MAX_ALIASED_BYTES};
use super::error::{Error, Stage};
use super::node::{Content, Duplicate, Entry, Node};
use super::scalar::Meaning;
use crate::go_syntax::quote;
use crate::value::{self, Text};

pub(super) struct Document {
    pub(super) root: Node,
    /// How many bytes of the text follow its root.
    pub(super) unread: usize,
    /// What the real server's strict reading objects to. That includes overriding a merged key.
    pub(super) strict: Vec<String>,
}

/// The entries of a map being read.
#[derive(Default)]
pub(super) struct Entries {
    list: Vec<Entry>,
    /// Of those after the first [`SEARCHED`].
    positions: foldhash::HashMap<value::Key, usize>,
}

/// So many entries are quicker to search than to index.
const SEARCHED: usize = 16;

impl Entries {
    /// Returns whether the key was there.
    pub(super) fn set(&mut self, entry: Entry) -> bool {
        let position = match self.list.iter().take(SEARCHED).position(|earlier| earlier.key == entry.key) {
            Some(position) => position,
            None if self.list.len() < SEARCHED => self.list.len(),
            None => *self.positions.entry(entry.key.clone()).or_insert(self.list.len()),
        };
        let replaced = position < self.list.len();
        match self.list.get_mut(position) {
            Some(earlier) => *earlier = entry,
            None => self.list.push(entry),
        }
        replaced
    }
}

impl From<Entries> for Content {
    fn from(entries: Entries) -> Self {
        Self::Map(entries.list.into())
    }
}

pub(super) fn already_set(line: usize, go_key: &str) -> String {
    format!("line {line}: key {go_key} already set in map")
}

/// What a node amounts to with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    height: usize,
}

#[derive(Clone)]
enum Item {
    Scalar { line: usize, text: Text, meaning: Meaning },
    MergeKey { line: usize },
    Collection(Node),
}

enum Key {
    Merge,
    /// JSON has no name for it. The real server's refusal also shows its value.
    Unsupported(String),
    Named {
        name: value::Key,
        line: usize,
        is_text: bool,
    },
}

enum Body {
    List(Vec<Node>),
    Map { entries: Entries, key: Option<Key>, merged: HashSet<value::Key> },
}

struct Open {
    body: Body,
    line: usize,
    anchor: usize,
    size: Size,
}

/// Anchors are numbered from 1; 0 is none.
#[derive(Default)]
pub(super) struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, (Item, Size)>,
    root: Option<Node>,
    strict: Vec<String>,
    duplicates: ecow::EcoVec<Duplicate>,
    nodes: usize,
    aliased: Size,
}

impl Builder {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// What all that was built leaves of `allowance`.
    pub(super) fn left_of(&self, allowance: Allowance, line: usize) -> Result<Allowance, Error> {
        allowance.less(self.nodes, self.aliased.bytes).map_err(|cause| Error::new(Stage::Decoder, line, cause))
    }

    pub(super) fn open_list(&mut self, line: usize, anchor: usize) {
        self.open(Body::List(Vec::new()), line, anchor);
    }

    pub(super) fn open_map(&mut self, line: usize, anchor: usize) {
        self.open(Body::Map { entries: Entries::default(), key: None, merged: HashSet::new() }, line, anchor);
    }

    fn open(&mut self, body: Body, line: usize, anchor: usize) {
        self.nodes += 1;
        self.open.push(Open { body, line, anchor, size: Size { nodes: 1, bytes: 0, height: 1 } });
    }

    pub(super) fn close(&mut self) -> Result<(), Error> {
        let Some(Open { body, line, anchor, size }) = self.open.pop() else { return Ok(()) };
        let content = match body {
            Body::List(items) => Content::List(items.into()),
            Body::Map { entries, .. } => entries.into(),
        };
        self.add(Item::Collection(Node::new(line, content)), size, anchor)
    }

    pub(super) fn scalar(&mut self, line: usize, text: Text, meaning: Meaning, anchor: usize) -> Result<(), Error> {
        self.nodes += 1;
        let size = Size { nodes: 1, bytes: text.len(), height: 0 };
        self.add(Item::Scalar { line, text, meaning }, size, anchor)
    }

    pub(super) fn merge_key(&mut self, line: usize, anchor: usize) -> Result<(), Error> {
        self.add(Item::MergeKey { line }, Size::default(), anchor)
    }

    pub(super) fn alias(&mut self, line: usize, anchor: usize, name: &str, max_depth: usize) -> Result<(), Error> {
        let refuse = |cause: &str| Error::new(Stage::Decoder, line, cause);
        let known = self.anchors.get(&anchor).cloned();
        let (mut item, size) = known.ok_or_else(|| match self.open.iter().any(|open| open.anchor == anchor) {
            true => refuse(&format!("anchor '{name}' value contains itself")),
            false => refuse(&format!("unknown anchor '{name}' referenced")),
        })?;
        self.nodes += 1 + size.nodes;
        self.aliased.nodes += size.nodes;
        self.aliased.bytes += size.bytes;
        // The share that may come from aliases falls from 99% at 400,000 nodes to 10% at four million.
        let allowed = 0.99 - 0.89 * ((self.nodes as f64 - 400_000.0) / 3_600_000.0).clamp(0.0, 1.0);
        let too_many = self.nodes > 1000 && self.aliased.nodes as f64 > allowed * self.nodes as f64;
        if too_many || self.aliased.bytes > MAX_ALIASED_BYTES {
            return Err(refuse("document contains excessive aliasing"));
        }
        if self.depth() + size.height > max_depth {
            return Err(Error::too_deep(line, max_depth));
        }
        let (Item::Scalar { line: at, .. } | Item::MergeKey { line: at } | Item::Collection(Node { line: at, .. })) =
            &mut item;
        *at = line;
        self.add(item, size, 0)
    }

    /// Ends a document. The next starts with no anchors, and with what is left of the allowance for aliases.
    pub(super) fn finish(&mut self, unread: usize) -> Option<Document> {
        self.anchors.clear();
        let root = Node { duplicates: std::mem::take(&mut self.duplicates), ..self.root.take()? };
        Some(Document { root, unread, strict: self.strict.drain(..).unique().collect() })
    }

    fn add(&mut self, item: Item, size: Size, anchor: usize) -> Result<(), Error> {
        if anchor != 0 {
            self.anchors.insert(anchor, (item.clone(), size));
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(item.into_node()?);
            return Ok(());
        };
        parent.size.nodes += size.nodes;
        parent.size.bytes += size.bytes;
        parent.size.height = parent.size.height.max(size.height + 1);
        match &mut parent.body {
            Body::List(items) => items.push(item.into_node()?),
            Body::Map { entries, key, merged } => match key.take() {
                None => *key = Some(item.into_key()?),
                Some(Key::Named { name, line, is_text }) => {
                    let mut value = item.into_node()?;
                    if value.text() == Some("") {
                        value.line = line;
                    }
                    let (value_line, was_merged) = (value.line, !merged.is_empty() && merged.remove(&name));
                    if entries.set(Entry { key: name.clone(), line, value }) {
                        self.strict
                            .push(already_set(value_line, &if is_text { quote(&name) } else { name.to_string() }));
                        self.duplicates.extend((!was_merged).then_some(Duplicate { key: name, line }));
                    }
                }
                Some(Key::Unsupported(key)) => {
                    let value = item.into_node()?;
                    let shown = if value.text() == Some("") { "<nil>".to_owned() } else { go_syntax(&value) };
                    let cause = format!("unsupported map key of type: {key}, value: {shown}");
                    return Err(Error::new(Stage::Json, value.line, cause));
                }
                Some(Key::Merge) => merge(&item.into_node()?, entries, merged, &mut self.strict)?,
            },
        }
        Ok(())
    }
}

/// Against the specification, a merge overrides the keys written before it.
fn merge(
    from: &Node,
    into: &mut Entries,
    merged: &mut HashSet<value::Key>,
    strict: &mut Vec<String>,
) -> Result<(), Error> {
    for source in from.items().unwrap_or(std::slice::from_ref(from)).iter().rev() {
        let refusal =
            || Error::new(Stage::Decoder, from.line, "map merge requires map or sequence of maps as the value");
        for entry in source.entries().ok_or_else(refusal)? {
            merged.insert(entry.key.clone());
            if into.set(entry.clone()) {
                strict.push(already_set(entry.value.line, &quote(&entry.key)));
            }
        }
    }
    Ok(())
}

impl Item {
    fn into_node(self) -> Result<Node, Error> {
        match self {
            Self::Collection(node) => Ok(node),
            Self::MergeKey { line } => Ok(Node::scalar(line, "<<".into(), "<<".into())),
            Self::Scalar { line, text, meaning } => {
                let value = match meaning {
                    Meaning::Text => text.clone().into(),
                    _ => meaning.value(&text).map_err(|cause| Error::new(Stage::Json, line, cause))?,
                };
                Ok(Node::scalar(line, text, value))
            }
        }
    }

    fn into_key(self) -> Result<Key, Error> {
        let (line, text, meaning) = match self {
            Self::MergeKey { .. } => return Ok(Key::Merge),
            Self::Collection(node) => {
                return Err(Error::new(Stage::Decoder, node.line, format!("invalid map key: {}", go_syntax(&node))));
            }
            Self::Scalar { line, text, meaning } => (line, text, meaning),
        };
        let name = match meaning {
            Meaning::Text => return Ok(Key::Named { name: text.as_str().into(), line, is_text: true }),
            Meaning::Bool(flag) => flag.to_string(),
            Meaning::Integer(integer) if i64::try_from(integer).is_ok() => integer.to_string(),
            Meaning::Integer(integer) => return Ok(Key::Unsupported(format!("uint64, key: {integer:#x}"))),
            Meaning::Float(float) => crate::go_syntax::float(float as f32)
                .replace("+Inf", ".inf")
                .replace("Inf", ".inf")
                .replace("NaN", ".nan"),
            Meaning::Null => return Ok(Key::Unsupported("%!s(<nil>), key: <nil>".to_owned())),
        };
        Ok(Key::Named { name: name.into(), line, is_text: false })
    }
}

/// A node as Go's `%#v` prints it. An unquoted `{{ name }}` ends here.
fn go_syntax(node: &Node) -> String {
    match &node.content {
        Content::Scalar(scalar) if scalar.value.is_null() => "interface {}(nil)".to_owned(),
        Content::Scalar(scalar) => scalar.value.as_str().map_or_else(|| scalar.value.to_string(), quote),
        Content::List(items) => {
            format!("[]interface {{}}{{{}}}", items.iter().map(go_syntax).join(", "))
        }
        Content::Map(entries) => {
            let mut pairs = entries.iter().map(|entry| format!("{}:{}", quote(&entry.key), go_syntax(&entry.value)));
            format!("map[interface {{}}]interface {{}}{{{}}}", pairs.join(", "))
        }
    }
}
