//! `reapply check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use reapply_model::schema::Profile;

use super::report::Output;
use super::{note, print, profile};
use crate::Error;
use crate::check::source::{self, ChartOptions, Request, Sources};
use crate::check::{self, Input, Installer};
use crate::input::{Location, Manifests, Source};
use crate::output::file::ScenarioFolder;
use crate::report::Baseline;
use crate::tool::{self, Tool, process};

const EXAMPLES: &str = "\
Examples:
  reapply check v1.yaml v2.yaml                           Would kubectl apply give v2.yaml?
  reapply check old/ new/ --tool server-side --installed-with client-side
  reapply check chart-1.0.0.tgz ./chart --values prod.yaml
                                                          Upgrade with the real helm
  kubectl get -f new.yaml -o yaml --show-managed-fields | reapply check - new.yaml
                                                          Start from what the cluster holds";

/// Find out whether upgrading from OLD to NEW gives NEW
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// The installed manifests, or a dump of the live objects: a file, a folder, a chart, an overlay, or - for standard input
    old: PathBuf,
    /// The manifests to apply: a file, a folder, a chart, an overlay, or -
    new: PathBuf,
    /// What applies NEW: a built-in tool, a preset or a tool file; client-side does as `kubectl apply`
    /// [default: helm for a chart, and otherwise client-side]
    #[arg(long, value_name = "NAME|FILE")]
    tool: Option<PathBuf>,
    /// What installed OLD: `create`, or a tool [default: the same tool]
    #[arg(long, value_name = "create|NAME")]
    installed_with: Option<PathBuf>,
    /// CRDs that the cluster has already: a file or a folder
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// The namespace of objects that name none [default: where a dump has them, or `default`]
    #[arg(long, short, value_name = "NAME")]
    namespace: Option<String>,
    #[command(flatten)]
    charts: ChartOptions,
    /// The release that the fake server copies [default: the newest]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    kubernetes: Option<&'static Profile>,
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
        process::catch_interrupts().map_err(Error::io("cannot catch signals"))?;
        let input = self.input();
        crate::interrupt::check()?;
        let (input, tool, installer) = input?;
        let mut baseline = match &self.output.baseline {
            Some(path) if path.exists() || !self.update_baseline => Baseline::read(path)?,
            _ => Baseline::default(),
        };
        self.output.prepare(self.update_baseline)?;
        let out = self.out.as_deref().map(ScenarioFolder::make).transpose()?;
        input.remarks.iter().for_each(|remark| note(&format!("note: {remark}")));

        let check = check::Check::new(input, tool, &installer)?;
        let checked = check.run();
        crate::interrupt::check()?;
        let checked = checked?;
        let mut saved = Vec::new();
        for finding in checked.findings.iter().map(|it| &it.finding).filter(|finding| !finding.kind.is_note()) {
            saved.extend(out.as_ref().map(|out| out.save(&finding.name(), &check.scenario(finding))).transpose()?);
        }
        let report = check.report(&checked);
        if let Some(path) = self.output.baseline.as_ref().filter(|_| self.update_baseline) {
            Baseline::update(path, &report, check.covers(&checked))?;
            baseline = Baseline::read(path)?;
            note(&format!("wrote {}", path.display()));
        }
        let report = check.with_mended(&checked, &report, &baseline);
        print(&check::text::render(
            &check,
            (&checked, &saved),
            (&report, &baseline),
            [self.output.verbose, self.explain],
        ))?;
        self.output.conclude(&report, &baseline)
    }

    fn input(&self) -> Result<(Input, Arc<dyn Tool>, Installer), Error> {
        if [&self.old, &self.new].into_iter().chain(&self.crds).filter(|path| is_standard_input(path)).count() > 1 {
            return Err(Error::Usage("only one of OLD, NEW and --crds can be standard input".to_owned()));
        }
        let mut given = Manifests::default();
        for path in &self.crds {
            given.extend(read(path)?);
        }
        let profile = self.kubernetes.unwrap_or_else(Profile::latest);
        self.charts.verify([&*self.old, &self.new])?;
        let Sources { old, new, tool, installer, namespace, unstable } = source::read(&Request {
            paths: [Some(&self.old), Some(&self.new)],
            profiles: [profile; 2],
            tool: self.tool.as_deref(),
            installed_with: self.installed_with.as_deref(),
            namespace: self.namespace.as_deref(),
            charts: &self.charts,
            cluster: &given.objects,
            read: &read,
            load: &|name| Ok(tool::load(name)?),
        })?;
        let mut input = Input::new(profile, [old, new, given], namespace.as_deref())?;
        input.unstable = unstable;
        Ok((input, tool, installer))
    }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// No objects is an error: it is what a failed `helm template |` gives.
fn read(path: &Path) -> Result<Manifests, Error> {
    let source = Source::Disk(path.to_owned());
    let (manifests, at) = if is_standard_input(path) {
        let at = Location::file("standard input");
        (Manifests::standard_input(&at)?, at)
    } else {
        (Manifests::read(&source)?, source.location())
    };
    if manifests.objects.is_empty() { Err(at.error("it holds no object").into()) } else { Ok(manifests) }
}
