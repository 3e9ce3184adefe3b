//! A message into a value that holds only what the message set.

use super::wire::{Message, Named, Payload};
use super::{Error, string, well_known};
use crate::codec::typed::time::Precision;
use crate::codec::typed::{self, STRING};
use crate::schema::{Field, Shape, Special, Type};
use crate::value::{Map, Value};

/// Only the schema of a CustomResourceDefinition can nest at will.
pub(super) const MAX_DEPTH: usize = 100;

/// Decodes one occurrence of a field over what `slot` holds: lists grow, and messages merge.
pub(super) fn value(ty: &Type, sent: Named, slot: &mut Value, depth: usize) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(Error::TooDeep);
    }
    *slot = match &ty.shape {
        Shape::Bool => (sent.varint()? != 0).into(),
        Shape::Int32 => (sent.varint()? as i32).into(),
        Shape::Int64 => sent.varint()?.cast_signed().into(),
        Shape::Float => sent.double()?.into(),
        Shape::String | Shape::Formatted => sent.string()?.into(),
        Shape::Bytes => typed::bytes::encode(sent.bytes()?).into(),
        Shape::IntOrString => well_known::int_or_string(sent.bytes()?)?,
        Shape::Quantity => well_known::quantity(sent.bytes()?)?,
        Shape::Time => well_known::time(sent.bytes()?, Precision::Seconds)?,
        Shape::MicroTime => well_known::time(sent.bytes()?, Precision::Microseconds)?,
        Shape::Duration => well_known::duration(sent.bytes()?)?,
        Shape::Special(special) => special_value(special, &ty.go_name, sent.bytes()?, depth + 1)?,
        Shape::Any => well_known::embedded_json(sent.bytes()?, &ty.go_name)?,
        Shape::List(list) => with_items(slot.take(), &list.items, sent, depth)?,
        Shape::Map(map) => with_entry(slot.take(), &map.values, sent.bytes()?, depth)?,
        Shape::Struct(declared) => {
            let mut members = into_members(slot.take());
            structure(declared.fields(), &[], Message::new(sent.bytes()?, &ty.go_name), &mut members, depth + 1)?;
            Value::Object(members)
        }
    };
    Ok(())
}

fn into_members(value: Value) -> Map {
    if let Value::Object(members) = value { members } else { Map::new() }
}

/// `inlined` leads to the message at hand, where that is a struct that JSON writes as part of its parent.
fn structure(
    fields: &[Field],
    inlined: &[u32],
    mut message: Message,
    members: &mut Map,
    depth: usize,
) -> Result<(), Error> {
    while let Some((number, payload)) = message.field()? {
        let is_meant = |field: &&Field| field.proto.strip_prefix(inlined).and_then(<[u32]>::first) == Some(&number);
        let Some(field) = fields.iter().find(is_meant) else { continue };
        if let Some(path) = field.proto.get(..=inlined.len()).filter(|path| path.len() < field.proto.len()) {
            let name = field.inlined_in.get(inlined.len()).unwrap_or(&field.name);
            structure(fields, path, Message::new(Named(payload, name).bytes()?, name), members, depth)?;
        } else {
            let slot = members.place(&field.name);
            value(&field.ty, Named(payload, &field.name), slot, depth)?;
        }
    }
    Ok(())
}

fn with_items(list: Value, item_type: &Type, sent: Named, depth: usize) -> Result<Value, Error> {
    let mut items = if let Value::Array(items) = list { items } else { Vec::new() };
    let mut push = |payload| {
        let mut item = Value::Null;
        value(item_type, Named(payload, sent.1), &mut item, depth).map(|()| items.push(item))
    };
    match (sent.0, &item_type.shape) {
        (Payload::Bytes(packed), Shape::Bool | Shape::Int32 | Shape::Int64) => {
            let mut numbers = Message::new(packed, "");
            while !numbers.is_over() {
                push(Payload::Varint(numbers.varint()?))?;
            }
        }
        (payload, _) => push(payload)?,
    }
    Ok(Value::Array(items))
}

fn with_entry(map: Value, values: &Type, entry: &[u8], depth: usize) -> Result<Value, Error> {
    let [key, sent] = Message::new(entry, "MapEntry").first_fields(["Key", "Value"])?;
    let mut member = if matches!(values.shape, Shape::Bytes) { "".into() } else { Value::Null };
    match (sent, values.items()) {
        (None, _) => {}
        // A map cannot hold a repeated field, so a message wraps it.
        (Some(sent), Some(item_type)) => member = repeated(sent.bytes()?, 1, item_type, depth)?,
        (Some(sent), None) => value(values, sent, &mut member, depth)?,
    }
    let mut members = into_members(map);
    members.insert(string(key)?, member);
    Ok(Value::Object(members))
}

/// The list in the field `wanted` of a message, or `null`.
fn repeated(message: &[u8], wanted: u32, item_type: &Type, depth: usize) -> Result<Value, Error> {
    let (mut message, mut list) = (Message::new(message, ""), Value::Null);
    while let Some((number, payload)) = message.field()? {
        if number == wanted {
            list = with_items(list, item_type, Named(payload, "Items"), depth)?;
        }
    }
    Ok(list)
}

fn special_value(special: &Special, go_name: &str, message: &[u8], depth: usize) -> Result<Value, Error> {
    let fields = |names| Message::new(message, go_name).first_fields::<2>(names);
    let (schema_type, schema, other) = match special {
        Special::RawExtension | Special::FieldsV1 | Special::Json => {
            return well_known::embedded_json(message, go_name);
        }
        Special::SchemaOrArray(ty) => (ty, fields(["Schema", ""])?[0], repeated(message, 2, ty, depth)?),
        Special::SchemaOrStrings(ty) => (ty, fields(["Schema", ""])?[0], repeated(message, 2, &STRING, depth)?),
        Special::SchemaOrBool(ty) => {
            let [allows, schema] = fields(["Allows", "Schema"])?;
            (ty, schema, (super::integer(allows)? != 0).into())
        }
    };
    let Some(schema) = schema.filter(|_| !other.is_array()) else { return Ok(other) };
    let mut decoded = Value::Null;
    value(schema_type, schema, &mut decoded, depth).map(|()| decoded)
}
