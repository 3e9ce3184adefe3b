//! What a decoded Go struct holds and its JSON does not show: that a list or map is empty rather than missing, and how a
//! quantity was spelt.
//!
//! The real server keeps both from decoding until storage. Most rules only ask for a length or an amount, so an object
//! is held as it would be written, and the difference travels beside it.

use crate::value::Value;

/// It has the object's own layout, with only the ways that lead to an empty list, an empty map or a respelt quantity.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unwritten(pub Value);

impl Unwritten {
    /// Moves in those of a member.
    pub(super) fn add_member(&mut self, key: &str, inner: &mut Self) {
        if !inner.0.is_null() {
            self.0[key] = inner.0.take();
        }
    }

    /// Moves in those of an item, which comes after those added so far.
    pub(super) fn add_item(&mut self, index: usize, inner: &mut Self) {
        if !inner.0.is_null() {
            let mut items = self.0.as_array_mut().map(std::mem::take).unwrap_or_default();
            items.resize(index, Value::Null);
            items.push(inner.0.take());
            self.0 = items.into();
        }
    }

    /// Whether anything in `part`, a part of the layout, still holds of that part of the object. A default may have
    /// taken an empty list's place.
    pub fn holds(part: &Value, value: &Value) -> bool {
        match part {
            _ if is_empty(part) => value.is_null(),
            Value::Object(parts) => parts.iter().any(|(key, part)| value.is_object() && Self::holds(part, &value[key])),
            Value::Array(parts) => parts.iter().enumerate().any(|(index, part)| Self::holds(part, &value[index])),
            _ => !part.is_null() && !value.is_null(),
        }
    }

    /// Puts the empty lists and maps of `part` back in that part of the object.
    pub fn restore(part: &Value, value: &mut Value) {
        match (part, value) {
            (Value::Object(parts), Value::Object(members)) => {
                for (key, part) in
                    parts.iter().filter(|(key, part)| is_empty(part) || members.contains_key(key)).collect::<Vec<_>>()
                {
                    Self::restore(part, members.place(key));
                }
            }
            (Value::Array(parts), Value::Array(items)) => {
                parts.iter().zip(items).for_each(|(part, item)| Self::restore(part, item));
            }
            (_, value @ Value::Null) if is_empty(part) => *value = part.clone(),
            _ => {}
        }
    }
}

fn is_empty(part: &Value) -> bool {
    (part.is_array() || part.is_object()) && super::is_zero(part)
}
