//! `int(...)`, `string(...)` and the other conversions.

use chrono::{DateTime, Datelike};

use super::time;
use super::types::full_name;
use super::value::{Halt, Outcome, Text, Val, fail};
use crate::crd::{format, show};

pub(super) fn is_conversion(name: &str) -> bool {
    matches!(name, "dyn" | "type" | "bool" | "bytes" | "int" | "uint" | "double" | "string" | "duration" | "timestamp")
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
        Val::Duration(span) => format!("{}s", time::seconds(*span)),
        Val::Timestamp(time) => time::spell(time),
        Val::Address(address) => address.to_string(),
        Val::Network(address, length) => format!("{address}/{length}"),
        _ => return None,
    })
}

pub(super) fn convert<'a>(to: &str, value: &Val<'a>) -> Outcome<'a> {
    const TWO_TO_THE_63: f64 = 9_223_372_036_854_775_808.0;
    let name = full_name(to);
    let overflow =
        || Halt::Error(if to == "int" { "integer overflow" } else { "unsigned integer overflow" }.to_owned());
    let converted = match (to, value) {
        ("type", _) => Some(Val::Type(Text::Borrowed(value.type_name()))),
        _ if to == "dyn" || value.type_name() == name => Some(value.clone()),
        ("string", Val::Bytes(bytes)) if str::from_utf8(bytes).is_err() => {
            return fail("invalid UTF-8 in bytes, cannot convert to string");
        }
        ("string", _) => Some(display(value).ok_or(Halt::NoOverload)?.into()),
        ("int", Val::UInt(number)) => return i64::try_from(*number).map(Val::Int).map_err(|_| overflow()),
        ("uint", Val::Int(number)) => return u64::try_from(*number).map(Val::UInt).map_err(|_| overflow()),
        ("int", Val::Double(number)) if number.abs() < TWO_TO_THE_63 => Some(Val::Int(*number as i64)),
        ("uint", Val::Double(number)) if (0.0..2.0 * TWO_TO_THE_63).contains(number) => Some(Val::UInt(*number as u64)),
        ("int" | "uint", Val::Double(_)) => return Err(overflow()),
        ("double", Val::Int(number)) => Some(Val::Double(*number as f64)),
        ("double", Val::UInt(number)) => Some(Val::Double(*number as f64)),
        ("int", Val::Timestamp(time)) => Some(Val::Int(time.timestamp())),
        ("int", Val::Duration(span)) => span.num_nanoseconds().map(Val::Int),
        ("timestamp", Val::Int(seconds)) => {
            return timestamp(DateTime::from_timestamp(*seconds, 0).map(|time| time.fixed_offset()));
        }
        ("timestamp", Val::Text(text)) => time::parse(text).map(|time| timestamp(Some(time))).transpose()?,
        ("int", Val::Text(text)) => text.parse().ok().map(Val::Int),
        ("uint", Val::Text(text)) => text.parse().ok().filter(|_| !text.starts_with('+')).map(Val::UInt),
        ("double", Val::Text(text)) => double(text).map(Val::Double),
        ("bytes", Val::Text(text)) => Some(Val::Bytes(text.as_bytes().into())),
        ("duration", Val::Text(text)) => format::go_duration(text).map(Val::Duration),
        // It is declared, and never succeeds.
        ("duration", Val::Int(_)) => None,
        ("bool", Val::Text(text)) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(Val::Bool(true)),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(Val::Bool(false)),
            _ => None,
        },
        _ => return Err(Halt::NoOverload),
    };
    converted.ok_or_else(|| Halt::Error(format!("type conversion error from '{}' to '{name}'", value.type_name())))
}

/// A time, if it lies in the years that CEL has.
pub(super) fn timestamp<'a>(time: Option<time::Time>) -> Outcome<'a> {
    let time = time.filter(|time| (1..=9999).contains(&time.to_utc().year()));
    time.map_or_else(|| fail("timestamp overflow"), |time| Ok(Val::Timestamp(time)))
}

/// Go refuses a number that is too large, and a sign before `NaN`. It takes hexadecimal, such as `0x1.8p1`.
fn double(text: &str) -> Option<f64> {
    let plain = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    if let Some((digits, exponent)) = plain.strip_prefix("0x").and_then(|hex| hex.split_once('p')) {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digits = Some([whole, fraction].concat()).filter(|digits| !digits.starts_with('+'))?;
        let exponent = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(4 * fraction.len()).ok()?)?;
        let magnitude = u128::from_str_radix(&digits, 16).ok()? as f64 * 2_f64.powi(exponent);
        return Some(if text.starts_with('-') { -magnitude } else { magnitude }).filter(|number| number.is_finite());
    }
    let is_named = plain.starts_with("inf") || text.eq_ignore_ascii_case("nan");
    text.parse::<f64>().ok().filter(|number| number.is_finite() || is_named)
}
