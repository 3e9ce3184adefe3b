//! The check that a value fits its type well enough to be merged and compared.

use std::collections::BTreeSet;

use super::form::{Form, identify, key_of};

use crate::go_syntax::{joined, literal, plain, quote, type_name};
use crate::merge::Element;
use crate::schema::{Feature, List, ListRelation, Release, Type};
use crate::value::{Map, Value};

/// Whether two items of a list may have one identity.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Duplicates {
    Refused,
    Tolerated,
}

/// The real server's complaint, if `object` does not fit `ty`. Null fits everything.
pub(super) fn check(ty: &Type, object: &Value, duplicates: Duplicates, release: Release) -> Result<(), String> {
    let duplicates = if release.lacks(Feature::DuplicateKeysTolerated) { Duplicates::Refused } else { duplicates };
    let mut checker = Checker { duplicates, release, mismatches: Vec::new() };
    checker.value(Form::of(ty), object);
    let mut lines = checker.mismatches.into_iter().map(|Mismatch { path, message }| match path.as_slice() {
        [] => message,
        _ => format!("{}: {message}", joined(path.iter().rev().map(Element::to_string), "")),
    });
    match lines.len() {
        0 | 1 => lines.next().map_or(Ok(()), Err),
        _ => Err(format!("errors:\n  {}", joined(lines, "\n  "))),
    }
}

struct Mismatch {
    /// Innermost first: it is filled in on the way out, so that a valid object builds no path.
    path: Vec<Element>,
    message: String,
}

struct Checker {
    duplicates: Duplicates,
    release: Release,
    mismatches: Vec<Mismatch>,
}

impl Checker {
    fn mismatch(&mut self, message: String) {
        self.mismatches.push(Mismatch { path: Vec::new(), message });
    }

    fn value(&mut self, form: Form<'_>, value: &Value) {
        let expected = match (form, value) {
            (_, Value::Null)
            | (Form::Opaque | Form::Deduced, _)
            | (Form::Boolean | Form::AnyScalar, Value::Bool(_))
            | (Form::Numeric | Form::AnyScalar, Value::Number(_))
            | (Form::Text | Form::AnyScalar, Value::String(_)) => return,
            (Form::AnyScalar, _) if self.release.lacks(Feature::UntypedScalarValidation) => return,
            (Form::List(list), Value::Array(items)) => return self.items(list, items),
            (Form::Map { .. } | Form::Struct(_), Value::Object(members)) => return self.members(form, members),
            (Form::Numeric, _) => {
                return self.mismatch(format!("expected numeric (int or float), got {}", type_name(value)));
            }
            (Form::Text, _) => {
                return self
                    .mismatch(format!("expected string, got &value.valueUnstructured{{Value:{}}}", literal(value)));
            }
            (Form::Boolean, _) => "boolean",
            (Form::AnyScalar, _) => "any scalar",
            (Form::List(_), _) => "list",
            (Form::Map { .. } | Form::Struct(_), _) => "map",
        };
        self.mismatch(format!("expected {expected}, got &{{{}}}", plain(value)));
    }

    fn part(&mut self, form: Form<'_>, value: &Value, element: impl Fn() -> Element) {
        let known = self.mismatches.len();
        self.value(form, value);
        self.mismatches.iter_mut().skip(known).for_each(|mismatch| mismatch.path.push(element()));
    }

    fn members(&mut self, form: Form<'_>, members: &Map) {
        for (name, value) in members {
            let Some((member, _)) = form.member(name) else {
                let message = "field not declared in schema".to_owned();
                return self.mismatches.push(Mismatch { path: vec![Element::field(name)], message });
            };
            self.part(member, value, || Element::field(name));
        }
    }

    fn items(&mut self, list: &List, items: &[Value]) {
        let form = Form::of(&list.items);
        let mut seen = BTreeSet::new();
        for (position, item) in (0..).zip(items) {
            if matches!(list.relation, ListRelation::Atomic) {
                self.part(form, item, || Element::Index(position));
                continue;
            }
            if let Some(why) = self.unidentifiable(list, item) {
                return self.mismatch(format!("element {position}: {why}"));
            }
            if self.duplicates == Duplicates::Refused && items.len() > 1 && !seen.insert(identify(list, item)) {
                self.mismatch(format!("duplicate entries for key {}", identify(list, item)));
            }
            self.part(form, item, || identify(list, item));
        }
    }

    fn unidentifiable(&self, list: &List, item: &Value) -> Option<String> {
        let why = match (&list.relation, item) {
            (ListRelation::Keyed(names), Value::Object(_)) => {
                let missing = |name: &&String| key_of(list, item, name).is_none();
                let first = names.iter().find(missing)?;
                let omits = "associative list with keys has an element that omits";
                if self.release.lacks(Feature::PartialListKeys) {
                    return Some(format!("{omits} key field {} (and doesn't have default value)", quote(first)));
                }
                return names.iter().all(|name| missing(&name)).then(|| {
                    let names = joined(names.iter().map(|name| quote(name)), " ");
                    format!("{omits} all key fields [{names}] (and doesn't have default values for any key fields)")
                });
            }
            (ListRelation::Keyed(_), Value::Null) => "associative list with keys may not have a null element",
            (ListRelation::Keyed(_), _) => "associative list with keys may not have non-map elements",
            (_, Value::Object(_)) => "associative list without keys has an element that's a map type",
            (_, Value::Array(_)) => "not supported: associative list with lists as elements",
            (_, Value::Null) => "associative list without keys has an element that's an explicit null",
            _ => return None,
        };
        Some(why.to_owned())
    }
}
