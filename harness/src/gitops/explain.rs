//! What a finding means in a GitOps repository: which application deletes, and which line of the change is at fault.

use super::application::{Application, Name};
use super::blame::{self, Clues};
use super::change::Removal;
use super::engine::Engine;
use super::fleet::Fleet;
use super::reach::{Reach, Reached};
use crate::input::Manifest;
use crate::judge::{Cause, Finding, FindingKind, Identity};

const DELETED: Cause =
    Cause::stated("application-is-deleted", "Its application is deleted, and takes its objects along.", "");
const MOVED: Cause = Cause::stated("moved-between-applications", "It passes from one application to another.", "");

pub(super) fn explain(finding: &mut Finding, reach: &Reach, fleets: [&Fleet; 2]) {
    let identity = Identity::of_placed(&finding.object);
    let holder = |side: usize| {
        reach
            .applications
            .iter()
            .rev()
            .find_map(|it| Some((it, it.objects[side].iter().find(|it| Identity::of_placed(&it.id) == identity)?)))
    };
    let [old, new]: [Option<(&Reached, &Manifest)>; 2] = [holder(0), holder(1)];
    if let Some((giver, _)) = old.filter(|_| finding.kind == FindingKind::Destroyed) {
        destroyed(finding, giver, new.map(|(taker, _)| taker));
    }
    let is_in_crds_folder = |it: &Application| {
        matches!(it.engine, Engine::Helm(_))
            && it.built().is_some_and(|it| it.crds_folder.contains(&finding.object.name))
    };
    if let Some(release) =
        new.and_then(|(it, _)| it.pair.new).filter(|it| finding.object.is_crd() && is_in_crds_folder(it))
        && [FindingKind::Lost, FindingKind::LeftBehind, FindingKind::WrongValue].contains(&finding.kind)
    {
        finding.remedy = format!("Set spec.upgrade.crds to CreateReplace in {}.", release.name);
    }
    let lacks_a_chart =
        || fleets[1].applications.iter().flat_map(|it| &it.inputs.charts).any(|(_, archive)| archive.is_none());
    if finding.kind == FindingKind::Unchecked && lacks_a_chart() {
        finding.remedy +=
            " If one of the charts has that CRD, pull it into --charts; --list-charts gives the commands.";
    }
    let mut clues = Clues {
        applications: old.iter().chain(&new).map(|(it, _)| it.pair.name).collect(),
        object: [old, new].map(|side| side.map(|(_, object)| object)),
        field: finding.path.to_string().split('[').next().unwrap_or_default().to_owned(),
        at: &finding.at,
    };
    let found = blame::line(&clues, fleets).or_else(|| {
        clues.applications = reach.applications.iter().map(|it| it.pair.name).collect();
        blame::line(&clues, fleets)
    });
    finding.at = found.unwrap_or_else(|| finding.at.clone());
}

fn destroyed(finding: &mut Finding, giver: &Reached, taker: Option<&Reached>) {
    let (name, Some(Application { engine, .. })) = (giver.pair.name, giver.pair.old) else { return };
    let takes_along = "which deletes all that it applied";
    let why = match (giver.pair.removal.filter(|_| engine.cascades()), taker.map(|it| it.pair.name)) {
        (Some(Removal::Dropped), Some(taker)) => {
            format!("{name} becomes {taker}. The old one is deleted, {takes_along}, and the new one starts empty.")
        }
        (Some(Removal::Dropped), None) => format!("The change drops {name}, {takes_along}."),
        (Some(Removal::Moved(to)), _) => {
            format!("{name} moves to {to}, and may be pruned before it gets there, {takes_along}.")
        }
        (Some(Removal::Cascaded(parent)), _) => format!("{parent} is deleted, and with it {name}, {takes_along}."),
        (Some(Removal::Retargeted), _) => {
            format!("{name} gets another release name, namespace or chart name, so the old release is uninstalled.")
        }
        (None, Some(taker)) if taker != name => {
            finding.cause = &MOVED;
            finding.why = format!(
                "It moves from {name} to {taker}. Nothing makes the first wait, so it may prune the object before the second has taken it."
            );
            finding.remedy =
                format!("First merge a change that {}. Move it in the next one.", safeguard(engine, name, false));
            return;
        }
        (None, _) => return,
    };
    (finding.cause, finding.why) = (&DELETED, why);
    finding.remedy = format!("Undo that, or first merge a change that {}.", safeguard(engine, name, true));
}

/// What keeps an object through the deletion of its application, or else through pruning.
fn safeguard(engine: &Engine, name: &Name, is_deleted: bool) -> String {
    match (engine, is_deleted) {
        (Engine::Flux(..), true) => format!("sets `prune: false` in {name}, with no other deletionPolicy"),
        (Engine::Flux(..), false) => "gives it the annotation `kustomize.toolkit.fluxcd.io/prune: disabled`".to_owned(),
        (Engine::ArgoCd(..), true) => format!("takes the finalizer resources-finalizer.argocd.argoproj.io off {name}"),
        (Engine::ArgoCd(..), false) => {
            "gives it the annotation `argocd.argoproj.io/sync-options: Prune=false`".to_owned()
        }
        (Engine::Helm(_), _) => "gives it the annotation `helm.sh/resource-policy: keep`".to_owned(),
    }
}
