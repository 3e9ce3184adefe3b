//! The verdict on each tool at each level.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use super::matrix::Column;
use super::{Baseline, Status};
use crate::scenario::Level;

/// The level of each of the catalogue's scenarios that has one.
static CATALOGUE: LazyLock<BTreeMap<String, Level>> = LazyLock::new(|| {
    let baseline = Baseline::embedded().expect("the embedded baseline is a report");
    baseline.results().iter().filter_map(|result| Some((result.scenario.clone(), result.level?))).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Verdict {
    Conformant,
    /// Nothing failed, but something is unsupported or was not run.
    Partial,
    #[strum(to_string = "not conformant")]
    NotConformant,
}

/// How a tool did at a level and those before it.
pub(super) struct Conformance {
    pub level: Level,
    passed: usize,
    failed: usize,
    unsupported: usize,
    not_run: usize,
}

impl Conformance {
    /// For each level of which the tool played a scenario.
    pub fn of(column: &Column) -> Vec<Self> {
        let played: BTreeSet<_> = column.results.iter().map(|result| &result.scenario).collect();
        // A part of the catalogue earns no verdict on the whole. One's own suite is whole as it is.
        let is_catalogue = played.iter().any(|scenario| CATALOGUE.contains_key(*scenario));
        let at = |level: Level| {
            let within = || column.results.iter().filter(|result| result.level.is_some_and(|own| own <= level));
            let is_missing = |(scenario, own): &(&String, &Level)| **own <= level && !played.contains(scenario);
            Self {
                level,
                passed: within().filter(|result| result.status == Status::Passed).count(),
                failed: within().filter(|result| result.status.is_failure()).count(),
                unsupported: within().filter(|result| result.status == Status::Unsupported).count(),
                not_run: if is_catalogue { CATALOGUE.iter().filter(is_missing).count() } else { 0 },
            }
        };
        let was_played = |level: &Level| column.results.iter().any(|result| result.level == Some(*level));
        Level::ALL.into_iter().filter(was_played).map(at).collect()
    }

    pub fn verdict(&self) -> Verdict {
        match (self.failed, self.unsupported + self.not_run) {
            (0, 0) => Verdict::Conformant,
            (0, _) => Verdict::Partial,
            _ => Verdict::NotConformant,
        }
    }
}

/// Such as `partial (48 of 50; 2 unsupported)`.
impl fmt::Display for Conformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rest = [(self.failed, "failed"), (self.unsupported, "unsupported"), (self.not_run, "not run")];
        let all = self.passed + rest.iter().map(|(count, _)| count).sum::<usize>();
        write!(f, "{} ({} of {all}", self.verdict(), self.passed)?;
        rest.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, what)| write!(f, "; {count} {what}"))?;
        f.write_str(")")
    }
}
