//! Taking the values out of Secrets before anything sees them, so that no error, report or scenario can hold one.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

/// Gives each value a stand-in that the server treats alike: equal values stay equal, and what was long, JSON, or no
/// base64 still is.
#[derive(Default)]
pub(crate) struct StandIns(HashMap<Vec<u8>, usize>);

impl StandIns {
    /// Anything but a Secret stays as it is.
    pub fn hide(&mut self, object: &mut Value) {
        if object["kind"] != "Secret" || object["apiVersion"] != "v1" {
            return;
        }
        for (key, member) in object.as_object_mut().into_iter().flatten() {
            match key.as_str() {
                "apiVersion" | "kind" | "type" | "immutable" => {}
                "metadata" => self.hide_copies(member),
                // A misspelt `data` holds secrets too.
                _ => self.hide_all(member, key == "data"),
            }
        }
    }

    /// kubectl and kapp keep the whole manifest in an annotation.
    fn hide_copies(&mut self, metadata: &mut Value) {
        let annotations = metadata.get_mut("annotations").and_then(Value::as_object_mut);
        for annotation in annotations.into_iter().flat_map(|all| all.values_mut()) {
            let copy = annotation.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
            if let Some(mut copy) = copy.filter(|copy| copy["kind"] == "Secret") {
                self.hide(&mut copy);
                *annotation = format!("{copy}\n").into();
            }
        }
    }

    fn hide_all(&mut self, value: &mut Value, is_encoded: bool) {
        match value {
            Value::Object(members) => members.values_mut().for_each(|member| self.hide_all(member, is_encoded)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_all(item, is_encoded)),
            Value::Number(_) => *value = 1.into(),
            Value::String(text) if !is_encoded => *text = self.stand_in(text.as_bytes()),
            Value::String(text) => {
                *text = match BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")) {
                    Ok(bytes) => BASE64_STANDARD.encode(self.stand_in(&bytes)),
                    Err(_) => "not base64".to_owned(),
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn stand_in(&mut self, secret: &[u8]) -> String {
        /// A length below this matters to no limit, and is not given away.
        const SHORT: usize = 1024;
        if secret.is_empty() {
            return String::new();
        }
        let next = self.0.len() + 1;
        let number = *self.0.entry(secret.to_vec()).or_insert(next);
        let is_json = serde_json::from_slice::<Value>(secret).is_ok_and(|json| json.is_object());
        let text = if is_json { format!("{{\"stand-in\":{number}}}") } else { format!("stand-in-{number}") };
        let padding = if secret.len() < SHORT { 0 } else { secret.len() - text.len() };
        text + &" ".repeat(padding)
    }
}
