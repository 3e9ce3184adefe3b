//! One cause of an `Invalid` answer.

use itertools::Itertools;

use super::CauseType;
use crate::go_syntax::quote;
use crate::schema::{Feature, Release};
use crate::value::Value;

/// The offending value, as a message shows it.
#[derive(Debug, Clone, PartialEq)]
pub enum Shown {
    /// Left out.
    Nothing,
    /// Printed the way that the release prints such a value.
    Value(Value),
    /// Printed as it is, for Go structs, whose fields are not in alphabetical order.
    Verbatim(String),
}

impl<T: Into<Value>> From<T> for Shown {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

/// One cause of an `Invalid` answer.
#[derive(Debug, Clone, PartialEq)]
pub struct FieldError {
    /// What is wrong.
    pub reason: CauseType,
    /// The path of the field.
    pub field: String,
    /// What it holds.
    pub value: Shown,
    /// Why that is wrong.
    pub detail: String,
}

impl FieldError {
    /// An error of one field.
    pub fn new(
        reason: CauseType,
        field: impl Into<String>,
        value: impl Into<Shown>,
        detail: impl Into<String>,
    ) -> Self {
        Self { reason, field: field.into(), value: value.into(), detail: detail.into() }
    }

    /// The message without the field's name.
    pub fn body(&self, release: Release) -> String {
        let shown = match &self.value {
            Shown::Nothing => None,
            Shown::Verbatim(text) => Some(text.clone()),
            Shown::Value(value) => Some(show(value, release)),
        };
        let words = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        [words(self.reason.wording()), shown, words(&self.detail)].into_iter().flatten().join(": ")
    }

    /// The message with the field's name.
    pub fn message(&self, release: Release) -> String {
        format!("{}: {}", self.field, self.body(release))
    }
}

/// 1.34 prints values as JSON. Earlier releases print Go syntax, which is copied for the simple types.
fn show(value: &Value, release: Release) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Null if release.lacks(Feature::JsonInErrors) => quote("null"),
        Value::Array(items) if release.lacks(Feature::JsonInErrors) && items.iter().all(Value::is_string) => {
            format!("[]string{{{}}}", items.iter().map(|item| show(item, release)).join(", "))
        }
        Value::Object(members) if release.lacks(Feature::JsonInErrors) && members.values().all(Value::is_string) => {
            let mut members = members.iter().map(|(key, value)| format!("{}:{}", quote(key), show(value, release)));
            format!("map[string]string{{{}}}", members.join(", "))
        }
        _ => value.to_string(),
    }
}
