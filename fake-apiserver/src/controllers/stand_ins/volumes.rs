//! Binding claims to volumes, and making a volume for a claim that finds none.

use crate::codec::Quantity;
use crate::controllers::prelude::*;

const PROVISIONED_BY: &str = "pv.kubernetes.io/provisioned-by";
const PROVISIONER: &str = "fake-apiserver";

pub(in crate::controllers) fn bind(api: &mut Api, claim: &Object) -> Result<(), Status> {
    if claim.is_deleting() || claim.body.text("status.phase") != "Pending" {
        return Ok(());
    }
    let found = api.list(api::VOLUMES, "").find(|volume| suits(volume, claim)).cloned();
    let volume = found.map_or_else(|| provision(api, claim), Ok)?;
    let reference = json!({
        "apiVersion": "v1", "kind": "PersistentVolumeClaim",
        "namespace": claim.namespace(), "name": claim.name(), "uid": uid(claim),
    });
    api.set(&volume, "spec.claimRef", reference)?;
    api.set(&volume, "status.phase", "Bound")?;
    api.edit(claim, None, |body| {
        body.set("spec.volumeName", volume.name()).place("metadata.annotations")["pv.kubernetes.io/bind-completed"] =
            "yes".into();
    })?;
    let spec = &volume.body["spec"];
    api.set(
        claim,
        "status",
        json!({"phase": "Bound", "accessModes": spec["accessModes"], "capacity": spec["capacity"]}),
    )
}

fn suits(volume: &Object, claim: &Object) -> bool {
    let (has, wants) = (&volume.body["spec"], &claim.body["spec"]);
    let holder = &has["claimRef"];
    let is_free = holder.is_null()
        || (holder["namespace"] == claim.namespace()
            && holder["name"] == claim.name()
            && ["", uid(claim)].contains(&holder.text("uid")));
    is_free
        && !volume.is_deleting()
        && ["", volume.name()].contains(&wants.text("volumeName"))
        && has.text("storageClassName") == wants.text("storageClassName")
        && wants.list("accessModes").iter().all(|mode| has.list("accessModes").contains(mode))
        && Quantity::of(has.at("capacity.storage")) >= Quantity::of(wants.at("resources.requests.storage"))
        && (!wants.has("selector") || Selector::of(&wants["selector"]).matches(volume.body.at("metadata.labels")))
}

fn provision(api: &mut Api, claim: &Object) -> Result<Arc<Object>, Status> {
    let wants = &claim.body["spec"];
    if wants["storageClassName"] == "" || wants.has("volumeName") || wants.has("selector") {
        return Err(Status::bad_request("the claim waits for a volume that someone else makes"));
    }
    let name = format!("pvc-{}", uid(claim));
    let mut spec = json!({
        "capacity": {"storage": wants.at("resources.requests.storage")},
        "hostPath": {"path": format!("/var/lib/fake-apiserver/{name}")},
        "persistentVolumeReclaimPolicy": "Delete",
    });
    spec.copy_from(wants, "accessModes").copy_from(wants, "storageClassName").copy_from(wants, "volumeMode");
    api.create(
        api::VOLUMES,
        json!({"metadata": {"name": name, "annotations": {PROVISIONED_BY: PROVISIONER}}, "spec": spec}),
    )
}

/// Keeps a volume's phase true, and deletes one that was made for a claim that has gone.
pub(in crate::controllers) fn reclaim(api: &mut Api, volume: &Object) -> Result<(), Status> {
    let holder = volume.body.at("spec.claimRef");
    let claim = api.get(api::CLAIMS, holder.text("namespace"), holder.text("name"));
    let phase = match holder.text("uid") {
        "" => "Available",
        held if claim.is_some_and(|claim| uid(&claim) == held) => "Bound",
        _ => "Released",
    };
    api.set(volume, "status.phase", phase)?;
    let is_ours = volume.body.at("metadata.annotations")[PROVISIONED_BY] == PROVISIONER;
    if phase == "Released"
        && is_ours
        && volume.body.text("spec.persistentVolumeReclaimPolicy") == "Delete"
        && !volume.is_deleting()
    {
        api.delete(volume)?;
    }
    Ok(())
}
