//! Feeds the events of `saphyr-parser` to the builder.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span, Tag};

use super::Allowance;
use super::error::{Error, Stage, alias_name};
use super::repair;
use super::scalar::{self, Meaning};
use super::source::Cursor;
use super::strictness::Strictness;
use super::tree::{Builder, Document};
use crate::value::Text;

enum Unreadable {
    Scan(ScanError),
    Content(Error),
}

/// The first `count` documents of a `text` that starts on `first_line`.
pub(super) fn read(
    text: &str,
    (count, max_depth): (usize, usize),
    first_line: usize,
    allowance: &mut Allowance,
) -> Result<Vec<Document>, Error> {
    let (mut text, mut reread) = (Cow::Borrowed(text), 0);
    loop {
        let (strictness, builder) = (Strictness::new(&text), Builder::default());
        let reading = Reading { text: &text, strictness, builder, max_depth, first_line };
        match reading.documents(count, allowance) {
            Ok(documents) => return Ok(documents),
            Err(Unreadable::Content(error)) => return Err(error),
            Err(Unreadable::Scan(error)) => {
                reread += text.len().max(1024);
                let rest = Cursor::new(&text).text_at(*error.marker());
                let repaired = repair::attempt(&text, rest, error.info()).filter(|_| reread <= repair::MAX_REREAD);
                text = Cow::Owned(repaired.ok_or_else(|| Error::translate(&error, rest).counted_from(first_line))?);
            }
        }
    }
}

struct Reading<'a> {
    text: &'a str,
    strictness: Strictness<'a>,
    builder: Builder,
    max_depth: usize,
    first_line: usize,
}

impl Reading<'_> {
    fn documents(mut self, count: usize, allowance: &mut Allowance) -> Result<Vec<Document>, Unreadable> {
        let (mut parser, mut documents, mut left) = (Parser::new_from_str(self.text), Vec::new(), *allowance);
        while documents.len() < count
            && let Some(next) = parser.next_event()
        {
            let (event, span) = next.map_err(Unreadable::Scan)?;
            if matches!(event, Event::DocumentStart(_)) {
                continue;
            }
            let line = span.start.line() + self.first_line - 1;
            let unread = self.take(event, span, line).map_err(Unreadable::Content)?;
            left = self.builder.left_of(*allowance, line).map_err(Unreadable::Content)?;
            // The real server reads nothing past the root's end.
            documents.extend(if self.builder.depth() == 0 { self.builder.finish(unread) } else { None });
        }
        *allowance = left;
        Ok(documents)
    }

    /// Returns how many bytes follow the event.
    fn take(&mut self, event: Event, span: Span, line: usize) -> Result<usize, Error> {
        let (rest, after) = self.strictness.check(&event, span).map_err(|error| error.counted_from(self.first_line))?;
        let is_end = matches!(event, Event::SequenceEnd | Event::MappingEnd);
        let unread = rest.strip_prefix([']', '}']).filter(|_| is_end).unwrap_or(after).len();
        match event {
            Event::Scalar(mut text, style, anchor, tag) => {
                if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) && after.is_empty() {
                    drop_unwritten_break(text.to_mut(), self.text);
                }
                self.scalar(line, text.into(), style, tag.as_deref(), anchor)?;
            }
            Event::Alias(anchor) => self.builder.alias(line, anchor, alias_name(rest), self.max_depth)?,
            Event::SequenceStart(..) | Event::MappingStart(..) if self.builder.depth() >= self.max_depth => {
                return Err(Error::too_deep(line, self.max_depth));
            }
            Event::SequenceStart(anchor, _) => self.builder.open_list(line, anchor),
            Event::MappingStart(anchor, _) => self.builder.open_map(line, anchor),
            Event::SequenceEnd | Event::MappingEnd => self.builder.close()?,
            _ => {}
        }
        Ok(unread)
    }

    fn scalar(
        &mut self,
        line: usize,
        text: Text,
        style: ScalarStyle,
        tag: Option<&Tag>,
        anchor: usize,
    ) -> Result<(), Error> {
        let refuse = |cause: String| Error::new(Stage::Decoder, line, cause);
        let tag = tag.map(|tag| if tag.is_yaml_core_schema() { tag.suffix.as_str() } else { "" });
        let (meaning, text) = match (tag, style) {
            (None, ScalarStyle::Plain) | (Some("merge"), _) if text == "<<" => {
                return self.builder.merge_key(line, anchor);
            }
            (None, ScalarStyle::Plain) => (Meaning::of(&text), text),
            (None, _) => (Meaning::Text, text),
            (Some("binary"), _) => {
                let invalid = || refuse("!!binary value contains invalid base64 data".to_owned());
                (Meaning::Text, scalar::binary(&text).ok_or_else(invalid)?.into())
            }
            (Some(tag), _) => (Meaning::tagged(&text, tag).map_err(refuse)?, text),
        };
        self.builder.scalar(line, text, meaning, anchor)
    }
}

/// `saphyr-parser` ends a block scalar with a line break even where the `source` ends with none. Kubernetes does not.
fn drop_unwritten_break(scalar: &mut String, source: &str) {
    let final_breaks =
        |text: &str| text.chars().rev().take_while(|c| c.is_ascii_whitespace()).filter(|&c| c == '\n').count();
    let of_header = usize::from(scalar.trim_ascii().is_empty());
    if !source.ends_with(['\n', '\r'])
        && scalar.ends_with('\n')
        && final_breaks(scalar) + of_header > final_breaks(source)
    {
        scalar.pop();
    }
}
