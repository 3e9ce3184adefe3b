//! The scalar types that decode themselves: quantities, times, durations and int-or-string.

use super::time::{self, Precision};
use super::{Error, duration};
use crate::codec::Quantity;
use crate::codec::json::Token;
use crate::schema::Shape;
use crate::value::Value;

/// Decodes a value of one of these shapes. `source` is its JSON text, which a quantity reads without unescaping.
pub(super) fn decode(shape: &Shape, token: &Token, source: &str) -> Result<Value, Error> {
    match (shape, token) {
        (Shape::Quantity, _) => {
            let text = source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(source);
            Ok(Quantity::respell(text).map_err(Error::invalid)?.unwrap_or_else(|| text.to_owned()).into())
        }
        (Shape::IntOrString, Token::String(text)) => Ok(text.as_ref().into()),
        (Shape::IntOrString, _) => integer::<i32>(token, "int32").map(Value::from),
        (Shape::Time, Token::String(text)) => time::respell(text, Precision::Seconds),
        (Shape::MicroTime, Token::String(text)) => time::respell(text, Precision::Microseconds),
        (_, Token::String(text)) => duration::parse(text).map(|nanoseconds| duration::format(nanoseconds).into()),
        _ => Err(Error::mismatch(token.noun(), "string")),
    }
}

/// A number that is written as an integer and fits the Go type `wanted`.
pub(super) fn integer<T: std::str::FromStr>(token: &Token, wanted: &str) -> Result<T, Error> {
    match token {
        Token::Number(text) => text.parse().map_err(|_| Error::mismatch(format!("number {text}"), wanted)),
        _ => Err(Error::mismatch(token.noun(), wanted)),
    }
}
