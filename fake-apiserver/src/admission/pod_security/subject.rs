//! A Pod or a template under a standard, and the words that the checks share.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::labels::{Level, Standard};
use crate::admission::prelude::*;

/// A short reason, and the detail.
pub(super) type Violation = (&'static str, String);
pub(super) type Check = fn(&Pod<'_>) -> Option<Violation>;

pub(super) struct Pod<'a> {
    /// It has `metadata` and `spec`.
    pub(super) object: &'a Value,
    pub(super) standard: Standard,
    pub(super) release: Release,
}

/// Who has a forbidden value, and the values.
pub(super) struct Culprits {
    /// Such as `pod and containers "a", "b"`.
    pub(super) who: String,
    pub(super) containers: usize,
    pub(super) values: BTreeSet<String>,
}

pub(super) fn containers(pod: &Value) -> impl Iterator<Item = &Value> {
    ["initContainers", "containers", "ephemeralContainers"].into_iter().flat_map(|list| pod["spec"].list(list))
}

impl<'a> Pod<'a> {
    pub(super) fn spec(&self) -> &'a Value {
        &self.object["spec"]
    }

    /// Whether the standard has what its version `v1.minor` brought.
    pub(super) fn since(&self, minor: u64) -> bool {
        self.standard.version.is_none_or(|version| version >= minor)
    }

    /// Whether `restricted` applies, with the check that came in `v1.minor` and takes the place of a laxer one.
    pub(super) fn is_restricted_since(&self, minor: u64) -> bool {
        self.standard.level == Level::Restricted && self.since(minor)
    }

    /// The containers in which `forbidden` finds values.
    pub(super) fn in_containers(&self, forbidden: impl Fn(&Value) -> Vec<String>) -> Option<Culprits> {
        let (mut names, mut values) = (Vec::new(), BTreeSet::new());
        for container in containers(self.object) {
            let found = forbidden(container);
            names.extend((!found.is_empty()).then(|| container.text("name")));
            values.extend(found);
        }
        (!names.is_empty()).then(|| Culprits { who: counted("container", &names), containers: names.len(), values })
    }

    /// The containers for which `test` holds.
    pub(super) fn containers_that(&self, test: impl Fn(&Value) -> bool) -> Option<String> {
        self.in_containers(|container| Vec::from_iter(test(container).then(String::new))).map(|found| found.who)
    }

    /// The Pod and the containers in whose `securityContext` `forbidden` finds values at `path`.
    pub(super) fn in_contexts(&self, path: &str, forbidden: impl Fn(&Value) -> Vec<String>) -> Option<Culprits> {
        let of = |holder: &Value| {
            Some(holder["securityContext"].at(path)).filter(|it| !it.is_null()).map_or(Vec::new(), &forbidden)
        };
        match (of(self.spec()), self.in_containers(of)) {
            (own, theirs) if own.is_empty() => theirs,
            (own, None) => Some(Culprits { who: "pod".to_owned(), containers: 0, values: own.into_iter().collect() }),
            (own, Some(mut theirs)) => {
                theirs.values.extend(own);
                Some(Culprits { who: format!("pod and {}", theirs.who), ..theirs })
            }
        }
    }

    /// Who sets the field at `path` of a `securityContext` to `value`.
    pub(super) fn setters(&self, path: &str, value: impl Into<Value>) -> Option<String> {
        let value = value.into();
        self.in_contexts(path, |set| Vec::from_iter((*set == value).then(String::new))).map(|found| found.who)
    }

    /// The containers that leave the field at `path` unset, where the Pod does too.
    pub(super) fn without(&self, path: &str) -> Option<String> {
        let lacks = |holder: &Value| !holder["securityContext"].has(path);
        self.containers_that(lacks).filter(|_| lacks(self.spec()))
    }
}

/// The texts, if they are not among the `allowed`.
pub(super) fn other_than<'a>(allowed: &[&str], texts: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    texts.into_iter().filter_map(Value::as_str).filter(|text| !allowed.contains(text)).map(str::to_owned).collect()
}

/// `"a", "b"`.
pub(super) fn quoted(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|item| format!("\"{}\"", item.as_ref())).join(", ")
}

pub(super) fn plural(noun: &str, count: usize) -> String {
    if count == 1 { noun.to_owned() } else { format!("{noun}s") }
}

/// `volume "a"`, or `volumes "a", "b"`.
pub(super) fn counted(noun: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    format!("{} {}", plural(noun, items.len()), quoted(items))
}

pub(super) fn uses(subjects: usize) -> &'static str {
    if subjects == 1 { "uses" } else { "use" }
}
