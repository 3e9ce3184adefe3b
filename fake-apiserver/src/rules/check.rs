//! A cursor that walks an object and records what is wrong with it.

use std::cell::RefCell;
use std::collections::HashSet;

use itertools::Itertools;
use reapply_model::status::{Status, Subject};
use reapply_model::value::Value;

use super::{CauseType, Edit, FieldError, Shown, is_zero, quote};
use crate::codec::typed::Unwritten;
use crate::schema::{Feature, Release};

/// The errors and warnings found in one object, in the order found.
pub(crate) struct Findings {
    release: Release,
    errors: RefCell<Vec<FieldError>>,
    warnings: RefCell<Vec<String>>,
}

impl Findings {
    pub(crate) fn new(release: Release) -> Self {
        Self { release, errors: RefCell::default(), warnings: RefCell::default() }
    }

    /// A cursor on the root of `value`.
    pub(crate) fn on<'a>(&'a self, value: &'a Value) -> Check<'a> {
        Check { value, unwritten: &Value::Null, segment: Segment::Fields(""), parent: None, findings: self }
    }

    /// The errors, then the warnings.
    pub(crate) fn finish(self) -> (Vec<FieldError>, Vec<String>) {
        (self.errors.into_inner(), self.warnings.into_inner())
    }
}

/// The errors that `check` finds in `value`.
pub(crate) fn errors_in(value: &Value, release: Release, check: impl FnOnce(&Check)) -> Vec<FieldError> {
    let findings = Findings::new(release);
    check(&findings.on(value));
    findings.finish().0
}

/// Refuses `subject` as invalid, if `check` finds errors in `value`.
pub(crate) fn vet(subject: Subject, value: &Value, release: Release, check: impl FnOnce(&Check)) -> Result<(), Status> {
    let errors = errors_in(value, release, check);
    if errors.is_empty() { Ok(()) } else { Err(subject.invalid(&errors, release)) }
}

#[derive(Clone, Copy)]
enum Segment<'a> {
    Fields(&'a str),
    Index(usize),
    Key(&'a str),
}

/// A value with its path. The path is only spelled out when something is reported, so valid objects allocate nothing.
///
/// A cursor borrows its parent: bind `spec.at("a.b")`, not `spec.at("a").at("b")`. It dereferences to its value, which
/// is null when the field is missing.
#[derive(Clone, Copy, derive_more::Deref)]
pub(crate) struct Check<'a> {
    #[deref(forward)]
    pub(crate) value: &'a Value,
    /// The same part of the object's [`Unwritten`].
    unwritten: &'a Value,
    segment: Segment<'a>,
    parent: Option<&'a Check<'a>>,
    findings: &'a Findings,
}

