//! What a scalar means.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chrono::{DateTime, NaiveDate, NaiveTime};

use crate::codec::json;
use crate::value::Value;

/// A scalar before it becomes JSON.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Null,
    Bool(bool),
    /// Within the range of `i64` or of `u64`.
    Integer(i128),
    Float(f64),
    Text,
}

impl Meaning {
    /// The meaning of an unquoted scalar.
    pub(super) fn of(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Self::Bool(true),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Self::Bool(false),
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Self::Float(f64::INFINITY),
            "-.inf" | "-.Inf" | "-.INF" => Self::Float(f64::NEG_INFINITY),
            ".nan" | ".NaN" | ".NAN" => Self::Float(f64::NAN),
            _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
                number(text).unwrap_or(Self::Text)
            }
            _ => Self::Text,
        }
    }

    /// The meaning under a core tag such as `!!int`. Other tags make text.
    pub(super) fn tagged(text: &str, tag: &str) -> Result<Self, String> {
        let untagged = Self::of(text);
        match (tag, untagged) {
            ("float", Self::Integer(integer)) => Ok(Self::Float(integer as f64)),
            ("timestamp", _) if is_timestamp(text) => Ok(Self::Text),
            _ if tag == untagged.tag() => Ok(untagged),
            ("null" | "bool" | "int" | "float" | "timestamp", _) => {
                Err(format!("cannot decode !!{} `{text}` as a !!{tag}", untagged.tag()))
            }
            _ => Ok(Self::Text),
        }
    }

    fn tag(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Integer(_) => "int",
            Self::Float(_) => "float",
            Self::Text => "str",
        }
    }

    /// The real server writes JSON text and reads that, so `1.0` ends as an integer.
    pub(super) fn value(self, text: &str) -> Result<Value, String> {
        let float = |float: f64| {
            json::rewritten(float).ok_or_else(|| format!("json: unsupported value: {}", crate::go_syntax::float(float)))
        };
        match self {
            Self::Null => Ok(Value::Null),
            Self::Bool(flag) => Ok(flag.into()),
            Self::Integer(integer) => i64::try_from(integer).map(Value::from).or_else(|_| float(integer as f64)),
            Self::Float(number) => float(number),
            Self::Text => Ok(text.into()),
        }
    }
}

fn number(text: &str) -> Option<Meaning> {
    let is_between_digits = |(at, _)| {
        text.as_bytes().get(at - 1..at + 2).is_some_and(|around| around.iter().step_by(2).all(u8::is_ascii_digit))
    };
    if text.starts_with('.') && !text.match_indices('_').all(is_between_digits) {
        return None;
    }
    let text = text.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')).map(i128::from);
    let integer = magnitude.map(|magnitude| if text.starts_with('-') { -magnitude } else { magnitude });
    let integer = integer.filter(|&integer| unsigned == text || i64::try_from(integer).is_ok());
    integer
        .map(Meaning::Integer)
        .or_else(|| text.parse().ok().filter(|float: &f64| float.is_finite()).map(Meaning::Float))
}

/// Timestamps stay text, but are quoted on the way out.
pub(super) fn is_timestamp(text: &str) -> bool {
    if !matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', ..]) {
        return false;
    }
    match NaiveDate::parse_and_remainder(text, "%Y-%m-%d") {
        Ok((_, "")) => true,
        Ok((_, time)) if time.starts_with(' ') => NaiveTime::parse_from_str(time, " %H:%M:%S%.f").is_ok(),
        Ok(_) => DateTime::parse_from_str(&text.replace('t', "T"), "%Y-%m-%dT%H:%M:%S%.f%#z").is_ok(),
        Err(_) => false,
    }
}

/// The text under `!!binary`.
pub(super) fn binary(text: &str) -> Option<String> {
    STANDARD.decode(text.replace(['\n', '\r'], "")).ok().map(|bytes| json::replace_invalid(&bytes).into_owned())
}
