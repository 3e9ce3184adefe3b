//! CEL's binary operators, with Kubernetes' meaning for lists of type `set` and `map`.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use reapply_model::value::Value;

use super::conversions::timestamp;
use super::evaluator::Meter;
use super::prices::traversal;
use super::value::{Halt, Outcome, Val, fail};
use crate::crd::deeper;
use crate::crd::prior::key_of;
use crate::crd::schema::{ListType, Schema};

pub(super) fn binary<'a>(name: &str, left: &Val<'a>, right: &Val<'a>, meter: &mut Meter) -> Outcome<'a> {
    let [left_size, right_size] = [left, right].map(|operand| operand.length().unwrap_or(1) as u64);
    meter.spend(match (name, left) {
        ("_+_", Val::Text(_) | Val::Bytes(_)) => traversal(left_size + right_size),
        ("@in", _) if right.is_list() => right_size,
        ("_==_" | "_!=_", _) | (_, Val::Text(_) | Val::Bytes(_)) if name != "@in" => {
            traversal(left_size.min(right_size))
        }
        _ => 1,
    })?;
    if !has_operator(left, name) && !left.takes_any_call() {
        return fail(format!("no such overload: {name}"));
    }
    Ok(Val::Bool(match name {
        "_==_" => equal(left, right, meter)?,
        "_!=_" => !equal(left, right, meter)?,
        "_<_" => compare(left, right)?.is_lt(),
        "_<=_" => compare(left, right)?.is_le(),
        "_>_" => compare(left, right)?.is_gt(),
        "_>=_" => compare(left, right)?.is_ge(),
        "@in" if right.is_list() => contains(right, left, meter)?,
        "@in" if right.is_map() => right.lookup(left).is_some(),
        "_+_" if left.is_list() && right.is_list() => return concatenate(left, right, meter),
        _ => return arithmetic(name, left, right),
    }))
}

/// Whether a value of this type can stand on the left of the operator.
fn has_operator(left: &Val<'_>, name: &str) -> bool {
    match left {
        _ if matches!(name, "_==_" | "_!=_" | "@in") => true,
        Val::Int(_) | Val::UInt(_) => true,
        Val::Double(_) => name != "_%_",
        Val::Bool(_) => name.contains(['<', '>']),
        Val::Bytes(_) => name.contains(['<', '>', '+']),
        _ => left.is_list() && name == "_+_",
    }
}

pub(super) fn contains<'a>(list: &Val<'a>, wanted: &Val<'a>, meter: &mut Meter) -> Result<bool, Halt> {
    for item in list.items() {
        if equal(&item?, wanted, meter)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn compare(left: &Val<'_>, right: &Val<'_>) -> Result<Ordering, Halt> {
    let integer = |value: &Val<'_>| match value {
        Val::Int(number) => Some(i128::from(*number)),
        Val::UInt(number) => Some(i128::from(*number)),
        _ => None,
    };
    let real = |value: &Val<'_>| {
        if let Val::Double(number) = value { Some(*number) } else { integer(value).map(|number| number as f64) }
    };
    Ok(match (left, right) {
        (Val::Bool(left), Val::Bool(right)) => left.cmp(right),
        (Val::Text(left), Val::Text(right)) => str::cmp(left, right),
        (Val::Bytes(left), Val::Bytes(right)) => left.cmp(right),
        (Val::Duration(left), Val::Duration(right)) => left.cmp(right),
        (Val::Timestamp(left), Val::Timestamp(right)) => left.cmp(right),
        _ => match (integer(left).zip(integer(right)), real(left).zip(real(right))) {
            (Some((left, right)), _) => left.cmp(&right),
            (_, Some((left, right))) => {
                return left.partial_cmp(&right).map_or(fail("NaN values cannot be ordered"), Ok);
            }
            _ => return Err(Halt::NoOverload),
        },
    })
}

