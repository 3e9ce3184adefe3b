//! A value into a type, in place.

use super::{Error, Unwritten, bytes, decode, leaf, zero};
use crate::codec::Quantity;
use crate::codec::json::{self, Reader};
use crate::codec::strict::{Segment, spell};
use crate::go_syntax::quote;
use crate::schema::{Field, Shape, Special, Struct, Type};
use crate::value::{Map, Value};

/// It goes on past a fault, so that the rest of the value is converted all the same.
#[derive(Default)]
pub(super) struct Converter<'a> {
    /// As in the real server, the keys of maps are no part of it.
    path: Vec<Segment<'a>>,
    unknown: Vec<String>,
    through_protobuf: bool,
    /// Those of the value that was last converted.
    pub(super) unwritten: Unwritten,
}

impl<'a> Converter<'a> {
    pub(super) fn for_storage(through_protobuf: bool) -> Self {
        Self { through_protobuf, ..Self::default() }
    }

    pub(super) fn unknown_fields(mut self) -> Vec<String> {
        self.unknown.sort_unstable();
        self.unknown.iter().map(|path| format!("unknown field {}", quote(path))).collect()
    }

    pub(super) fn convert(&mut self, ty: &'a Type, value: &mut Value) -> Result<(), Error> {
        match (&ty.shape, &mut *value) {
            (Shape::String | Shape::IntOrString, Value::String(_)) | (Shape::Bool, Value::Bool(_)) => {}
            // What is about to be stored has been decoded before.
            (Shape::Time, Value::String(_)) if self.through_protobuf => {}
            (_, Value::Null) => *value = zero::of(ty),
            (Shape::Struct(declared), Value::Object(members)) => self.structure(declared, members)?,
            (Shape::List(_), Value::Array(items)) if self.through_protobuf && items.is_empty() => *value = Value::Null,
            (Shape::Map(_), Value::Object(map)) if self.through_protobuf && map.is_empty() => *value = Value::Null,
            (Shape::List(list), Value::Array(items)) => self.list(&list.items, items)?,
            (Shape::Map(map), Value::Object(members)) => self.map(&map.values, members)?,
            (Shape::Any | Shape::Special(Special::FieldsV1), _) => {}
            (Shape::Special(Special::RawExtension | Special::Json), _) => rewrite_floats(value),
            (Shape::Special(special), _) => {
                let reported = self.unknown.len();
                let outcome = self.schema_union(special, value);
                self.unknown.truncate(reported);
                // The real server hands these to their JSON decoder, whose words the error has.
                outcome
                    .map_err(|error| decode::decode(ty, json::to_string(value).as_bytes()).err().unwrap_or(error))?;
            }
            (Shape::Quantity, _) => {
                let sent = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                scalar(ty, value)?;
                self.unwritten.0 = if *value == sent { Value::Null } else { sent.into() };
            }
            _ => scalar(ty, value)?,
        }
        Ok(())
    }

    fn structure(&mut self, declared: &'a Struct, members: &mut Map) -> Result<(), Error> {
        let mut unwritten = Unwritten::default();
        let mut faults: Vec<(*const Field, Error)> = Vec::new();
        members.retain(|key, member| {
            let Some(field) = declared.field(key) else {
                if declared.others.is_none() {
                    self.unknown.push(spell(&self.path, key));
                }
                return declared.others.is_some();
            };
            if member.is_null() {
                return false;
            }
            // Most fields are text, which needs no converting.
            if !(member.is_string() && matches!(field.ty.shape, Shape::String)) {
                self.path.push(Segment::Key(field.name.as_str().into()));
                if let Err(error) = self.convert(&field.ty, member) {
                    faults.push((std::ptr::from_ref(field), error));
                }
                self.path.pop();
                unwritten.add_member(key, &mut self.unwritten);
            }
            let is_omitted = zero::is_omitted(field, member);
            if is_omitted && matches!(field.ty.shape, Shape::List(_) | Shape::Map(_)) {
                unwritten.add_member(key, &mut Unwritten(member.take()));
            }
            !is_omitted
        });
        // A missing quantity is written as "0", which decodes to another value in Go.
        for field in declared.written_unset().filter(|field| matches!(field.ty.shape, Shape::Quantity)) {
            if !field.pointer && !members.contains_key(&field.name) {
                unwritten.add_member(&field.name, &mut Unwritten("".into()));
            }
        }
        self.unwritten = unwritten;
        zero::fill(declared, members);
        // The real server meets the fields in the order of their declaration, which is that of their addresses.
        faults.into_iter().min_by_key(|&(field, _)| field).map_or(Ok(()), |(_, error)| Err(error))
    }

    fn list(&mut self, item_type: &'a Type, items: &mut [Value]) -> Result<(), Error> {
        let (mut outcome, mut unwritten) = (Ok(()), Unwritten::default());
        for (index, item) in items.iter_mut().enumerate() {
            self.path.push(Segment::Index(index));
            outcome = outcome.and(self.convert(item_type, item));
            self.path.pop();
            unwritten.add_item(index, &mut self.unwritten);
        }
        self.unwritten = unwritten;
        outcome
    }

