//! Type checking of a rule against its schema, which also adds up its worst-case cost.

use std::collections::HashMap;

use cel::common::ast::LiteralValue;

use super::estimate::{self, Typed};
use super::literals;
use super::source::Source;
use super::syntax::{self, Expr, Fold, Loop, Node, Selection};
use super::types::{self, DYN, ERROR, FREE, OPTIONAL, Ty};
use crate::crd::deeper;
use crate::crd::schema::Schema;
use crate::schema::{Feature, Release};

/// How many names the types of one expression's parts may hold in all. A type can double with each `map`.
const MAX_TYPE_NAMES: usize = 1_000_000;

/// An expression that compiles.
pub(in crate::crd) struct Checked {
    /// The name of its type, such as `bool`.
    pub(in crate::crd) result: &'static str,
    pub(in crate::crd) cost: u64,
    pub(in crate::crd) uses_old_self: bool,
}

pub(in crate::crd) enum Refusal {
    Compilation(String),
    /// It is well typed, but a constant in it is unusable.
    Instantiation(String),
}

pub(in crate::crd) fn check(
    source: &str,
    schema: &Schema,
    optional_old_self: bool,
    release: Release,
) -> Result<Checked, Refusal> {
    let program = syntax::parse(source).map_err(Refusal::Compilation)?;
    // The real server puts a number from its clock after this name.
    let ty = Ty::of(schema, "selfType").unwrap_or(Ty::Object(schema, "selfType".to_owned()));
    let old = if optional_old_self { Ty::Of(OPTIONAL, vec![ty.clone()]) } else { ty.clone() };
    let scope =
        [("self", ty), ("oldSelf", old)].map(|(name, ty)| (name, Typed { schema: Some(schema), ..Typed::new(ty, 1) }));
    let mut checker = Checker {
        root: schema,
        release,
        scope: scope.into(),
        in_format: false,
        format_types: HashMap::new(),
        type_names: 0,
        found: Found::default(),
    };
    let typed = checker.infer(&program.root);
    if checker.type_names > MAX_TYPE_NAMES {
        let why =
            format!("not implemented in fake-apiserver: an expression whose types hold over {MAX_TYPE_NAMES} names");
        return Err(Refusal::Compilation(why));
    }
    let Found { types, literals, instantiation } = checker.found;
    if let Some(complaints) = [types, literals].iter().find(|complaints| !complaints.is_empty()) {
        return Err(Refusal::Compilation(Source::new(source).report(complaints)));
    }
    let checked = Checked { result: typed.ty.name(), cost: typed.cost, uses_old_self: program.uses_old_self };
    instantiation.map_or(Ok(checked), |why| Err(Refusal::Instantiation(why)))
}

/// Complaints by stage. Only those of the first stage that has any are reported.
#[derive(Default)]
struct Found {
    types: Vec<(u64, String)>,
    literals: Vec<(u64, String)>,
    instantiation: Option<String>,
}

struct Checker<'s, 'p> {
    root: &'s Schema,
    release: Release,
    scope: Vec<(&'p str, Typed<'s>)>,
    /// The arguments of `format` are the one list whose items may differ in type.
    in_format: bool,
    /// The types of the nodes in calls of `format`, by number.
    format_types: HashMap<u64, Ty<'s>>,
    type_names: usize,
    found: Found,
}

