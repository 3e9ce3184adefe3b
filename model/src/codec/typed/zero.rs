//! Go's zero values, and which of them are written.

use crate::schema::{Field, Shape, Special, Struct, Type};
use crate::value::{Map, Value};

/// How the zero value of `ty` is written.
pub fn of(ty: &Type) -> Value {
    match &ty.shape {
        Shape::Bool | Shape::Special(Special::SchemaOrBool(_)) => false.into(),
        Shape::Int32 | Shape::Int64 | Shape::Float | Shape::IntOrString => 0.into(),
        Shape::String | Shape::Formatted => "".into(),
        Shape::Quantity => "0".into(),
        Shape::Duration => "0s".into(),
        Shape::Struct(declared) => {
            let mut members = Map::new();
            fill(declared, &mut members);
            Value::Object(members)
        }
        Shape::Bytes | Shape::Time | Shape::MicroTime | Shape::Any | Shape::Special(_) => Value::Null,
        Shape::List(_) | Shape::Map(_) => Value::Null,
    }
}

/// Adds the missing fields that are written even when unset.
pub(super) fn fill(declared: &Struct, members: &mut Map) {
    for field in declared.written_unset() {
        if !members.contains_key(&field.name) {
            members.insert(field.name.clone(), if field.pointer { Value::Null } else { of(&field.ty) });
        }
    }
}

/// Whether a field that is set to `value` is left out.
pub(super) fn is_omitted(field: &Field, value: &Value) -> bool {
    !field.pointer
        && ((field.omit_empty && is_zero(value) && field.ty.shape.can_be_empty())
            || (field.omit_zero && *value == of(&field.ty)))
}

/// Whether Go would call this a zero value, or an empty list or map.
pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
    }
}
