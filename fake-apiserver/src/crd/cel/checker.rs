//! Type checking.

use itertools::Itertools;

use super::functions::{Library, Overload};
use super::inference::Inference;
use super::source::{self, Complaint, MAX_COMPLAINTS};
use super::syntax::{Call, Expr, Fold, Literal, Loop, Node, Selection};
use super::types::{self, BOOL, DYN, ERROR, OPTIONAL, Ty};
use super::value::Val;
use super::{literals, parser};
use crate::crd::deeper;
use crate::schema::Feature;

/// How many names the types of one expression's parts may hold in all. A type can double with each `map`.
const MAX_TYPE_NAMES: usize = 1_000_000;

/// The type of a policy's `variables`.
pub(super) const VARIABLES: &str = "kubernetes.variables";

/// What an expression may refer to.
pub(super) struct Environment<'s> {
    pub(super) library: Library,
    pub(super) names: Vec<(&'static str, Ty<'s>)>,
    /// The fields of [`VARIABLES`].
    pub(super) variables: &'s [(String, Ty<'static>)],
}

/// An expression that is well typed.
pub(super) struct Typed<'s> {
    pub(super) root: Node,
    /// The type of each node, by its number.
    pub(super) types: Vec<Ty<'s>>,
    /// Those of the environment's names that it refers to.
    pub(super) uses: Vec<&'static str>,
}

impl<'s> Typed<'s> {
    pub(super) fn result(&self) -> &Ty<'s> {
        &self.types[self.root.id]
    }
}

/// The error is what follows "compilation failed: ". It has the complaints of the first stage that has any.
pub(super) fn check<'s>(text: &str, environment: &Environment<'s>) -> Result<Typed<'s>, String> {
    let (root, count) = parser::parse(text, environment.library)?;
    let mut checker = Checker {
        environment,
        locals: Vec::new(),
        inference: Inference::default(),
        types: vec![ERROR; count],
        type_names: 0,
        uses: Vec::new(),
        complaints: Vec::new(),
    };
    checker.infer(&root);
    let Checker { inference, types, type_names, uses, mut complaints, .. } = checker;
    if type_names > MAX_TYPE_NAMES {
        return Err(format!(
            "not implemented in fake-apiserver: an expression whose types hold over {MAX_TYPE_NAMES} names"
        ));
    }
    let types: Vec<_> = types.iter().map(|ty| inference.settled(ty)).collect();
    if complaints.is_empty() {
        complaints = literals::complaints(&root, &types, environment.library.release);
    }
    if complaints.is_empty() { Ok(Typed { root, types, uses }) } else { Err(source::report(text, complaints)) }
}

struct Checker<'s, 'p> {
    environment: &'p Environment<'s>,
    locals: Vec<(&'p str, Ty<'s>)>,
    inference: Inference<'s>,
    types: Vec<Ty<'s>>,
    type_names: usize,
    uses: Vec<&'static str>,
    complaints: Vec<Complaint>,
}

