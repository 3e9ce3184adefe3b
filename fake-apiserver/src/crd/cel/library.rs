//! CEL's functions. The conversions and the commonest functions are here, for the sake of the real server's errors and
//! of speed. The rest go to the `cel` and `kube-cel` crates.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, Expr, IdedExpr};
use cel::objects::OptionalValue;
use cel::{Context, ExecutionError};
use chrono::{DateTime, FixedOffset, SecondsFormat};
use kube_cel::KubeCelExt;
use parking_lot::Mutex;

use super::estimate::{matching, scaled, traversal};
use super::evaluator::Meter;
use super::operators::contains;
use super::strings;
use super::value::{Halt, Outcome, Val, fail};
use crate::crd::pattern::Pattern;
use crate::crd::{deeper, format, show};
use crate::rules::quote;

pub(super) fn call<'a>(name: &str, is_method: bool, args: &[Val<'a>], meter: &mut Meter) -> Outcome<'a> {
    charge(name, args, meter)?;
    if let Some(outcome) = strings::call(name, args) {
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
            let regex = pattern.regex().or_else(fail)?;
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
            Val::optional((!export(value, meter)?.is_zero()).then(|| value.clone()))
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
            let Some(offset) =
                (if ["UTC", ""].contains(&&**zone) { "+00:00" } else { zone }).parse::<FixedOffset>().ok()
            else {
                return fail(format!("not implemented in fake-apiserver: the named time zone {}", quote(zone)));
            };
            return delegate(name, true, vec![cel::Value::Timestamp(time.with_timezone(&offset))], meter);
        }
        _ => {
            let exported = args.iter().map(|arg| export(arg, meter)).collect::<Result<_, _>>()?;
            return delegate(name, is_method || name == "sign", exported, meter)
                .map_err(|error| reword(name, args, error));
        }
    })
}

/// Takes the call's cost before it runs, and refuses one that would build a huge string.
fn charge(name: &str, args: &[Val<'_>], meter: &mut Meter) -> Result<(), Halt> {
    let size = |index: usize| args.get(index).and_then(Val::length).unwrap_or(1) as u64;
    let growth = match (name, args) {
        ("replace", [Val::Text(text), Val::Text(old), ..]) => text.matches(&**old).count() as u64 * size(2),
        ("join", _) => size(0) * size(1),
        ("split", [Val::Text(text), Val::Text(separator), ..]) => text.matches(&**separator).count() as u64 * 10,
        // A precision, as in `%.9f`, is a length.
        ("format", [Val::Text(text), _]) => {
            let digits =
                text.split("%.").skip(1).filter_map(|rest| rest.split(|next: char| !next.is_ascii_digit()).next());
            digits
                .filter(|digits| !digits.is_empty())
                .fold(0, |all: u64, digits| all.saturating_add(digits.parse().unwrap_or(u64::MAX)))
        }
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
        Val::Double(number) => show::float(*number),
        Val::Text(text) => text.to_string(),
        Val::Bytes(bytes) => String::from_utf8(bytes.to_vec()).ok()?,
        Val::Duration(span) => format!("{}s", span.as_seconds_f64()),
        Val::Timestamp(time) => time.to_rfc3339_opts(SecondsFormat::AutoSi, true),
        _ => return None,
    })
}

fn convert<'a>(to: &str, value: &Val<'a>) -> Outcome<'a> {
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
        ("string", ..) => display(value).map(Val::from),
        ("int", _, Some(whole)) => return whole.try_into().map(Val::Int).or_else(|_| fail("integer overflow")),
        ("uint", _, Some(whole)) => {
            return whole.try_into().map(Val::UInt).or_else(|_| fail("unsigned integer overflow"));
        }
        ("double", _, Some(whole)) => Some(Val::Double(whole as f64)),
        ("int", Val::Timestamp(time), _) => Some(Val::Int(time.timestamp())),
        ("int", Val::Duration(span), _) => span.num_nanoseconds().map(Val::Int),
        ("timestamp", Val::Int(seconds), _) => {
            DateTime::from_timestamp(*seconds, 0).map(|time| Val::Timestamp(time.fixed_offset()))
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

/// The real server's words for the errors that rules commonly meet.
fn reword(name: &str, args: &[Val<'_>], error: Halt) -> Halt {
    if name == "asInteger" && matches!(error, Halt::Error(_)) {
        return Halt::Error("cannot convert value to integer".to_owned());
    }
    let (Halt::Error(_), Some(Val::Text(text))) = (&error, args.first()) else { return error };
    let (quoted, during) = (quote(text), "parse error during conversion from string");
    let is_outside = |index: &i64| !(0..=text.chars().count() as i64).contains(index);
    let outside =
        args.iter().find_map(|arg| if let Val::Int(index) = arg { Some(*index).filter(is_outside) } else { None });
    Halt::Error(match (name, outside) {
        (_, Some(index)) => format!("index out of range: {index}"),
        ("ip", _) if !text.contains(['.', ':']) => {
            format!("IP Address {quoted} {during}: ParseAddr({quoted}): unable to parse IP")
        }
        ("cidr", _) if !text.contains('/') => {
            format!("network address {during}: network address {during}: netip.ParsePrefix({quoted}): no '/'")
        }
        ("semver", _) if !text.is_empty() && text.matches('.').count() < 2 => {
            "No Major.Minor.Patch elements found".to_owned()
        }
        _ => return error,
    })
}

fn delegate<'a>(name: &str, is_method: bool, args: Vec<cel::Value>, meter: &mut Meter) -> Outcome<'a> {
    static FUNCTIONS: LazyLock<Context<'static>> = LazyLock::new(|| Context::default().with_all());
    meter.toil(20)?;
    let run = || {
        let (mut scope, mut names) = (FUNCTIONS.new_inner_scope(), Vec::new());
        for (index, arg) in args.into_iter().enumerate() {
            scope.add_variable_from_value(index.to_string(), arg);
            names.push(IdedExpr { id: 0, expr: Expr::Ident(index.to_string()) });
        }
        let target = (is_method && !names.is_empty()).then(|| names.remove(0).into());
        scope.resolve(&IdedExpr {
            id: 0,
            expr: Expr::Call(CallExpr { func_name: name.to_owned(), target, args: names }),
        })
    };
    match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(value)) => Ok(import(value)),
        Ok(Err(ExecutionError::FunctionError { message, .. })) => fail(message),
        Ok(Err(_)) => Err(Halt::NoOverload),
        Err(_) => fail(format!("not implemented in fake-apiserver: {name} of these arguments")),
    }
}

