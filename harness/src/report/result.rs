//! What came of one scenario with one tool.

use serde::{Deserialize, Serialize};

use crate::assert::Mismatch;
use crate::scenario::{About, Level, Scenario};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Failed,
    Unsupported,
    Error,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::Unsupported, Self::Error];

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CaseResult {
    pub scenario: String,
    pub tool: String,
    pub kubernetes: String,
    pub status: Status,
    /// Where it failed, from 1.
    pub step: Option<usize>,
    /// The level that it counts towards. A scenario with a `limit` has none, and nor has a finding.
    pub level: Option<Level>,
    pub details: Option<Details>,
}

/// All that a reader needs to understand a result. It may vary between runs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Details {
    pub about: About,
    /// The title of every step.
    pub steps: Vec<String>,
    /// The file of the scenario, with the line of the step at which it stopped.
    pub at: String,
    /// Why it is unsupported or an error.
    pub reason: String,
    /// Whether the error is not the tool's own.
    pub could_not_run: bool,
    pub mismatches: Vec<Mismatch>,
    pub diff: String,
    /// What the last step that acted printed.
    pub output: String,
    /// What that step sent.
    pub requests: Vec<String>,
    /// What a real server would have done besides, whatever the status.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
}

impl Details {
    pub fn of(scenario: &Scenario) -> Self {
        let title = |step: &crate::scenario::Step| match &step.by {
            Some(tool) => format!("{} (by {tool})", step.title),
            None => step.title.clone(),
        };
        let steps = scenario.steps.iter().map(title).collect();
        Self { about: scenario.about.clone(), steps, at: scenario.file.to_string(), ..Self::default() }
    }
}

impl CaseResult {
    pub fn key(&self) -> (&str, &str, &str) {
        (&self.scenario, &self.tool, &self.kubernetes)
    }

    pub fn title(&self) -> String {
        format!("{} with {} on {}", self.scenario, self.tool, self.kubernetes)
    }

    pub fn could_not_run(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.could_not_run)
    }

    /// The words of the error that stopped it, if one did.
    pub fn error(&self) -> Option<&str> {
        let details = self.details.as_ref()?;
        let reason = Some(details.reason.as_str()).filter(|reason| !reason.is_empty());
        reason.or_else(|| details.mismatches.first()?.found.strip_prefix(Mismatch::AN_ERROR))
    }

    /// Such as `failed at step 3`.
    pub fn verdict(&self) -> String {
        self.step.map_or_else(|| self.status.to_string(), |step| format!("{} at step {step}", self.status))
    }

    /// The verdict and its first cause, on one line.
    pub fn headline(&self) -> String {
        let cause = self.details.as_ref().map(|details| match details.mismatches.first() {
            Some(first) => format!("{} wanted {}, found {}", first.subject(), first.wanted, first.found),
            None => details.reason.clone(),
        });
        match cause.as_deref().and_then(|cause| cause.trim().lines().next()) {
            Some(cause) => format!("{}: {cause}", self.verdict()),
            None => self.verdict(),
        }
    }
}
