//! The functions of semantic versions.

use std::rc::Rc;

use super::value::{Halt, Outcome, Val};
use crate::rules::{parse_int, quote};

/// A version in the order of its precedence, in which build metadata plays no part.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    numbers: [u64; 3],
    is_release: bool,
    prerelease: Vec<Identifier>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>]) -> Option<Outcome<'a>> {
    Some(Ok(match (name, args) {
        ("semver" | "isSemver", [Val::Text(text), option @ ..]) => {
            let parsed = match option {
                [] | [Val::Bool(false)] => parse(text),
                [Val::Bool(true)] => normalized(text).and_then(|text| parse(&text)),
                _ => return None,
            };
            if name == "semver" {
                return Some(parsed.map(|version| Val::Version(Rc::new(version))).map_err(Halt::Error));
            }
            Val::Bool(parsed.is_ok())
        }
        ("major", [Val::Version(version)]) => Val::Int(version.numbers[0].cast_signed()),
        ("minor", [Val::Version(version)]) => Val::Int(version.numbers[1].cast_signed()),
        ("patch", [Val::Version(version)]) => Val::Int(version.numbers[2].cast_signed()),
        ("compareTo", [Val::Version(one), Val::Version(other)]) => Val::Int(one.cmp(other) as i64),
        ("isLessThan", [Val::Version(one), Val::Version(other)]) => Val::Bool(one < other),
        ("isGreaterThan", [Val::Version(one), Val::Version(other)]) => Val::Bool(one > other),
        _ => return None,
    }))
}

/// Drops one small `v` and leading zeros, and fills in missing numbers. It repairs nothing else.
fn normalized(text: &str) -> Result<String, String> {
    let unpadded = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(unpadded).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err("short version cannot contain PreRelease/Build meta data".to_owned());
    }
    parts.resize(3, "0".to_owned());
    Ok(parts.join("."))
}

fn parse(text: &str) -> Result<Version, String> {
    let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
        return Err(if text.is_empty() { "Version string empty" } else { "No Major.Minor.Patch elements found" }.into());
    };
    let (rest, build) = cut(rest, '+');
    let (patch, prerelease) = cut(rest, '-');
    let named = |digits: &str, name: &str| match digits.bytes().all(|byte| byte.is_ascii_digit()) {
        true => number(digits, &format!("{name} number")),
        false => Err(format!("Invalid character(s) found in {} number {}", name.to_lowercase(), quote(digits))),
    };
    let numbers = [named(major, "Major")?, named(minor, "Minor")?, named(patch, "Patch")?];
    let identifier = |part: &str| match word(part, "Prerelease")?.bytes().all(|byte| byte.is_ascii_digit()) {
        true => number(part, "Numeric PreRelease version").map(Identifier::Number),
        false => Ok(Identifier::Word(part.to_owned())),
    };
    let prerelease = prerelease.into_iter().map(identifier).collect::<Result<Vec<_>, String>>()?;
    build.into_iter().try_for_each(|part| word(part, "Build meta data").map(drop))?;
    Ok(Version { numbers, is_release: prerelease.is_empty(), prerelease })
}

/// What precedes `mark`, and the dotted parts of what follows it.
fn cut(text: &str, mark: char) -> (&str, Vec<&str>) {
    text.split_once(mark).map_or((text, Vec::new()), |(before, after)| (before, after.split('.').collect()))
}

fn word<'a>(part: &'a str, what: &str) -> Result<&'a str, String> {
    match part {
        "" => Err(format!("{what} is empty")),
        _ if part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => Ok(part),
        _ => Err(format!("Invalid character(s) found in {} {}", what.to_lowercase(), quote(part))),
    }
}

fn number(digits: &str, what: &str) -> Result<u64, String> {
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(format!("{what} must not contain leading zeroes {}", quote(digits)));
    }
    parse_int("ParseUint", digits)
}
