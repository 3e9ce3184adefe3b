//! Objects that SOPS encrypted. The cluster gets them decrypted, with the same keys.

use base64::prelude::{BASE64_STANDARD, Engine};
use reapply_model::Edit;
use reapply_model::value::Value;

use crate::input::Manifest;

/// It is JSON, as some types of Secret demand.
const STAND_IN: &str = "{}";

/// Puts a stand-in of its type in the place of each encrypted value. False if the object is not encrypted.
pub(super) fn open(manifest: &mut Manifest) -> bool {
    if !manifest.value["sops"].is_object() {
        return false;
    }
    let object = &mut manifest.value;
    object.remove_at("sops");
    let is_secret = object["kind"] == "Secret";
    for (key, member) in object.members_mut() {
        let is_bytes = key == "binaryData" || key == "data" && is_secret;
        replace(member, &if is_bytes { BASE64_STANDARD.encode(STAND_IN) } else { STAND_IN.to_owned() });
    }
    true
}

fn replace(value: &mut Value, text: &str) {
    match value {
        Value::String(sealed) if sealed.starts_with("ENC[") => {
            *value = match sealed.rsplit_once("type:").map(|(_, ty)| ty) {
                Some("int]" | "float]") => 1.into(),
                Some("bool]") => true.into(),
                _ => text.into(),
            };
        }
        other => other.children_mut().for_each(|it| replace(it, text)),
    }
}
