//! Getting a rule through the `cel` crate's parser, where that differs from the real server's.
//!
//! | the real server | the crate |
//! |---|---|
//! | refuses a rule that nests over 250 deep, or has over 100,000 characters | recurses until the stack overflows |
//! | reads `!!a` as `a`, and `--1` as `1` | misreads them |
//! | reads every escape, and quotes within a string | misreads some |
//! | answers a broken rule with 422 | may panic |
//! | points at the line and column of a type error | gives positions only with a syntax error |

use cel::common::ast::IdedExpr;
use cel::parser::{ParseErrors, Parser};

const MAX_CHARACTERS: usize = 100_000;
const MAX_DEPTH: usize = 250;
/// The first of the private-use characters that stand for string literals.
const FIRST_MARK: u32 = 0xF_0000;

/// A rule's text with the troublesome parts blanked out. Every character keeps its line and column.
pub(super) struct Source<'a> {
    original: &'a str,
    masked: String,
    /// The values of the string literals that were blanked out.
    literals: Vec<String>,
    /// About how deep its parse tree gets: brackets nest, and so do chains such as `a + b + c` and `a.b.c`.
    depth: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(original: &'a str) -> Self {
        let mut source = Self { original, masked: String::new(), literals: Vec::new(), depth: 0 };
        let (mut bases, mut depth, mut rest) = (Vec::new(), 0, original);
        while let Some(next) = rest.chars().next() {
            let (before, after) = (source.masked.as_str(), rest.split_at(next.len_utf8()).1);
            let follows_operand =
                || before.trim_end().ends_with(|last: char| last.is_alphanumeric() || "_)]}'\"".contains(last));
            match next {
                '"' | '\'' => {
                    rest = source.literal(rest);
                    continue;
                }
                '/' if after.starts_with('/') => {
                    let comment;
                    (comment, rest) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
                    source.masked.extend(comment.chars().map(|_| ' '));
                    continue;
                }
                '!' | '-' if after.trim_start().starts_with(next) && !follows_operand() => {
                    let (gap, second) = after.split_at(after.len() - after.trim_start().len());
                    source.masked.extend([" ", gap, " "]);
                    (rest, depth) = (second.split_at(1).1, depth + 1);
                    if depth > MAX_DEPTH {
                        source.depth = depth;
                        break;
                    }
                    continue;
                }
                '(' | '[' | '{' => {
                    depth += 1;
                    bases.push((depth, depth));
                }
                ')' | ']' | '}' => depth = bases.pop().map_or(depth, |(opened_at, _)| opened_at),
                // All that follows a condition, up to a comma, nests inside it.
                '?' if !before.ends_with(['.', '[']) => {
                    let (opened_at, base) = bases.pop().unwrap_or_default();
                    bases.push((opened_at, base + 1));
                    depth = base + 1;
                }
                ',' => {
                    depth = bases.pop().map_or(0, |(opened_at, _)| opened_at);
                    bases.push((depth, depth));
                }
                '&' | '|' => depth = bases.last().map_or(0, |(_, base)| *base),
                '.' | '+' | '-' | '*' | '/' | '%' | '<' | '>' | '!' | '=' if !after.starts_with('=') => depth += 1,
                'i' if after.starts_with('n') && !before.ends_with(char::is_alphabetic) => depth += 1,
                _ => {}
            }
            source.masked.push(next);
            (rest, source.depth) = (after, source.depth.max(depth));
        }
        source
    }

    /// Copies or masks the literal that `text` starts with, and returns what follows it.
    fn literal(&mut self, text: &'a str) -> &'a str {
        let is_raw = self.masked.ends_with(['r', 'R']);
        let is_bytes = self.masked.ends_with(['b', 'B'])
            || (is_raw && self.masked.trim_end_matches(['r', 'R']).ends_with(['b', 'B']));
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or_default();
        let inside = text.split_at(quote.len()).1;
        let mut rest = inside.chars();
        while !rest.as_str().starts_with(quote) {
            match rest.next() {
                Some('\\') if !is_raw => _ = rest.next(),
                Some(next) if next != '\n' || quote.len() > 1 => {}
                _ => {
                    self.masked += text.strip_suffix(rest.as_str()).unwrap_or(text);
                    return rest.as_str();
                }
            }
        }
        let body = inside.strip_suffix(rest.as_str()).unwrap_or_default();
        let is_troublesome = |next: char| "\\'\"".contains(next) || u32::from(next) >= FIRST_MARK;
        let value = (!is_bytes && body.contains(is_troublesome))
            .then(|| if is_raw { Some(body.to_owned()) } else { unescape(body) });
        self.masked += quote;
        match value.flatten().zip(char::from_u32(FIRST_MARK + self.literals.len() as u32)) {
            Some((value, mark)) => {
                self.masked.extend(body.chars().map(|next| if next == '\n' { next } else { mark }));
                self.literals.push(value);
            }
            None => self.masked += body,
        }
        self.masked += quote;
        rest.as_str().split_at(quote.len()).1
    }

    /// The value of the literal that the parser read as `parsed`, if it was masked.
    pub(super) fn unmask(&self, parsed: &str) -> Option<&String> {
        self.literals.get(u32::from(parsed.trim_start().chars().next()?).checked_sub(FIRST_MARK)? as usize)
    }

    pub(super) fn parse(&self) -> Result<IdedExpr, String> {
        self.run_parser("")?.map_err(|ParseErrors { errors }| {
            // After a syntax error the crate goes on to complain of its own tree.
            let has_syntax_error = errors.iter().any(|error| error.msg.starts_with("Syntax error"));
            let errors =
                errors.iter().filter(|error| !has_syntax_error || error.msg.starts_with("Syntax error")).take(100);
            let describe = |error: &cel::ParseError| {
                let complaint =
                    error.msg.split_once("expecting {<EOF>, ").map(|(found, _)| format!("{found}expecting <EOF>"));
                self.excerpt(error.pos.0 as usize, error.pos.1 as usize, complaint.as_ref().unwrap_or(&error.msg))
            };
            errors.map(describe).collect::<Vec<_>>().join("\n")
        })
    }

    fn run_parser(&self, suffix: &str) -> Result<Result<IdedExpr, ParseErrors>, String> {
        let refuse = |why: &str| format!("ERROR: <input>:-1:0: {why}");
        let size = self.original.chars().count();
        if size > MAX_CHARACTERS {
            return Err(refuse(&format!(
                "expression code point size exceeds limit: size: {size}, limit {MAX_CHARACTERS}"
            )));
        }
        if self.depth > MAX_DEPTH {
            return Err(refuse("max recursion depth exceeded"));
        }
        let (text, stack) = (self.masked.clone() + suffix, (self.depth + 4) * 512 * 1024);
        let parse = || Parser::new().enable_optional_syntax(true).max_recursion_depth(u16::MAX).parse(&text);
        stacker::maybe_grow(stack, stack, || std::panic::catch_unwind(parse))
            .map_err(|_| refuse("Syntax error: the expression does not parse"))
    }

    /// Complaints about the nodes with these numbers, each with its position and a pointer to it.
    pub(super) fn report(&self, complaints: &[(u64, String)]) -> String {
        // The parser gives positions out only along with an error, so it is handed one.
        let failure = self.run_parser("\n#").ok().and_then(Result::err);
        let positions = failure.and_then(|failure| failure.errors.into_iter().find_map(|error| error.source_info));
        let offset = |id| positions.as_ref().and_then(|positions| positions.offset_for(id)).map_or(0, |range| range.0);
        let mut complaints: Vec<_> =
            complaints.iter().take(100).map(|(id, text)| (offset(*id) as usize, text)).collect();
        complaints.sort_by_key(|(offset, _)| *offset);
        let describe = |(offset, text): (usize, &String)| {
            let before = self.masked.get(..offset).unwrap_or_default();
            let column = before.chars().rev().take_while(|&previous| previous != '\n').count() + 1;
            self.excerpt(before.matches('\n').count() + 1, column, text)
        };
        complaints.into_iter().map(describe).collect::<Vec<_>>().join("\n")
    }

    fn excerpt(&self, line: usize, column: usize, complaint: &str) -> String {
        let heading = format!("ERROR: <input>:{line}:{column}: {complaint}");
        let Some(text) = self.original.split('\n').nth(line.wrapping_sub(1)).filter(|text| text.len() <= 16_384) else {
            return heading;
        };
        let mut characters = text.chars();
        let dots =
            characters.by_ref().take(column.saturating_sub(1)).map(|next| if next.is_ascii() { '.' } else { '．' });
        let dots: String = dots.collect();
        let caret = if characters.next().is_none_or(|next| next.is_ascii()) { '^' } else { '＾' };
        format!("{heading}\n | {}\n | {dots}{caret}", text.replace('\t', " "))
    }
}

/// `None` for a bad escape, which is left for the parser to refuse.
fn unescape(body: &str) -> Option<String> {
    let (mut value, mut rest) = (String::new(), body);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (letter, after) = escape.split_at_checked(1)?;
        let (digits, radix) = match letter {
            "x" | "X" => (after.split_at_checked(2)?, 16),
            "u" => (after.split_at_checked(4)?, 16),
            "U" => (after.split_at_checked(8)?, 16),
            "0" | "1" | "2" | "3" => (escape.split_at_checked(3)?, 8),
            _ => (("", after), 0),
        };
        let meant = match radix {
            0 => "\x07\x08\x0c\n\r\t\x0b\\'\"`?".chars().nth("abfnrtv\\'\"`?".find(letter)?)?,
            _ => char::from_u32(u32::from_str_radix(digits.0, radix).ok()?)?,
        };
        value.extend(plain.chars().chain([meant]));
        rest = digits.1;
    }
    Some(value + rest)
}
