//! What a cluster must have before Helm can begin. Helm refuses a whole release for one kind that it does not find.

use reapply_model::Edit;
use reapply_model::schema::group_version;
use reapply_model::value::json;

use super::{Release, Rendered};
use crate::client::{ApiError, Client};
use crate::input::{Manifest, ObjectId};

/// Marks a CRD that stands in for the cluster's own. The server asks for it of groups under `k8s.io`.
const APPROVAL: [&str; 2] = ["api-approved.kubernetes.io", "unapproved, a stand-in"];

/// The release's namespace. Where the chart has it too, it belongs to the release.
pub(super) fn namespace(release: &Release, chart: &Rendered, client: &Client) -> Result<(), ApiError> {
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": release.namespace}});
    if client.live(&ObjectId::of(&namespace))?.is_some() {
        return Ok(());
    }
    match chart.in_release().find(|it| it.id.is_namespace() && it.id.name == release.namespace) {
        Some(own) => adopt(own, release, client),
        None => client.create("/api/v1/namespaces", &[], &namespace).map(drop),
    }
}

/// The CRDs among the templates that the chart's own resources wait for.
pub(super) fn crds(release: &Release, chart: &Rendered, client: &Client) -> Result<(), ApiError> {
    for crd in chart.in_release().filter(|it| it.id.is_crd()) {
        let is_awaited = chart.objects.iter().any(|it| crd.defines(&it.id) && client.endpoint(&it.id).is_err());
        if is_awaited && client.live(&crd.id)?.is_none_or(|live| release.owns(&live)) {
            adopt(crd, release, client)?;
        }
    }
    Ok(())
}

/// Writes an object as Helm 4 does. Helm 3 does not mind who wrote it.
fn adopt(object: &Manifest, release: &Release, client: &Client) -> Result<(), ApiError> {
    let mut marked = client.endpoint(&object.id)?.scoped(&object.value);
    release.mark(&mut marked);
    client.force("helm", &marked)
}

/// Has the server take any resource of this kind, whose CRD is not known. Gives whether it now does.
pub(crate) fn stand_in(id: &ObjectId, client: &Client) -> Result<bool, ApiError> {
    let ((group, version), plural) = (group_version(&id.api_version), format!("{}s", id.kind.to_lowercase()));
    let mut crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}"), "annotations": {(APPROVAL[0]): APPROVAL[1]}},
        "spec": {
            "group": group,
            "scope": if id.kind.starts_with("Cluster") { "Cluster" } else { "Namespaced" },
            "names": {"kind": id.kind, "plural": plural},
        },
    });
    let live = client.live(&ObjectId::of(&crd))?.unwrap_or_default();
    if !live.is_null() && live["metadata"]["annotations"][APPROVAL[0]] != APPROVAL[1] {
        return Ok(false);
    }
    let mut versions = live.list("spec.versions").to_vec();
    if versions.iter().all(|known| known["name"] != version) {
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        versions.push(json!({"name": version, "served": true, "storage": versions.is_empty(), "schema": schema}));
        crd["spec"]["versions"] = versions.into();
        client.force("reapply", &crd)?;
    }
    Ok(true)
}
