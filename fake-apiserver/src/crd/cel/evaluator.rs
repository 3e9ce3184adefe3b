//! Running an expression, under a limit on its cost.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::authorizer::Authorize;
use super::conversions::display;
use super::syntax::{Call, Expr, Fold, Loop, Node, Selection};
use super::value::{Halt, Outcome, Text, Val, fail};
use super::{library, operators};
use crate::crd::deeper;
use crate::rules::quote;

/// The real server's limit for one run of one rule.
const COST_LIMIT: u64 = 1_000_000;
/// How many values may be copied or compared for one unit of cost.
const STEPS_PER_UNIT: u64 = 10;

/// Counts cost in the real server's units.
#[derive(Default)]
pub(super) struct Meter {
    cost: u64,
    steps: u64,
}

impl Meter {
    pub(super) fn spend(&mut self, cost: u64) -> Result<(), Halt> {
        self.cost = self.cost.saturating_add(cost);
        if self.spent() > COST_LIMIT { Err(Halt::TooCostly) } else { Ok(()) }
    }

    /// Counts work that the real server does not charge for, such as going through nested values, so that time and
    /// memory are bounded here too.
    pub(super) fn toil(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps = self.steps.saturating_add(steps as u64);
        self.spend(0)
    }

    pub(super) fn spent(&self) -> u64 {
        self.cost.max(self.steps / STEPS_PER_UNIT)
    }
}

