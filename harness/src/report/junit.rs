//! JUnit XML, which CI systems show. It is red where the exit status is: a known failure counts as skipped.

use std::collections::BTreeMap;
use std::io;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::conformance::Conformance;
use super::matrix::Matrix;
use super::{Baseline, CaseResult, Report, Status, text};
use crate::output::printable;

pub(super) fn render(report: &Report, baseline: &Baseline) -> io::Result<String> {
    let mut suites = BTreeMap::new();
    for column in Matrix::of(report).columns {
        let verdicts = Conformance::of(&column);
        let new_suite = |name: &String| {
            let mut suite = TestSuite::new(name);
            suite.add_properties(verdicts.iter().map(|at| (at.level.to_string(), at.to_string())));
            suite
        };
        for result in column.results {
            let mut case = TestCase::new(printable(&result.scenario), status(result, baseline));
            case.set_classname(printable(&result.tool));
            let name = printable(&format!("{} on {}", result.tool, result.kubernetes));
            suites.entry(name).or_insert_with_key(new_suite).add_test_case(case);
        }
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
    status.set_message(printable(&message));
    if result.status.is_failure() {
        status.set_description(printable(&text::plain(result)));
    }
    status
}
