//! What is wrong with a file, and where.

use std::fmt;
use std::sync::Arc;

/// A file, and a line in it if the matter has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: Option<usize>,
    /// Whether it is our own text, whose Secrets are no secret.
    pub is_built_in: bool,
}

impl Location {
    pub fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string().into(), line: None, is_built_in: false }
    }

    /// A text that is embedded or generated.
    pub fn built_in(name: impl fmt::Display) -> Self {
        Self { is_built_in: true, ..Self::file(name) }
    }

    pub fn on_line(&self, line: usize) -> Self {
        Self { line: Some(line), ..self.clone() }
    }

    pub fn error(&self, cause: impl fmt::Display) -> InputError {
        InputError { at: self.clone(), cause: cause.to_string() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// A fault in a file that a user gave.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{at}: {cause}")]
pub(crate) struct InputError {
    pub at: Location,
    pub cause: String,
}

/// Why a text is not YAML, with nothing quoted from it: in a broken file, any word may be a secret.
pub(super) fn syntax_cause(cause: &str) -> &str {
    let quoting = [
        ("unknown anchor", "a value that starts with * is an alias, and this one has no anchor; put it in quotes"),
        ("anchor '", "an anchor's value contains itself"),
        ("cannot decode", "the value does not fit its !! tag"),
        ("invalid map key", "a map or a list is used as a key; put a value that starts with { or [ in quotes"),
        ("unsupported map key", "a key is null, or too large a number"),
    ];
    quoting.into_iter().find(|(start, _)| cause.starts_with(start)).map_or(cause, |(_, plain)| plain)
}

/// The candidate that `written` is most likely a slip for.
pub(crate) fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    let scored = candidates.into_iter().map(|name| (strsim::damerau_levenshtein(&written, &name.to_lowercase()), name));
    scored.filter(|(distance, name)| *distance <= name.len().div_ceil(4)).min().map(|(_, name)| name)
}
