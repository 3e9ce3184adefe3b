//! One scenario with one tool, step by step.

use fake_apiserver::Server;

use super::freshness::Freshness;
use super::slips::Seen;
use super::{Case, Plan, Servers, expect};
use crate::assert::Mismatch;
use crate::input::{Location, Manifest, Manifests};
use crate::report::{CaseResult, Details, Status, transcript};
use crate::scenario::{Action, Desired, Scenario, Step, Vocabulary};
use crate::stage::{Act, Cluster, Faults, Stage, Stop};
use crate::tool::Tool;

/// A scenario under way.
pub(super) struct Play<'a> {
    plan: &'a Plan,
    pub scenario: &'a Scenario,
    tool: &'a dyn Tool,
    pub stage: Stage,
    /// What the last `render` step gave.
    pub rendered: Manifests,
    /// The last step that acted.
    pub last: Act,
    pub faults: Faults,
    pub freshness: Freshness<'a>,
    pub seen: Seen<'a>,
}

/// A stop, with the index of its step if it has one, and what was done last.
struct Ending {
    stop: Stop,
    step: Option<usize>,
    last: Act,
}

impl Plan {
    pub fn play(&self, case: &Case) -> CaseResult {
        let Case { scenario, tool } = case;
        let mut server = None;
        let ending = match self.open(case) {
            Ok(cluster) => {
                server = cluster.server().cloned();
                let stage = Stage::new(cluster);
                Play {
                    plan: self,
                    scenario,
                    tool: &**tool,
                    stage,
                    rendered: Manifests::default(),
                    last: Act::default(),
                    faults: Faults::default(),
                    freshness: Freshness::new(scenario),
                    seen: Seen::default(),
                }
                .run()
            }
            Err(stop) => Some(Ending { stop, step: None, last: Act::default() }),
        };
        let mut details = Details::of(scenario);
        details.remarks = server.iter().flat_map(Server::uncalled_webhooks).map(|it| it.to_string()).collect();
        let (status, step) = ending.map_or((Status::Passed, None), |ending| ending.describe(scenario, &mut details));
        CaseResult {
            scenario: scenario.name.clone(),
            tool: tool.name().to_owned(),
            kubernetes: self.release_of(scenario).to_string(),
            status,
            step,
            level: scenario.level,
            details: Some(details),
        }
    }

    fn open(&self, Case { scenario, tool }: &Case) -> Result<Cluster, Stop> {
        let renders = |step: &Step| step.by.is_none() && matches!(step.action, Action::Render(_));
        // Whether a tool renders shows at its `render` step.
        let is_tried = |capability: &str| capability == "render" && scenario.steps.iter().any(renders);
        if let Some(lacking) =
            scenario.requires.iter().find(|capability| !tool.can(capability) && !is_tried(capability))
        {
            return Err(Stop::Unsupported(format!("it lacks the capability `{lacking}`")));
        }
        let Servers::Real(server) = &self.servers else {
            let builder = scenario.mutating(Server::builder().controllers(scenario.controllers));
            return Cluster::fake(builder, self.profile_of(scenario), &scenario.quirks);
        };
        if let Some(reason) = scenario.needs_the_fake() {
            return Err(Stop::Unsupported(reason));
        }
        match self.release_of(scenario) {
            pinned if pinned == server.release => Cluster::real(server),
            pinned => {
                Err(Stop::Unsupported(format!("it needs Kubernetes {pinned}, and the server is {}", server.release)))
            }
        }
    }
}

impl<'a> Play<'a> {
    fn run(mut self) -> Option<Ending> {
        let stopped = self.begin().err().map(|stop| (stop, None)).or_else(|| {
            (0..self.scenario.steps.len()).find_map(|index| self.step(index).err().map(|stop| (stop, Some(index))))
        });
        let unclean = self.stage.cluster.clean_up().err().map(|stop| (stop, None));
        let unmet = self.faults.unmet().map(|stop| (stop, None));
        unclean.or(stopped).or(unmet).map(|(stop, step)| Ending { stop, step, last: self.last })
    }

