//! Objects that a server wrote out.

use reapply_model::Edit;
use reapply_model::facts::{LAST_APPLIED, SERVERS_OWN};
use reapply_model::value::Value;

/// Takes the server's and kubectl's records out of an object's metadata.
pub(crate) fn as_manifest(object: &mut Value) {
    object.remove_all("metadata", &SERVERS_OWN);
    object.remove_all("metadata.annotations", &[LAST_APPLIED]);
}