#[derive(Default)]
pub(super) struct Evaluator<'a> {
    pub(super) globals: Vec<(&'static str, Val<'a>)>,
    /// A policy's variables, each with its value once it has been read.
    pub(super) variables: Vec<(&'a str, &'a Node, Option<Outcome<'a>>)>,
    pub(super) authorize: Option<Authorize<'a>>,
    /// Those of the loops under way.
    scope: Vec<(&'a str, Val<'a>)>,
    meter: Meter,
    /// What the expressions that have ended have cost.
    pub(super) spent: u64,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(globals: Vec<(&'static str, Val<'a>)>) -> Self {
        Self { globals, ..Self::default() }
    }

    /// Runs a whole expression, under a limit of its own.
    pub(super) fn evaluate(&mut self, root: &'a Node) -> Outcome<'a> {
        let outer = (std::mem::take(&mut self.scope), std::mem::take(&mut self.meter));
        let outcome = self.run(root);
        // A call is charged before it runs, which can be far more than the limit that stops it.
        self.spent = self.spent.saturating_add(self.meter.spent().min(COST_LIMIT + 1));
        (self.scope, self.meter) = outer;
        outcome
    }

    fn variable(&mut self, name: &str) -> Option<Outcome<'a>> {
        let index = self.variables.iter().rposition(|(known, ..)| *known == name)?;
        let failure =
            |why: String| Halt::Error(format!("composited variable {} fails to evaluate: {why}", quote(name)));
        if self.variables[index].2.is_none() {
            // Two variables of one name can lead back here.
            self.variables[index].2 = Some(Err(failure("it depends on itself".to_owned())));
            let outcome = self.evaluate(self.variables[index].1);
            self.variables[index].2 = Some(outcome.map_err(|halt| failure(halt.message())));
        }
        self.variables[index].2.clone()
    }

    fn run(&mut self, node: &'a Node) -> Outcome<'a> {
        self.meter.toil(1)?;
        deeper(|| match &node.expr {
            Expr::Literal(literal) => Ok(Val::literal(literal)),
            Expr::Ident(name) => {
                self.meter.spend(1)?;
                let local = self.scope.iter().rfind(|(bound, _)| bound == name).map(|(_, value)| value);
                match local.or_else(|| self.globals.iter().find(|(bound, _)| bound == name).map(|(_, value)| value)) {
                    Some(value) => Ok(value.clone()),
                    None if matches!(name.as_str(), "authorizer" | "oldSelf") => {
                        fail(format!("no such attribute(s): {name}"))
                    }
                    None => Ok(Val::Type(Text::Borrowed(name))),
                }
            }
            Expr::Select(operand, field, selection) => {
                let holder = self.run(operand)?;
                self.meter.spend((*selection != Selection::Test).into())?;
                select(holder, *selection, |holder| {
                    let found = match holder {
                        Val::Variables => self.variable(field),
                        _ if holder.is_list() => Some(fail("unsupported index type 'string' in list")),
                        _ => holder.field(field),
                    };
                    found.ok_or_else(|| format!("no such key: {field}"))
                })
            }
            Expr::Call(call) => self.call(call),
            Expr::Message(_) => Err(Halt::NoOverload),
            Expr::List(items) => {
                // The real server builds a list of constants once, for nothing.
                self.meter.spend(if items.iter().all(|(item, _)| matches!(item.expr, Expr::Literal(_))) {
                    0
                } else {
                    10
                })?;
                let items = items.iter().filter_map(|(item, optional)| self.element(item, *optional).transpose());
                items.collect::<Result<_, _>>().map(Val::list)
            }
            Expr::Map(entries) => {
                self.meter.spend(30)?;
                let mut map = BTreeMap::new();
                for (key, value, optional) in entries {
                    let key = self.run(key)?.to_key().ok_or(Halt::NoOverload)?;
                    map.extend(self.element(value, *optional)?.map(|value| (key, value)));
                }
                Ok(Val::Map(map.into()))
            }
            Expr::Loop(each) => {
                let (range, outer) = (self.run(&each.range)?, self.scope.len());
                let result = self.repeat(each, &range);
                self.scope.truncate(outer);
                result
            }
        })
    }

    fn element(&mut self, node: &'a Node, optional: bool) -> Result<Option<Val<'a>>, Halt> {
        match (self.run(node)?, optional) {
            (value, false) => Ok(Some(value)),
            (Val::Optional(value), true) => Ok(value.map(Rc::unwrap_or_clone)),
            _ => Err(Halt::NoOverload),
        }
    }

    fn test(&mut self, node: &'a Node) -> Result<bool, Halt> {
        if let Val::Bool(flag) = self.run(node)? { Ok(flag) } else { Err(Halt::NoOverload) }
    }

    fn call(&mut self, call: &'a Call) -> Outcome<'a> {
        let (name, nodes) = (call.name.as_str(), call.args.as_slice());
        match (name, nodes) {
            ("_&&_" | "_||_", _) => decide(name == "_||_", nodes.iter().map(|node| self.test(node))),
            ("_?_:_", [test, one, other]) => {
                let branch = if self.test(test)? { one } else { other };
                self.run(branch)
            }
            ("or" | "orValue", [optional, fallback]) => match self.run(optional)? {
                Val::Optional(None) => self.run(fallback),
                Val::Optional(Some(value)) if name == "orValue" => Ok(Rc::unwrap_or_clone(value)),
                present => Ok(present),
            },
            ("@in", [_, Node { expr: Expr::List(items), .. }]) if items.is_empty() => Ok(Val::Bool(false)),
            ("_[_]" | "_[?_]", [holder, key]) => {
                let (holder, key) = (self.run(holder)?, self.run(key)?);
                self.meter.spend(1)?;
                self.meter.toil(key.length().unwrap_or(0) / 100)?;
                select(holder, if name == "_[_]" { Selection::Plain } else { Selection::Optional }, |holder| {
                    index(holder, &key)
                })
            }
            (_, [left, right]) if name.starts_with(['_', '@']) => {
                let (left, right) = (self.run(left)?, self.run(right)?);
                operators::binary(name, &left, &right, &mut self.meter)
            }
            _ => {
                let args = nodes.iter().map(|node| self.run(node)).collect::<Result<Vec<_>, _>>()?;
                library::call(call, &args, &mut self.meter, self.authorize)
            }
        }
    }

    fn repeat(&mut self, each: &'a Loop, range: &Val<'a>) -> Outcome<'a> {
        match (each.fold, range) {
            (Fold::OptMap | Fold::OptFlatMap, Val::Optional(None)) => return Ok(Val::Optional(None)),
            (Fold::OptMap | Fold::OptFlatMap, Val::Optional(Some(value))) => {
                self.scope.extend(each.variables.iter().map(|name| (name.as_str(), Val::clone(value))));
                let result = self.run(&each.body)?;
                return Ok(if each.fold == Fold::OptMap { Val::optional(Some(result)) } else { result });
            }
            (Fold::OptMap | Fold::OptFlatMap, _) => {
                return fail(format!("no such overload: hasValue({})", range.type_name()));
            }
            _ if range.is_list() || range.is_map() => {}
            _ => return fail(format!("got '{}', expected iterable type", range.go_type())),
        }
        let outer = self.scope.len();
        let results = range.entries().map(|(key, value)| {
            self.meter.spend(each.fold.overhead().1)?;
            self.scope.truncate(outer);
            match each.variables.as_slice() {
                [first, second] => self.scope.extend([(first.as_str(), key.clone()), (second.as_str(), value?)]),
                [only, ..] => self.scope.push((only, if range.is_map() { key.clone() } else { value? })),
                [] => {}
            }
            let is_kept = each.filter.as_ref().map_or(Ok(true), |filter| self.test(filter))?;
            is_kept.then(|| Ok((key, self.run(&each.body)?))).transpose()
        });
        let results = results.filter_map(Result::transpose);
        let truth = |result: Result<(Val<'a>, Val<'a>), Halt>| {
            if let Val::Bool(flag) = result?.1 { Ok(flag) } else { Err(Halt::NoOverload) }
        };
        match each.fold {
            Fold::All | Fold::Exists => decide(each.fold == Fold::Exists, results.map(truth)),
            Fold::ExistsOne => {
                Ok(Val::Bool(results.map(|result| truth(result).map(usize::from)).sum::<Result<usize, _>>()? == 1))
            }
            Fold::List => results.map(|result| Ok(result?.1)).collect::<Result<_, _>>().map(Val::list),
            _ => collect_map(results.collect::<Result<_, _>>()?, each.fold, &mut self.meter),
        }
    }
}

/// `&&` and `||` are commutative: one `decisive` operand outweighs an error in another.
fn decide<'a>(decisive: bool, operands: impl Iterator<Item = Result<bool, Halt>>) -> Outcome<'a> {
    let mut first_error = None;
    for operand in operands {
        match operand {
            Ok(flag) if flag == decisive => return Ok(Val::Bool(decisive)),
            Ok(_) => {}
            Err(Halt::TooCostly) => return Err(Halt::TooCostly),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    first_error.map_or(Ok(Val::Bool(!decisive)), Err)
}

fn collect_map<'a>(results: Vec<(Val<'a>, Val<'a>)>, fold: Fold, meter: &mut Meter) -> Outcome<'a> {
    let mut map = BTreeMap::new();
    for (key, result) in results {
        let entries = if fold == Fold::MapEntries { result.entries().collect() } else { vec![(key, Ok(result))] };
        for (key, value) in entries {
            meter.toil(10 + key.length().unwrap_or(0) / 10)?;
            if map.insert(key.to_key().ok_or(Halt::NoOverload)?, value?).is_some() {
                return fail(format!("insert failed: key {} already exists", display(&key).unwrap_or_default()));
            }
        }
    }
    Ok(Val::Map(map.into()))
}

/// Selects with `find`, whose error says what is missing. Whatever is selected from an optional is optional.
fn select<'a>(
    holder: Val<'a>,
    selection: Selection,
    find: impl FnOnce(&Val<'a>) -> Result<Outcome<'a>, String>,
) -> Outcome<'a> {
    let found = match &holder {
        Val::Optional(None) => Err(String::new()),
        Val::Optional(Some(holder)) => find(holder),
        _ => find(&holder),
    };
    match (selection, holder) {
        (Selection::Test, _) => Ok(Val::Bool(found.ok().transpose()?.is_some())),
        (Selection::Optional, _) | (_, Val::Optional(_)) => found.ok().transpose().map(Val::optional),
        (Selection::Plain, _) => found.map_err(Halt::Error)?,
    }
}

fn index<'a>(holder: &Val<'a>, key: &Val<'a>) -> Result<Outcome<'a>, String> {
    let missing = |what| format!("{what}: {}", display(key).unwrap_or_default());
    let position = match key {
        Val::Bool(_) | Val::Int(_) | Val::UInt(_) | Val::Double(_) | Val::Text(_) if !holder.is_list() => {
            return holder.lookup(key).ok_or_else(|| missing("no such key"));
        }
        Val::Int(index) => Some(*index),
        Val::UInt(index) => i64::try_from(*index).ok(),
        Val::Double(index) => Some(*index as i64).filter(|whole| *whole as f64 == *index),
        Val::Bool(_) | Val::Text(_) => {
            return Ok(fail(format!("unsupported index type '{}' in list", key.type_name())));
        }
        _ => return Ok(fail(format!("invalid qualifier type: {}", key.go_type()))),
    };
    let Some(position) = position else {
        return Ok(fail(format!("unsupported index value {} in list", display(key).unwrap_or_default())));
    };
    usize::try_from(position).ok().and_then(|index| holder.item(index)).ok_or_else(|| missing("index out of bounds"))
}
