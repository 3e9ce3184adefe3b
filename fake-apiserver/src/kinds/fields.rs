//! Checks that fields of many kinds share.

use std::collections::HashSet;

use serde_json::Value;

use crate::kinds::pod::go_value::shown;
use crate::rules::names::{self, Format};
use crate::rules::{Check, Edit};

pub(super) fn protocols(release: crate::schema::Release) -> &'static [&'static str] {
    if release.since(19) { &["SCTP", "TCP", "UDP"] } else { &["TCP", "UDP"] }
}

/// More rules on a cursor.
pub(super) trait Field {
    /// Reports a missing or zero field with `detail`, and says whether it is there.
    fn demand(&self, detail: &str) -> bool;
    /// A text that must be there, in `format`.
    fn required_as(&self, format: Format);
    /// A text that is empty or in `format`.
    fn optional_as(&self, format: Format);
    fn required_of(&self, supported: &[&str]);
    /// A pointer to an enumeration: it may be missing, but not empty.
    fn unset_or(&self, supported: &[&str]);
    fn port_number(&self);
    fn forbid_if(&self, broken: bool, detail: &str);
    /// Shows the field's own value.
    fn invalid_if(&self, broken: bool, detail: &str);
    /// Reports a value that is in `seen`, and adds it.
    fn distinct(&self, seen: &mut HashSet<String>);
    fn at_most_bytes(&self, limit: usize);
    /// Reports a list that is too long, and says whether it fits.
    fn at_most_items(&self, limit: usize) -> bool;
    /// Like [`Check::immutable`], for a struct whose definition is `io.k8s.api.NAME`.
    fn immutable_struct(&self, old: &Value, name: &str);
}

impl Field for Check<'_> {
    fn demand(&self, detail: &str) -> bool {
        if self.is_zero() {
            self.required(detail);
        }
        !self.is_zero()
    }

    fn required_as(&self, format: Format) {
        if self.require() {
            self.conforms(format);
        }
    }

    fn optional_as(&self, format: Format) {
        if !self.is_zero() {
            self.conforms(format);
        }
    }

    fn required_of(&self, supported: &[&str]) {
        if self.require() {
            self.one_of(supported);
        }
    }

    fn unset_or(&self, supported: &[&str]) {
        if self.is_set() {
            self.one_of(supported);
        }
    }

    fn port_number(&self) {
        self.between(1, 65535);
    }

    fn forbid_if(&self, broken: bool, detail: &str) {
        if broken {
            self.forbidden(detail);
        }
    }

    fn invalid_if(&self, broken: bool, detail: &str) {
        if broken {
            self.invalid(detail);
        }
    }

    fn distinct(&self, seen: &mut HashSet<String>) {
        if !seen.insert(self.str().to_owned()) {
            self.duplicate(self.str());
        }
    }

    fn at_most_bytes(&self, limit: usize) {
        if self.str().len() > limit {
            self.too_long(limit);
        }
    }

    fn at_most_items(&self, limit: usize) -> bool {
        let count = self.list("").len();
        if count > limit {
            self.too_many(count, limit);
        }
        count <= limit
    }

    fn immutable_struct(&self, old: &Value, name: &str) {
        if self.value != old {
            self.invalid_as(shown(self, name), "field is immutable");
        }
    }
}

/// The kind and the name of a reference, which become parts of a URL.
pub(super) fn reference_parts(reference: &Check, fields: &[&str], explain: bool) {
    for field in fields {
        let (part, detail) =
            (reference.at(field), if explain { format!("{field} is required") } else { String::new() });
        if part.demand(&detail) {
            part.conforms(names::path_segment);
        }
    }
}

/// A list of `metav1.Condition`.
pub(super) fn conditions(conditions: &Check) {
    let mut types = HashSet::new();
    for condition in conditions.items() {
        condition.at("type").distinct(&mut types);
        condition.at("type").conforms(names::qualified_name);
        condition.at("status").one_of(&["False", "True", "Unknown"]);
        let generation = condition.at("observedGeneration");
        generation.invalid_if(generation.number() < 0, "must be greater than or equal to zero");
        let must_be_set = if conditions.release().since(34) { "" } else { "must be set" };
        condition.at("lastTransitionTime").demand(must_be_set);
        let reason = condition.at("reason");
        if reason.demand(must_be_set) {
            let text = reason.str();
            let fits = text.starts_with(|first: char| first.is_ascii_alphabetic())
                && !text.ends_with([',', ':'])
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_,:".contains(&byte));
            if !fits {
                reason.invalid(names::explain(
                    "a condition reason must start with alphabetic character, optionally followed by a string of \
                     alphanumeric characters or '_,:', and must end with an alphanumeric character or '_'",
                    "[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?",
                    &["my_name", "MY_NAME", "MyName", "ReasonA,ReasonB", "ReasonA:ReasonB"],
                ));
            }
            reason.at_most_bytes(1024);
        }
        condition.at("message").at_most_bytes(32 * 1024);
    }
}

/// The annotation `key` of an object.
pub(super) fn annotation<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object["metadata"]["annotations"][key].as_str()
}

/// Appends `item` to the list at `path`, unless it is there.
pub(super) fn include(object: &mut Value, path: &str, item: &str) {
    if !object.list(path).iter().any(|held| held == item) {
        let items: Vec<_> = object.list(path).iter().cloned().chain([item.into()]).collect();
        object.set(path, items);
    }
}

/// The name of the newest of `classes` that one of `marks` makes the default; of equals, the first.
pub(super) fn default_class(classes: &[&Value], marks: &[&str]) -> Option<String> {
    let marked = classes.iter().filter(|class| marks.iter().any(|mark| annotation(class, mark) == Some("true")));
    let newest = marked.rev().max_by_key(|class| class.text("metadata.creationTimestamp"))?;
    Some(newest.text("metadata.name").to_owned())
}

/// The release that deprecated a beta label of nodes, and the label that replaces it.
pub(super) fn stable_node_label(key: &str) -> Option<(u16, &'static str)> {
    Some(match key {
        "beta.kubernetes.io/arch" => (14, "kubernetes.io/arch"),
        "beta.kubernetes.io/os" => (14, "kubernetes.io/os"),
        "beta.kubernetes.io/instance-type" => (17, "node.kubernetes.io/instance-type"),
        "failure-domain.beta.kubernetes.io/region" => (17, "topology.kubernetes.io/region"),
        "failure-domain.beta.kubernetes.io/zone" => (17, "topology.kubernetes.io/zone"),
        _ => return None,
    })
}

/// The warning about a deprecated label of nodes.
pub(super) fn deprecated_node_label(key: &str) -> Option<String> {
    if key == "node-role.kubernetes.io/master" {
        return Some("use \"node-role.kubernetes.io/control-plane\" instead".to_owned());
    }
    if key == "app.kubernetes.io/created-by" {
        return Some("deprecated since v1.9".to_owned());
    }
    stable_node_label(key).map(|(since, successor)| format!("deprecated since v1.{since}; use \"{successor}\" instead"))
}
