//! An object as it was at one revision.

use std::sync::Arc;

use super::Object;
use crate::codec::json;
use crate::merge::Managers;

/// An object in the history. One that has been superseded is kept as text, which takes a tenth of the memory, and lets
/// the next write reuse the tree's memory while the processor still has it in its cache.
#[derive(Clone)]
pub(crate) enum ObjectRevision {
    Current(Arc<Object>),
    Superseded(Arc<[u8]>, Managers),
}

impl ObjectRevision {
    pub(super) fn superseded(object: Arc<Object>) -> Self {
        // Unlike Go's writer, this one tells `1.0` from `1`.
        let mut text = Vec::with_capacity(2048);
        match serde_json::to_writer(&mut text, &object.body) {
            Ok(()) => Self::Superseded(text.into(), object.managers.clone()),
            Err(_) => Self::Current(object),
        }
    }

    pub(crate) fn object(&self) -> Arc<Object> {
        match self {
            Self::Current(object) => object.clone(),
            Self::Superseded(text, managers) => {
                Arc::new(Object { body: json::parse(text).unwrap_or_default(), managers: managers.clone() })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_superseded_object_reads_back_exactly() {
        let numbers = json!([1, 1.0, 1e21, 1e-7, 0.1, -0.0, i64::MIN, i64::MAX, f64::MAX, 9_007_199_254_740_993_i64]);
        let body = json!({"numbers": numbers, "": [null, {}, []], "<\"\\>": "\0\u{7f}\u{2028}é\u{fffd}𝄞"});
        let held = ObjectRevision::superseded(Arc::new(Object { body: body.clone(), managers: Managers::default() }));
        assert!(matches!(held, ObjectRevision::Superseded(..)));
        assert_eq!(held.object().body.to_string(), body.to_string());
    }
}
