//! The causes that lie in Helm. The first that holds counts, and it beats the one that the stages found.

use std::path::Path;

use reapply_model::Edit;
use reapply_model::schema::group_version;
use reapply_model::status::{CauseType, Status};
use reapply_model::value::{Value, json};

use super::Case;
use crate::assert;
use crate::input::{Manifest, ObjectId};
use crate::judge::advice::{self, kubectl};
use crate::judge::destroyed::holds_data;
use crate::judge::{Cause, Change, Finding, FindingKind, Observed};
use crate::tool::helm::{Obstacle, Release};
use crate::tool::offline::quoted;

/// A cause, and its remedy for a finding that it explains.
type Rule = (Cause, fn(&Case) -> Option<Remedy>);

pub(super) struct Remedy {
    pub words: String,
    /// How to try it on a fork of the server.
    pub change: Option<Change>,
}

const fn cause(name: &'static str, why: &'static str) -> Cause {
    Cause::stated(name, why, "")
}

fn say(words: impl Into<String>) -> Remedy {
    Remedy { words: words.into(), change: None }
}

const POLICY: &str = "helm.sh/resource-policy";

#[rustfmt::skip]
static RULES: &[Rule] = &[
    (cause("release-names-removed-api",
           "Helm builds its patch from the stored release, and that names an API which the cluster no longer serves."),
     removed_api),
    (cause("release-too-large",
           "Helm keeps a release, with the chart's files and all that they render, in a Secret of at most 1 MiB."),
     too_large),
    (cause("release-not-stored", "Helm cannot write the Secret in which it keeps the release."),
     |case| case.meets(Obstacle::NotStored).then(|| say("Keep the release in a namespace that takes one more Secret."))),
    (cause("release-pending", "The release's last install or upgrade never ended, and Helm starts no other."),
     pending),
    (cause("chart-stops", "Helm gives up on the chart as it renders it against this cluster, before any write."),
     |case| case.meets(Obstacle::Template).then(|| say("Do as Helm says. Give what the chart looks up with --live."))),
    (cause("hook-becomes-object",
           "OLD made this object as a hook, which is no part of a release, so Helm takes it for a stranger's."),
     |case| take_ownership(case).filter(|_| case.was_hook())),
    (cause("crd-leaves-crds",
           "OLD had this CRD in crds/, which is no part of a release, so Helm takes it for a stranger's."),
     |case| take_ownership(case).filter(|_| case.was_in_crds_folder())),
    (cause("another-release", "The object belongs to another release, and Helm does not take it from there."),
     another_release),
    (cause("not-adopted", "Helm does not take over an object that this release did not install."),
     take_ownership),
    (cause("object-becomes-hook",
           "The object is a hook in NEW. A hook is no part of a release, so Helm deletes it as dropped."),
     becomes_hook),
    (cause("crd-moves-to-crds",
           "The CRD moved from the templates to crds/, which is no part of a release, so Helm deletes it as dropped."),
     moves_to_crds),
    (cause("crds-folder",
           "Helm reads crds/ only when it installs a chart. An upgrade adds no CRD from there, and changes none."),
     crds_folder),
    (cause("kind-comes-with-release",
           "Helm looks up every kind before it writes anything, so a CRD among the templates comes too late."),
     comes_with_release),
    (cause("kind-not-served", "The cluster does not serve this kind in this version, and Helm then applies nothing."),
     |case| case.meets(Obstacle::UnknownKind).then(|| say("Install or upgrade its CRD first."))),
    (cause("hook-is-still-there", "This hook's delete policy leaves its last copy, which is then in the way."),
     still_there),
    (cause("rendered-anew", "The template gives another value each time, as randAlphaNum, genCA and now do."),
     |case| case.renders().filter(|_| case.is_of_second_apply())
         .map(|_| say("Keep the cluster's value with `lookup`, or set it in the values."))),
    (cause("outside-the-release", "Helm never deletes a hook that a chart drops, or a CRD that came from crds/."),
     |case| delete(case).filter(|_| case.was_hook() || case.was_in_crds_folder())),
    (cause("kept-by-policy", "It has the annotation helm.sh/resource-policy: keep."),
     |case| delete(case).filter(|_| case.earlier().is_some_and(|old| old["metadata"]["annotations"][POLICY] == "keep"))),
    (cause("drift-is-kept",
           "Helm 3 patches a custom resource with what changed between the two charts, whatever the cluster has."),
     drift),
];

