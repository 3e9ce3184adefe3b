//! The worst-case cost of an expression, which the real server holds against a budget when it is written.
//!
//! The real estimate has blind spots, and they decide what is accepted, so they are copied.

use super::checker::Typed;
use super::prices::{self, Argument, Size, UNKNOWN};
use super::sizes::{Origin, Step};
use super::syntax::{Call, Expr, Fold, Literal, Loop, Node, Selection};
use super::types::{OPTIONAL, Ty};
use crate::crd::deeper;

/// `named` is where each variable is taken to lie, and `start` where a part of a computed value is.
pub(super) fn cost<'s>(typed: &Typed<'s>, named: Origin<'s>, start: Origin<'s>) -> u64 {
    Estimator { types: &typed.types, named, start, locals: Vec::new() }.of(&typed.root).cost
}

/// What is known of a node before it runs.
#[derive(Clone, Copy)]
struct Estimate<'s> {
    cost: u64,
    size: Option<Size>,
    entries: Option<Entries>,
    origin: Origin<'s>,
}

/// The sizes within a list or map that the expression builds.
#[derive(Clone, Copy)]
struct Entries {
    is_list: bool,
    keys: Size,
    values: Size,
}

impl Entries {
    fn of_list(values: Size) -> Option<Self> {
        Some(Self { is_list: true, keys: Size::exactly(1), values })
    }

    fn union(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let (one, other) = one.zip(other)?;
        Some(Self { keys: one.keys.union(other.keys), values: one.values.union(other.values), ..one })
    }
}

impl Estimate<'_> {
    fn computed(cost: u64, size: Option<Size>) -> Self {
        Self { cost, size, entries: None, origin: Origin::Nowhere }
    }

    fn any_size(&self) -> Size {
        self.size.unwrap_or(UNKNOWN)
    }
}

struct Estimator<'s, 'p> {
    types: &'p [Ty<'s>],
    named: Origin<'s>,
    start: Origin<'s>,
    locals: Vec<(&'p str, Estimate<'s>)>,
}