/// Moving about.
impl<'a> Check<'a> {
    fn child<'b>(&'b self, segment: Segment<'b>, value: &'b Value) -> Check<'b> {
        let unwritten = match segment {
            _ if self.unwritten.is_null() => self.unwritten,
            Segment::Fields(path) => self.unwritten.at(path),
            Segment::Index(index) => &self.unwritten[index],
            Segment::Key(key) => &self.unwritten[key],
        };
        Check { value, unwritten, segment, parent: Some(self), findings: self.findings }
    }

    pub(crate) fn with_unwritten(self, unwritten: &'a Value) -> Self {
        Self { unwritten, ..self }
    }

    /// The value with the empty lists and maps that it was sent with, as messages show it.
    pub(crate) fn as_decoded(&self) -> Value {
        self.restored(self.value.clone())
    }

    /// The same of an edited copy of the value.
    pub(crate) fn restored(&self, mut value: Value) -> Value {
        Unwritten::restore(self.unwritten, &mut value);
        value
    }

    /// Whether it differs from `old` for a rule that tells an empty list or map from none, which is what storage keeps.
    pub(crate) fn differs_exactly(&self, old: &Value) -> bool {
        self.value != old || Unwritten::holds(self.unwritten, self.value)
    }

    /// The field at a dotted path.
    pub(crate) fn at<'b>(&'b self, path: &'b str) -> Check<'b> {
        self.child(Segment::Fields(path), self.value.at(path))
    }

    /// The field at a dotted path, if it is there.
    pub(crate) fn present<'b>(&'b self, path: &'b str) -> Option<Check<'b>> {
        Some(self.at(path)).filter(Check::is_set)
    }

    /// The field at `path`, reported as `name`: the real server's messages sometimes use its internal field names.
    pub(crate) fn at_as<'b>(&'b self, path: &'b str, name: &'b str) -> Check<'b> {
        Check { segment: Segment::Fields(name), ..self.at(path) }
    }

    /// A map's entry, reported as `[key]`.
    pub(crate) fn key<'b>(&'b self, key: &'b str) -> Check<'b> {
        let entry = self.value.as_object().and_then(|members| members.get(key));
        self.child(Segment::Key(key), entry.unwrap_or(&Value::Null))
    }

    /// A list's item.
    pub(crate) fn index(&self, index: usize) -> Check<'_> {
        self.child(Segment::Index(index), &self.value[index])
    }

    /// A list's items.
    pub(crate) fn items(&self) -> impl Iterator<Item = Check<'_>> {
        (0..self.value.as_array().map_or(0, Vec::len)).map(|index| self.index(index))
    }

    /// A map's entries.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, Check<'_>)> {
        self.value.members().map(|(key, value)| (key.as_str(), self.child(Segment::Key(key), value)))
    }

    /// A copy of this value with some parts changed. The others are still known to have been sent empty.
    pub(crate) fn edited<'b>(&'b self, value: &'b Value) -> Check<'b> {
        Check { value, ..*self }
    }

    /// Another value under this path.
    pub(crate) fn holding<'b>(&'b self, value: &'b Value) -> Check<'b> {
        Check { value, unwritten: &Value::Null, ..*self }
    }

    /// This value under a path that starts again at `path`.
    pub(crate) fn rooted<'b>(&'b self, path: &'b str) -> Check<'b> {
        Check { segment: Segment::Fields(path), parent: None, ..*self }
    }

    /// The path, as messages spell it.
    pub(crate) fn path(&self) -> String {
        let parent = self.parent.map(Check::path).unwrap_or_default();
        match self.segment {
            Segment::Fields(names) if parent.is_empty() || names.is_empty() => parent + names,
            Segment::Fields(names) => format!("{parent}.{names}"),
            Segment::Index(index) => format!("{parent}[{index}]"),
            Segment::Key(key) => format!("{parent}[{key}]"),
        }
    }

    pub(crate) fn release(&self) -> Release {
        self.findings.release
    }

    /// Whether the field holds something other than null.
    pub(crate) fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// Whether it is set, or was sent as an empty list or map.
    pub(crate) fn was_sent(&self) -> bool {
        self.is_set() || !self.unwritten.is_null()
    }

    /// Whether the field is missing, zero or empty.
    pub(crate) fn is_zero(&self) -> bool {
        is_zero(self.value)
    }

    /// The field's text, or `""`.
    pub(crate) fn str(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    /// The field's integer, or 0.
    pub(crate) fn number(&self) -> i64 {
        self.value.as_i64().unwrap_or_default()
    }
}

/// Reporting.
impl Check<'_> {
    pub(crate) fn report(&self, fault: CauseType, value: impl Into<Shown>, detail: impl Into<String>) {
        let path = Some(self.path()).filter(|path| !path.is_empty()).unwrap_or_else(|| "<nil>".to_owned());
        self.findings.errors.borrow_mut().push(FieldError::new(fault, path, value, detail));
    }

    /// How many errors the whole object has so far.
    pub(crate) fn error_count(&self) -> usize {
        self.findings.errors.borrow().len()
    }

    pub(crate) fn required(&self, detail: impl Into<String>) {
        self.report(CauseType::Required, Shown::Nothing, detail);
    }

    pub(crate) fn forbidden(&self, detail: impl Into<String>) {
        self.report(CauseType::Forbidden, Shown::Nothing, detail);
    }

    /// Shows the field's own value. Use [`Self::invalid_as`] where a missing field should show as `""` or 0.
    pub(crate) fn invalid(&self, detail: impl Into<String>) {
        let is_time = || {
            self.release().lacks(Feature::JsonInErrors)
                && self.path().rsplit('.').take(1).any(|name| name.contains("Time"))
        };
        match self.str().strip_suffix('Z').filter(|_| is_time()) {
            Some(time) => self.invalid_as(Shown::Verbatim(time.replace('T', " ") + " +0000 UTC"), detail),
            None => self.invalid_as(self.as_decoded(), detail),
        }
    }

    pub(crate) fn invalid_as(&self, value: impl Into<Shown>, detail: impl Into<String>) {
        self.report(CauseType::Invalid, value, detail);
    }

    /// Reports a text, which shows as `""` when it is missing.
    pub(crate) fn invalid_text(&self, detail: impl Into<String>) {
        self.invalid_as(self.str(), detail);
    }

    pub(crate) fn duplicate(&self, value: impl Into<Shown>) {
        self.report(CauseType::Duplicate, value, "");
    }

    pub(crate) fn not_found(&self) {
        self.report(CauseType::NotFound, self.str(), "");
    }

    pub(crate) fn unsupported(&self, value: impl Into<Shown>, supported: &[&str]) {
        let supported = supported.iter().map(|choice| quote(choice)).join(", ");
        let detail = if supported.is_empty() { supported } else { format!("supported values: {supported}") };
        self.report(CauseType::NotSupported, value, detail);
    }

    pub(crate) fn too_long(&self, limit: usize) {
        let unit = if limit == 1 { "byte" } else { "bytes" };
        let detail = match self.release() {
            release if release.has(Feature::SingularLimitUnits) => format!("may not be more than {limit} {unit}"),
            release if release.has(Feature::BytesInTooLongErrors) => format!("must have at most {limit} bytes"),
            _ => format!("must have at most {limit} characters"),
        };
        self.report(CauseType::TooLong, Shown::Nothing, detail);
    }

    pub(crate) fn too_many(&self, count: usize, limit: usize) {
        let unit = if limit == 1 && self.release().has(Feature::SingularLimitUnits) { "item" } else { "items" };
        self.report(CauseType::TooMany, count, format!("must have at most {limit} {unit}"));
    }

    /// A warning that starts with this path.
    pub(crate) fn warn(&self, text: impl AsRef<str>) {
        self.warn_plainly(format!("{}: {}", self.path(), text.as_ref()));
    }

    /// A warning as it is given.
    pub(crate) fn warn_plainly(&self, text: impl Into<String>) {
        self.findings.warnings.borrow_mut().push(text.into());
    }
}

