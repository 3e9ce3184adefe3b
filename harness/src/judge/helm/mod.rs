//! What Helm does in particular. The three stages judge its objects like any others, and then this looks at each finding
//! beside what Helm rendered and met.

mod causes;
mod excuses;

use reapply_model::value::Value;

use self::causes::Remedy;
use super::history::{Identity, Past};
use super::{Finding, FindingKind, Fix, History, Observed, Upgrade, Verdict};
use crate::client::Client;
use crate::input::{Manifest, Manifests, ObjectId};
use crate::stage::{Act, Transition};
use crate::tool::ToolError;
use crate::tool::helm::{Applied, Helm, Hook, Obstacle};

/// One finding, with what is known of the runs of Helm.
struct Case<'a> {
    finding: &'a Finding,
    /// The upgrade, and the one after it.
    run: &'a Applied,
    again: Option<&'a Applied>,
    objects: &'a [Transition],
    past: Option<&'a Past>,
}

impl Case<'_> {
    /// `None` for an object that NEW lacks.
    fn manifest(&self) -> Option<&Manifest> {
        self.run.manifest(&self.finding.object)
    }

    fn transition(&self, id: &ObjectId) -> Option<&Transition> {
        self.objects.iter().find(|object| object.id == *id)
    }

    fn hook(&self) -> Option<Hook<'_>> {
        Hook::of(&self.manifest()?.value)
    }

    fn earlier(&self) -> Option<&Value> {
        self.past?.written.last().map(|manifest| &manifest.value)
    }

    fn was_hook(&self) -> bool {
        self.earlier().and_then(Hook::of).is_some()
    }

    /// Whether the object was in the release before, where Helm prunes it.
    fn was_in_release(&self, id: &ObjectId) -> bool {
        self.transition(id)
            .and_then(|object| Some(object.before.as_ref()?.value()))
            .is_some_and(|live| self.run.release.owns(&live) && Hook::of(&live).is_none())
    }

    fn was_in_crds_folder(&self) -> bool {
        self.past.is_some_and(|past| past.is_in_crds_folder)
    }

    fn is_gone(&self) -> bool {
        self.finding.kind == FindingKind::Destroyed
            || matches!(self.finding.observed, Observed::NoObject | Observed::Terminating)
    }

    fn is_of_second_apply(&self) -> bool {
        matches!(self.finding.observed, Observed::SecondApply(_))
    }

    fn meets(&self, obstacle: Obstacle) -> bool {
        let Observed::Refusal(refusal) = &self.finding.observed else { return false };
        self.again.filter(|_| refusal.is_second).unwrap_or(self.run).obstacles.get(&self.finding.object)
            == Some(&obstacle)
    }

    /// The object as the upgrade and the next one rendered it, if they differ.
    fn renders(&self) -> Option<[&Value; 2]> {
        let renders = [&self.manifest()?.value, &self.again?.manifest(&self.finding.object)?.value];
        (renders[0] != renders[1]).then_some(renders)
    }
}

/// The upgrade with NEW as Helm rendered it in `acts`, if that is not as predicted.
pub(super) fn as_rendered(upgrade: &Upgrade, acts: &[Act]) -> Option<Upgrade> {
    let [Act { outcome, .. }] = acts else { return None };
    let new = &outcome.helm.as_ref()?.manifests;
    let is_predicted =
        |object: &Manifest| upgrade.new.objects.iter().any(|it| it.id == object.id && it.value == object.value);
    (!new.objects.iter().all(is_predicted)).then(|| Upgrade { new: new.clone(), ..upgrade.clone() })
}

/// What a run rendered, outside `crds/`, with a Helm that applies just that to the same release. Unlike a chart, it can be
/// given fewer objects.
pub(super) fn unwrapped(run: &Applied) -> Result<(Helm, Manifests), ToolError> {
    let helm = Helm::of_manifests(run.release.name.clone(), Some(run.release.namespace.clone()))?;
    let is_rendered = |it: &&Manifest| !run.is_in_crds_folder(&it.id) && it.node.is_map();
    let objects = run.manifests.objects.iter().filter(is_rendered).cloned().collect();
    Ok((helm, Manifests::of(objects).beside(&run.manifests)))
}

/// Gives each second act the objects of the first, in their order. Two renders may not name the same.
pub(super) fn align(first: &[Act], second: &mut [Act]) {
    for (act, again) in first.iter().zip(second).filter(|(act, _)| act.outcome.helm.is_some()) {
        again.arrange(act.objects.iter().map(|object| &object.id), |_| None);
    }
}

/// Excuses what Helm does on purpose, and gives the findings that come of Helm their causes.
pub(super) fn review(verdict: &mut Verdict, acts: [&[Act]; 2], history: &History, client: &Client) {
    let [[act], [again]] = acts else { return };
    let Some(run) = act.outcome.helm.as_deref() else { return };
    for mut finding in std::mem::take(&mut verdict.findings) {
        let past = history.of(&Identity::of(&finding.object, client));
        let case = Case { finding: &finding, run, again: again.outcome.helm.as_deref(), objects: &act.objects, past };
        if let Some(excuse) = excuses::of(&case, &verdict.findings) {
            verdict.excused.add(excuse, format_args!("{}  {}", finding.object, finding.path));
            continue;
        }
        if let Some((cause, Remedy { words, change })) = causes::of(&case) {
            finding.fix = change.map(|change| Fix { change, words: words.clone() });
            (finding.cause, finding.why, finding.remedy) = (cause, cause.why.to_owned(), words);
        }
        verdict.findings.push(finding);
    }
}
