//! JSON text into a type. The result holds only what the text set; `null` stands for a zero value.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Error, bytes, leaf};
use crate::codec::json::{self, Plain, Reader, Token};
use crate::codec::strict::{Decoded, Findings, Segment};
use crate::schema::{Shape, Special, Struct, Type};
use crate::value::{Map, Value};

pub(super) fn decode(ty: &Type, body: &[u8]) -> Result<Decoded, Error> {
    let mut decoder =
        Decoder { reader: Reader::new(body), findings: Findings::default(), fields: Vec::new(), mismatch: None };
    let mut value = Value::Null;
    let outcome = decoder.value(ty, false, &mut value).and_then(|()| Ok(decoder.reader.finish()?));
    match outcome.err().or(decoder.mismatch) {
        // A fault of syntax anywhere comes before all others.
        Some(error) => Err(json::check(body).map_or_else(Error::Syntax, |()| error)),
        None => Ok(Decoded { value, strict: decoder.findings.found, ..Decoded::default() }),
    }
}

struct Decoder<'a> {
    reader: Reader<'a>,
    findings: Findings<'a>,
    /// The struct fields that lead here, each with its struct's Go name.
    fields: Vec<(&'a str, &'a str)>,
    /// Go reads on after a plain mismatch, and reports the first. A type that decodes itself fails at once, and so wins.
    mismatch: Option<Error>,
}

impl<'a> Decoder<'a> {
    /// Decodes the next value over what `slot` holds.
    fn value(&mut self, ty: &'a Type, pointer: bool, slot: &mut Value) -> Result<(), Error> {
        let start = self.reader.offset();
        match (&ty.shape, self.reader.token()?) {
            (shape, Token::Null) => {
                if pointer || !ignores_null(shape) {
                    *slot = Value::Null;
                }
            }
            (Shape::Struct(declared), Token::Object) => self.structure(ty, declared, slot)?,
            (Shape::Map(map), Token::Object) => self.map(&map.values, slot)?,
            (Shape::List(list), Token::Array) => self.list(&list.items, slot)?,
            (Shape::String, Token::String(text)) => *slot = text.into(),
            (Shape::Special(special), token) => {
                *slot = self.special(special, token).map_err(|error| self.locate(error))?
            }
            (Shape::Any, token) => *slot = json::read(token, &mut self.reader, &mut self.findings)?,
            (Shape::Bytes, Token::Array) => *slot = self.byte_list()?,
            (_, token) => *slot = self.scalar(ty, &token, start)?,
        }
        Ok(())
    }

    fn scalar(&mut self, ty: &Type, token: &Token, start: usize) -> Result<Value, Error> {
        self.reader.skip_rest(token)?;
        let decoded = match (&ty.shape, token) {
            (Shape::Quantity | Shape::Time | Shape::MicroTime | Shape::Duration | Shape::IntOrString, _) => {
                let source = self.reader.since(start);
                let value = leaf::decode(&ty.shape, token, &source).map_err(|error| self.locate(error))?;
                // A quantity is respelt on conversion, which takes note of it.
                return Ok(if matches!(ty.shape, Shape::Quantity) { source.trim_matches('"').into() } else { value });
            }
            (Shape::Bool, Token::Bool(flag)) => Ok(Value::Bool(*flag)),
            (Shape::Int32, _) => leaf::integer::<i32>(token, &ty.go_name).map(Value::from),
            (Shape::Int64, _) => leaf::integer::<i64>(token, &ty.go_name).map(Value::from),
            (Shape::Float, Token::Number(text)) => (text.parse().ok().and_then(json::rewritten))
                .ok_or_else(|| Error::mismatch(format!("number {text}"), &ty.go_name)),
            (Shape::Bytes, Token::String(text)) => bytes::respell(text).map(Value::from).map_err(Error::Invalid),
            _ => Err(Error::mismatch(token.noun(), &ty.go_name)),
        };
        Ok(self.or_read_on(decoded))
    }

    fn or_read_on<T: Default>(&mut self, decoded: Result<T, Error>) -> T {
        decoded.unwrap_or_else(|error| {
            if self.mismatch.is_none() {
                self.mismatch = Some(self.locate(error));
            }
            T::default()
        })
    }

    fn locate(&self, mut error: Error) -> Error {
        if let (Error::Mismatch { place, .. }, Some((owner, _))) = (&mut error, self.fields.last()) {
            let path: Vec<_> = self.fields.iter().map(|&(_, name)| name).collect();
            *place = format!("struct field {}.{}", owner.rsplit('.').next().unwrap_or(owner), path.join("."));
        }
        error
    }

