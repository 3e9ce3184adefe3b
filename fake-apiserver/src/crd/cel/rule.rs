//! Compiling the entries of `x-kubernetes-validations`.

use std::sync::OnceLock;

use reapply_model::value::Value;

use super::checker::{self, Environment, Typed};
use super::functions::Library;
use super::sizes::Origin;
use super::syntax::Node;
use super::types::Ty;
use super::{Refusal, estimate, prepare};
use crate::crd::schema::Schema;
use crate::rules::Edit;
use crate::schema::Release;

/// One entry of `x-kubernetes-validations`.
#[derive(Debug)]
pub(in crate::crd) struct Rule {
    pub(super) test: Expression,
    pub(super) message: String,
    pub(super) message_expression: Option<Expression>,
    pub(super) reason: String,
    pub(super) field_path: String,
    pub(super) optional_old_self: bool,
}

/// Source text that is compiled when an object first needs it.
#[derive(Debug)]
pub(super) struct Expression {
    pub(super) source: String,
    program: OnceLock<Result<Program, Refusal>>,
}

#[derive(Debug)]
pub(super) struct Program {
    pub(super) root: Node,
    pub(super) uses_old_self: bool,
}

/// What a definition's validation needs to know of an expression that compiles.
pub(in crate::crd) struct Checked {
    pub(in crate::crd) cost: u64,
    pub(in crate::crd) uses_old_self: bool,
}

impl Rule {
    pub(in crate::crd) fn new(source: &Value) -> Self {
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

    /// One of its expressions, compiled against the schema that it belongs to.
    pub(super) fn program<'a>(
        &self,
        expression: &'a Expression,
        schema: &Schema,
        release: Release,
    ) -> &'a Result<Program, Refusal> {
        expression.program.get_or_init(|| {
            let typed = typed(&expression.source, schema, self.optional_old_self, release)?;
            prepare(&typed)?;
            Ok(Program { uses_old_self: typed.uses.contains(&"oldSelf"), root: typed.root })
        })
    }
}

/// Compiles an expression that must give the type named `result`.
pub(in crate::crd) fn check(
    source: &str,
    result: &str,
    schema: &Schema,
    optional_old_self: bool,
    release: Release,
) -> Result<Checked, Refusal> {
    let typed = typed(source, schema, optional_old_self, release)?;
    if typed.result().name() != result {
        return Err(Refusal::Result(format!("must evaluate to a {result}")));
    }
    prepare(&typed)?;
    let cost = estimate::cost(&typed, Origin::Schema(schema), Origin::Schema(schema));
    Ok(Checked { cost, uses_old_self: typed.uses.contains(&"oldSelf") })
}

fn typed<'s>(
    source: &str,
    schema: &'s Schema,
    optional_old_self: bool,
    release: Release,
) -> Result<Typed<'s>, Refusal> {
    // The real server puts a number from its clock after this name.
    let ty = Ty::of(schema, "selfType").unwrap_or(Ty::Object(schema, "selfType".to_owned()));
    let old = if optional_old_self { Ty::optional(ty.clone()) } else { ty.clone() };
    let environment =
        Environment { library: Library::of(release), names: vec![("self", ty), ("oldSelf", old)], variables: &[] };
    checker::check(source, &environment).map_err(Refusal::Compilation)
}
