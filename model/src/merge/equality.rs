//! Equality of JSON values in which `1` and `1.0` are one number.

use crate::value::Value;

pub(super) fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() != right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => left.matches(right, |_, left, right| same(left, right)),
        _ => left == right,
    }
}

/// Whether both are the same sort of JSON value.
pub(super) fn same_sort(left: &Value, right: &Value) -> bool {
    std::mem::discriminant(left) == std::mem::discriminant(right)
}
