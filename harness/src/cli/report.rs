//! `reapply report`, and the end that it shares with `run`: printing, writing reports, and the exit status.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use itertools::Itertools;

use super::{note, print};
use crate::input::Source;
use crate::output::file;
use crate::report::text::{self, Known};
use crate::report::{Baseline, CaseResult, Details, Format, Report, ReportFile, Shard, Status};
use crate::{Error, scenario};

const EXAMPLES: &str = "\
Examples:
  reapply report shard-*.json --report results.html     Join shards into one page
  reapply report shard-*.json --baseline known.json     Gate on them together

With --baseline, every shard of the run must be there, once. Without it, failures in the reports do not change the exit status.";

#[derive(clap::Args)]
pub(super) struct Output {
    /// A JSON report of known results; exit 1 only where this run differs from it
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Also write a report: FILE.json, FILE.xml (JUnit), FILE.md, FILE.html or, for check, FILE.sarif
    #[arg(long = "report", value_name = "FILE")]
    pub reports: Vec<ReportFile>,
    /// Keep diffs and requests in JSON reports, for `reapply report` to show; they vary between runs
    #[arg(long)]
    pub details: bool,
    /// Print every result, and known failures in full
    #[arg(long, short)]
    pub verbose: bool,
}

impl Output {
    /// Refuses now what would go wrong after the run.
    pub fn prepare(&self, updates_baseline: bool) -> Result<(), Error> {
        if self.reports.iter().any(|report| report.format == Format::Sarif) {
            return Err(Error::Usage(ReportFile::NO_SARIF.to_owned()));
        }
        self.prepare_files(updates_baseline)
    }

    pub fn prepare_files(&self, updates_baseline: bool) -> Result<(), Error> {
        self.baseline.iter().filter(|_| updates_baseline).try_for_each(|baseline| file::prepare(baseline))?;
        let place = |path: &PathBuf| Source::Disk(path.clone()).canonical();
        for report in &self.reports {
            if self.baseline.as_ref().is_some_and(|baseline| place(baseline) == place(&report.path)) {
                return Err(Error::Usage("--report would overwrite the baseline; use --update-baseline".to_owned()));
            }
            report.prepare()?;
        }
        Ok(())
    }

    pub fn finish(&self, report: &Report, baseline: &Baseline, known: Known) -> Result<ExitCode, Error> {
        print(&text::render(report, baseline, if self.verbose { Known::InFull } else { known }))?;
        self.reports.iter().try_for_each(|file| file.write(report, baseline, self.details))?;
        if let Some(obstacle) = obstacle(report) {
            return Err(Error::Usage(obstacle));
        }
        Ok(ExitCode::from(u8::from(baseline.surprises(report).next().is_some())))
    }
}

/// Why the report is no verdict on its tools, if it is none.
pub(super) fn obstacle(report: &Report) -> Option<String> {
    let told = |result: &CaseResult| format!("{}: {}", result.title(), result.headline());
    match (report.results.iter().find(|result| result.could_not_run()), report.results.first()) {
        (Some(result), _) => Some(told(result)),
        (_, None) => Some("there are no results".to_owned()),
        (_, Some(first)) if report.results.iter().all(|result| result.status == Status::Unsupported) => {
            Some(format!("nothing in this run is supported; {}", told(first)))
        }
        _ => None,
    }
}

/// Join JSON reports, and write them in any format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Join {
    /// Reports that `reapply run` wrote
    #[arg(value_name = "FILE.json", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Join {
    pub fn run(self) -> Result<ExitCode, Error> {
        let mut report = self.joined()?;
        let incomplete = Shard::join(&mut report.shards);
        let baseline = self.output.baseline.as_deref().map(Baseline::read).transpose()?;
        self.output.prepare(false)?;
        match (baseline, incomplete.map(|fault| format!("these reports are not a whole run: {fault}"))) {
            (Some(_), Some(incomplete)) => Err(Error::Usage(incomplete)),
            (Some(baseline), None) => self.output.finish(&report, &baseline, Known::Counted),
            (None, incomplete) => {
                incomplete.iter().for_each(|incomplete| note(&format!("note: {incomplete}")));
                self.output.finish(&report, &Baseline::default(), Known::Counted).map(|_| ExitCode::SUCCESS)
            }
        }
    }

    fn joined(&self) -> Result<Report, Error> {
        let mut results = BTreeMap::<[String; 3], (CaseResult, &PathBuf)>::new();
        let (mut versions, mut shards) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for path in &self.files {
            let source = Source::Disk(path.clone());
            let report = Report::read(&source)?;
            shards.extend(report.shards);
            for result in report.results {
                let key = [&result.scenario, &result.tool, &result.kubernetes].map(String::clone);
                if let Some((other, file)) = results.get(&key).filter(|(other, _)| other.verdict() != result.verdict())
                {
                    let (title, here, there) = (result.title(), result.verdict(), other.verdict());
                    return Err(source.error(format!("{title} {here} here, but {there} in {}", file.display())).into());
                }
                results.insert(key, (result, path));
            }
            report.versions.into_iter().for_each(|(tool, version)| versions.entry(tool).or_default().push(version));
        }
        let mut report = Report::new(results.into_values().map(|(result, _)| result).collect());
        report.shards = shards;
        report.versions = versions.into_iter().map(|(tool, all)| (tool, all.iter().unique().join("; "))).collect();
        // A plain JSON report has names alone. The catalogue knows what its own scenarios are about.
        for scenario in scenario::find(&[Source::catalogue()])? {
            for result in report.results.iter_mut().filter(|result| result.scenario == scenario.name) {
                result.details.get_or_insert_with(|| Details::of(&scenario));
            }
        }
        Ok(report)
    }
}
