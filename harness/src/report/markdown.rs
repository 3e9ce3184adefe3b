//! The matrix as Markdown, for a README or a CI job's summary.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::conformance::Conformance;
use super::matrix::{Matrix, Row};
use super::{Baseline, CaseResult, Report, Status};
use crate::output::printable;
use crate::scenario::Level;

/// What would end a link, or a table's cell.
const IN_LINK: &AsciiSet = &CONTROLS
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'|')
    .add(b'\\')
    .add(b'"')
    .add(b'\'')
    .add(b'`');

pub(super) fn render(report: &Report, baseline: &Baseline) -> String {
    let Matrix { columns, rows } = Matrix::of(report);
    let mut page = String::from("# reapply results\n\n");

    let has_level = |level: &Level| report.results.iter().any(|result| result.level == Some(*level));
    let levels: Vec<_> = Level::ALL.into_iter().filter(has_level).collect();
    let totals = columns.iter().map(|column| {
        let (names, all) = ([&column.title, column.version.unwrap_or_default()].map(escape), Conformance::of(column));
        let verdict = |level: &Level| all.iter().find(|at| at.level == *level).map(ToString::to_string);
        let verdicts = levels.iter().map(|level| verdict(level).unwrap_or_default());
        names.into_iter().chain(verdicts).chain(Status::ALL.map(|status| column.count(status).to_string())).collect()
    });
    let headings = ["tool", "version"].map(str::to_owned).into_iter().chain(levels.iter().map(Level::to_string));
    page += &table(headings.chain(Status::ALL.map(|status| status.to_string())).collect(), totals);

    let surprises: String = baseline
        .surprises(report)
        .map(|(result, surprise)| format!("- {}: {surprise}\n", escape(&result.title())))
        .collect();
    if !baseline.is_empty() && !surprises.is_empty() {
        page += &format!("\n## Differences from the baseline\n\n{surprises}");
    }

    page += "\n## Scenarios\n\n";
    let headings = ["scenario", "level"].map(str::to_owned).into_iter();
    let cells = |row: &Row| {
        let level = row.level().map(|level| level.to_string()).unwrap_or_default();
        [name(row), level].into_iter().chain(row.cells.iter().map(cell)).collect()
    };
    page +=
        &table(headings.chain(columns.iter().map(|column| escape(&column.title))).collect(), rows.iter().map(cells));

    let has_cause = |result: &&CaseResult| result.headline() != result.verdict();
    let failures = report.results.iter().filter(|result| result.status.is_failure()).filter(has_cause);
    let failures: String =
        failures.map(|result| format!("- **{}** {}\n", escape(&result.title()), escape(&result.headline()))).collect();
    if !failures.is_empty() {
        page += &format!("\n## Failures\n\n{failures}");
    }
    page
}

fn table(headings: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); headings.len()];
    [headings, rule].into_iter().chain(rows).map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn name(row: &Row) -> String {
    let Some(link) = row.link() else { return escape(row.scenario) };
    format!("[{}]({})", escape(row.scenario), utf8_percent_encode(link, IN_LINK))
}

fn cell(result: &Option<&CaseResult>) -> String {
    match result {
        Some(result) if result.status.is_failure() => format!("**{}**", result.verdict()),
        Some(result) => result.verdict(),
        None => String::new(),
    }
}

/// Text that stays text, on one line, also in a table's cell.
pub(crate) fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\n' => " ".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text.trim()).chars().map(escaped).collect()
}
