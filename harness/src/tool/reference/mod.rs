//! `reference`: what a careful tool can do, by general rules. `docs/reference-tool.md` states them.

mod intent;
mod inventory;
mod kind;
mod merge;
mod normalise;
mod ownership;
mod render;
mod service;
mod shapes;
mod write;

use std::collections::HashSet;
use std::fmt::{Display, Write};
use std::time::Duration;

use reapply_model::codec::yaml;

use self::inventory::{Inventory, Member};
use self::kind::Kinds;
use self::write::Written;
use super::kubectl::Refusal;
use super::{Claim, Outcome, Task, Tool, ToolError};
use crate::client::{ApiError, Endpoint};
use crate::input::{Manifest, Manifests, ObjectId};

const MANAGER: &str = "reference";
/// How long, and how often, a new kind is waited for.
const PAUSE: Duration = Duration::from_millis(250);
const PAUSES: usize = 20;

pub(super) struct Reference;

impl Tool for Reference {
    fn name(&self) -> &str {
        MANAGER
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        if let Some(repeat) = repeated_key(task.manifests) {
            return Ok(Outcome::failed(repeat));
        }
        let mut outcome = Outcome { claims: Some(Vec::new()), ..Outcome::succeeded() };
        let (mut kinds, mut members, mut errors) = (Kinds::default(), Vec::new(), Vec::new());
        for manifest in in_order(task) {
            match apply(task, &mut kinds, manifest) {
                Ok(Written { live, claim, warnings }) => {
                    members.push(Member::of(&live));
                    outcome.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", manifest.id)));
                    outcome = said(outcome, &manifest.id, claim, &claim.to_string());
                }
                Err(refusal) => errors.push(format!("{}: {}", manifest.id, verdict(refusal)?)),
            }
        }
        match Inventory::settle(&task.client, task.release, &members, errors.is_empty()) {
            Ok(pruned) => outcome = pruned.iter().fold(outcome, |all, id| said(all, id, Claim::Changed, "pruned")),
            Err(refusal) => errors.push(format!("the inventory: {}", verdict(refusal)?)),
        }
        for warning in task.client.take_warnings() {
            if !outcome.warnings.contains(&warning) {
                outcome.warnings.push(warning);
            }
        }
        outcome.error = (!errors.is_empty()).then(|| errors.join("\n"));
        Ok(outcome)
    }

    fn render(&self, task: &Task) -> Result<Outcome, ToolError> {
        render::render(task)
    }

    fn can(&self, capability: &str) -> bool {
        matches!(capability, "prune" | "render")
    }
}

fn apply(task: &Task, kinds: &mut Kinds, manifest: &Manifest) -> Result<Written, Refusal> {
    let Manifest { id, value, .. } = manifest;
    if id.name.is_empty() {
        return Err(Refusal::Client("an object needs a name to be applied; generateName is not one".to_owned()));
    }
    let endpoint = discover(task, id)?;
    let kind = kinds.of(&task.client, id, &endpoint)?;
    let wanted = normalise::normalise(kind, endpoint.scoped(value));
    let written =
        write::write(&task.client, &endpoint, &kind.ty, wanted, intent::is_autoscaled(task.manifests, manifest))?;
    if id.is_crd() && written.claim == Claim::Changed {
        // Nothing tells when the handlers of its objects have seen a changed schema.
        task.client.wait(PAUSE);
    }
    Ok(written)
}

/// A kind that the release itself defines is waited for.
fn discover(task: &Task, id: &ObjectId) -> Result<Endpoint, ApiError> {
    let defines = |crd: &Manifest| crd.defines(id);
    for _ in 0..PAUSES {
        match task.client.endpoint(id) {
            Err(ApiError::NoSuchKind { .. }) if task.manifests.objects.iter().any(defines) => task.client.wait(PAUSE),
            answer => return answer,
        }
    }
    task.client.endpoint(id)
}

/// Namespaces, then CRDs, then the rest as written. Of two manifests for one object, the last counts.
fn in_order<'a>(task: &Task<'a>) -> Vec<&'a Manifest> {
    let mut seen = HashSet::new();
    let mut manifests: Vec<_> = task.manifests.objects.iter().rev().collect();
    manifests.retain(|Manifest { id, .. }| {
        let namespace = id.namespace.as_deref().unwrap_or(task.namespace());
        seen.insert((id.group(), &id.kind, namespace, &id.name))
    });
    manifests.reverse();
    manifests.sort_by_key(|manifest| (!manifest.id.is_namespace(), !manifest.id.is_crd()));
    manifests
}

/// The first value of a repeated key would be lost in silence.
fn repeated_key(manifests: &Manifests) -> Option<String> {
    manifests.files.iter().find_map(|file| {
        let documents = yaml::documents(file.text.trim_start_matches('\u{feff}')).ok()?;
        let again = documents.iter().find_map(|document| document.duplicates.first())?;
        Some(format!("{}:{}: duplicate key `{}`", file.name, again.line, again.key))
    })
}

fn said(mut outcome: Outcome, id: &impl Display, claim: Claim, word: &str) -> Outcome {
    let _ = writeln!(outcome.output, "{id} {word}");
    outcome.claim(id, claim)
}

/// A server that does not answer gives no verdict on the tool.
fn verdict(refusal: Refusal) -> Result<Refusal, ToolError> {
    match refusal {
        Refusal::Server(error @ ApiError::Unreachable(_)) => Err(ToolError::Unavailable(error.to_string())),
        refusal => Ok(refusal),
    }
}
