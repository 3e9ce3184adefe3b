//! The `Status` that answers a refused request.

mod field_error;
mod reason;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::field_error::{FieldError, Shown};
pub use self::reason::{CauseType, Reason};
use crate::Edit;
use crate::go_syntax::quote;
use crate::schema::Release;
use crate::value::{Value, json};

/// A refusal. It is boxed so that results stay small.
#[derive(Debug, Clone, PartialEq, Eq, derive_more::Deref)]
#[deref(forward)]
pub struct Status(Box<Refusal>);

/// What a [`Status`] says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Refusal {
    /// The HTTP status code.
    pub code: u16,
    /// Why, for programs.
    #[serde(skip_serializing_if = "Reason::is_unknown")]
    pub reason: Reason,
    /// Why, for people.
    pub message: String,
    /// The object, and the causes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
    /// The whole body, if a webhook wrote it: its reason and causes may be any words.
    #[serde(skip)]
    relayed: Option<Value>,
}

/// A status's `details`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Details {
    /// As in [`Subject`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// As in [`Subject`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// As in [`Subject`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// Each thing that is wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// How long a client should wait before it tries again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_seconds: Option<u32>,
}

/// One of `details.causes`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    /// What is wrong, for programs.
    #[serde(skip_serializing_if = "CauseType::is_unknown")]
    pub reason: CauseType,
    /// What is wrong, for people.
    pub message: String,
    /// The path of the field, or `""`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
}

/// The object that a refusal is about.
#[derive(Debug, Clone, Copy, Default, derive_more::Display)]
#[display("{} {}", self.qualified_kind(), quote(name))]
pub struct Subject<'a> {
    /// Its API group.
    pub group: &'a str,
    /// The plural name of its resource, except in `Invalid`, where it is the kind.
    pub kind: &'a str,
    /// Its name.
    pub name: &'a str,
}

impl Subject<'_> {
    /// `deployments.apps`.
    pub fn qualified_kind(&self) -> String {
        if self.group.is_empty() { self.kind.to_owned() } else { format!("{}.{}", self.kind, self.group) }
    }

    fn refuse(self, code: u16, reason: Reason, message: String) -> Status {
        let (name, group, kind) = (self.name.to_owned(), self.group.to_owned(), self.kind.to_owned());
        Status::new(code, reason, message).with_details(Details { name, group, kind, ..Details::default() })
    }

    /// 404.
    pub fn not_found(self) -> Status {
        self.refuse(404, Reason::NotFound, format!("{self} not found"))
    }

    /// 409, on a create.
    pub fn already_exists(self) -> Status {
        self.refuse(409, Reason::AlreadyExists, format!("{self} already exists"))
    }

    /// 409, on a write that lost a race or failed a precondition.
    pub fn conflict(self, why: &str) -> Status {
        self.refuse(409, Reason::Conflict, format!("Operation cannot be fulfilled on {self}: {why}"))
    }

    /// 403.
    pub fn forbidden(self, why: &str) -> Status {
        let subject = if self.name.is_empty() { self.qualified_kind() } else { self.to_string() };
        self.refuse(403, Reason::Forbidden, format!("{subject} is forbidden: {why}"))
    }

    /// 422, with a cause for each error.
    pub fn invalid(self, errors: &[FieldError], release: Release) -> Status {
        let causes = errors.iter().map(|error| Cause {
            reason: error.reason,
            message: error.body(release),
            field: error.field.clone(),
        });
        let summary = aggregate(errors.iter().map(|error| error.message(release)));
        self.refuse(422, Reason::Invalid, format!("{self} is invalid: {summary}")).with_causes(causes.collect())
    }
}

/// Several messages as one, with repeats left out.
pub fn aggregate(messages: impl IntoIterator<Item = String>) -> String {
    let distinct: Vec<String> = messages.into_iter().unique().collect();
    if distinct.len() == 1 { distinct.concat() } else { format!("[{}]", distinct.join(", ")) }
}

impl Status {
    /// A refusal with no details.
    pub fn new(code: u16, reason: Reason, message: impl Into<String>) -> Self {
        Self(Box::new(Refusal { code, reason, message: message.into(), ..Refusal::default() }))
    }

    /// 400.
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(400, Reason::BadRequest, message)
    }

    /// A Go error that nothing turned into a status: 500, with no reason.
    pub fn unexplained(message: impl Into<String>) -> Self {
        Self::new(500, Reason::Unknown, message)
    }

    /// 500, with its cause.
    pub fn internal(cause: impl Into<String>) -> Self {
        let message = cause.into();
        Self::new(500, Reason::InternalError, format!("Internal error occurred: {message}"))
            .with_causes(vec![Cause { message, ..Cause::default() }])
    }

    /// What the real server would do is not modelled.
    pub fn not_implemented(what: impl std::fmt::Display) -> Self {
        Self::new(501, Reason::NotImplemented, format!("not implemented in fake-apiserver: {what}"))
    }

    /// Puts `prefix` before the message.
    pub fn prefixed(mut self, prefix: &str) -> Self {
        self.0.message.insert_str(0, prefix);
        self
    }

    /// Sets the details.
    pub fn with_details(mut self, details: Details) -> Self {
        self.0.details = Some(details);
        self
    }

    /// Sets `details.causes`.
    pub fn with_causes(mut self, causes: Vec<Cause>) -> Self {
        self.0.details.get_or_insert_default().causes = causes;
        self
    }

    /// Its `details.causes`.
    pub fn causes(&self) -> &[Cause] {
        self.details.as_ref().map_or(&[], |details| &details.causes)
    }

    /// Reads the body of a refusal, if it is a `Status`.
    pub fn from_value(body: &Value) -> Option<Self> {
        body.read::<Refusal>().ok().filter(|_| body["kind"] == "Status").map(|refusal| Self(Box::new(refusal)))
    }

    /// A webhook's refusal, which is passed on as it is.
    pub fn relayed(body: Value) -> Self {
        let read = body.read().unwrap_or_else(|_| Refusal { code: 500, ..Refusal::default() });
        Self(Box::new(Refusal { relayed: Some(body), ..read }))
    }

    /// The body that the server answers with.
    pub fn to_value(&self) -> Value {
        let mut status = self.0.relayed.clone().unwrap_or_else(|| Value::of(&self.0));
        status.set("kind", "Status").set("apiVersion", "v1").set("metadata", json!({})).set("status", "Failure").take()
    }
}
