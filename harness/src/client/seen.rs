//! An object as a server gave it.

use std::sync::Arc;

use reapply_model::codec::json;
use reapply_model::value::Value;
use serde::Deserialize;

/// The text of an answer. A step sees every object twice, and most are only compared by their marks, so the tree is built
/// when it is wanted and not kept. Clones share the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Seen(Arc<[u8]>, Arc<Marks>);

/// What tells objects and their versions apart. Each is empty if the object lacks it.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Marks {
    pub uid: String,
    pub resource_version: String,
    pub namespace: String,
    pub deletion_timestamp: Option<String>,
}

impl Seen {
    /// An error unless `text` is a JSON object.
    pub(super) fn new(text: &[u8]) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct Object {
            #[serde(default)]
            metadata: Marks,
        }
        Ok(Self(text.into(), serde_json::from_slice::<Object>(text)?.metadata.into()))
    }

    pub fn marks(&self) -> &Marks {
        &self.1
    }

    pub fn value(&self) -> Value {
        json::parse(&self.0).unwrap_or_default()
    }
}
