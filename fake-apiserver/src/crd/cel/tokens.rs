//! The tokens of an expression.

use super::syntax::Literal;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'a> {
    /// An operator, a bracket, or `in`.
    Mark(&'static str),
    Name(&'a str),
    /// A name in backticks. The grammar has them, and Kubernetes turns them off.
    Quoted,
    /// As they are written: whether they are in range depends on a sign before them.
    Int(&'a str),
    Double(&'a str),
    /// Any other literal, or what is wrong with it.
    Literal(Result<Literal, &'static str>),
    /// Text that starts no token. Nothing follows it.
    Unknown,
    End,
}

/// Longest first.
const MARKS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "[", "]", "{", "}", "(", ")", ".", ",", "-", "!", "?", ":", "+", "*",
    "/", "%",
];

/// Each token with its offset in bytes.
pub(super) fn tokens(source: &str) -> Vec<(usize, Token<'_>)> {
    let (mut found, mut rest) = (Vec::new(), source);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
        if rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            continue;
        }
        let at = source.len() - rest.len();
        let Some((length, token)) = text(rest).or_else(|| number(rest)).or_else(|| word(rest)).or_else(|| mark(rest))
        else {
            found.push((at, if rest.is_empty() { Token::End } else { Token::Unknown }));
            return found;
        };
        found.push((at, token));
        rest = &rest[length..];
    }
}

/// How many of the first bytes pass `test`.
fn run(text: &str, test: impl Fn(&u8) -> bool) -> usize {
    text.bytes().take_while(test).count()
}

fn mark(rest: &str) -> Option<(usize, Token<'_>)> {
    if let Some(inside) = rest.strip_prefix('`') {
        let length = run(inside, |byte| byte.is_ascii_alphanumeric() || b"_.-/ ".contains(byte));
        return (length > 0 && inside[length..].starts_with('`')).then_some((length + 2, Token::Quoted));
    }
    MARKS.into_iter().find(|mark| rest.starts_with(mark)).map(|mark| (mark.len(), Token::Mark(mark)))
}

fn word(rest: &str) -> Option<(usize, Token<'_>)> {
    let length = run(rest, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let token = match &rest[..length] {
        "" => return None,
        "in" => Token::Mark("in"),
        "null" => Token::Literal(Ok(Literal::Null)),
        flag @ ("true" | "false") => Token::Literal(Ok(Literal::Bool(flag == "true"))),
        name => Token::Name(name),
    };
    Some((length, token))
}

fn number(rest: &str) -> Option<(usize, Token<'_>)> {
    let digits = |from: usize| rest.get(from..).map_or(0, |tail| run(tail, u8::is_ascii_digit));
    let whole = match rest.strip_prefix("0x").map(|tail| run(tail, u8::is_ascii_hexdigit)) {
        Some(hex @ 1..) => 2 + hex,
        _ => digits(0),
    };
    let mut end = whole;
    if !rest[..whole].contains('x') {
        if rest[end..].starts_with('.') && digits(end + 1) > 0 {
            end += 1 + digits(end + 1);
        }
        if end > 0 && rest[end..].starts_with(['e', 'E']) {
            let start = end + 1 + usize::from(rest[end + 1..].starts_with(['+', '-']));
            end = if digits(start) > 0 { start + digits(start) } else { end };
        }
    }
    let written = &rest[..end];
    Some(match end {
        0 => return None,
        _ if end > whole => (end, Token::Double(written)),
        _ if rest[end..].starts_with(['u', 'U']) => {
            let number = magnitude(written).and_then(|number| u64::try_from(number).ok());
            (end + 1, Token::Literal(number.map(Literal::UInt).ok_or("invalid uint literal")))
        }
        _ => (end, Token::Int(written)),
    })
}

/// The value of decimal or hexadecimal digits.
pub(super) fn magnitude(written: &str) -> Option<i128> {
    written.strip_prefix("0x").map_or_else(|| written.parse(), |hex| i128::from_str_radix(hex, 16)).ok()
}

/// A string, or bytes.
fn text(rest: &str) -> Option<(usize, Token<'_>)> {
    let is_bytes = rest.starts_with(['b', 'B']);
    let is_raw = rest[usize::from(is_bytes)..].starts_with(['r', 'R']);
    let opening = usize::from(is_bytes) + usize::from(is_raw);
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest[opening..].starts_with(quote))?;
    let (mut tail, mut value, mut fault) = (&rest[opening + quote.len()..], Vec::new(), None);
    let push = |value: &mut Vec<u8>, character: char| value.extend(character.encode_utf8(&mut [0; 4]).bytes());
    while !tail.starts_with(quote) {
        let next = tail.chars().next()?;
        tail = &tail[next.len_utf8()..];
        match next {
            '\n' | '\r' if quote.len() == 1 => return None,
            '\r' => {
                tail = tail.strip_prefix('\n').unwrap_or(tail);
                value.push(b'\n');
            }
            '\\' if !is_raw => {
                let (length, code) = escape(tail)?;
                match char::from_u32(code) {
                    _ if is_bytes && tail.starts_with(['u', 'U']) => {
                        fault = fault.or(Some("unable to unescape string"))
                    }
                    _ if is_bytes => value.push(code as u8),
                    Some(character) => push(&mut value, character),
                    None => fault = fault.or(Some("invalid unicode code point")),
                }
                tail = &tail[length..];
            }
            _ => push(&mut value, next),
        }
    }
    let literal = if is_bytes { Literal::Bytes(value) } else { Literal::Text(String::from_utf8(value).ok()?) };
    Some((rest.len() - tail.len() + quote.len(), Token::Literal(fault.map_or(Ok(literal), Err))))
}

/// The length of what follows a backslash, and the code that it stands for.
fn escape(tail: &str) -> Option<(usize, u32)> {
    let (digits, radix) = match tail.bytes().next()? {
        b'x' | b'X' => (1..3, 16),
        b'u' => (1..5, 16),
        b'U' => (1..9, 16),
        b'0'..=b'3' => (0..3, 8),
        letter => {
            let position = b"abfnrtv\\'\"`?".iter().position(|known| *known == letter)?;
            return Some((1, b"\x07\x08\x0c\n\r\t\x0b\\'\"`?"[position].into()));
        }
    };
    let written = tail.get(digits.clone()).filter(|written| !written.starts_with('+'))?;
    Some((digits.end, u32::from_str_radix(written, radix).ok()?))
}
