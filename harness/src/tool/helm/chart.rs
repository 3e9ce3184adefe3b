//! A chart with its values, and what `helm template` makes of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use reapply_model::Edit;
use reapply_model::schema::Profile;
use regex::Regex;

use super::program::Installed;
use super::{Release, Rendered, Values};
use crate::input::{InputError, Location, Manifest, Source};
use crate::tool::ToolError;
use crate::tool::offline::{self, NO_NETWORK, Scratch, complaint};
use crate::tool::process::Finished;

/// A template and its line, in one of Helm's messages.
static TEMPLATE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"([\w.\-]+/(?:charts/[\w.\-]+/)*templates/[^\s:)"]+)(?::(\d+))?"#).ok());

/// A chart, as one release has it.
#[derive(Debug, Clone)]
pub(crate) struct Chart {
    /// A folder or a `.tgz`, as findings name it.
    pub path: PathBuf,
    pub release: Release,
    pub values: Vec<Values>,
    /// More arguments for each Helm command, such as `--set=a=b`.
    pub flags: Vec<String>,
    /// The chart before the upgrade. A finding points at a value that differs from there, rather than at the template.
    pub earlier: Option<Arc<Self>>,
    /// A copy that Helm is given in the place of `path`.
    pub copy: Option<Arc<tempfile::TempDir>>,
}

/// The cluster that a chart is rendered for.
#[derive(Clone, Copy)]
pub(crate) enum Capabilities<'a> {
    /// Helm is told of this release and these CRDs. `lookup` finds nothing.
    Given(&'static Profile, &'a [Manifest]),
    /// Helm asks the server of this kubeconfig.
    Asked(&'a Path),
}

impl Chart {
    pub fn new(path: impl Into<PathBuf>, release: Release) -> Self {
        Self { path: path.into(), release, values: Vec::new(), flags: Vec::new(), earlier: None, copy: None }
    }

    /// `helm template`, with `crds/` and the hooks, but no tests.
    pub fn template(&self, capabilities: Capabilities) -> Result<Rendered, InputError> {
        let failed = |error: ToolError| self.location().error(format_args!("cannot render this chart: {error}"));
        let mut arguments = vec!["template".to_owned(), "--include-crds".to_owned()];
        let kubeconfig = match capabilities {
            Capabilities::Given(profile, crds) => {
                arguments.push(format!("--kube-version={}.0", profile.release()));
                arguments.extend(api_versions(profile, crds).map(|version| format!("--api-versions={version}")));
                None
            }
            Capabilities::Asked(kubeconfig) => {
                let is_helm_3 = Installed::get().map_err(failed)?.is_helm_3();
                arguments.extend(["--dry-run=server", "--take-ownership"].map(str::to_owned));
                arguments.extend(is_helm_3.then(|| "--validate".to_owned()));
                Some(kubeconfig)
            }
        };
        let finished = self.run(&arguments, kubeconfig).map_err(failed)?;
        if !finished.status.success() {
            return Err(self.does_not_render(&complaint(&finished)));
        }
        Rendered::read(self, &finished.stdout)
    }

    /// Runs a Helm command that takes a release and a chart.
    pub(super) fn run(&self, command: &[String], kubeconfig: Option<&Path>) -> Result<Finished, ToolError> {
        let (helm, scratch) = (Installed::get()?, Scratch::default());
        let mut options = vec![format!("--namespace={}", self.release.namespace)];
        for (index, values) in self.values.iter().enumerate() {
            scratch.write(&format!("values-{index}.yaml"), values.text.as_bytes())?;
            options.push(format!("--values=values-{index}.yaml"));
        }
        let chart = offline::argument(self.copy.as_ref().map_or(&self.path, |copy| copy.path()))?;
        let operands = ["--".to_owned(), self.release.name.clone(), chart];
        let run = |more: &[String]| {
            helm.program.run(&[command, &options, &self.flags, more, &operands].concat(), &scratch, kubeconfig)
        };
        match run(&[])? {
            // The schema of the values refers to another on the network.
            finished if !finished.status.success() && finished.stderr.contains(NO_NETWORK) => {
                run(&["--skip-schema-validation".to_owned()])
            }
            finished => Ok(finished),
        }
    }

    fn does_not_render(&self, said: &str) -> InputError {
        if said.contains("missing in charts/ directory") {
            let command = format!("helm dependency build {}", offline::quoted(&self.path));
            let cause = format!("a dependency is missing, and nothing is downloaded; run `{command}`\n{said}");
            return self.location().error(cause);
        }
        self.named_in(said).error(format_args!("the chart does not render; helm says:\n{said}"))
    }

    /// The template that one of Helm's messages is about, or else the chart.
    pub(super) fn named_in(&self, message: &str) -> Location {
        let template = || {
            let found = TEMPLATE.as_ref()?.captures(message)?;
            let file = self.file(&found[1])?.location();
            Some(Location { line: found.get(2).and_then(|line| line.as_str().parse().ok()), ..file })
        };
        template().unwrap_or_else(|| self.location())
    }

    /// Its `Chart.yaml`, or its archive.
    pub(super) fn location(&self) -> Location {
        self.file("/Chart.yaml").unwrap_or_else(|| Source::Disk(self.path.clone())).location()
    }

    /// The file that Helm calls `NAME/templates/a.yaml`, unless it is in an archive.
    pub(super) fn file(&self, source: &str) -> Option<Source> {
        let within = if source.starts_with("crds/") { source } else { source.split_once('/')?.1 };
        Some(Source::Disk(self.path.clone()).join(within)).filter(Source::is_regular)
    }
}

/// Waits until `now` in a template gives another second. So whether two renders differ does not depend on their speed.
pub(crate) fn await_new_second() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    crate::interrupt::pause(Duration::from_secs(1) - Duration::from_nanos(now.subsec_nanos().into()));
}

/// Each `GROUP/VERSION` and `GROUP/VERSION/KIND` that the cluster serves.
fn api_versions(profile: &Profile, crds: &[Manifest]) -> impl Iterator<Item = String> {
    let mut kinds: Vec<_> = profile.resources().iter().map(|it| (it.api_version(), it.kind.to_string())).collect();
    for spec in crds.iter().filter(|crd| crd.id.is_crd()).map(|crd| &crd.value["spec"]) {
        let served = spec.list("versions").iter().filter(|version| version["served"] == true);
        kinds.extend(
            served
                .map(|it| (format!("{}/{}", spec.text("group"), it.text("name")), spec.text("names.kind").to_owned())),
        );
    }
    let all = kinds.into_iter().flat_map(|(version, kind)| [format!("{version}/{kind}"), version]);
    all.collect::<BTreeSet<_>>().into_iter()
}
