//! The codecs against answers that `dev/scripts/record-codec-answers` took from kube-apiserver 1.34.3.

use serde::Deserialize;

use super::type_named;
use crate::codec::{Decoded, json, protobuf, typed, yaml};
use crate::value::Value;

#[derive(Deserialize)]
struct Recording {
    #[serde(rename = "type")]
    type_name: String,
    body: String,
    /// A JSON pointer to the part of the result that was recorded.
    at: String,
    real: Answer,
    /// A known difference, listed in docs/fidelity/encodings.md. It is held to differ still.
    #[serde(default)]
    differs: bool,
}

#[derive(Deserialize, Debug)]
struct Answer {
    #[serde(default)]
    value: Value,
    #[serde(default)]
    strict: Vec<String>,
    error: Option<String>,
}

impl Recording {
    fn agrees(&self, ours: &Result<Decoded, String>) -> bool {
        match (ours, &self.real.error) {
            // The handler puts its own words before the cause, and for some the start of the body after it.
            (Err(cause), Some(message)) => {
                message.ends_with(&format!(": {cause}")) || message.contains(&format!(": {cause} ("))
            }
            (Ok(decoded), None) => {
                let part = decoded.value.pointer(&self.at).unwrap_or(&Value::Null);
                json::to_string(part) == json::to_string(&self.real.value) && decoded.strict == self.real.strict
            }
            _ => false,
        }
    }

    /// A dry run answers with what storage would give back.
    fn stored(&self, mut decoded: Decoded) -> Decoded {
        typed::as_stored(&type_named(&self.type_name), &mut decoded.value);
        decoded
    }
}

fn replay(file: &str, decode: impl Fn(&Recording) -> Result<Decoded, String>) {
    let path = format!("{}/src/codec/tests/answers/{file}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let lines = std::fs::read_to_string(path).unwrap();
    let recordings: Vec<Recording> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let wrong = recordings
        .iter()
        .map(|recording| (recording, decode(recording)))
        .filter(|(recording, ours)| recording.agrees(ours) == recording.differs);
    let wrong: Vec<_> = wrong
        .map(|(recording, ours)| format!("{:?}\n  real {:?}\n  ours {ours:?}", recording.body, recording.real))
        .collect();
    assert!(
        !recordings.is_empty() && wrong.is_empty(),
        "{} of {}:\n{}",
        wrong.len(),
        recordings.len(),
        wrong.join("\n")
    );
}

#[test]
fn yaml_is_read_as_in_an_apply() {
    replay("apply", |recording| yaml::parse(recording.body.as_bytes()).map_err(|error| error.to_string()));
}

#[test]
fn yaml_is_printed_as_in_a_reply() {
    replay("print", |recording| {
        let object = json::parse(recording.body.as_bytes()).unwrap();
        Ok(Value::from(yaml::to_string(&crate::value::json!({"v": object["v"]}))).into())
    });
}

#[test]
fn json_is_decoded_as_in_a_create() {
    replay("json", |recording| {
        json::type_meta(recording.body.as_bytes())?;
        if recording.type_name.ends_with(" W") {
            return json::parse_strict(recording.body.as_bytes()).map_err(|error| error.to_string());
        }
        let decoded = typed::from_json(&type_named(&recording.type_name), recording.body.as_bytes());
        decoded.map(|decoded| recording.stored(decoded)).map_err(|error| error.to_string())
    });
}

#[test]
fn values_are_converted_as_after_a_strategic_merge() {
    replay("strategic", |recording| {
        let decoded =
            typed::from_value(&type_named(&recording.type_name), json::parse(recording.body.as_bytes()).unwrap());
        decoded.map(|decoded| recording.stored(decoded)).map_err(|error| error.to_string())
    });
}

#[test]
fn protobuf_is_decoded_as_in_a_create() {
    replay("protobuf", |recording| {
        let pairs = (0..recording.body.len()).step_by(2).map(|at| &recording.body[at..at + 2]);
        let body: Vec<_> = pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect();
        let value = protobuf::unwrap(&body)
            .and_then(|envelope| protobuf::decode(&type_named(&recording.type_name), envelope.raw));
        value.map(|value| recording.stored(Decoded::from(value))).map_err(|error| error.to_string())
    });
}
