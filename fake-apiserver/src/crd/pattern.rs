//! Regular expressions in Go's dialect, run by the `regex` crate in linear time and bounded memory.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

const MAX_REPEAT: u32 = 1000;
const MAX_COMPILED_BYTES: usize = 16 << 20;
const DIGIT: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t\n\f\r\x20";

/// A pattern that is compiled when it is first matched.
#[derive(Debug)]
pub(super) struct Pattern {
    pub(super) source: String,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub(super) fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    pub(super) fn regex(&self) -> Result<&Regex, &String> {
        let compile = || {
            let built = RegexBuilder::new(&translate(&self.source)?).size_limit(MAX_COMPILED_BYTES).build();
            built.map_err(|error| format!("not implemented in fake-apiserver: this pattern: {error}"))
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

/// The pattern in the `regex` crate's dialect, or Go's reason for refusing it. The dialects differ in that Go's `\d`,
/// `\w`, `\s` and `\b` are ASCII, and that it reads a stray `{`, and `[`, `&&` or `--` in a class, as text.
pub(super) fn translate(pattern: &str) -> Result<String, String> {
    let mut translator = Translator { rest: pattern, out: String::new() };
    translator.all().map(|()| translator.out).map_err(|(why, text)| format!("error parsing regexp: {why}: `{text}`"))
}

type Refusal<'a> = (&'static str, &'a str);

struct Translator<'a> {
    rest: &'a str,
    out: String,
}

/// What an escape, or a character in a class, stands for.
enum Atom {
    Character(char),
    Class(String),
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// What has been read since `start` was the rest.
    fn since(&self, start: &'a str) -> &'a str {
        start.strip_suffix(self.rest).unwrap_or(start)
    }

    fn push(&mut self, atom: Atom) {
        match atom {
            Atom::Character(plain) if plain.is_alphanumeric() => self.out.push(plain),
            Atom::Character(other) => self.out += &format!(r"\x{{{:x}}}", u32::from(other)),
            Atom::Class(class) => self.out += &class,
        }
    }

    fn all(&mut self) -> Result<(), Refusal<'a>> {
        let whole = self.rest;
        // How many copies counted repeats make of something: in each open group, and in what a repeat would apply to.
        let (mut groups, mut operand) = (Vec::<u32>::new(), None::<u32>);
        let mut last_repeat = None;
        while !self.rest.is_empty() {
            let start = self.rest;
            if let Some((min, max)) = self.repeat() {
                let counted = self.since(start);
                self.eat("?");
                if min.max(max) > MAX_REPEAT || min > max {
                    return Err(("invalid repeat count", counted));
                }
                if let Some(previous) = last_repeat.replace(start) {
                    return Err(("invalid nested repetition operator", self.since(previous)));
                }
                let copies =
                    operand.ok_or(("missing argument to repetition operator", self.since(start)))? * max.max(1);
                if copies > MAX_REPEAT {
                    return Err(("invalid repeat count", self.since(start)));
                }
                groups.last_mut().into_iter().for_each(|group| *group = copies.max(*group));
                self.out += self.since(start);
                continue;
            }
            (last_repeat, operand) = (None, Some(1));
            match self.next().unwrap_or_default() {
                '(' => {
                    groups.extend(self.group(start)?.then_some(1));
                    operand = None;
                }
                ')' => {
                    let copies = groups.pop().ok_or(("unexpected )", whole))?;
                    groups.last_mut().into_iter().for_each(|group| *group = copies.max(*group));
                    operand = Some(copies);
                    self.out.push(')');
                }
                '|' => {
                    operand = None;
                    self.out.push('|');
                }
                '[' => self.class(start)?,
                '\\' => self.escape_outside_class(start)?,
                special @ ('.' | '^' | '$') => self.out.push(special),
                plain => self.push(Atom::Character(plain)),
            }
        }
        if groups.is_empty() { Ok(()) } else { Err(("missing closing )", whole)) }
    }

    /// Reads a repetition operator, and returns its counts. An open end counts as its start.
    fn repeat(&mut self) -> Option<(u32, u32)> {
        if self.eat("*") || self.eat("+") || self.eat("?") {
            return Some((0, 1));
        }
        let inside = self.rest.strip_prefix('{')?;
        let (counts, rest) = inside.split_at(inside.find(|next: char| !next.is_ascii_digit() && next != ',')?);
        let count = |digits: &str| {
            let is_count = !digits.is_empty() && !digits.contains(',') && (digits == "0" || !digits.starts_with('0'));
            is_count.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let (min, max) = counts.split_once(',').unwrap_or((counts, ""));
        let counts = (count(min)?, count(if max.is_empty() { min } else { max })?);
        self.rest = rest.strip_prefix('}')?;
        Some(counts)
    }

    /// Reads what follows `(`, and says whether it opened a group: `(?i)` does not.
    fn group(&mut self, start: &'a str) -> Result<bool, Refusal<'a>> {
        if self.eat("?P<") || self.eat("?<") {
            let (name, rest) = self.rest.split_once('>').ok_or(("invalid named capture", start))?;
            self.rest = rest;
            if name.is_empty() || !name.chars().all(|next| next.is_ascii_alphanumeric() || next == '_') {
                return Err(("invalid named capture", self.since(start)));
            }
        } else if self.eat("?") {
            self.rest = self.rest.trim_start_matches(['i', 'm', 's', 'U', '-']);
            let (end, flags) = (self.next(), self.since(start));
            if !matches!(end, Some(':' | ')')) || flags.trim_end_matches([':', ')']).ends_with('-') {
                return Err(("invalid or unsupported Perl syntax", flags));
            }
            self.out += if flags == "(?)" { "" } else { flags };
            return Ok(end == Some(':'));
        }
        self.out += "(?:";
        Ok(true)
    }

    fn escape_outside_class(&mut self, start: &'a str) -> Result<(), Refusal<'a>> {
        if self.eat("Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            quoted.chars().for_each(|plain| self.push(Atom::Character(plain)));
            self.rest = rest;
        } else if ["A", "z", "b", "B"].iter().any(|assertion| self.eat(assertion)) {
            self.out += &format!("(?-u:{})", self.since(start));
        } else {
            let atom = self.escape(start)?;
            self.push(atom);
        }
        Ok(())
    }

    /// Reads what follows a backslash.
    fn escape(&mut self, start: &'a str) -> Result<Atom, Refusal<'a>> {
        let letter = self.next().ok_or(("trailing backslash at end of expression", ""))?;
        let class = |members| Atom::Class(format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" }));
        let is_octal = |digit: char| digit.is_digit(8);
        let code = match letter {
            'd' | 'D' => return Ok(class(DIGIT)),
            'w' | 'W' => return Ok(class(WORD)),
            's' | 'S' => return Ok(class(SPACE)),
            'p' | 'P' => {
                let name = self.braced_or(1);
                let (negated, name) = name.strip_prefix('^').map_or((false, name), |name| (true, name));
                let class = format!(r"\{}{{{name}}}", if negated == (letter == 'P') { 'p' } else { 'P' });
                Regex::new(&class).map_err(|_| ("invalid character class range", self.since(start)))?;
                return Ok(Atom::Class(class));
            }
            'x' => u32::from_str_radix(self.braced_or(2), 16).ok(),
            '0'..='7' if letter == '0' || self.rest.starts_with(is_octal) => {
                let more = self.rest.chars().take(2).take_while(|&digit| is_octal(digit)).count();
                self.rest = self.rest.get(more..).unwrap_or_default();
                u32::from_str_radix(self.since(start).trim_start_matches('\\'), 8).ok()
            }
            _ if letter.is_ascii() && !letter.is_ascii_alphanumeric() => Some(letter.into()),
            _ => "a.tnvfr".chars().zip(7..).find(|(name, _)| *name == letter).map(|(_, code)| code),
        };
        code.and_then(char::from_u32).map(Atom::Character).ok_or(("invalid escape sequence", self.since(start)))
    }

    /// Reads `{text}`, or else `count` characters.
    fn braced_or(&mut self, count: usize) -> &'a str {
        let start = self.rest;
        if let Some((text, rest)) = start.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
            self.rest = rest;
            return text;
        }
        (0..count).for_each(|_| _ = self.next());
        self.since(start)
    }

    fn class(&mut self, start: &'a str) -> Result<(), Refusal<'a>> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        loop {
            let member = self.rest;
            let low = self.class_member(start)?;
            let is_range = self.rest.starts_with('-') && !self.rest.starts_with("-]") && self.rest.len() > 1;
            match low {
                Atom::Character(low) if is_range && self.eat("-") => match self.class_member(start)? {
                    Atom::Character(high) if low <= high => {
                        self.out += &format!(r"\x{{{:x}}}-\x{{{:x}}}", u32::from(low), u32::from(high));
                    }
                    Atom::Character(_) => return Err(("invalid character class range", self.since(member))),
                    Atom::Class(_) => {
                        let range = self.since(member);
                        return Err(("invalid escape sequence", range.split_once('-').map_or(range, |ends| ends.1)));
                    }
                },
                single => self.push(single),
            }
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn class_member(&mut self, class: &'a str) -> Result<Atom, Refusal<'a>> {
        const NAMED: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
        let start = self.rest;
        if let Some((name, rest)) = start.strip_prefix("[:").and_then(|inside| inside.split_once(":]")) {
            self.rest = rest;
            return match NAMED.split(' ').any(|known| known == name.trim_start_matches('^')) {
                true => Ok(Atom::Class(self.since(start).to_owned())),
                false => Err(("invalid character class range", self.since(start))),
            };
        }
        match self.next().ok_or(("missing closing ]", class))? {
            '\\' => self.escape(start),
            plain => Ok(Atom::Character(plain)),
        }
    }
}
