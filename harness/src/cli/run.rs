//! `reapply run`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use reapply_model::schema::Profile;

use super::report::{Output, obstacle};
use super::selection::{Selection, Share};
use super::{note, profile};
use crate::input::Source;
use crate::output::progress::Progress;
use crate::report::text::Known;
use crate::report::{Baseline, CaseResult, Report, Shard};
use crate::runner::trial::{self, Diagnosis};
use crate::runner::{Plan, Servers};
use crate::stage::{RealServer, cores};
use crate::tool::{self, Tool, process};
use crate::{Error, interrupt, scenario};

const EXAMPLES: &str = "\
Examples:
  reapply run                                     The catalogue, with the built-in tools
  reapply run --filter args-survive-create        One bug, with its diff and requests
  reapply run --tool my-tool.yaml --level core    What any sound declarative tool passes
  reapply run scenarios/ --tool helm              Your own scenarios, with a preset
  reapply run --tool my-tool.yaml --baseline known.json --update-baseline
                                                  Record what your tool does today
  reapply run --tool my-tool.yaml --baseline known.json --report results.html
                                                  Fail when that changes";

/// Replay scenarios against apply tools
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    selection: Selection,
    /// A built-in tool, a preset or a tool file; `reapply list --tools` names them [default: the built-in tools]
    #[arg(long = "tool", value_name = "NAME|FILE")]
    tools: Vec<PathBuf>,
    /// The release that the fake server copies, where a scenario pins none [default: the newest]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    kubernetes: Option<&'static Profile>,
    /// How many scenarios run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write this run's results into the baseline
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Run on the disposable real server of this kubeconfig, not on the fake
    #[arg(long, value_name = "KUBECONFIG")]
    server: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn run(self) -> Result<ExitCode, Error> {
        let (scenarios, names) = self.selection.share()?;
        let tools: Result<Vec<_>, _> = self.tools.iter().map(|name| tool::load(name)).collect();
        let tools = if self.tools.is_empty() { tool::built_in() } else { tools? };
        let (baseline, known) = match &self.output.baseline {
            Some(path) if self.update_baseline && !path.exists() => (Baseline::default(), Known::Counted),
            Some(path) => (Baseline::read(path)?, Known::Counted),
            None if self.tools.is_empty() && self.selection.paths.is_empty() => (Baseline::embedded()?, Known::Shown),
            None => (Baseline::default(), Known::Shown),
        };
        self.output.prepare(self.update_baseline)?;
        let plan = Plan::new(scenarios, &tools, self.servers()?)?;

        process::catch_interrupts()?;
        self.try_tool_files(&plan, &tools)?;
        let mut report = self.play(&plan, &tools)?;
        report.shards = self.shards(&plan, &tools, &names);
        if interrupt::status().is_some() {
            // What could not be deleted from a real server is the one result that still matters.
            let between_steps = report.results.iter().filter(|result| result.could_not_run() && result.step.is_none());
            between_steps.filter(|_| self.server.is_some()).for_each(|result| note(&result.headline()));
        }
        interrupt::check()?;
        match self.output.baseline.as_ref().filter(|_| self.update_baseline && obstacle(&report).is_none()) {
            Some(path) => {
                self.update(path, &report, &baseline)?;
                self.output.finish(&report, &Baseline::read(path)?, known)
            }
            None => self.output.finish(&report, &baseline, known),
        }
    }

    /// The catalogue is not played with a file that is unusable. The user's own scenarios may ask nothing that the
    /// trial does, and a baseline may know the failures, so there the diagnosis is only told.
    fn try_tool_files(&self, plan: &Plan, tools: &[Arc<dyn Tool>]) -> Result<(), Error> {
        // With one scenario, a mistake shows once anyway.
        if plan.cases.len() == tools.len() {
            return Ok(());
        }
        let may_stop = self.selection.paths.is_empty() && !self.output.baseline.as_deref().is_some_and(Path::exists);
        for (file, tool) in self.tools.iter().zip(tools).filter(|(name, _)| !tool::is_named(name)) {
            match trial::try_out(&**tool, self.kubernetes.unwrap_or_else(Profile::latest)) {
                _ if process::interrupted().is_some() => break,
                Some(Diagnosis::Unusable(cause)) if may_stop => {
                    return Err(Error::Usage(format!("{}: no scenario was played, since {cause}", file.display())));
                }
                Some(Diagnosis::Unusable(cause) | Diagnosis::Doubtful(cause)) => {
                    note(&format!("{} may have a mistake: {cause}", file.display()));
                }
                None => {}
            }
        }
        Ok(())
    }

    fn servers(&self) -> Result<Servers, Error> {
        let Some(path) = &self.server else {
            return Ok(Servers::Fake(self.kubernetes.unwrap_or_else(Profile::latest)));
        };
        let server = RealServer::connect(&Source::Disk(path.clone()))?;
        match self.kubernetes.map(Profile::release).filter(|asked| *asked != server.release) {
            Some(asked) => {
                Err(Error::Usage(format!("--kubernetes is {asked}, but the server runs {}", server.release)))
            }
            None => Ok(Servers::Real(Box::new(server))),
        }
    }

    fn play(&self, plan: &Plan, tools: &[Arc<dyn Tool>]) -> Result<Report, Error> {
        let progress = Progress::of(plan.cases.len());
        let jobs = self.jobs.map_or_else(cores, usize::from);
        let results = plan.run(jobs, |result| {
            progress.say(&format!("{}: {}", result.title(), result.status));
            progress.advance();
        });
        drop(progress);
        let mut report = Report::new(results?);
        report.versions.extend(tools.iter().filter_map(|tool| Some((tool.name().to_owned(), tool.version()?))));
        Ok(report)
    }

    /// What `reapply report` needs in order to tell whether it has every shard of this run. `names` are their scenarios.
    fn shards(&self, plan: &Plan, tools: &[Arc<dyn Tool>], names: &[String]) -> Vec<Shard> {
        let Some(Share { index, count }) = self.selection.shard else { return Vec::new() };
        let release = plan.servers.release().to_string();
        let selection = Shard::digest(names.iter().chain([&release]).map(String::as_str));
        tools
            .iter()
            .map(|tool| Shard { tool: tool.name().to_owned(), selection: selection.clone(), index, count })
            .collect()
    }

    /// A run of whole folders also drops its tools' entries for scenarios that are no more.
    fn update(&self, path: &Path, report: &Report, old: &Baseline) -> Result<(), Error> {
        let mut alive: BTreeSet<_> = report.results.iter().map(|result| result.scenario.clone()).collect();
        if !self.selection.paths.is_empty() {
            alive.extend(scenario::find(&[Source::catalogue()])?.into_iter().map(|scenario| scenario.name));
        }
        let is_stale = |entry: &CaseResult| {
            self.selection.is_whole()
                && !alive.contains(&entry.scenario)
                && report
                    .results
                    .iter()
                    .any(|result| result.tool == entry.tool && result.kubernetes == entry.kubernetes)
        };
        let gone = Baseline::update(path, report, is_stale)?;
        for (result, surprise) in old.surprises(report) {
            note(&format!("recorded {}: {surprise}", result.title()));
        }
        note(&format!(
            "wrote {}: {} results of this run, {gone} stale ones dropped",
            path.display(),
            report.results.len()
        ));
        Ok(())
    }
}
