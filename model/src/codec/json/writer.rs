//! Untyped encoding.

use std::io::Write;

use crate::scan::first_of;
use crate::value::{Number, Value};

/// Appends `value` as Go writes it: sorted keys, `\u003c` for `<`, `1e+21`.
pub fn write(value: &Value, out: &mut Vec<u8>) {
    write_with(value, write_number, out);
}

/// As [`write()`], but that `1.0` stays apart from `1`.
pub(crate) fn write_exactly(value: &Value, out: &mut Vec<u8>) {
    write_with(value, |number, out| drop(write!(out, "{number}")), out);
}

fn write_with(value: &Value, write_number: fn(&Number, &mut Vec<u8>), out: &mut Vec<u8>) {
    match value {
        Value::Null => out.extend_from_slice(b"null"),
        Value::Bool(true) => out.extend_from_slice(b"true"),
        Value::Bool(false) => out.extend_from_slice(b"false"),
        Value::Number(number) => write_number(number, out),
        Value::String(text) => write_string(text, out),
        Value::Array(items) => write_list(items, out, |item, out| write_with(item, write_number, out)),
        Value::Object(members) => {
            out.push(b'{');
            for (key, member) in members {
                write_key(key, out);
                write_with(member, write_number, out);
            }
            out.push(b'}');
        }
    }
}

/// Writes a list, whose items `write` spells.
pub fn write_list<T>(items: &[T], out: &mut Vec<u8>, mut write: impl FnMut(&T, &mut Vec<u8>)) {
    out.push(b'[');
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out);
    }
    out.push(b']');
}

/// Compact JSON with a line for each item and member, and `width` spaces for each level.
pub fn indent(json: &str, width: usize) -> String {
    let (mut lines, mut depth, mut in_text, mut escaped) = (String::new(), 0_usize, false, false);
    let mut letters = json.chars().peekable();
    while let Some(letter) = letters.next() {
        lines.push(letter);
        in_text ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        let (opens, closes) = (matches!(letter, '{' | '['), matches!(letters.peek(), Some('}' | ']')));
        if !in_text && letter == ':' {
            lines.push(' ');
        } else if !in_text && (letter == ',' || opens != closes) {
            depth = (depth + usize::from(opens)).saturating_sub(usize::from(closes));
            lines.push('\n');
            lines.extend(std::iter::repeat_n(' ', width * depth));
        }
    }
    lines
}

/// What [`write()`] appends.
pub fn to_string(value: &Value) -> String {
    let mut out = Vec::new();
    write(value, &mut out);
    String::from_utf8(out).unwrap_or_default()
}

/// Starts a member of the object that `out` has open.
pub(crate) fn write_key(key: &str, out: &mut Vec<u8>) {
    if out.last() != Some(&b'{') {
        out.push(b',');
    }
    write_string(key, out);
    out.push(b':');
}

/// With the control characters, the bytes that may need an escape. `0xe2` starts U+2028 and U+2029.
const SUSPECT: [u8; 6] = *b"\"\\<>&\xe2";

/// Appends a quoted string.
pub fn write_string(text: &str, out: &mut Vec<u8>) {
    out.reserve(text.len() + 2);
    out.push(b'"');
    let mut rest = text;
    while let Some((plain, tail)) = first_of(rest.as_bytes(), SUSPECT, b' ').and_then(|at| rest.split_at_checked(at)) {
        out.extend_from_slice(plain.as_bytes());
        let mut chars = tail.chars();
        match chars.next().unwrap_or_default() {
            c @ ('"' | '\\') => out.extend_from_slice(&[b'\\', c as u8]),
            '\n' => out.extend_from_slice(b"\\n"),
            '\r' => out.extend_from_slice(b"\\r"),
            '\t' => out.extend_from_slice(b"\\t"),
            '\x08' => out.extend_from_slice(b"\\b"),
            '\x0c' => out.extend_from_slice(b"\\f"),
            c @ (..'\x7f' | '\u{2028}' | '\u{2029}') => drop(write!(out, "\\u{:04x}", c as u32)),
            c => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        rest = chars.as_str();
    }
    out.extend_from_slice(rest.as_bytes());
    out.push(b'"');
}

fn write_number(number: &Number, out: &mut Vec<u8>) {
    let _ = match number.as_f64().filter(|_| number.is_f64()) {
        None => write!(out, "{number}"),
        Some(float) if float.abs() >= 1e21 => write!(out, "{}", format!("{float:e}").replace('e', "e+")),
        Some(float) if float != 0.0 && float.abs() < 1e-6 => write!(out, "{float:e}"),
        Some(float) => write!(out, "{float}"),
    };
}

/// The number that `float` reads back as once Go has written it: `1.0` becomes `1`. `None` if JSON cannot hold it.
pub(crate) fn rewritten(float: f64) -> Option<Value> {
    let integer = (float.fract() == 0.0 && float.abs() < 1e19).then(|| float.to_string().parse::<i64>().ok()).flatten();
    integer.map(Value::from).or_else(|| Number::from_f64(float).map(Value::Number))
}

#[test]
fn indenting_leaves_text_and_empty_containers_alone() {
    let indented = "{\n  \"b\": [\n    1,\n    {}\n  ],\n  \"a\": \"x\\\",{\\\\\"\n}";
    assert_eq!(indent(r#"{"b":[1,{}],"a":"x\",{\\"}"#, 2), indented);
}
