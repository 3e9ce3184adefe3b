//! MutatingAdmissionWebhook and ValidatingAdmissionWebhook, and the mutations that stand in for the first.

mod patch;
mod review;

use self::review::Webhook;
use super::ALWAYS;
use super::attributes::Attributes;
use crate::admission::prelude::*;

pub(super) const MUTATING: &[Hook] = &[Hook::Reinvoking(ANY, ALWAYS, mutate)];
pub(super) const VALIDATING: &[Hook] = &[Hook::Validating(ANY, ALWAYS, validate)];

const GROUP: &str = "admissionregistration.k8s.io";

/// What the first round of the mutating phase leaves for the second.
#[derive(Default)]
pub(super) struct Reinvocation {
    is_second_round: bool,
    /// The object as the webhooks left it, if they changed it. Every plugin then runs again.
    changed: Option<Value>,
    /// The places of the webhooks that ask to see later changes.
    waiting: Vec<usize>,
    /// Those of them that a change has come after.
    due: Vec<usize>,
}

impl Reinvocation {
    /// Starts the second round, if there is to be one.
    pub(super) fn goes_again(&mut self) -> bool {
        !std::mem::replace(&mut self.is_second_round, true) && self.changed.is_some()
    }
}

fn mutate(object: &mut Value, write: &Write, round: &mut Reinvocation) -> Result<(), Status> {
    let mut has_changed = !round.is_second_round && patch::by_mutations(object, write)?;
    if round.changed.as_ref().is_some_and(|left| left != object) {
        round.due.append(&mut round.waiting);
    }
    for (place, webhook) in stored("mutatingwebhookconfigurations", write).enumerate() {
        if round.is_second_round && !round.due.contains(&place) {
            continue;
        }
        let Some(heard) = webhook.hear(Attributes::of(object, write))? else { continue };
        if let Some(patched) = patch::by_webhook(heard, webhook.name(), write)?.filter(|patched| patched != object) {
            (*object, has_changed) = (patched, true);
            round.due.append(&mut round.waiting);
        }
        if webhook.spec["reinvocationPolicy"] == "IfNeeded" {
            round.waiting.push(place);
        }
    }
    round.changed = has_changed.then(|| object.clone());
    Ok(())
}

/// Every webhook is heard, though an earlier one has refused.
fn validate(object: &Value, write: &Write) -> Result<(), Status> {
    let webhooks = stored("validatingwebhookconfigurations", write);
    let verdicts: Vec<_> = webhooks.map(|webhook| webhook.hear(Attributes::of(object, write)).map(drop)).collect();
    verdicts.into_iter().collect()
}

/// In the order of their configurations' names. None sees the objects that configure admission, lest it lock them.
fn stored<'a>(plural: &str, write: &Write<'a>) -> impl Iterator<Item = Webhook<'a>> + use<'a> {
    let configurations =
        if write.api.resource.group == GROUP { Vec::new() } else { write.cluster.list(GROUP, plural, "") };
    configurations.into_iter().flat_map(|configuration| {
        configuration.list("webhooks").iter().map(move |spec| Webhook { configuration, spec })
    })
}
