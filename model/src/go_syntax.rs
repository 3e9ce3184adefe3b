//! JSON values as Go's `fmt` prints them, which the real error messages quote.

use serde_json::{Number, Value};

/// Text as Go's `%q` prints it.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\x07'..='\x0d' => quoted.extend(['\\', char::from(b"abtnvfr"[character as usize - 7])]),
            '\0'..='\x1f' | '\x7f' => quoted += &format!("\\x{:02x}", u32::from(character)),
            '\u{80}'..='\u{a0}' | '\u{ad}' | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{feff}' => {
                quoted += &format!("\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// `%v`.
pub(crate) fn plain(value: &Value) -> String {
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

pub(crate) fn plain_list(items: &[Value]) -> String {
    format!("[{}]", joined(items.iter().map(plain), " "))
}

pub(crate) fn plain_number(number: &Number) -> String {
    let Some(float) = number.as_f64().filter(|_| !number.is_i64()) else { return number.to_string() };
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => float.to_string(),
    }
}

/// `%s`, which complains about whatever is not text.
pub(crate) fn as_text(value: &Value) -> String {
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
pub(crate) fn literal(value: &Value) -> String {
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
pub fn type_name(value: &Value) -> &'static str {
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

pub(crate) fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
