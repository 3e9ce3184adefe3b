//! The results of a run, for a terminal.

use anstyle::Style;

use super::conformance::{Conformance, Verdict};
use super::matrix::Matrix;
use super::{Baseline, CaseResult, Details, Report, Status};
use crate::output::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW};

/// With more failures than this, known ones get a line each, and new ones are listed again at the end.
const FEW: usize = 12;
/// The tag of the few bugs that a first run tells at some length, however many others there are.
const FEATURED: &str = "founding";

/// How much is said of failures that the baseline knows. New ones are always told in full.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    Counted,
    Shown,
    InFull,
}

impl Page {
    /// One failure. `tools` all failed in the same way.
    fn failure(&mut self, result: &CaseResult, tools: &str, note: &str, in_full: bool) {
        let style = if note.is_empty() { RED.bold() } else { YELLOW.bold() };
        let (status, scenario, release) =
            (result.status.to_string().to_uppercase(), &result.scenario, &result.kubernetes);
        self.put(0, style, &format!("{status}{note} {scenario}  ({tools}; Kubernetes {release})"));
        let Some(details) = &result.details else {
            return self.put(2, PLAIN, &result.verdict());
        };
        self.put(2, PLAIN, &details.about.description);
        if let Some(number) = result.step {
            let title = details.steps.get(number.wrapping_sub(1)).map(String::as_str).unwrap_or_default();
            self.put(2, BOLD, &format!("step {number}: {title}  at {}", details.at));
        }
        self.put(4, RED, &details.reason);
        for mismatch in &details.mismatches {
            self.put(4, PLAIN, &mismatch.subject());
            self.labelled(6, "wanted  ", GREEN, &mismatch.wanted);
            self.labelled(6, "found   ", RED, &mismatch.found);
        }
        if in_full {
            self.evidence(details, &result.tool);
        }
        let about = &details.about;
        let notes =
            [("why", &about.why), ("remedy", &about.remedy), ("limit", &about.limit), ("source", &about.source)];
        for (label, text) in notes {
            self.labelled(2, &format!("{label:8}"), PLAIN, text.as_deref().unwrap_or_default());
        }
    }

    fn evidence(&mut self, details: &Details, tool: &str) {
        if !details.diff.is_empty() {
            self.put(2, BOLD, "diff");
        }
        for line in details.diff.lines() {
            let style = match line.chars().next() {
                Some('-') => GREEN,
                Some('+') => RED,
                Some('@') => DIM,
                _ => PLAIN,
            };
            self.put(4, style, line);
        }
        for (heading, text) in [("requests", &details.requests.join("\n")), ("output", &details.output)] {
            if !text.is_empty() {
                self.put(2, BOLD, &format!("{heading} ({tool})"));
                self.put(4, PLAIN, text);
            }
        }
    }

    /// A line for each scenario: what was wanted, and which tools fail it where.
    fn index(&mut self, heading: &str, style: Style, failures: &[&CaseResult]) {
        if failures.is_empty() {
            return;
        }
        self.put(0, BOLD, heading);
        for results in failures.chunk_by(|a, b| a.scenario == b.scenario) {
            let tools: Vec<_> = results.iter().map(|result| format!("{} {}", result.tool, result.verdict())).collect();
            let about = results.iter().find_map(|result| Some(result.details.as_ref()?.about.description.as_str()));
            let tools = format!("({})", tools.join(", "));
            self.row(2, &[(style, &results[0].scenario), (PLAIN, about.unwrap_or_default()), (DIM, &tools)]);
        }
        self.gap();
    }

    /// How `report` departs from the baseline, if there is one.
    pub fn against(&mut self, baseline: &Baseline, report: &Report, known_failures: usize) {
        if !baseline.is_empty() {
            let surprises: Vec<_> = baseline.surprises(report).collect();
            self.gap();
            for (result, surprise) in &surprises {
                self.put(0, RED.bold(), &format!("{}: {surprise}", result.title()));
            }
            match surprises.len() {
                0 => self.put(0, GREEN.bold(), &format!("All as in the baseline; known failures: {known_failures}.")),
                count => self.put(0, RED.bold(), &format!("Results that differ from the baseline: {count}.")),
            }
        }
    }

    /// A line for each tool, with its verdict at each level.
    fn conformance(&mut self, report: &Report) {
        let columns = Matrix::of(report).columns;
        let width = columns.iter().map(|column| column.title.chars().count()).max().unwrap_or(0);
        let styled = |at: &Conformance| {
            let style = match at.verdict() {
                Verdict::Conformant => GREEN,
                Verdict::Partial => YELLOW,
                Verdict::NotConformant => RED,
            };
            (style, format!("{}: {at}", at.level))
        };
        if report.results.iter().any(|result| result.level.is_some()) {
            for column in &columns {
                let mut parts = vec![(BOLD, format!("{:width$}", column.title))];
                parts.extend(Conformance::of(column).iter().map(styled));
                self.row(0, &parts.iter().map(|(style, text)| (*style, text.as_str())).collect::<Vec<_>>());
            }
            self.gap();
        }
    }

