//! The `format` keyword of strings.

use chrono::{NaiveDate, TimeDelta};

use super::uri::Uri;
use crate::rules::names::parse_ip;

/// The test of a format. The real server ignores the formats that it does not know, and the dashes in their names.
pub(super) fn test(format: &str) -> Option<fn(&str) -> bool> {
    let is_named = |name: &str| format.bytes().filter(|&byte| byte != b'-').eq(name.bytes());
    FORMATS.iter().find(|(name, _)| is_named(name)).map(|(_, test)| *test)
}

type Format = (&'static str, fn(&str) -> bool);

const FORMATS: [Format; 24] = [
    ("datetime", is_date_time),
    ("date", |text| date(text).is_some()),
    ("duration", |text| duration(text).is_some()),
    ("byte", is_base64),
    ("password", |_| true),
    ("uri", |text| Uri::parse(text).is_ok()),
    ("email", is_email),
    ("hostname", is_hostname),
    ("ipv4", |text| text.contains('.') && parse_ip(text).is_some()),
    ("ipv6", |text| text.parse::<std::net::Ipv6Addr>().is_ok()),
    ("cidr", |text| crate::rules::names::parse_cidr(text).is_some()),
    ("mac", is_mac),
    ("uuid", |text| uuid(text).is_some()),
    ("uuid3", |text| uuid(text).is_some_and(|(version, _)| version == '3')),
    ("uuid4", |text| uuid(text).is_some_and(|(version, variant)| version == '4' && "89abAB".contains(variant))),
    ("uuid5", |text| uuid(text).is_some_and(|(version, variant)| version == '5' && "89abAB".contains(variant))),
    ("bsonobjectid", |text| is_hex(text, 24)),
    ("isbn", |text| is_isbn10(text) || is_isbn13(text)),
    ("isbn10", is_isbn10),
    ("isbn13", is_isbn13),
    ("creditcard", is_card_number),
    ("ssn", |text| has_shape(&text.replace(' ', "-"), "999-99-9999")),
    ("hexcolor", |text| [3, 6].iter().any(|&length| is_hex(text.strip_prefix('#').unwrap_or(text), length))),
    ("rgbcolor", is_rgb),
];

/// Whether `text` is `shape`, in which `9` stands for any digit.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'9' { byte.is_ascii_digit() } else { byte == wanted };
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn date(text: &str) -> Option<NaiveDate> {
    text.parse().ok().filter(|_| has_shape(text, "9999-99-99"))
}

fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let (day, time) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let Some((clock, rest)) = time.split_at_checked(8) else { return false };
    let fraction = rest.strip_suffix(['Z', 'z']).or_else(|| {
        let (fraction, zone) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
        (has_shape(zone, "+99:99") || has_shape(zone, "-99:99")).then_some(fraction)
    });
    // Any one character may stand for the decimal point.
    let is_fraction =
        |fraction: &str| fraction.chars().count() != 1 && fraction.chars().skip(1).all(|digit| digit.is_ascii_digit());
    date(day).is_some()
        && has_shape(clock, "99:99:99")
        && clock.split(':').zip(["23", "59", "59"]).all(|(part, highest)| part <= highest)
        && fraction.is_some_and(is_fraction)
}

/// A duration as Go writes it: `1h30m`, `-1.5s`, `0`.
pub(super) fn go_duration(text: &str) -> Option<TimeDelta> {
    crate::codec::typed::parse_duration(text).ok().map(TimeDelta::nanoseconds)
}

const MICRO: i128 = 1000;
const MILLI: i128 = 1000 * MICRO;
const SECOND: i128 = 1000 * MILLI;
const MINUTE: i128 = 60 * SECOND;
const HOUR: i128 = 60 * MINUTE;

