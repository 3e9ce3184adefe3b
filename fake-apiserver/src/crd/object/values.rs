//! OpenAPI value validation: types, formats, limits and the logical keywords.

use std::fmt;

use itertools::Itertools;
use reapply_model::value::Value;

use super::numbers;
use crate::codec::json;
use crate::crd::prior::Prior;
use crate::crd::schema::{Additional, Range, Schema};
use crate::crd::show::shown;
use crate::crd::{deeper, format};
use crate::rules::{CauseType, Check, Feature, FieldError, Shown, quote};
use crate::schema::Release;

/// Reports what `schema` refuses in a value. With a `prior`, errors in unchanged parts are dropped.
pub(in crate::crd) fn validate(value: &Check, schema: &Schema, prior: Option<Prior<'_>>) {
    report(value, Place { value, path: Path::Root, prior, release: value.release(), in_default: false }, schema);
}

/// In a default, `x-kubernetes-int-or-string` asks nothing of a value's type.
pub(in crate::crd) fn validate_default(value: &Check, schema: &Schema) {
    report(value, Place { value, path: Path::Root, prior: None, release: value.release(), in_default: true }, schema);
}

fn report(value: &Check, place: Place<'_>, schema: &Schema) {
    for error in place.against(schema).errors.into_iter().unique_by(|error| error.message(value.release())) {
        value.at_as("", &error.field).report(error.reason, error.value, error.detail);
    }
}

/// A path from where validation began. Unlike in other errors, a map's keys are joined with dots.
#[derive(Clone, Copy)]
enum Path<'a> {
    Root,
    Member(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        deeper(|| match self {
            Self::Root => Ok(()),
            Self::Member(Self::Root, key) => f.write_str(key),
            Self::Member(parent, key) => write!(f, "{parent}.{key}"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        })
    }
}

#[derive(Default)]
struct Outcome {
    errors: Vec<FieldError>,
    /// How many checks applied. Of the alternatives that fail, the one with the highest score is reported.
    score: usize,
}

impl Outcome {
    fn merge(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.score += other.score;
    }
}

#[derive(Clone, Copy)]
struct Place<'a> {
    value: &'a Value,
    path: Path<'a>,
    prior: Option<Prior<'a>>,
    release: Release,
    in_default: bool,
}

