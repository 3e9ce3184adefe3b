//! How a string is written.

use std::fmt::Write;

use super::scalar::{Meaning, is_timestamp};

/// Past this column, a line breaks at its next space.
const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

/// Text that knows its last column.
#[derive(Default)]
pub(super) struct Page {
    pub(super) text: String,
    column: usize,
}

impl Page {
    /// Appends text with no line break in it.
    pub(super) fn put(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.chars().count();
    }

    fn put_char(&mut self, c: char) {
        self.text.push(c);
        self.column = if is_break(c) { 0 } else { self.column + 1 };
    }

    /// Moves to column `indent` of a line with nothing on it.
    pub(super) fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
    }

    /// Writes a string. `indent` is that of its further lines, or `None` for a key that has to stay on one.
    pub(super) fn string(&mut self, text: &str, indent: Option<usize>) {
        match style(text) {
            Style::Plain => self.folded(text, indent, Style::Plain),
            Style::Single => self.quoted('\'', text, indent, Style::Single),
            Style::Double => self.quoted('"', text, indent, Style::Double),
            Style::Literal => self.literal(text, indent.unwrap_or(0)),
        }
    }

    fn quoted(&mut self, quote: char, text: &str, indent: Option<usize>, style: Style) {
        self.put_char(quote);
        self.folded(text, indent, style);
        self.put_char(quote);
    }

    fn folded(&mut self, text: &str, indent: Option<usize>, style: Style) {
        let escape_all = text.starts_with('\u{feff}');
        let mut chars = text.chars().peekable();
        let mut previous = None;
        while let Some(c) = chars.next() {
            let next = chars.peek().copied();
            let is_gap = c == ' ' && previous.is_some_and(|previous| previous != ' ') && next.is_some();
            let may_break = is_gap && self.column > WIDTH && (style == Style::Double || next != Some(' '));
            if let Some(indent) =
                indent.filter(|_| style == Style::Single && previous.is_some_and(is_break) && !is_break(c))
            {
                self.start_line(indent);
            }
            match (style, c, indent) {
                (Style::Double, ..) if escape_all || !is_printable(c) || is_break(c) || c == '"' || c == '\\' => {
                    self.put(&escaped(c));
                }
                (_, _, Some(indent)) if may_break => {
                    self.start_line(indent);
                    self.put(if next == Some(' ') { "\\" } else { "" });
                }
                (Style::Single, '\'', _) => self.put("''"),
                _ => self.put_char(c),
            }
            previous = Some(c);
        }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.put(if text.starts_with(|c| c == ' ' || is_break(c)) { "|2" } else { "|" });
        self.put(match text.strip_suffix(is_break) {
            None => "-",
            Some(body) if body.is_empty() || body.ends_with(is_break) => "+",
            Some(_) => "",
        });
        self.put_char('\n');
        for c in text.chars() {
            if self.column == 0 && !is_break(c) {
                self.start_line(indent);
            }
            self.put_char(c);
        }
    }
}

pub(super) fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

fn style(text: &str) -> Style {
    let has_pair = |first: fn(char) -> bool, second: fn(char) -> bool| {
        text.chars().zip(text.chars().skip(1)).any(|(a, b)| first(a) && second(b))
    };
    let is_space = |c| c == ' ';
    let needs_escapes = !text.chars().all(is_printable) || has_pair(is_space, is_break);
    if text.contains('\n') {
        return if needs_escapes || text.ends_with(' ') { Style::Double } else { Style::Literal };
    }
    let reads_otherwise = Meaning::of(text) != Meaning::Text || is_timestamp(text) || is_base_60(text);
    if needs_escapes || reads_otherwise || has_pair(is_break, is_space) {
        Style::Double
    } else if has_indicator(text) || text.starts_with(' ') || text.ends_with(' ') || text.contains(is_break) {
        Style::Single
    } else {
        Style::Plain
    }
}

fn has_indicator(text: &str) -> bool {
    text.starts_with(|c| "#,[]{}&*!|>'\"%@`".contains(c))
        || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with(':')
        || text.contains(": ")
        || text.contains(" #")
}

/// Such as `1:30`. Kubernetes reads it as text, but quotes it for the readers that do not.
fn is_base_60(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let Some((first, rest)) = text.strip_prefix(['+', '-']).unwrap_or(text).split_once(':') else { return false };
    let (places, fraction) = rest.split_once('.').unwrap_or((rest, ""));
    first.starts_with(|c: char| c.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && places.split(':').all(|place| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

fn escaped(c: char) -> String {
    let named = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{a0}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\N_LP".chars());
    let mut text = String::from('\\');
    let _ = match (named.into_iter().find(|&(escaped, _)| escaped == c), c as u32) {
        (Some((_, name)), _) => write!(text, "{name}"),
        (_, code @ ..=0xff) => write!(text, "x{code:02X}"),
        (_, code @ ..=0xffff) => write!(text, "u{code:04X}"),
        (_, code) => write!(text, "U{code:08X}"),
    };
    text
}
