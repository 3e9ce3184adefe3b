//! What is wrong with a file, and where.

use std::fmt;
use std::sync::Arc;

/// A file, and a line in it if the matter has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: Option<usize>,
}

impl Location {
    pub fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string().into(), line: None }
    }

    pub fn on_line(&self, line: usize) -> Self {
        Self { file: self.file.clone(), line: Some(line) }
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

/// The candidate that `written` is most likely a slip for.
pub(crate) fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    let scored = candidates.into_iter().map(|name| (strsim::damerau_levenshtein(&written, &name.to_lowercase()), name));
    scored.filter(|(distance, name)| *distance <= name.len().div_ceil(4)).min().map(|(_, name)| name)
}
