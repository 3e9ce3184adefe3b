//! What the real server refuses though YAML 1.2, and so `saphyr-parser`, allows it:
//!
//! - a tab before a line's first token, or at the start of a block scalar;
//! - in brackets, an unquoted string that holds `?` or starts with `:`, `|` or `>`;
//! - the escape `\/`.
//!
//! `codec/tests/answers/apply.jsonl` has the real server's answer to each.

use saphyr_parser::{Event, ScalarStyle, Span};

use super::error::{Error, NO_TOKEN, Stage, TAB_IN_BLOCK_SCALAR, TAB_IN_INDENTATION};
use super::repair;
use super::source::Cursor;

/// An open collection.
#[derive(Clone, Copy)]
enum Open {
    Flow { closer: char },
    Block { column: usize },
}

/// Follows the events of one text.
pub(super) struct Strictness<'a> {
    cursor: Cursor<'a>,
    open: Vec<Open>,
    /// The text after the last scalar, alias or bracket, and its line.
    unread: (&'a str, usize),
    /// If that was a plain scalar, the column of its collection: tabs to the right of it are still its own.
    plain_in: Option<usize>,
}

impl<'a> Strictness<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { cursor: Cursor::new(text), open: Vec::new(), unread: (text, 1), plain_in: None }
    }

    /// Checks an event, and returns the text from its start on and from its end on.
    pub(super) fn check(&mut self, event: &Event, span: Span) -> Result<(&'a str, &'a str), Error> {
        let (rest, parent) = (self.cursor.text_at(span.start), self.open.last().copied());
        let gap = self.unread.0.get(..self.unread.0.len().saturating_sub(rest.len())).unwrap_or_default();
        let in_flow = matches!(parent, Some(Open::Flow { .. }));
        let is_token = match event {
            Event::Scalar(text, style, ..) => !text.is_empty() || *style != ScalarStyle::Plain,
            Event::Alias(_) => true,
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let own = match (event, after_properties(rest).chars().next()) {
                    (Event::SequenceStart(..), Some('[')) => Some(Open::Flow { closer: ']' }),
                    (Event::MappingStart(..), Some('{')) => Some(Open::Flow { closer: '}' }),
                    _ => None,
                };
                self.open.push(own.or(parent.filter(|_| in_flow)).unwrap_or(Open::Block { column: span.start.col() }));
                own.is_some()
            }
            Event::SequenceEnd | Event::MappingEnd => {
                self.open.pop();
                in_flow || self.open.is_empty()
            }
            _ => false,
        };
        if !is_token {
            return Ok((rest, rest));
        }
        if !in_flow && gap.as_bytes().contains(&b'\t') {
            self.check_tabs(gap, self.unread.0.len() == self.cursor.length())?;
        }
        if let Event::Scalar(text, style, ..) = event {
            check_scalar(text, *style, parent, after_properties(rest), span.start.line())?;
        }
        // The span of a bracket is not to be trusted to end with it.
        let end = if matches!(event, Event::Scalar(..) | Event::Alias(_)) { span.end } else { span.start };
        self.unread = (self.cursor.text_at(end), end.line());
        self.plain_in = match (event, parent) {
            (Event::Scalar(_, ScalarStyle::Plain, ..), Some(Open::Block { column })) => Some(column),
            _ => None,
        };
        Ok((rest, self.unread.0))
    }

    /// Between the tokens of a block, no tab may come before a line's first key or value.
    fn check_tabs(&self, gap: &str, starts_text: bool) -> Result<(), Error> {
        let mut plain_in = self.plain_in;
        for (index, line) in gap.split('\n').enumerate() {
            let indentation = line.trim_start_matches([' ', '-', '?']);
            if (index > 0 || starts_text) && indentation.starts_with('\t') {
                let column = line.len() - indentation.len();
                let cause = match plain_in.filter(|_| line.trim_start_matches(' ').starts_with('\t')) {
                    Some(collection) if column > collection => None,
                    Some(_) => Some(TAB_IN_INDENTATION),
                    None => Some(NO_TOKEN),
                };
                cause.map_or(Ok(()), |cause| Err(Error::new(Stage::Scanner, self.unread.1 + index, cause)))?;
            }
            plain_in = plain_in.filter(|_| line.trim().is_empty());
        }
        Ok(())
    }
}

/// `rest` is the text from the scalar's start on.
fn check_scalar(text: &str, style: ScalarStyle, parent: Option<Open>, rest: &str, line: usize) -> Result<(), Error> {
    let escapes_slash = || repair::quoted(rest).split("\\\\").any(|part| part.contains("\\/"));
    let states_indentation = || rest.trim_start_matches(['|', '>', '+', '-']).starts_with(|c: char| c.is_ascii_digit());
    let first_content = text.trim_start_matches('\n');
    Err(match (style, parent) {
        (ScalarStyle::Plain, Some(Open::Flow { .. })) if text.starts_with(['|', '>']) => {
            Error::new(Stage::Scanner, line, NO_TOKEN)
        }
        (ScalarStyle::Plain, Some(Open::Flow { .. })) if text.starts_with(':') => {
            Error::new(Stage::Parser, line, "did not find expected node content")
        }
        (ScalarStyle::Plain, Some(Open::Flow { closer })) if text.contains('?') => {
            Error::new(Stage::Parser, line, format!("did not find expected ',' or '{closer}'"))
        }
        (ScalarStyle::DoubleQuoted, _) if text.contains('/') && escapes_slash() => {
            Error::new(Stage::Scanner, line, "found unknown escape character")
        }
        (ScalarStyle::Literal | ScalarStyle::Folded, _) if first_content.starts_with('\t') && !states_indentation() => {
            Error::new(Stage::Scanner, line + 1 + text.len() - first_content.len(), TAB_IN_BLOCK_SCALAR)
        }
        _ => return Ok(()),
    })
}

/// A node's span starts at its anchor or tag.
fn after_properties(rest: &str) -> &str {
    (0..2).fold(rest, |rest, _| match rest.strip_prefix(['&', '!']) {
        Some(name) => name.trim_start_matches(|c: char| !c.is_whitespace() && !",[]{}".contains(c)).trim_start(),
        None => rest,
    })
}
