//! Go durations, such as `1h30m`.

use super::Error;
use crate::go_syntax::quote;

const SECOND: u64 = 1_000_000_000;
const UNITS: [(&str, u64); 8] = [
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ms", 1_000_000),
    ("s", SECOND),
    ("m", 60 * SECOND),
    ("h", 3600 * SECOND),
];

/// The duration in nanoseconds.
pub fn parse(text: &str) -> Result<i64, Error> {
    let refuse = |cause: &str| Error::Invalid(format!("time: {cause} duration {}", quote(text)));
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = match text.strip_prefix(['+', '-']).unwrap_or(text) {
        "" => return Err(refuse("invalid")),
        "0" => return Ok(0),
        rest => rest,
    };
    let mut total = 0_i128;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !in_number(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(in_number).unwrap_or(tail.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.is_empty() && fraction.is_empty() {
            return Err(refuse("invalid"));
        }
        if unit.is_empty() || fraction.contains('.') {
            return Err(refuse("missing unit in"));
        }
        let size = UNITS.iter().find(|(name, _)| *name == unit).map(|&(_, size)| size);
        let size = size.ok_or_else(|| refuse(&format!("unknown unit {} in", quote(unit))))?;
        let fraction = fraction.get(..18).unwrap_or(fraction);
        let scaled = [whole, fraction].concat().parse::<i128>().ok().and_then(|it| it.checked_mul(size.into()));
        total = total.saturating_add(scaled.ok_or_else(|| refuse("invalid"))? / 10_i128.pow(fraction.len() as u32));
        rest = tail;
    }
    i64::try_from(if text.starts_with('-') { -total } else { total }).map_err(|_| refuse("invalid"))
}

/// As Go prints it: `1h0m0s`, `1.5ms`.
pub(crate) fn format(nanoseconds: i64) -> String {
    let (sign, length) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let decimal = |count: u64, places: u32| {
        let (size, width) = (10_u64.pow(places), places as usize);
        format!("{}.{:0width$}", count / size, count % size).trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    let (minutes, seconds) = (length / (60 * SECOND), decimal(length % (60 * SECOND), 9));
    match length {
        0 => "0s".to_owned(),
        1..1_000 => format!("{sign}{length}ns"),
        1_000..1_000_000 => format!("{sign}{}µs", decimal(length, 3)),
        1_000_000..SECOND => format!("{sign}{}ms", decimal(length, 6)),
        _ if minutes == 0 => format!("{sign}{seconds}s"),
        _ if minutes < 60 => format!("{sign}{minutes}m{seconds}s"),
        _ => format!("{sign}{}h{}m{seconds}s", minutes / 60, minutes % 60),
    }
}
