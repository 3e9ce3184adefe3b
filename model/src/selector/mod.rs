//! Label selectors: the struct in objects, and the text in queries.

mod syntax;

use std::fmt;

use itertools::Itertools;

use crate::Edit;
use crate::schema::Release;
use crate::value::Value;

/// A conjunction of requirements on labels. The default one matches everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selector {
    requirements: Vec<Requirement>,
    matches_nothing: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Requirement {
    key: String,
    /// As it is written between the key and the values; `""` for existence and `"!"` for absence.
    operator: &'static str,
    /// Sorted. A `LabelSelector` keeps its repeats.
    values: Vec<String>,
}

impl Selector {
    /// Reads a selector such as `app=web,tier in (a,b)`. The error is the real server's.
    pub fn parse(text: &str, release: Release) -> Result<Self, String> {
        syntax::parse(text, release).map(Self::sorted)
    }

    /// Reads a `LabelSelector`. A missing one matches nothing, and so does one with an unknown operator.
    pub fn of(selector: &Value) -> Self {
        let labels = selector["matchLabels"].members();
        let labels = labels.map(|(key, value)| Some(Requirement::new(key, "=", std::slice::from_ref(value))));
        let expressions = selector.list("matchExpressions").iter().map(|expression| {
            let operators = [("In", "in"), ("NotIn", "notin"), ("Exists", ""), ("DoesNotExist", "!")];
            let (_, operator) = operators.into_iter().find(|(name, _)| *name == expression.text("operator"))?;
            Some(Requirement::new(expression.text("key"), operator, expression.list("values")))
        });
        match labels.chain(expressions).collect::<Option<_>>() {
            Some(requirements) if !selector.is_null() => Self::sorted(requirements),
            _ => Self { matches_nothing: true, ..Self::default() },
        }
    }

    fn sorted(mut requirements: Vec<Requirement>) -> Self {
        requirements.sort_by(|left, right| left.key.cmp(&right.key));
        Self { requirements, matches_nothing: false }
    }

    /// Whether it matches everything.
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty() && !self.matches_nothing
    }

    /// Whether a map of labels, which may be null, meets every requirement.
    pub fn matches(&self, labels: &Value) -> bool {
        !self.matches_nothing && self.requirements.iter().all(|requirement| requirement.matches(labels))
    }
}

impl Requirement {
    fn new(key: &str, operator: &'static str, values: &[Value]) -> Self {
        let mut values: Vec<_> = values.iter().map(|value| value.text("").to_owned()).collect();
        values.sort();
        Self { key: key.to_owned(), operator, values }
    }

    fn matches(&self, labels: &Value) -> bool {
        let label = labels[&self.key].as_str();
        let listed = label.is_some_and(|label| self.values.binary_search_by(|value| value.as_str().cmp(label)).is_ok());
        let order = || Some(label?.parse::<i64>().ok()?.cmp(&self.values.first()?.parse().ok()?));
        match self.operator {
            "" => label.is_some(),
            "!" => label.is_none(),
            "!=" | "notin" => !listed,
            ">" => order().is_some_and(std::cmp::Ordering::is_gt),
            "<" => order().is_some_and(std::cmp::Ordering::is_lt),
            _ => listed,
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.requirements.iter().map(|Requirement { key, operator, values }| {
            let values = values.join(",");
            match *operator {
                "!" => format!("!{key}"),
                "in" | "notin" => format!("{key} {operator} ({values})"),
                _ => format!("{key}{operator}{values}"),
            }
        });
        f.write_str(&parts.join(","))
    }
}
