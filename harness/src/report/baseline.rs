//! Known results, and how a run may depart from them.

use std::fs::File;
use std::path::Path;

use super::{CaseResult, Report, Status};
use crate::Error;
use crate::input::{InputError, Location, Source};
use crate::output::file;

/// With no results, every failure is new.
#[derive(Default)]
pub(crate) struct Baseline {
    known: Report,
    /// Whether a result on one release also stands for releases that have none.
    spans_releases: bool,
}

/// What trips the gate.
#[derive(Debug, Clone, PartialEq, Eq, strum::Display)]
pub(crate) enum Surprise {
    #[strum(to_string = "new failure")]
    NewFailure,
    #[strum(to_string = "failure at another step, or of another sort (baseline: {0})")]
    OtherFailure(String),
    #[strum(to_string = "unexpected pass (baseline: {0})")]
    UnexpectedPass(String),
    #[strum(to_string = "now unsupported (baseline: passed)")]
    NoLongerSupported,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Ok(Self { known: Report::read(&Source::Disk(path.to_owned()))?, spans_releases: false })
    }

    /// What the built-in tools do with the catalogue.
    pub fn embedded() -> Result<Self, InputError> {
        let known = Report::parse(reapply_scenarios::baseline(), &Location::file("scenarios/baseline.json"))?;
        Ok(Self { known, spans_releases: true })
    }

    pub fn is_empty(&self) -> bool {
        self.known.results.is_empty()
    }

    pub fn results(&self) -> &[CaseResult] {
        &self.known.results
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.known.results.iter().filter(|known| known.status.is_failure())
    }

    /// `key` is a scenario, a tool and a release.
    pub fn known(&self, key: (&str, &str, &str)) -> Option<&CaseResult> {
        let all = &self.known.results;
        let exact = all.binary_search_by(|known| known.key().cmp(&key)).ok().and_then(|index| all.get(index));
        let is_same_case = |known: &&CaseResult| known.scenario == key.0 && known.tool == key.1;
        exact.or_else(|| self.spans_releases.then(|| all.iter().rfind(is_same_case)).flatten())
    }

    pub fn surprise(&self, result: &CaseResult) -> Option<Surprise> {
        let Some(known) = self.known(result.key()) else {
            return result.status.is_failure().then_some(Surprise::NewFailure);
        };
        match (known.status, result.status) {
            (Status::Passed, Status::Unsupported) => Some(Surprise::NoLongerSupported),
            (_, Status::Unsupported) | (Status::Passed, Status::Passed) => None,
            (_, Status::Passed) => Some(Surprise::UnexpectedPass(known.verdict())),
            (Status::Passed | Status::Unsupported, _) => Some(Surprise::NewFailure),
            _ => (known.verdict() != result.verdict()).then(|| Surprise::OtherFailure(known.verdict())),
        }
    }

    /// The results of a run that depart from it.
    pub fn surprises<'a>(&self, run: &'a Report) -> impl Iterator<Item = (&'a CaseResult, Surprise)> {
        run.results.iter().filter_map(|result| Some((result, self.surprise(result)?)))
    }

    /// Puts the results of `run` in the file, which need not exist. Its other entries stay, unless they are `stale`.
    /// Gives the number of those that went.
    pub fn update(path: &Path, run: &Report, stale: impl Fn(&CaseResult) -> bool) -> Result<usize, Error> {
        // Shards may finish together. The folder is locked, since the file itself is replaced.
        let folder = File::open(file::folder_of(path)?).and_then(|folder| folder.lock().map(|()| folder));
        let _lock = folder.map_err(Error::io(format!("cannot lock the folder of {}", path.display())))?;
        let Report { mut versions, mut results, .. } =
            if path.exists() { Self::read(path)?.known } else { Report::default() };
        results.retain(|old| run.results.binary_search_by(|new| new.key().cmp(&old.key())).is_err());
        let gone = results.extract_if(.., |old| stale(old)).count();
        results.extend(run.results.iter().cloned());
        versions.extend(run.versions.clone());
        file::write(path, &Report { versions, ..Report::new(results) }.to_json(false))?;
        Ok(gone)
    }
}
