//! CEL's functions: what each costs as it runs, and which module has it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use parking_lot::Mutex;

use super::authorizer::{self, Authorize};
use super::conversions::{convert, is_conversion};
use super::evaluator::Meter;
use super::prices::{AUTHORIZATION, matching, scaled, selecting, traversal};
use super::syntax::Call;
use super::value::{Halt, Outcome, Val, fail};
use super::{formatting, lists, networks, quantity, strings, time, versions};
use crate::crd::pattern::Pattern;

pub(super) fn call<'a>(
    call: &Call,
    args: &[Val<'a>],
    meter: &mut Meter,
    authorize: Option<Authorize<'_>>,
) -> Outcome<'a> {
    let name = call.name.as_str();
    charge(name, args, meter)?;
    match dispatch(call, args, meter, authorize) {
        Err(Halt::NoOverload) => Err(no_overload(name, args)),
        outcome => outcome,
    }
}

/// The real server has three ways to say that a `dyn` argument turned out to be of the wrong type.
fn no_overload(name: &str, args: &[Val<'_>]) -> Halt {
    match (name, args.first()) {
        ("!_" | "contains" | "startsWith" | "endsWith", _) => Halt::NoOverload,
        ("-_" | "size" | "matches", Some(first)) if first.takes_any_call() => Halt::NoOverload,
        ("-_" | "size" | "matches", _) => Halt::Error(format!("no such overload: {name}")),
        _ => Halt::Error(format!("no such overload: {name}({})", args.iter().map(Val::type_name).join(", "))),
    }
}

fn dispatch<'a>(call: &Call, args: &[Val<'a>], meter: &mut Meter, authorize: Option<Authorize<'_>>) -> Outcome<'a> {
    let name = call.name.as_str();
    Ok(match (name, args) {
        ("!_" | "-_", [Val::Bool(flag)]) => Val::Bool(!flag),
        ("-_", [Val::Int(number)]) => Val::Int(number.checked_neg().map_or_else(|| fail("integer overflow"), Ok)?),
        ("-_", [Val::Double(number)]) => Val::Double(-number),
        ("-_", [Val::Duration(span)]) => Val::Duration(-*span),
        ("size", [Val::Text(text)]) => Val::Int(text.chars().count() as i64),
        ("size", [value]) => Val::Int(value.length().ok_or(Halt::NoOverload)? as i64),
        ("matches", [Val::Text(text), Val::Text(source)]) => {
            Val::Bool(compiled(source, meter)?.regex().or_else(fail)?.is_match(text))
        }
        ("find" | "findAll", [Val::Text(text), Val::Text(source), limit @ ..]) => {
            let pattern = compiled(source, meter)?;
            let regex = pattern.regex().or_else(|why| fail(format!("Illegal regex: {why}")))?;
            let limit = strings::limit(limit).ok_or(Halt::NoOverload)?;
            let mut found = regex.find_iter(text).take(limit).map(|found| Val::from(found.as_str().to_owned()));
            match name {
                "find" => found.next().unwrap_or(Val::text("")),
                _ => Val::list(found.map(|found| meter.toil(10).map(|()| found)).collect::<Result<_, _>>()?),
            }
        }
        ("optional.none", []) => Val::Optional(None),
        ("optional.of", [value]) => Val::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Val::optional((!value.is_zero()).then(|| value.clone())),
        ("hasValue", [Val::Optional(value)]) => Val::Bool(value.is_some()),
        ("value", [Val::Optional(value)]) => {
            return value.as_deref().cloned().map_or_else(|| fail("optional.none() dereference"), Ok);
        }
        ("format", [Val::Text(template), list]) if list.is_list() => return formatting::format(template, list, meter),
        (_, [value]) if is_conversion(name) => return convert(name, value),
        (_, [list, ..]) if list.is_list() => return lists::call(call, args, meter),
        _ => {
            let modules = [strings::call, quantity::call, time::call, networks::call, versions::call];
            let outcome = modules.into_iter().find_map(|module| module(name, args));
            return outcome.or_else(|| authorizer::call(name, args, authorize)).unwrap_or(Err(Halt::NoOverload));
        }
    })
}

/// Takes the call's cost before it runs, and refuses one that would build a huge string.
fn charge(name: &str, args: &[Val<'_>], meter: &mut Meter) -> Result<(), Halt> {
    let size = |index: usize| args.get(index).and_then(Val::length).unwrap_or(1) as u64;
    let growth = match (name, args) {
        ("replace", [Val::Text(text), Val::Text(old), ..]) => text.matches(&**old).count() as u64 * size(2),
        ("join" | "charAt", _) => size(0),
        ("split", [Val::Text(text), Val::Text(separator), ..]) => text.matches(&**separator).count() as u64 * 10,
        ("add" | "sub", _) => 100,
        ("size", [Val::Text(text)]) => text.len() as u64 / 100,
        ("int" | "uint" | "double" | "duration" | "timestamp" | "optional.unwrap" | "unwrapOpt", _) => size(0),
        _ => 0,
    };
    meter.toil(usize::try_from(growth).unwrap_or(usize::MAX))?;
    meter.spend(match (name, args.first()) {
        ("matches" | "find" | "findAll", _) => matching(size(0), size(1)),
        ("contains", _) => traversal(size(0)).saturating_mul(traversal(size(1))),
        ("startsWith" | "endsWith", _) => traversal(size(1)),
        ("replace" | "split", _) => scaled(size(0), 0.2),
        ("sets.contains" | "sets.intersects", _) => 1 + size(0) * size(1),
        ("sets.equivalent", _) => 1 + 2 * size(0) * size(1),
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", Some(list)) if list.is_list() => size(0),
        ("check", _) => AUTHORIZATION,
        ("fieldSelector" | "labelSelector", _) => selecting(size(1)),
        ("size" | "type" | "dyn" | "string" | "optional.of" | "charAt", _) => 1,
        (_, Some(Val::Text(_))) => traversal(size(0)),
        _ => 1,
    })
}

fn compiled(source: &str, meter: &mut Meter) -> Result<Arc<Pattern>, Halt> {
    const MAX_KEPT: usize = 128;
    static KEPT: LazyLock<Mutex<HashMap<String, Arc<Pattern>>>> = LazyLock::new(Mutex::default);
    let mut kept = KEPT.lock();
    if let Some(pattern) = kept.get(source) {
        return Ok(Arc::clone(pattern));
    }
    // Patterns can come from the object, and each new one has to be compiled.
    meter.toil(2000 + source.len() * 20)?;
    if kept.len() >= MAX_KEPT {
        kept.clear();
    }
    Ok(Arc::clone(kept.entry(source.to_owned()).or_insert(Pattern::new(source).into())))
}
