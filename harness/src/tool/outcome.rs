//! What a tool says came of a step.

use std::sync::Arc;
use std::{fmt, io};

use super::helm::Applied;
use crate::input::ObjectId;

/// What a tool says that it did to an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Claim {
    /// It made the object.
    Created,
    /// It changed the object.
    Changed,
    /// It found nothing to change.
    Unchanged,
}

impl Claim {
    /// In the order in which a line of output is tried against their patterns.
    pub(crate) const ALL: [Self; 3] = [Self::Created, Self::Changed, Self::Unchanged];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|claim| claim.to_string() == name)
    }
}

/// How a tool's step ended, by its own account.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Outcome {
    pub(crate) error: Option<String>,
    pub(crate) warnings: Vec<String>,
    /// Each claim with the text that names its object. `None` if the tool makes none.
    pub(crate) claims: Option<Vec<(String, Claim)>>,
    /// Whether it said that something changed, and not which object.
    pub(crate) is_vague: bool,
    /// The objects that it was told not to keep as they are written, such as hooks.
    pub(crate) left_alone: Vec<ObjectId>,
    /// What it printed; for `render`, the manifests.
    pub(crate) output: String,
    /// What Helm rendered and met, if it ran. Its objects take the place of the task's.
    pub(crate) helm: Option<Arc<Applied>>,
}

impl Outcome {
    /// The tool did what was asked.
    pub fn succeeded() -> Self {
        Self::default()
    }

    /// The tool or the server refused. `expect: {error: REGEX}` is matched against `error`.
    pub fn failed(error: impl fmt::Display) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    /// A success if there are none.
    pub(crate) fn of_errors(errors: &[String]) -> Self {
        Self { error: (!errors.is_empty()).then(|| errors.join("\n")), ..Self::default() }
    }

    /// The tool built an overlay into this YAML stream.
    pub fn rendered(manifests: impl Into<String>) -> Self {
        Self { output: manifests.into(), ..Self::default() }
    }

    /// Adds a warning that the tool would show its user.
    pub fn warning(mut self, warning: impl fmt::Display) -> Self {
        self.warnings.push(warning.to_string());
        self
    }

    /// Adds what the tool claims of `object`, written `KIND/NAME`. With no claims, `reports` is unsupported.
    pub fn claim(mut self, object: impl fmt::Display, claim: Claim) -> Self {
        self.claims.get_or_insert_default().push((object.to_string(), claim));
        self
    }
}

/// Why a step gave no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ToolError {
    /// The tool cannot do what the step asks. The scenario is `unsupported`.
    #[error("{0}")]
    Unsupported(String),
    /// The tool hung or crashed. The scenario's status is `error`, which counts as a failure.
    #[error("{0}")]
    Broken(String),
    /// The tool could not be run at all. The scenario's status is `error`, and no baseline excuses it.
    #[error("{0}")]
    Unavailable(String),
}

impl From<io::Error> for ToolError {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
