//! How OLD comes to be on the server: installed from manifests, or put back from a dump.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use reapply_model::Edit;
use reapply_model::crd::Definition;
use reapply_model::schema::{Feature, Type};
use reapply_model::value::{Key, Map, Value, json};

use super::input::{identities, identity};
use crate::client::{Client, Patch};
use crate::input::{Manifest, Manifests};
use crate::judge::fresh::rank;
use crate::judge::restore::{finishing_writes, make_creatable};
use crate::judge::{Identity, Move, PREREQUISITES, defines_any, dump};
use crate::tool::Tool;

/// What installed OLD's manifests.
pub(crate) enum Installer {
    SameTool,
    Create,
    Other(Arc<dyn Tool>),
}

const CONTROLLERS: &str = "kube-controller-manager";

/// What is on every server from the start, and the moves before the upgrade. `fresh` is a client of an untouched server.
///
/// What `live` has of OLD's or NEW's objects takes the place of OLD's. The rest of it is only there.
pub(super) fn history(
    fresh: &Client,
    [mut given, mut old, mut live]: [Vec<Manifest>; 3],
    new: &Manifests,
    installer: &Installer,
) -> (Manifests, Vec<Move>) {
    let has = |objects: &BTreeSet<Identity>, object: &Manifest| objects.contains(&identity(object));
    let is_initial = |object: &Manifest| fresh.live(&object.id).is_ok_and(|live| live.is_some());
    let (in_new, in_live) = (identities(&new.objects), identities(&live));
    old.retain(|it| !dump::is_live(&it.value) || !has(&in_live, it));
    live.extend(old.extract_if(.., |it| dump::is_live(&it.value) && !has(&in_new, it) && is_incidental(it)));
    let in_old = identities(&old);
    let is_ours = |it: &Manifest| has(&in_old, it) || has(&in_new, it);
    live.retain(|it| is_ours(it) || !is_of_a_controller(it));

    // Custom resources need a CRD. Where NEW alone brings it, the cluster had that of --crds, or else NEW's own.
    let is_needed = defines_any(old.iter().chain(&live));
    let in_live = identities(&live);
    let missing = new.objects.iter().filter(|crd| is_needed(crd) && !has(&in_old, crd) && !has(&in_live, crd));
    let earlier = |crd: &Manifest| given.iter().find(|it| identity(it) == identity(crd)).unwrap_or(crd).clone();
    let mut dumped: Vec<_> = missing.map(earlier).collect();
    given.retain(|it| !is_ours(it) && !has(&in_live, it));

    let (of_old, mut written): (Vec<_>, Vec<_>) = old.into_iter().partition(|it| dump::is_live(&it.value));
    // A dumped custom resource may have a CRD that is a plain manifest.
    let is_needed = defines_any(of_old.iter());
    dumped.extend(written.extract_if(.., |crd| is_needed(crd)));
    dumped.extend(of_old.into_iter().filter(|it| !is_initial(it) || it.id.is_namespace()));
    written.retain(|it| !is_initial(it) || !matches!(installer, Installer::Create));
    written.sort_by_key(|it| rank(&it.id));

    let crds = [&given, &written, &dumped, &live].into_iter().flatten().filter(|it| it.id.is_crd());
    let in_written = identities(&written);
    let is_unowned = |it: &&Manifest| dump::is_live(&it.value) && it.value.list("metadata.managedFields").is_empty();
    let is_needed = defines_any(dumped.iter().chain(&live).filter(is_unowned));
    let restorer = Restorer { fresh, new, types: custom_types(crds.filter(|crd| is_needed(crd)), fresh) };
    let (own, others): (Vec<_>, Vec<_>) = live.into_iter().partition(is_ours);
    let (twins, own): (Vec<_>, Vec<_>) = own.into_iter().partition(|it| has(&in_written, it));
    dumped.extend(own);

    // A quota with no status is given one, and then counts OLD as it comes.
    let is_early = |it: &Manifest| rank(&it.id) < 2 || it.id.kind == "ResourceQuota" && !it.value.has("status.hard");
    let (early, late): (Vec<_>, Vec<_>) = others.into_iter().partition(is_early);
    let (policies, dumped): (Vec<_>, Vec<_>) = dumped.into_iter().partition(|it| rank(&it.id) > 2);
    let mut moves = restorer.put(early, Move::Hold);
    moves.extend(restorer.put(dumped, Move::Create));
    let time: Vec<_> = written.iter().flat_map(time_passes).collect();
    if !written.is_empty() {
        let written = Manifests::of(written).beside(new);
        moves.push(match installer {
            Installer::SameTool => Move::Apply(written),
            Installer::Create => Move::Create(written),
            Installer::Other(tool) => Move::ApplyBy(tool.clone(), written),
        });
    }
    moves.extend(time);
    // A dump is the whole object, and a manifest what someone else has added to it.
    let (twins, edits): (Vec<_>, Vec<_>) = twins.into_iter().partition(|it| dump::is_live(&it.value));
    for Manifest { id, mut value, .. } in edits {
        value.remove_at("status");
        moves.push(Move::Write(id, Patch::merge("live", value)));
    }
    let replaced = twins.iter().filter(|it| rank(&it.id) > 0).chain(late.iter().filter(|it| is_helms(it)));
    moves.extend(replaced.map(|it| Move::Delete(it.id.clone())));
    moves.extend(restorer.put(twins, Move::Create));
    moves.extend(restorer.put(late, Move::Hold));
    moves.extend(restorer.put(policies, Move::Create));
    (Manifests::of(given), moves)
}