pub(super) fn equal<'a>(left: &Val<'a>, right: &Val<'a>, meter: &mut Meter) -> Result<bool, Halt> {
    meter.toil(1 + left.length().unwrap_or(0) / 1000)?;
    if left.length() != right.length() {
        return Ok(false);
    }
    let mut all_equal = |pairs: &mut dyn Iterator<Item = Option<(Outcome<'a>, Outcome<'a>)>>| {
        for pair in pairs {
            let Some((left, right)) = pair else { return Ok(false) };
            if !deeper(|| equal(&left?, &right?, meter))? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    match (left, right) {
        (Val::Null, Val::Null) | (Val::Optional(None), Val::Optional(None)) => Ok(true),
        (Val::Optional(Some(left)), Val::Optional(Some(right))) => deeper(|| equal(left, right, meter)),
        (Val::Type(left), Val::Type(right))
        | (Val::Url(left), Val::Url(right))
        | (Val::Format(left), Val::Format(right)) => Ok(**left == **right),
        (Val::Quantity(left), Val::Quantity(right)) => Ok(left.exact == right.exact),
        (Val::Address(left), Val::Address(right)) => Ok(left == right),
        (Val::Network(left, one), Val::Network(right, other)) => Ok((left, one) == (right, other)),
        (Val::Version(left), Val::Version(right)) => Ok(left == right),
        // Fields that rules cannot see count too.
        (Val::Object(left, schema), Val::Object(right, _)) => all_equal(&mut left.iter().map(|(key, one)| {
            let other = right.get(key)?;
            match schema.member(key).filter(|schema| key != "metadata" && !schema.kind.is_empty()) {
                Some(schema) => Some((Val::of(one, schema), Val::of(other, schema))),
                None => (one == other).then_some((Ok(Val::Null), Ok(Val::Null))),
            }
        })),
        (Val::Array(items, Schema { list_type: ListType::Map(keys), items: Some(schema), .. }), _)
            if right.is_list() =>
        {
            let by_key: HashMap<_, _> = items.iter().map(|item| (key_of(item, keys), item)).collect();
            let outcome = all_equal(&mut right.items().map(|other| {
                let item = by_key.get(&identity(other.as_ref().ok()?, keys))?;
                Some((Val::of(item, schema), other))
            }));
            meter.toil(items.len() * 10).and(outcome)
        }
        (Val::Array(items, Schema { list_type: ListType::Set, .. }), _) if right.is_list() => {
            meter.toil(items.len() * 5)?;
            let scalars: HashSet<_> = left.items().filter_map(|item| item.ok()?.to_key()).collect();
            right.items().try_fold(true, |all, item| {
                let item = item?;
                Ok(all
                    && item.to_key().map_or_else(|| contains(left, &item, meter), |key| Ok(scalars.contains(&key)))?)
            })
        }
        _ if left.is_list() && right.is_list() => all_equal(&mut left.items().zip(right.items()).map(Some)),
        _ if left.is_map() && right.is_map() => {
            all_equal(&mut left.entries().map(|(key, value)| Some((value, right.lookup(&key)?))))
        }
        _ => Ok(compare(left, right).is_ok_and(Ordering::is_eq)),
    }
}

/// The keys of an item of a list of type `map`.
fn identity(item: &Val<'_>, keys: &[String]) -> Vec<Option<Value>> {
    keys.iter().map(|key| if let Val::Object(members, _) = item { members.get(key).cloned() } else { None }).collect()
}

/// Adding to a set gives the union, and adding to a list of type `map` replaces the items that have the same keys.
fn concatenate<'a>(left: &Val<'a>, right: &Val<'a>, meter: &mut Meter) -> Outcome<'a> {
    meter.toil(4 * (left.length().unwrap_or(0) + right.length().unwrap_or(0)))?;
    let mut items = left.items().collect::<Result<Vec<_>, _>>()?;
    let added = right.items().collect::<Result<Vec<_>, _>>()?;
    match left {
        Val::Array(_, Schema { list_type: ListType::Set, .. }) => {
            let mut scalars: HashSet<_> = items.iter().filter_map(Val::to_key).collect();
            for item in added {
                if item
                    .to_key()
                    .map_or_else(|| contains(left, &item, meter).map(|held| !held), |key| Ok(scalars.insert(key)))?
                {
                    items.push(item);
                }
            }
        }
        Val::Array(_, Schema { list_type: ListType::Map(keys), .. }) => {
            let places: HashMap<_, _> = items.iter().map(|item| identity(item, keys)).zip(0..).collect();
            for item in added {
                match places.get(&identity(&item, keys)).and_then(|place: &usize| items.get_mut(*place)) {
                    Some(place) => *place = item,
                    None => items.push(item),
                }
            }
        }
        _ => items.extend(added),
    }
    Ok(Val::list(items))
}

pub(super) fn arithmetic<'a>(name: &str, left: &Val<'a>, right: &Val<'a>) -> Outcome<'a> {
    let integer = |left: i128, right: i128| match (name, right) {
        ("_/_", 0) => fail("division by zero"),
        ("_%_", 0) => fail("modulus by zero"),
        ("_+_", _) => Ok(left + right),
        ("_-_", _) => Ok(left - right),
        ("_*_", _) => Ok(left.saturating_mul(right)),
        ("_/_", _) => Ok(left / right),
        ("_%_", -1) if left == i128::from(i64::MIN) => fail("integer overflow"),
        ("_%_", _) => Ok(left % right),
        _ => Err(Halt::NoOverload),
    };
    let duration = |span: Option<chrono::TimeDelta>| {
        span.filter(|span| span.num_nanoseconds().is_some())
            .map(Val::Duration)
            .map_or_else(|| fail("integer overflow"), Ok)
    };
    match (left, name, right) {
        (Val::Int(left), _, Val::Int(right)) => {
            integer((*left).into(), (*right).into())?.try_into().map(Val::Int).or_else(|_| fail("integer overflow"))
        }
        (Val::UInt(left), _, Val::UInt(right)) => integer((*left).into(), (*right).into())?
            .try_into()
            .map(Val::UInt)
            .or_else(|_| fail("unsigned integer overflow")),
        (Val::Double(left), "_+_", Val::Double(right)) => Ok(Val::Double(left + right)),
        (Val::Double(left), "_-_", Val::Double(right)) => Ok(Val::Double(left - right)),
        (Val::Double(left), "_*_", Val::Double(right)) => Ok(Val::Double(left * right)),
        (Val::Double(left), "_/_", Val::Double(right)) => Ok(Val::Double(left / right)),
        (Val::Text(left), "_+_", Val::Text(right)) => Ok([&**left, &**right].concat().into()),
        (Val::Bytes(left), "_+_", Val::Bytes(right)) => Ok(Val::Bytes([&**left, &**right].concat().into())),
        (Val::Duration(left), "_+_", Val::Duration(right)) => duration(left.checked_add(right)),
        (Val::Duration(left), "_-_", Val::Duration(right)) => duration(left.checked_sub(right)),
        (Val::Timestamp(left), "_-_", Val::Timestamp(right)) => duration(Some(*left - *right)),
        (Val::Timestamp(time), "_-_", Val::Duration(span)) => timestamp(time.checked_sub_signed(*span)),
        (Val::Timestamp(time), "_+_", Val::Duration(span)) | (Val::Duration(span), "_+_", Val::Timestamp(time)) => {
            timestamp(time.checked_add_signed(*span))
        }
        _ => Err(Halt::NoOverload),
    }
}
