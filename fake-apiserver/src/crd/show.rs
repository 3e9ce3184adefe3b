//! Untyped JSON as the real server's messages print it.

use serde_json::Value;

use super::deeper;
use crate::rules::{Feature, Shown, quote};
use crate::schema::Release;
pub(super) use reapply_model::go_syntax::type_name as go_type;

/// The offending value of an error. Lists and objects are JSON since 1.34, and Go syntax before.
pub(super) fn shown(value: &Value, release: Release) -> Shown {
    match value {
        Value::Number(_) => Shown::Verbatim(plain(value)),
        Value::Array(_) | Value::Object(_) if release.has(Feature::JsonInErrors) => {
            Shown::Verbatim(crate::codec::json::to_string(value))
        }
        Value::Array(_) | Value::Object(_) => Shown::Verbatim(go(value, true)),
        _ => value.clone().into(),
    }
}

/// As Go's `%v` prints it.
pub(super) fn plain(value: &Value) -> String {
    go(value, false)
}

fn go(value: &Value, as_syntax: bool) -> String {
    let separator = if as_syntax { ", " } else { " " };
    let text = |text: &str| if as_syntax { quote(text) } else { text.to_owned() };
    deeper(|| match value {
        Value::Null => if as_syntax { "interface {}(nil)" } else { "<nil>" }.to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| float(number.as_f64().unwrap_or_default()), |int| int.to_string())
        }
        Value::String(string) => text(string),
        Value::Array(items) => {
            let items = items.iter().map(|item| go(item, as_syntax)).collect::<Vec<_>>().join(separator);
            if as_syntax { format!("[]interface {{}}{{{items}}}") } else { format!("[{items}]") }
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, member)| format!("{}:{}", text(key), go(member, as_syntax)));
            let members = members.collect::<Vec<_>>().join(separator);
            if as_syntax { format!("map[string]interface {{}}{{{members}}}") } else { format!("map[{members}]") }
        }
    })
}

/// As Go's `%g` prints it: `1.5`, `1e+06`, `1e-05`.
pub(super) fn float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}
