//! Holding an object to the rules of its schema.

use reapply_model::value::Value;

use super::evaluator::Evaluator;
use super::rule::{Program, Rule};
use super::value::{Halt, Outcome, Val};
use crate::crd::deeper;
use crate::crd::prior::Prior;
use crate::crd::schema::Schema;
use crate::rules::{CauseType, Check, FieldError, Shown};

/// The real server's limit for all the rules of one write.
const BUDGET: u64 = 10_000_000;
const MAX_MESSAGE_BYTES: usize = 5 * 1024;
const NO_FURTHER: &str = "no further validation rules will be run";

/// Runs the rules of `schema` and of everything under it. A rule that fails on a value which has not changed gives a
/// warning and no error, unless it looks at `oldSelf`.
pub(in crate::crd) fn enforce(value: &Check, schema: &Schema, prior: Option<Prior<'_>>) {
    let nearest = prior.map(|prior| (prior, value.value));
    Enforcer { budget: Some(BUDGET) }.visit(Place { value, schema, prior, nearest });
}

/// Holds a default to the rules, and lets no failure through.
pub(in crate::crd) fn enforce_on_default(value: &Check, schema: &Schema, prior: Option<Prior<'_>>) {
    Enforcer { budget: Some(BUDGET) }.visit(Place { value, schema, prior, nearest: None });
}

#[derive(Clone, Copy)]
struct Place<'a> {
    value: &'a Check<'a>,
    schema: &'a Schema,
    prior: Option<Prior<'a>>,
    /// The innermost enclosing value that has a prior, with that prior.
    nearest: Option<(Prior<'a>, &'a Value)>,
}

impl<'a> Place<'a> {
    fn child(self, value: &'a Check<'a>, schema: &'a Schema, prior: Option<Prior<'a>>) -> Self {
        let nearest = self.nearest.map(|outer| prior.map_or(outer, |prior| (prior, value.value)));
        Self { value, schema, prior, nearest }
    }

    fn error(self, detail: String) {
        self.value.invalid_as(self.schema.kind.as_str(), detail);
    }
}

struct Enforcer {
    /// `None` once a limit has been hit.
    budget: Option<u64>,
}

impl Enforcer {
    fn visit(&mut self, place: Place<'_>) {
        let Place { value, schema, prior, .. } = place;
        if !schema.holds.rules || value.is_null() {
            return;
        }
        for rule in &schema.rules {
            if self.budget.is_some() {
                self.apply(rule, place);
            }
        }
        deeper(|| {
            for (key, entry) in value.entries() {
                let prior = prior.and_then(|prior| prior.member(key));
                match (schema.properties.get(key), schema.values()) {
                    (Some(property), _) => {
                        self.visit(place.child(&value.at_as("", key).holding(&entry), property, prior))
                    }
                    (None, Some(values)) => self.visit(place.child(&entry, values, prior)),
                    (None, None) => {}
                }
            }
            if let Some(items) = schema.items.as_ref().filter(|items| items.holds.rules) {
                let prior_of = prior.map(Prior::items);
                for item in value.items() {
                    self.visit(place.child(&item, items, prior_of.as_ref().and_then(|prior_of| prior_of(&item))));
                }
            }
        });
    }

    fn apply(&mut self, rule: &Rule, place: Place<'_>) {
        let program = match rule.program(&rule.test, place.schema, place.value.release()) {
            Ok(program) => program,
            Err(why) => return place.error(format!("rule compile error: {why}")),
        };
        let has_old = place.prior.is_some_and(|prior| !prior.value.is_null());
        if program.uses_old_self && !has_old && !rule.optional_old_self {
            return;
        }
        let title = if rule.message.is_empty() { rule.test.source.trim() } else { &rule.message };
        let Some(outcome) = self.run(program, rule, place) else {
            return place.error(format!("validation failed due to running out of cost budget, {NO_FURTHER}"));
        };
        match outcome {
            Ok(Val::Bool(true)) => {}
            Ok(_) => self.refuse(rule, place, !program.uses_old_self),
            Err(Halt::TooCostly) => {
                self.budget = None;
                place.error(format!(
                    "'operation cancelled: actual cost limit exceeded': {NO_FURTHER} due to call cost exceeds limit for rule: {title}"
                ));
            }
            Err(halt) => place.error(match halt.message() {
                why if why.starts_with("no such overload") => format!(
                    "'{why}': call arguments did not match a supported operator, function or macro signature for rule: {title}"
                ),
                why => format!("{why} evaluating rule: {title}"),
            }),
        }
    }

