//! YAML or JSON in which everything knows its file and line.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use reapply_model::codec::yaml;
use regex::Regex;
use serde_json::Value;

use super::error::syntax_cause;
use super::{InputError, Location};
use crate::secrets;

/// A value in a user's file. Clones share their content.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// For a value in a map, the line of its key.
    pub at: Location,
    pub(super) content: Content,
}

#[derive(Debug, Clone)]
pub(super) enum Content {
    Scalar(Arc<yaml::Scalar>),
    List(Arc<[Node]>),
    Map(Arc<[(String, Node)]>),
}

impl Node {
    /// The documents that are not empty. Of two equal keys the last wins, as it does for kubectl.
    pub fn documents(text: &str, file: &Location) -> Result<Vec<Self>, InputError> {
        Ok(read(text, file)?.iter().map(|root| Self::new(root, file.on_line(root.line))).collect())
    }

    /// [`Node::documents`], but that a repeated key is refused.
    pub fn distinct_documents(text: &str, file: &Location) -> Result<Vec<Self>, InputError> {
        read(text, file)?.iter().map(|root| Self::distinct(root, file)).collect()
    }

    /// The only document. A repeated key is refused, since its first value would count for nothing.
    pub fn document(text: &str, file: &Location) -> Result<Self, InputError> {
        match read(text, file)?.as_slice() {
            [] => Err(file.on_line(1).error("the file is empty")),
            [root] => Self::distinct(root, file),
            [_, second, ..] => {
                Err(file.on_line(second.line).error("a second document starts here; the file takes one"))
            }
        }
    }

    fn distinct(root: &yaml::Node, file: &Location) -> Result<Self, InputError> {
        match root.duplicates.first() {
            Some(again) => Err(file.on_line(again.line).error(format_args!("duplicate key `{}`", again.key))),
            None => Ok(Self::new(root, file.on_line(root.line))),
        }
    }

    pub(super) fn new(node: &yaml::Node, at: Location) -> Self {
        let content = match &node.content {
            yaml::Content::Scalar(scalar) => Content::Scalar(scalar.clone()),
            yaml::Content::List(items) => {
                Content::List(items.iter().map(|item| Self::new(item, at.on_line(item.line))).collect())
            }
            yaml::Content::Map(entries) => Content::Map(
                entries
                    .iter()
                    .map(|entry| (entry.key.clone(), Self::new(&entry.value, at.on_line(entry.line))))
                    .collect(),
            ),
        };
        Self { at, content }
    }

    pub(super) fn to_yaml(&self) -> yaml::Node {
        let entry = |(key, node): &(String, Self)| {
            let value = node.to_yaml();
            yaml::Entry { key: key.clone(), line: value.line, value }
        };
        let content = match &self.content {
            Content::Scalar(scalar) => yaml::Content::Scalar(scalar.clone()),
            Content::List(items) => yaml::Content::List(items.iter().map(Self::to_yaml).collect()),
            Content::Map(entries) => yaml::Content::Map(entries.iter().map(entry).collect()),
        };
        yaml::Node::new(self.at.line.unwrap_or(1), content)
    }

    pub fn error(&self, cause: impl fmt::Display) -> InputError {
        self.at.error(cause)
    }

    /// The JSON that Kubernetes reads.
    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Scalar(scalar) => scalar.value.clone(),
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Map(entries) => entries.iter().map(|(key, node)| (key.clone(), node.to_value())).collect(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar(scalar) if scalar.value.is_null())
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    /// A scalar as it is written, whatever YAML makes of it: `1.30` stays "1.30".
    pub fn text(&self) -> Result<&str, InputError> {
        match &self.content {
            Content::Scalar(scalar) if !scalar.value.is_null() => Ok(&scalar.text),
            _ => Err(self.is_not("text")),
        }
    }

    /// [`Node::text`], a null's too. Empty for a list or a map.
    pub fn written(&self) -> &str {
        if let Content::Scalar(scalar) = &self.content { &scalar.text } else { "" }
    }

    pub fn boolean(&self) -> Result<bool, InputError> {
        self.to_value().as_bool().ok_or_else(|| self.is_not("true or false"))
    }

    pub fn regex(&self) -> Result<Regex, InputError> {
        Regex::new(self.text()?).map_err(|error| self.error(format_args!("not a regular expression: {error}")))
    }

    pub fn items(&self) -> Result<&[Self], InputError> {
        if let Content::List(items) = &self.content { Ok(items) } else { Err(self.is_not("a list")) }
    }

    /// A list's items, or anything else as a list of one.
    pub fn one_or_many(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { std::slice::from_ref(self) }
    }

    pub fn entries(&self) -> Result<&[(String, Self)], InputError> {
        if let Content::Map(entries) = &self.content { Ok(entries) } else { Err(self.is_not("a map")) }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Content::Map(entries) = &self.content else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    fn is_not(&self, expected: &str) -> InputError {
        let found = match &self.content {
            Content::Scalar(scalar) if scalar.value.is_null() => "nothing".to_owned(),
            Content::Scalar(scalar) => format!("`{}`", scalar.text.chars().take(60).collect::<String>()),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "a map".to_owned(),
        };
        self.error(format_args!("expected {expected}, found {found}"))
    }
}

fn read(text: &str, file: &Location) -> Result<Vec<yaml::Node>, InputError> {
    // So that a block scalar at the end does not depend on the editor.
    let text = if text.ends_with('\n') { Cow::Borrowed(text) } else { Cow::Owned(format!("{text}\n")) };
    let documents = yaml::documents(&text).map_err(|error| explained(&text, file.on_line(error.line), &error.cause))?;
    for document in documents.iter().filter(|_| !file.is_built_in) {
        secrets::note_document(document, &text);
    }
    Ok(documents)
}

/// A syntax error, with the slip that most likely caused it.
pub(super) fn explained(text: &str, at: Location, cause: &str) -> InputError {
    let mut lines = text.lines().take(at.line.unwrap_or(1));
    if let Some(index) = lines.position(|line| line.contains(":\u{a0}") || line.starts_with('\u{a0}')) {
        return at.on_line(index + 1).error("this line has a no-break space where YAML needs a plain one");
    }
    match text.lines().nth(at.line.unwrap_or(1).saturating_sub(1)).unwrap_or_default() {
        _ if cause.contains("the limit of") => at.error(cause),
        line if line.contains('\0') => at.error("it is not text, or is UTF-32 or unmarked UTF-16; save it as UTF-8"),
        line if line.starts_with("```") => at.error("this line is a Markdown fence; remove it"),
        line if line.contains("{{") => at.error("YAML cannot read an unquoted {{ }}; render the template first"),
        line if line.trim_start_matches(' ').starts_with('\t') => {
            at.error("a tab indents this line; YAML takes spaces")
        }
        _ => at.error(format_args!("not valid YAML: {}", syntax_cause(cause))),
    }
}
