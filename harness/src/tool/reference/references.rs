//! Which objects of its namespace a workload's Pods cannot start without.

use reapply_model::Edit;
use reapply_model::value::Value;

use crate::input::ObjectId;

/// Where a Pod, a workload and a CronJob keep a Pod's spec.
const POD_SPECS: [&str; 3] = ["spec", "spec.template.spec", "spec.jobTemplate.spec.template.spec"];

/// A kind, the field of a Pod's spec that refers to one at any depth, and the member of that field which names it.
const REFERENCES: [(&str, &str, &str); 10] = [
    ("ConfigMap", "configMap", "name"),
    ("ConfigMap", "configMapRef", "name"),
    ("ConfigMap", "configMapKeyRef", "name"),
    ("Secret", "secret", "name"),
    ("Secret", "secret", "secretName"),
    ("Secret", "secretRef", "name"),
    ("Secret", "secretKeyRef", "name"),
    ("Secret", "imagePullSecrets", "name"),
    ("PersistentVolumeClaim", "persistentVolumeClaim", "claimName"),
    ("ServiceAccount", "serviceAccountName", ""),
];

pub(super) fn can_be_needed(id: &ObjectId) -> bool {
    id.group().is_empty() && REFERENCES.iter().any(|(kind, ..)| *kind == id.kind)
}

/// Whether the Pods of `workload` need `id`, if both are in one namespace.
pub(super) fn needs(workload: &Value, id: &ObjectId) -> bool {
    let mut specs = POD_SPECS.iter().map(|path| workload.at(path)).filter(|spec| spec.has("containers"));
    can_be_needed(id) && specs.any(|spec| refers(spec, "", id))
}

/// `value` is the value of `field`, or one of its items.
fn refers(value: &Value, field: &str, id: &ObjectId) -> bool {
    let names = |member: &str| *value.get(member).unwrap_or(value) == id.name.as_str() && !value.flag("optional");
    REFERENCES.iter().any(|&(kind, name, member)| kind == id.kind && name == field && names(member))
        || value.list("").iter().any(|item| refers(item, field, id))
        || value.members().any(|(field, member)| refers(member, field, id))
}
