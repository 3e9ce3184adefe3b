//! JSON values as Go's `fmt` prints them, which the real error messages quote.

use std::fmt::Write;

use crate::crd::deeper;
use crate::value::{Number, Value};

/// Text as Go's `%q` prints it.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        escape(c, '"', &mut quoted);
    }
    quoted.push('"');
    quoted
}

/// One character as it stands between Go's `quote`s.
pub(crate) fn escape(c: char, quote: char, out: &mut String) {
    let _ = match c {
        '\\' => write!(out, "\\\\"),
        _ if c == quote => write!(out, "\\{c}"),
        '\x07'..='\r' => write!(out, "\\{}", ['a', 'b', 't', 'n', 'v', 'f', 'r'][c as usize - 7]),
        '\0'..='\x1f' | '\x7f' => write!(out, "\\x{:02x}", c as u32),
        '\u{80}'..='\u{a0}'
        | '\u{ad}'
        | '\u{2000}'..='\u{200f}'
        | '\u{2028}'..='\u{202f}'
        | '\u{3000}'
        | '\u{feff}' => {
            write!(out, "\\u{:04x}", c as u32)
        }
        _ => write!(out, "{c}"),
    };
}

/// `%v`.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => plain_number(number),
        Value::String(text) => text.into(),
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
    number.as_f64().filter(|_| !number.is_i64()).map_or_else(|| number.to_string(), float)
}

/// `%g`: `1.5`, `1e+06`, `1e-05`.
pub fn float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => number.to_string(),
    }
}

/// `%s`, which complains about whatever is not text.
pub(crate) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.into(),
        Value::Null => "%!s(<nil>)".to_owned(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(as_text), " ")),
        Value::Object(members) => {
            format!("map[{}]", joined(members.iter().map(|(name, member)| format!("{name}:{}", as_text(member))), " "))
        }
        _ => format!("%!s({}={})", type_name(value), plain(value)),
    }
}

/// `%#v`.
pub fn literal(value: &Value) -> String {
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
    deeper(|| parts.collect::<Vec<_>>().join(separator))
}
