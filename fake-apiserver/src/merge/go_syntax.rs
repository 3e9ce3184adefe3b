//! JSON values as Go's `fmt` prints them, which the real error messages quote.

use serde_json::{Number, Value};

use crate::rules::quote;

/// `%v`.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => plain_number(number),
        Value::String(text) => text.clone(),
        Value::Array(items) => plain_list(items),
        Value::Object(members) => {
            format!("map[{}]", joined(members.iter().map(|(name, member)| format!("{name}:{}", plain(member))), " "))
        }
    }
}

pub(super) fn plain_list(items: &[Value]) -> String {
    format!("[{}]", joined(items.iter().map(plain), " "))
}

pub(super) fn plain_number(number: &Number) -> String {
    let Some(float) = number.as_f64().filter(|_| !number.is_i64()) else { return number.to_string() };
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => float.to_string(),
    }
}

/// `%s`, which complains about whatever is not text.
pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "%!s(<nil>)".to_owned(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(as_text), " ")),
        Value::Object(members) => {
            format!("map[{}]", joined(members.iter().map(|(name, member)| format!("{name}:{}", as_text(member))), " "))
        }
        _ => format!("%!s({}={})", type_name(value), plain(value)),
    }
}

/// `%#v`.
pub(super) fn literal(value: &Value) -> String {
    match value {
        Value::Null => "interface {}(nil)".to_owned(),
        Value::String(text) => quote(text),
        Value::Array(items) => format!("{}{{{}}}", type_name(value), joined(items.iter().map(literal), ", ")),
        Value::Object(members) => {
            let members = members.iter().map(|(name, member)| format!("{}:{}", quote(name), literal(member)));
            format!("{}{{{}}}", type_name(value), joined(members, ", "))
        }
        _ => plain(value),
    }
}

/// `%T`.
pub(crate) fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "<nil>",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_i64() => "int64",
        Value::Number(_) => "float64",
        Value::String(_) => "string",
        Value::Array(_) => "[]interface {}",
        Value::Object(_) => "map[string]interface {}",
    }
}

pub(super) fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
