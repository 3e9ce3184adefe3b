//! YAML errors, in the real server's words and at its lines, since a refusal's message quotes them.

use std::fmt;

use saphyr_parser::ScanError;

pub(super) const TAB_IN_INDENTATION: &str = "found a tab character that violates indentation";
pub(super) const TAB_IN_BLOCK_SCALAR: &str = "found a tab character where an indentation space is expected";
pub(super) const NO_TOKEN: &str = "found character that cannot start any token";

/// Why a text is not YAML. It displays as the real server words it, with a line that is often missing or one too low:
/// show people `line` and `cause`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The line of the fault, from 1.
    pub line: usize,
    /// The fault, with no position.
    pub cause: String,
    stage: Stage,
}

/// The part of the real server's YAML reader that finds a fault, which decides how it gives the line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// The line, unless it is the first.
    Scanner,
    /// The line before.
    Parser,
    /// No line.
    Decoder,
    /// Neither a line nor `yaml:`.
    Json,
}

/// Part of a message of `saphyr-parser`, and what the real server says there.
const TRANSLATIONS: [(&str, &str, Stage); 15] = [
    ("',' or ']'", "did not find expected ',' or ']'", Stage::Parser),
    ("',' or '}'", "did not find expected ',' or '}'", Stage::Parser),
    ("expected key", "did not find expected key", Stage::Parser),
    ("invalid trailing content", "did not find expected key", Stage::Parser),
    ("'-' indicator", "did not find expected '-' indicator", Stage::Parser),
    ("node content", "did not find expected node content", Stage::Parser),
    ("misplaced bracket", "did not find expected node content", Stage::Parser),
    ("<document start>", "did not find expected <document start>", Stage::Parser),
    ("simple key expect", "could not find expected ':'", Stage::Scanner),
    ("hexadecimal", "did not find expected hexdecimal number", Stage::Scanner),
    ("unexpected character", NO_TOKEN, Stage::Scanner),
    ("tabs disallowed", NO_TOKEN, Stage::Scanner),
    ("plain scalar, found a tab", TAB_IN_INDENTATION, Stage::Scanner),
    ("start with a tab", TAB_IN_BLOCK_SCALAR, Stage::Scanner),
    ("recursion limit", "exceeded max depth of 255 for brackets in text that is not JSON", Stage::Scanner),
];

impl Error {
    pub(super) fn new(stage: Stage, line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), stage }
    }

    /// For a text whose first line has the number `first_line`.
    pub(super) fn counted_from(self, first_line: usize) -> Self {
        Self { line: self.line + first_line - 1, ..self }
    }

    pub(super) fn too_deep(line: usize, limit: usize) -> Self {
        Self::new(Stage::Scanner, line, format!("exceeded max depth of {limit}"))
    }

    /// `rest` is the text from the error's position on.
    pub(super) fn translate(error: &ScanError, rest: &str) -> Self {
        let info = error.info();
        // These point at the start of a scalar, and the real server at the faulty line in it.
        let mut later_lines = rest.lines().skip(1);
        let faulty = if info.contains("scalar") && info.ends_with("a tab") {
            later_lines.position(|line| line.trim_start_matches(' ').starts_with('\t'))
        } else if info.ends_with("unexpected document indicator") {
            later_lines.position(|line| line.starts_with("---") || line.starts_with("..."))
        } else if info.ends_with("unexpected end of stream") {
            rest.matches('\n').count().checked_sub(1)
        } else {
            None
        };
        let line = error.marker().line() + faulty.map_or(0, |index| index + 1);
        if info.contains("unknown anchor") {
            return Self::new(Stage::Decoder, line, format!("unknown anchor '{}' referenced", alias_name(rest)));
        }
        let without_context = info.split_once(", ").filter(|_| info.starts_with("while ")).map_or(info, |(_, end)| end);
        let known = TRANSLATIONS.iter().find(|(part, ..)| info.contains(part));
        known.map_or(Self::new(Stage::Scanner, line, without_context), |&(_, cause, stage)| {
            Self::new(stage, line, cause)
        })
    }
}

/// The name in the `*name` that `rest` starts with.
pub(super) fn alias_name(rest: &str) -> &str {
    rest.trim_start_matches('*').split(|c: char| c.is_whitespace() || ",[]{}".contains(c)).next().unwrap_or_default()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, cause, stage } = self;
        match (stage, line) {
            (Stage::Json, _) => f.write_str(cause),
            (Stage::Decoder, _) | (_, ..=1) => write!(f, "yaml: {cause}"),
            (Stage::Scanner, _) => write!(f, "yaml: line {line}: {cause}"),
            (Stage::Parser, _) => write!(f, "yaml: line {}: {cause}", line - 1),
        }
    }
}

impl std::error::Error for Error {}
