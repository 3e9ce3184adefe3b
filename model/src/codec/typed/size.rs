//! How many bytes an object takes in etcd.

use chrono::DateTime;

use super::duration;
use crate::codec::json;
use crate::edit::Edit;
use crate::schema::{Field, Shape, Type};
use crate::value::Value;

/// The size of what the real server sends to etcd for `object`, which has been through its typed round trip.
pub fn stored_size(ty: &Type, object: &Value) -> usize {
    if !super::is_stored_as_protobuf(ty) {
        return json::to_string(object).len() + "\n".len();
    }
    let type_meta = ["apiVersion", "kind"].map(|key| tagged(1, delimited(object.text(key).len()))).iter().sum();
    let empty_content_type_and_encoding = 2 * tagged(3, delimited(0));
    "k8s\0".len() + tagged(1, delimited(type_meta)) + occurrences(2, ty, object) + empty_content_type_and_encoding
}

fn varint(number: i64) -> usize {
    (number.cast_unsigned() | 1).ilog2() as usize / 7 + 1
}

fn delimited(length: usize) -> usize {
    varint(length as i64) + length
}

fn tagged(number: u32, payload: usize) -> usize {
    varint(i64::from(number) << 3) + payload
}

/// Go writes every field that is not a nil pointer, slice or map, zero or not.
fn message(fields: &[Field], level: usize, object: &Value) -> usize {
    let size = |group: &[Field]| {
        let field = group.first()?;
        let (number, value) = (*field.proto.get(level)?, &object[&field.name]);
        match field.proto.len() > level + 1 {
            true => Some(tagged(number, delimited(message(group, level + 1, object)))),
            false => (!(field.pointer && value.is_null())).then(|| occurrences(number, &field.ty, value)),
        }
    };
    fields.chunk_by(|a, b| a.proto.get(level) == b.proto.get(level)).filter_map(size).sum()
}

/// The size of field `number`, tags included.
fn occurrences(number: u32, ty: &Type, value: &Value) -> usize {
    let content = match &ty.shape {
        Shape::Bool => return tagged(number, 1),
        Shape::Int32 | Shape::Int64 => return tagged(number, varint(value.as_i64().unwrap_or(0))),
        Shape::Float => return tagged(number, 8),
        Shape::Bytes if value.is_null() => return 0,
        Shape::List(list) => {
            return value.list("").iter().map(|item| occurrences(number, &list.items, item)).sum();
        }
        Shape::Map(map) => {
            let entries = value.members();
            return entries.map(|(key, member)| tagged(number, delimited(entry(key, &map.values, member)))).sum();
        }
        Shape::String | Shape::Formatted => value.text("").len(),
        Shape::Bytes => value.text("").trim_end_matches('=').len() * 3 / 4,
        Shape::Struct(declared) => message(declared.fields(), 0, value),
        Shape::Quantity => tagged(1, delimited(value.text("").len().max(1))),
        Shape::IntOrString => {
            tagged(1, 1) + tagged(2, varint(value.as_i64().unwrap_or(0))) + tagged(3, delimited(value.text("").len()))
        }
        Shape::Time | Shape::MicroTime => DateTime::parse_from_rfc3339(value.text("")).map_or(0, |time| {
            tagged(1, varint(time.timestamp())) + tagged(2, varint(time.timestamp_subsec_nanos().into()))
        }),
        Shape::Duration => tagged(1, varint(duration::parse(value.text("")).unwrap_or(0))),
        Shape::Any | Shape::Special(_) if value.is_null() => 0,
        Shape::Any | Shape::Special(_) => tagged(1, delimited(json::to_string(value).len())),
    };
    tagged(number, delimited(content))
}

fn entry(key: &str, values: &Type, member: &Value) -> usize {
    let value = match values.shape {
        Shape::List(_) => tagged(2, delimited(occurrences(1, values, member))),
        _ => occurrences(2, values, member),
    };
    tagged(1, delimited(key.len())) + value
}
