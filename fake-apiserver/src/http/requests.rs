//! Picking out requests, for faults and for assertions.

use std::fmt;

use reapply_model::value::Value;

use super::Verb;
use crate::codec::{protobuf, yaml};
use crate::kinds::Subresource;
use crate::registry::{Catalog, Target};
use crate::rules::{Edit, Subject};
use crate::schema::Profile;

/// Some of the requests that a server may get. Each method narrows the choice.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Requests {
    verbs: Vec<Verb>,
    resource: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
}

/// What a request for a resource asks, as its method and URL have it.
#[derive(Debug, Clone)]
pub(super) struct Intent {
    pub(super) verb: Verb,
    group: String,
    plural: String,
    subresource: &'static str,
    namespace: String,
    name: String,
}

impl Intent {
    pub(super) fn of(verb: Verb, Target { served, namespace, name, subresource }: &Target) -> Self {
        let (group, plural) = (served.resource.group.clone(), served.resource.plural.clone());
        let subresource = subresource.map_or("", Subresource::name);
        Self { verb, group, plural, subresource, namespace: namespace.clone(), name: name.clone() }
    }

    pub(super) fn subject(&self) -> Subject<'_> {
        Subject { group: &self.group, kind: &self.plural, name: &self.name }
    }
}

impl Requests {
    /// Every request, those for discovery and OpenAPI included.
    pub fn all() -> Self {
        Self { verbs: Vec::new(), resource: None, namespace: None, name: None }
    }

    /// Every create, update, patch and delete, whether or not it changes anything.
    pub fn writes() -> Self {
        Self {
            verbs: vec![Verb::Create, Verb::Update, Verb::Patch, Verb::Delete, Verb::DeleteCollection],
            ..Self::all()
        }
    }

    /// The requests with one of these verbs.
    pub fn verbs(verbs: impl IntoIterator<Item = Verb>) -> Self {
        Self { verbs: verbs.into_iter().collect(), ..Self::all() }
    }

    /// Those for a resource, as `PLURAL[.GROUP][/SUBRESOURCE]`: `deployments` covers `deployments.apps/status`.
    pub fn resource(self, resource: impl Into<String>) -> Self {
        Self { resource: Some(resource.into()), ..self }
    }

    /// Those whose URL has this namespace.
    pub fn namespace(self, namespace: impl Into<String>) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    /// Those for the object of this name, its creation included.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub(super) fn include(&self, intent: Option<&Intent>, body: &[u8], profile: &'static Profile) -> bool {
        let Some(intent) = intent else { return *self == Self::all() };
        (self.verbs.is_empty() || self.verbs.contains(&intent.verb))
            && self.covers(&intent.group, &intent.plural, |wanted| wanted == intent.subresource)
            && self.namespace.as_ref().is_none_or(|namespace| *namespace == intent.namespace)
            && self.name.as_ref().is_none_or(|name| match intent.verb {
                Verb::Create => decode(body, profile).is_some_and(|object| object.text("metadata.name") == name),
                _ => *name == intent.name,
            })
    }

    /// Whether the resource, if one is named, is among those served.
    pub(crate) fn are_served(&self, catalog: &Catalog) -> bool {
        let mut resources = catalog.families().flat_map(|family| &family.versions).map(|version| &version.resource);
        resources.any(|each| self.covers(&each.group, &each.plural, |wanted| each.subresource(wanted).is_some()))
    }

    fn covers(&self, group: &str, plural: &str, has_subresource: impl Fn(&str) -> bool) -> bool {
        let Some(pattern) = self.resource.as_deref() else { return true };
        let (resource, subresource) =
            pattern.split_once('/').map_or((pattern, None), |(left, right)| (left, Some(right)));
        resource.split_once('.').map_or(resource == plural, |wanted| wanted == (plural, group))
            && subresource.is_none_or(has_subresource)
    }
}

fn decode(body: &[u8], profile: &'static Profile) -> Option<Value> {
    match protobuf::unwrap(body) {
        Ok(envelope) => protobuf::decode(&profile.type_of(&envelope.api_version, &envelope.kind)?, envelope.raw).ok(),
        Err(_) => yaml::parse(body).ok().map(|decoded| decoded.value),
    }
}

impl fmt::Display for Requests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verbs: Vec<_> = self.verbs.iter().map(Verb::as_ref).collect();
        write!(f, "{}requests", if verbs.is_empty() { String::new() } else { verbs.join("|") + " " })?;
        let parts = [("for", &self.resource), ("named", &self.name), ("in", &self.namespace)];
        parts.iter().try_for_each(|(word, part)| part.iter().try_for_each(|part| write!(f, " {word} {part}")))
    }
}
