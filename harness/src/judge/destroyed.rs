//! `destroyed`: the upgrade deletes something that holds data.

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::value::Value;

use super::excuses::{Excuse, excuse};
use super::{Cause, Finding, FindingKind, History, Verdict};
use crate::assert::Path;
use crate::client::{ApiError, Client};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::output::listed;

const PRUNED: Cause = Cause::stated(
    "data-is-pruned",
    "NEW no longer has it, and the tool deletes what NEW drops.",
    "Keep it in NEW, under the same name.",
);
const MADE_ANEW: Cause = Cause::stated(
    "data-is-made-anew",
    "The tool deletes it and makes an empty one in its place, as it does for a hook or when told to force a change.",
    "Take the hook, force or replace setting off it, and keep the old value of any field that cannot change.",
);
const GOES_ALONG: Cause = Cause::stated(
    "data-goes-with-its-namespace",
    "Its Namespace is deleted, and takes it along.",
    "Keep the Namespace in NEW.",
);
const FOLLOWS: Excuse = excuse("destroyed", "It follows from a deletion that is a finding of its own.");
/// How many objects a finding names.
const NAMED: usize = 4;

/// What the cluster holds before an upgrade.
pub(super) struct Holdings<'a> {
    written: Vec<&'a Manifest>,
    /// Those that hold data, each with its uid.
    holders: Vec<(&'a Manifest, String)>,
}

impl<'a> Holdings<'a> {
    pub fn of(history: &'a History, client: &Client) -> Result<Self, ApiError> {
        let written: Vec<_> = history.all().filter_map(|(_, past)| past.written.last()).collect();
        let mut holders = Vec::new();
        for manifest in written.iter().filter(|it| holds_data(&it.id) || takes_its_claims(&it.value)) {
            holders.extend(staying(client, &manifest.id)?.map(|uid| (*manifest, uid)));
        }
        Ok(Self { written, holders })
    }

    /// Adds what the upgrade to `new` has destroyed, and sees to it that no remedy destroys more.
    pub fn judge(
        &self,
        new: &Manifests,
        [earlier, client]: [&Client; 2],
        verdict: &mut Verdict,
    ) -> Result<(), ApiError> {
        let mut gone = Vec::new();
        for holder @ (manifest, uid) in &self.holders {
            let now = staying(client, &manifest.id)?;
            // The kind may be served at another version by now.
            let is_served = client.endpoint(&manifest.id).is_ok();
            if is_served && now.as_ref() != Some(uid) {
                gone.push(holder);
            }
        }
        let is_within = |id: &ObjectId| gone.iter().any(|(outer, _)| contains(outer, id));
        let is_gone = |id: &ObjectId| gone.iter().any(|(other, _)| is_same(&other.id, id));
        verdict.excuse(FOLLOWS, |it| it.kind != FindingKind::Invalid && (is_gone(&it.object) || is_within(&it.object)));
        for finding in &mut verdict.findings {
            self.spare(finding, new);
        }
        for (manifest, _) in self.holders.iter().filter(|(it, _)| is_within(&it.id) || is_gone(&it.id)) {
            let successor = new.objects.iter().find(|it| is_same(&it.id, &manifest.id));
            let (cause, shown) = match (is_within(&manifest.id), is_gone(&manifest.id), successor) {
                (true, _, Some(kept)) => (&GOES_ALONG, kept),
                (_, false, _) => (&GOES_ALONG, *manifest),
                (_, true, Some(kept)) => (&MADE_ANEW, kept),
                (_, true, None) => (&PRUNED, *manifest),
            };
            let words = ["it stays", &self.loss(manifest)];
            let mut finding = Finding::stated(FindingKind::Destroyed, cause, (shown, Path::default()), words);
            let users = users(manifest, new.objects.iter());
            if *cause == PRUNED && !users.is_empty() {
                finding.why += &format!(" NEW still needs it, for {}.", listed(&users, NAMED));
            }
            if *cause == PRUNED
                && let Some(mark) = earlier.live(&manifest.id)?.as_ref().and_then(keeping_mark)
            {
                finding.remedy +=
                    &format!(" To let go of it and keep its data, roll out the annotation `{mark}` on it first.");
            }
            verdict.findings.push(finding);
        }
        Ok(())
    }

