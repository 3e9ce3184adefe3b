//! Label selectors: the struct in objects, and the text in queries.

mod syntax;

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;

use super::{Check, Edit, Shown, metadata, names};
use crate::schema::Release;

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
    values: BTreeSet<String>,
}

impl Selector {
    /// Reads a selector such as `app=web,tier in (a,b)`. The error is the real server's.
    pub fn parse(text: &str, release: Release) -> Result<Self, String> {
        syntax::parse(text, release).map(Self::sorted)
    }

    /// Reads a `LabelSelector`. A missing one matches nothing, and so does one with an unknown operator.
    pub fn of(selector: &Value) -> Self {
        let labels = selector["matchLabels"].as_object().into_iter().flatten();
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
        Self { key: key.to_owned(), operator, values: values.iter().map(|value| value.text("").to_owned()).collect() }
    }

    fn matches(&self, labels: &Value) -> bool {
        let label = labels[&self.key].as_str();
        let listed = label.is_some_and(|label| self.values.contains(label));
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
        let parts = self.requirements.iter().map(|Requirement { key, operator, values }| {
            let values = values.iter().map(String::as_str).collect::<Vec<_>>().join(",");
            match *operator {
                "!" => format!("!{key}"),
                "in" | "notin" => format!("{key} {operator} ({values})"),
                _ => format!("{key}{operator}{values}"),
            }
        });
        f.write_str(&parts.collect::<Vec<_>>().join(","))
    }
}

/// A `LabelSelector`, which may be missing.
pub(crate) fn validate(selector: &Check) {
    metadata::labels(&selector.at("matchLabels"));
    for expression in selector.at("matchExpressions").items() {
        if !validate_set_operator(&expression) {
            expression.at("operator").invalid_as(expression.text("operator"), "not a valid selector operator");
        }
        validate_key_and_values(&expression, selector.release().since(27));
    }
}

/// A `NodeSelector`. `label_values` asks that values be label values, which releases before 1.33 never check.
pub(crate) fn validate_node_selector(selector: &Check, label_values: bool) {
    let terms = selector.at("nodeSelectorTerms");
    if terms.is_zero() {
        terms.required("must have at least one node selector term");
    }
    terms.items().for_each(|term| validate_node_term(&term, label_values));
}

/// A `NodeSelectorTerm`; see [`validate_node_selector`].
pub(crate) fn validate_node_term(term: &Check, label_values: bool) {
    for expression in term.at("matchExpressions").items() {
        let (operator, values) = (expression.at("operator"), expression.at("values"));
        match operator.str() {
            "Gt" | "Lt" if values.list("").len() == 1 => {}
            "Gt" | "Lt" => values.required("must be specified single value when `operator` is 'Lt' or 'Gt'"),
            _ if validate_set_operator(&expression) => {}
            other => operator.invalid_as(other, "not a valid selector operator"),
        }
        validate_key_and_values(&expression, label_values && term.release().since(33));
    }
    for field in term.at("matchFields").items() {
        let (operator, values) = (field.at("operator"), field.at("values"));
        match operator.str() {
            "In" | "NotIn" if values.list("").len() == 1 => {}
            "In" | "NotIn" => {
                values.required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
            }
            other => operator.invalid_as(other, "not a valid selector operator"),
        }
        match field.text("key") {
            "metadata.name" => values.items().for_each(|value| value.conforms(names::dns_subdomain)),
            other => field.at("key").invalid_as(other, "not a valid field selector key"),
        }
    }
}

/// Checks that the values suit the operator, and says whether it is one of the four on sets.
fn validate_set_operator(expression: &Check) -> bool {
    let values = expression.at("values");
    match (expression.text("operator"), values.is_zero()) {
        ("In" | "NotIn", true) => values.required("must be specified when `operator` is 'In' or 'NotIn'"),
        ("Exists" | "DoesNotExist", false) => {
            values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
        _ => return false,
    }
    true
}

fn validate_key_and_values(expression: &Check, label_values: bool) {
    expression.at("key").conforms(names::qualified_name);
    if label_values {
        expression.at("values").items().for_each(|value| value.conforms(names::label_value));
    }
}

/// A `LabelSelector` as an error shows it.
pub(crate) fn shown(selector: &Value, release: Release) -> Shown {
    if release.since(34) {
        let parts = ["matchLabels", "matchExpressions"].into_iter().filter(|part| !super::is_zero(&selector[part]));
        let parts: Vec<_> = parts.map(|part| format!("\"{part}\":{}", selector[part])).collect();
        return if selector.is_null() {
            Value::Null.into()
        } else {
            Shown::Verbatim(format!("{{{}}}", parts.join(",")))
        };
    }
    if selector.is_null() {
        return Value::Null.into();
    }
    let go = |kind: &str, items: Vec<String>| match items.is_empty() {
        true => format!("{kind}(nil)"),
        false => format!("{kind}{{{}}}", items.join(", ")),
    };
    let labels = selector["matchLabels"].as_object().into_iter().flatten();
    let labels = labels.map(|(key, value)| format!("{}:{value}", super::quote(key)));
    let expressions = selector.list("matchExpressions").iter().map(|expression| {
        let values = go("[]string", expression.list("values").iter().map(Value::to_string).collect());
        let (key, operator) = (&expression["key"], &expression["operator"]);
        format!("v1.LabelSelectorRequirement{{Key:{key}, Operator:{operator}, Values:{values}}}")
    });
    Shown::Verbatim(format!(
        "v1.LabelSelector{{MatchLabels:{}, MatchExpressions:{}}}",
        go("map[string]string", labels.collect()),
        go("[]v1.LabelSelectorRequirement", expressions.collect())
    ))
}
