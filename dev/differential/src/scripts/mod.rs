//! Sequences about admission and CEL, which a grammar writes whole.

mod grammar;

use std::collections::VecDeque;

use reapply_model::Edit;
use reapply_model::value::Value;
use serde::Deserialize;

use crate::sequence::{Plan, Planned};
use crate::{Answer, Error, Request};
pub(crate) use grammar::Grammar;

/// The rules of the grammar that give a script.
pub(crate) const SCRIPTS: [&str; 10] = [
    "rule-checks",
    "rule-values",
    "policy-checks",
    "policy-values",
    "device-selectors",
    "policies",
    "pod-security",
    "quotas",
    "evictions",
    "bindings",
];

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Step {
    Request(Request),
    Batch(Batch),
}

/// Many expressions in one object, each with a request that runs it. Those that do not compile are left out.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch {
    create: Request,
    /// A JSON pointer to the list of expressions in its body.
    list: String,
    entries: Vec<(Value, Request)>,
}

pub(crate) struct Script {
    steps: VecDeque<Step>,
    /// The batch whose `create` was sent last.
    pending: Option<Batch>,
}

impl Script {
    pub(crate) fn new(grammar: &Grammar, name: &str, seed: u64) -> Result<Self, Error> {
        let text = format!("[{}]", grammar.write(name, seed)?);
        let steps =
            serde_json::from_str(&text).map_err(|error| Error::Unusable(format!("{name} gave {text}: {error}")))?;
        Ok(Self { steps, pending: None })
    }
}

impl Plan for Script {
    fn next(&mut self) -> Option<Planned> {
        let request = match self.steps.pop_front()? {
            Step::Request(request) => request,
            Step::Batch(batch) => {
                let mut request = batch.create.clone();
                *request.body.pointer_mut(&batch.list)? =
                    batch.entries.iter().map(|(entry, _)| entry.clone()).collect();
                self.pending = Some(batch);
                request
            }
        };
        Some(Planned { request, wanted: Value::Null, sound: true })
    }

    fn observe(&mut self, _: &Planned, answer: &Answer) {
        let Some(mut batch) = self.pending.take() else { return };
        if answer.succeeded() {
            return self.steps.extend(batch.entries.into_iter().map(|(_, probe)| Step::Request(probe)));
        }
        let causes = answer.body.list("details.causes").iter();
        let index =
            |cause: &Value| cause["field"].as_str()?.split_once("validations[")?.1.split(']').next()?.parse().ok();
        let refused: Vec<usize> = causes.filter_map(index).collect();
        let mut indices = 0..;
        batch.entries.retain(|_| indices.next().is_some_and(|index| !refused.contains(&index)));
        if !refused.is_empty() && !batch.entries.is_empty() {
            self.steps.push_front(Step::Batch(batch));
        }
    }
}
