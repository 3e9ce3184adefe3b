//! Taking the secret values out of a scenario, so that it can be saved and still shows its finding.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use reapply_model::value::Value;

use super::KNOWN;
use super::index::decode;
use super::places::{Form, each_value, holds_secrets};

/// The length of a shorter value matters to no limit, and is not given away.
const SHORT: usize = 64;
/// The keys of a scenario whose values are words of its format.
const KEYWORDS: [&str; 6] = ["by", "expect", "kubernetes", "quirks", "reports", "tags"];

/// Gives each value a stand-in that tools and servers treat alike. Equal values stay equal, and what was long, JSON,
/// wrapped or no base64 still is.
pub(crate) fn replace_with_stand_ins(scenario: &mut Value) {
    StandIns::default().replace(scenario, 0);
}

/// The number of each value.
#[derive(Default)]
struct StandIns(HashMap<Vec<u8>, usize>);

impl StandIns {
    fn replace(&mut self, value: &mut Value, depth: usize) {
        if holds_secrets(|key| value.get(key).map(|value| value.as_str().unwrap_or_default())) {
            each_value(value, &mut |value, form| self.replace_secret(value, form));
        }
        match value {
            Value::String(text) => *text = KNOWN.read().replace(text, |copy| self.plain(copy.as_bytes())).into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.replace(item, depth + 1)),
            Value::Object(members) => {
                // A step is at depth 2, and the user's objects are below it.
                let open = members.iter_mut().filter(|(key, _)| depth > 2 || !KEYWORDS.contains(&key.as_str()));
                open.for_each(|(_, member)| self.replace(member, depth + 1));
            }
            _ => {}
        }
    }

    fn replace_secret(&mut self, value: &mut Value, form: Form) {
        *value = match (value.as_str(), form) {
            (None, _) => 1.into(),
            (Some(text), Form::Plain) => self.plain(text.as_bytes()).into(),
            (Some(text), Form::Base64) => self.encoded(text).into(),
        };
    }

    fn encoded(&mut self, text: &str) -> String {
        let Some(bytes) = decode(text) else { return self.plain(text.as_bytes()) + "!" };
        let is_wrapped = text.contains(['\n', '\r']);
        BASE64_STANDARD.encode(self.plain(&bytes)) + if is_wrapped { "\n" } else { "" }
    }

    fn plain(&mut self, secret: &[u8]) -> String {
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
