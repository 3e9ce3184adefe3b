//! A cursor over JSON text.

use std::borrow::Cow;

use super::Error;
use crate::codec::MAX_DEPTH;
use crate::go_syntax;
use crate::scan::first_of;

/// A scalar, or the opening of a collection.
pub(crate) enum Token<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Cow<'a, str>),
    Array,
    Object,
}

impl Token<'_> {
    /// What Go's decoding errors call it.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }
}

pub(crate) struct Reader<'a> {
    body: &'a [u8],
    /// The body again if it is UTF-8, so that its strings need no check of their own.
    text: Option<&'a str>,
    at: usize,
    depth: usize,
    just_opened: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(body: &'a [u8]) -> Self {
        Self { body, text: std::str::from_utf8(body).ok(), at: 0, depth: 0, just_opened: false }
    }

    /// Where the next token starts.
    pub(crate) fn offset(&mut self) -> usize {
        self.peek();
        self.at
    }

    /// Where the last token ended.
    pub(crate) fn position(&self) -> usize {
        self.at
    }

    /// The source from `start` to the end of the last token.
    pub(crate) fn since(&self, start: usize) -> Cow<'a, str> {
        match self.text.and_then(|text| text.get(start..self.at)) {
            Some(text) => Cow::Borrowed(text),
            None => replace_invalid(self.body.get(start..self.at).unwrap_or_default()),
        }
    }

    /// The start of the next value. After `Array` call [`Self::next_item`] until it is over; after `Object`, [`Self::next_key`].
    pub(crate) fn token(&mut self) -> Result<Token<'a>, Error> {
        match self.peek() {
            Some(b'"') => self.string().map(Token::String),
            Some(b'{') => self.open('{').map(|()| Token::Object),
            Some(b'[') => self.open('[').map(|()| Token::Array),
            Some(b'-' | b'0'..=b'9') => self.number().map(Token::Number),
            Some(b't') => self.literal("true").map(|()| Token::Bool(true)),
            Some(b'f') => self.literal("false").map(|()| Token::Bool(false)),
            Some(b'n') => self.literal("null").map(|()| Token::Null),
            _ => Err(self.misplaced("looking for beginning of value")),
        }
    }

    pub(crate) fn next_item(&mut self) -> Result<bool, Error> {
        self.more(b']', "after array element")
    }

    pub(crate) fn next_key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        if !self.more(b'}', "after object key:value pair")? {
            return Ok(None);
        }
        if self.peek() != Some(b'"') {
            return Err(self.misplaced("looking for beginning of object key string"));
        }
        let key = self.string()?;
        if self.peek() != Some(b':') {
            return Err(self.misplaced("after object key"));
        }
        self.at += 1;
        Ok(Some(key))
    }

    /// Passes over the next value.
    pub(crate) fn skip(&mut self) -> Result<(), Error> {
        let token = self.token()?;
        self.skip_rest(&token)
    }

    /// Passes over the rest of the value that `token` began.
    pub(crate) fn skip_rest(&mut self, token: &Token) -> Result<(), Error> {
        match token {
            Token::Array => {
                while self.next_item()? {
                    self.skip()?;
                }
            }
            Token::Object => {
                while self.next_key()?.is_some() {
                    self.skip()?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks that nothing is left.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.peek().map_or(Ok(()), |_| Err(self.misplaced("after top-level value")))
    }

    fn current(&self) -> Option<u8> {
        self.body.get(self.at).copied()
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let found = self.current().is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    fn peek(&mut self) -> Option<u8> {
        while self.take(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t')) {}
        self.current()
    }

    #[cold]
    fn misplaced(&self, context: &str) -> Error {
        self.current().map_or(Error::End, |_| self.broken_token(context))
    }

    /// Go ends its input with a space, and blames that where a token is cut short.
    #[cold]
    fn broken_token(&self, context: &str) -> Error {
        let mut found = String::new();
        go_syntax::escape(char::from(self.current().unwrap_or(b' ')), '\'', &mut found);
        Error::Character { found, context: context.to_owned() }
    }

    fn open(&mut self, bracket: char) -> Result<(), Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::TooDeep(bracket));
        }
        (self.at, self.depth, self.just_opened) = (self.at + 1, self.depth + 1, true);
        Ok(())
    }

    fn more(&mut self, closer: u8, context: &str) -> Result<bool, Error> {
        let first = std::mem::take(&mut self.just_opened);
        if self.peek() == Some(closer) {
            (self.at, self.depth) = (self.at + 1, self.depth.saturating_sub(1));
            Ok(false)
        } else if first || self.take(|byte| byte == b',') {
            Ok(true)
        } else {
            Err(self.misplaced(context))
        }
    }

    fn literal(&mut self, word: &str) -> Result<(), Error> {
        match word.bytes().find(|&expected| !self.take(|byte| byte == expected)) {
            Some(expected) => Err(self.broken_token(&format!("in literal {word} (expecting '{}')", expected as char))),
            None => Ok(()),
        }
    }

    fn digits(&mut self, context: &str) -> Result<(), Error> {
        let start = self.at;
        while self.take(|byte| byte.is_ascii_digit()) {}
        if self.at == start { Err(self.broken_token(context)) } else { Ok(()) }
    }

    fn number(&mut self) -> Result<&'a str, Error> {
        let start = self.at;
        self.take(|byte| byte == b'-');
        if !self.take(|byte| byte == b'0') {
            self.digits("in numeric literal")?;
        }
        if self.take(|byte| byte == b'.') {
            self.digits("after decimal point in numeric literal")?;
        }
        if self.take(|byte| matches!(byte, b'e' | b'E')) {
            self.take(|byte| matches!(byte, b'+' | b'-'));
            self.digits("in exponent of numeric literal")?;
        }
        Ok(self.body.get(start..self.at).and_then(|ascii| std::str::from_utf8(ascii).ok()).unwrap_or_default())
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Error> {
        self.at += 1;
        let mut text = self.unescaped_run();
        while self.take(|byte| byte == b'\\') {
            let text = text.to_mut();
            text.push(self.escape()?);
            text.push_str(&self.unescaped_run());
        }
        if self.take(|byte| byte == b'"') { Ok(text) } else { Err(self.misplaced("in string literal")) }
    }

    fn unescaped_run(&mut self) -> Cow<'a, str> {
        let start = self.at;
        let rest = self.body.get(start..).unwrap_or_default();
        self.at += first_of(rest, [b'"', b'\\'], b' ').unwrap_or(rest.len());
        self.since(start)
    }

    fn escape(&mut self) -> Result<char, Error> {
        let escaped = match self.current() {
            Some(byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'b') => '\x08',
            Some(b'f') => '\x0c',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.unicode_escape(),
            _ => return Err(self.broken_token("in string escape code")),
        };
        self.at += 1;
        Ok(escaped)
    }

    /// Half a surrogate pair is no error: it reads as U+FFFD.
    fn unicode_escape(&mut self) -> Result<char, Error> {
        self.at += 1;
        let first = self.code_unit()?;
        let after_first = self.at;
        if (0xd800..0xdc00).contains(&first) && self.take(|byte| byte == b'\\') && self.take(|byte| byte == b'u') {
            let second = self.code_unit()?;
            if let Some(Ok(pair)) = char::decode_utf16([first, second]).next() {
                return Ok(pair);
            }
        }
        self.at = after_first;
        Ok(char::from_u32(first.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn code_unit(&mut self) -> Result<u16, Error> {
        (0..4).try_fold(0, |unit, _| {
            let digit = self.current().and_then(|byte| char::from(byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.broken_token("in \\u hexadecimal character escape"))?;
            self.at += 1;
            Ok(unit << 4 | digit as u16)
        })
    }
}

/// Go puts one U+FFFD for each bad byte, where Rust puts one for each bad sequence.
pub(crate) fn replace_invalid(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Cow::Owned(text)
}
