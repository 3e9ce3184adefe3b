//! CEL's functions. The conversions and the commonest functions are here, for the sake of the real server's errors and
//! of speed. The rest go to the `cel` and `kube-cel` crates.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, Datelike, FixedOffset, SecondsFormat};
use parking_lot::Mutex;

use super::estimate::{matching, scaled, traversal};
use super::evaluator::Meter;
use super::operators::{binary, contains};
use super::value::{Halt, Outcome, Val, fail};
use super::{crates, formatting, quantity, strings};
use crate::crd::pattern::Pattern;
use crate::crd::{format, show};

pub(super) fn call<'a>(name: &str, is_method: bool, args: &[Val<'a>], meter: &mut Meter) -> Outcome<'a> {
    charge(name, args, meter)?;
    if let Some(outcome) = strings::call(name, args).or_else(|| quantity::call(name, args)) {
        return outcome;
    }
    Ok(match (name, args) {
        ("!_", [Val::Bool(flag)]) => Val::Bool(!flag),
        ("-_", [Val::Int(number)]) => {
            return number.checked_neg().map_or_else(|| fail("integer overflow"), |negated| Ok(Val::Int(negated)));
        }
        ("-_", [Val::Double(number)]) => Val::Double(-number),
        ("!_" | "-_", _) => return Err(Halt::NoOverload),
        ("size", [Val::Text(text)]) => Val::Int(text.chars().count() as i64),
        ("size", [value]) => Val::Int(value.length().ok_or(Halt::NoOverload)? as i64),
        ("type", [value]) => Val::Type(value.type_name()),
        ("contains", [Val::Text(text), Val::Text(part)]) => Val::Bool(text.contains(&**part)),
        ("startsWith", [Val::Text(text), Val::Text(part)]) => Val::Bool(text.starts_with(&**part)),
        ("endsWith", [Val::Text(text), Val::Text(part)]) => Val::Bool(text.ends_with(&**part)),
        ("matches" | "find" | "findAll", [Val::Text(text), Val::Text(source), limit @ ..]) => {
            let pattern = compiled(source, meter)?;
            let regex = pattern
                .regex()
                .or_else(|why| fail(if name == "matches" { why.clone() } else { format!("Illegal regex: {why}") }))?;
            let limit =
                if let [Val::Int(limit)] = limit { usize::try_from(*limit).unwrap_or(usize::MAX) } else { usize::MAX };
            let mut found = regex.find_iter(text).take(limit).map(|found| Val::from(found.as_str().to_owned()));
            match name {
                "matches" => Val::Bool(regex.is_match(text)),
                "find" => found.next().unwrap_or(Val::text("")),
                _ => Val::list(found.map(|found| meter.toil(10).map(|()| found)).collect::<Result<_, _>>()?),
            }
        }
        ("contains" | "startsWith" | "endsWith" | "matches" | "find" | "findAll", _) => return Err(Halt::NoOverload),
        ("optional.none", []) => Val::Optional(None),
        ("optional.of", [value]) => Val::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => {
            let is_zero = match value {
                Val::Null | Val::Bool(false) | Val::Int(0) | Val::UInt(0) | Val::Double(0.0) => true,
                Val::Duration(span) => span.is_zero(),
                _ => value.length() == Some(0),
            };
            Val::optional((!is_zero).then(|| value.clone()))
        }
        ("hasValue", [Val::Optional(value)]) => Val::Bool(value.is_some()),
        ("value", [Val::Optional(value)]) => {
            return value.as_deref().cloned().map_or_else(|| fail("optional.none() dereference"), Ok);
        }
        ("first", [list]) => Val::optional(list.item(0).transpose()?),
        ("last", [list]) => Val::optional(list.item(list.length().unwrap_or(0).saturating_sub(1)).transpose()?),
        ("optional.unwrap" | "unwrapOpt", [list]) => {
            let present = |item| if let Ok(Val::Optional(value)) = item { value.as_deref().cloned() } else { None };
            Val::list(list.items().filter_map(present).collect())
        }
        ("format", [Val::Text(template), list]) => return formatting::format(template, list, meter),
        // The crate's sum overflows unchecked, and takes no durations.
        ("sum", [list]) if list.is_list() => {
            let mut items = list.items();
            let first = items.next().unwrap_or(Ok(Val::Int(0)))?;
            return items.try_fold(first, |sum, item| binary("_+_", &sum, &item?, &mut Meter::default()));
        }
        ("min" | "max", [list]) if list.length() == Some(0) => return fail(format!("{name} called on empty list")),
        ("sets.contains" | "sets.equivalent" | "sets.intersects", [one, other]) => {
            let mut held = |holder, items: &Val<'a>| -> Result<Vec<bool>, Halt> {
                items.items().map(|item| contains(holder, &item?, meter)).collect()
            };
            Val::Bool(match name {
                "sets.intersects" => held(one, other)?.contains(&true),
                "sets.contains" => !held(one, other)?.contains(&false),
                _ => !held(one, other)?.contains(&false) && !held(other, one)?.contains(&false),
            })
        }
        ("dyn" | "bool" | "bytes" | "int" | "uint" | "double" | "string" | "duration" | "timestamp", [value])
            if !matches!(value, Val::Opaque(_)) || name == "dyn" =>
        {
            return convert(name, value);
        }
        (_, [Val::Timestamp(time), Val::Text(zone)]) => {
            let Some(local) = in_zone(time, zone) else { return fail(format!("unknown time zone {}", &**zone)) };
            return crates::delegate(name, true, vec![cel::Value::Timestamp(local)], meter);
        }
        _ => return crates::call(name, is_method, args, meter),
    })
}

