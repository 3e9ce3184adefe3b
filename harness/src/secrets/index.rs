//! Finding secret values in any text, though they be quoted, escaped, wrapped, cut short or inside other base64.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};

use super::places::Form;

/// A shorter value is in every text by chance.
const SHORTEST: usize = 4;
/// A value shorter than this is found only as a word of its own.
const DISTINCTIVE: usize = 8;
/// A longer value is found by any piece of this length.
const PIECE: usize = 12;
/// Of a longer value, only pieces that do not overlap are kept.
const LONG: usize = 4096;

#[derive(Default)]
pub(super) struct Index {
    pieces: HashSet<Piece>,
    /// The lengths that pieces have, as bits.
    lengths: u16,
    names: HashSet<Box<str>>,
    /// The same names, a line each.
    all_names: String,
}

/// Up to `PIECE` bytes, and then bytes that UTF-8 never has.
type Piece = [u8; PIECE];

fn piece(bytes: &[u8]) -> Piece {
    let mut piece = [0xFF; PIECE];
    piece[..bytes.len()].copy_from_slice(bytes);
    piece
}

impl Index {
    /// A name stays readable, also where a Secret has the same word, as with the database `postgres`.
    pub fn add_name(&mut self, name: &str) {
        if !self.names.contains(name) {
            self.names.insert(name.into());
            self.all_names.extend([name, "\n"]);
        }
    }

    pub fn add_secret(&mut self, text: &str, form: Form) {
        let decoded = (form == Form::Base64).then(|| decode(text)).flatten();
        // What is under `data` may have been meant as it stands.
        for bytes in decoded.as_deref().into_iter().chain([text.as_bytes()]) {
            self.add_plain(bytes);
        }
        let bytes = decoded.as_deref().unwrap_or(text.as_bytes());
        self.add(BASE64_STANDARD.encode(bytes).as_bytes(), 4);
        // Inside a longer text, its base64 depends on where it starts. The characters at both ends depend on more.
        for shift in (0..3).filter(|_| bytes.len() < LONG) {
            let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..shift], bytes].concat());
            let own = encoded.get([0, 2, 3][shift]..(shift + bytes.len()) * 4 / 3).unwrap_or_default();
            if own.len() >= DISTINCTIVE {
                self.add(own.as_bytes(), 4);
            }
        }
    }

    fn add_plain(&mut self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        if ["true", "false", "null"].contains(&text.trim()) {
            return;
        }
        self.add(&Essence::of(&text).bytes, 1);
        // A diff shows a text line by line.
        for line in text.lines().filter(|line| line.len() >= DISTINCTIVE).map(Essence::of) {
            if (DISTINCTIVE..PIECE).contains(&line.bytes.len()) {
                self.add(&line.bytes, 1);
            }
        }
    }

    fn add(&mut self, bytes: &[u8], stride: usize) {
        let length = bytes.len().min(PIECE);
        if length >= SHORTEST {
            let pieces = bytes.windows(length).step_by(if bytes.len() < LONG { stride } else { PIECE });
            self.pieces.extend(pieces.chain(bytes.windows(length).next_back()).map(piece));
            self.lengths |= 1 << length;
        }
    }

    /// `text`, with each stretch of secret replaced by what `substitute` makes of it.
    pub fn replace<'a>(&self, text: &'a str, mut substitute: impl FnMut(&str) -> String) -> Cow<'a, str> {
        let (mut shown, mut end) = (String::new(), 0);
        for stretch in self.stretches(text) {
            let stretch = text.floor_char_boundary(stretch.start).max(end)..text.ceil_char_boundary(stretch.end);
            let found = &text[stretch.clone()];
            let word = found.trim_matches(|c: char| !c.is_alphanumeric());
            if word.is_empty() || word.contains('\n') || !self.all_names.contains(word) {
                shown.extend([&text[end..stretch.start], &substitute(found)]);
                end = stretch.end;
            }
        }
        if end == 0 { Cow::Borrowed(text) } else { Cow::Owned(shown + &text[end..]) }
    }

    /// In order, and apart from each other.
    fn stretches(&self, text: &str) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        if self.pieces.is_empty() {
            return stretches;
        }
        let Essence { bytes, places } = Essence::of(text);
        // Whether the essence has no letter at `beside`, or one that stands apart from that at `edge`.
        let ends_word = |edge: usize, beside: usize| {
            !bytes.get(beside).is_some_and(u8::is_ascii_alphanumeric) || places[edge].abs_diff(places[beside]) > 1
        };
        let lengths: Vec<_> = (SHORTEST..=PIECE).rev().filter(|length| self.lengths & 1 << length != 0).collect();
        for start in 0..bytes.len() {
            let fits = |&&length: &&usize| {
                let last = start + length - 1;
                bytes.get(start..=last).is_some_and(|bytes| self.pieces.contains(&piece(bytes)))
                    && (length >= DISTINCTIVE || ends_word(start, start.wrapping_sub(1)) && ends_word(last, last + 1))
            };
            let Some(length) = lengths.iter().find(fits) else { continue };
            let found = places[start]..places[start + length - 1] + 1;
            match stretches.last_mut() {
                Some(last) if found.start <= last.end => last.end = last.end.max(found.end),
                _ => stretches.push(found),
            }
        }
        stretches
    }
}

