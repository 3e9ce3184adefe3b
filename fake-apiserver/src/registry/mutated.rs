//! Reading an object again after admission has patched it.

use reapply_model::value::Value;

use super::Registry;
use crate::codec::{Decoded, json, typed};
use crate::rules::Edit;

impl Registry {
    /// The typed round trip and the defaults of the object's own version. A custom resource is pruned only when read.
    pub(super) fn decode_again(&self, mut object: Value) -> Result<Decoded, String> {
        let (api_version, kind) = (object.text("apiVersion"), object.text("kind"));
        let text = json::to_string(&object);
        let Some(served) = self.catalog.kind(api_version, kind) else {
            // The body of a subresource.
            let ty = self
                .settings
                .profile
                .type_of(api_version, kind)
                .ok_or_else(|| format!("no kind {kind} in {api_version}"))?;
            return typed::from_json(&ty, text.as_bytes()).map_err(|error| error.to_string());
        };
        let mut decoded = self.decode_json(&served, text.as_bytes()).map_err(|fault| fault.cause())?;
        if served.custom().is_some() {
            decoded.value = object.copy_from(&decoded.value, "metadata").take();
        }
        self.api(&served).default(&mut decoded.value);
        Ok(decoded)
    }
}
