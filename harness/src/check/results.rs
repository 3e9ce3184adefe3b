//! Findings as the results that reports and baselines hold: one for each finding, and one for each object with none.

use std::collections::BTreeSet;

use super::{Check, Checked, Explained};
use crate::input::ObjectId;
use crate::judge::FindingKind;
use crate::report::{Baseline, CaseResult, Details, Report, Status};
use crate::scenario::About;
use crate::secrets;

/// As kubectl names it, after its namespace if it has one of its own.
pub(super) fn name(id: &ObjectId) -> String {
    match id.namespace.as_deref() {
        None | Some("default") => id.to_string(),
        Some(namespace) => format!("{namespace}/{id}"),
    }
}

impl Explained {
    /// It starts with the object's name and a space. Neither a line nor a value is in it, so it lasts through edits.
    pub(super) fn title(&self) -> String {
        let finding = &self.finding;
        format!("{} {} {}", name(&finding.object), finding.kind, secrets::redact(&finding.path.to_string()))
            .trim_end()
            .to_owned()
    }

    pub(super) fn avoiding(&self) -> String {
        match self.avoided_by.as_slice() {
            _ if self.finding.kind.is_note() => String::new(),
            [] => "none of the built-in tools".to_owned(),
            tools => tools.join(", "),
        }
    }

    fn details(&self) -> Details {
        let (finding, cause) = (&self.finding, self.finding.cause);
        let scenario = cause.scenario().map(|name| format!(" See the scenario `{name}`.")).unwrap_or_default();
        let tools = if finding.kind.is_note() { String::new() } else { format!(" Avoided by: {}.", self.avoiding()) };
        let about = About {
            description: format!("{}: wanted {}, found {}", finding.at, self.mismatch.wanted, self.mismatch.found),
            why: Some(format!("{}{scenario}", finding.why)),
            remedy: Some(format!("{}{tools}", finding.remedy).trim().to_owned()),
            tags: [finding.kind.to_string()]
                .into_iter()
                .chain(finding.kind.is_note().then(|| "note".to_owned()))
                .collect(),
            ..About::default()
        };
        Details { about, at: finding.at.to_string(), mismatches: vec![self.mismatch.clone()], ..Details::default() }
    }
}

impl Check {
    pub(super) fn result(&self, scenario: String, status: Status, details: Option<Details>) -> CaseResult {
        let (tool, kubernetes) = (self.tool.name().to_owned(), self.profile.release().to_string());
        CaseResult { scenario, tool, kubernetes, status, step: None, level: None, details }
    }

    /// A note is a result that passed.
    pub fn report(&self, Checked { findings, unreached, .. }: &Checked) -> Report {
        let of_finding = |it: &Explained| {
            let status = if it.finding.kind.is_note() { Status::Passed } else { Status::Failed };
            self.result(it.title(), status, Some(it.details()))
        };
        let faulty = findings.iter().filter(|it| !it.finding.kind.is_note()).map(|it| &it.finding.object);
        let unsound: BTreeSet<_> = faulty.chain(unreached).collect();
        let is_sound = |id: &&ObjectId| !unsound.contains(id);
        let sound = self.objects().filter(is_sound).map(|id| self.result(name(id), Status::Passed, None));
        let mut results: Vec<_> = findings.iter().map(of_finding).chain(sound).collect();
        let mut seen = BTreeSet::new();
        results.retain(|result| seen.insert(result.scenario.clone()));
        let mut report = Report::new(results);
        report.versions.extend(self.tool.version().map(|version| (self.tool.name().to_owned(), version)));
        report
    }

    /// Tells whether a baseline's entry is about an object that was judged, with this tool and release.
    pub fn covers(&self, checked: &Checked) -> impl Fn(&CaseResult) -> bool {
        let names: BTreeSet<_> = self.objects().filter(|id| !checked.unreached.contains(id)).map(name).collect();
        move |entry| {
            // A name may hold spaces, so it is the kind of finding that ends it.
            let title = entry.scenario.as_str();
            let is_kind = |rest: &str| rest.split(' ').next().and_then(FindingKind::named).is_some();
            let ends = title.match_indices(' ').map(|(end, _)| end).filter(|end| is_kind(&title[end + 1..]));
            (entry.tool.as_str(), &entry.kubernetes) == (self.tool.name(), &self.profile.release().to_string())
                && ends.chain([title.len()]).any(|end| names.contains(&title[..end]))
        }
    }

    /// `report`, with a pass for each known finding that is gone, so that the gate sees it.
    pub fn with_mended(&self, checked: &Checked, report: &Report, baseline: &Baseline) -> Report {
        let (covers, seen) =
            (self.covers(checked), report.results.iter().map(CaseResult::key).collect::<BTreeSet<_>>());
        let is_gone = |known: &&CaseResult| covers(known) && !seen.contains(&known.key());
        let mended =
            baseline.failures().filter(is_gone).map(|it| self.result(it.scenario.clone(), Status::Passed, None));
        let mut all = Report::new(report.results.iter().cloned().chain(mended).collect());
        all.versions.clone_from(&report.versions);
        all
    }
}