    /// Each is told once for its scenario, whatever the tools.
    fn remarks(&mut self, report: &Report) {
        let mut told = std::collections::BTreeSet::new();
        for result in &report.results {
            for remark in result.details.iter().flat_map(|details| &details.remarks) {
                if told.insert((&result.scenario, remark)) {
                    self.put(0, YELLOW, &format!("note: in {}, {remark}", result.scenario));
                }
            }
        }
    }

    fn totals(&mut self, report: &Report) {
        let columns = Matrix::of(report).columns;
        let width = columns.iter().map(|column| column.title.chars().count()).max().unwrap_or(0);
        for column in columns {
            let counts = Status::ALL.into_iter().map(|status| (column.count(status), status));
            let counts = counts.filter(|(count, status)| *count > 0 || *status == Status::Passed);
            let counts: Vec<_> = counts.map(|(count, status)| format!("{count} {status}")).collect();
            let version = column.version.map(|version| format!("  ({version})")).unwrap_or_default();
            self.put(0, PLAIN, &format!("{:width$}  {}{version}", column.title, counts.join(", ")));
        }
    }
}

/// One result in full, with no styles.
pub(crate) fn plain(result: &CaseResult) -> String {
    let mut page = Page::default();
    page.failure(result, &result.tool, "", true);
    page.plain()
}

/// The verdicts, then known failures, then new ones, then the totals: what matters most stays on the screen.
pub(crate) fn render(report: &Report, baseline: &Baseline, known: Known) -> Page {
    let mut page = Page::default();
    page.conformance(report);
    let failures = report.results.iter().filter(|result| result.status.is_failure());
    let (old, new): (Vec<_>, Vec<_>) =
        failures.partition(|result| baseline.surprise(result).is_none() && !result.could_not_run());
    let known_failures = old.len();
    let mut old = if known == Known::Counted { Vec::new() } else { old };
    let is_brief = known != Known::InFull && alike(&old).len() > FEW;
    if is_brief {
        let is_featured = |details: &Details| details.about.tags.iter().any(|tag| tag == FEATURED);
        let listed: Vec<_> = old.extract_if(.., |result| !result.details.as_ref().is_some_and(is_featured)).collect();
        page.index("Known failures", YELLOW, &listed);
    }
    for (result, tools) in &alike(&old) {
        page.failure(result, tools, " (known)", !is_brief);
        page.gap();
    }
    for (result, tools, others) in by_error(alike(&new), known == Known::InFull) {
        page.failure(result, &tools, "", true);
        page.labelled(2, "also    ", PLAIN, &others.join(", "));
        page.gap();
    }
    let is_few = report.results.len() <= FEW;
    let others =
        report.results.iter().filter(|result| !result.status.is_failure() && (is_few || known == Known::InFull));
    if others.inspect(|result| page.put(0, DIM, &format!("{}: {}", result.title(), result.headline()))).count() > 0 {
        page.gap();
    }
    if baseline.is_empty() && new.len() > FEW {
        page.index("Failures", RED, &new);
    }
    page.remarks(report);
    page.totals(report);
    page.against(baseline, report, known_failures);
    if is_brief {
        page.put(0, DIM, "For a failure's diff and requests, add --filter NAME or --verbose.");
    }
    page
}

/// Failures of one scenario that read the same are told once, with the names of all their tools.
fn alike<'a>(failures: &[&'a CaseResult]) -> Vec<(&'a CaseResult, String)> {
    let gist = |result: &'a CaseResult| {
        let causes = result.details.as_ref().map(|details| (&details.mismatches, &details.reason));
        (&result.scenario, &result.kubernetes, result.status, result.step, causes)
    };
    let mut groups: Vec<(&CaseResult, String)> = Vec::new();
    for result in failures {
        let mut recent = groups.iter_mut().rev().take_while(|(first, _)| first.scenario == result.scenario);
        match recent.find(|(first, _)| gist(first) == gist(result)) {
            Some((_, tools)) => *tools += &format!(", {}", result.tool),
            None => groups.push((result, result.tool.clone())),
        }
    }
    groups
}

/// An error that a tool gives word for word in several scenarios most often has one cause. Unless they are to be kept
/// `apart`, it is told once, with the names of the other scenarios.
fn by_error(failures: Vec<(&CaseResult, String)>, apart: bool) -> Vec<(&CaseResult, String, Vec<&str>)> {
    let mut groups: Vec<(&CaseResult, String, Vec<&str>)> = Vec::new();
    for (result, tools) in failures {
        let error = result.error().filter(|_| !apart);
        match groups.iter_mut().find(|(first, theirs, _)| error.is_some() && first.error() == error && *theirs == tools)
        {
            Some((.., others)) => others.push(&result.scenario),
            None => groups.push((result, tools, Vec::new())),
        }
    }
    groups
}