/// As the server reads it, which skips line breaks.
pub(super) fn decode(base64: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(base64.replace(['\n', '\r'], "")).ok()
}

/// A text without what quoting, escaping and wrapping change.
struct Essence {
    bytes: Vec<u8>,
    /// Where each byte is in the text.
    places: Vec<usize>,
}

impl Essence {
    fn of(text: &str) -> Self {
        let (text, mut at) = (text.as_bytes(), 0);
        let mut essence = Self { bytes: Vec::new(), places: Vec::new() };
        while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
            at += match rest {
                [b'\\', b'n' | b'r' | b't', ..] => 2,
                // Go writes `<`, `>` and `&` so.
                [b'\\', b'u', b'0', b'0', b'3', b'c' | b'e', ..] | [b'\\', b'u', b'0', b'0', b'2', b'6', ..] => 6,
                [b'\\' | b'"' | b'\'' | b'<' | b'>' | b'&' | ..=b' ', ..] => 1,
                _ => {
                    essence.bytes.push(rest[0]);
                    essence.places.push(at);
                    1
                }
            };
        }
        essence
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(secret: &str, text: &str) -> String {
        let mut index = Index::default();
        index.add_secret(secret, Form::Plain);
        index.add_name("postgres-primary");
        index.replace(text, |_| "*".to_owned()).into_owned()
    }

    #[test]
    fn a_value_is_found_however_it_is_written() {
        let secret = "k\"ö<1 long pass&phrase";
        for (text, wanted) in [
            (r#"{"a":"k\"ö\u003c1 long pass\u0026phrase"}"#, r#"{"a":"*"}"#),
            (r#""{\"a\":\"k\\\"ö\\u003c1 long pass\\u0026phrase\"}""#, r#""{\"a\":\"*\"}""#),
            ("a: k\"ö<1 long\n    pass&phrase\nb: c", "a: *\nb: c"),
            ("near |<1 long pass&phr|", "near |<*|"),
            ("p: ayLDtjwxIGxvbmcg\n  cGFzcyZwaHJhc2U=", "p: *"),
        ] {
            assert_eq!(shown(secret, text), wanted);
        }
    }

    #[test]
    fn a_value_is_found_inside_the_base64_of_a_longer_text() {
        for before in ["user:", "users:", "user12:"] {
            let text = BASE64_STANDARD.encode(format!("{before}hunter2-hunter2 and more"));
            assert!(shown("hunter2-hunter2", &text).len() <= text.len() - 18, "{before}");
        }
    }

    #[test]
    fn a_short_value_is_found_only_as_a_word() {
        assert_eq!(shown("pass", "it passed with pass, and \\npass"), "it passed with *, and \\n*");
    }

    #[test]
    fn a_name_stays_readable() {
        assert_eq!(shown("postgres", "service/postgres-primary"), "service/postgres-primary");
    }
}
