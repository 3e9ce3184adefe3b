//! `--charts`: the charts that the user has pulled.

use std::fs;
use std::path::{Path, PathBuf};

use super::range;
use crate::input::{InputError, Location};
use crate::tool::offline::{helm_pull, quoted};

/// Where charts are pulled to, if the user has named no folder.
const USUAL_FOLDER: &str = "pulled";

#[derive(Default)]
pub(crate) struct PulledCharts {
    folder: Option<PathBuf>,
    /// The archives' names, without `.tgz`.
    stems: Vec<String>,
}

/// A chart in a Helm repository or a registry.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("{}", format!("{name} {range}").trim_end())]
pub(super) struct Wanted {
    pub repository: String,
    pub name: String,
    /// A version, a range, or empty for the newest.
    pub range: String,
}

impl Wanted {
    /// From `oci://HOST/PATH/NAME`.
    pub fn at(url: &str, range: &str) -> Self {
        let (repository, name) = url.trim_end_matches('/').rsplit_once('/').unwrap_or(("", url));
        Self { repository: repository.to_owned(), name: name.to_owned(), range: range.to_owned() }
    }
}

impl PulledCharts {
    /// A folder that is not there yet holds no chart.
    pub fn read(folder: Option<&Path>) -> Result<Self, InputError> {
        let mut pulled = Self { folder: folder.map(Path::to_owned), stems: Vec::new() };
        if let Some(folder) = folder.filter(|folder| folder.exists()) {
            let unreadable =
                |error| Location::file(folder.display()).error(format_args!("--charts takes a folder: {error}"));
            let names = fs::read_dir(folder).map_err(unreadable)?.flatten().map(|entry| entry.file_name());
            pulled.stems = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".tgz")?.to_owned())).collect();
        }
        Ok(pulled)
    }

    /// The archive of the highest version in range.
    pub(super) fn find(&self, wanted: &Wanted) -> Option<PathBuf> {
        let name = wanted.name.rsplit('/').next()?;
        let versioned = self
            .stems
            .iter()
            .filter_map(|stem| Some((range::version(stem.strip_prefix(name)?.strip_prefix('-')?)?, stem)));
        let named = format!("{name}-{}", wanted.range);
        let highest = versioned.filter(|(version, _)| range::admits(&wanted.range, version) == Some(true)).max();
        let stem = highest.map(|(_, stem)| stem).or_else(|| self.stems.iter().find(|stem| **stem == named))?;
        Some(self.folder.as_ref()?.join(format!("{stem}.tgz")))
    }

    fn folder(&self) -> String {
        quoted(self.folder.as_deref().unwrap_or(Path::new(USUAL_FOLDER)))
    }

    /// The command that `pull` commands need first.
    pub(crate) fn make(&self) -> String {
        format!("mkdir -p {}", self.folder())
    }

    pub(super) fn pull(&self, Wanted { repository, name, range }: &Wanted) -> String {
        format!("{} --destination {}", helm_pull(repository, name, range), self.folder())
    }

    pub(super) fn remedy(&self, wanted: &Wanted) -> String {
        let flag = if self.folder.is_some() { String::new() } else { format!(", and add --charts {USUAL_FOLDER}") };
        format!(
            "Run `{} && {}`{flag}. --list-charts gives the commands for all charts.",
            self.make(),
            self.pull(wanted)
        )
    }
}

#[test]
fn the_highest_version_in_range_is_taken_and_a_missing_one_is_a_command() {
    let stems = ["web-1.2.0", "web-1.10.0", "web-v2.0.0", "web-proxy-1.11.0"].map(str::to_owned).into();
    let pulled = PulledCharts { folder: Some("my charts".into()), stems };
    let web =
        |range: &str| Wanted { repository: "https://example.test".into(), name: "web".into(), range: range.into() };
    assert_eq!(pulled.find(&web("1.x")), Some("my charts/web-1.10.0.tgz".into()));
    assert_eq!(pulled.find(&web("")), Some("my charts/web-v2.0.0.tgz".into()));
    assert_eq!(pulled.find(&web(">=3")), None);
    assert_eq!(
        pulled.pull(&web(">=3 '")),
        r"helm pull web --repo https://example.test --version '>=3 '\''' --destination 'my charts'"
    );
    assert_eq!(
        pulled.pull(&Wanted::at("oci://example.test/a/db", "")),
        "helm pull oci://example.test/a/db --destination 'my charts'"
    );
}
