//! YAML with the line of everything in it.

use std::sync::Arc;

use ecow::EcoVec;

use crate::value::{Key, Text, Value};

/// A value and where it stands. Aliases and merge keys are already resolved. Clones share their content.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Node {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// What it holds.
    pub content: Content,
    /// For a document's root, the keys that are written twice in one map, anywhere in it. Empty for other nodes.
    pub duplicates: EcoVec<Duplicate>,
}

/// The three sorts of node.
#[derive(Debug, Clone)]
pub enum Content {
    /// Null, a boolean, a number or a string.
    Scalar(Scalar),
    /// A list.
    List(Arc<[Node]>),
    /// A map, in the order written. Each key is there once, with its last value.
    Map(Arc<[Entry]>),
}

/// A scalar as written and as read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scalar {
    /// Its text, without quotes or escapes: `1.30` where the value is 1.3.
    pub text: Text,
    /// What Kubernetes reads.
    pub value: Value,
}

/// A key and its value.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The key as Kubernetes reads it: `on` is `true`.
    pub key: Key,
    /// The key's line.
    pub line: usize,
    /// Its value.
    pub value: Node,
}

/// A key that its map already had.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duplicate {
    /// The key.
    pub key: Key,
    /// The line of its repetition.
    pub line: usize,
}

impl Node {
    /// A node that is no document's root.
    pub fn new(line: usize, content: Content) -> Self {
        Self { line, content, duplicates: EcoVec::new() }
    }

    pub(crate) fn null(line: usize) -> Self {
        Self::scalar(line, Text::new(), Value::Null)
    }

    pub(crate) fn scalar(line: usize, text: Text, value: Value) -> Self {
        Self::new(line, Content::Scalar(Scalar { text, value }))
    }

    /// The JSON that Kubernetes reads.
    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Scalar(scalar) => scalar.value.clone(),
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Map(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.value.to_value())).collect(),
        }
    }

    /// Whether it is null, or nothing at all.
    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar(scalar) if scalar.value.is_null())
    }

    /// A scalar's text as written, whatever its value.
    pub fn text(&self) -> Option<&str> {
        if let Content::Scalar(scalar) = &self.content { Some(&scalar.text) } else { None }
    }

    /// A list's items.
    pub fn items(&self) -> Option<&[Node]> {
        if let Content::List(items) = &self.content { Some(items) } else { None }
    }

    /// A map's entries.
    pub fn entries(&self) -> Option<&[Entry]> {
        if let Content::Map(entries) = &self.content { Some(entries) } else { None }
    }

    /// What a map holds under `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()?.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }
}
