//! What a policy's expressions make of one request, with one parameter object.

use reapply_model::value::Value;

use crate::admission::expressions::{Expressions, View};
use crate::crd::cel::admission::Inputs;
use crate::rules::{Edit, Reason};

/// What the validations and their messages may cost in all. The audit annotations may cost as much again.
const BUDGET: u64 = 10_000_000;
const MAX_MESSAGE_BYTES: usize = 5 * 1024;

pub(super) struct Failure {
    pub(super) message: String,
    pub(super) reason: Reason,
}

impl Failure {
    pub(super) fn error(message: String) -> Self {
        Self { message, reason: Reason::Invalid }
    }
}

#[derive(Default)]
pub(super) struct Decided {
    /// What the binding's actions apply to.
    pub(super) failures: Vec<Failure>,
    /// These deny the request, whatever the actions are.
    pub(super) broken_annotations: Vec<Failure>,
}

/// With the failure policy `Ignore`, an expression that cannot be evaluated counts as passed.
pub(super) fn decide(
    spec: &Value,
    expressions: &Expressions,
    view: &View,
    params: &Value,
    namespace: &Value,
) -> Decided {
    let error = |why: String| (spec["failurePolicy"] != "Ignore").then(|| Failure::error(why));
    let decided = expressions.conditions_hold(view, params).and_then(|hold| match hold {
        true => view.with_inputs(params, namespace, |inputs| evaluate(spec, expressions, inputs, &error)),
        false => Ok(Decided::default()),
    });
    decided.unwrap_or_else(|why| Decided { failures: error(why).into_iter().collect(), ..Decided::default() })
}

fn evaluate(
    spec: &Value,
    expressions: &Expressions,
    inputs: Inputs<'_>,
    error: &dyn Fn(String) -> Option<Failure>,
) -> Result<Decided, String> {
    let (compiler, mut budget) = (&expressions.compiler, BUDGET);
    let without_authorizer = Inputs { authorizer: None, ..inputs };
    let results = compiler.run(&expressions.validations, inputs, &mut budget)?;
    let messages =
        compiler.run(expressions.messages.iter().map(|(_, program)| program), without_authorizer, &mut budget);
    let annotations = compiler.run(&expressions.annotations, without_authorizer, &mut { BUDGET })?;

    let entries = spec.list("validations").iter().zip(results).enumerate();
    let failures = entries.filter_map(|(index, (validation, result))| match (result, &messages) {
        (Err(why), _) => error(why),
        (_, Err(why)) => error(format!("failed messageExpression: {why}")),
        (Ok(Value::Bool(true)), _) => None,
        (_, Ok(messages)) => {
            let own = expressions.messages.iter().zip(messages).find(|((of, _), _)| *of == index);
            Some(failure(validation, own.and_then(|(_, message)| message.as_ref().ok()?.as_str())))
        }
    });
    let broken_annotations = annotations.into_iter().filter_map(|result| error(result.err()?)).collect();
    Ok(Decided { failures: failures.collect(), broken_annotations })
}

fn failure(validation: &Value, computed: Option<&str>) -> Failure {
    let computed = computed.map(str::trim).filter(|text| text.len() <= MAX_MESSAGE_BYTES && !text.contains('\n'));
    let message = match computed.into_iter().chain([validation.text("message").trim()]).find(|text| !text.is_empty()) {
        Some(message) => message.to_owned(),
        None => format!("failed expression: {}", validation.text("expression").trim()),
    };
    let reason = match validation.text("reason") {
        "Forbidden" => Reason::Forbidden,
        "RequestEntityTooLarge" => Reason::RequestEntityTooLarge,
        _ => Reason::Invalid,
    };
    Failure { message, reason }
}
