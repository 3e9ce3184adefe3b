//! How OLD comes to be on the server: installed from manifests, or put back from a dump.

use std::collections::BTreeSet;
use std::sync::Arc;

use reapply_model::crd::Definition;
use reapply_model::facts::GENERATED_LABELS;
use reapply_model::schema::{Feature, group_version};
use serde_json::{Value, json};

use super::input::identities;
use crate::client::{Client, PatchType};
use crate::input::{Manifest, Manifests};
use crate::judge::{Identity, Move, PREREQUISITES, Write, dump};
use crate::tool::Tool;

/// What installed OLD's manifests.
pub(crate) enum Installer {
    SameTool,
    Create,
    Other(Arc<dyn Tool>),
}

/// What a server will not be told.
const ASSIGNED: [&str; 4] = ["resourceVersion", "selfLink", "deletionTimestamp", "deletionGracePeriodSeconds"];

/// What is on every server from the start, and the moves before the upgrade.
/// `fresh` is a client of an untouched server.
pub(super) fn history(
    fresh: &Client,
    mut given: Vec<Manifest>,
    mut old: Vec<Manifest>,
    new: &Manifests,
    installer: &Installer,
) -> (Manifests, Vec<Move>) {
    let is_initial = |object: &Manifest| fresh.live(&object.id).is_ok_and(|live| live.is_some());
    let identity = |object: &Manifest| Identity::of_placed(&object.id);
    let has = |objects: &BTreeSet<Identity>, object: &Manifest| objects.contains(&identity(object));
    let in_new = identities(&new.objects);
    old.retain(|object| !dump::is_live(&object.value) || has(&in_new, object) || !is_incidental(object));
    let in_old = identities(&old);
    // OLD's custom resources need a CRD. Where NEW alone brings it, the cluster had that of --crds, or else NEW's own.
    let is_missing = |crd: &&Manifest| !has(&in_old, crd) && old.iter().any(|object| crd.defines(&object.id));
    let earlier = |crd: &Manifest| given.iter().find(|it| identity(it) == identity(crd)).unwrap_or(crd).clone();
    let crds: Vec<_> = new.objects.iter().filter(is_missing).map(earlier).collect();
    given.retain(|object| !has(&in_old, object) && !has(&in_new, object));

    let (mut dumped, mut written): (Vec<_>, Vec<_>) = old.into_iter().partition(|object| dump::is_live(&object.value));
    // A dumped custom resource may have a CRD that is a plain manifest.
    let needed = written.extract_if(.., |crd| dumped.iter().any(|object| crd.defines(&object.id)));
    let crds: Vec<_> = crds.into_iter().chain(needed).collect();
    dumped.retain(|object| !is_initial(object));
    dumped.iter_mut().for_each(make_creatable);
    let definitions: Vec<_> = [&given, &crds, &dumped].into_iter().flatten().filter(|it| it.id.is_crd()).collect();
    let writes: Vec<_> = dumped.iter().flat_map(|it| finishing_writes(it, owners(it, &definitions, fresh))).collect();
    written.retain(|object| !is_initial(object) || !matches!(installer, Installer::Create));

    let some = |objects: Vec<Manifest>| (!objects.is_empty()).then(|| Manifests::of(objects).beside(new));
    let install = |manifests| match installer {
        Installer::SameTool => Move::Apply(manifests),
        Installer::Create => Move::Create(manifests),
        Installer::Other(tool) => Move::ApplyBy(tool.clone(), manifests),
    };
    let moves =
        [crds, dumped].into_iter().filter_map(some).map(Move::Create).chain(writes.into_iter().map(Move::Write));
    (Manifests::of(given), moves.chain(some(written).map(install)).collect())
}

/// Whether a dump has it though nobody installed it, as `kubectl get all` has Pods.
fn is_incidental(Manifest { id, value, .. }: &Manifest) -> bool {
    let mut owners = value["metadata"]["ownerReferences"].as_array().into_iter().flatten();
    owners.any(|owner| owner["controller"] == true)
        || dump::has_no_installer(value) && !id.is_namespace() && !PREREQUISITES.contains(&id.kind.as_str())
        || value["type"] == "helm.sh/release.v1"
        || [("ConfigMap", "kube-root-ca.crt"), ("ServiceAccount", "default")].contains(&(&id.kind, &id.name))
}

fn make_creatable(Manifest { id, value, .. }: &mut Manifest) {
    if let Some(metadata) = value["metadata"].as_object_mut() {
        metadata.retain(|key, _| !ASSIGNED.contains(&key.as_str()));
    }
    // A Job's selector is made from its uid, which is another on each server.
    if id.kind == "Job" && id.group() == "batch" && value["spec"]["manualSelector"] != true {
        value.get_mut("spec").and_then(Value::as_object_mut).map(|spec| spec.remove("selector"));
        for labels in ["/metadata/labels", "/spec/template/metadata/labels"] {
            let labels = value.pointer_mut(labels).and_then(Value::as_object_mut);
            labels.into_iter().for_each(|labels| labels.retain(|key, _| !GENERATED_LABELS.contains(&key.as_str())));
        }
    }
}

fn owners(object: &Manifest, crds: &[&Manifest], fresh: &Client) -> Option<Value> {
    let (Manifest { id, value, .. }, profile) = (object, fresh.profile);
    if let Some(known) = value["metadata"]["managedFields"].as_array().filter(|entries| !entries.is_empty()) {
        return Some(known.clone().into());
    }
    let custom = || {
        let definition = Definition::compile(&crds.iter().find(|crd| crd.defines(id))?.value, profile);
        Some(definition.version(group_version(&id.api_version).1)?.typed.ty.clone())
    };
    let ty = profile
        .type_of(&id.api_version, &id.kind)
        .or_else(custom)
        .filter(|_| profile.release().has(Feature::ManagedFields))?;
    Some(dump::likely_owners(object, &ty, fresh))
}

/// A create resets the status, and gives every field to its own manager. These put back what an upgrade depends on.
fn finishing_writes(Manifest { id, value, .. }: &Manifest, owners: Option<Value>) -> Vec<Write> {
    let write = |body: Value, subresource: Option<&str>| Write {
        object: id.clone(),
        manager: "kubectl-create".to_owned(),
        format: PatchType::Merge,
        body,
        subresource: subresource.map(str::to_owned),
    };
    let kept: &[&str] = match id.kind.as_str() {
        "PersistentVolumeClaim" => &["phase", "capacity"],
        "CustomResourceDefinition" => &["storedVersions"],
        _ => &[],
    };
    let status: serde_json::Map<_, _> =
        kept.iter().filter_map(|key| Some(((*key).to_owned(), value["status"].get(key)?.clone()))).collect();
    let status = (!status.is_empty()).then(|| write(json!({"status": status}), Some("status")));
    status.into_iter().chain(owners.map(|owners| write(json!({"metadata": {"managedFields": owners}}), None))).collect()
}
