//! YAML or JSON in which everything knows its file and line.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use reapply_model::codec::yaml::{self, Content};
use reapply_model::manifest::Written;
use reapply_model::value::Value;
use regex::Regex;

use super::error::syntax_cause;
use super::{InputError, Location};
use crate::secrets;

/// A value in a user's file. Clones share their content.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// For a value in a map, the line of its key.
    pub at: Location,
    read: Arc<Read>,
}

/// Few of a manifest's parts are ever asked for, so each gets its place when it is.
#[derive(Debug, Default)]
struct Read {
    yaml: OnceLock<yaml::Node>,
    /// Where `yaml` comes from, if it is not there from the start.
    text: Option<Written>,
    items: OnceLock<Box<[Node]>>,
    entries: OnceLock<Box<[(String, Node)]>>,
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
        Self { at, read: Arc::new(Read { yaml: node.clone().into(), ..Read::default() }) }
    }

    /// A document that is read again if its lines are wanted, which for most objects they never are.
    pub(super) fn unread(text: Written, at: Location) -> Self {
        Self { at, read: Arc::new(Read { text: Some(text), ..Read::default() }) }
    }

    fn yaml(&self) -> &yaml::Node {
        self.read.yaml.get_or_init(|| self.read.text.as_ref().expect("a node has its content or its text").root())
    }

    /// The same value at `at`, with its parts as `item` and `entry` remake them.
    pub(super) fn remade(
        &self,
        at: Location,
        item: impl Fn(usize, &Self) -> Self,
        entry: impl Fn(&str, &Self) -> Self,
    ) -> Self {
        let remade = Self::new(self.yaml(), at);
        if let Content::List(_) = self.content() {
            remade
                .read
                .items
                .get_or_init(|| (0..).zip(self.one_or_many()).map(|(index, it)| item(index, it)).collect());
        } else if let Content::Map(_) = self.content() {
            let entries = self.entries().unwrap_or_default().iter();
            remade.read.entries.get_or_init(|| entries.map(|(key, it)| (key.clone(), entry(key, it))).collect());
        }
        remade
    }

    pub(super) fn to_yaml(&self) -> yaml::Node {
        let entry = |(key, node): &(String, Self)| {
            let value = node.to_yaml();
            yaml::Entry { key: key.into(), line: value.line, value }
        };
        let content = match self.content() {
            Content::Scalar(_) => self.content().clone(),
            Content::List(_) => Content::List(self.one_or_many().iter().map(Self::to_yaml).collect()),
            Content::Map(_) => Content::Map(self.entries().unwrap_or_default().iter().map(entry).collect()),
        };
        yaml::Node::new(self.at.line.unwrap_or(1), content)
    }

    pub(super) fn content(&self) -> &Content {
        &self.yaml().content
    }

    pub fn error(&self, cause: impl fmt::Display) -> InputError {
        self.at.error(cause)
    }

    /// The JSON that Kubernetes reads.
    pub fn to_value(&self) -> Value {
        self.yaml().to_value()
    }

    pub fn is_null(&self) -> bool {
        self.yaml().is_null()
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content(), Content::Map(_))
    }

    /// A scalar as it is written, whatever YAML makes of it: `1.30` stays "1.30".
    pub fn text(&self) -> Result<&str, InputError> {
        match self.content() {
            Content::Scalar(scalar) if !scalar.value.is_null() => Ok(&scalar.text),
            _ => Err(self.is_not("text")),
        }
    }

    /// [`Node::text`], a null's too. Empty for a list or a map.
    pub fn written(&self) -> &str {
        self.yaml().text().unwrap_or_default()
    }

    /// A member's text as it is written, or `""`.
    pub fn written_at(&self, key: &str) -> &str {
        self.get(key).map_or("", Self::written)
    }

    pub fn boolean(&self) -> Result<bool, InputError> {
        self.to_value().as_bool().ok_or_else(|| self.is_not("true or false"))
    }

    pub fn regex(&self) -> Result<Regex, InputError> {
        Regex::new(self.text()?).map_err(|error| self.error(format_args!("not a regular expression: {error}")))
    }

    pub fn items(&self) -> Result<&[Self], InputError> {
        let items = self.yaml().items().ok_or_else(|| self.is_not("a list"))?;
        let placed = |item: &yaml::Node| Self::new(item, self.at.on_line(item.line));
        Ok(self.read.items.get_or_init(|| items.iter().map(placed).collect()))
    }

    /// A list's items, or anything else as a list of one.
    pub fn one_or_many(&self) -> &[Self] {
        self.yaml().items().and_then(|_| self.items().ok()).unwrap_or(std::slice::from_ref(self))
    }

    pub fn entries(&self) -> Result<&[(String, Self)], InputError> {
        let entries = self.yaml().entries().ok_or_else(|| self.is_not("a map"))?;
        let placed = |it: &yaml::Entry| (it.key.to_string(), Self::new(&it.value, self.at.on_line(it.line)));
        Ok(self.read.entries.get_or_init(|| entries.iter().map(placed).collect()))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let place = self.yaml().entries()?.iter().position(|entry| entry.key == key)?;
        Some(&self.entries().ok()?[place].1)
    }

    fn is_not(&self, expected: &str) -> InputError {
        let found = match self.content() {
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
