//! Calling the functions of the `cel` and `kube-cel` crates, and giving their errors the real server's words.
//!
//! The real server quotes a failed function's error in its refusal, and is stricter about addresses than `kube-cel`.

use std::collections::HashMap;
use std::net::Ipv6Addr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, Expr, IdedExpr};
use cel::objects::OptionalValue;
use cel::{Context, ExecutionError};
use kube_cel::KubeCelExt;

use super::evaluator::Meter;
use super::value::{Halt, Outcome, Val, fail};
use crate::crd::deeper;
use crate::rules::quote;

const DURING: &str = "parse error during conversion from string";

pub(super) fn call<'a>(name: &str, is_method: bool, args: &[Val<'a>], meter: &mut Meter) -> Outcome<'a> {
    match (name, args) {
        // The crate takes a prefix length such as `08`.
        ("isCIDR", [Val::Text(text)]) if network_complaint(text).is_some() => return Ok(Val::Bool(false)),
        ("cidr" | "containsCIDR", [.., Val::Text(text)]) => network_complaint(text).map_or(Ok(()), fail)?,
        _ => {}
    }
    let exported = args.iter().map(|arg| export(arg, meter)).collect::<Result<_, _>>()?;
    delegate(name, is_method, exported, meter).map_err(|error| reword(name, args, error))
}

fn reword(name: &str, args: &[Val<'_>], error: Halt) -> Halt {
    let (Halt::Error(_), Some(Val::Text(text))) = (&error, args.first()) else {
        return if name == "containsIP" { Halt::NoOverload } else { error };
    };
    let is_outside = |index: &i64| !(0..=text.chars().count() as i64).contains(index);
    let outside =
        args.iter().find_map(|arg| if let Val::Int(index) = arg { Some(*index).filter(is_outside) } else { None });
    let quoted = quote(text);
    Halt::Error(match (name, outside) {
        (_, Some(index)) => format!("index out of range: {index}"),
        ("ip" | "ip.isCanonical", _) => match address_complaint(text) {
            Some(why) => format!("IP Address {quoted} {DURING}: {why}"),
            None if is_mapped(text) => format!("IPv4-mapped IPv6 address {quoted} is not allowed"),
            None if text.contains('%') => format!("IP address {quoted} with zone value is not allowed"),
            None => return error,
        },
        ("semver", _) if !text.is_empty() && text.matches('.').count() < 2 => {
            "No Major.Minor.Patch elements found".to_owned()
        }
        _ => return error,
    })
}

fn is_mapped(address: &str) -> bool {
    address.parse::<Ipv6Addr>().is_ok_and(|address| address.to_ipv4_mapped().is_some())
}

/// Why a text with no colon is no address.
fn address_complaint(text: &str) -> Option<String> {
    let complain = |why: &str| Some(format!("ParseAddr({}): {why}", quote(text)));
    if text.contains(':') {
        return None;
    } else if !text.contains('.') {
        return complain("unable to parse IP");
    }
    let mut rest = text;
    for field in 0..4 {
        let at = |rest| format!("(at {})", quote(rest));
        let before = rest;
        rest = if field == 0 { rest } else { rest.strip_prefix('.').unwrap_or(rest) };
        let (digits, after) = rest.split_at(rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len()));
        if before.is_empty() {
            return complain("IPv4 address too short");
        } else if digits.len() > 1 && digits.starts_with('0') {
            return complain("IPv4 field has octet with leading zero");
        } else if !digits.is_empty() && digits.parse::<u8>().is_err() {
            return complain("IPv4 field has value >255");
        } else if !after.is_empty() && !after.starts_with('.') {
            return complain(&format!("unexpected character {}", at(after)));
        } else if digits.is_empty() {
            let place = if after.is_empty() { before } else { after };
            return complain(&format!("IPv4 field must have at least one digit {}", at(place)));
        }
        rest = after;
    }
    if rest.is_empty() { None } else { complain("IPv4 address too long") }
}

fn network_complaint(text: &str) -> Option<String> {
    let (outer, quoted) = (format!("network address {DURING}"), quote(text));
    let complain = |why: &str| Some(format!("{outer}: {outer}: netip.ParsePrefix({quoted}): {why}"));
    let Some((address, length)) = text.rsplit_once('/') else { return complain("no '/'") };
    if let Some(why) = address_complaint(address) {
        return complain(&why);
    }
    match length.parse::<u64>().ok().filter(|bits| bits.to_string() == length) {
        None => complain(&format!("bad bits after slash: {}", quote(length))),
        Some(bits) if bits > if address.contains(':') { 128 } else { 32 } => complain("prefix length out of range"),
        _ => is_mapped(address).then(|| format!("{outer}: IPv4-mapped IPv6 address {quoted} is not allowed")),
    }
}

pub(super) fn delegate<'a>(name: &str, is_method: bool, args: Vec<cel::Value>, meter: &mut Meter) -> Outcome<'a> {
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
        Val::Quantity(amount) => amount.exact.to_string().into(),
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
