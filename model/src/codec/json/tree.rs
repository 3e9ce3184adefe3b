//! Untyped decoding.

use std::borrow::Cow;

use super::{Error, Reader, Token};
use crate::codec::strict::{Decoded, Findings, Segment};
use crate::value::{Map, Number, Value};

/// What differs between the readers of JSON text.
pub(crate) trait Dialect<'a> {
    fn number(&self, text: &str) -> Result<Value, Error> {
        if let Ok(integer) = text.parse::<i64>() {
            return Ok(integer.into());
        }
        text.parse().ok().and_then(Number::from_f64).map(Value::Number).ok_or_else(|| Error::Range(text.to_owned()))
    }

    /// `key` has come again, and its value is next.
    fn before_duplicate(&mut self, _key: &str) {}

    /// `key` came again, and its value at `offset` has been read.
    fn after_duplicate(&mut self, _key: &str, _offset: usize) {}

    fn enter(&mut self, _step: impl FnOnce() -> Segment<'a>) {}

    fn leave(&mut self) {}
}

/// Takes duplicate keys in silence.
pub(crate) struct Plain;

impl Dialect<'_> for Plain {}

impl<'a> Dialect<'a> for Findings<'a> {
    fn before_duplicate(&mut self, key: &str) {
        self.report("duplicate", key);
    }

    fn enter(&mut self, step: impl FnOnce() -> Segment<'a>) {
        self.path.push(step());
    }

    fn leave(&mut self) {
        self.path.pop();
    }
}

/// Reads any JSON. A number is an `i64` if it is written as one, else an `f64`. Of two equal keys the last wins.
pub fn parse(body: &[u8]) -> Result<Value, Error> {
    read_all(body, &mut Plain)
}

/// As [`parse`], and reports duplicate keys.
pub fn parse_strict(body: &[u8]) -> Result<Decoded, Error> {
    let mut findings = Findings::default();
    let value = read_all(body, &mut findings)?;
    Ok(Decoded { value, strict: findings.found, ..Decoded::default() })
}

/// Reads a body that holds one value.
fn read_all<'a>(body: &'a [u8], dialect: &mut impl Dialect<'a>) -> Result<Value, Error> {
    let mut reader = Reader::new(body);
    match read(reader.token()?, &mut reader, dialect) {
        Ok(value) => reader.finish().map(|()| value),
        // Go checks the whole text before it looks at any number.
        Err(error @ Error::Range(_)) => super::check(body).and(Err(error)),
        Err(error) => Err(error),
    }
}

/// Reads the value that `token` began.
pub(crate) fn read<'a>(token: Token, reader: &mut Reader<'a>, dialect: &mut impl Dialect<'a>) -> Result<Value, Error> {
    match token {
        Token::Null => Ok(Value::Null),
        Token::Bool(flag) => Ok(Value::Bool(flag)),
        Token::Number(text) => dialect.number(text),
        Token::String(text) => Ok(text.into()),
        Token::Array => {
            let mut items = Vec::new();
            while reader.next_item()? {
                dialect.enter(|| Segment::Index(items.len()));
                items.push(read(reader.token()?, reader, dialect)?);
                dialect.leave();
            }
            Ok(Value::Array(items))
        }
        Token::Object => {
            let mut members = Map::new();
            while let Some(key) = reader.next_key()? {
                read_member(key, &mut members, reader, dialect)?;
            }
            Ok(Value::Object(members))
        }
    }
}

fn read_member<'a>(
    key: Cow<'a, str>,
    members: &mut Map,
    reader: &mut Reader<'a>,
    dialect: &mut impl Dialect<'a>,
) -> Result<(), Error> {
    let (offset, is_duplicate) = (reader.offset(), members.contains_key(&key));
    if is_duplicate {
        dialect.before_duplicate(&key);
    }
    dialect.enter(|| Segment::Key(key.clone()));
    *members.place(&key) = read(reader.token()?, reader, dialect)?;
    dialect.leave();
    if is_duplicate {
        dialect.after_duplicate(&key, offset);
    }
    Ok(())
}
