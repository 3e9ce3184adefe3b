//! A mutating webhook as data.

use reapply_model::value::Value;

use crate::merge::{json_patch, merge_patch, strategic};
use crate::rules::Edit;
use crate::rules::selector::Selector;
use crate::schema::{Release, Type};

/// A patch that admission applies to each new or changed object of one kind, as an injector's webhook would.
///
/// ```
/// use fake_apiserver::{Mutation, Server};
/// use serde_json::json;
///
/// let stamp = Mutation::merge("ConfigMap", json!({"data": {"stamp": "x"}})).selector("stamped=yes");
/// let server = Server::builder().mutation(stamp).start()?;
/// let applied = server.apply("me", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {stamped: 'yes'}}}")?;
/// assert_eq!(applied[0]["data"]["stamp"], "x");
/// # Ok::<(), fake_apiserver::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Mutation {
    kind: String,
    name: Option<String>,
    selector: String,
    on_create: bool,
    on_update: bool,
    patch: Patch,
}

#[derive(Debug, Clone)]
enum Patch {
    Json(Vec<Value>),
    Merge(Value),
    Strategic(Value),
}

impl Mutation {
    /// A JSON patch. If one of its `test` operations fails, the object is left alone.
    pub fn json(kind: impl Into<String>, operations: Vec<serde_json::Value>) -> Self {
        Self::of(kind.into(), Patch::Json(operations.into_iter().map(Value::from).collect()))
    }

    /// A JSON merge patch.
    pub fn merge(kind: impl Into<String>, patch: serde_json::Value) -> Self {
        Self::of(kind.into(), Patch::Merge(patch.into()))
    }

    /// A strategic merge patch, which adds to a built-in kind's lists by their keys.
    pub fn strategic(kind: impl Into<String>, patch: serde_json::Value) -> Self {
        Self::of(kind.into(), Patch::Strategic(patch.into()))
    }

    /// Only for the objects of this name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Only for the objects whose labels match, such as `app=web,!injected`.
    pub fn selector(self, selector: impl Into<String>) -> Self {
        Self { selector: selector.into(), ..self }
    }

    /// Whether it meets new objects, as it does by default.
    pub fn on_create(self, on_create: bool) -> Self {
        Self { on_create, ..self }
    }

    /// Whether it meets updates and patches, as it does by default. It meets none to a subresource.
    pub fn on_update(self, on_update: bool) -> Self {
        Self { on_update, ..self }
    }

    fn of(kind: String, patch: Patch) -> Self {
        Self { kind, name: None, selector: String::new(), on_create: true, on_update: true, patch }
    }

    pub(crate) fn labels(&self, release: Release) -> Result<Selector, String> {
        Selector::parse(&self.selector, release).map_err(|why| format!("the selector of {self}: {why}"))
    }

    /// What becomes of `object`, if anything.
    pub(crate) fn apply(
        &self,
        object: &Value,
        is_new: bool,
        type_of: impl FnOnce() -> Option<Type>,
        release: Release,
    ) -> Result<Option<Value>, String> {
        let meets = object.text("kind") == self.kind
            && if is_new { self.on_create } else { self.on_update }
            && self.name.as_ref().is_none_or(|name| name == object.text("metadata.name"))
            && self.labels(release)?.matches(object.at("metadata.labels"));
        if !meets {
            return Ok(None);
        }
        let mut patched = object.clone();
        match &self.patch {
            Patch::Merge(patch) => merge_patch::apply(&mut patched, patch.clone()),
            Patch::Strategic(patch) => {
                let ty = type_of().ok_or("a strategic patch is for built-in kinds")?;
                patched = strategic::apply_on(release, &ty, patched, patch.clone())
                    .map_err(|error| error.status().message.clone())?;
            }
            Patch::Json(operations) => {
                for operation in operations {
                    match json_patch::apply(&mut patched, format!("[{operation}]").as_bytes(), false) {
                        Ok(()) => {}
                        Err(_) if operation["op"] == "test" => return Ok(None),
                        Err(_) => return Err(format!("{operation} does not apply")),
                    }
                }
            }
        }
        Ok(Some(patched))
    }
}

impl std::fmt::Display for Mutation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the mutation of {}", self.kind)?;
        self.name.iter().try_for_each(|name| write!(f, " {name}"))
    }
}
