//! A finding as a scenario that fails on replay.

use reapply_model::codec::yaml;
use reapply_model::schema::group_version;
use reapply_model::value::{Value, json};

use super::differences::SecondApply;
use super::upgrade::{Apply, Replay};
use super::{Finding, Judge, Observed, Upgrade};
use crate::client::PatchType;
use crate::input::{Manifests, ObjectId};
use crate::tool::Tool;

/// The keys of one step, in the order in which they read best.
type Keys = Vec<(&'static str, Value)>;

impl Judge {
    /// The text of one file, which `tool` fails for `finding` and a tool without the fault passes. Every object is
    /// written into it as it is.
    pub fn scenario(&self, upgrade: &Upgrade, tool: &dyn Tool, finding: &Finding) -> String {
        let mut head: Keys = vec![
            ("format", 1.into()),
            ("description", description(finding).into()),
            ("tags", json!([finding.kind.to_string()])),
            ("kubernetes", self.profile.release().to_string().into()),
        ];
        head.extend((!self.quirks.is_empty()).then(|| ("quirks", self.quirks.clone().into())));
        let mut steps: Vec<Keys> = Vec::new();
        let is_used = upgrade.uses();
        let given =
            Manifests::of(self.given.objects.iter().filter(|it| !it.id.is_crd() || is_used(it)).cloned().collect());
        steps.extend((!given.objects.is_empty()).then(|| vec![("create", objects(&given))]));
        steps.extend(upgrade.steps(tool, true).iter().map(keys));
        let applies = match &finding.observed {
            Observed::Refusal(refusal) if refusal.is_overcome => vec![Apply::whole(None, &upgrade.new)],
            _ => upgrade.applies(None, tool, &upgrade.new),
        };
        steps.extend(applies.iter().map(apply));
        let concerns = |apply: &&Apply| apply.manifests.objects.iter().any(|manifest| manifest.id == finding.object);
        match (&finding.observed, applies.iter().find(concerns)) {
            (Observed::SecondApply(_) | Observed::Refusal(_), Some(again)) => {
                let by_object = |word: &str| json!({(name(&finding.object)): word});
                let wish = match finding.observed {
                    Observed::Refusal(_) => ("expect", "succeeded".into()),
                    Observed::SecondApply(SecondApply::Claims) => ("reports", by_object("unchanged")),
                    _ => ("expect", by_object("unchanged")),
                };
                steps.push(apply(again).into_iter().chain([wish]).collect());
            }
            _ => steps.push(vec![("assert", assertion(finding))]),
        }
        let mut text = lines(&head).join("\n") + "\nsteps:\n";
        for step in &steps {
            for (index, line) in lines(step).iter().enumerate() {
                let indent = if index == 0 { "  - " } else { "    " };
                text.extend([if line.is_empty() { "" } else { indent }, line, "\n"]);
            }
        }
        text
    }
}

fn lines(keys: &Keys) -> Vec<String> {
    let text: String = keys.iter().map(|(key, value)| yaml::to_string(&json!({key: value}))).collect();
    text.split_terminator('\n').map(str::to_owned).collect()
}

fn description(Finding { object, path, kind, .. }: &Finding) -> String {
    let place = if path.0.is_empty() { object.to_string() } else { format!("{path} of {object}") };
    kind.wish(&object.to_string(), &place)
}

fn objects(manifests: &Manifests) -> Value {
    match manifests.objects.as_slice() {
        [only] => Value::clone(&only.value),
        all => all.iter().map(|manifest| Value::clone(&manifest.value)).collect(),
    }
}

/// A built-in kind goes by its name alone where that is enough.
fn name(id: &ObjectId) -> String {
    let (group, version) = group_version(&id.api_version);
    let kind = id.kind.to_lowercase();
    if group.is_empty() { format!("{kind}/{}", id.name) } else { format!("{kind}.{version}.{group}/{}", id.name) }
}

fn target(id: &ObjectId) -> Value {
    let mut target = json!({"object": name(id)});
    if let Some(namespace) = &id.namespace {
        target["namespace"] = namespace.as_str().into();
    }
    target
}

fn apply(Apply { by, manifests, release }: &Apply) -> Keys {
    let mut keys = vec![("apply", objects(manifests))];
    keys.extend(by.map(|tool| ("by", tool.name().into())));
    keys.extend((*release != "main").then(|| ("release", (*release).into())));
    keys
}

fn keys(step: &Replay) -> Keys {
    match step {
        Replay::Assume(namespaces) => vec![("create", objects(namespaces))],
        Replay::Delete(object) => vec![("delete", target(object))],
        Replay::Create(manifests) | Replay::Hold(manifests) => vec![("create", objects(manifests))],
        Replay::Apply(step) => apply(step),
        Replay::Write(object, write) => {
            let mut patch = target(object);
            (patch[write.format.to_string()], patch["manager"]) = (write.body.clone(), write.manager.as_str().into());
            if write.format == PatchType::Apply {
                patch["force"] = true.into();
            }
            if let Some(subresource) = &write.subresource {
                patch["subresource"] = subresource.as_str().into();
            }
            vec![("patch", patch)]
        }
    }
}

fn assertion(finding: &Finding) -> Value {
    let (mut assertion, path) = (target(&finding.object), finding.path.to_string());
    let (key, wish) = match &finding.wanted {
        _ if finding.observed == Observed::Terminating => ("absent", json!(["metadata.deletionTimestamp"])),
        _ if finding.path.0.is_empty() => ("gone", (finding.observed == Observed::StillThere).into()),
        _ if !finding.is_exact => ("same-as-fresh", true.into()),
        None => ("absent", json!([path])),
        // What the server adds to it may be generated.
        Some(Value::Object(_)) if finding.found.is_none() => ("present", json!([path])),
        Some(wanted) => ("fields", json!({path: wanted})),
    };
    assertion[key] = wish;
    assertion
}
