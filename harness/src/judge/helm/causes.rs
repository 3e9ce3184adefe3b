//! The causes that lie in Helm. The first that holds counts, and it beats the one that the stages found.

use std::path::Path;

use reapply_model::Edit;
use reapply_model::schema::group_version;
use reapply_model::status::{CauseType, Reason, Status};
use serde_json::Value;

use super::Case;
use crate::input::{Manifest, ObjectId};
use crate::judge::evidence::at;
use crate::judge::{Cause, FindingKind, Observed};
use crate::tool::helm::{Obstacle, Release};
use crate::tool::offline::quoted;

/// A cause, and its remedy for a finding that it explains.
type Rule = (Cause, fn(&Case) -> Option<String>);

const fn cause(name: &'static str, why: &'static str) -> Cause {
    Cause::stated(name, why, "")
}

const TAKE_OWNERSHIP: &str = "Upgrade once with `helm upgrade --take-ownership`.";

static RULES: &[Rule] = &[
    (
        cause(
            "release-names-removed-api",
            "Helm builds its patch from the stored release, and that names an API which the cluster no longer serves.",
        ),
        |case| {
            let Release { name, namespace } = &case.run.release;
            matches!(case.obstacle()?, Obstacle::RemovedApi).then(|| format!(
                "Upgrade the chart before the cluster. If it is too late for that, mend the stored release with Helm's \
                 mapkubeapis plugin: `helm mapkubeapis {name} --namespace {namespace}`."
            ))
        },
    ),
    (
        cause(
            "release-too-large",
            "Helm keeps a release, with the chart's files and all that they render, in a Secret of at most 1 MiB.",
        ),
        |case| {
            let is_too_large =
                |it: &Status| it.code == 413 || it.causes().iter().any(|cause| cause.reason == CauseType::TooLong);
            let largest = case.run.manifests.objects.iter().max_by_key(|it| it.value.to_string().len())?;
            (*case.obstacle()? == Obstacle::NotStored && status(case).is_none_or(is_too_large)).then(|| format!(
                "Move large objects into a subchart, whose files are not stored, or into a release of their own; the \
                 largest is {} ({}). List what no template reads in .helmignore.",
                largest.id, largest.node.at.file
            ))
        },
    ),
    (cause("release-not-stored", "Helm cannot write the Secret in which it keeps the release."), |case| {
        let remedy = "Keep the release in a namespace that lasts, and that takes one more Secret.";
        (*case.obstacle()? == Obstacle::NotStored).then(|| remedy.to_owned())
    }),
    (
        cause("release-pending", "The release's last install or upgrade never ended, and Helm starts no other."),
        |case| {
            let Release { name, namespace } = &case.run.release;
            (*case.obstacle()? == Obstacle::Pending)
                .then(|| format!("If none is running, run `helm rollback {name} --namespace {namespace}` first."))
        },
    ),
    (
        cause("chart-stops", "Helm gives up on the chart as it renders it against this cluster, before any write."),
        |case| {
            let remedy = "Do as Helm's message says. Give what the chart looks up in the cluster with --live.";
            (*case.obstacle()? == Obstacle::Template).then(|| remedy.to_owned())
        },
    ),
    (
        cause(
            "hook-becomes-object",
            "OLD made this object as a hook, which is no part of a release, so Helm takes it for a stranger's.",
        ),
        |case| (*case.obstacle()? == Obstacle::NotOwned && case.was_hook()).then(|| TAKE_OWNERSHIP.to_owned()),
    ),
    (
        cause(
            "crd-leaves-crds",
            "OLD had this CRD in crds/, which is no part of a release, so Helm takes it for a stranger's.",
        ),
        |case| {
            (*case.obstacle()? == Obstacle::NotOwned && case.past?.is_in_crds_folder).then(|| TAKE_OWNERSHIP.to_owned())
        },
    ),
    (
        cause("another-release", "The object belongs to another release, and Helm does not take it from there."),
        |case| {
            let owner = Release::of(case.transition(&case.finding.object)?.before.as_ref()?)?;
            (*case.obstacle()? == Obstacle::NotOwned && owner != case.run.release).then(|| {
                format!(
                    "Give the object another name. To move it, drop it from the release {} with the annotation \
             helm.sh/resource-policy=keep on it, and then pass --take-ownership.",
                    owner.name
                )
            })
        },
    ),
    (cause("not-adopted", "Helm does not take over an object that this release did not install."), |case| {
        (*case.obstacle()? == Obstacle::NotOwned).then(|| TAKE_OWNERSHIP.to_owned())
    }),
    (
        cause(
            "object-becomes-hook",
            "The object is a hook in NEW. A hook is no part of a release, so Helm deletes it as dropped.",
        ),
        |case| {
            let id = &case.finding.object;
            (case.is_gone() && case.was_in_release(id)).then_some(match case.hook()?.runs_on_upgrade() {
                true => "Give the hook the annotation `helm.sh/resource-policy: keep`, or another name.".to_owned(),
                false => keep(id),
            })
        },
    ),
    (
        cause(
            "crd-moves-to-crds",
            "The CRD moved from the templates to crds/, which is no part of a release, so Helm deletes it with all its resources.",
        ),
        |case| {
            let crd = &crd_in_folder(case)?.id;
            let is_deleted =
                case.transition(crd)?.after.as_ref().is_none_or(|live| live.has("metadata.deletionTimestamp"));
            (is_deleted && case.was_in_release(crd)).then(|| keep(crd))
        },
    ),
    (
        cause(
            "crds-folder",
            "Helm reads crds/ only when it installs a chart. An upgrade adds no CRD from there, and changes none.",
        ),
        |case| {
            let crd = crd_in_folder(case).filter(|crd| crd.id == case.finding.object || is_outdated(crd, case))?;
            let file = Path::new(&*crd.node.at.file);
            Some(match file.iter().any(|part| part == "crds") {
            true => format!("Before the upgrade, run `kubectl apply --server-side --force-conflicts -f {}`.", quoted(file)),
            false => "Before the upgrade, give what `helm show crds` prints to `kubectl apply --server-side --force-conflicts -f -`.".to_owned(),
        })
        },
    ),
    (
        cause(
            "kind-comes-with-release",
            "Helm looks up every kind before it writes anything, so a template's CRD comes too late.",
        ),
        |case| {
            let crd = case.run.manifests.objects.iter().find(|crd| crd.defines(&case.finding.object))?;
            (*case.obstacle()? == Obstacle::UnknownKind).then(|| format!(
            "Release {} first and this object after it, or make this object a post-install and post-upgrade hook.",
            crd.id
        ))
        },
    ),
    (
        cause(
            "kind-not-served",
            "The cluster does not serve this kind in this version, and Helm then applies nothing.",
        ),
        |case| (*case.obstacle()? == Obstacle::UnknownKind).then(|| "Install or upgrade its CRD first.".to_owned()),
    ),
    (
        cause(
            "hook-is-still-there",
            "Helm creates a hook and never patches it, and this one's delete policy leaves the last copy.",
        ),
        |case| {
            let remedy = "Add before-hook-creation to its helm.sh/hook-delete-policy.";
            (case.hook().is_some() && status(case)?.reason == Reason::AlreadyExists).then(|| remedy.to_owned())
        },
    ),
    (
        cause("rendered-anew", "The template gives another value each time, as randAlphaNum, genCA and now do."),
        |case| {
            let remedy = "Keep the cluster's value with `lookup`, or set it in the values.";
            (case.is_of_second_apply() && case.renders().is_some()).then(|| remedy.to_owned())
        },
    ),
    (
        cause("outside-the-release", "Helm never deletes a hook that a chart drops, or a CRD that came from crds/."),
        |case| {
            let is_outside = case.was_hook() || case.past?.is_in_crds_folder;
            (case.finding.kind == FindingKind::Orphan && is_outside)
                .then(|| "Delete it by hand, once nothing uses it.".to_owned())
        },
    ),
    (cause("kept-by-policy", "It has the annotation helm.sh/resource-policy: keep."), |case| {
        let is_kept = case.earlier()?["metadata"]["annotations"]["helm.sh/resource-policy"] == "keep";
        (case.finding.kind == FindingKind::Orphan && is_kept)
            .then(|| "Delete it by hand, once nothing uses it.".to_owned())
    }),
    (
        cause(
            "drift-is-kept",
            "Helm 3 patches a custom resource with what changed between the two charts, and does not look at the cluster.",
        ),
        |case| {
            let (path, manifest) = (&case.finding.path, case.manifest()?);
            let is_same =
                at(path, &manifest.value).is_some_and(|new| case.earlier().and_then(|old| at(path, old)) == Some(new));
            let is_drift = case.finding.observed == Observed::Written && is_same && !case.finding.is_explained();
            (is_drift && crate::tool::helm::is_custom(&manifest.id))
                .then(|| "Set the field with `kubectl patch`.".to_owned())
        },
    ),
];

pub(super) fn of(case: &Case) -> Option<(&'static Cause, String)> {
    let is_of_the_stages = !matches!(case.finding.observed, Observed::Stated { .. });
    RULES.iter().filter(|_| is_of_the_stages).find_map(|(cause, remedy)| Some((cause, remedy(case)?)))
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
    let live = case.transition(&crd.id).and_then(|it| it.after.as_ref());
    let is_by_schema = match case.finding.observed {
        Observed::Refusal(_) => status(case).is_none_or(|status| status.code != 409),
        Observed::Written | Observed::Unwritten => case.finding.kind != FindingKind::LeftBehind,
        _ => false,
    };
    is_by_schema && live.and_then(|live| schema(live, version)) != schema(&crd.value, version)
}

fn keep(id: &ObjectId) -> String {
    let namespace = id.namespace.as_ref().map(|name| format!(" --namespace {name}")).unwrap_or_default();
    format!("Before the upgrade, run `kubectl annotate {id}{namespace} helm.sh/resource-policy=keep`.")
}
