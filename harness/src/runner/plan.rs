//! Which scenarios run with which tools, and running them side by side.

use std::collections::BTreeMap;
use std::sync::Arc;

use reapply_model::schema::{Profile, Release};

use crate::Error;
use crate::report::CaseResult;
use crate::scenario::Scenario;
use crate::stage::{RealServer, side_by_side};
use crate::tool::{self, Tool};

/// Those that the catalogue requires. Users may have others.
const CAPABILITIES: [&str; 3] = ["prune", "recreate", "render"];

pub(crate) enum Servers {
    /// A fresh fake for each case, of this release unless the scenario pins another.
    Fake(&'static Profile),
    Real(Box<RealServer>),
}

impl Servers {
    /// That of the scenarios that pin none.
    pub fn release(&self) -> Release {
        match self {
            Self::Fake(profile) => profile.release(),
            Self::Real(server) => server.release,
        }
    }
}

/// One scenario with one tool.
#[derive(Clone)]
pub(crate) struct Case {
    pub scenario: Arc<Scenario>,
    pub tool: Arc<dyn Tool>,
}

pub(crate) struct Plan {
    pub cases: Vec<Case>,
    pub servers: Servers,
    /// The tools that steps name with `by`.
    pub(super) others: BTreeMap<String, Arc<dyn Tool>>,
}

impl Plan {
    /// Every scenario with every tool. Whatever can be found faulty without running is refused here.
    pub fn new(scenarios: Vec<Scenario>, tools: &[Arc<dyn Tool>], servers: Servers) -> Result<Self, Error> {
        let mut plan = Self { cases: Vec::new(), servers, others: BTreeMap::new() };
        for tool in tools {
            if plan.others.insert(tool.name().to_owned(), tool.clone()).is_some() {
                return Err(Error::Usage(format!("two tools are named `{}`", tool.name())));
            }
        }
        for scenario in scenarios.into_iter().map(Arc::new) {
            scenario.verify(plan.profile_of(&scenario))?;
            // A misspelt capability would make the scenario unsupported for ever, which no gate minds.
            for word in scenario.requires.iter().filter(|word| !tools.iter().any(|tool| tool.can(word))) {
                let is_slip =
                    |meant: &&str| strsim::damerau_levenshtein(&word.to_lowercase(), meant) <= 1 && meant != word;
                if let Some(meant) = CAPABILITIES.into_iter().find(is_slip) {
                    return Err(scenario
                        .file
                        .error(format_args!("it requires `{word}`; did you mean `{meant}`?"))
                        .into());
                }
            }
            for (name, at) in scenario.steps.iter().filter_map(|step| Some((step.by.as_ref()?, &step.at))) {
                if !plan.others.contains_key(name) {
                    let unknown = || at.error(format_args!("there is no tool `{name}`; {}", tool::known_names()));
                    let other = tool::named(name).map_err(|error| at.error(error))?.ok_or_else(unknown)?;
                    plan.others.insert(name.clone(), other);
                }
            }
            plan.cases.extend(tools.iter().map(|tool| Case { scenario: scenario.clone(), tool: tool.clone() }));
        }
        Ok(plan)
    }

    pub(super) fn profile_of(&self, scenario: &Scenario) -> &'static Profile {
        scenario.kubernetes.unwrap_or(match &self.servers {
            Servers::Fake(profile) => profile,
            Servers::Real(server) => server.profile,
        })
    }

    pub fn release_of(&self, scenario: &Scenario) -> Release {
        scenario.kubernetes.map_or_else(|| self.servers.release(), Profile::release)
    }

    /// Plays every case, `jobs` at a time, but on a real server one by one. After an interrupt it starts no more.
    pub fn run(&self, jobs: usize, finished: impl Fn(&CaseResult) + Sync) -> Result<Vec<CaseResult>, Error> {
        let jobs = if matches!(self.servers, Servers::Real(_)) { 1 } else { jobs };
        side_by_side(self.cases.len(), jobs, |index| {
            let result = self.play(&self.cases[index]);
            finished(&result);
            result
        })
    }
}
