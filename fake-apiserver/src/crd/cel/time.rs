//! Timestamps and durations.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, TimeDelta, Timelike};
use regex::Regex;

use super::value::{Halt, Outcome, Val, fail};
use crate::rules::{parse_int, zone};

pub(super) type Time = DateTime<FixedOffset>;

/// RFC 3339 as Go reads it: with capitals only and no leap second, but with an hour of one digit or a decimal comma.
pub(super) fn parse(text: &str) -> Option<Time> {
    static FORM: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?-u)^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):([0-5]\d|60))$")
            .ok()
    });
    let found = FORM.as_ref()?.captures(text)?;
    let part = |index| found.get(index).map_or("", |part| part.as_str());
    let number = |index| part(index).parse::<u32>().unwrap_or(0);
    let nanoseconds = format!("{:0<9.9}", part(7)).parse().ok()?;
    let date = NaiveDate::from_ymd_opt(number(1).cast_signed(), number(2), number(3))?;
    let offset = (number(9) * 3600 + number(10) * 60).cast_signed() * if part(8) == "-" { -1 } else { 1 };
    let local = date.and_hms_nano_opt(number(4), number(5), number(6), nanoseconds)?;
    local.and_local_timezone(FixedOffset::east_opt(offset)?).single()
}

/// RFC 3339, with no zeros at the end of a fraction.
pub(super) fn spell(time: &Time) -> String {
    let fraction = format!(".{:09}", time.nanosecond());
    let offset = if time.offset().local_minus_utc() == 0 { "Z".to_owned() } else { time.offset().to_string() };
    format!("{}{}{offset}", time.format("%Y-%m-%dT%H:%M:%S"), fraction.trim_end_matches('0').trim_end_matches('.'))
}

pub(super) fn seconds(span: TimeDelta) -> f64 {
    span.num_seconds() as f64 + f64::from(span.subsec_nanos()) / 1e9
}

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>]) -> Option<Outcome<'a>> {
    let local = match (name, args) {
        ("getHours", [Val::Duration(span)]) => return Some(Ok(Val::Int(span.num_hours()))),
        ("getMinutes", [Val::Duration(span)]) => return Some(Ok(Val::Int(span.num_minutes()))),
        ("getSeconds", [Val::Duration(span)]) => return Some(Ok(Val::Int(span.num_seconds()))),
        ("getMilliseconds", [Val::Duration(span)]) => return Some(Ok(Val::Int(span.num_milliseconds()))),
        (_, [Val::Timestamp(time)]) => Ok(time.naive_utc()),
        (_, [Val::Timestamp(time), Val::Text(zone)]) => in_zone(time, zone),
        _ => return None,
    };
    let part: fn(NaiveDateTime) -> u32 = match name {
        "getFullYear" => |time| time.year().unsigned_abs(),
        "getMonth" => |time| time.month0(),
        "getDayOfYear" => |time| time.ordinal0(),
        "getDayOfMonth" => |time| time.day0(),
        "getDate" => |time| time.day(),
        "getDayOfWeek" => |time| time.weekday().num_days_from_sunday(),
        "getHours" => |time| time.hour(),
        "getMinutes" => |time| time.minute(),
        "getSeconds" => |time| time.second(),
        "getMilliseconds" => |time| time.nanosecond() / 1_000_000,
        _ => return None,
    };
    Some(local.map(|local| Val::Int(part(local).into())))
}

/// A zone is a name such as `Europe/Paris`, or an offset such as `-05:30`, which may be any two numbers.
fn in_zone(time: &Time, name: &str) -> Result<NaiveDateTime, Halt> {
    let number = |text: &str| parse_int::<i32>("Atoi", text).map(i64::from).or_else(fail);
    let offset = match name.split_once(':') {
        Some((hours, minutes)) => {
            3600 * number(hours)? + if name.starts_with('-') { -60 } else { 60 } * number(minutes)?
        }
        None if name.is_empty() || name == "Local" => 0,
        None if name.contains("..") || name.starts_with(['/', '\\']) => return fail("time: invalid location name"),
        None => {
            zone::offset(name, time.timestamp()).map_or_else(|| fail(format!("unknown time zone {name}")), Ok)?.into()
        }
    };
    time.naive_utc().checked_add_signed(TimeDelta::seconds(offset)).map_or_else(|| fail("timestamp overflow"), Ok)
}
