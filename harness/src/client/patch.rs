//! A patch that someone other than the tool sends.

use reapply_model::Edit;
use reapply_model::value::Value;

use super::{ApiError, Client, Seen};
use crate::input::ObjectId;

/// Its names are those that scenarios use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PatchType {
    Merge,
    Json,
    Strategic,
    Apply,
}

impl PatchType {
    pub(super) fn content_type(self) -> &'static str {
        match self {
            Self::Merge => "application/merge-patch+json",
            Self::Json => "application/json-patch+json",
            Self::Strategic => "application/strategic-merge-patch+json",
            Self::Apply => "application/apply-patch+yaml",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Patch {
    pub format: PatchType,
    pub body: Value,
    pub manager: String,
    pub subresource: Option<String>,
    pub force: bool,
}

impl Patch {
    /// A body with a status goes to that subresource.
    pub fn merge(manager: &str, body: Value) -> Self {
        let subresource = body.get("status").map(|_| "status".to_owned());
        Self { format: PatchType::Merge, body, manager: manager.to_owned(), subresource, force: false }
    }

    /// An apply patch must say which object it is, and a scenario need not repeat that.
    pub fn send(&self, client: &Client, id: &ObjectId) -> Result<Seen, ApiError> {
        let (mut path, mut body) = (client.endpoint(id)?.path, self.body.clone());
        path.extend(self.subresource.iter().flat_map(|name| ["/", name]));
        let mut query = vec![("fieldManager", self.manager.as_str()), ("fieldValidation", "Strict")];
        if self.format == PatchType::Apply {
            query.push(("force", if self.force { "true" } else { "false" }));
            if self.subresource.as_deref() == Some("scale") {
                body.fill("apiVersion", "autoscaling/v1").fill("kind", "Scale");
            }
            body.fill("apiVersion", &*id.api_version).fill("kind", &*id.kind);
            // Metadata that is no map is left for the server to refuse.
            if body.get("metadata").is_none_or(Value::is_object) {
                body.fill("metadata.name", &*id.name);
            }
        }
        client.patch(&path, &query, self.format, &body)
    }
}