impl<'s, 'p> Estimator<'s, 'p> {
    fn of(&mut self, node: &'p Node) -> Estimate<'s> {
        let mut estimate = deeper(|| self.own(node));
        let declared = estimate.origin.size().map(Size::up_to).or_else(|| scalar(&self.types[node.id]));
        estimate.size = match node.expr {
            Expr::Ident(_) => declared.or(estimate.size),
            _ => estimate.size.or(declared),
        };
        estimate
    }

    /// With only the size that follows from the node's own parts.
    fn own(&mut self, node: &'p Node) -> Estimate<'s> {
        match &node.expr {
            Expr::Literal(Literal::Text(text)) => Estimate::computed(0, Some(Size::exactly(text.chars().count()))),
            Expr::Literal(Literal::Bytes(bytes)) => Estimate::computed(0, Some(Size::exactly(bytes.len()))),
            Expr::Literal(_) | Expr::Message(_) => Estimate::computed(0, Some(Size::exactly(1))),
            Expr::Ident(name) => match self.locals.iter().rfind(|(local, _)| local == name) {
                Some((_, local)) => Estimate { cost: 1, ..*local },
                None => Estimate { origin: self.named, ..Estimate::computed(1, None) },
            },
            Expr::Select(operand, field, selection) => {
                let (holder, ty) = (self.of(operand), &self.types[operand.id]);
                let (own, origin) = match selection {
                    Selection::Test => (false, Origin::Nowhere),
                    Selection::Optional => (true, Origin::Nowhere),
                    Selection::Plain => {
                        (ty.is_struct() || ty.name() == "map", holder.origin.step(Step::Field(field), self.start))
                    }
                };
                Estimate { origin, ..Estimate::computed(sum([holder.cost, own.into()]), None) }
            }
            Expr::Call(call) => self.call(call),
            Expr::List(items) => {
                let (cost, values) = self.elements(items.iter().map(|(item, _)| item));
                let list = Estimate::computed(sum([cost, 10]), Some(Size::exactly(items.len())));
                Estimate { entries: Entries::of_list(values), ..list }
            }
            Expr::Map(entries) => {
                let (of_keys, keys) = self.elements(entries.iter().map(|(key, ..)| key));
                let (of_values, values) = self.elements(entries.iter().map(|(_, value, _)| value));
                let map = Estimate::computed(sum([of_keys, of_values, 30]), Some(Size::exactly(entries.len())));
                Estimate { entries: Some(Entries { is_list: false, keys, values }), ..map }
            }
            Expr::Loop(each) if matches!(each.fold, Fold::OptMap | Fold::OptFlatMap | Fold::Bind) => self.bind(each),
            Expr::Loop(each) => self.repeat(each),
        }
    }

    /// Their total cost, and a size that holds for each.
    fn elements(&mut self, nodes: impl Iterator<Item = &'p Node>) -> (u64, Size) {
        let all: Vec<_> = nodes.map(|node| self.of(node)).collect();
        let size = all.iter().map(Estimate::any_size).reduce(Size::union);
        (sum(all.iter().map(|each| each.cost)), size.unwrap_or(Size::exactly(0)))
    }

    fn call(&mut self, call: &'p Call) -> Estimate<'s> {
        let args: Vec<_> = call.args.iter().map(|node| self.of(node)).collect();
        let of_args = sum(args.iter().map(|arg| arg.cost));
        let is_on = |names: &[&str]| call.overloads().iter().any(|overload| names.contains(&overload.takes(0)));
        match (call.name.as_str(), args.as_slice()) {
            ("_&&_" | "_||_", _) => Estimate::computed(of_args, None),
            ("dyn", [arg]) => Estimate { entries: arg.entries, ..Estimate::computed(sum([of_args, 1]), arg.size) },
            ("_?_:_", [test, one, other]) => Estimate {
                entries: Entries::union(one.entries, other.entries),
                ..Estimate::computed(
                    sum([test.cost, one.cost.max(other.cost)]),
                    Some(one.any_size().union(other.any_size())),
                )
            },
            ("_[_]", [holder, _]) if is_on(&["list", "map"]) => Estimate {
                origin: holder.origin.step(Step::Values, self.start),
                ..Estimate::computed(sum([of_args, 1]), holder.entries.map(|entries| entries.values))
            },
            (name, _) => {
                let described = call.args.iter().zip(&args).map(|(node, arg)| Argument {
                    ty: &self.types[node.id],
                    size: arg.size,
                    item_size: arg.origin.step(Step::Values, Origin::Nowhere).size(),
                    number: if let Expr::Literal(Literal::Int(number)) = node.expr { Some(number) } else { None },
                });
                let described: Vec<_> = described.collect();
                let prices = call.overloads().iter().map(|overload| prices::estimate(name, overload, &described));
                let (costs, sizes): (Vec<_>, Vec<_>) = prices.unzip();
                let entries = match args.as_slice() {
                    [one, other] if name == "_+_" => Entries::union(one.entries, other.entries),
                    _ => None,
                };
                let cost = sum([of_args, costs.into_iter().max().unwrap_or(0)]);
                Estimate { entries, ..Estimate::computed(cost, sizes.into_iter().flatten().reduce(Size::union)) }
            }
        }
    }

    /// A loop that runs once. What an optional holds has no known length, and the optional is paid for twice.
    fn bind(&mut self, each: &'p Loop) -> Estimate<'s> {
        let (range, is_plain) = (self.of(&each.range), each.fold == Fold::Bind);
        let local = if is_plain { range } else { Estimate::computed(0, None) };
        self.locals.extend(each.variables.first().map(|name| (name.as_str(), local)));
        let body = self.of(&each.body);
        self.locals.pop();
        let cost = sum([range.cost, body.cost, each.fold.overhead().0]);
        if is_plain {
            return Estimate { cost, origin: Origin::Nowhere, ..body };
        }
        let absent = scalar(&self.types[each.body.id]).unwrap_or(UNKNOWN);
        let size = if each.fold == Fold::OptMap { absent } else { absent.union(body.any_size()) };
        Estimate::computed(sum([cost, range.cost]), Some(size))
    }

    fn repeat(&mut self, each: &'p Loop) -> Estimate<'s> {
        let range = self.of(&each.range);
        let is_list = range.entries.map_or(self.types[each.range.id].name() == "list", |entries| entries.is_list);
        let part = |step, size| Estimate { origin: range.origin.step(step, self.start), ..Estimate::computed(0, size) };
        let key = part(if is_list { Step::Indices } else { Step::Keys }, range.entries.map(|entries| entries.keys));
        let value = part(Step::Values, range.entries.map(|entries| entries.values));
        let bound = if is_list && each.variables.len() == 1 { [value; 2] } else { [key, value] };

        let outer = self.locals.len();
        self.locals.extend(each.variables.iter().map(String::as_str).zip(bound));
        let filter = each.filter.as_ref().map_or(0, |filter| self.of(filter).cost);
        let body = self.of(&each.body);
        self.locals.truncate(outer);

        let (once, each_time) = each.fold.overhead();
        let cost = sum([range.cost, once, range.any_size().most.saturating_mul(sum([each_time, filter, body.cost]))]);
        match each.fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => Estimate::computed(cost, None),
            Fold::List => Estimate {
                entries: Entries::of_list(Size::up_to(body.any_size().most)),
                ..Estimate::computed(cost, Some(range.any_size()))
            },
            _ => Estimate::computed(cost, Some(range.any_size())),
        }
    }
}

/// The size that a type gives its values.
fn scalar(ty: &Ty<'_>) -> Option<Size> {
    match ty.name() {
        "bool" | "int" | "uint" | "double" | "duration" | "timestamp" => Some(Size::exactly(1)),
        OPTIONAL => deeper(|| scalar(&ty.parameter(0))),
        _ => None,
    }
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}
