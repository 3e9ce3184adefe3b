//! Scenarios as `cargo test` cases.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use reapply_model::schema::Profile;

use crate::input::Source;
use crate::report::{Baseline, Report, Status, text};
use crate::runner::{Case, Plan, Servers};
use crate::stage::{cores, side_by_side};
use crate::tool::{self, Tool, process};
use crate::{Error, output, scenario};

/// Scenarios and tools, to be run as the `main` of a test target with `harness = false`.
///
/// Each pair is a test named `SCENARIO::TOOL`. Paths start from the package's folder, as they do in any test.
#[must_use]
pub struct Suite {
    scenarios: Source,
    tools: Vec<Arc<dyn Tool>>,
    named_tools: Vec<PathBuf>,
    kubernetes: Option<String>,
    baseline: Option<PathBuf>,
}

impl Suite {
    /// The embedded catalogue of known apply bugs.
    pub fn catalogue() -> Self {
        Self {
            scenarios: Source::catalogue(),
            tools: Vec::new(),
            named_tools: Vec::new(),
            kubernetes: None,
            baseline: None,
        }
    }

    /// The scenarios in and below a folder, or one scenario file.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self { scenarios: Source::Disk(path.into()), ..Self::catalogue() }
    }

    /// Adds a tool. With none, the built-in tools run.
    pub fn tool(mut self, tool: impl Tool + 'static) -> Self {
        self.tools.push(Arc::new(tool));
        self
    }

    /// Adds a built-in tool or a preset by its name, or a tool file by its path.
    pub fn tool_named(mut self, name_or_file: impl Into<PathBuf>) -> Self {
        self.named_tools.push(name_or_file.into());
        self
    }

    /// The Kubernetes release, such as `"1.34"`, for scenarios that pin none. By default, the newest.
    pub fn kubernetes(mut self, release: impl Into<String>) -> Self {
        self.kubernetes = Some(release.into());
        self
    }

    /// A JSON report of known failures. The test of one passes if it fails at the same step.
    ///
    /// With `REAPPLY_UPDATE_BASELINE=1` in the environment, each test that runs writes its result there instead.
    pub fn baseline(mut self, path: impl Into<PathBuf>) -> Self {
        self.baseline = Some(path.into());
        self
    }

    /// Runs the tests that the command line selects, as `cargo test` and `cargo nextest` pass it.
    pub fn main(self) -> ExitCode {
        let arguments = Arguments::from_args();
        match self.trials(arguments.list && arguments.ignored) {
            Ok(trials) => {
                let conclusion = libtest_mimic::run(&arguments, trials);
                tool::strays::end();
                process::interrupted().map_or_else(|| conclusion.exit_code(), ExitCode::from)
            }
            Err(error) => {
                output::note(&format!("error: {error}"));
                ExitCode::from(2)
            }
        }
    }

    /// nextest takes any test that exits 0 for a pass, and skips only those that `--list --ignored` names. So with
    /// `finds_unsupported`, the cases that may be unsupported are played now.
    fn trials(self, finds_unsupported: bool) -> Result<Vec<Trial>, Error> {
        let mut tools = self.tools;
        for name in &self.named_tools {
            tools.push(tool::load(name)?);
        }
        let updating =
            self.baseline.clone().filter(|_| std::env::var_os("REAPPLY_UPDATE_BASELINE").is_some_and(|on| on == "1"));
        updating.iter().try_for_each(|baseline| output::file::prepare(baseline))?;
        let baseline = match &self.baseline {
            Some(path) if updating.is_none() => Baseline::read(path)?,
            None if tools.is_empty() && self.scenarios == Source::catalogue() => Baseline::embedded()?,
            _ => Baseline::default(),
        };
        if tools.is_empty() {
            tools = tool::built_in();
        }
        let profile = self.kubernetes.as_deref().map_or(Ok(Profile::latest()), Profile::of);
        let profile = profile.map_err(|error| Error::Usage(error.to_string()))?;
        let plan = Plan::new(scenario::find(&[self.scenarios])?, &tools, Servers::Fake(profile))?;
        process::catch_interrupts()?;

        let gate = Arc::new(Gate { plan, baseline, updating });
        let cases = &gate.plan.cases;
        let skipped = side_by_side(cases.len(), cores(), |index| finds_unsupported && gate.is_skipped(&cases[index]))?;
        let trial = |(case, is_skipped): (&Case, bool)| {
            let (gate, case) = (gate.clone(), case.clone());
            Trial::ignorable_test(format!("{}::{}", case.scenario.name, case.tool.name()), move || gate.test(&case))
                .with_ignored_flag(is_skipped)
        };
        Ok(cases.iter().zip(skipped).map(trial).collect())
    }
}

/// Holds each case against the baseline.
struct Gate {
    plan: Plan,
    baseline: Baseline,
    /// The baseline to write results to, if they are not to be judged.
    updating: Option<PathBuf>,
}

impl Gate {
    /// Whether the case is unsupported, and the baseline has no other verdict on it.
    fn is_skipped(&self, case: &Case) -> bool {
        let release = self.plan.release_of(&case.scenario).to_string();
        let known = self.baseline.known((&case.scenario.name, case.tool.name(), &release));
        self.updating.is_none()
            && known.is_none_or(|known| known.status == Status::Unsupported)
            && self.plan.play(case).status == Status::Unsupported
    }

    fn test(&self, case: &Case) -> Result<Completion, Failed> {
        let result = process::interrupted().is_none().then(|| self.plan.play(case));
        let result = result.filter(|_| process::interrupted().is_none()).ok_or("interrupted")?;
        let surprise = self.baseline.surprise(&result);
        match &self.updating {
            Some(path) if !result.could_not_run() => {
                Baseline::update(path, &Report::new(vec![result.clone()]), |_| false).map(drop)?
            }
            _ if surprise.is_some() || result.could_not_run() => {
                let news = surprise.map(|surprise| format!("{surprise}\n")).unwrap_or_default();
                return Err(format!("{news}{}", text::plain(&result)).into());
            }
            _ => {}
        }
        match result.status {
            Status::Unsupported if self.updating.is_none() && std::env::var_os("NEXTEST").is_some() => {
                let remedy = "nextest skips it once the baseline says so; run with REAPPLY_UPDATE_BASELINE=1";
                Err(output::printable(&format!("{}\n{remedy}", result.headline())).into())
            }
            Status::Unsupported => Ok(Completion::ignored_with(output::printable(&result.headline()))),
            _ => Ok(Completion::Completed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_of_ignored_tests_has_those_that_are_unsupported_and_that_the_baseline_does_not_know_better() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        let step = "steps:\n  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n    expect: created\n";
        write("passes.yaml", step);
        write("silent.yaml", &format!("{step}    reports: created"));
        write("unable.yaml", &format!("{step}requires: [prune]"));
        write("used-to-pass.yaml", &format!("{step}requires: [prune]"));
        let known = r#"{"scenario": "used-to-pass", "tool": "server-side", "kubernetes": "1.34", "status": "passed"}"#;
        write("known.json", &format!(r#"{{"format": 1, "results": [{known}]}}"#));
        let suite = Suite::folder(folder.path()).tool_named("server-side").kubernetes("1.34");
        let trials = suite.baseline(folder.path().join("known.json")).trials(true).unwrap();
        let ignored: Vec<_> = trials.iter().filter(|trial| trial.has_ignored_flag()).map(Trial::name).collect();
        assert_eq!(ignored, ["silent::server-side", "unable::server-side"]);
    }
}