/// Takes the call's cost before it runs, and refuses one that would build a huge string.
fn charge(name: &str, args: &[Val<'_>], meter: &mut Meter) -> Result<(), Halt> {
    let size = |index: usize| args.get(index).and_then(Val::length).unwrap_or(1) as u64;
    let growth = match (name, args) {
        ("replace", [Val::Text(text), Val::Text(old), ..]) => text.matches(&**old).count() as u64 * size(2),
        ("join", _) => size(0) * size(1),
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
        ("size" | "type" | "dyn" | "string" | "optional.of", _) => 1,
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

/// A scalar as `string()` spells it.
pub(super) fn display(value: &Val<'_>) -> Option<String> {
    Some(match value {
        Val::Bool(flag) => flag.to_string(),
        Val::Int(number) => number.to_string(),
        Val::UInt(number) => number.to_string(),
        Val::Double(number) if number.is_infinite() => if *number > 0.0 { "+Inf" } else { "-Inf" }.to_owned(),
        Val::Double(number) => show::float(*number),
        Val::Text(text) => text.to_string(),
        Val::Bytes(bytes) => String::from_utf8(bytes.to_vec()).ok()?,
        Val::Duration(span) => format!("{}s", span.as_seconds_f64()),
        Val::Timestamp(time) => time.to_rfc3339_opts(SecondsFormat::AutoSi, true),
        _ => return None,
    })
}

pub(super) fn convert<'a>(to: &str, value: &Val<'a>) -> Outcome<'a> {
    let name = match to {
        "duration" => "google.protobuf.Duration",
        "timestamp" => "google.protobuf.Timestamp",
        _ => to,
    };
    let whole = match value {
        Val::Int(number) => Some(i128::from(*number)),
        Val::UInt(number) => Some(i128::from(*number)),
        Val::Double(number) => Some(if number.is_nan() { i128::MAX } else { *number as i128 }),
        _ => None,
    };
    let converted = match (to, value, whole) {
        _ if to == "dyn" || *value.type_name() == *name => Some(value.clone()),
        ("string", Val::Bytes(bytes), _) if str::from_utf8(bytes).is_err() => {
            return fail("invalid UTF-8 in bytes, cannot convert to string");
        }
        ("uint", Val::Double(number), _) if *number < 0.0 => return fail("unsigned integer overflow"),
        ("string", ..) => display(value).map(Val::from),
        ("int", _, Some(whole)) => return whole.try_into().map(Val::Int).or_else(|_| fail("integer overflow")),
        ("uint", _, Some(whole)) => {
            return whole.try_into().map(Val::UInt).or_else(|_| fail("unsigned integer overflow"));
        }
        ("double", _, Some(whole)) => Some(Val::Double(whole as f64)),
        ("int", Val::Timestamp(time), _) => Some(Val::Int(time.timestamp())),
        ("int", Val::Duration(span), _) => span.num_nanoseconds().map(Val::Int),
        ("timestamp", Val::Int(seconds), _) => {
            let time = DateTime::from_timestamp(*seconds, 0).filter(|time| (1..=9999).contains(&time.year()));
            return time.map(|time| Val::Timestamp(time.fixed_offset())).map_or_else(|| fail("timestamp overflow"), Ok);
        }
        ("int", Val::Text(text), _) => text.parse().ok().map(Val::Int),
        ("uint", Val::Text(text), _) => text.parse().ok().map(Val::UInt),
        ("double", Val::Text(text), _) => text.parse().ok().map(Val::Double),
        ("bytes", Val::Text(text), _) => Some(Val::Bytes(text.as_bytes().into())),
        ("duration", Val::Text(text), _) => format::go_duration(text).map(Val::Duration),
        ("timestamp", Val::Text(text), _) => DateTime::parse_from_rfc3339(text).ok().map(Val::Timestamp),
        ("bool", Val::Text(text), _) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(Val::Bool(true)),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(Val::Bool(false)),
            _ => None,
        },
        _ => return Err(Halt::NoOverload),
    };
    converted.ok_or_else(|| Halt::Error(format!("type conversion error from '{}' to '{name}'", &*value.type_name())))
}

/// A zone is a name such as `Europe/Paris`, or an offset such as `-05:30`.
fn in_zone(time: &DateTime<FixedOffset>, zone: &str) -> Option<DateTime<FixedOffset>> {
    match zone {
        "" => Some(time.to_utc().fixed_offset()),
        _ if zone.contains(':') => zone.parse::<FixedOffset>().ok().map(|offset| time.with_timezone(&offset)),
        _ => Some(time.with_timezone(&FixedOffset::east_opt(crate::rules::zone::offset(zone, time.timestamp())?)?)),
    }
}
