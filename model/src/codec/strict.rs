//! What `fieldValidation` reports: unknown and duplicate fields.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::Value;

/// The real JSON decoder stops collecting after this many.
const MOST_REPORTED: usize = 100;

/// A decoded body.
#[derive(Debug, Clone, PartialEq)]
pub struct Decoded {
    /// What it holds.
    pub value: Value,
    /// What strict field validation objects to, such as `unknown field "spec.x"`.
    pub strict: Vec<String>,
}

/// One step from an object to something in it.
pub(super) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// The position of a JSON decoder, and its findings so far.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub(super) path: Vec<Step<'a>>,
    pub(super) found: Vec<String>,
}

impl Findings<'_> {
    /// Reports `key` of the current object as `unknown` or `duplicate`, once.
    pub(super) fn report(&mut self, fault: &str, key: &str) {
        if self.found.len() >= MOST_REPORTED {
            return;
        }
        let mut path = String::new();
        for step in &self.path {
            let _ = match step {
                Step::Key(key) => write!(path, ".{key}"),
                Step::Index(index) => write!(path, "[{index}]"),
            };
        }
        let _ = write!(path, ".{key}");
        let finding = format!("{fault} field {}", go_quote(path.strip_prefix('.').unwrap_or(&path)));
        if !self.found.contains(&finding) {
            self.found.push(finding);
        }
    }
}

/// Text as Go's `%q` prints it.
pub(super) fn go_quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        go_escape(c, '"', &mut quoted);
    }
    quoted.push('"');
    quoted
}

/// One character as it stands between Go's `quote`s.
pub(super) fn go_escape(c: char, quote: char, out: &mut String) {
    let _ = match c {
        '\\' => write!(out, "\\\\"),
        _ if c == quote => write!(out, "\\{c}"),
        '\x07'..='\r' => write!(out, "\\{}", ['a', 'b', 't', 'n', 'v', 'f', 'r'][c as usize - 7]),
        '\0'..='\x1f' | '\x7f' => write!(out, "\\x{:02x}", c as u32),
        '\u{80}'..='\u{a0}'
        | '\u{ad}'
        | '\u{2000}'..='\u{200f}'
        | '\u{2028}'..='\u{202f}'
        | '\u{3000}'
        | '\u{feff}' => {
            write!(out, "\\u{:04x}", c as u32)
        }
        _ => write!(out, "{c}"),
    };
}