impl<'s, 'p> Checker<'s, 'p> {
    fn complain(&mut self, node: &Node, complaint: String) -> Typed<'s> {
        self.found.types.push((node.id, complaint));
        Typed::new(ERROR, 0)
    }

    fn undeclared(&mut self, node: &Node, name: &str) -> Typed<'s> {
        self.complain(node, format!("undeclared reference to '{name}' (in container '')"))
    }

    fn infer(&mut self, node: &'p Node) -> Typed<'s> {
        if self.type_names > MAX_TYPE_NAMES {
            return Typed::new(ERROR, 0);
        }
        let typed = self.type_of(node);
        self.type_names += typed.ty.names();
        if self.in_format {
            self.format_types.insert(node.id, typed.ty.clone());
        }
        typed
    }

    fn type_of(&mut self, node: &'p Node) -> Typed<'s> {
        deeper(|| match &node.expr {
            Expr::Literal(literal) => {
                let (name, size) = match literal {
                    LiteralValue::Boolean(_) => ("bool", 1),
                    LiteralValue::Bytes(bytes) => ("bytes", bytes.inner().len()),
                    LiteralValue::Double(_) => ("double", 1),
                    LiteralValue::Int(_) => ("int", 1),
                    LiteralValue::Null => ("null", 1),
                    LiteralValue::String(text) => ("string", text.inner().chars().count()),
                    LiteralValue::UInt(_) => ("uint", 1),
                };
                Typed { size: Some(size as u64), ..Typed::new(Ty::named(name), 0) }
            }
            Expr::Ident(name) => match self.scope.iter().rfind(|(bound, _)| bound == name) {
                Some((_, typed)) => typed.clone(),
                // The real estimate takes any name that it does not know for `self`.
                None if types::is_type_name(name) => {
                    Typed { schema: Some(self.root), ..Typed::new(Ty::named("type"), 1) }
                }
                None if types::is_reserved(name) => self.complain(node, format!("reserved identifier: {name}")),
                None => self.undeclared(node, name),
            },
            Expr::Select(operand, field, selection) => self.select(node, operand, field, *selection),
            Expr::Call { name, is_method, args } => self.call(node, name, *is_method, args),
            Expr::List(items) => {
                let all = self.elements(items.iter().map(|(item, optional)| (item, *optional)));
                let ty = Ty::Of("list", vec![all.ty]);
                Typed {
                    size: Some(items.len() as u64),
                    item_size: all.size,
                    ..Typed::new(ty, all.cost.saturating_add(10))
                }
            }
            Expr::Map(entries) => {
                let keys = self.elements(entries.iter().map(|(key, ..)| (key, false)));
                let values = self.elements(entries.iter().map(|(_, value, optional)| (value, *optional)));
                let (ty, cost) = (Ty::Of("map", vec![keys.ty, values.ty]), sum([keys.cost, values.cost, 30]));
                Typed { size: Some(entries.len() as u64), item_size: values.size, ..Typed::new(ty, cost) }
            }
            Expr::Loop(each) => self.repeat(node, each),
        })
    }

    /// The common type, total cost and greatest size of a literal's elements.
    fn elements(&mut self, nodes: impl Iterator<Item = (&'p Node, bool)>) -> Typed<'s> {
        let (mut all, mut first) = (Typed::new(FREE, 0), None);
        for (node, optional) in nodes {
            let typed = self.infer(node);
            let ty = if optional { typed.ty.parameter(0) } else { typed.ty.clone() };
            let (name, expected) = (ty.to_string(), first.get_or_insert_with(|| ty.to_string()));
            if name != *expected && !self.in_format && !(name.clone() + expected).contains(FREE.name()) {
                self.found.literals.push((node.id, format!("expected type '{expected}' but found '{name}'")));
            }
            all = Typed {
                size: all.size.max(Some(typed.size())),
                ..Typed::new(all.ty.join(&ty).unwrap_or(DYN), sum([all.cost, typed.cost]))
            };
        }
        all
    }

    fn select(&mut self, node: &Node, operand: &'p Node, field: &str, selection: Selection) -> Typed<'s> {
        let operand = self.infer(operand);
        let is_optional = operand.ty.name() == OPTIONAL;
        let holder = if is_optional { operand.ty.parameter(0) } else { operand.ty.clone() };
        let ty = match &holder {
            Ty::Object(schema, name) => {
                match types::property(schema, field)
                    .and_then(|(_, property)| Ty::of(property, &format!("{name}.{field}")))
                {
                    Some(ty) => ty,
                    None => self.complain(node, format!("undefined field '{field}'")).ty,
                }
            }
            _ if holder.name() == "map" || holder.is_unknown() => holder.parameter(1),
            _ => {
                self.complain(node, format!("type '{holder}' does not support field selection"));
                DYN
            }
        };
        let is_charged = selection == Selection::Optional || ["object", "map"].contains(&operand.ty.name());
        let cost = sum([operand.cost, is_charged.into()]);
        let schema = operand.schema.and_then(|schema| types::property(schema, field)).map(|(_, property)| property);
        match selection {
            Selection::Test => Typed::new(Ty::named("bool"), operand.cost),
            Selection::Optional => Typed::new(Ty::Of(OPTIONAL, vec![ty]), cost),
            Selection::Plain => {
                Typed { schema, ..Typed::new(if is_optional { Ty::Of(OPTIONAL, vec![ty]) } else { ty }, cost) }
            }
        }
    }

    fn condition(&mut self, node: &'p Node) -> u64 {
        let typed = self.infer(node);
        if typed.ty.join(&Ty::named("bool")).is_none() {
            self.complain(node, format!("expected type 'bool' but found '{}'", typed.ty));
        }
        typed.cost
    }

    fn call(&mut self, node: &Node, name: &str, is_method: bool, nodes: &'p [Node]) -> Typed<'s> {
        if name == "_&&_" || name == "_||_" {
            return Typed::new(Ty::named("bool"), sum(nodes.iter().map(|node| self.condition(node))));
        }
        let was_in_format = self.in_format;
        self.in_format |= name == "format";
        let args: Vec<_> = nodes.iter().map(|node| self.infer(node)).collect();
        self.in_format = was_in_format;
        self.found.literals.extend(literals::complaint(name, nodes, &self.format_types));
        self.found.instantiation = self.found.instantiation.take().or_else(|| literals::failure(name, nodes));

        let types: Vec<_> = args.iter().map(|arg| &arg.ty).collect();
        let available: Vec<_> = types::overloads(name)
            .iter()
            .filter(|overload| overload.since.is_none_or(|feature| self.release.has(feature)))
            .collect();
        if available.is_empty() {
            return self.undeclared(node, name);
        }
        let candidates = available.iter().filter_map(|overload| {
            let (cost, size) = estimate::call(name, overload.first_parameter(), &args, nodes);
            Some(Typed { size, ..Typed::new(overload.apply(is_method, &types)?, cost) })
        });
        let chosen = candidates.reduce(|one, other| {
            let ty = if one.ty.to_string() == other.ty.to_string() { one.ty } else { DYN };
            Typed { size: one.size.max(other.size), ..Typed::new(ty, one.cost.max(other.cost)) }
        });
        let Some(mut result) = chosen else {
            let mut names = types.iter().map(ToString::to_string);
            let receiver = if is_method { names.next().unwrap_or_default() + "." } else { String::new() };
            let arguments = names.collect::<Vec<_>>().join(", ").replace(FREE.name(), DYN.name());
            return self.complain(
                node,
                format!("found no matching overload for '{name}' applied to '{receiver}({arguments})'"),
            );
        };
        result.cost = sum(args.iter().map(|arg| arg.cost).chain([result.cost]));
        match (name, args.as_slice()) {
            ("_?_:_", [test, one, other]) => {
                result.cost = sum([test.cost, one.cost.max(other.cost)]);
                (result.size, result.item_size) =
                    (Some(one.size().max(other.size())), one.item_size.max(other.item_size));
            }
            ("_[_]", [holder, _]) => {
                (result.size, result.schema) = (holder.item_size, self.items_of(holder));
            }
            ("_+_", [one, other]) => {
                result.item_size = one.item_size.zip(other.item_size).map(|(one, other)| one.max(other))
            }
            _ => {}
        }
        result
    }

    /// The real estimate takes the items of a computed list to be as long as `self`.
    fn items_of(&self, holder: &Typed<'s>) -> Option<&'s Schema> {
        if holder.schema.is_some() { holder.item_schema() } else { Some(self.root) }
    }

    fn repeat(&mut self, node: &Node, each: &'p Loop) -> Typed<'s> {
        let range = self.infer(&each.range);
        let is_optional = matches!(each.fold, Fold::OptMap | Fold::OptFlatMap);
        if each.variables.len() == 2 && self.release.lacks(Feature::CelTwoVariableComprehensions) {
            return self
                .complain(node, "undeclared reference to a macro with two variables (in container '')".to_owned());
        }
        if let [first, second] = each.variables.as_slice()
            && first == second
        {
            return self.complain(node, format!("duplicate variable name: {first}"));
        }
        if !range.ty.is_unknown()
            && !(if is_optional { &[OPTIONAL][..] } else { &["list", "map"] }).contains(&range.ty.name())
        {
            let why = "cannot be range of a comprehension (must be list, map, or dynamic)";
            self.complain(&each.range, format!("expression of type '{}' {why}", range.ty));
        }
        let is_map = range.ty.name() == "map";
        let key_type = if range.ty.name() == "list" { Ty::named("int") } else { range.ty.parameter(0) };
        let key = Typed { size: is_map.then_some(0), ..Typed::new(key_type.clone(), 1) };
        let item = Typed {
            size: range.item_size,
            schema: self.items_of(&range),
            ..Typed::new(range.ty.parameter(is_map.into()), 1)
        };
        let bound = match each.variables.len() {
            1 => vec![if is_map { key } else { item }],
            _ => vec![key, item],
        };
        let outer = self.scope.len();
        self.scope.extend(each.variables.iter().map(String::as_str).zip(bound));
        let filter = each.filter.as_ref().map_or(0, |filter| self.condition(filter));
        let body = match each.fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => Typed::new(Ty::named("bool"), self.condition(&each.body)),
            _ => self.infer(&each.body),
        };
        self.scope.truncate(outer);

        let (once, each_time) = each.fold.overhead();
        let times = if is_optional { 1 } else { range.size() };
        let cost = sum([range.cost, once, times.saturating_mul(sum([each_time, filter, body.cost]))]);
        let item_size = body.known_size();
        let ty = match each.fold {
            Fold::List => Ty::Of("list", vec![body.ty]),
            Fold::MapValues => Ty::Of("map", vec![key_type, body.ty]),
            Fold::OptMap => Ty::Of(OPTIONAL, vec![body.ty]),
            _ => body.ty,
        };
        Typed { size: (!is_optional).then_some(times), item_size, ..Typed::new(ty, cost) }
    }
}

impl Fold {
    /// What a loop costs besides its range and body: once, and for each item.
    pub(super) fn overhead(self) -> (u64, u64) {
        match self {
            Self::All => (1, 3),
            Self::Exists => (1, 4),
            Self::ExistsOne => (2, 2),
            Self::List => (11, 12),
            Self::MapValues => (31, 3),
            Self::MapEntries => (31, 2),
            Self::OptMap | Self::OptFlatMap => (14, 1),
        }
    }
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}
