//! The parts of what `kubectl get` prints that kinds share.

/// A column of a table.
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct ColumnDefinition {
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) format: String,
    pub(crate) description: String,
    pub(crate) priority: i64,
}

/// How long ago `timestamp` was. `now` is in Unix seconds.
pub(crate) fn age(timestamp: &str, now: i64) -> String {
    unix_seconds(timestamp).map_or_else(|| "<unknown>".to_owned(), |then| duration(now.saturating_sub(then)))
}

pub(crate) fn unix_seconds(timestamp: &str) -> Option<i64> {
    chrono::DateTime::parse_from_rfc3339(timestamp).ok().map(|time| time.timestamp())
}

/// A length of time in one unit, or in two while the second still matters.
pub(crate) fn duration(seconds: i64) -> String {
    type Unit = (i64, char);
    const SECOND: Unit = (1, 's');
    const MINUTE: Unit = (60, 'm');
    const HOUR: Unit = (3600, 'h');
    const DAY: Unit = (24 * HOUR.0, 'd');
    const YEAR: Unit = (365 * DAY.0, 'y');
    const BELOW: [(i64, Unit, Unit); 8] = [
        (2 * MINUTE.0, SECOND, SECOND),
        (10 * MINUTE.0, MINUTE, SECOND),
        (3 * HOUR.0, MINUTE, MINUTE),
        (8 * HOUR.0, HOUR, MINUTE),
        (2 * DAY.0, HOUR, HOUR),
        (8 * DAY.0, DAY, HOUR),
        (2 * YEAR.0, DAY, DAY),
        (8 * YEAR.0, YEAR, DAY),
    ];
    if seconds < -1 {
        return "<invalid>".to_owned();
    }
    let seconds = seconds.max(0);
    let (_, large, small) = BELOW.into_iter().find(|(limit, ..)| seconds < *limit).unwrap_or((0, YEAR, YEAR));
    match seconds % large.0 / small.0 {
        0 => format!("{}{}", seconds / large.0, large.1),
        rest => format!("{}{}{rest}{}", seconds / large.0, large.1, small.1),
    }
}
