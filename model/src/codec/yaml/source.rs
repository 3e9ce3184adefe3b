//! The text itself: its encoding, its characters and positions in it.

use std::borrow::Cow;

use super::error::{Error, Stage};
use crate::scan::first_of;

/// The text in `bytes`, with no byte order mark. The real server takes UTF-8, or UTF-16 with such a mark.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => std::str::from_utf8(rest).map(Cow::Borrowed).map_err(|error| {
            let (valid, invalid) = rest.split_at(error.valid_up_to());
            let cause = match invalid.first().map_or(0, |first| first.leading_ones() as usize) {
                ..2 | 5.. => "invalid leading UTF-8 octet",
                width if invalid.len() < width => "incomplete UTF-8 octet sequence",
                _ => "invalid trailing UTF-8 octet",
            };
            Error::new(Stage::Decoder, last_line(valid), cause)
        }),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let refuse = |cause| Error::new(Stage::Decoder, 1, cause);
    let text = String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit)));
    let text = text.map_err(|_| refuse("invalid low surrogate area"))?;
    if odd_byte.is_empty() { Ok(text) } else { Err(refuse("incomplete UTF-16 character")) }
}

/// The number of the line on which `before` ends.
pub(super) fn last_line(before: &[u8]) -> usize {
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}

pub(super) fn check_printable(text: &str) -> Result<(), Error> {
    // With no early exit, this compiles to vector instructions.
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n')) {
        return Ok(());
    }
    let is_barred = |c: char| (c.is_control() && !"\t\n\r\u{85}".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.split_once(is_barred).map_or(Ok(()), |(before, _)| {
        Err(Error::new(Stage::Decoder, last_line(before.as_bytes()), "control characters are not allowed"))
    })
}

/// Turns lines and columns into byte offsets and back, in linear time as long as it is asked in order.
pub(super) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, rest: text, line: 1, column: 0 }
    }

    /// The offset of a position, or of the last one if that lies further on.
    pub(super) fn advance_to(&mut self, line: usize, column: usize) -> usize {
        while self.line < line
            && let Some(end) = first_of(self.rest.as_bytes(), [b'\n', b'\r'], 0)
        {
            self.rest = &self.rest[end..];
            self.step();
        }
        while (self.line, self.column) < (line, column) && self.step() {}
        self.offset()
    }

    /// The line of the byte at `offset`.
    pub(super) fn line_at(&mut self, offset: usize) -> usize {
        while self.offset() < offset && self.step() {}
        self.line
    }

    /// The text from a position on.
    pub(super) fn text_at(&mut self, marker: saphyr_parser::Marker) -> &'a str {
        self.advance_to(marker.line(), marker.col());
        self.rest
    }

    pub(super) fn length(&self) -> usize {
        self.text.len()
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn step(&mut self) -> bool {
        let mut chars = self.rest.chars();
        let Some(c) = chars.next() else { return false };
        self.rest = chars.as_str();
        let ends_line = c == '\n' || (c == '\r' && !self.rest.starts_with('\n'));
        (self.line, self.column) = if ends_line { (self.line + 1, 0) } else { (self.line, self.column + 1) };
        true
    }
}