impl Place<'_> {
    fn against(&self, schema: &Schema) -> Outcome {
        let mut outcome = Outcome::default();
        self.check_type(schema, &mut outcome);
        if !self.value.is_null() {
            outcome.score += 4;
            deeper(|| {
                self.check_alternatives(schema, &mut outcome);
                self.check_contents(schema, &mut outcome);
            });
        }
        if !self.value.is_object() {
            outcome.errors.extend(self.check_choices(&schema.limits.choices));
        }
        if !outcome.errors.is_empty() && self.prior.is_some_and(|prior| prior.is_unchanged(self.value)) {
            outcome.errors.clear();
        }
        outcome
    }

    fn error(&self, fault: CauseType, value: impl Into<Shown>, detail: impl Into<String>) -> FieldError {
        FieldError::new(fault, self.path.to_string(), value, detail)
    }

    fn should(&self, value: &Value, wish: impl fmt::Display) -> FieldError {
        self.error(CauseType::Invalid, shown(value, self.release), format!("{} in body should {wish}", self.path))
    }

    fn wrong_type(&self, wanted: &str, found: &str) -> FieldError {
        let fault =
            if self.release.has(Feature::TypedSchemaErrors) { CauseType::TypeInvalid } else { CauseType::Invalid };
        self.error(fault, found, format!("{} in body must be of type {wanted}: {}", self.path, quote(found)))
    }

    fn check_type(&self, schema: &Schema, outcome: &mut Outcome) {
        let wanted = if schema.int_or_string && !self.in_default { "integer,string" } else { schema.kind.as_str() };
        let has_format = format::test(&schema.format).is_some();
        let (found, found_format) = match self.value {
            Value::Null => ("null", ""),
            Value::Bool(_) => ("boolean", ""),
            Value::Number(number) if number.is_i64() => ("integer", "int64"),
            Value::Number(_) => ("number", "float64"),
            Value::String(_) => ("string", ""),
            Value::Array(_) => ("array", ""),
            Value::Object(_) => ("object", ""),
        };
        let takes = |kind| wanted.split(',').any(|wanted| wanted == kind);
        let fits = takes(found)
            || (found == "integer" && takes("number"))
            || (takes("integer") && self.value.as_f64().is_some_and(numbers::is_whole));
        let error = match found {
            "null" => (!wanted.is_empty() && !schema.nullable).then(|| self.wrong_type(wanted, found)),
            // With a format, a list passes for a string.
            "string" | "array" if has_format && !takes("integer") && !takes("number") => None,
            _ if fits => None,
            "boolean" | "integer" | "number" | "object" if has_format => {
                Some(self.wrong_type(&schema.format, found_format))
            }
            _ if wanted.is_empty() => return,
            _ => Some(self.wrong_type(wanted, found)),
        };
        outcome.score += if error.is_none() { 2 } else { 1 };
        outcome.errors.extend(error);
    }

    fn check_alternatives(&self, schema: &Schema, outcome: &mut Outcome) {
        let limits = &schema.limits;
        let mut conclude = |demand: Option<String>, details: Vec<Outcome>| {
            let detail = demand.map(|demand| format!("{} must {demand}", quote(&self.path.to_string())));
            outcome.errors.extend(detail.map(|detail| FieldError::new(CauseType::Invalid, "", "", detail)));
            details.into_iter().for_each(|details| outcome.merge(details));
        };
        let judge = |schemas: &[Schema]| -> (Vec<_>, Vec<_>) {
            schemas.iter().map(|schema| self.against(schema)).partition(|outcome| outcome.errors.is_empty())
        };
        let best = |failed: Vec<Outcome>| Vec::from_iter(failed.into_iter().rev().max_by_key(|outcome| outcome.score));
        if !limits.any_of.is_empty() {
            match judge(&limits.any_of) {
                (passed, failed) if passed.is_empty() => {
                    conclude(Some("validate at least one schema (anyOf)".into()), best(failed))
                }
                (passed, _) => conclude(None, passed.into_iter().take(1).collect()),
            }
        }
        if !limits.one_of.is_empty() {
            let demand = |found: &str| Some(format!("validate one and only one schema (oneOf). Found {found}"));
            let (passed, failed) = judge(&limits.one_of);
            match passed.len() {
                0 => conclude(demand("none valid"), best(failed)),
                1 => conclude(None, passed),
                count => conclude(demand(&format!("{count} valid alternatives")), Vec::new()),
            }
        }
        if !limits.all_of.is_empty() {
            let (passed, failed) = judge(&limits.all_of);
            let none = if passed.is_empty() { ". None validated" } else { "" };
            let demand = (!failed.is_empty()).then(|| format!("validate all the schemas (allOf){none}"));
            conclude(None, passed.into_iter().chain(failed).collect());
            conclude(demand, Vec::new());
        }
        if limits.not.as_ref().is_some_and(|schema| self.against(schema).errors.is_empty()) {
            conclude(Some("not validate the schema (not)".into()), Vec::new());
        }
    }

    fn check_contents(&self, schema: &Schema, outcome: &mut Outcome) {
        match self.value {
            Value::String(text) => {
                outcome.errors.extend(self.check_text(text, schema));
                let test = format::test(&schema.format);
                outcome.errors.extend(test.filter(|test| !test(text)).map(|_| self.wrong_type(&schema.format, text)));
                outcome.score += 1 + usize::from(test.is_some());
            }
            Value::Number(number) => {
                for complaint in numbers::complaints(number, &schema.limits) {
                    outcome.errors.push(match complaint {
                        numbers::Complaint::Should(wish) => self.should(self.value, wish),
                        numbers::Complaint::Factor(factor) => {
                            let detail =
                                format!("factor MultipleOf declared for {} must be positive: {factor}", self.path);
                            self.error(CauseType::Invalid, Shown::Verbatim(factor), detail)
                        }
                    });
                }
                outcome.score += 2;
            }
            Value::Array(items) => {
                let prior_of = self.prior.map(Prior::items);
                for (index, (value, schema)) in items.iter().zip(schema.items.iter().cycle()).enumerate() {
                    let prior = prior_of.as_ref().and_then(|prior_of| prior_of(value));
                    outcome.merge(Place { value, path: Path::Item(&self.path, index), prior, ..*self }.against(schema));
                }
                outcome.errors.extend(self.check_count(items.len(), schema.limits.items, "items"));
                outcome.score += 2;
            }
            Value::Object(members) => {
                outcome.errors.extend(self.check_choices(&schema.limits.choices));
                outcome.errors.extend(self.check_count(members.len(), schema.limits.properties, "properties"));
                for (key, value) in members {
                    let path = Path::Member(&self.path, key);
                    if let Some(schema) = schema.member(key) {
                        let prior = self.prior.and_then(|prior| prior.member(key));
                        outcome.merge(Place { value, path, prior, ..*self }.against(schema));
                    } else if matches!(schema.additional, Additional::Allowed(false)) {
                        let detail = format!("{}.{key} in body is a forbidden property", self.path);
                        outcome.errors.push(self.error(CauseType::Invalid, key.as_str(), detail));
                    }
                }
                for missing in schema.limits.required.iter().filter(|name| !members.contains_key(name)) {
                    let path = Path::Member(&self.path, missing).to_string();
                    outcome.errors.push(FieldError::new(CauseType::Required, path, Shown::Nothing, ""));
                }
                outcome.score += 1;
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn check_text(&self, text: &str, schema: &Schema) -> Option<FieldError> {
        let (Range { min, max }, length) = (schema.limits.length, || text.chars().count() as i64);
        if let Some(max) = max.filter(|max| length() > *max) {
            let unit = if max == 1 { "byte" } else { "bytes" };
            return Some(match self.release.has(Feature::SingularLimitUnits) {
                true => self.error(CauseType::TooLong, Shown::Nothing, format!("may not be more than {max} {unit}")),
                false if self.release.has(Feature::TypedSchemaErrors) => {
                    self.error(CauseType::TooLong, Shown::Nothing, format!("may not be longer than {max}"))
                }
                false => self.should(self.value, format!("be at most {max} chars long")),
            });
        }
        if let Some(min) = min.filter(|min| length() < *min) {
            return Some(self.should(self.value, format!("be at least {min} chars long")));
        }
        let pattern = schema.limits.pattern.as_ref()?;
        match pattern.regex() {
            Ok(regex) if regex.is_match(text) => None,
            Ok(_) => Some(self.should(self.value, format!("match '{}'", pattern.source))),
            Err(why) => {
                Some(self.should(self.value, format!("match '{}, but pattern is invalid: {why}'", pattern.source)))
            }
        }
    }

    fn check_count(&self, count: usize, Range { min, max }: Range, unit: &str) -> impl Iterator<Item = FieldError> {
        let count = count as i64;
        let too_few =
            min.filter(|min| count < *min).map(|min| self.should(&count.into(), format!("have at least {min} {unit}")));
        let items = if max == Some(1) { "item" } else { "items" };
        let too_many = max.filter(|max| count > *max).map(|max| match self.release.has(Feature::TypedSchemaErrors) {
            true => self.error(CauseType::TooMany, count, format!("must have at most {max} {items}")),
            false => self.should(&count.into(), format!("have at most {max} {unit}")),
        });
        too_few.into_iter().chain(too_many)
    }

    fn check_choices(&self, choices: &[Value]) -> Option<FieldError> {
        if choices.is_empty() || choices.iter().any(|choice| is_choice(self.value, choice)) {
            return None;
        }
        let spell = |choice: &Value| quote(&choice.as_str().map_or_else(|| json::to_string(choice), str::to_owned));
        let supported = format!("supported values: {}", choices.iter().map(spell).join(", "));
        Some(self.error(CauseType::NotSupported, shown(self.value, self.release), supported))
    }
}

/// The real server first converts the value to the choice's Go type: 1.5 is then 1, and 65 is `"A"`. Null is no choice.
fn is_choice(value: &Value, choice: &Value) -> bool {
    match (value, choice) {
        (Value::Null, _) => false,
        (Value::Number(number), Value::Number(choice)) if !(number.is_i64() && choice.is_i64()) => {
            number.as_f64().map(|number| if choice.is_i64() { number.trunc() } else { number }) == choice.as_f64()
        }
        (Value::Number(number), Value::String(choice)) => {
            let character = number.as_u64().and_then(|code| char::from_u32(code.try_into().ok()?));
            character.is_some_and(|character| choice.chars().eq([character]))
        }
        _ => value == choice,
    }
}
