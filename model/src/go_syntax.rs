//! JSON values as Go's `fmt` prints them, which the real error messages quote.

use std::fmt::Write;
use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

use itertools::Itertools;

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

/// Reads an integer, or gives the words in which this function of `strconv` refuses it.
pub fn parse_int<T: FromStr<Err = ParseIntError>>(function: &str, text: &str) -> Result<T, String> {
    text.parse().map_err(|error: ParseIntError| {
        let overflows = matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow);
        let why = if overflows { "value out of range" } else { "invalid syntax" };
        format!("strconv.{function}: parsing {}: {why}", quote(text))
    })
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
pub fn float(float: impl std::fmt::LowerExp + std::fmt::Display) -> String {
    let scientific = format!("{float:e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>().unwrap_or(0))) {
        Some((_, -4..6)) => float.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None if scientific == "inf" => "+Inf".to_owned(),
        None => scientific.replace("inf", "Inf"),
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

pub(crate) fn joined(mut parts: impl Iterator<Item = String>, separator: &str) -> String {
    deeper(|| parts.join(separator))
}
