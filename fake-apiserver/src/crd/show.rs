//! Untyped JSON as the real server's messages print it.

use reapply_model::go_syntax::literal;
pub(super) use reapply_model::go_syntax::{float, plain, type_name as go_type};
use reapply_model::value::Value;

use crate::rules::{Feature, Shown};
use crate::schema::Release;

/// The offending value of an error. Lists and objects are JSON since 1.34, and Go syntax before.
pub(super) fn shown(value: &Value, release: Release) -> Shown {
    match value {
        Value::Number(_) => Shown::Verbatim(plain(value)),
        Value::Array(_) | Value::Object(_) if release.has(Feature::JsonInErrors) => {
            Shown::Verbatim(crate::codec::json::to_string(value))
        }
        Value::Array(_) | Value::Object(_) => Shown::Verbatim(literal(value)),
        _ => value.clone().into(),
    }
}