    fn loss(&self, holder: &Manifest) -> String {
        let mut inside = self.written.clone();
        inside.retain(|it| contains(holder, &it.id));
        inside.sort_by_key(|it| !holds_data(&it.id) && it.id.kind != "StatefulSet");
        let inside: Vec<_> = inside.iter().map(|it| &it.id).collect();
        let with = match holder.id.kind.as_str() {
            _ if !inside.is_empty() => listed(&inside, NAMED),
            "Namespace" => "all that is in it".to_owned(),
            "CustomResourceDefinition" => format!("every {}", holder.value.text("spec.names.kind")),
            "StatefulSet" => {
                "its claims, since its persistentVolumeClaimRetentionPolicy says whenDeleted: Delete".to_owned()
            }
            "PersistentVolume" if holder.value.text("spec.persistentVolumeReclaimPolicy") != "Delete" => {
                "the cluster's way to its data".to_owned()
            }
            "PersistentVolume" => "its data".to_owned(),
            _ => "its data, unless its volume's reclaim policy is Retain".to_owned(),
        };
        format!("it is deleted, with {with}")
    }

    fn spare(&self, finding: &mut Finding, new: &Manifests) {
        let Some((holder, _)) =
            self.holders.iter().find(|(it, _)| holds_data(&it.id) && is_same(&it.id, &finding.object))
        else {
            return;
        };
        if finding.kind == FindingKind::Orphan {
            let users = users(holder, new.objects.iter().chain(self.written.iter().copied()));
            finding.remedy = match users.as_slice() {
                [] => "It may hold data. Leave it until you are sure that nobody needs that.".to_owned(),
                users => format!("Leave it, or put it back into NEW: it is still in use, by {}.", listed(users, NAMED)),
            };
        } else if ["delete", "recreate"].iter().any(|word| finding.remedy.to_lowercase().contains(word)) {
            "Keep the old value, since the object holds data. For another value, add an object under a new name and move the data over."
                .clone_into(&mut finding.remedy);
        }
    }
}

pub(super) fn holds_data(id: &ObjectId) -> bool {
    id.is_namespace() || id.is_crd() || id.group().is_empty() && id.kind.starts_with("PersistentVolume")
}

fn takes_its_claims(object: &Value) -> bool {
    object.text("spec.persistentVolumeClaimRetentionPolicy.whenDeleted") == "Delete"
        && !object.list("spec.volumeClaimTemplates").is_empty()
}

/// The uid of an object that is there, and is not being deleted.
fn staying(client: &Client, id: &ObjectId) -> Result<Option<String>, ApiError> {
    Ok(client.seen(id)?.filter(|live| live.marks().deletion_timestamp.is_none()).map(|live| live.marks().uid.clone()))
}

fn is_same(one: &ObjectId, other: &ObjectId) -> bool {
    one.name == other.name && super::Identity::of_placed(one) == super::Identity::of_placed(other)
}

/// Whether deleting `outer` deletes `inner`.
fn contains(outer: &Manifest, inner: &ObjectId) -> bool {
    outer.defines(inner) || outer.id.is_namespace() && inner.namespace.as_ref() == Some(&outer.id.name)
}

/// Those of `objects` that live in `holder`, or mount it.
fn users<'a>(holder: &Manifest, objects: impl Iterator<Item = &'a Manifest>) -> Vec<&'a ObjectId> {
    fn names(value: &Value, key: &str, name: &str) -> bool {
        value[key] == name || value.children().any(|inner| names(inner, key, name))
    }
    let Manifest { id, .. } = holder;
    let uses = |it: &&Manifest| match id.kind.as_str() {
        "PersistentVolumeClaim" => it.id.namespace == id.namespace && names(&it.value, "claimName", &id.name),
        "PersistentVolume" => it.value.text("spec.volumeName") == id.name,
        _ => contains(holder, &it.id),
    };
    objects.filter(uses).map(|it| &it.id).sorted().dedup().collect()
}

/// The annotation that stops the tool which manages `live` from pruning it.
fn keeping_mark(live: &Value) -> Option<&'static str> {
    [
        ("annotations", "meta.helm.sh/release-name", "helm.sh/resource-policy: keep"),
        ("labels", "kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/prune: disabled"),
        ("annotations", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-options: Prune=false,Delete=false"),
    ]
    .into_iter()
    .find_map(|(map, key, mark)| live["metadata"][map].get(key).map(|_| mark))
}
