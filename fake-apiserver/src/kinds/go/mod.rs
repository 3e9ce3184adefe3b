//! Values as the real server's messages show them: in its internal Go types, whose names and order are not the API's.

mod layout;
mod line_diff;
mod value;

pub(super) use value::{amounts, definition, difference, int_or_string, labels, numbers, selector, shown, tagged};

use crate::codec::{json, typed};
use crate::kinds::prelude::*;
use crate::schema::{List, ListRelation, Shape, Type};

/// The list of core structs that an annotation holds as JSON. Null if it is missing, or has been reported as unreadable.
pub(super) fn annotated_list(annotations: &Check, key: &str, item: &str) -> Value {
    let (text, items) = (annotations[key].text(""), definition(annotations.release(), &format!("api.core.v1.{item}")));
    let Some(items) = items.filter(|_| !text.is_empty()) else { return Value::Null };
    let decoded =
        typed::from_json(&Type::of(Shape::List(List { items, relation: ListRelation::Atomic })), text.as_bytes());
    decoded.inspect_err(|error| annotations.invalid_as(key, error.to_string())).unwrap_or_default().value
}

/// A list of strings of a named type.
pub(super) fn named_list(type_name: &str, at: &Check) -> Shown {
    let items: Vec<_> = at.list("").iter().map(Value::to_string).collect();
    match (at.release().has(Feature::JsonInErrors), items.is_empty()) {
        (true, _) => at.as_decoded().into(),
        (false, true) if !at.was_sent() => Shown::Verbatim(format!("[]{type_name}(nil)")),
        (false, _) => Shown::Verbatim(format!("[]{type_name}{{{}}}", items.join(", "))),
    }
}

/// JSON in which the members of every struct come in the order that they have in `fields`.
pub(super) fn in_order(value: &Value, fields: &[&str]) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| in_order(item, fields)).join(","))
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| fields.iter().position(|field| field == key));
            let mut members = members.into_iter().map(|(key, member)| match key.as_str() {
                "matchLabels" => format!("\"{key}\":{member}"),
                _ => format!("\"{key}\":{}", in_order(member, fields)),
            });
            format!("{{{}}}", members.join(","))
        }
        _ => json::to_string(value),
    }
}
