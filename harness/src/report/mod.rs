//! Results, and the forms that they are written in.

mod baseline;
mod conformance;
mod file;
mod html;
mod junit;
pub(crate) mod markdown;
mod matrix;
mod result;
mod shard;
pub(crate) mod text;
pub(crate) mod transcript;

use std::collections::BTreeMap;

use reapply_model::value::Value;
use serde::{Deserialize, Serialize};

pub(crate) use baseline::{Baseline, Surprise};
pub(crate) use file::{Format, ReportFile};
pub(crate) use result::{CaseResult, Details, Status};
pub(crate) use shard::Shard;

use self::conformance::Conformance;
use self::matrix::{Column, Matrix};
use crate::input::{InputError, Location, Source};
use crate::{output, secrets};

const FORMAT: u32 = 1;

/// The results of one run, or of several joined.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Report {
    format: u32,
    /// The version of each tool that has one.
    #[serde(default)]
    pub versions: BTreeMap<String, String>,
    /// Empty unless it is part of a run.
    #[serde(default)]
    pub shards: Vec<Shard>,
    /// Sorted by scenario, tool and release.
    pub results: Vec<CaseResult>,
}

impl Report {
    pub fn new(mut results: Vec<CaseResult>) -> Self {
        results.sort_by(|a, b| a.key().cmp(&b.key()));
        Self { format: FORMAT, versions: BTreeMap::new(), shards: Vec::new(), results }
    }

    pub fn read(source: &Source) -> Result<Self, InputError> {
        Self::parse(&source.text()?, &source.location())
    }

    fn parse(text: &str, file: &Location) -> Result<Self, InputError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let fault = |error: serde_json::Error| {
            file.on_line(error.line().max(1)).error(format_args!("not a JSON report: {error}"))
        };
        let Header { format } = serde_json::from_str(text).map_err(fault)?;
        if format != FORMAT {
            return Err(file.error(format_args!("format {format} is unknown; this version reads format {FORMAT}")));
        }
        let read: Self = serde_json::from_str(text).map_err(fault)?;
        let report = Self { versions: read.versions, shards: read.shards, ..Self::new(read.results) };
        match report.results.array_windows().find(|[a, b]| a.key() == b.key()) {
            Some([twice, _]) => Err(file.error(format_args!("it has two results for {}", twice.title()))),
            None => Ok(report),
        }
    }

    /// The verdict by tool and level, if any result has a level.
    fn conformance(&self) -> Option<Value> {
        let of_tool = |column: &Column| {
            let verdict = |at: &Conformance| (at.level.to_string(), at.verdict().to_string());
            (column.title.clone(), Conformance::of(column).iter().map(verdict).collect::<Value>())
        };
        let has_levels = self.results.iter().any(|result| result.level.is_some());
        has_levels.then(|| Matrix::of(self).columns.iter().map(of_tool).collect())
    }

    /// One result to a line, so that it diffs well. Without `details`, nothing in it varies between runs.
    pub fn to_json(&self, details: bool) -> String {
        let text = |text: &str| output::json(&text.into());
        let line = |result: &CaseResult| {
            let (scenario, tool, kubernetes) = (text(&result.scenario), text(&result.tool), text(&result.kubernetes));
            let step = result.step.map(|step| format!(", \"step\": {step}")).unwrap_or_default();
            let level = result.level.map(|level| format!(", \"level\": \"{level}\"")).unwrap_or_default();
            let more = result.details.as_ref().filter(|_| details).map(|details| {
                let mut details = Value::of(details);
                secrets::redact_all(&mut details);
                output::json(&details)
            });
            let (status, more) = (result.status, more.map(|more| format!(", \"details\": {more}")).unwrap_or_default());
            format!(
                "\n  {{\"scenario\": {scenario}, \"tool\": {tool}, \"kubernetes\": {kubernetes}, \"status\": \"{status}\"{step}{level}{more}}}"
            )
        };
        let versions: Vec<_> = self
            .versions
            .iter()
            .map(|(tool, version)| format!("{}: {}", text(tool), text(&secrets::redact(version))))
            .collect();
        let versions =
            if versions.is_empty() { String::new() } else { format!("\"versions\": {{{}}}, ", versions.join(", ")) };
        let shards =
            if self.shards.is_empty() { String::new() } else { format!("\"shards\": {}, ", Value::of(&self.shards)) };
        let conformance = self.conformance().map(|all| format!("\"conformance\": {}, ", output::json(&all)));
        let conformance = conformance.unwrap_or_default();
        let results: Vec<_> = self.results.iter().map(line).collect();
        format!("{{\"format\": {FORMAT}, {conformance}{versions}{shards}\"results\": [{}\n]}}\n", results.join(","))
    }
}