    fn begin(&mut self) -> Result<(), Stop> {
        self.seen.vocabulary = Vocabulary::of(self.scenario)?;
        self.refuse_stray_names()
    }

    fn step(&mut self, index: usize) -> Result<(), Stop> {
        let (earlier, coming) = self.scenario.steps.split_at(index);
        let step = &coming[0];
        self.look_ahead(coming)?;
        let tool = step.by.as_ref().and_then(|name| self.plan.others.get(name)).map_or(self.tool, |other| &**other);
        if step.minds_idle_writes() {
            self.stage.cluster.await_new_second();
        }
        let act = match &step.action {
            Action::Assert(assertions) => return self.assert(assertions),
            Action::Fault(fault) => return self.prepare(&step.at, fault),
            Action::Apply { desired: Desired::Written(manifests), release } => {
                self.stage.apply_amid(&mut self.faults, tool, manifests, release)
            }
            Action::Apply { desired: Desired::Rendered, release } => {
                self.stage.apply_amid(&mut self.faults, tool, &self.rendered, release)
            }
            Action::Render(overlay) => self.stage.render(tool, overlay),
            Action::Create(manifests) => self.stage.create(manifests),
            Action::Replace(manifests) => self.stage.replace(manifests),
            Action::Patch(target, patch) => self.stage.patch(self.identify(target)?, patch),
            Action::Delete(targets) => {
                self.stage.delete(targets.iter().map(|target| self.identify(target)).collect::<Result<_, _>>()?)
            }
        };
        self.last = Act::default();
        self.last = act?;
        let client = &self.stage.cluster.client;
        self.freshness.record(&step.action, tool, (&self.last, &self.rendered), client);
        self.refuse_slips(step)?;
        expect::effects(step.expect.as_ref(), &self.last, client)?;
        // What another tool does in setting the scene is not held against this one.
        if matches!(step.action, Action::Apply { .. }) && tool.name() == self.tool.name() {
            self.require_same_uids(earlier)?;
        }
        if matches!(step.action, Action::Render(_)) {
            let output = std::mem::take(&mut self.last.outcome.output);
            self.rendered = Manifests::parse("rendered.yaml", output.as_bytes(), &Location::file("the tool's output"))
                .map_err(|error| Stop::Failed(vec![Mismatch::new("manifests", error)], String::new()))?;
        }
        step.reports.as_ref().map_or(Ok(()), |reports| expect::claims(reports, &self.last, client))
    }

    /// Every object of the scenario's manifests, and of what was rendered last.
    pub fn written(&self) -> impl Iterator<Item = &Manifest> {
        self.scenario.manifests().chain(&self.rendered.objects)
    }
}

impl Ending {
    /// Fills in `details`, and gives the status and the step's number.
    fn describe(self, scenario: &Scenario, details: &mut Details) -> (Status, Option<usize>) {
        if let Some(step) = self.step.and_then(|index| scenario.steps.get(index)) {
            details.at = step.at.to_string();
        }
        let number = self.step.map(|index| index + 1);
        let (status, reason) = match self.stop {
            Stop::Unsupported(reason) => {
                details.reason = reason;
                return (Status::Unsupported, None);
            }
            Stop::Failed(mismatches, diff) => {
                details.mismatches = mismatches.into_iter().map(transcript::shorten).collect();
                details.diff = transcript::excerpt(&diff);
                details.output = transcript::output(&self.last.outcome);
                details.requests = transcript::requests(&self.last.requests);
                (Status::Failed, String::new())
            }
            Stop::Broken(reason) => (Status::Error, reason),
            Stop::CannotRun(reason) => {
                details.could_not_run = true;
                (Status::Error, reason)
            }
        };
        details.reason = transcript::excerpt(&reason);
        (status, number)
    }
}
