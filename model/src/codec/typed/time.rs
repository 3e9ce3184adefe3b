//! RFC 3339 times, as Go reads them.

use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, NaiveDate, Timelike};

use super::Error;
use crate::go_syntax::quote;
use crate::value::Value;

/// The year 1, which stands for no time at all.
const ZERO_TIME: i64 = -62_135_596_800;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Seconds,
    Microseconds,
}

/// The same instant in UTC.
pub(super) fn respell(text: &str, precision: Precision) -> Result<Value, Error> {
    let (seconds, microseconds) = Cursor { text, rest: text, precision }.instant()?;
    Ok(format(seconds, microseconds, precision))
}

/// A Unix time as it is written. Go's zero time is `null`.
pub(crate) fn format(seconds: i64, microseconds: u32, precision: Precision) -> Value {
    let Some(time) = DateTime::from_timestamp(seconds, 0).filter(|_| (seconds, microseconds) != (ZERO_TIME, 0)) else {
        return Value::Null;
    };
    let (sign, year) = (if time.year() < 0 { "-" } else { "" }, time.year().abs());
    let (month, day, hour, minute, second) = (time.month(), time.day(), time.hour(), time.minute(), time.second());
    let fraction = if precision == Precision::Seconds { String::new() } else { format!(".{microseconds:06}") };
    format!("{sign}{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}Z").into()
}

/// Errors name the part of Go's reference time that was expected.
struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
    precision: Precision,
}

fn leading_number(text: &str, widths: RangeInclusive<usize>) -> Option<(u32, &str)> {
    let width = text.bytes().take(*widths.end()).take_while(u8::is_ascii_digit).count();
    let (digits, rest) = text.split_at_checked(width).filter(|_| widths.contains(&width))?;
    Some((digits.parse().ok()?, rest))
}

impl Cursor<'_> {
    fn instant(&mut self) -> Result<(i64, u32), Error> {
        let year = self.number("", "2006", "year", 0..=9999)?;
        let month = self.number("-", "01", "month", 1..=12)?;
        let day = self.number("-", "02", "day", 0..=99)?;
        let hour = self.number("T", "15", "hour", 0..=23)?;
        let minute = self.number(":", "04", "minute", 0..=59)?;
        let second = self.number(":", "05", "second", 0..=59)?;
        let microseconds = self.fraction()?;
        let offset = self.offset()?;
        if !self.rest.is_empty() {
            return Err(self.refuse(&format!("extra text: {}", quote(self.rest))));
        }
        let local = NaiveDate::from_ymd_opt(year as i32, month, day).and_then(|d| d.and_hms_opt(hour, minute, second));
        Ok((local.ok_or_else(|| self.refuse("day out of range"))?.and_utc().timestamp() - offset, microseconds))
    }

    fn number(&mut self, separator: &str, part: &str, name: &str, range: RangeInclusive<u32>) -> Result<u32, Error> {
        self.rest = self.rest.strip_prefix(separator).ok_or_else(|| self.expected(separator))?;
        let narrowest = if name == "hour" { 1 } else { part.len() };
        let (number, rest) = leading_number(self.rest, narrowest..=part.len()).ok_or_else(|| self.expected(part))?;
        self.rest = rest;
        if range.contains(&number) { Ok(number) } else { Err(self.refuse(&format!("{name} out of range"))) }
    }

    fn fraction(&mut self) -> Result<u32, Error> {
        let digits = self.rest.strip_prefix(['.', ',']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if self.precision == Precision::Seconds {
            self.rest = digits.map_or(self.rest, |digits| digits.trim_start_matches(|c: char| c.is_ascii_digit()));
            return Ok(0);
        }
        let (microseconds, rest) =
            digits.and_then(|digits| leading_number(digits, 6..=6)).ok_or_else(|| self.expected(".000000"))?;
        self.rest = rest;
        Ok(microseconds)
    }

    fn offset(&mut self) -> Result<i64, Error> {
        if let Some(rest) = self.rest.strip_prefix('Z') {
            self.rest = rest;
            return Ok(0);
        }
        let parts = self.rest.strip_prefix(['+', '-']).and_then(|rest| {
            let (hours, rest) = leading_number(rest, 2..=2)?;
            Some((hours, leading_number(rest.strip_prefix(':')?, 2..=2)?))
        });
        match parts.ok_or_else(|| self.expected("Z07:00"))? {
            (_, (61.., _)) => Err(self.refuse("time zone offset minute out of range")),
            (25.., _) => Err(self.refuse("time zone offset hour out of range")),
            (hours, (minutes, rest)) => {
                let sign = if self.rest.starts_with('-') { -1 } else { 1 };
                self.rest = rest;
                Ok(sign * i64::from(hours * 3600 + minutes * 60))
            }
        }
    }

    fn expected(&self, part: &str) -> Error {
        let fraction = if self.precision == Precision::Seconds { "" } else { ".000000" };
        let (text, rest) = (quote(self.text), quote(self.rest));
        Error::Invalid(format!(
            r#"parsing time {text} as "2006-01-02T15:04:05{fraction}Z07:00": cannot parse {rest} as "{part}""#
        ))
    }

    fn refuse(&self, cause: &str) -> Error {
        Error::Invalid(format!("parsing time {}: {cause}", quote(self.text)))
    }
}
