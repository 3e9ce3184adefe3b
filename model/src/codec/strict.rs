//! What `fieldValidation` reports: unknown and duplicate fields.

use std::borrow::Cow;

use super::typed::Unwritten;
use crate::go_syntax::quote;
use crate::value::Value;

/// The real JSON decoder stops collecting after this many.
const MOST_REPORTED: usize = 100;

/// A decoded body.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decoded {
    /// What it holds.
    pub value: Value,
    /// What strict field validation objects to, such as `unknown field "spec.x"`.
    pub strict: Vec<String>,
    /// What it says, and `value` leaves out.
    pub unwritten: Unwritten,
}

impl From<Value> for Decoded {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

/// One step from an object to something in it.
pub(super) enum Segment<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// The path of `key` in the object at `path`, such as `spec.ports[0].name`.
pub(super) fn spell(path: &[Segment<'_>], key: &str) -> String {
    let steps = path.iter().map(|step| match step {
        Segment::Key(key) => format!(".{key}"),
        Segment::Index(index) => format!("[{index}]"),
    });
    let whole = format!("{}.{key}", String::from_iter(steps));
    whole.strip_prefix('.').unwrap_or(&whole).to_owned()
}

/// The position of a JSON decoder, and its findings so far.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub(super) path: Vec<Segment<'a>>,
    pub(super) found: Vec<String>,
}

impl Findings<'_> {
    /// Reports `key` of the current object as `unknown` or `duplicate`, once.
    pub(super) fn report(&mut self, fault: &str, key: &str) {
        if self.found.len() >= MOST_REPORTED {
            return;
        }
        let finding = format!("{fault} field {}", quote(&spell(&self.path, key)));
        if !self.found.contains(&finding) {
            self.found.push(finding);
        }
    }
}
