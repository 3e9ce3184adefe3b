//! A report as a table: a row for each scenario, a column for each tool.

use std::collections::{BTreeMap, BTreeSet};

use super::{CaseResult, Report, Status};
use crate::scenario::{About, Level};

pub(super) struct Matrix<'a> {
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
}

pub(super) struct Column<'a> {
    /// The tool, with the release if the tool ran on several.
    pub title: String,
    pub version: Option<&'a str>,
    pub results: Vec<&'a CaseResult>,
}

pub(super) struct Row<'a> {
    pub scenario: &'a str,
    pub about: Option<&'a About>,
    /// One for each column.
    pub cells: Vec<Option<&'a CaseResult>>,
}

impl Column<'_> {
    pub fn count(&self, status: Status) -> usize {
        self.results.iter().filter(|result| result.status == status).count()
    }
}

impl<'a> Matrix<'a> {
    pub fn of(report: &'a Report) -> Self {
        // A scenario that pins its release adds no column: only one that ran twice with a tool does.
        let pairs = report.results.array_windows().filter(|[a, b]| a.scenario == b.scenario && a.tool == b.tool);
        let split: BTreeSet<_> = pairs.map(|[result, _]| result.tool.as_str()).collect();
        let column_of = |result: &'a CaseResult| {
            (result.tool.as_str(), split.contains(result.tool.as_str()).then_some(result.kubernetes.as_str()))
        };
        let mut columns = BTreeMap::<_, Vec<_>>::new();
        for result in &report.results {
            columns.entry(column_of(result)).or_default().push(result);
        }
        let rows = report.results.chunk_by(|a, b| a.scenario == b.scenario).filter_map(|results| {
            Some(Row {
                scenario: &results.first()?.scenario,
                about: results.iter().find_map(|result| Some(&result.details.as_ref()?.about)),
                cells: columns
                    .keys()
                    .map(|column| results.iter().find(|result| column_of(result) == *column))
                    .collect(),
            })
        });
        let rows = rows.collect();
        let columns = columns.into_iter().map(|((tool, release), results)| Column {
            title: release.map_or_else(|| tool.to_owned(), |release| format!("{tool} on {release}")),
            version: report.versions.get(tool).map(String::as_str),
            results,
        });
        Self { columns: columns.collect(), rows }
    }
}

impl Row<'_> {
    pub fn level(&self) -> Option<Level> {
        self.cells.iter().flatten().find_map(|result| result.level)
    }

    /// The public report, if it is a web address and so safe to link to.
    pub fn link(&self) -> Option<&str> {
        let is_web = |source: &&str| source.starts_with("https://") || source.starts_with("http://");
        self.about?.source.as_deref().filter(is_web).filter(|source| !source.contains(char::is_whitespace))
    }
}
