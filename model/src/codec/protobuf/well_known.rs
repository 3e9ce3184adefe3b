//! The messages that JSON writes as a scalar, or that hold JSON text.

use super::wire::Message;
use super::{Error, bytes, integer, string};
use crate::codec::typed::time::{self, Precision};
use crate::codec::typed::{self, duration};
use crate::codec::{json, may_be_deep};
use crate::value::Value;

pub(super) fn int_or_string(message: &[u8]) -> Result<Value, Error> {
    let [sort, number, text] = Message::new(message, "IntOrString").first_fields(["Type", "IntVal", "StrVal"])?;
    Ok(if integer(sort)? == 0 { (integer(number)? as i32).into() } else { string(text)?.into() })
}

pub(super) fn quantity(message: &[u8]) -> Result<Value, Error> {
    let [text] = Message::new(message, "Quantity").first_fields(["String_"])?;
    Ok(if text.is_some() { string(text)? } else { "0".to_owned() }.into())
}

/// An empty message is Go's zero time, not 1970.
pub(super) fn time(message: &[u8], precision: Precision) -> Result<Value, Error> {
    let [seconds, nanoseconds] = Message::new(message, "Timestamp").first_fields(["Seconds", "Nanos"])?;
    let microseconds = if precision == Precision::Seconds { 0 } else { i64::from(integer(nanoseconds)? as i32 / 1000) };
    let seconds = integer(seconds)?.saturating_add(microseconds.div_euclid(1_000_000));
    let microseconds = microseconds.rem_euclid(1_000_000) as u32;
    Ok(if message.is_empty() { Value::Null } else { time::format(seconds, microseconds, precision) })
}

pub(super) fn duration(message: &[u8]) -> Result<Value, Error> {
    let [nanoseconds] = Message::new(message, "Duration").first_fields(["Duration"])?;
    Ok(duration::format(integer(nanoseconds)?).into())
}

pub(super) fn embedded_json(message: &[u8], go_name: &str) -> Result<Value, Error> {
    let [raw] = Message::new(message, go_name).first_fields(["Raw"])?;
    match bytes(raw)? {
        [] => Ok(Value::Null),
        text if may_be_deep(text) => Err(Error::TooDeep),
        text => Ok(json::parse(text).map_err(typed::Error::Syntax)?),
    }
}
