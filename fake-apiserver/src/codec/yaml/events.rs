//! Feeds the events of `saphyr-parser` to the builder, and refuses what only YAML 1.2 allows.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span, Tag};

use super::error::{Error, Stage, alias_name};
use super::repair;
use super::scalar::{self, Meaning};
use super::source::Cursor;
use super::tree::{Builder, Document};

enum Fault {
    Scan(ScanError),
    Content(Error),
}

/// The first `count` documents.
pub(super) fn read(text: &str, count: usize, max_depth: usize) -> Result<Vec<Document>, Error> {
    let (mut text, mut reread) = (Cow::Borrowed(text), 0);
    loop {
        let reading =
            Reading { cursor: Cursor::new(&text), builder: Builder::default(), brackets: Vec::new(), max_depth };
        match reading.documents(&text, count) {
            Ok(documents) => return Ok(documents),
            Err(Fault::Content(error)) => return Err(error),
            Err(Fault::Scan(error)) => {
                reread += text.len().max(1024);
                let rest = Cursor::new(&text).text_at(*error.marker());
                let repaired = repair::attempt(&text, rest, error.info()).filter(|_| reread <= repair::MAX_REREAD);
                text = Cow::Owned(repaired.ok_or_else(|| Error::translate(&error, rest))?);
            }
        }
    }
}

struct Reading<'a> {
    cursor: Cursor<'a>,
    builder: Builder,
    /// For each open collection, the bracket that will close it, if it is in flow style.
    brackets: Vec<Option<char>>,
    max_depth: usize,
}

impl Reading<'_> {
    fn documents(mut self, text: &str, count: usize) -> Result<Vec<Document>, Fault> {
        let (mut parser, mut documents, mut first_line) = (Parser::new_from_str(text), Vec::new(), 1);
        while documents.len() < count
            && let Some(next) = parser.next_event()
        {
            match next.map_err(Fault::Scan)? {
                (Event::DocumentStart(_), span) => first_line = span.start.line(),
                (event, span) => self.take(event, span).map_err(Fault::Content)?,
            }
            // The real server reads nothing past the root's end.
            documents.extend(if self.builder.depth() == 0 { self.builder.finish(first_line) } else { None });
        }
        Ok(documents)
    }

    fn take(&mut self, event: Event, span: Span) -> Result<(), Error> {
        let line = span.start.line();
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.check_scalar(&text, style, span)?;
                self.scalar(line, text.into_owned(), style, tag.as_deref(), anchor)
            }
            Event::Alias(anchor) => {
                self.builder.alias(line, anchor, alias_name(self.cursor.text_at(span.start)), self.max_depth)
            }
            Event::SequenceStart(anchor, _) => {
                self.enter(span, '[', ']').map(|()| self.builder.open_list(line, anchor))
            }
            Event::MappingStart(anchor, _) => self.enter(span, '{', '}').map(|()| self.builder.open_map(line, anchor)),
            Event::SequenceEnd | Event::MappingEnd => {
                self.brackets.pop();
                self.builder.close()
            }
            _ => Ok(()),
        }
    }

    fn enter(&mut self, span: Span, opener: char, closer: char) -> Result<(), Error> {
        if self.builder.depth() >= self.max_depth {
            return Err(Error::too_deep(span.start.line(), self.max_depth));
        }
        let own = self.cursor.text_at(span.start).starts_with(opener).then_some(closer);
        self.brackets.push(own.or(self.brackets.last().copied().flatten()));
        Ok(())
    }

    fn check_scalar(&mut self, text: &str, style: ScalarStyle, span: Span) -> Result<(), Error> {
        let refuse = |stage, cause: &str| Err(Error::new(stage, span.start.line(), cause));
        match (style, self.brackets.last().copied().flatten()) {
            (ScalarStyle::Plain, Some(_)) if text.starts_with(':') => {
                refuse(Stage::Parser, "did not find expected node content")
            }
            (ScalarStyle::Plain, Some(closer)) if text.contains('?') => {
                refuse(Stage::Parser, &format!("did not find expected ',' or '{closer}'"))
            }
            (ScalarStyle::DoubleQuoted, _) if text.contains('/') => {
                let source = repair::quoted(self.cursor.text_at(span.start));
                let escapes_slash = source.split("\\\\").any(|part| part.contains("\\/"));
                if escapes_slash { refuse(Stage::Scanner, "found unknown escape character") } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn scalar(
        &mut self,
        line: usize,
        text: String,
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
                (Meaning::Text, scalar::binary(&text).ok_or_else(invalid)?)
            }
            (Some(tag), _) => (Meaning::tagged(&text, tag).map_err(refuse)?, text),
        };
        self.builder.scalar(line, text, meaning, anchor)
    }
}
