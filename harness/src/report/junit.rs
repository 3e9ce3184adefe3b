//! JUnit XML, which CI systems show. It is red where the exit status is: a known failure counts as skipped.

use std::collections::BTreeMap;
use std::io;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Baseline, CaseResult, Report, Status, text};

pub(super) fn render(report: &Report, baseline: &Baseline) -> io::Result<String> {
    let mut suites = BTreeMap::new();
    for result in &report.results {
        let name = xml_text(&format!("{} on {}", result.tool, result.kubernetes));
        let mut case = TestCase::new(xml_text(&result.scenario), status(result, baseline));
        case.set_classname(xml_text(&result.tool));
        suites.entry(name.clone()).or_insert_with(|| TestSuite::new(name)).add_test_case(case);
    }
    quick_junit::Report::new("reapply").add_test_suites(suites.into_values()).to_string().map_err(io::Error::other)
}

fn status(result: &CaseResult, baseline: &Baseline) -> TestCaseStatus {
    let headline = result.headline();
    let (mut status, message) = match (baseline.surprise(result), result.status) {
        (None, Status::Passed) => return TestCaseStatus::success(),
        (None, Status::Unsupported) => (TestCaseStatus::skipped(), headline),
        (None, _) if !result.could_not_run() => (TestCaseStatus::skipped(), format!("known: {headline}")),
        (_, Status::Error) => (TestCaseStatus::non_success(NonSuccessKind::Error), headline),
        (Some(surprise), _) if !baseline.is_empty() => {
            (TestCaseStatus::non_success(NonSuccessKind::Failure), format!("{surprise}: {headline}"))
        }
        _ => (TestCaseStatus::non_success(NonSuccessKind::Failure), headline),
    };
    status.set_message(xml_text(&message));
    if result.status.is_failure() {
        status.set_description(xml_text(&text::plain(result)));
    }
    status
}

/// XML has no way to write these characters.
fn xml_text(text: &str) -> String {
    text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
