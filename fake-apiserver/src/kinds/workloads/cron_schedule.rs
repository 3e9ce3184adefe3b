//! Schedules and time zones, checked in the real server's words.

use crate::codec::typed::parse_duration;
use crate::kinds::prelude::*;
use crate::rules::parse_int;

/// A field's least and greatest value, and names for the values from the least up.
type Field = (i64, i64, &'static [&'static str]);

const FIELDS: [Field; 5] = [
    (0, 59, &[]),
    (0, 23, &[]),
    (1, 31, &[]),
    (1, 12, &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]),
    (0, 6, &["sun", "mon", "tue", "wed", "thu", "fri", "sat"]),
];

const DESCRIPTORS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

pub(super) fn parse(schedule: &str, release: Release) -> Result<(), String> {
    let zoned =
        schedule.strip_prefix("TZ=").or(schedule.strip_prefix("CRON_TZ=")).and_then(|rest| rest.split_once(' '));
    let schedule = match zoned.filter(|_| release.has(Feature::CronParserV3)) {
        Some((zone, _)) if !zone.is_empty() && !crate::rules::zone::exists(zone) => {
            return Err(format!("provided bad location {zone}: unknown time zone {zone}"));
        }
        Some((_, rest)) => rest.trim(),
        None => schedule,
    };
    // Later releases use a version of the parser that starts its messages in lower case.
    let outcome = unzoned(schedule);
    if release.has(Feature::CronParserV3) { outcome } else { outcome.map_err(|why| capitalised(&why)) }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

fn unzoned(schedule: &str) -> Result<(), String> {
    if let Some(interval) = schedule.strip_prefix("@every ") {
        return parse_duration(interval).map(drop).map_err(|why| format!("failed to parse duration {schedule}: {why}"));
    } else if DESCRIPTORS.contains(&schedule) {
        return Ok(());
    } else if schedule.starts_with('@') {
        return Err(format!("unrecognized descriptor: {schedule}"));
    }
    let fields: Vec<&str> = schedule.split_whitespace().collect();
    if fields.len() != FIELDS.len() {
        return Err(format!("expected exactly 5 fields, found {}: [{}]", fields.len(), fields.join(" ")));
    }
    fields.into_iter().zip(FIELDS).try_for_each(|(list, field)| {
        list.split(',').filter(|text| !text.is_empty()).try_for_each(|text| range(text, field))
    })
}

fn range(text: &str, (least, most, names): Field) -> Result<(), String> {
    let value = |text: &str| match (least..).zip(names).find(|(_, name)| name.eq_ignore_ascii_case(text)) {
        Some((value, _)) => Ok(value),
        None => number(text),
    };
    let mut parts = text.split('/');
    let ends: Vec<&str> = parts.next().unwrap_or_default().split('-').collect();
    let steps: Vec<&str> = parts.collect();
    let (first, last) = match ends[..] {
        ["*" | "?", ..] | [] => (least, most),
        [only] => (value(only)?, if steps.is_empty() { value(only)? } else { most }),
        [first, last] => (value(first)?, value(last)?),
        [first, ..] => return value(first).and(Err(format!("too many hyphens: {text}"))),
    };
    let step = match steps[..] {
        [] => 1,
        [step] => number(step)?,
        _ => return Err(format!("too many slashes: {text}")),
    };
    Err(match () {
        () if first < least => format!("beginning of range ({first}) below minimum ({least}): {text}"),
        () if last > most => format!("end of range ({last}) above maximum ({most}): {text}"),
        () if first > last => format!("beginning of range ({first}) beyond end of range ({last}): {text}"),
        () if step == 0 => format!("step of range should be a positive number: {text}"),
        () => return Ok(()),
    })
}

fn number(text: &str) -> Result<i64, String> {
    match parse_int("Atoi", text).map_err(|why| format!("failed to parse int from {text}: {why}"))? {
        number @ ..0 => Err(format!("negative number ({number}) not allowed: {text}")),
        number => Ok(number),
    }
}

pub(super) fn time_zone(zone: &Check) {
    let is_plain = |part: &str| {
        (1..=14).contains(&part.len())
            && !matches!(part, "." | "..")
            && !part.starts_with('-')
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || ".-_+".contains(letter))
    };
    if zone.is_zero() {
        zone.invalid("timeZone must be nil or non-empty string");
    } else if !zone.str().split('/').all(is_plain) {
        zone.invalid(format!("unknown time zone {}", zone.str()));
    } else if zone.str().eq_ignore_ascii_case("Local") {
        zone.invalid("timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones");
        if zone.str() != "Local" {
            zone.invalid(format!("unknown time zone {}", zone.str()));
        }
    } else if !crate::rules::zone::exists(zone.str()) {
        zone.invalid(format!("unknown time zone {}", zone.str()));
    }
}
