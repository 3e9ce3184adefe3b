//! CEL: the rules of custom resources, the expressions of admission policies and webhooks, and device selectors.
//!
//! An expression goes through `parser`, `checker` and `estimate` when it is written, and `evaluator` when it is used.
//! The `cel` crate has no type checker and no costs, and misreads some literals, so it only words syntax errors.

pub(crate) mod admission;
mod authorizer;
mod checker;
mod conversions;
pub(crate) mod device;
mod enforce;
mod estimate;
mod evaluator;
mod formatting;
mod functions;
mod inference;
mod library;
mod lists;
mod literals;
mod macros;
mod networks;
mod operators;
mod parser;
mod prices;
mod quantity;
mod rule;
mod sizes;
mod source;
mod strings;
mod syntax;
mod time;
mod tokens;
mod types;
mod value;
mod versions;

pub(crate) use self::authorizer::Question;
pub(super) use self::enforce::{enforce, enforce_on_default, field_path};
pub(super) use self::rule::{Rule, check};
pub(super) use self::sizes::most_instances;
pub(crate) use self::types::is_reserved;
pub(super) use self::types::is_visible;
use crate::rules::{CauseType, Check, Shown};

/// Why an expression is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("compilation failed: {0}")]
    Compilation(String),
    /// It gives a value of the wrong type.
    #[error("{0}")]
    Result(String),
    /// It is well typed, but a constant in it is unusable.
    #[error("program instantiation failed: {0}")]
    Instantiation(String),
}

impl Refusal {
    /// Reports it as the built-in kinds do, about `source` in `field`.
    pub(crate) fn report(&self, field: &Check, source: &str) {
        match self {
            Self::Instantiation(_) => field.report(CauseType::Internal, Shown::Nothing, self.to_string()),
            _ => field.invalid_as(source, self.to_string()),
        }
    }
}

/// The last step of compiling.
fn prepare(typed: &checker::Typed<'_>) -> Result<(), Refusal> {
    literals::failure(&typed.root, &typed.types).map_or(Ok(()), |why| Err(Refusal::Instantiation(why)))
}