/// The crates recurse over values freely, so they get none deeper than this.
const MAX_EXPORTED_DEPTH: usize = 32;

fn export(value: &Val<'_>, meter: &mut Meter) -> Result<cel::Value, Halt> {
    export_within(value, MAX_EXPORTED_DEPTH, meter)
}

fn export_within(value: &Val<'_>, depth: usize, meter: &mut Meter) -> Result<cel::Value, Halt> {
    meter.toil(5 + value.length().unwrap_or(0) / 4)?;
    let Some(depth) = depth.checked_sub(1) else {
        return fail(format!(
            "not implemented in fake-apiserver: a function of a value over {MAX_EXPORTED_DEPTH} levels deep"
        ));
    };
    let mut inner = |value: &Val<'_>| deeper(|| export_within(value, depth, meter));
    Ok(match value {
        Val::Null => cel::Value::Null,
        Val::Bool(flag) => cel::Value::Bool(*flag),
        Val::Int(number) => cel::Value::Int(*number),
        Val::UInt(number) => cel::Value::UInt(*number),
        Val::Double(number) => cel::Value::Float(*number),
        Val::Text(text) | Val::Type(text) | Val::Url(text) | Val::Format(text) => (&**text).into(),
        Val::Bytes(bytes) => bytes.to_vec().into(),
        Val::Duration(span) => cel::Value::Duration(*span),
        Val::Timestamp(time) => cel::Value::Timestamp(time.to_utc().fixed_offset()),
        Val::Optional(None) => cel::Value::Opaque(Arc::new(OptionalValue::none())),
        Val::Optional(Some(value)) => cel::Value::Opaque(Arc::new(OptionalValue::of(inner(value)?))),
        Val::List(_) | Val::Array(..) => value.items().map(|item| inner(&item?)).collect::<Result<Vec<_>, _>>()?.into(),
        Val::Map(_) | Val::Object(..) => {
            let entries = value
                .entries()
                .map(|(key, value)| Ok((inner(&key)?.try_into().or(Err(Halt::NoOverload))?, inner(&value?)?)));
            entries.collect::<Result<HashMap<cel::objects::Key, _>, _>>()?.into()
        }
        Val::Opaque(value) => value.clone(),
    })
}

fn import<'a>(value: cel::Value) -> Val<'a> {
    match &value {
        cel::Value::Null | cel::Value::Function(..) => Val::Null,
        cel::Value::Bool(flag) => Val::Bool(*flag),
        cel::Value::Int(number) => Val::Int(*number),
        cel::Value::UInt(number) => Val::UInt(*number),
        cel::Value::Float(number) => Val::Double(*number),
        cel::Value::String(text) => text.to_string().into(),
        cel::Value::Bytes(bytes) => Val::Bytes(bytes.as_slice().into()),
        cel::Value::Duration(span) => Val::Duration(*span),
        cel::Value::Timestamp(time) => Val::Timestamp(*time),
        cel::Value::List(items) => Val::list(items.iter().cloned().map(import).collect()),
        cel::Value::Map(map) => {
            let entries =
                map.map.iter().filter_map(|(key, value)| Some((import(key.into()).to_key()?, import(value.clone()))));
            Val::Map(std::rc::Rc::new(entries.collect()))
        }
        cel::Value::Opaque(opaque) => match opaque.downcast_ref::<OptionalValue>() {
            Some(optional) => Val::optional(optional.value().cloned().map(import)),
            None => Val::Opaque(value),
        },
    }
}