    fn map(&mut self, values: &'a Type, members: &mut Map) -> Result<(), Error> {
        let (mut outcome, mut unwritten) = (Ok(()), Unwritten::default());
        for (key, member) in members {
            if self.through_protobuf && member.is_null() && matches!(values.shape, Shape::Bytes) {
                *member = "".into();
            }
            outcome = outcome.and(self.convert(values, member));
            unwritten.add_member(key, &mut self.unwritten);
        }
        self.unwritten = unwritten;
        outcome
    }

    fn schema_union(&mut self, special: &'a Special, value: &mut Value) -> Result<(), Error> {
        use Special::{SchemaOrArray, SchemaOrBool, SchemaOrStrings};
        match (special, &mut *value) {
            (SchemaOrArray(schema) | SchemaOrBool(schema) | SchemaOrStrings(schema), Value::Object(_)) => {
                self.convert(schema, value)?;
            }
            (SchemaOrBool(_), Value::Bool(_)) => {}
            (SchemaOrBool(_), _) => return Err(Error::invalid("boolean or JSON schema expected")),
            (SchemaOrArray(schema), Value::Array(items)) if !items.is_empty() => self.list(schema, items)?,
            (SchemaOrStrings(_), Value::Array(items)) if !items.is_empty() => self.list(&super::STRING, items)?,
            _ => *value = Value::Null,
        }
        Ok(())
    }
}

/// Converts to a scalar type, or refuses a value of the wrong sort.
fn scalar(ty: &Type, value: &mut Value) -> Result<(), Error> {
    let cannot_convert = |from: &str| Error::Invalid(format!("cannot convert {from} to {}", ty.go_name));
    let cannot_restore = |what: &str| Error::Invalid(format!("cannot restore {what} {}", go_kind(value)));
    let unrecognized = |kind: &str| Error::Invalid(format!("unrecognized type: {kind}"));
    *value = match (&ty.shape, &*value) {
        (Shape::Int32 | Shape::Int64, Value::Number(number)) => {
            let whole = || number.as_f64().filter(|float| float.fract() == 0.0).map(truncate);
            let integer = number.as_i64().or_else(whole).ok_or_else(|| cannot_convert("float64"))?;
            match ty.shape {
                // A float that is out of range becomes the least integer, on amd64.
                Shape::Int32 if number.is_f64() => i32::try_from(integer).unwrap_or(i32::MIN).into(),
                Shape::Int32 => (integer as i32).into(),
                _ => integer.into(),
            }
        }
        (Shape::Float, Value::Number(number)) => number.as_f64().and_then(json::rewritten).unwrap_or_default(),
        (Shape::Quantity, Value::String(text)) if !text.contains(char::is_control) => {
            let Some(respelt) = Quantity::respell(text).map_err(Error::invalid)? else { return Ok(()) };
            respelt.into()
        }
        (Shape::Quantity | Shape::Time | Shape::MicroTime | Shape::Duration | Shape::IntOrString, _) => {
            let source = json::to_string(value);
            leaf::decode(&ty.shape, &Reader::new(source.as_bytes()).token()?, &source)?
        }
        (Shape::Bytes, Value::String(text)) => {
            bytes::respell(text).map_err(|cause| Error::Invalid(format!("error decoding from json: {cause}")))?.into()
        }
        (Shape::Bytes, Value::Array(items)) => {
            let byte = |item: &Value| if item.is_null() { Some(0) } else { item.as_i64().map(|integer| integer as u8) };
            bytes::encode(&items.iter().map(byte).collect::<Option<Vec<_>>>().ok_or_else(|| unrecognized("uint8"))?)
                .into()
        }
        (Shape::Bytes | Shape::List(_), _) => return Err(cannot_restore("slice from")),
        (Shape::Map(_), _) => return Err(cannot_restore("map from")),
        (Shape::Struct(_), _) => return Err(cannot_restore("struct from:")),
        (Shape::String, Value::Number(number)) if !number.is_f64() => return Err(cannot_convert("int64")),
        (Shape::String | Shape::Formatted, _) => return Err(unrecognized("string")),
        (Shape::Bool, _) => return Err(unrecognized("bool")),
        (Shape::Int32, _) => return Err(unrecognized("int32")),
        (Shape::Int64, _) => return Err(unrecognized("int64")),
        (Shape::Float, _) => return Err(unrecognized("float64")),
        (Shape::Any | Shape::Special(_), _) => return Ok(()),
    };
    Ok(())
}

/// `1.0` is written as `1`, and so has to equal it.
fn rewrite_floats(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = number.as_f64().and_then(json::rewritten).unwrap_or_default()
        }
        _ => value.children_mut().for_each(rewrite_floats),
    }
}

fn truncate(float: f64) -> i64 {
    if float < i64::MAX as f64 { float as i64 } else { i64::MIN }
}

fn go_kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "invalid",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float64",
        Value::Number(_) => "int64",
        Value::String(_) => "string",
        Value::Array(_) => "slice",
        Value::Object(_) => "map",
    }
}
