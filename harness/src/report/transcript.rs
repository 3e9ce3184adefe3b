//! What a step sent and printed, cut to a size that people read.

use reapply_model::value::Value;

use crate::assert::Mismatch;
use crate::client::Exchange;
use crate::secrets;
use crate::tool::{LAST_APPLIED, Outcome};

const LINES: usize = 50;
const LAST_LINES: usize = 10;
const REQUESTS: usize = 30;
const WIDTH: usize = 700;

/// What a cut leaves of a secret value may be too little to know it by, so it is hidden first.
fn clip(line: &str) -> String {
    let line = secrets::redact(line);
    match line.char_indices().nth(WIDTH).and_then(|(end, _)| line.split_at_checked(end)) {
        Some((kept, rest)) => format!("{kept}… ({} more bytes)", rest.len()),
        None => line.into_owned(),
    }
}

/// Keeps both ends of a long text: a program's last words are most often its cause.
pub(crate) fn excerpt(text: &str) -> String {
    let mut lines = text.trim_end().lines();
    let mut kept: Vec<_> = lines.by_ref().take(LINES).map(clip).collect();
    let last: Vec<_> = lines.by_ref().rev().take(LAST_LINES).map(clip).collect();
    if let more @ 1.. = lines.count() {
        kept.push(format!("… ({more} more lines)"));
    }
    kept.extend(last.into_iter().rev());
    kept.join("\n")
}

pub(crate) fn shorten(mismatch: Mismatch) -> Mismatch {
    Mismatch { wanted: excerpt(&mismatch.wanted), found: excerpt(&mismatch.found), ..mismatch }
}

/// Its error is left out: the mismatch has that.
pub(crate) fn output(outcome: &Outcome) -> String {
    let warnings = outcome.warnings.iter().map(|warning| format!("{warning}\n"));
    excerpt(&warnings.chain([outcome.output.clone()]).collect::<String>())
}

/// A line for each request but discovery, with its body on a second line. Where there are many, only the writes.
pub(crate) fn requests(exchanges: &[Exchange]) -> Vec<String> {
    let mut shown: Vec<_> = exchanges.iter().filter(|exchange| !is_discovery(&exchange.path)).collect();
    let all = shown.len();
    if all > REQUESTS / 3 && shown.iter().any(|exchange| exchange.method != "GET") {
        shown.retain(|exchange| exchange.method != "GET");
    }
    let mut lines: Vec<_> = shown.into_iter().take(REQUESTS).map(describe).collect();
    if let more @ 1.. = all - lines.len() {
        lines.push(format!("… ({more} more)"));
    }
    lines
}

fn is_discovery(path: &str) -> bool {
    let path = path.split('?').next().unwrap_or_default();
    let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
    matches!(
        parts.as_slice(),
        ["openapi" | "version", ..] | ["api"] | ["api", _] | ["apis"] | ["apis", _] | ["apis", _, _]
    )
}

fn describe(Exchange { method, path, body, status, .. }: &Exchange) -> String {
    let head = format!("{method} {} → {status}", clip(path));
    let is_secret = path.starts_with("/api/v1/") && path.split(['/', '?']).nth(5) == Some("secrets");
    let body = match (serde_json::from_slice::<Value>(body), str::from_utf8(body)) {
        _ if body.is_empty() => return head,
        (Ok(mut object), _) => {
            // It repeats the whole manifest, and would push what matters out of sight.
            let annotations = object.pointer_mut("/metadata/annotations");
            if let Some(copy) = annotations.and_then(|all| all.get_mut(LAST_APPLIED)).filter(|copy| copy.is_string()) {
                *copy = "…".into();
            }
            if is_secret && method != "DELETE" {
                secrets::mask(&mut object);
            }
            object.to_string()
        }
        _ if is_secret => format!("({} bytes of a Secret)", body.len()),
        (_, Ok(text)) if !text.contains('\0') => Value::from(text).to_string(),
        _ => format!("({} bytes of protobuf)", body.len()),
    };
    format!("{head}\n  {}", clip(&body))
}
