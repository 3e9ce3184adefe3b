//! Whether an object is out of sync.

use reapply_model::Edit;
use reapply_model::facts;
use reapply_model::merge::merge_patch;
use reapply_model::value::Value;

use super::Application;
use crate::client::{ApiError, Client, PatchType};
use crate::tool::kubectl::{self, Item};
use crate::tool::{LAST_APPLIED, client_side};

impl Application {
    /// Whether a sync would change it, outside the fields that are ignored.
    pub(super) fn differs(&self, client: &Client, item: &Item) -> Result<bool, ApiError> {
        if item.id.name.is_empty() {
            return Ok(true);
        }
        let Some(live) = client.get(&item.endpoint.path)? else { return Ok(true) };
        let mut item = Item { id: item.id, endpoint: item.endpoint.clone(), object: item.object.clone() };
        self.ignored.iter().for_each(|ignored| ignored.copy(&live, &mut item.object));
        let Some(mut predicted) = self.predict(client, &item, &live)? else { return Ok(true) };
        self.ignored.iter().for_each(|ignored| ignored.copy(&live, &mut predicted));
        Ok(compared(predicted) != compared(live))
    }

    /// Gives the ignored fields their live values. True if that changed any.
    pub(super) fn keep_ignored(&self, client: &Client, item: &mut Item) -> Result<bool, ApiError> {
        let live = if self.ignored.is_empty() { None } else { client.get(&item.endpoint.path)? };
        let Some(live) = live else { return Ok(false) };
        let written = item.object.clone();
        self.ignored.iter().for_each(|ignored| ignored.copy(&live, &mut item.object));
        Ok(written != item.object)
    }

    /// `None` if the write would be refused.
    ///
    /// Argo CD knows the defaults of built-in kinds, for which a dry run stands in. Of a custom kind it knows nothing.
    fn predict(&self, client: &Client, item: &Item, live: &Value) -> Result<Option<Value>, ApiError> {
        let query = [("fieldManager", self.manager()), ("dryRun", "All"), ("force", "true")];
        let ty = client.profile.type_of(&item.id.api_version, &item.id.kind);
        let written = facts::encoded(ty.as_ref().map_or("", facts::type_name), &item.object);
        let answer = if self.is_server_side(&item.object) {
            client.patch(&item.endpoint.path, &query, PatchType::Apply, &written)
        } else {
            let Ok((format, patch)) = client_side::three_way(client, item, &with_record(item, &written), live) else {
                return Ok(None);
            };
            if ty.is_none() || patch.as_object().is_some_and(|fields| fields.is_empty()) {
                let mut predicted = live.clone();
                merge_patch::apply(&mut predicted, patch);
                return Ok(Some(predicted));
            }
            client.patch(&item.endpoint.path, &query[..2], format, &patch)
        };
        // The sync will draw them again.
        client.take_warnings();
        match answer {
            Err(ApiError::Refused(_)) => Ok(None),
            answer => Ok(Some(answer?.value())),
        }
    }
}

/// `written`, with the last-applied annotation that a sync of `item` gives it.
fn with_record(item: &Item, written: &Value) -> Value {
    let mut modified = written.clone();
    modified.copy_from(&kubectl::with_last_applied(&item.object), "metadata.annotations");
    modified
}

fn compared(mut object: Value) -> Value {
    object.remove_at("status");
    object.remove_all("metadata", &["managedFields", "generation", "resourceVersion", "creationTimestamp"]);
    object.remove_all("metadata.annotations", &[LAST_APPLIED]);
    object
}