pub(super) fn of(case: &Case) -> Option<(&'static Cause, Remedy)> {
    let is_of_an_apply = case.is_gone() || !matches!(case.finding.observed, Observed::Stated { .. });
    RULES.iter().filter(|_| is_of_an_apply).find_map(|(cause, remedy)| Some((cause, remedy(case)?)))
}

fn removed_api(case: &Case) -> Option<Remedy> {
    let Release { name, namespace } = &case.run.release;
    case.meets(Obstacle::RemovedApi).then(|| {
        say(format!(
            "Upgrade the chart before the cluster. If it is too late for that, mend the stored release with Helm's \
             mapkubeapis plugin: `helm mapkubeapis {name} --namespace {namespace}`."
        ))
    })
}

fn too_large(case: &Case) -> Option<Remedy> {
    let is_too_large =
        |it: &Status| it.code == 413 || it.causes().iter().any(|cause| cause.reason == CauseType::TooLong);
    let run = (case.meets(Obstacle::NotStored) && status(case).is_none_or(is_too_large)).then_some(case.run)?;
    let largest = run.manifests.objects.iter().max_by_key(|it| it.value.to_string().len())?;
    Some(say(format!(
        "Move large objects into a subchart, whose files are not stored, or into a release of their own; the largest is \
         {} ({}). List what no template reads in .helmignore.",
        largest.id, largest.node.at.file
    )))
}

fn pending(case: &Case) -> Option<Remedy> {
    let Release { name, namespace } = &case.run.release;
    case.meets(Obstacle::Pending)
        .then(|| say(format!("If none is running, run `helm rollback {name} --namespace {namespace}` first.")))
}

fn take_ownership(case: &Case) -> Option<Remedy> {
    let words = "Upgrade once with `helm upgrade --take-ownership`.".to_owned();
    case.meets(Obstacle::NotOwned).then_some(Remedy { words, change: Some(Change::TakeOwnership) })
}

fn another_release(case: &Case) -> Option<Remedy> {
    let owner = Release::of(&case.transition(&case.finding.object)?.before.as_ref()?.value())?;
    (case.meets(Obstacle::NotOwned) && owner != case.run.release).then(|| {
        say(format!(
            "Give the object another name. To move it, annotate it with {POLICY}=keep, drop it from the release {}, and \
             then pass --take-ownership.",
            owner.name
        ))
    })
}

fn becomes_hook(case: &Case) -> Option<Remedy> {
    let hook = case.hook().filter(|_| case.is_gone() && case.was_in_release(&case.finding.object))?;
    if !hook.runs_on_upgrade() {
        return Some(keep(&case.finding.object));
    }
    let path = assert::Path::of(["metadata", "annotations", POLICY]);
    // No annotation spares the data of a hook that is made anew.
    (case.finding.kind != FindingKind::Destroyed).then(|| Remedy {
        words: format!("Give the hook the annotation `{POLICY}: keep`."),
        change: Some(Change::Edit(vec![(path, Some("keep".into()))])),
    })
}

fn moves_to_crds(case: &Case) -> Option<Remedy> {
    let crd = &crd_in_folder(case)?.id;
    let is_deleted = case.transition(crd)?.after.as_ref().is_none_or(|live| live.marks().deletion_timestamp.is_some());
    (is_deleted && case.was_in_release(crd)).then(|| keep(crd))
}