/// What a [`Rule`](super::Rule) is made of, for the rules that look at more than one field.
impl Check<'_> {
    /// Reports a missing or zero field, and says whether it is there.
    pub(crate) fn require(&self) -> bool {
        self.require_as("")
    }

    pub(crate) fn require_as(&self, detail: &str) -> bool {
        if self.is_zero() {
            self.required(detail);
        }
        !self.is_zero()
    }

    /// Whether `checks` found nothing wrong.
    pub(crate) fn passes(&self, checks: impl FnOnce()) -> bool {
        let before = self.error_count();
        checks();
        self.error_count() == before
    }

    /// Reports the field at `path`, if it is there.
    pub(crate) fn forbid(&self, path: &str, detail: &str) {
        self.at(path).forbid_if(self.has(path), detail);
    }

    /// The words of a demand on this field, which before 1.34 begin with its name.
    pub(crate) fn demand(&self, words: &str) -> String {
        match self.release().has(Feature::TerseRequiredErrors) {
            true => words.to_owned(),
            false => format!("{} {words}", self.path().rsplit('.').next().unwrap_or_default()),
        }
    }

    pub(crate) fn forbid_if(&self, broken: bool, detail: &str) {
        if broken {
            self.forbidden(detail);
        }
    }

    pub(crate) fn invalid_if(&self, broken: bool, detail: &str) {
        if broken {
            self.invalid(detail);
        }
    }

    /// Reports a text that is in `seen`, and adds it.
    pub(crate) fn distinct(&self, seen: &mut HashSet<String>) {
        if !seen.insert(self.str().to_owned()) {
            self.duplicate(self.str());
        }
    }

    pub(crate) fn one_of(&self, supported: &[&str]) {
        if !supported.contains(&self.str()) {
            self.unsupported(self.str(), supported);
        }
    }

    /// Reports each complaint that `format` has about the text.
    pub(crate) fn conforms(&self, format: impl FnOnce(&str, Release) -> Vec<String>) {
        for complaint in format(self.str(), self.release()) {
            self.invalid_as(self.str(), complaint);
        }
    }

    pub(crate) fn non_negative(&self) {
        if self.number() < 0 {
            self.invalid("must be greater than or equal to 0");
        }
    }

    pub(crate) fn between(&self, low: i64, high: i64) {
        if !(low..=high).contains(&self.number()) {
            self.invalid_as(self.number(), format!("must be between {low} and {high}, inclusive"));
        }
    }

    /// Reports a value that differs from `old`. A missing field shows as the zero value of what it held.
    pub(crate) fn immutable(&self, old: &Value) {
        match (self.value, old) {
            (new, old) if new == old => {}
            (Value::Null, Value::String(_)) => self.invalid_as("", "field is immutable"),
            _ => self.invalid("field is immutable"),
        }
    }
}
