//! What a check found, as SARIF 2.1.0, which code hosts show at the lines of a change.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reapply_model::value::{Value, json};

use super::{Entry, Gate, Standing, results};
use crate::{output, secrets};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Gate {
    pub fn sarif(&self) -> String {
        // Code hosts raise an alert for every result, so a warning that the change did not bring is none.
        let mut entries: Vec<_> = self.entries().filter(|(_, it)| it.standing != Standing::AlreadyThere).collect();
        entries.sort_by_key(|(_, entry)| (std::cmp::Reverse(entry.severity), entry.kind));
        let kinds: BTreeSet<_> = entries.iter().map(|(_, entry)| entry.kind).collect();
        let rules = kinds.iter().map(|kind| {
            json!({
                "id": kind.to_string(),
                "shortDescription": {"text": format!("reapply check: {kind}")},
                "defaultConfiguration": {"level": kind.severity().to_string()},
            })
        });
        let notices = self.obstacle().into_iter().map(|fault| ("error", fault));
        let notices = notices.chain(self.remarks().into_iter().map(|remark| ("note", remark)));
        let notices = notices.map(|(level, text)| json!({"level": level, "message": message(&text)}));
        let run = json!({
            "tool": {"driver": {"name": "reapply", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)}},
            "invocations": [{
                "executionSuccessful": self.obstacle().is_none(),
                "toolExecutionNotifications": Value::from_iter(notices),
            }],
            "results": Value::from_iter(entries.into_iter().map(|(application, entry)| result(application, entry))),
        });
        output::json(&json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})) + "\n"
    }
}

fn result(application: &str, entry: &Entry) -> Value {
    let name = secrets::redact(&(results::prefix(application, !application.is_empty()) + &entry.name())).into_owned();
    let (wanted, found) = (&entry.mismatch.wanted, &entry.mismatch.found);
    let text = format!("{name}: wanted {wanted}, found {found}\n{}\n{}", entry.why, entry.remedy);
    let file = entry.place.file.trim_start_matches("./");
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let mut result = json!({
        "ruleId": entry.kind.to_string(),
        "level": entry.severity.to_string(),
        "message": message(text.trim_end()),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(file, IN_URI))},
        }}],
        "partialFingerprints": {"resultName/v1": name},
    });
    if let Some(line) = entry.place.line {
        result["locations"][0]["physicalLocation"]["region"] = json!({"startLine": line.max(1)});
    }
    let accepted = match &entry.standing {
        Standing::Waived(reason) => reason,
        Standing::Known => "The baseline has it.",
        _ => return result,
    };
    result["suppressions"] = json!([{"kind": "external", "justification": output::printable(accepted)}]);
    result
}

/// In a message, `[text](target)` is a link. Other brackets are text, as in a field's path.
fn message(text: &str) -> Value {
    json!({"text": output::printable(text).replace("](", "\\](")})
}