/// A Go duration, or any text that has a count before a unit somewhere in it, such as `3 days`.
pub(super) fn duration(text: &str) -> Option<TimeDelta> {
    const UNITS: [(&[&str], &str, i128); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", MICRO),
        (&["ms"], "milli", MILLI),
        (&["s"], "sec", SECOND),
        (&["m"], "min", MINUTE),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    go_duration(text).or_else(|| {
        let (mut rest, mut total) = (text, None::<i64>);
        while let Some(start) = rest.find(|next: char| next.is_ascii_digit()) {
            let from_count = rest.split_at(start).1;
            rest = from_count.trim_start_matches(|next: char| next.is_ascii_digit());
            let word = rest.trim_start().split(|next: char| !next.is_ascii_alphabetic() && next != 'µ').next()?;
            let word = word.to_lowercase();
            let unit = UNITS.iter().find(|(short, long, _)| short.contains(&word.as_str()) || word.starts_with(long));
            if let Some((.., unit)) = unit {
                let count: i64 = from_count.strip_suffix(rest)?.parse().ok()?;
                total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(*unit as i64)));
            }
        }
        total.map(TimeDelta::nanoseconds)
    })
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - digits.len() <= 2
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// `local@domain`, or `Name <local@domain>`.
fn is_email(text: &str) -> bool {
    let is_atoms = |atoms: &str| {
        let is_atom_text =
            |next: char| !next.is_ascii() || (next.is_ascii_graphic() && !"()<>[]:;@\\,\"".contains(next));
        atoms.split('.').all(|atom| !atom.is_empty() && atom.chars().all(is_atom_text))
    };
    let text = text.trim_matches([' ', '\t']);
    let address = text.strip_suffix('>').and_then(|named| named.rsplit_once('<')).map_or(text, |parts| parts.1);
    address.rsplit_once('@').is_some_and(|(local, domain)| {
        let is_quoted = local.len() > 2 && local.starts_with('"') && local.ends_with('"');
        let literal = domain.strip_prefix('[').and_then(|inside| inside.strip_suffix(']'));
        (is_quoted || is_atoms(local)) && literal.map_or(is_atoms(domain), |address| parse_ip(address).is_some())
    })
}

/// A name with no dot may have a dash only as its second character; one with dots ends in two letters or more.
fn is_hostname(text: &str) -> bool {
    let is_plain = |next: char| next.is_alphanumeric() || "$+<=>^`|~".contains(next);
    let is_label = |label: &str| {
        label.starts_with(is_plain)
            && label.ends_with(is_plain)
            && label.chars().all(|next| is_plain(next) || next == '-')
    };
    let is_well_formed = match text.rsplit_once('.') {
        Some((labels, top)) => {
            labels.split('.').all(is_label) && top.chars().count() > 1 && top.chars().all(char::is_alphabetic)
        }
        None => {
            !text.is_empty()
                && text.chars().enumerate().all(|(index, next)| is_plain(next) || (index, next) == (1, '-'))
        }
    };
    is_well_formed && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].iter().any(|&(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && [6, 8, 20].contains(&(text.split(separator).count() * width / 2))
    })
}

/// The version and variant digits of a UUID, whose dashes are optional.
fn uuid(text: &str) -> Option<(char, char)> {
    let (mut rest, mut firsts) = (text, Vec::new());
    for width in [8, 4, 4, 4, 12] {
        let (group, tail) = rest.split_at_checked(width).filter(|(group, _)| is_hex(group, width))?;
        firsts.extend(group.chars().next());
        rest = tail.strip_prefix('-').filter(|_| width != 12).unwrap_or(tail);
    }
    Some((*firsts.get(2)?, *firsts.get(3)?)).filter(|_| rest.is_empty())
}

fn isbn_digits(text: &str, length: usize) -> Option<Vec<u32>> {
    let digits = text.chars().filter(|next| !next.is_whitespace() && *next != '-').enumerate();
    let digits =
        digits.map(|(index, digit)| if (index, length, digit) == (9, 10, 'X') { Some(10) } else { digit.to_digit(10) });
    digits.collect::<Option<Vec<_>>>().filter(|digits| digits.len() == length)
}

fn is_isbn10(text: &str) -> bool {
    isbn_digits(text, 10)
        .is_some_and(|digits| digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>() % 11 == 0)
}

fn is_isbn13(text: &str) -> bool {
    let weigh =
        |digits: Vec<u32>| digits.iter().zip([1, 3].iter().cycle()).map(|(digit, weight)| digit * weight).sum::<u32>();
    isbn_digits(text, 13).is_some_and(|digits| weigh(digits) % 10 == 0)
}

fn is_card_number(text: &str) -> bool {
    const ISSUERS: [(usize, &str); 4] = [
        (13, "4"),
        (14, "300 301 302 303 304 305 36 38"),
        (15, "34 37 2131 1800"),
        (16, "4 51 52 53 54 55 6011 65 35"),
    ];
    let number: String = text.chars().filter(char::is_ascii_digit).collect();
    let digits = number.chars().rev().filter_map(|digit| digit.to_digit(10));
    let luhn = digits.zip([1, 2].iter().cycle()).map(|(digit, weight)| digit * weight / 10 + digit * weight % 10);
    ISSUERS
        .iter()
        .any(|(length, starts)| number.len() == *length && starts.split(' ').any(|start| number.starts_with(start)))
        && luhn.sum::<u32>() % 10 == 0
}

fn is_rgb(text: &str) -> bool {
    let is_level = |level: &str| level.trim().parse::<u8>().is_ok_and(|parsed| parsed.to_string() == level.trim());
    let levels = text.strip_prefix("rgb(").and_then(|inside| inside.strip_suffix(')'));
    levels.is_some_and(|levels| levels.split(',').count() == 3 && levels.split(',').all(is_level))
}