fn crds_folder(case: &Case) -> Option<Remedy> {
    let crd = crd_in_folder(case).filter(|crd| crd.id == case.finding.object || is_outdated(crd, case))?;
    let (file, apply) = (Path::new(&*crd.node.at.file), "kubectl apply --server-side --force-conflicts -f");
    let words = match file.iter().any(|part| part == "crds") {
        true => format!("Before the upgrade, run `{apply} {}`.", quoted(file)),
        false => format!("Before the upgrade, give what `helm show crds` prints to `{apply} -`."),
    };
    Some(Remedy { words, change: Some(Change::ApplyFirst(Value::clone(&crd.value))) })
}

fn comes_with_release(case: &Case) -> Option<Remedy> {
    let crd = case.run.manifests.objects.iter().find(|crd| crd.defines(&case.finding.object))?;
    case.meets(Obstacle::UnknownKind).then(|| {
        say(format!(
            "Release {} first and this object after it, or make this a post-install and post-upgrade hook.",
            crd.id
        ))
    })
}

/// Helm 3 creates a hook, and Helm 4 applies it to the copy that is there.
fn still_there(case: &Case) -> Option<Remedy> {
    let was_there = case.transition(&case.finding.object)?.before.is_some();
    (was_there && status(case).is_some() && !case.hook()?.is_deleted_first())
        .then(|| say("Add before-hook-creation to its helm.sh/hook-delete-policy."))
}

/// What holds data has a remedy that spares it.
fn delete(case: &Case) -> Option<Remedy> {
    let Finding { kind, object, remedy, .. } = case.finding;
    (*kind == FindingKind::Orphan).then(|| match holds_data(object) {
        true => say(remedy),
        false => say(format!("Once nothing uses it, run `{}`.", kubectl("delete", object))),
    })
}

fn drift(case: &Case) -> Option<Remedy> {
    let (Finding { object, path, observed, wanted, .. }, manifest) = (case.finding, case.manifest()?);
    let is_same =
        path.get(&manifest.value).is_some_and(|new| case.earlier().and_then(|old| path.get(old)) == Some(new));
    let [_, live] = case.transition(object)?.values();
    let is_drift = *observed == Observed::Written && is_same && !case.finding.is_explained() && object.is_custom();
    let command =
        advice::patch(object, live.as_ref(), &[(path.clone(), wanted.clone())]).unwrap_or("`kubectl edit`".to_owned());
    is_drift.then(|| say(format!("Set the field with {command}.")))
}

fn keep(id: &ObjectId) -> Remedy {
    let metadata = json!({"name": id.name, "namespace": id.namespace, "annotations": {POLICY: "keep"}});
    Remedy {
        words: format!("Before the upgrade, run `{} {POLICY}=keep`.", kubectl("annotate", id)),
        change: Some(Change::ApplyFirst(json!({"apiVersion": id.api_version, "kind": id.kind, "metadata": metadata}))),
    }
}

fn status<'a>(case: &'a Case) -> Option<&'a Status> {
    if let Observed::Refusal(refusal) = &case.finding.observed { refusal.status.as_ref() } else { None }
}

/// The CRD in `crds/` that the object is, or is a resource of.
fn crd_in_folder<'a>(case: &'a Case) -> Option<&'a Manifest> {
    let id = &case.finding.object;
    case.run.crds_folder.iter().find(|crd| crd.id == *id || crd.defines(id))
}

/// Whether a resource fails for want of what NEW's `crd` has, and the cluster's lacks.
fn is_outdated(crd: &Manifest, case: &Case) -> bool {
    fn schema<'a>(crd: &'a Value, version: &str) -> Option<&'a Value> {
        crd.list("spec.versions")
            .iter()
            .find(|it| it["name"] == version && it["served"] == true)
            .map(|it| &it["schema"])
    }
    let version = group_version(&case.finding.object.api_version).1;
    let live = case.transition(&crd.id).and_then(|it| Some(it.after.as_ref()?.value()));
    let is_by_schema = match case.finding.observed {
        Observed::Refusal(_) => status(case).is_none_or(|status| status.code != 409),
        Observed::Written | Observed::Unwritten => case.finding.kind != FindingKind::LeftBehind,
        _ => false,
    };
    is_by_schema && live.as_ref().and_then(|live| schema(live, version)) != schema(&crd.value, version)
}