    fn under(&mut self, step: Segment<'a>, ty: &'a Type, pointer: bool, slot: &mut Value) -> Result<(), Error> {
        self.findings.path.push(step);
        self.value(ty, pointer, slot)?;
        self.findings.path.pop();
        Ok(())
    }

    fn structure(&mut self, ty: &'a Type, declared: &'a Struct, slot: &mut Value) -> Result<(), Error> {
        let mut members = take_members(slot);
        let mut seen = Vec::new();
        while let Some(key) = self.reader.next_key()? {
            if let Some(field) = declared.field(&key) {
                if seen.iter().any(|&earlier| std::ptr::eq(earlier, field)) {
                    self.findings.report("duplicate", &key);
                } else {
                    seen.push(field);
                }
                self.fields.push((&ty.go_name, &field.name));
                let member = members.place(&key);
                self.under(Segment::Key(Cow::Borrowed(&field.name)), &field.ty, field.pointer, member)?;
                self.fields.pop();
            } else if let Some(others) = &declared.others {
                self.under(Segment::Key(key.clone()), others, true, members.place(&key))?;
            } else {
                self.findings.report("unknown", &key);
                self.reader.skip()?;
            }
        }
        *slot = Value::Object(members);
        Ok(())
    }

    fn map(&mut self, values: &'a Type, slot: &mut Value) -> Result<(), Error> {
        let mut members = take_members(slot);
        // Keys left by an earlier object of the same name are no duplicates.
        let mut seen = (!members.is_empty()).then(HashSet::new);
        while let Some(key) = self.reader.next_key()? {
            if seen.as_mut().map_or_else(|| members.contains_key(key.as_ref()), |seen| !seen.insert(key.clone())) {
                self.findings.report("duplicate", &key);
            }
            let mut member = Value::Null;
            self.under(Segment::Key(key.clone()), values, false, &mut member)?;
            members.insert(key, member);
        }
        *slot = Value::Object(members);
        Ok(())
    }

    /// Go reuses the items of an earlier list of the same name, so those merge by position.
    fn list(&mut self, item_type: &'a Type, slot: &mut Value) -> Result<(), Error> {
        let mut earlier = slot.as_array_mut().map(std::mem::take).unwrap_or_default().into_iter();
        let mut items = Vec::new();
        while self.reader.next_item()? {
            let mut item = earlier.next().unwrap_or_default();
            self.under(Segment::Index(items.len()), item_type, false, &mut item)?;
            items.push(item);
        }
        *slot = Value::Array(items);
        Ok(())
    }

    fn byte_list(&mut self) -> Result<Value, Error> {
        let mut list = Vec::new();
        while self.reader.next_item()? {
            let token = self.reader.token()?;
            self.reader.skip_rest(&token)?;
            let byte = if matches!(token, Token::Null) { Ok(0) } else { leaf::integer(&token, "uint8") };
            list.push(self.or_read_on(byte));
        }
        Ok(bytes::encode(&list).into())
    }

    /// These run a decoder of their own, which reports no unknown or duplicate field, and no path below their own.
    fn special(&mut self, special: &'a Special, token: Token<'a>) -> Result<Value, Error> {
        use Special::{SchemaOrArray, SchemaOrBool, SchemaOrStrings};
        let (reported, earlier_mismatch) = (self.findings.found.len(), self.mismatch.take());
        let mut value = Value::Null;
        match (special, token) {
            (SchemaOrArray(schema) | SchemaOrBool(schema) | SchemaOrStrings(schema), Token::Object) => {
                if let Shape::Struct(declared) = &schema.shape {
                    self.structure(schema, declared, &mut value)?;
                }
            }
            (SchemaOrArray(schema), Token::Array) => self.list(schema, &mut value)?,
            (SchemaOrStrings(_), Token::Array) => self.list(&super::STRING, &mut value)?,
            (SchemaOrBool(_), Token::Bool(flag)) => value = flag.into(),
            (SchemaOrBool(_), _) => return Err(Error::invalid("boolean or JSON schema expected")),
            (_, token) => value = json::read(token, &mut self.reader, &mut Plain)?,
        }
        self.findings.found.truncate(reported);
        std::mem::replace(&mut self.mismatch, earlier_mismatch).map_or(Ok(value), Err)
    }
}

/// Whether `null` leaves an earlier value of the same name in place.
fn ignores_null(shape: &Shape) -> bool {
    use Shape::{Bool, Float, Int32, Int64, Special, String, Struct};
    matches!(shape, Bool | Int32 | Int64 | Float | String | Struct(_) | Special(_))
}

fn take_members(slot: &mut Value) -> Map {
    slot.as_object_mut().map(std::mem::take).unwrap_or_default()
}
