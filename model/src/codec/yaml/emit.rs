//! The layout of a document.

use std::cmp::Ordering;

use super::quote::{Page, is_break};
use super::scalar::Meaning;
use crate::codec::json;
use crate::value::{Map, Number, Value};

/// A longer key is written after `?`.
const LONGEST_SIMPLE_KEY: usize = 128;

/// `value` as the real server and kubectl print it.
pub fn to_string(value: &Value) -> String {
    let mut page = Page::default();
    node(&mut page, value, 0);
    page.start_line(0);
    page.text
}

/// Writes `value` from where the page stands, which for a collection is column `indent`.
fn node(page: &mut Page, value: &Value, indent: usize) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    page.start_line(indent);
                }
                page.put("- ");
                node(page, item, indent + 2);
            }
        }
        Value::Object(members) if !members.is_empty() => map(page, members, indent),
        Value::String(text) => page.string(text, Some(indent.max(2))),
        Value::Number(number) => page.put(&spell(number)),
        _ => page.put(&json::to_string(value)),
    }
}

fn map(page: &mut Page, members: &Map, indent: usize) {
    let mut sorted: Vec<_> = members.iter().collect();
    sorted.sort_by(|(a, _), (b, _)| natural_order(a, b));
    for (index, (key, member)) in sorted.into_iter().enumerate() {
        if index > 0 {
            page.start_line(indent);
        }
        if key.len() > LONGEST_SIMPLE_KEY || key.contains(is_break) {
            page.put("? ");
            page.string(key, Some(indent + 2));
            page.start_line(indent);
            page.put(": ");
            node(page, member, indent + 2);
            continue;
        }
        page.string(key, None);
        page.put(":");
        let inner = if member.is_array() { indent } else { indent + 2 };
        match member {
            Value::Array(items) if !items.is_empty() => page.start_line(inner),
            Value::Object(members) if !members.is_empty() => page.start_line(inner),
            _ => page.put(" "),
        }
        node(page, member, inner);
    }
}

/// The real server prints what its YAML reader makes of the JSON text.
fn spell(number: &Number) -> String {
    let text = json::to_string(&number.clone().into());
    match Meaning::of(&text) {
        Meaning::Float(float) => crate::go_syntax::float(float),
        Meaning::Integer(integer) => integer.to_string(),
        _ => text,
    }
}

/// Signs before numbers before letters, and numbers by value: `a2`, `a02`, `a10`.
fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    Sign(char),
    Number { significant_length: usize, significant: &'a str, length: usize },
    Letter(char),
}

fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (piece, tail) = rest.split_at_checked(length.max(first.len_utf8()))?;
        let significant = piece.trim_start_matches('0');
        rest = tail;
        Some(match length {
            0 if first.is_alphabetic() => Piece::Letter(first),
            0 => Piece::Sign(first),
            _ => Piece::Number { significant_length: significant.len(), significant, length },
        })
    })
}
