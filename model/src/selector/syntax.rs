//! The text form of label selectors, with the real server's complaints.

use std::collections::BTreeSet;

use super::Requirement;
use crate::go_syntax::quote;
use crate::names;
use crate::schema::{Feature, Release};
use crate::status::aggregate;

/// Longer signs come before those that they start with.
const SIGNS: [&str; 9] = ["==", "!=", "=", "!", "(", ")", ",", ">", "<"];
const END: &str = "";

pub(super) fn parse(text: &str, release: Release) -> Result<Vec<Requirement>, String> {
    let mut parser = Parser { rest: text, release };
    let mut requirements = Vec::new();
    let starts_requirement = |token| token == "!" || is_word(token);
    match parser.peek() {
        END => return Ok(requirements),
        token if starts_requirement(token) => {}
        token => return Err(expected(token, "!, identifier, or 'end of string'")),
    }
    loop {
        requirements.push(parser.requirement().map_err(|why| format!("unable to parse requirement: {why}"))?);
        match (parser.take(), parser.peek()) {
            (END, _) => return Ok(requirements),
            (",", next) if starts_requirement(next) => {}
            (",", next) => return Err(expected(next, "identifier after ','")),
            (token, _) => return Err(expected(token, "',' or 'end of string'")),
        }
    }
}

fn expected(found: &str, wanted: &str) -> String {
    format!("found '{found}', expected: {wanted}")
}

fn is_word(token: &str) -> bool {
    token != END && !SIGNS.contains(&token)
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
    release: Release,
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> &'a str {
        let text = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
        let word = || text.find(|character| " \t\r\n=!(),><".contains(character)).unwrap_or(text.len());
        let length = SIGNS.iter().find(|sign| text.starts_with(**sign)).map_or_else(word, |sign| sign.len());
        let (token, rest) = text.split_at(length);
        self.rest = rest;
        token
    }

    fn peek(mut self) -> &'a str {
        self.take()
    }

    fn word(&mut self) -> Result<&'a str, String> {
        let token = self.take();
        if is_word(token) { Ok(token) } else { Err(expected(token, "identifier")) }
    }

    fn requirement(&mut self) -> Result<Requirement, String> {
        let negated = self.peek() == "!" && self.take() == "!";
        let key = self.word()?.to_owned();
        let complaints = names::qualified_name(&key, self.release).join("; ");
        match self.release.has(Feature::PathsInSelectorErrors) {
            _ if complaints.is_empty() => {}
            true => return Err(format!("<nil>: Invalid value: {}: {complaints}", quote(&key))),
            false => return Err(format!("invalid label key {}: {complaints}", quote(&key))),
        }
        if negated || matches!(self.peek(), END | ",") {
            return Ok(Requirement { key, operator: if negated { "!" } else { "" }, values: Vec::new() });
        }
        let token = self.take();
        let Some(operator) = ["in", "notin", "=", "==", "!=", ">", "<"].into_iter().find(|known| *known == token)
        else {
            let known = self.release.pick(
                Feature::GtAndLtInSelectorErrors,
                "in, notin, =, ==, !=, gt, lt",
                "'=', '!=', '==', 'in', notin'",
            );
            return Err(expected(token, known));
        };
        let values = match (operator, self.peek()) {
            ("in" | "notin", _) => self.set()?,
            (_, END | ",") => BTreeSet::from([String::new()]),
            _ => BTreeSet::from([self.word()?.to_owned()]),
        };
        let requirement = Requirement { key, operator, values: Vec::from_iter(values) };
        let complaints = self.complaints(&requirement);
        if complaints.is_empty() { Ok(requirement) } else { Err(aggregate(complaints)) }
    }

    /// `(a,b)`. A gap at either end, or between two commas, is the empty value.
    fn set(&mut self) -> Result<BTreeSet<String>, String> {
        match (self.take(), self.peek()) {
            ("(", next) if is_word(next) || matches!(next, "," | ")") => {}
            ("(", next) => return Err(expected(next, "',', ')' or identifier")),
            (token, _) => return Err(format!("found '{token}' expected: '('")),
        }
        let mut values = BTreeSet::new();
        loop {
            let value = match self.peek() {
                "," | ")" => "",
                token if is_word(token) => self.take(),
                token => return Err(expected(token, "',', or identifier")),
            };
            values.insert(value.to_owned());
            match self.take() {
                ")" => return Ok(values),
                "," => {}
                token => return Err(expected(token, "',' or ')'")),
            }
        }
    }

    fn complaints(&self, Requirement { key, operator, values }: &Requirement) -> Vec<String> {
        let mut found = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let (shown, why) = (quote(value), names::label_value(value, self.release).join("; "));
            if matches!(*operator, ">" | "<") && value.parse::<i64>().is_err() {
                let why = "for 'Gt', 'Lt' operators, the value must be an integer";
                found.push(format!("values[{index}]: Invalid value: {shown}: {why}"));
            }
            match self.release.has(Feature::PathsInSelectorErrors) {
                _ if why.is_empty() => {}
                true => found.push(format!("values[{index}][{key}]: Invalid value: {shown}: {why}")),
                false => found.push(format!("invalid label value: {shown}: at key: {}: {why}", quote(key))),
            }
        }
        found
    }
}
