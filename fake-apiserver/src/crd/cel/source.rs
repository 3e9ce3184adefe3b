//! Complaints about an expression, each with its line and a pointer into it.

use cel::parser::Parser;
use itertools::Itertools;

/// An offset in bytes, and what is wrong there.
pub(super) type Complaint = (usize, String);

/// The real server reports no more.
pub(super) const MAX_COMPLAINTS: usize = 100;

pub(super) fn report(source: &str, mut complaints: Vec<Complaint>) -> String {
    complaints.truncate(MAX_COMPLAINTS);
    complaints.sort_by_key(|(at, _)| *at);
    let describe = |(at, text): &Complaint| {
        let before = source.get(..*at).unwrap_or_default();
        let column = before.chars().rev().take_while(|&previous| previous != '\n').count() + 1;
        excerpt(source, before.matches('\n').count() + 1, column, text)
    };
    complaints.iter().map(describe).join("\n")
}

/// What is wrong with a text that leaves the grammar at the offset `at`.
///
/// The real server's words, and the errors that it finds after the first, are those of a parser that ANTLR generated.
/// The `cel` crate has one from the same grammar. It recurses without a limit, takes twice as long for each `!!`, and
/// can panic, so it is asked about plain cases only.
pub(super) fn syntax_errors(source: &str, at: usize) -> String {
    const MAX_MARKS: usize = 400;
    let marks = source.matches(|next| "([{.?+-*/%<>=!".contains(next)).count() + source.matches("in").count();
    let compact: String = source.split_whitespace().collect();
    let is_plain = marks <= MAX_MARKS && compact.matches("!!").chain(compact.matches("--")).count() <= 8;
    let parse = || Parser::new().enable_optional_syntax(true).max_recursion_depth(u16::MAX).parse(source).err();
    let stack = (marks + 4) * 512 * 1024;
    let failure = is_plain.then(|| stacker::maybe_grow(stack, stack, || std::panic::catch_unwind(parse).ok()?));
    // After a syntax error the crate goes on to complain of its own tree.
    let errors = failure.flatten().into_iter().flat_map(|failure| failure.errors);
    let is_real = |message: &str| message.starts_with("Syntax error") || message.contains("argument");
    let errors = errors.filter(|error| is_real(&error.msg)).take(MAX_COMPLAINTS);
    let lines: Vec<_> =
        errors.map(|error| excerpt(source, error.pos.0 as usize, error.pos.1 as usize, &reworded(error.msg))).collect();
    if lines.is_empty() {
        let found = source.get(at..).and_then(|rest| rest.split_whitespace().next()).unwrap_or("<EOF>");
        let found: String = found.chars().take(20).collect();
        return report(source, vec![(at, format!("Syntax error: mismatched input '{found}'"))]);
    }
    lines.join("\n")
}

fn reworded(message: String) -> String {
    if let Some((found, _)) = message.split_once("expecting {<EOF>, ") {
        return format!("{found}expecting <EOF>");
    }
    // Where an operator could go on, the real server names only what would end the expression.
    if let Some((found, wanted)) = message.split_once("expecting {'==', ").filter(|_| message.contains("mismatched")) {
        let closers = [("')'", "')'"), ("'}'", "{'}', ','}"), ("','", "{']', ','}"), ("']'", "']'")];
        let closer = closers.into_iter().find(|(mark, _)| wanted.contains(mark)).map_or("':'", |(_, closer)| closer);
        return format!("{found}expecting {closer}");
    }
    let is_meant = |word: &&str| message.ends_with(&format!("no viable alternative at input '.{word}'"));
    match ["true", "false", "null"].into_iter().find(is_meant) {
        Some(word) => format!("Syntax error: mismatched input '{word}' expecting IDENTIFIER"),
        None => message,
    }
}

fn excerpt(source: &str, line: usize, column: usize, complaint: &str) -> String {
    if source.is_empty() {
        return format!("ERROR: <input>:1:0: {complaint}");
    }
    let heading = format!("ERROR: <input>:{line}:{column}: {complaint}");
    let Some(text) = source.split('\n').nth(line.wrapping_sub(1)).filter(|text| text.len() <= 16_384) else {
        return heading;
    };
    let mut characters = text.chars();
    let dots = characters.by_ref().take(column.saturating_sub(1)).map(|next| if next.is_ascii() { '.' } else { '．' });
    let dots: String = dots.collect();
    let caret = if characters.next().is_none_or(|next| next.is_ascii()) { '^' } else { '＾' };
    format!("{heading}\n | {}\n | {dots}{caret}", text.replace('\t', " "))
}
