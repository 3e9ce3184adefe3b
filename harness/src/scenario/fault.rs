//! The `fault` step: trouble for the next `apply`.

use std::fmt;
use std::sync::Arc;

use fake_apiserver::{Fault, Requests, Verb};
use itertools::Itertools;

use super::{Action, Step, Target, step};
use crate::input::{Fields, InputError, Node, Source};

pub(crate) const KEYS: &[&str] =
    &["answer", "meanwhile", "discovery", "object", "objects", "namespace", "verbs", "times"];
const VERBS: [Verb; 8] =
    [Verb::Get, Verb::List, Verb::Watch, Verb::Create, Verb::Update, Verb::Patch, Verb::Delete, Verb::DeleteCollection];
/// The status codes that a fault can answer with.
const ANSWERS: [(&str, Answer); 4] =
    [("409", Fault::conflict), ("410", Fault::gone), ("429", Fault::too_many_requests), ("500", Fault::internal_error)];

type Answer = fn(Requests) -> Fault;

pub(crate) struct FaultStep {
    pub effect: FaultEffect,
    /// The object, or the kind, whose requests meet it. `None` for any.
    pub target: Option<Target>,
    /// Empty for every write.
    pub verbs: Vec<Verb>,
    pub times: usize,
}

pub(crate) enum FaultEffect {
    Answer(&'static str, Answer),
    /// A `create`, `replace`, `patch` or `delete` that comes just before the request.
    Meanwhile(Arc<Step>),
    LateDiscovery,
}

impl FaultStep {
    pub(super) fn parse(node: &Node, folder: &Source) -> Result<Self, InputError> {
        let fields = Fields::of(node, "a fault", KEYS)?;
        let effect = match fields.one_of(&["answer", "meanwhile", "discovery"])? {
            ("answer", code) => answer(code)?,
            ("meanwhile", writer) => meanwhile(writer, folder)?,
            (_, how) if how.text()? == "late" => FaultEffect::LateDiscovery,
            (_, how) => return Err(how.error("`discovery` can only be `late`")),
        };
        let narrowing = ["object", "objects", "namespace", "verbs"].into_iter().find_map(|key| fields.get(key));
        if let (FaultEffect::LateDiscovery, Some(misplaced)) = (&effect, narrowing) {
            return Err(misplaced.error("late discovery hides every new CRD, so it takes only `times`"));
        }
        let names_one = ["object", "objects", "namespace"].into_iter().any(|key| fields.get(key).is_some());
        let target = names_one.then(|| Target::one_or_all(&fields)).transpose()?;
        let verbs = fields.read("verbs", verbs)?.unwrap_or_default();
        Ok(Self { effect, target, verbs, times: fields.read("times", times)?.unwrap_or(1) })
    }
}

/// Refuses a fault that no `apply` would meet.
pub(super) fn check_order(steps: &[Step]) -> Result<(), InputError> {
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| matches!(step.action, Action::Fault(_))) {
        if !matches!(steps.get(index + 1).map(|next| &next.action), Some(Action::Fault(_) | Action::Apply { .. })) {
            return Err(step.at.error("a `fault` goes right before the `apply` that is to meet it"));
        }
    }
    Ok(())
}

fn answer(code: &Node) -> Result<FaultEffect, InputError> {
    let text = code.text()?;
    let answer =
        ANSWERS.into_iter().find_map(|(known, answer)| (known == text).then_some(FaultEffect::Answer(known, answer)));
    answer.ok_or_else(|| code.error("`answer` takes 409, 410, 429 or 500"))
}

fn meanwhile(node: &Node, folder: &Source) -> Result<FaultEffect, InputError> {
    let writers = ["create", "replace", "patch", "delete"];
    Fields::of(node, "`meanwhile`", &writers)?.one_of(&writers)?;
    Ok(FaultEffect::Meanwhile(Arc::new(step::parse(node, folder, &[])?)))
}

fn verbs(node: &Node) -> Result<Vec<Verb>, InputError> {
    let unknown = |node: &Node| node.error(format_args!("`verbs` takes {}", VERBS.iter().map(Verb::as_ref).join(", ")));
    let verb = |node: &Node| {
        let name = node.text()?;
        VERBS.into_iter().find(|verb| verb.as_ref() == name).ok_or_else(|| unknown(node))
    };
    if node.one_or_many().is_empty() { Err(unknown(node)) } else { node.one_or_many().iter().map(verb).collect() }
}

fn times(node: &Node) -> Result<usize, InputError> {
    let times = node.text()?.parse().ok().filter(|times| *times > 0);
    times.ok_or_else(|| node.error("`times` is a whole number, 1 or more"))
}

impl fmt::Display for FaultStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.effect {
            FaultEffect::Answer(code, _) => f.write_str(code),
            FaultEffect::Meanwhile(step) => return write!(f, "meanwhile {}", step.title),
            FaultEffect::LateDiscovery => f.write_str("late discovery"),
        }?;
        self.target.iter().try_for_each(|target| write!(f, " for {}", target.object))
    }
}
