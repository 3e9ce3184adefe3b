//! `reapply check`.

mod gitops;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use reapply_model::schema::Profile;

use super::report::Output;
use super::{note, print, profile};
use crate::check::applications::{self, Sides};
use crate::check::base::Base;
use crate::check::gate::{Application, Gate, Outcome, Waiver};
use crate::check::source::{self, ChartOptions, Request, Sources};
use crate::check::{self, Input, Objects};
use crate::input::{Location, Manifests, Source};
use crate::judge::Severity;
use crate::output::file::{self, ScenarioFolder};
use crate::output::progress::Progress;
use crate::report::{Baseline, Format};
use crate::tool::{self, process};
use crate::{Error, interrupt};

const USAGE: &str = "reapply check [OPTIONS] OLD NEW\n       reapply check [OPTIONS] --base GIT-REF PATH...";
const EXAMPLES: &str = "\
Examples:
  reapply check v1.yaml v2.yaml                           Would kubectl apply give v2.yaml?
  reapply check --base origin/main apps/* --report comment.md
                                                          Gate a pull request
  reapply check --base origin/main clusters/prod --tool flux-like --charts pulled
                                                          Gate a GitOps repository
  reapply check old/ new/ --tool server-side --installed-with client-side
  reapply check chart-1.0.0.tgz ./chart --values prod.yaml
                                                          Upgrade with the real helm
  kubectl get -f new.yaml -o yaml --show-managed-fields | reapply check - new.yaml
                                                          Start from what the cluster holds";

/// Find out whether upgrading from OLD to NEW gives NEW
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub(super) struct Check {
    /// OLD and NEW: each a file or folder of manifests, a chart, an overlay, or - for standard input. OLD may be a dump
    /// of live objects. With --base, the applications in the work tree
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Take each PATH's OLD from this git commit
    #[arg(long, value_name = "GIT-REF")]
    base: Option<String>,
    /// What applies NEW: a built-in tool, a preset or a tool file; client-side does as `kubectl apply`
    /// [default: helm for a chart, and otherwise client-side]
    #[arg(long, value_name = "NAME|FILE")]
    tool: Option<PathBuf>,
    /// What installed OLD: `create`, or a tool [default: the same tool]
    #[arg(long, value_name = "create|NAME")]
    installed_with: Option<PathBuf>,
    /// The name under which a built-in tool writes
    #[arg(long, value_name = "NAME")]
    field_manager: Option<String>,
    /// Have server-side take the fields that others own; argocd-like then applies server-side
    #[arg(long)]
    force_conflicts: bool,
    /// Have client-side or server-side delete the objects that NEW drops
    #[arg(long)]
    prune: bool,
    /// CRDs that the cluster has already: a file or a folder
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// Objects as the cluster has them, from `kubectl get -o yaml --show-managed-fields`: a file or a folder
    #[arg(long, value_name = "FILE")]
    live: Vec<PathBuf>,
    /// The namespace of objects that name none [default: where a dump has them, or `default`]
    #[arg(long, short, value_name = "NAME")]
    namespace: Option<String>,
    #[command(flatten)]
    charts: ChartOptions,
    /// A folder of pulled .tgz charts, for the applications of a GitOps repository
    #[arg(long = "charts", value_name = "DIR")]
    pulled: Option<PathBuf>,
    /// Check nothing, and print the commands that pull those charts
    #[arg(long, requires = "base")]
    list_charts: bool,
    /// The release that the fake server copies [default: the newest]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    kubernetes: Option<&'static Profile>,
    /// The release on which OLD was installed, before the cluster's own upgrade [default: the same]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    old_kubernetes: Option<&'static Profile>,
    /// The least severe finding that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = severity())]
    fail_on: Severity,
    /// Findings that are accepted, each with its reason
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,
    /// Save each finding as a scenario in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write this check's findings into the baseline
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Also print each rule that excused a difference, with its reason and its count
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn run(self) -> Result<ExitCode, Error> {
        self.verify_paths()?;
        if let Some(reference) = self.base.as_ref().filter(|_| self.list_charts) {
            return self.list_charts(reference);
        }
        let waivers = self.waivers.clone().map(|path| Waiver::read_all(&Source::Disk(path))).transpose()?;
        let baseline = match &self.output.baseline {
            Some(path) if path.exists() || !self.update_baseline => Baseline::read(path)?,
            _ => Baseline::default(),
        };
        self.output.prepare_files(self.update_baseline)?;
        let out = self.out.as_deref().map(ScenarioFolder::make).transpose()?;

        process::catch_interrupts()?;
        let applications = self.applications(out.as_ref());
        interrupt::check()?;
        let kubernetes = self.profile().release().to_string();
        self.conclude(Gate::new(applications?, kubernetes, self.fail_on, &waivers.unwrap_or_default()), baseline)
    }

    fn profile(&self) -> &'static Profile {
        self.kubernetes.unwrap_or_else(Profile::latest)
    }

    fn tuning(&self) -> tool::Tuning {
        tool::Tuning { manager: self.field_manager.clone(), force_conflicts: self.force_conflicts, prune: self.prune }
    }

    fn verify_paths(&self) -> Result<(), Error> {
        let piped =
            self.paths.iter().chain(&self.crds).chain(&self.live).filter(|path| is_standard_input(path)).count();
        let age = |profile: &Profile| Profile::all().iter().rev().position(|it| it.release() == profile.release());
        let fault = match &self.base {
            None if self.paths.len() != 2 => "give OLD and NEW, or --base GIT-REF and each application's path",
            None if piped > 1 => "only one of OLD, NEW, --crds and --live can be standard input",
            Some(_) if piped > 0 => "--base reads no standard input",
            _ if self.old_kubernetes.is_some_and(|old| age(old) < age(self.profile())) => {
                "--old-kubernetes names a later release than --kubernetes"
            }
            _ => return self.charts.verify(self.paths.iter().map(PathBuf::as_path)),
        };
        Err(Error::Usage(fault.to_owned()))
    }

    fn applications(&self, out: Option<&ScenarioFolder>) -> Result<Vec<Application>, Error> {
        let Some(reference) = &self.base else {
            let progress = Progress::of(1);
            progress.say("checking");
            let sides = Sides { old: &self.paths[0], new: &self.paths[1], base: None, is_base_alone: false };
            return Ok(vec![Application { name: String::new(), outcome: Ok(self.application(sides, out)?) }]);
        };
        let base = Base::export(reference, &self.paths[0])?;
        applications::under_base(&base, &self.paths, |sides| self.application(sides, out))
    }

    fn application(&self, sides: Sides, out: Option<&ScenarioFolder>) -> Result<Outcome, Error> {
        if let Some(outcome) = self.root(sides)? {
            return Ok(outcome);
        }
        let (given, live) = (read_all(&self.crds)?, read_all(&self.live)?);
        let profiles = [self.old_kubernetes.unwrap_or(self.profile()), self.profile()];
        let is_there = |path: &&Path| path.exists() || is_standard_input(path);
        // What a failed `helm template |` gives is no removal.
        let read_side = |path: &Path| {
            if path == sides.new && is_standard_input(path) { read_all(&[path.into()]) } else { read(path) }
        };
        let Sources { old, new, tool, installer, namespace, unstable, remarks } = source::read(&Request {
            paths: [
                Some(sides.old).filter(is_there),
                Some(sides.new).filter(|it| sides.base.is_none() || is_there(it)),
            ],
            profiles,
            tool: self.tool.as_deref(),
            installed_with: self.installed_with.as_deref(),
            namespace: self.namespace.as_deref(),
            charts: &self.charts.of(sides),
            cluster: &[&given.objects[..], &live.objects].concat(),
            read: &read_side,
            load: &|name| Ok(tool::load(name)?),
        })?;
        let tool = self.tuning().apply_to(tool).map_err(Error::Usage)?;
        let mut input = Input::new(profiles, Objects { old, new, given, live }, namespace.as_deref());
        input.unstable = unstable;
        input.remarks.extend(input.no_upgrade.take().into_iter().chain(remarks));
        if sides.base.is_none() && !is_there(&sides.old) {
            input.remarks.insert(0, format!("{} is not there", sides.old.display()));
        }
        let check = check::Check::new(input, tool, &installer)?;
        let checked = check.run((!sides.is_base_alone).then(|| self.tuning()).as_ref())?;
        let mut saved = Vec::new();
        if let Some(out) = out.filter(|_| !sides.is_base_alone) {
            let scenario = check.scenarios();
            for finding in checked.findings.iter().map(|it| &it.finding) {
                saved.push(scenario(finding).map(|text| out.save(&finding.name(), &text)).transpose()?);
            }
        }
        let mut outcome = Outcome::of(&check, checked);
        outcome.entries.iter_mut().zip(saved).for_each(|(entry, saved)| entry.saved = saved);
        Ok(outcome)
    }

    /// Prints the findings, writes the files, and gives the exit status.
    fn conclude(&self, mut gate: Gate, mut baseline: Baseline) -> Result<ExitCode, Error> {
        if let Some(path) = self.output.baseline.as_ref().filter(|_| self.update_baseline && gate.obstacle().is_none())
        {
            Baseline::update(path, &gate.report(), gate.coverage())?;
            baseline = Baseline::read(path)?;
            note(&format!("wrote {}", path.display()));
        }
        gate.excuse_known(&baseline);
        let report = gate.report_against(&baseline);
        print(&gate.page((&report, &baseline), [self.output.verbose, self.explain]))?;
        for target in &self.output.reports {
            match target.format {
                Format::Markdown => file::write(&target.path, &gate.markdown(&report, &baseline))?,
                Format::Sarif => file::write(&target.path, &gate.sarif())?,
                _ => target.write(&report, &baseline, self.output.details)?,
            }
        }
        match gate.obstacle() {
            Some(obstacle) => Err(Error::Usage(obstacle)),
            None => Ok(ExitCode::from(u8::from(baseline.surprises(&report).next().is_some()))),
        }
    }
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(["error", "warning"])
        .map(|it| if it == "error" { Severity::Error } else { Severity::Warning })
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read(path: &Path) -> Result<Manifests, Error> {
    Ok(match is_standard_input(path) {
        true => Manifests::standard_input(&Location::file("standard input"))?,
        false => Manifests::read_among_others(&Source::Disk(path.to_owned()))?,
    })
}

/// Each must hold an object.
fn read_all(paths: &[PathBuf]) -> Result<Manifests, Error> {
    let mut all = Manifests::default();
    for path in paths {
        let manifests = read(path)?;
        if manifests.objects.is_empty() {
            let name = if is_standard_input(path) { "standard input".into() } else { path.to_string_lossy() };
            return Err(Location::file(name).error("it holds no object").into());
        }
        all.extend(manifests);
    }
    Ok(all)
}
