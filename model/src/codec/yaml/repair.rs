//! The real server reads some text that YAML 1.2 bars. `saphyr-parser` refuses that, so it is rewritten to mean the
//! same, on the same lines:
//!
//! - a quoted string or a bracket that goes on to the left of its key, or after a tab;
//! - a comment with no blank before it;
//! - `[-]` and `"\'"`.
//!
//! `codec/tests/answers/apply.jsonl` has the real server's answer to each.

/// Each repair means reading the text again. This bounds the bytes read in all.
pub(super) const MAX_REREAD: usize = 16 << 20;

/// The text with the fault at `rest` mended, if `complaint` is about one that Kubernetes lets pass.
pub(super) fn attempt(text: &str, rest: &str, complaint: &str) -> Option<String> {
    let before = text.strip_suffix(rest)?;
    let (replaced, replacement) = match complaint {
        "invalid indentation in quoted scalar" => (quoted(rest), indent_breaks(quoted(rest), before)?),
        "invalid indentation" | "invalid indentation in flow construct" => {
            let inside = bracketed(rest);
            let starts_line = before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
            (inside, if starts_line { margin(before) } else { String::new() } + &indent_breaks(inside, before)?)
        }
        "comments must be separated from other tokens by whitespace" if rest.starts_with('#') => ("", " ".to_owned()),
        "tab cannot be used as indentation" => ("", margin(before)),
        "tabs disallowed within this context (block indentation)" if seems_in_brackets(before) => {
            let (earlier_lines, indentation) = before.rsplit_once('\n')?;
            return Some(format!("{earlier_lines}\n{}{indentation}{rest}", margin(before)));
        }
        "plain scalar cannot start with '-' followed by ,[]{}" => ("-", "'-'".to_owned()),
        "while parsing a quoted scalar, found unknown escape character" => {
            let parts: Vec<_> = quoted(rest).split("\\\\").map(|part| part.replace("\\'", "'")).collect();
            (quoted(rest), parts.join("\\\\"))
        }
        _ => return None,
    };
    let after = rest.strip_prefix(replaced)?;
    (replaced != replacement).then(|| format!("{before}{replacement}{after}"))
}

/// The quoted scalar that `rest` starts with, up to its closing quote.
pub(super) fn quoted(rest: &str) -> &str {
    let mut chars = rest.chars();
    let quote = chars.next();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some('"'), '\\') => drop(chars.next()),
            (Some('\''), '\'') if chars.as_str().starts_with('\'') => drop(chars.next()),
            _ if Some(c) == quote => break,
            _ => {}
        }
    }
    rest.strip_suffix(chars.as_str()).unwrap_or(rest)
}

/// A wrong guess costs only the wording: outside brackets, the tab is refused on the next reading.
fn seems_in_brackets(before: &str) -> bool {
    before.matches(['[', '{']).count() > before.matches([']', '}']).count()
}

/// The text up to the next bracket that may close a collection.
fn bracketed(rest: &str) -> &str {
    rest.split([']', '}']).next().unwrap_or(rest)
}

/// Blanks that reach further right than any block collection in `before`.
fn margin(before: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-', '?', ':']).len();
    " ".repeat(before.lines().filter(|line| line.contains([':', '-'])).map(indent).max().unwrap_or(0) + 1)
}

fn indent_breaks(text: &str, before: &str) -> Option<String> {
    let margin = margin(before);
    (margin.len().saturating_mul(text.lines().count()) <= MAX_REREAD)
        .then(|| text.replace('\n', &format!("\n{margin}")))
}
