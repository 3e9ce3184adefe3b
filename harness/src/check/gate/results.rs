//! Findings as the results that reports and baselines hold: one for each finding, and one for each object with none.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, Gate, Outcome, Standing};
use crate::judge::{FindingKind, Severity};
use crate::report::{Baseline, CaseResult, Details, Report, Status};

/// What an application's results start with. Two applications may each have an object of one name.
pub(super) fn prefix(application: &str, is_one_of_several: bool) -> String {
    if is_one_of_several { format!("{application}: ") } else { String::new() }
}

fn status(entry: &Entry) -> Status {
    if matches!(entry.standing, Standing::Fails | Standing::Known) { Status::Failed } else { Status::Passed }
}

impl Gate {
    fn result(&self, tool: &str, scenario: String, status: Status, details: Option<Details>) -> CaseResult {
        let (tool, kubernetes) = (tool.to_owned(), self.kubernetes.clone());
        CaseResult { scenario, tool, kubernetes, status, step: None, level: None, details }
    }

    /// A finding that does not fail the check is a result that passed.
    pub fn report(&self) -> Report {
        let (mut results, mut versions) = (BTreeMap::<String, CaseResult>::new(), BTreeMap::new());
        for (name, Outcome { tool, version, objects, entries, .. }) in self.outcomes() {
            let prefix = prefix(name, self.applications.len() > 1);
            let unsound = entries.iter().filter(|it| it.severity > Severity::Note);
            let unsound: BTreeSet<_> = unsound.map(|it| &it.object).collect();
            let found = entries.iter().map(|it| (it.name(), status(it), Some(it.details())));
            let sound = objects.iter().filter(|it| !unsound.contains(it)).map(|it| (it.clone(), Status::Passed, None));
            for (name, status, details) in found.chain(sound) {
                let name = format!("{prefix}{name}");
                // Of two findings with one name, one that fails counts.
                if results.get(&name).is_none_or(|other| status.is_failure() && !other.status.is_failure()) {
                    results.insert(name.clone(), self.result(tool, name, status, details));
                }
            }
            versions.extend(version.clone().map(|version| (tool.clone(), version)));
        }
        for application in &self.applications {
            let Err(reason) = &application.outcome else { continue };
            let details = Details { reason: reason.clone(), could_not_run: true, ..Details::default() };
            let result = self.result("check", application.name.clone(), Status::Error, Some(details));
            results.insert(application.name.clone(), result);
        }
        let mut report = Report::new(results.into_values().collect());
        report.versions = versions;
        report
    }

    /// A test of whether a baseline's entry is about an object that was judged, with this tool and release.
    pub fn coverage(&self) -> impl Fn(&CaseResult) -> bool {
        let of = |(name, it): (&str, &Outcome)| {
            let prefix = prefix(name, self.applications.len() > 1);
            it.objects.iter().map(|object| (it.tool.clone(), format!("{prefix}{object}"))).collect::<Vec<_>>()
        };
        let judged: BTreeSet<_> = self.outcomes().flat_map(of).collect();
        move |entry| {
            // An object's name may hold spaces of its own, but then no kind of finding follows.
            let name = &entry.scenario;
            let is_finding = |at: &usize| name[at + 1..].split(' ').next().and_then(FindingKind::named).is_some();
            let mut ends = name.match_indices(' ').map(|(at, _)| at).filter(is_finding).chain([name.len()]);
            entry.kubernetes == self.kubernetes
                && ends.any(|end| judged.contains(&(entry.tool.clone(), name[..end].into())))
        }
    }

    /// [`Self::report`], with a pass for each known finding that is gone, so that the gate sees it.
    pub fn report_against(&self, baseline: &Baseline) -> Report {
        let (report, covers) = (self.report(), self.coverage());
        let is_gone = |known: &&CaseResult| {
            covers(known) && report.results.binary_search_by(|it| it.key().cmp(&known.key())).is_err()
        };
        let mended = baseline.failures().filter(is_gone);
        let mended: Vec<_> =
            mended.map(|it| self.result(&it.tool, it.scenario.clone(), Status::Passed, None)).collect();
        let mut all = Report::new([report.results, mended].concat());
        all.versions = report.versions;
        all
    }
}
