//! What a request names, and its options.

use std::sync::Arc;

use reapply_model::value::Value;

use super::Served;
use crate::identity::KnownTokens;
use crate::kinds::{Subresource, User};
use crate::rules::Subject;
use crate::store::{self, Object};

/// Who makes a request.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) user: Arc<User>,
    /// Those of the listener that it came through.
    pub(crate) known_tokens: Option<KnownTokens>,
}

impl Default for Caller {
    fn default() -> Self {
        Self { user: User::administrator(), known_tokens: None }
    }
}

/// What a URL names. `namespace` and `name` are empty where it has none.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) served: Served,
    pub(crate) namespace: String,
    pub(crate) name: String,
    pub(crate) subresource: Option<Subresource>,
}

impl Target {
    pub(crate) fn new(served: Served, namespace: &str, name: &str) -> Self {
        Self { served, namespace: namespace.to_owned(), name: name.to_owned(), subresource: None }
    }

    pub(crate) fn with_subresource(self, subresource: impl Into<Option<Subresource>>) -> Self {
        Self { subresource: subresource.into(), ..self }
    }

    pub(crate) fn key(&self) -> String {
        store::key(&self.namespace, &self.name)
    }

    pub(crate) fn subject(&self) -> Subject<'_> {
        Subject { group: &self.served.resource.group, kind: &self.served.resource.plural, name: &self.name }
    }
}

/// What to do about unknown and repeated fields.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FieldValidation {
    Ignore,
    #[default]
    Warn,
    Strict,
}

/// The options of a create, update or patch.
#[derive(Debug, Clone, Default)]
pub(crate) struct WriteOptions {
    pub(crate) manager: String,
    pub(crate) dry_run: bool,
    pub(crate) validation: FieldValidation,
    pub(crate) force: bool,
    /// Those that the client gave, as admission shows them.
    pub(crate) given: Value,
}

impl WriteOptions {
    pub(crate) fn by(manager: &str) -> Self {
        Self { manager: manager.to_owned(), ..Self::default() }
    }
}

/// What happens to an object's dependents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Propagation {
    Orphan,
    Background,
    Foreground,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct DeleteOptions {
    pub(crate) dry_run: bool,
    pub(crate) propagation: Option<Propagation>,
    pub(crate) grace_period: Option<i64>,
    pub(crate) uid: Option<String>,
    pub(crate) resource_version: Option<String>,
    /// Those that the client gave, as admission shows them.
    pub(crate) given: Value,
}

/// The result of a write, in the request's version.
pub(crate) struct Written {
    pub(crate) object: Arc<Object>,
    pub(crate) created: bool,
}
