//! The tables of plausible values and constraints in `tables/`, and their notation.
//!
//! `[A B]` starts the rules of the Go types `A` and `B`; `[*]` gives values by field name to any type.
//! `$pool a,b` names a list of values. Any other line is a rule: alternatives separated by `|`, one of which holds.
//! An alternative is a list of terms:
//!
//! | term | the field is |
//! |---|---|
//! | `+f`, `-f` | always set, never set |
//! | `?f`, `~f` | sometimes set, rarely set |
//! | `f=a,b` | always set, to one of these |
//! | `f?a,b` | one of these, if it is set |
//!
//! `f` may be a dotted path, which passes through lists. Later terms beat earlier ones, and an outer type's beat an
//! inner one's. A value is JSON, a `$pool`, or a bare word that is read as the field's type asks.
//! `one a b -` is short for "only `a`, or only `b`, or neither"; `@` stands for the members that the field facts
//! list. `unique a b` says that the items of a list differ in
//! `a`, and in `b`.

use std::collections::HashMap;
use std::sync::LazyLock;

use reapply_model::facts;
use reapply_model::value::Value;

const SOURCES: [&str; 6] = [
    include_str!("../tables/meta.txt"),
    include_str!("../tables/pod.txt"),
    include_str!("../tables/storage.txt"),
    include_str!("../tables/workloads.txt"),
    include_str!("../tables/network.txt"),
    include_str!("../tables/policy.txt"),
];

pub(crate) static TABLE: LazyLock<Table> = LazyLock::new(Table::parse);

#[derive(Default)]
pub(crate) struct Table {
    pub(crate) types: HashMap<&'static str, Section>,
    pools: HashMap<&'static str, Vec<Word>>,
}

#[derive(Default)]
pub(crate) struct Section {
    pub(crate) rules: Vec<Rule>,
    pub(crate) unique: Vec<&'static str>,
}

/// Alternatives, one of which holds.
pub(crate) type Rule = Vec<Vec<Term>>;

#[derive(Clone)]
pub(crate) struct Term {
    pub(crate) path: Vec<&'static str>,
    pub(crate) presence: Option<Presence>,
    pub(crate) values: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Always,
    Sometimes,
    Rarely,
    Never,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Word {
    Bare(&'static str),
    Json(Value),
}

impl Word {
    /// Its value in a field that takes only text, or in any other.
    pub(crate) fn value(&self, text: bool) -> Value {
        match self {
            Self::Json(value) => value.clone(),
            Self::Bare(word) if text => Value::from(*word),
            Self::Bare(word) => serde_json::from_str(word).unwrap_or_else(|_| Value::from(*word)),
        }
    }
}

impl Table {
    fn parse() -> Self {
        let mut table = Self::default();
        let mut names = Vec::new();
        for line in SOURCES.iter().flat_map(|source| source.lines()) {
            match split(line, ' ').as_slice() {
                [] | ["#", ..] => {}
                [header] if header.starts_with('[') => names = header.trim_matches(['[', ']']).split(' ').collect(),
                [pool, values] if pool.starts_with('$') => {
                    let words = table.words(values);
                    table.pools.insert(pool, words);
                }
                ["unique", fields @ ..] => {
                    for name in &names {
                        table.types.entry(name).or_default().unique.extend(fields);
                    }
                }
                tokens => {
                    let listed = names.first().map_or(&[][..], |name| facts::one_of(name));
                    let spelt = tokens.iter().flat_map(|it| if *it == "@" { listed } else { std::slice::from_ref(it) });
                    let rule = table.rule(&spelt.copied().collect::<Vec<_>>());
                    for name in &names {
                        table.types.entry(name).or_default().rules.push(rule.clone());
                    }
                }
            }
        }
        table
    }

    fn rule(&self, tokens: &[&'static str]) -> Rule {
        let ["one", members @ ..] = tokens else {
            let terms = |tokens: &[&'static str]| tokens.iter().map(|token| self.term(token)).collect();
            return tokens.split(|token| *token == "|").map(terms).collect();
        };
        let only = |chosen: &&str| {
            let term = |member: &&'static str| Term {
                path: vec![member],
                presence: Some(if member == chosen { Presence::Always } else { Presence::Never }),
                values: Vec::new(),
            };
            members.iter().filter(|member| **member != "-").map(term).collect()
        };
        members.iter().map(only).collect()
    }

    fn term(&self, token: &'static str) -> Term {
        let marks =
            [('+', Presence::Always), ('-', Presence::Never), ('?', Presence::Sometimes), ('~', Presence::Rarely)];
        let marked = marks.iter().find_map(|&(mark, presence)| Some((Some(presence), token.strip_prefix(mark)?)));
        let (presence, token) = marked.unwrap_or((None, token));
        let (path, values) = token.split_once(['=', '?']).unwrap_or((token, ""));
        let assigned = token[path.len()..].starts_with('=');
        Term {
            path: path.split('.').collect(),
            presence: presence.or(assigned.then_some(Presence::Always)),
            values: self.words(values),
        }
    }

    fn words(&self, text: &'static str) -> Vec<Word> {
        let words = |word: &'static str| match word.as_bytes().first() {
            Some(b'$') => self.pools[word].clone(),
            Some(b'{' | b'[' | b'"') => vec![Word::Json(serde_json::from_str(word).expect("the tables hold JSON"))],
            _ => vec![Word::Bare(word)],
        };
        split(text, ',').into_iter().flat_map(words).collect()
    }
}

/// Splits at each `separator` outside quotes and brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    let separates = |letter: char| {
        match letter {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        letter == separator && depth == 0 && !quoted
    };
    text.split(separates).filter(|piece| !piece.is_empty()).collect()
}
