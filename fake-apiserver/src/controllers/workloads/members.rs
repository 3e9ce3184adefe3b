//! The objects that a workload controls.

use crate::controllers::api::Resource;
use crate::controllers::index::{controller, owners};
use crate::controllers::prelude::*;

/// What `owner` controls of `resource`, by name, once it has adopted what its selector matches and let go of the rest.
pub(super) fn claim(api: &mut Api, owner: &Object, resource: Resource) -> Result<Vec<Arc<Object>>, Status> {
    let (Some(collection_id), index, namespace) = (api.collection_id(resource), api.index, owner.namespace()) else {
        return Ok(Vec::new());
    };
    let selector = match owner.body.at("spec.selector") {
        labels if owner.body["kind"] == "ReplicationController" => Selector::of(&json!({"matchLabels": labels})),
        selector => Selector::of(selector),
    };
    let dependents =
        index.dependents(owner).filter(|id| id.collection_id == collection_id && id.namespace == namespace);
    let mut members = Vec::new();
    for id in dependents.chain(index.strays(collection_id, namespace)) {
        let Some(object) = api.get(resource, namespace, &id.name) else { continue };
        let is_ours = controller(&object).map(|reference| reference["uid"] == uid(owner));
        let is_not_owner = |reference: &Value| reference["uid"] != uid(owner);
        match (is_ours, selector.matches(object.body.at("metadata.labels"))) {
            (Some(true), true) => members.push(object),
            _ if owner.is_deleting() => {}
            (Some(true), false) => api.retain(&object, "metadata.ownerReferences", is_not_owner)?,
            (None, true) if !object.is_deleting() => {
                let others = owners(&object).iter().filter(|each| is_not_owner(each)).cloned();
                let all: Vec<_> = others.chain([reference_to(owner)]).collect();
                members.push(api.edit(&object, None, |body| _ = body.set("metadata.ownerReferences", all))?);
            }
            _ => {}
        }
    }
    members.sort_by_cached_key(|member| member.name().to_owned());
    members.dedup_by(|left, right| left.name() == right.name());
    Ok(members)
}

pub(super) fn reference_to(owner: &Object) -> Value {
    json!({
        "apiVersion": owner.body["apiVersion"], "kind": owner.body["kind"], "name": owner.name(), "uid": uid(owner),
        "controller": true, "blockOwnerDeletion": true,
    })
}

/// The metadata of a new member: `owner`'s namespace, a reference to it, and the labels of `template`.
pub(super) fn metadata(owner: &Object, template: &Value) -> Value {
    let mut metadata = json!({"namespace": owner.namespace(), "ownerReferences": [reference_to(owner)]});
    metadata.copy_from(&template["metadata"], "labels");
    metadata
}
