//! The expressions of admission policies, and the match conditions of webhooks.

use std::rc::Rc;

use reapply_model::value::Value;

use super::authorizer::{AUTHORIZER, Authorize, Question};
use super::checker::{self, Environment, Typed, VARIABLES};
use super::evaluator::Evaluator;
use super::functions::Library;
use super::syntax::Node;
use super::types::{DYN, Ty};
use super::value::Val;
use super::{Refusal, prepare};
use crate::crd::deeper;
use crate::schema::Release;

/// What an expression is for, which decides what it must give.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// A validation or a match condition.
    Test,
    Message,
    Annotation,
}

pub(crate) struct Program {
    source: String,
    root: Node,
}

/// Compiles the expressions of one policy or webhook, and keeps its variables.
pub(crate) struct Compiler {
    release: Release,
    has_params: bool,
    /// `None` until a variable is declared: there is no `variables` then.
    types: Option<Vec<(String, Ty<'static>)>>,
    variables: Vec<(String, Node)>,
}

/// What expressions see of a request. What is missing is null.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub(crate) object: &'a Value,
    pub(crate) old_object: &'a Value,
    pub(crate) request: &'a Value,
    pub(crate) namespace: &'a Value,
    pub(crate) params: &'a Value,
    /// With the question that `authorizer.requestResource` stands for.
    pub(crate) authorizer: Option<(Authorize<'a>, &'a Question)>,
}

impl Compiler {
    pub(crate) fn new(release: Release, has_params: bool) -> Self {
        Self { release, has_params, types: None, variables: Vec::new() }
    }

    /// Compiles a variable, which the expressions after it can read.
    pub(crate) fn declare(&mut self, name: &str, source: &str) -> Result<(), Refusal> {
        self.types.get_or_insert_default();
        let compiled = self.typed(source, true).and_then(|typed| {
            prepare(&typed)?;
            Ok((as_variable(typed.result()), typed.root))
        });
        let ty = compiled.as_ref().map_or(DYN, |(ty, _)| ty.clone());
        self.types.get_or_insert_default().push((name.to_owned(), ty));
        self.variables.push((name.to_owned(), compiled?.1));
        Ok(())
    }

    pub(crate) fn compile(&self, source: &str, purpose: Purpose) -> Result<Program, Refusal> {
        let typed = self.typed(source, purpose != Purpose::Message)?;
        let (allowed, wanted): (&[&str], _) = match purpose {
            Purpose::Test => (&["bool"], "bool"),
            Purpose::Message => (&["string"], "string"),
            Purpose::Annotation => (&["string", "null"], "one of [string null_type]"),
        };
        if !allowed.contains(&typed.result().name()) {
            return Err(Refusal::Result(format!("must evaluate to {wanted} but got {:#}", typed.result())));
        }
        prepare(&typed)?;
        Ok(Program { source: source.to_owned(), root: typed.root })
    }

    fn typed(&self, source: &str, has_authorizer: bool) -> Result<Typed<'_>, Refusal> {
        let names = [
            ("object", "dyn", true),
            ("oldObject", "dyn", true),
            ("request", "kubernetes.AdmissionRequest", true),
            ("namespaceObject", "kubernetes.Namespace", true),
            ("params", "dyn", self.has_params),
            ("authorizer", AUTHORIZER, has_authorizer),
            ("variables", VARIABLES, self.types.is_some()),
        ];
        let environment = Environment {
            library: Library::of(self.release),
            names: names.into_iter().filter(|name| name.2).map(|(name, ty, _)| (name, Ty::named(ty))).collect(),
            variables: self.types.as_deref().unwrap_or_default(),
        };
        checker::check(source, &environment).map_err(Refusal::Compilation)
    }

    /// Runs programs that share the values of the variables, and takes their cost from `budget`.
    ///
    /// Gives each one's boolean, text or null, or what went wrong with it. The outer error is that the budget ran out.
    pub(crate) fn run<'a>(
        &'a self,
        programs: impl IntoIterator<Item = &'a Program>,
        inputs: Inputs<'a>,
        budget: &mut u64,
    ) -> Result<Vec<Result<Value, String>>, String> {
        let Inputs { object, old_object, request, namespace, params, authorizer } = inputs;
        let data = [
            ("object", object),
            ("oldObject", old_object),
            ("request", request),
            ("namespaceObject", namespace),
            ("params", params),
        ];
        let mut evaluator = Evaluator::new(data.map(|(name, value)| (name, Val::plain(value))).into());
        evaluator.globals.push(("variables", Val::Variables));
        evaluator.variables = self.variables.iter().map(|(name, root)| (name.as_str(), root, None)).collect();
        if let Some((authorize, question)) = authorizer {
            evaluator.globals.push(("authorizer", Val::Question(AUTHORIZER, Rc::new(question.clone()))));
            evaluator.authorize = Some(authorize);
        }
        let run = |program: &'a Program| {
            let outcome = evaluator.evaluate(&program.root);
            *budget = budget.checked_sub(std::mem::take(&mut evaluator.spent)).ok_or_else(|| {
                "validation failed due to running out of cost budget, no further validation rules will be run"
                    .to_owned()
            })?;
            Ok(match outcome {
                Ok(Val::Bool(flag)) => Ok(flag.into()),
                Ok(Val::Text(text)) => Ok((*text).into()),
                Ok(_) => Ok(Value::Null),
                Err(halt) => Err(format!("expression '{}' resulted in error: {}", program.source, halt.message())),
            })
        };
        programs.into_iter().map(run).collect()
    }
}

/// A variable keeps its type only as far as that is made of scalars, lists and maps.
fn as_variable(ty: &Ty<'_>) -> Ty<'static> {
    match ty {
        Ty::Of(name @ ("list" | "map"), parameters) => {
            Ty::Of(name, deeper(|| parameters.iter().map(as_variable).collect()))
        }
        Ty::Of(name, parameters) if parameters.is_empty() && !name.contains('.') => Ty::named(name),
        _ => DYN,
    }
}
