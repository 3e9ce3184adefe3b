//! `x-kubernetes-validations`.
//!
//! The `cel` crate parses rules, and it and `kube-cel` supply the library functions. They have no type checker and no
//! cost limit, and copy each object before they look at it, so the walk over a parsed rule is ours.

mod checker;
mod crates;
mod enforce;
mod estimate;
mod evaluator;
mod formatting;
mod library;
mod literals;
mod operators;
mod quantity;
mod source;
mod strings;
mod syntax;
mod types;
mod value;

use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub(super) use self::checker::{Refusal, check};
pub(super) use self::enforce::{enforce, enforce_on_default, field_path};
pub(super) use self::estimate::most_instances;
use self::syntax::Program;
pub(super) use self::types::is_visible;
use crate::rules::Edit;

/// One entry of `x-kubernetes-validations`.
#[derive(Debug)]
pub(super) struct Rule {
    test: Expression,
    message: String,
    message_expression: Option<Expression>,
    reason: String,
    field_path: String,
    optional_old_self: bool,
}

/// Source text that is parsed when it is first needed.
#[derive(Debug)]
struct Expression {
    source: String,
    program: OnceLock<Result<Arc<Program>, String>>,
}

impl Rule {
    pub(super) fn new(source: &Value) -> Self {
        let expression = |source: &str| Expression { source: source.to_owned(), program: OnceLock::new() };
        Self {
            test: expression(source.text("rule")),
            message: source.text("message").trim().to_owned(),
            message_expression: source["messageExpression"].as_str().map(expression),
            reason: source.text("reason").to_owned(),
            field_path: source.text("fieldPath").to_owned(),
            optional_old_self: source.flag("optionalOldSelf"),
        }
    }
}

/// Why `source` is no expression at all, if it is none.
pub(crate) fn syntax_fault(source: &str) -> Option<String> {
    syntax::parse(source).err()
}

impl Expression {
    fn program(&self) -> Result<&Program, &String> {
        self.program.get_or_init(|| syntax::parse(&self.source)).as_deref()
    }
}
