//! The `Status` that answers a refused request.

use serde_json::{Value, json};

use super::{FieldError, quote};
use crate::schema::Release;

/// A refusal. It is boxed so that results stay small.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Status(Box<Refusal>);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Refusal {
    pub(crate) code: u16,
    pub(crate) reason: &'static str,
    pub(crate) message: String,
    pub(crate) details: Option<Details>,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Details {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) group: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) kind: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) causes: Vec<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retry_after_seconds: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub(crate) struct Cause {
    #[serde(skip_serializing_if = "str::is_empty")]
    pub(crate) reason: &'static str,
    pub(crate) message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) field: String,
}

/// The object that a refusal is about. `kind` is the plural resource name, except in `Invalid`, where it is the kind.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Subject<'a> {
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) name: &'a str,
}

impl Subject<'_> {
    /// `deployments.apps`.
    pub(crate) fn qualified_kind(&self) -> String {
        if self.group.is_empty() { self.kind.to_owned() } else { format!("{}.{}", self.kind, self.group) }
    }

    fn refuse(self, code: u16, reason: &'static str, message: String) -> Status {
        let (name, group, kind) = (self.name.to_owned(), self.group.to_owned(), self.kind.to_owned());
        Status::new(code, reason, message).with_details(Details { name, group, kind, ..Details::default() })
    }

    pub(crate) fn not_found(self) -> Status {
        self.refuse(404, "NotFound", format!("{self} not found"))
    }

    pub(crate) fn already_exists(self) -> Status {
        self.refuse(409, "AlreadyExists", format!("{self} already exists"))
    }

    pub(crate) fn conflict(self, why: &str) -> Status {
        self.refuse(409, "Conflict", format!("Operation cannot be fulfilled on {self}: {why}"))
    }

    pub(crate) fn forbidden(self, why: &str) -> Status {
        let subject = if self.name.is_empty() { self.qualified_kind() } else { self.to_string() };
        self.refuse(403, "Forbidden", format!("{subject} is forbidden: {why}"))
    }

    pub(crate) fn invalid(self, errors: &[FieldError], release: Release) -> Status {
        let causes = errors.iter().map(|error| Cause {
            reason: error.fault.wording().0,
            message: error.body(release),
            field: error.field.clone(),
        });
        let summary = aggregate(errors.iter().map(|error| error.message(release)));
        self.refuse(422, "Invalid", format!("{self} is invalid: {summary}")).with_causes(causes.collect())
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.qualified_kind(), quote(self.name))
    }
}

/// Several messages as one, with repeats left out.
pub(crate) fn aggregate(messages: impl IntoIterator<Item = String>) -> String {
    let mut seen = std::collections::HashSet::new();
    let distinct: Vec<String> = messages.into_iter().filter(|message| seen.insert(message.clone())).collect();
    if distinct.len() == 1 { distinct.concat() } else { format!("[{}]", distinct.join(", ")) }
}

impl Status {
    pub(crate) fn new(code: u16, reason: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Refusal { code, reason, message: message.into(), details: None }))
    }

    pub(crate) fn bad_request(message: impl Into<String>) -> Self {
        Self::new(400, "BadRequest", message)
    }

    /// A Go error that nothing turned into a status: 500, with no reason.
    pub(crate) fn unexplained(message: impl Into<String>) -> Self {
        Self::new(500, "", message)
    }

    pub(crate) fn internal(cause: impl Into<String>) -> Self {
        let message = cause.into();
        Self::new(500, "InternalError", format!("Internal error occurred: {message}"))
            .with_causes(vec![Cause { message, ..Cause::default() }])
    }

    /// What the real server would do is not modelled.
    pub(crate) fn not_implemented(what: impl std::fmt::Display) -> Self {
        Self::new(501, "NotImplemented", format!("not implemented in fake-apiserver: {what}"))
    }

    pub(crate) fn prefixed(mut self, prefix: &str) -> Self {
        self.0.message.insert_str(0, prefix);
        self
    }

    pub(crate) fn with_details(mut self, details: Details) -> Self {
        self.0.details = Some(details);
        self
    }

    pub(crate) fn with_causes(mut self, causes: Vec<Cause>) -> Self {
        self.0.details.get_or_insert_default().causes = causes;
        self
    }

    pub(crate) fn to_value(&self) -> Value {
        let mut status = json!({
            "kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure",
            "message": self.message, "code": self.code,
        });
        if !self.reason.is_empty() {
            status["reason"] = self.reason.into();
        }
        if let Some(details) = &self.details {
            status["details"] = json!(details);
        }
        status
    }
}

impl std::ops::Deref for Status {
    type Target = Refusal;

    fn deref(&self) -> &Refusal {
        &self.0
    }
}