    /// `None` if it used up the budget.
    fn run<'a>(&mut self, program: &'a Program, rule: &Rule, place: Place<'a>) -> Option<Outcome<'a>> {
        let mut evaluator = Evaluator::new(Vec::new());
        let mut evaluate = || {
            let old = place.prior.filter(|prior| program.uses_old_self && !prior.value.is_null());
            let old = old.map(|prior| Val::of(prior.value, place.schema)).transpose()?;
            let old = if rule.optional_old_self { Some(Val::optional(old)) } else { old };
            evaluator.globals.push(("self", Val::of(place.value.value, place.schema)?));
            evaluator.globals.extend(old.map(|old| ("oldSelf", old)));
            evaluator.evaluate(&program.root)
        };
        let outcome = evaluate();
        self.budget = self.budget.and_then(|budget| budget.checked_sub(evaluator.spent));
        self.budget.map(|_| outcome)
    }

    fn refuse(&mut self, rule: &Rule, place: Place<'_>, may_ratchet: bool) {
        let mut message = match rule.message.as_str() {
            "" => format!("failed rule: {}", rule.test.source.trim()),
            message => message.to_owned(),
        };
        if let Some(expression) = &rule.message_expression
            && let Ok(program) = rule.program(expression, place.schema, place.value.release())
        {
            match self.run(program, rule, place) {
                None => {
                    message =
                        format!("messageExpression evaluation failed due to running out of cost budget, {NO_FURTHER}")
                }
                Some(Err(Halt::TooCostly)) => {
                    self.budget = None;
                    message = format!(
                        "{NO_FURTHER} due to call cost exceeds limit for messageExpression: {}",
                        crate::rules::quote(&expression.source)
                    );
                }
                Some(Ok(Val::Text(text)))
                    if (1..=MAX_MESSAGE_BYTES).contains(&text.trim().len()) && !text.trim().contains('\n') =>
                {
                    text.trim().clone_into(&mut message);
                }
                Some(_) => {}
            }
        }
        let kind = place.schema.kind.as_str();
        let (fault, value, detail) = match rule.reason.as_str() {
            "FieldValueForbidden" => (CauseType::Forbidden, Shown::Nothing, message),
            "FieldValueRequired" => (CauseType::Required, Shown::Nothing, message),
            "FieldValueDuplicate" => (CauseType::Duplicate, kind.into(), String::new()),
            _ => (CauseType::Invalid, kind.into(), message),
        };
        let suffix = field_path(&rule.field_path, place.schema, true).map(|(path, _)| path).unwrap_or_default();
        let field = place.value.at_as("", &suffix);
        if may_ratchet && place.nearest.is_some_and(|(prior, new)| prior.is_unchanged(new)) {
            let path = Some(field.path()).filter(|path| !path.is_empty()).unwrap_or_else(|| "<nil>".to_owned());
            field.warn_plainly(FieldError::new(fault, path, value, detail).message(field.release()));
        } else {
            field.report(fault, value, detail);
        }
    }
}

/// Follows a path such as `.a.b` or `.a['b.c']` through a schema. Returns it as errors spell it, and where it ends.
pub(in crate::crd) fn field_path<'s>(
    path: &str,
    mut schema: &'s Schema,
    allows_brackets: bool,
) -> Result<(String, &'s Schema), String> {
    const DELIMITERS: [char; 3] = ['.', '[', ']'];
    let (mut rest, mut spelled) = (path, String::new());
    fn token(text: &str) -> (&str, &str) {
        text.split_at(text.find(DELIMITERS).map_or(text.len(), |end| end.max(1)))
    }
    while !rest.is_empty() {
        let name = match token(rest) {
            ("[", _) if !allows_brackets => return Err("array notation is not allowed".to_owned()),
            ("." | "[", "") => return Err("unexpected end of JSON path".to_owned()),
            (".", after) => {
                let name;
                (name, rest) = token(after);
                name.to_owned()
            }
            ("[", after) => {
                let quoted = after.strip_prefix('\'').and_then(|inside| inside.split_once("']"));
                let name;
                (name, rest) =
                    quoted.ok_or_else(|| format!("expected single quoted string but got {}", token(after).0))?;
                name.replace("\\'", "'").replace("\\\\", "\\")
            }
            (other, _) => return Err(format!("expected [ or . but got: {other}")),
        };
        let is_property = schema.properties.contains_key(&name);
        schema = schema.member(&name).ok_or("does not refer to a valid field")?;
        spelled = match (is_property, spelled.as_str()) {
            (true, "") => name,
            (true, _) => format!("{spelled}.{name}"),
            (false, _) => format!("{spelled}[{name}]"),
        };
    }
    Ok((spelled, schema))
}
