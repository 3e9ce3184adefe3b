//! Values as the real server's messages show them: in its internal Go types, whose names and order are not the API's.

use serde_json::Value;

use crate::rules::{Check, Edit, Shown};

/// The zero values of Go's types, as JSON.
pub(super) const TEXT: &str = "\"\"";
pub(super) const NUMBER: &str = "0";
pub(super) const NIL: &str = "null";

/// An internal struct: its name, then each field's name and zero value.
pub(super) struct Struct(pub(super) &'static str, pub(super) &'static [(&'static str, &'static str)]);

impl Struct {
    fn fields<'a>(&'a self, value: &'a Value) -> impl Iterator<Item = (&'static str, String)> + 'a {
        self.1.iter().map(move |(name, zero)| {
            let field = value.as_object().into_iter().flatten().find(|(key, _)| key.eq_ignore_ascii_case(name));
            (*name, field.map_or_else(|| (*zero).to_owned(), |(_, field)| field.to_string()))
        })
    }

    pub(super) fn json(&self, value: &Value) -> String {
        if value.is_null() {
            return NIL.to_owned();
        }
        let fields: Vec<_> = self.fields(value).map(|(name, text)| format!("\"{name}\":{text}")).collect();
        format!("{{{}}}", fields.join(","))
    }

    /// The value under `at`. Before 1.34 that is Go syntax, which is right for structs of strings and numbers.
    pub(super) fn show(&self, at: &Check) -> Shown {
        if at.release().since(34) {
            return Shown::Verbatim(self.json(at.value));
        }
        let fields: Vec<_> = self.fields(at.value).map(|(name, text)| format!("{name}:{text}")).collect();
        Shown::Verbatim(format!("{}{{{}}}", self.0, fields.join(", ")))
    }
}

/// A list of strings of a named type.
pub(super) fn named_list(type_name: &str, at: &Check) -> Shown {
    let items: Vec<_> = at.list("").iter().map(Value::to_string).collect();
    match (at.release().since(34), items.is_empty()) {
        (true, _) => at.value.clone().into(),
        (false, true) => Shown::Verbatim(format!("[]{type_name}(nil)")),
        (false, false) => Shown::Verbatim(format!("[]{type_name}{{{}}}", items.join(", "))),
    }
}

/// JSON in which the members of every struct come in the order that they have in `fields`.
pub(super) fn in_order(value: &Value, fields: &[&str]) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| in_order(item, fields)).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| fields.iter().position(|field| field == key));
            let members = members.into_iter().map(|(key, member)| match key.as_str() {
                "matchLabels" => format!("\"{key}\":{member}"),
                _ => format!("\"{key}\":{}", in_order(member, fields)),
            });
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}
