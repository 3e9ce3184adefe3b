//! What the values of Secrets are, so that `output` can keep them in.
//!
//! Tools and the judge work on the real values. Each one is noted here as it is read, for the whole process, since it
//! may come back from anywhere: in a tool's words, in a server's error, or as a copy in another object.

mod index;
mod places;
mod stand_ins;

use std::borrow::Cow;
use std::sync::LazyLock;

use parking_lot::RwLock;
use reapply_model::codec::yaml::{Content, Node};
use reapply_model::value::Value;

use self::index::Index;
use self::places::{Form, each_value, holds_secrets};
pub(crate) use self::stand_ins::replace_with_stand_ins;

/// What is shown in place of a value.
const HIDDEN: &str = "(secret)";
/// The keys whose values say which thing is meant. A report cannot do without them.
const NAMING: [&str; 6] = ["apiVersion", "image", "kind", "name", "namespace", "type"];
/// Of a kubeconfig's `user`.
const CREDENTIALS: [&str; 3] = ["client-key-data", "password", "token"];

static KNOWN: LazyLock<RwLock<Index>> = LazyLock::new(RwLock::default);

/// Notes the Secrets anywhere in a document of a user's file. `text` holds the document.
pub(crate) fn note_document(document: &Node, text: &str) {
    let mut index = KNOWN.write();
    if !note_node(&mut index, document) {
        return;
    }
    // The first value of a repeated key is in no node, but a tool may quote the file.
    for again in &document.duplicates {
        let values =
            text.lines().filter_map(|line| line.trim_start().strip_prefix(again.key.as_str())?.strip_prefix(':'));
        values.for_each(|value| index.add_secret(value.trim(), Form::Plain));
    }
}

/// Notes the values of an object from a server, if it is a Secret.
pub(crate) fn note_object(object: &Value) {
    if holds_secrets(|key| object.get(key).map(|value| value.as_str().unwrap_or_default())) {
        note_values(&mut KNOWN.write(), object.clone());
    }
}

/// Gives whether it found a Secret.
fn note_node(index: &mut Index, node: &Node) -> bool {
    match &node.content {
        Content::Scalar(_) => false,
        Content::List(items) => items.iter().fold(false, |found, item| note_node(index, item) | found),
        Content::Map(_) if holds_secrets(|key| node.get(key).map(|node| node.text().unwrap_or_default())) => {
            let metadata = node.get("metadata");
            let names = ["name", "namespace"].into_iter().filter_map(|key| metadata?.get(key)?.text());
            let maps = ["data", "stringData"].into_iter().filter_map(|key| node.get(key)?.entries());
            let keys = maps.flatten().map(|entry| entry.key.as_str()).filter(|key| places::is_key(key));
            names.chain(keys).for_each(|name| index.add_name(name));
            note_values(index, node.to_value());
            note_values(index, as_written(node));
            true
        }
        Content::Map(entries) => entries.iter().fold(false, |found, entry| {
            index.add_name(&entry.key);
            let name = entry.value.text().filter(|_| NAMING.contains(&entry.key.as_str()));
            name.into_iter().for_each(|name| index.add_name(name));
            if entry.key == "user" {
                let credentials = CREDENTIALS.into_iter().filter_map(|key| entry.value.get(key)?.text());
                credentials.for_each(|credential| index.add_secret(credential, Form::Plain));
            }
            note_node(index, &entry.value) | found
        }),
    }
}

fn note_values(index: &mut Index, mut secret: Value) {
    each_value(&mut secret, &mut |value, form| match value {
        Value::String(text) => index.add_secret(text, form),
        other => index.add_secret(&other.to_string(), Form::Plain),
    });
}

/// YAML reads the password `0123456` as 42798, and either may be echoed.
fn as_written(node: &Node) -> Value {
    match &node.content {
        Content::Scalar(scalar) if scalar.value.is_number() => scalar.text.as_str().into(),
        Content::Scalar(scalar) => scalar.value.clone(),
        Content::List(items) => items.iter().map(as_written).collect(),
        Content::Map(entries) => entries.iter().map(|entry| (entry.key.clone(), as_written(&entry.value))).collect(),
    }
}

/// `text` without any value that has been noted.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    KNOWN.read().replace(text, |_| HIDDEN.to_owned())
}

/// Redacts each text in `value`.
pub(crate) fn redact_all(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text).into(),
        other => other.children_mut().for_each(redact_all),
    }
}

/// Hides the values in a Secret or a patch of one, noted or not: a tool may have made them up, or packed others in.
pub(crate) fn mask(secret: &mut Value) {
    each_value(secret, &mut |value, _| *value = HIDDEN.into());
}
