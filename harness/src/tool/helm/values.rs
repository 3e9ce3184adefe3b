//! A chart's values, and which of them a rendered value comes from.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use reapply_model::codec::yaml;
use reapply_model::value::Value;

use crate::input::{InputError, Node, Source};

/// One file for `--values`. It is read once, so it may be a pipe.
#[derive(Debug, Clone)]
pub(crate) struct Values {
    pub(super) text: Arc<str>,
    documents: Vec<Node>,
}

impl Values {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let source = Source::Disk(path.to_owned());
        let text = source.text()?;
        let documents = Node::documents(&text, &source.location())?;
        documents.iter().filter(|root| !root.is_null()).try_for_each(|root| root.entries().map(drop))?;
        Ok(Self { text: text.into(), documents })
    }

    /// Values that are in no file.
    pub fn stored(values: &Value) -> Self {
        Self { text: yaml::to_string(values).into(), documents: Vec::new() }
    }

    /// Values that are written inside another file. Findings point at their lines there.
    pub fn of(node: &Node) -> Self {
        Self { text: yaml::to_string(&node.to_value()).into(), documents: vec![node.clone()] }
    }
}

/// The scalars that count among several files of values, by their dotted path. A later file beats an earlier one.
pub(super) fn scalars<'a>(files: impl IntoIterator<Item = &'a Values>) -> BTreeMap<String, Node> {
    let mut all = BTreeMap::new();
    for root in files.into_iter().flat_map(|file| &file.documents) {
        all.extend(root.scalars().into_iter().map(|(path, node)| (path, node.clone())));
    }
    all
}

/// One value that a user may have set.
pub(super) struct Setting {
    pub path: String,
    pub node: Node,
    /// Whether OLD has another.
    pub is_changed: bool,
}

impl Setting {
    /// Whether `rendered`, under `key`, is likely made from it by the template's `line`.
    pub fn gives(&self, key: &str, rendered: &str, line: &str) -> bool {
        let value = self.node.written();
        let is_named = self.path.rsplit('.').next() == Some(key) || line.contains(&format!(".Values.{}", self.path));
        // `true` and `1` are in every manifest by chance.
        let is_distinctive = value.len() > 3 && !self.node.to_value().is_boolean();
        !value.is_empty()
            && match self.is_changed {
                true => is_named && rendered.contains(value) || is_distinctive && has_word(rendered, value),
                false => is_named && rendered == value,
            }
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric)
    })
}
