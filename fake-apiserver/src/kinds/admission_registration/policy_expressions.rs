//! The variables, validations and audit annotations of a ValidatingAdmissionPolicy.

use super::matching::compiles;
use crate::crd::cel::admission::{Compiler, Purpose};
use crate::crd::cel::is_reserved;
use crate::kinds::prelude::*;

const MAX_ANNOTATIONS: usize = 20;
const MAX_ANNOTATION_BYTES: usize = 5 * 1024;

pub(super) fn validate(spec: &Check, policy_name: &str) {
    let mut compiler = Compiler::new(spec.release(), spec.has("paramKind"));
    spec.at("variables").items().for_each(|entry| variable(&entry, &mut compiler));
    if !spec.has("validations") && !spec.has("auditAnnotations") {
        for list in ["validations", "auditAnnotations"] {
            spec.at(list).required("validations or auditAnnotations must contain at least one item");
        }
    }
    spec.at("validations").items().for_each(|entry| validation(&entry, &compiler));

    let (annotations, mut keys) = (spec.at("auditAnnotations"), HashSet::new());
    if annotations.list("").len() > MAX_ANNOTATIONS {
        let shown = go::shown(&annotations, "admissionregistration.v1.AuditAnnotation");
        annotations.invalid_as(shown, format!("must not have more than {MAX_ANNOTATIONS} auditAnnotations"));
    }
    for entry in annotations.items() {
        annotation(&entry, policy_name, &compiler);
        entry.at("key").distinct(&mut keys);
    }
}

/// Reports a field that holds nothing but white space, and says whether it holds more.
fn is_given(field: &Check, name: &str) -> bool {
    let is_blank = field.str().trim().is_empty();
    if is_blank {
        field.required(format!("{name} is not specified"));
    }
    !is_blank
}

fn variable(variable: &Check, compiler: &mut Compiler) {
    let (name, expression) = (variable.at("name"), variable.at("expression"));
    if is_given(&name, "name") {
        let is_identifier = names::c_identifier(name.str(), name.release()).is_empty() && !is_reserved(name.str());
        name.invalid_if(!is_identifier, "must be a valid CEL identifier");
    }
    if is_given(&expression, "expression")
        && let Err(refusal) = compiler.declare(name.str(), expression.str())
    {
        refusal.report(&expression, expression.str());
    }
}

fn validation(validation: &Check, compiler: &Compiler) {
    let [expression, computed, message] =
        ["expression", "messageExpression", "message"].map(|field| validation.at(field));
    if is_given(&expression, "expression") {
        compiles(&expression, expression.str(), compiler, Purpose::Test);
    }
    let is_blank = |field: &Check| field.is_set() && field.str().trim().is_empty();
    computed.invalid_if(is_blank(&computed), "must be non-empty if specified");
    if !computed.str().trim().is_empty() {
        compiles(&computed, computed.str(), compiler, Purpose::Message);
    }
    message.invalid_if(is_blank(&message), "must be non-empty if specified");
    message.invalid_if(message.str().trim().contains(['\n', '\r']), "must not contain line breaks");
    validation.at("reason").obey(&[IfSet, OneOf(&["Forbidden", "Invalid", "RequestEntityTooLarge"])]);
}

fn annotation(annotation: &Check, policy_name: &str, compiler: &Compiler) {
    let (key, expression) = (annotation.at("key"), annotation.at("valueExpression"));
    match policy_name {
        "" => key.invalid_text("requires metadata.name be non-empty"),
        _ => key.holding(&format!("{policy_name}/{}", key.str()).into()).conforms(names::qualified_name),
    }
    let source = expression.str().trim();
    if source.len() > MAX_ANNOTATION_BYTES {
        expression.required(format!("must not exceed {MAX_ANNOTATION_BYTES} bytes in length"));
    } else if is_given(&expression, "valueExpression")
        && let Err(refusal) = compiler.compile(source, Purpose::Annotation)
    {
        refusal.report(&expression, expression.str());
    }
}