impl<'s, 'p> Checker<'s, 'p> {
    fn complain(&mut self, at: usize, complaint: String) -> Ty<'s> {
        if self.complaints.len() < MAX_COMPLAINTS {
            self.complaints.push((at, complaint));
        }
        ERROR
    }

    fn undeclared(&mut self, at: usize, name: &str) -> Ty<'s> {
        self.complain(at, format!("undeclared reference to '{name}' (in container '')"))
    }

    fn infer(&mut self, node: &'p Node) -> Ty<'s> {
        if self.type_names > MAX_TYPE_NAMES {
            return ERROR;
        }
        let ty = deeper(|| self.type_of(node));
        self.type_names += ty.names();
        self.types[node.id] = ty.clone();
        ty
    }

    fn type_of(&mut self, node: &'p Node) -> Ty<'s> {
        match &node.expr {
            Expr::Literal(Literal::Null) => Ty::named("null"),
            Expr::Literal(literal) => Ty::named(Val::literal(literal).type_name()),
            Expr::Ident(name) => self.look_up(name).unwrap_or_else(|| self.undeclared(node.at, name)),
            Expr::Select(operand, field, selection) => self.select(node.at, operand, field, *selection),
            Expr::Call(call) => self.call(node.at, call),
            Expr::List(items) => Ty::Of("list", vec![self.elements(items.iter().map(|(item, mark)| (item, *mark)))]),
            Expr::Map(entries) => {
                let keys = self.elements(entries.iter().map(|(key, ..)| (key, false)));
                Ty::Of("map", vec![keys, self.elements(entries.iter().map(|(_, value, mark)| (value, *mark)))])
            }
            Expr::Message(name) if name.starts_with("google.protobuf.") => {
                self.complain(node.at, format!("not implemented in fake-apiserver: building a {name}"))
            }
            Expr::Message(name) => self.undeclared(node.at, name),
            Expr::Loop(each) if matches!(each.fold, Fold::OptMap | Fold::OptFlatMap) => self.unwrap(node.at, each),
            Expr::Loop(each) => self.repeat(node.at, each),
        }
    }

    fn look_up(&mut self, name: &str) -> Option<Ty<'s>> {
        if let Some((_, ty)) = self.locals.iter().rfind(|(local, _)| *local == name) {
            return Some(ty.clone());
        }
        if let Some((name, ty)) = self.environment.names.iter().find(|(declared, _)| *declared == name) {
            self.uses.push(name);
            return Some(ty.clone());
        }
        types::named_by(name, self.environment.library).map(|ty| Ty::Of("type", vec![ty]))
    }

    /// The type that a literal's elements share, or else `dyn`.
    fn elements(&mut self, nodes: impl Iterator<Item = (&'p Node, bool)>) -> Ty<'s> {
        let mut all: Option<Ty<'s>> = None;
        for (node, is_optional) in nodes {
            let mut ty = self.infer(node);
            if is_optional && ty.name() == OPTIONAL {
                ty = ty.parameter(0);
            } else if is_optional && !ty.is_dynamic() {
                self.complain(node.at, format!("expected type '{OPTIONAL}({ty})' but found '{ty}'"));
            }
            all = Some(match all {
                None => ty,
                Some(all) if self.inference.unify([(&all, &ty)]) => all.or_wider(ty),
                Some(_) => DYN,
            });
        }
        all.unwrap_or_else(|| self.inference.fresh())
    }

    fn select(&mut self, at: usize, operand: &'p Node, field: &str, selection: Selection) -> Ty<'s> {
        let operand = self.infer(operand);
        let operand = self.inference.current(&operand);
        let is_optional = operand.name() == OPTIONAL;
        let holder = if is_optional { operand.parameter(0) } else { operand };
        let ty = match &holder {
            _ if holder.is_struct() => self.field(&holder, field).unwrap_or_else(|why| self.complain(at, why)),
            Ty::Of("map", _) => holder.parameter(1),
            _ if holder.is_unknown() || matches!(holder, Ty::Variable(_)) => {
                self.inference.unify([(&DYN, &holder)]);
                DYN
            }
            _ => {
                self.complain(at, format!("type '{holder}' does not support field selection"));
                DYN
            }
        };
        match selection {
            Selection::Test => BOOL,
            Selection::Plain if !is_optional => ty,
            _ => Ty::optional(ty),
        }
    }

    fn field(&self, holder: &Ty<'s>, field: &str) -> Result<Ty<'s>, String> {
        let release = self.environment.library.release;
        let found = match holder {
            Ty::Object(..) if types::is_reserved(field) && release.lacks(Feature::CelReservedFieldNames) => None,
            Ty::Object(schema, name) => {
                types::property(schema, field).and_then(|(_, property)| Ty::of(property, &format!("{name}.{field}")))
            }
            Ty::Of(VARIABLES, _) => {
                self.environment.variables.iter().rfind(|(name, _)| name == field).map(|(_, ty)| ty.clone())
            }
            Ty::Of("kubernetes.authorization.Authorizer", _) if field == "requestResource" => {
                Some(Ty::named("kubernetes.authorization.ResourceCheck"))
            }
            _ => {
                let fields = types::fields(holder.name());
                let mut fields = fields.ok_or_else(|| format!("unexpected failed resolution of '{holder}'"))?;
                fields.find(|(name, _)| *name == field).map(|(_, ty)| ty)
            }
        };
        found.ok_or_else(|| format!("undefined field '{field}'"))
    }

    /// `bool`, unless the node is not.
    fn condition(&mut self, node: &'p Node) -> Ty<'s> {
        match self.infer(node) {
            ty if self.inference.unify([(&ty, &BOOL)]) => BOOL,
            ty => self.complain(node.at, format!("expected type 'bool' but found '{ty}'")),
        }
    }

    fn call(&mut self, at: usize, call: &'p Call) -> Ty<'s> {
        if call.name == "_&&_" || call.name == "_||_" {
            let faults = call.args.iter().filter(|node| self.condition(node) == ERROR).count();
            return if faults == 0 { BOOL } else { ERROR };
        }
        let args: Vec<_> = call.args.iter().map(|node| self.infer(node)).collect();
        let (ty, overloads) = self.resolve(at, &call.name, call.is_method, &args);
        call.overloads.get_or_init(|| overloads);
        ty
    }

    /// The type of a call, and the overloads that take its arguments.
    fn resolve(&mut self, at: usize, name: &str, is_method: bool, args: &[Ty<'s>]) -> (Ty<'s>, Vec<&'static Overload>) {
        let library = self.environment.library;
        if library.overloads(name).next().is_none() {
            return (self.undeclared(at, name), Vec::new());
        }
        let (mut result, mut fitting) = (None, Vec::new());
        for overload in
            library.overloads(name).filter(|it| it.is_method == is_method && it.parameters.len() == args.len())
        {
            let own = [self.inference.fresh(), self.inference.fresh()];
            let instance = |ty: &Ty<'s>| ty.replacing(&|variable| own[variable].clone());
            let parameters: Vec<_> = overload.parameters.iter().map(&instance).collect();
            if self.inference.unify(args.iter().zip(&parameters)) {
                let ty = self.inference.current(&instance(&overload.result));
                result = Some(if result.is_none_or(|other| other == ty) { ty } else { DYN });
                fitting.push(overload);
            }
        }
        let ty = result.unwrap_or_else(|| {
            let mut names = args.iter().map(|ty| self.inference.settled(ty).to_string());
            let receiver = if is_method { names.next().unwrap_or_default() + "." } else { String::new() };
            let arguments = names.join(", ");
            self.complain(at, format!("found no matching overload for '{name}' applied to '{receiver}({arguments})'"))
        });
        (ty, fitting)
    }

    /// The type of a call that a macro stands for.
    fn implied(&mut self, at: usize, name: &str, args: &[Ty<'s>]) -> Ty<'s> {
        self.resolve(at, name, matches!(name, "hasValue" | "value"), args).0
    }

    /// `optMap` and `optFlatMap`. The real server checks their receiver twice, and so complains of it twice.
    fn unwrap(&mut self, at: usize, each: &'p Loop) -> Ty<'s> {
        let before = self.complaints.len();
        let range = [self.infer(&each.range)];
        let of_range = self.complaints[before..].to_vec();
        for (at, complaint) in of_range {
            self.complain(at, complaint);
        }
        let test = self.implied(at, "hasValue", &range);
        let value = self.implied(at, "value", &range);
        self.locals.extend(each.variables.first().map(|name| (name.as_str(), value)));
        let body = self.infer(&each.body);
        self.locals.pop();
        let present = if each.fold == Fold::OptMap { Ty::optional(body) } else { body };
        let absent = Ty::optional(self.inference.fresh());
        self.implied(at, "_?_:_", &[test, present, absent])
    }

    /// The types of a loop's variables.
    fn variables(&mut self, each: &'p Loop) -> Vec<Ty<'s>> {
        let range = self.infer(&each.range);
        let range = self.inference.current(&range);
        match (range.name(), each.variables.len()) {
            _ if each.fold == Fold::Bind => vec![range],
            ("list", 1) => vec![range.parameter(0)],
            ("list", _) => vec![Ty::named("int"), range.parameter(0)],
            ("map", _) => vec![range.parameter(0), range.parameter(1)],
            _ if range == DYN || range == ERROR || matches!(range, Ty::Variable(_)) => {
                self.inference.unify([(&DYN, &range)]);
                vec![DYN; 2]
            }
            _ => {
                let why = "cannot be range of a comprehension (must be list, map, or dynamic)";
                vec![self.complain(each.range.at, format!("expression of type '{range}' {why}")); 2]
            }
        }
    }

    /// A loop is checked as the steps that build its result, so that is what complaints name.
    fn repeat(&mut self, at: usize, each: &'p Loop) -> Ty<'s> {
        let (variables, outer) = (self.variables(each), self.locals.len());
        let key = variables[0].clone();
        self.locals.extend(each.variables.iter().map(String::as_str).zip(variables));
        let filter = each.filter.as_ref().map(|filter| self.infer(filter));
        let is_quantifier = matches!(each.fold, Fold::All | Fold::Exists);
        let body = if is_quantifier { self.condition(&each.body) } else { self.infer(&each.body) };
        self.locals.truncate(outer);

        let so_far = match each.fold {
            Fold::List => Ty::Of("list", vec![self.inference.fresh()]),
            Fold::MapValues | Fold::MapEntries => Ty::Of("map", vec![self.inference.fresh(), self.inference.fresh()]),
            Fold::ExistsOne => {
                self.implied(at, "_?_:_", &[body, Ty::named("int"), Ty::named("int")]);
                return BOOL;
            }
            _ => return if is_quantifier { BOOL } else { body },
        };
        let step = match each.fold {
            Fold::List => self.implied(at, "_+_", &[so_far.clone(), Ty::Of("list", vec![body])]),
            Fold::MapValues => self.implied(at, "cel.@mapInsert", &[so_far.clone(), key, body]),
            _ => self.implied(at, "cel.@mapInsert", &[so_far.clone(), body]),
        };
        let step = match filter {
            Some(filter) => self.implied(at, "_?_:_", &[filter, step, so_far.clone()]),
            None => step,
        };
        self.inference.unify([(&so_far, &step)]);
        self.inference.current(&so_far)
    }
}
