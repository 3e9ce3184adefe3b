//! Where the letter of a manifest would undo what its author relies on.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reapply_model::Edit;
use reapply_model::codec::Quantity;
use reapply_model::merge::{Element, FieldSet};
use reapply_model::schema::{ListRelation, Shape, Type};
use reapply_model::value::{Value, json};

use super::ownership::Ownership;
use super::shapes::keys;
use crate::input::{Manifest, Manifests};
use reapply_model::facts::type_name;

const SIZE: &str = "spec.resources.requests.storage";
const REPLICAS: &str = "spec.replicas";
const POLICY_TYPES: &str = "spec.policyTypes";

/// A manifest, read in the light of the live object.
pub(super) struct Intent {
    pub wanted: Value,
    /// Each value of the manifest that is not applied, and why.
    pub warnings: Vec<String>,
}

pub(super) fn read(ty: &Type, manifest: &Value, live: &Value, ownership: &Ownership, is_autoscaled: bool) -> Intent {
    let mut intent = Intent { wanted: manifest.clone(), warnings: Vec::new() };
    // What someone did with kubectl is drift, which the manifest puts right.
    let controllers = ownership.others.iter().filter(|entry| !entry.manager.starts_with("kubectl"));
    let filled = controllers.fold(FieldSet::default(), |all, entry| all.union(&entry.fields));
    drop_placeholders(ty, &mut intent.wanted, live, &filled, "", &mut intent.warnings);

    let is_theirs = |path| holds(&ownership.theirs, path);
    let is_ours = |path| holds(&ownership.ours, path);
    let is_left_open = |path| !manifest.has(path) && !is_theirs(path);
    if is_autoscaled && is_left_open(REPLICAS) && is_ours(REPLICAS) {
        intent.wanted.copy_from(live, REPLICAS);
    }
    match type_name(ty) {
        "PersistentVolumeClaim" if is_theirs(SIZE) && would_shrink(manifest, live) => {
            intent.wanted.remove_at(SIZE);
            intent.warnings.push(format!("kept .{SIZE}, which another manager raised to {}", live.text(SIZE)));
        }
        "NetworkPolicy" if is_left_open(POLICY_TYPES) => {
            let fresh =
                if manifest.list("spec.egress").is_empty() { json!(["Ingress"]) } else { json!(["Ingress", "Egress"]) };
            if live.has(POLICY_TYPES) && (is_ours(POLICY_TYPES) || *live.at(POLICY_TYPES) != fresh) {
                intent.wanted.set(POLICY_TYPES, fresh);
            }
        }
        _ => {}
    }
    intent
}

/// Whether an autoscaler of the release has `workload` as its target.
pub(super) fn is_autoscaled(manifests: &Manifests, workload: &Manifest) -> bool {
    manifests.objects.iter().any(|Manifest { id, value, .. }| {
        id.kind == "HorizontalPodAutoscaler"
            && id.namespace == workload.id.namespace
            && value.text("spec.scaleTargetRef.kind") == workload.id.kind
            && value.text("spec.scaleTargetRef.name") == workload.id.name
    })
}

fn holds(fields: &FieldSet, path: &str) -> bool {
    FieldSet::of_fields(path.split('.')).is_subset(fields)
}

fn would_shrink(manifest: &Value, live: &Value) -> bool {
    let size = |claim: &Value| Quantity::parse(claim.text(SIZE)).ok();
    size(manifest).zip(size(live)).is_some_and(|(wanted, live)| wanted < live)
}

/// Takes out of `wanted` the blank bytes that stand where a controller has `filled` real ones in.
fn drop_placeholders(ty: &Type, wanted: &mut Value, live: &Value, filled: &FieldSet, at: &str, said: &mut Vec<String>) {
    match (&ty.shape, wanted) {
        (Shape::List(list), wanted) if list.relation != ListRelation::Atomic => {
            let (ours, theirs) = (keys(ty, wanted), keys(ty, live));
            for (key, item) in ours.iter().zip(wanted.as_array_mut().into_iter().flatten()) {
                if let Some((index, filled)) = theirs.iter().position(|it| it == key).zip(filled.under(key)) {
                    drop_placeholders(&list.items, item, &live[index], filled, &format!("{at}{key}"), said);
                }
            }
        }
        (_, Value::Object(members)) => members.retain(|name, member| {
            let element = Element::field(name.as_str());
            let Some((ty, filled)) = ty.member(name).zip(filled.under(&element)) else { return true };
            let at = format!("{at}{element}");
            if matches!(ty.shape, Shape::Bytes) && is_blank(member) && !is_blank(&live[name]) {
                said.push(format!("kept {at}, which is blank in the manifest and another manager filled in"));
                return false;
            }
            drop_placeholders(ty, member, &live[name], filled, &at, said);
            true
        }),
        _ => {}
    }
}

fn is_blank(bytes: &Value) -> bool {
    BASE64_STANDARD.decode(bytes.as_str().unwrap_or_default()).is_ok_and(|bytes| bytes.trim_ascii().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_white_space_is_blank() {
        assert_eq!(["", "Cg==", "YQ==", "not base64"].map(|text| is_blank(&text.into())), [true, true, false, false]);
    }

    #[test]
    fn sizes_are_compared_as_quantities() {
        let claim = |size: &str| json!({"spec": {"resources": {"requests": {"storage": size}}}});
        assert!(would_shrink(&claim("900Mi"), &claim("1Gi")));
        assert!(!would_shrink(&claim("1024Mi"), &claim("1Gi")));
        assert!(!would_shrink(&claim("large"), &claim("1Gi")));
    }
}
