//! One cause of an `Invalid` answer.

use serde_json::Value;

use crate::schema::Release;

/// What is wrong with a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Required,
    Invalid,
    TypeInvalid,
    Forbidden,
    Duplicate,
    NotFound,
    NotSupported,
    TooLong,
    TooMany,
    Internal,
}

impl Fault {
    /// The cause's `reason`, and the words that its message starts with.
    pub(crate) fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Required => ("FieldValueRequired", "Required value"),
            Self::Invalid => ("FieldValueInvalid", "Invalid value"),
            Self::TypeInvalid => ("FieldValueTypeInvalid", "Invalid value"),
            Self::Forbidden => ("FieldValueForbidden", "Forbidden"),
            Self::Duplicate => ("FieldValueDuplicate", "Duplicate value"),
            Self::NotFound => ("FieldValueNotFound", "Not found"),
            Self::NotSupported => ("FieldValueNotSupported", "Unsupported value"),
            Self::TooLong => ("FieldValueTooLong", "Too long"),
            Self::TooMany => ("FieldValueTooMany", "Too many"),
            Self::Internal => ("InternalError", "Internal error"),
        }
    }
}

/// The offending value, as a message shows it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Shown {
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
pub(crate) struct FieldError {
    pub(crate) fault: Fault,
    pub(crate) field: String,
    pub(crate) value: Shown,
    pub(crate) detail: String,
}

impl FieldError {
    pub(crate) fn new(
        fault: Fault,
        field: impl Into<String>,
        value: impl Into<Shown>,
        detail: impl Into<String>,
    ) -> Self {
        Self { fault, field: field.into(), value: value.into(), detail: detail.into() }
    }

    /// The message without the field's name.
    pub(crate) fn body(&self, release: Release) -> String {
        let shown = match &self.value {
            Shown::Nothing => String::new(),
            Shown::Verbatim(text) => text.clone(),
            Shown::Value(value) => show(value, release),
        };
        let parts = [self.fault.wording().1, &shown, &self.detail];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }

    /// The message with the field's name.
    pub(crate) fn message(&self, release: Release) -> String {
        format!("{}: {}", self.field, self.body(release))
    }
}

/// 1.34 prints values as JSON. Earlier releases print Go syntax, which is copied for the simple types.
fn show(value: &Value, release: Release) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Null if release.before(34) => quote("null"),
        Value::Array(items) if release.before(34) && items.iter().all(Value::is_string) => {
            format!("[]string{{{}}}", items.iter().map(|item| show(item, release)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) if release.before(34) && members.values().all(Value::is_string) => {
            let members = members.iter().map(|(key, value)| format!("{}:{}", quote(key), show(value, release)));
            format!("map[string]string{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// Text as Go's `%q` prints it.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\x07'..='\x0d' => quoted.extend(['\\', char::from(b"abtnvfr"[character as usize - 7])]),
            '\0'..='\x1f' | '\x7f' => quoted += &format!("\\x{:02x}", u32::from(character)),
            '\u{80}'..='\u{a0}' | '\u{ad}' | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{feff}' => {
                quoted += &format!("\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
