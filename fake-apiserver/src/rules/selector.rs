//! The validation of label and node selectors.

pub(crate) use reapply_model::Selector;

use super::{Check, Edit, metadata, names};
use crate::schema::Feature;

/// A `LabelSelector`, which may be missing.
pub(crate) fn validate(selector: &Check) {
    metadata::labels(&selector.at("matchLabels"));
    for expression in selector.at("matchExpressions").items() {
        if !validate_set_operator(&expression) {
            expression.at("operator").invalid_as(expression.text("operator"), "not a valid selector operator");
        }
        validate_key_and_values(&expression, selector.release().has(Feature::SelectorValueValidation));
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
        validate_key_and_values(&expression, label_values && term.release().has(Feature::NodeSelectorValueValidation));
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
