//! What the tables say about one struct, once an alternative of each of its rules is chosen.

use fastrand::Rng;
use reapply_model::facts::type_name;
use reapply_model::schema::{Field, Shape, Type};
use reapply_model::value::Value;

use crate::table::{Presence, Rule, TABLE, Term, Word};

/// A term, with the part of its path that is still to be walked.
#[derive(Clone, Copy)]
struct Hint {
    path: &'static [&'static str],
    term: &'static Term,
}

/// The terms that bear on one struct, weakest first.
#[derive(Clone, Default)]
pub(crate) struct Plan(Vec<Hint>);

pub(crate) fn rules(ty: &Type) -> &'static [Rule] {
    TABLE.types.get(type_name(ty)).map_or(&[], |section| &section.rules)
}

impl Plan {
    /// Chooses alternatives that agree with `outer` and with each other, and that describe `existing` if it is given.
    pub(crate) fn choose(ty: &Type, outer: &Plan, existing: Option<&Value>, rng: &mut Rng) -> Self {
        let (mut plan, mut chosen) = (Self::default(), outer.clone());
        for rule in rules(ty) {
            if let [only] = rule.as_slice() {
                plan.add(only);
                continue;
            }
            let open =
                |terms: &&Vec<Term>| existing.map_or_else(|| chosen.allows(ty, terms), |it| describes(terms, it));
            let open: Vec<_> = rule.iter().filter(open).collect();
            if let Some(terms) = rng.choice(open).or(rule.first().filter(|_| existing.is_none())) {
                plan.add(terms);
                chosen.add(terms);
            }
        }
        plan.0.extend(&outer.0);
        plan
    }

    pub(crate) fn add(&mut self, terms: &'static [Term]) {
        self.0.extend(terms.iter().map(|term| Hint { path: &term.path, term }));
    }

    /// Whether `terms` contradict nothing here, and ask only for fields that this release has.
    pub(crate) fn allows(&self, ty: &Type, terms: &[Term]) -> bool {
        terms.iter().all(|term| {
            let wanted = term.presence == Some(Presence::Always);
            let declared = term.path.first().is_some_and(|name| ty.field(name).is_some());
            let contradicts = |hint: &Hint| {
                let (ours, theirs) = (&hint.term.values, &term.values);
                let disjoint = !ours.is_empty() && !theirs.is_empty() && !ours.iter().any(|word| theirs.contains(word));
                match (hint.term.presence, term.presence) {
                    (Some(Presence::Always), Some(Presence::Never)) => true,
                    (Some(Presence::Never), Some(Presence::Always)) => true,
                    _ => disjoint && wanted,
                }
            };
            (declared || !wanted) && !self.0.iter().any(|hint| hint.path == term.path && contradicts(hint))
        })
    }

    fn on<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'static Term> + 'a {
        self.0.iter().rev().filter(move |hint| hint.path == [name]).map(|hint| hint.term)
    }

    pub(crate) fn presence(&self, field: &Field) -> Presence {
        let otherwise = if field.required { Presence::Always } else { Presence::Sometimes };
        self.on(&field.name).find_map(|term| term.presence).unwrap_or(otherwise)
    }

    /// The values that the tables give this field of this type.
    pub(crate) fn values(&self, field: &Field) -> &'static [Word] {
        self.on(&field.name).map(|term| term.values.as_slice()).find(|values| !values.is_empty()).unwrap_or_default()
    }

    /// The terms that reach into the field `name`.
    pub(crate) fn below(&self, name: &str) -> Self {
        let inner = |hint: &Hint| match hint.path {
            [first, path @ ..] if *first == name && !path.is_empty() => Some(Hint { path, term: hint.term }),
            _ => None,
        };
        Self(self.0.iter().filter_map(inner).collect())
    }
}

/// The values that the tables give to any field of this name that holds no struct.
pub(crate) fn fallback(field: &Field) -> &'static [Word] {
    if matches!(field.ty.items().unwrap_or(&field.ty).shape, Shape::Struct(_) | Shape::Map(_)) {
        return &[];
    }
    let mut terms = TABLE.types["*"].rules.iter().flatten().flatten();
    terms.find(|term| term.path == [field.name.as_str()]).map_or(&[], |term| &term.values)
}

/// Whether `object` is a case of this alternative.
pub(crate) fn describes(terms: &[Term], object: &Value) -> bool {
    terms.iter().all(|term| holds(term, &term.path, object))
}

fn holds(term: &Term, path: &[&str], value: &Value) -> bool {
    match (path, value) {
        ([], Value::Array(_) | Value::Object(_)) => true,
        ([], _) => term.values.is_empty() || term.values.iter().any(|word| word.value(value.is_string()) == *value),
        (_, Value::Array(items)) => items.iter().all(|item| holds(term, path, item)),
        ([name, rest @ ..], _) => match value.get(name) {
            None => !rest.is_empty() || term.presence != Some(Presence::Always),
            Some(_) if rest.is_empty() && term.presence == Some(Presence::Never) => false,
            Some(inner) => holds(term, rest, inner),
        },
    }
}
