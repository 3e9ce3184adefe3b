//! YAML or JSON in which everything knows its file and line.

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
    content: Content,
}

#[derive(Debug, Clone)]
enum Content {
    Scalar(Arc<yaml::Scalar>),
    List(Arc<[Node]>),
    Map(Arc<[(String, Node)]>),
}

impl Node {
    /// The documents that are not empty. Of two equal keys the last wins, as it does for kubectl.
    pub fn documents(text: &str, file: &Location) -> Result<Vec<Self>, InputError> {
        Ok(read(text, file)?.iter().map(|root| Self::new(root, file.on_line(root.line))).collect())
    }

    /// The only document. A repeated key is refused, since its first value would count for nothing.
    pub fn document(text: &str, file: &Location) -> Result<Self, InputError> {
        match read(text, file)?.as_slice() {
            [] => Err(file.on_line(1).error("the file is empty")),
            [root] => match root.duplicates.first() {
                Some(again) => Err(file.on_line(again.line).error(format_args!("duplicate key `{}`", again.key))),
                None => Ok(Self::new(root, file.on_line(root.line))),
            },
            [_, second, ..] => {
                Err(file.on_line(second.line).error("a second document starts here; the file takes one"))
            }
        }
    }

    fn new(node: &yaml::Node, at: Location) -> Self {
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
    let note = |documents: &Vec<yaml::Node>| {
        documents.iter().filter(|_| !file.is_built_in).for_each(|document| secrets::note_document(document, text));
    };
    yaml::documents(text).inspect(note).map_err(|error| {
        let line = text.lines().nth(error.line.saturating_sub(1)).unwrap_or_default();
        if let Some(index) =
            text.lines().take(error.line).position(|line| line.contains(":\u{a0}") || line.starts_with('\u{a0}'))
        {
            return file.on_line(index + 1).error("this line has a no-break space where YAML needs a plain one");
        }
        let cause = match line {
            _ if line.starts_with("```") => "this line is a Markdown fence; remove it".to_owned(),
            _ if line.contains("{{") => "YAML cannot read an unquoted {{ }}; render the template first".to_owned(),
            _ if line.trim_start_matches(' ').starts_with('\t') => {
                "a tab indents this line; YAML takes spaces".to_owned()
            }
            _ => format!("not valid YAML: {}", syntax_cause(&error.cause)),
        };
        file.on_line(error.line).error(cause)
    })
}
