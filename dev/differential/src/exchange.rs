//! Requests and answers, in a form that holds for any server and any run.

use std::fmt;

use reapply_model::value::Value;
use serde::{Deserialize, Serialize};

/// The namespace of every request. A real server sees another of the same length.
pub(crate) const NAMESPACE: &str = "diff-ns-00000";

/// The part of names and API groups that sets one sequence apart. A real server sees another of the same length.
pub(crate) const NAME: &str = "case-00000000";

/// One request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    /// The HTTP method.
    pub method: String,
    /// The path and the query.
    pub url: String,
    /// For a PATCH: `merge`, `json`, `strategic` or `apply`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patch: Option<Patch>,
    /// The body.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub body: Value,
    /// Read, modify, write: the body is a merge patch, and what is sent is its result on the live object.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub onto_live: bool,
    /// Asks for the table that `kubectl get` prints.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_table: bool,
    /// Whom the administrator impersonates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) user: Option<User>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct User {
    pub(crate) name: String,
    pub(crate) groups: Vec<String>,
}

/// A type of patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Patch {
    Merge,
    Json,
    Strategic,
    Apply,
}

/// What a server said.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The status code.
    pub code: u16,
    /// The `Warning` headers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The body: JSON, or else its text.
    pub body: Value,
}

/// A request with the real server's answer.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exchange {
    /// What was asked.
    pub request: Request,
    /// What was answered.
    pub answer: Answer,
}

impl Request {
    pub(crate) fn new(method: &str, url: impl Into<String>, body: Value) -> Self {
        Self { method: method.to_owned(), url: url.into(), body, ..Self::default() }
    }

    pub(crate) fn get(url: impl Into<String>) -> Self {
        Self::new("GET", url, Value::Null)
    }

    pub(crate) fn patch(patch: Patch, url: impl Into<String>, body: Value) -> Self {
        Self { patch: Some(patch), ..Self::new("PATCH", url, body) }
    }

    pub(crate) fn path(&self) -> &str {
        self.url.split('?').next().unwrap_or_default()
    }

    pub(crate) fn is_write(&self) -> bool {
        self.method != "GET"
    }

    pub(crate) fn is_dry_run(&self) -> bool {
        self.url.split(['?', '&']).skip(1).any(|parameter| parameter == "dryRun=All")
    }

    /// The plural, the name and the subresource in its path, as far as it has them.
    pub(crate) fn target(&self) -> Vec<&str> {
        let skipped = if self.url.starts_with("/api/") { 3 } else { 4 };
        let segments: Vec<_> = self.path().split('/').skip(skipped).collect();
        match segments.as_slice() {
            ["namespaces", _, "status" | "finalize"] => segments,
            ["namespaces", _, rest @ ..] if !rest.is_empty() => rest.to_vec(),
            _ => segments,
        }
    }

    pub(crate) fn plural(&self) -> &str {
        self.target().first().copied().unwrap_or_default()
    }

    pub(crate) fn is_about_definition(&self) -> bool {
        self.plural() == "customresourcedefinitions"
    }

    pub(crate) fn content_type(&self) -> &'static str {
        match self.patch {
            None => "application/json",
            Some(Patch::Merge) => "application/merge-patch+json",
            Some(Patch::Json) => "application/json-patch+json",
            Some(Patch::Strategic) => "application/strategic-merge-patch+json",
            Some(Patch::Apply) => "application/apply-patch+yaml",
        }
    }

    pub(crate) fn accept(&self) -> &'static str {
        match self.as_table {
            true => "application/json;as=Table;v=v1;g=meta.k8s.io,application/json;as=Table;v=v1beta1;g=meta.k8s.io",
            false => "application/json",
        }
    }

    pub(crate) fn impersonation(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.user.iter().flat_map(|User { name, groups }| {
            groups
                .iter()
                .map(|group| ("impersonate-group", group.as_str()))
                .chain([("impersonate-user", name.as_str())])
        })
    }

    pub(crate) fn text(&self) -> String {
        if self.body.is_null() { String::new() } else { self.body.to_string() }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = self.patch.map_or(self.method.clone(), |patch| format!("PATCH({patch:?})").to_uppercase());
        let url = self.url.replace(&format!("/namespaces/{NAMESPACE}/"), "/~/");
        let form = [(self.onto_live, "live+"), (self.as_table, "as a table")].into_iter().find(|(is, _)| *is);
        self.user.iter().try_for_each(|User { name, groups }| write!(f, "as {name} {groups:?}: "))?;
        write!(f, "{verb} {url} {}{}", form.unwrap_or_default().1, self.text())
    }
}

impl Answer {
    pub(crate) fn new(code: u16, headers: &http::HeaderMap, text: &str) -> Self {
        let warnings = headers.get_all("warning").iter().map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        let mut body: Value = serde_json::from_str(text).unwrap_or_else(|_| text.into());
        // The fake has no descriptions, and recordings should not carry Kubernetes' prose.
        for column in body.get_mut("columnDefinitions").and_then(Value::as_array_mut).into_iter().flatten() {
            column.as_object_mut().map(|column| column.remove("description"));
        }
        Self { code, warnings: warnings.collect(), body }
    }

    pub(crate) fn succeeded(&self) -> bool {
        (200..300).contains(&self.code)
    }
}