/// Whether a dump has it though the user did not install it, as `kubectl get all` has Pods.
fn is_incidental(manifest @ Manifest { id, value, .. }: &Manifest) -> bool {
    dump::has_controller(value)
        || dump::has_no_installer(value) && !id.is_namespace() && !PREREQUISITES.contains(&id.kind.as_str())
        || is_helms(manifest)
        || [("ConfigMap", "kube-root-ca.crt"), ("ServiceAccount", "default")].contains(&(&id.kind, &id.name))
}

/// Whether it is one that follows from a workload or a Service, and that no upgrade depends on.
fn is_of_a_controller(Manifest { id, value, .. }: &Manifest) -> bool {
    ["Pod", "ReplicaSet", "ControllerRevision", "EndpointSlice", "Job"].contains(&id.kind.as_str())
        && dump::has_controller(value)
        || id.kind == "Event"
}

fn is_helms(manifest: &Manifest) -> bool {
    manifest.value["type"] == "helm.sh/release.v1"
}

/// What a cluster does to an object in the time between two releases, as far as an upgrade depends on it.
fn time_passes(Manifest { id, value, .. }: &Manifest) -> Vec<Move> {
    let write = |body| Move::Write(id.clone(), Patch::merge(CONTROLLERS, body));
    match (id.group(), id.kind.as_str()) {
        ("", "PersistentVolumeClaim") => {
            let volume = value.text("spec.volumeName").is_empty().then(|| json!({"spec": {"volumeName": "pvc-bound"}}));
            let status = json!({"status": {"phase": "Bound", "capacity": value.at("spec.resources.requests")}});
            volume.into_iter().chain([status]).map(write).collect()
        }
        ("batch", "Job") if value.has("spec.ttlSecondsAfterFinished") && !value.flag("spec.suspend") => {
            vec![Move::Delete(id.clone())]
        }
        _ => Vec::new(),
    }
}

/// By API version and kind.
fn custom_types<'a>(crds: impl Iterator<Item = &'a Manifest>, fresh: &Client) -> HashMap<[String; 2], Type> {
    let versions = crds.flat_map(|crd| Definition::compile(&crd.value, fresh.profile).versions);
    versions
        .map(|it| ([it.typed.resource.api_version(), it.typed.resource.kind.clone()], it.typed.ty.clone()))
        .collect()
}

struct Restorer<'a> {
    fresh: &'a Client,
    new: &'a Manifests,
    /// Of the dumped custom resources that do not say who owns their fields.
    types: HashMap<[String; 2], Type>,
}

impl Restorer<'_> {
    /// The moves that put `objects` on the server, each dump as it was.
    fn put(&self, mut objects: Vec<Manifest>, create: fn(Manifests) -> Move) -> Vec<Move> {
        let mut writes = Vec::new();
        objects.sort_by_key(|it| rank(&it.id));
        for object in &mut objects {
            let is_dump = dump::is_live(&object.value);
            if is_dump {
                make_creatable(&object.id, &mut object.value);
            }
            if object.id.kind == "ResourceQuota" {
                self.put_in_force(object);
            }
            let owners = is_dump.then(|| self.owners(object)).flatten();
            if is_dump || object.id.kind == "ResourceQuota" {
                let patches = finishing_writes(&object.id, &object.value, owners);
                writes.extend(patches.into_iter().map(|patch| Move::Write(object.id.clone(), patch)));
            }
        }
        (!objects.is_empty()).then(|| create(Manifests::of(objects))).into_iter().chain(writes).collect()
    }

    /// Admission goes by a quota's status, which a controller keeps in step with its spec.
    fn put_in_force(&self, quota: &mut Manifest) {
        let next = self.new.objects.iter().find(|it| identity(it) == identity(quota)).unwrap_or(quota);
        let hard = next.value.at("spec.hard").clone();
        let used = |name: &Key| (name.clone(), quota.value["status"]["used"].get(name).cloned().unwrap_or("0".into()));
        let used: Map = hard.as_object().into_iter().flat_map(Map::keys).map(used).collect();
        quota.value["status"] = json!({"hard": hard, "used": used});
    }

    fn owners(&self, object @ Manifest { id, value, .. }: &Manifest) -> Option<Value> {
        let (known, profile) = (value.list("metadata.managedFields"), self.fresh.profile);
        if !known.is_empty() {
            return Some(known.into());
        }
        let custom = || self.types.get(&[id.api_version.clone(), id.kind.clone()]).cloned();
        let ty = profile.type_of(&id.api_version, &id.kind).or_else(custom)?;
        profile.release().has(Feature::ManagedFields).then(|| dump::likely_owners(object, &ty, self.fresh))
    }
}
