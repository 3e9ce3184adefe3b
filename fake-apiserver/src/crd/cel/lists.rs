//! The functions of lists and sets.

use std::cmp::Ordering;

use chrono::TimeDelta;
use itertools::Itertools;

use super::evaluator::Meter;
use super::operators::{arithmetic, compare, contains, equal};
use super::syntax::Call;
use super::value::{Halt, Outcome, Val, fail};

/// The outcome of a call whose first argument is a list.
pub(super) fn call<'a>(call: &Call, args: &[Val<'a>], meter: &mut Meter) -> Outcome<'a> {
    let name = call.name.as_str();
    let Some((list, rest)) = args.split_first() else { return Err(Halt::NoOverload) };
    let length = list.length().unwrap_or(0);
    Ok(match (name, rest) {
        ("first", []) => Val::optional(list.item(0).transpose()?),
        ("last", []) => Val::optional(list.item(length.saturating_sub(1)).transpose()?),
        ("optional.unwrap" | "unwrapOpt", []) => {
            let held = |item: Outcome<'a>| match item {
                Ok(Val::Optional(value)) => value.as_deref().cloned().map(Ok),
                other => Some(other.and(Err(Halt::NoOverload))),
            };
            Val::list(list.items().filter_map(held).collect::<Result<_, _>>()?)
        }
        ("sum", []) => {
            let mut items = list.items();
            let first = items.next().unwrap_or_else(|| Ok(zero(call)))?;
            if !matches!(first, Val::Int(_) | Val::UInt(_) | Val::Double(_) | Val::Duration(_)) {
                return Err(Halt::NoOverload);
            }
            let add = |sum, item: Outcome<'a>| arithmetic("_+_", &sum, &item?).map_err(Halt::spelled_out);
            return items.try_fold(first, add);
        }
        ("isSorted", []) => {
            Val::Bool(ordered(list)?.is_sorted_by(|one, next| order(one, next) != Some(Ordering::Greater)))
        }
        ("min" | "max", []) => {
            let beaten = Some(if name == "min" { Ordering::Greater } else { Ordering::Less });
            let best =
                ordered(list)?.into_iter().reduce(|best, item| if order(&best, &item) == beaten { item } else { best });
            return best.map_or_else(|| fail(format!("{name} called on empty list")), Ok);
        }
        ("indexOf" | "lastIndexOf", [wanted]) => {
            for step in 0..length {
                let index = if name == "indexOf" { step } else { length - 1 - step };
                if equal(&list.item(index).ok_or(Halt::NoOverload)??, wanted, meter)? {
                    return Ok(Val::Int(index as i64));
                }
            }
            Val::Int(-1)
        }
        ("join", [] | [Val::Text(_)]) => {
            let text = |item: Outcome<'a>| if let Val::Text(text) = item? { Ok(text) } else { Err(Halt::NoOverload) };
            let parts = list.items().map(text).collect::<Result<Vec<_>, _>>()?;
            let separator = if let [Val::Text(separator)] = rest { separator } else { "" };
            let bytes = parts.iter().map(|part| part.len() + separator.len()).sum::<usize>();
            meter.spend(bytes as u64 / 5)?;
            parts.iter().map(|part| &**part).join(separator).into()
        }
        ("sets.contains" | "sets.equivalent" | "sets.intersects", [other]) if other.is_list() => {
            let mut held = |holder, items: &Val<'a>| -> Result<Vec<bool>, Halt> {
                items.items().map(|item| contains(holder, &item?, meter)).collect()
            };
            Val::Bool(match name {
                "sets.intersects" => held(list, other)?.contains(&true),
                "sets.contains" => !held(list, other)?.contains(&false),
                _ => !held(list, other)?.contains(&false) && !held(other, list)?.contains(&false),
            })
        }
        _ => return Err(Halt::NoOverload),
    })
}

/// The sum of no items, which has the type that the checker gave them.
fn zero<'a>(call: &Call) -> Val<'a> {
    match call.overloads().first().map(|overload| overload.result.name()) {
        Some("uint") => Val::UInt(0),
        Some("double") => Val::Double(0.0),
        Some("duration") => Val::Duration(TimeDelta::zero()),
        _ => Val::Int(0),
    }
}

/// The items, if each is of a type that has an order.
fn ordered<'a>(list: &Val<'a>) -> Result<Vec<Val<'a>>, Halt> {
    let items = list.items().collect::<Result<Vec<_>, _>>()?;
    if items.iter().any(|item| matches!(compare(item, item), Err(Halt::NoOverload))) {
        return Err(Halt::NoOverload);
    }
    Ok(items)
}

/// Two items that cannot be compared are passed over.
fn order(one: &Val<'_>, other: &Val<'_>) -> Option<Ordering> {
    compare(one, other).ok()
}
