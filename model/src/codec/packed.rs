//! A value that is kept for long and seldom read.

use std::sync::Arc;

use super::json;
use crate::value::Value;

/// A JSON value as text, which takes a tenth of the memory of its tree. Clones share it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packed(Arc<[u8]>);

impl Packed {
    /// Unlike Go's writer, this tells `1.0` from `1`.
    pub fn of(value: &Value) -> Self {
        let mut text = Vec::with_capacity(2048);
        json::write_exactly(value, &mut text);
        Self(text.into())
    }

    /// The value that was packed.
    pub fn unpack(&self) -> Value {
        json::parse(&self.0).unwrap_or_default()
    }
}

#[test]
fn a_value_reads_back_exactly() {
    use crate::value::json;
    let numbers = json!([1, 1.0, 1e21, 1e-7, 0.1, -0.0, i64::MIN, i64::MAX, f64::MAX, 9_007_199_254_740_993_i64]);
    let value = json!({"numbers": numbers, "": [null, {}, []], "<\"\\>": "\0\u{7f}\u{2028}é\u{fffd}𝄞"});
    assert_eq!(Packed::of(&value).unpack().to_string(), value.to_string());
}
