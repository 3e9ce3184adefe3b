//! What Flux makes of a manifest before it sends it.

use reapply_model::Edit;
use reapply_model::codec::typed;
use reapply_model::facts;
use reapply_model::schema::Profile;
use reapply_model::value::Value;

use crate::input::ObjectId;

/// The groups whose types client-go does not register.
const UNTYPED_GROUPS: [&str; 2] = ["apiextensions.k8s.io", "apiregistration.k8s.io"];

pub(super) fn normalise(id: &ObjectId, mut object: Value, profile: &'static Profile) -> Value {
    if id.api_version == "rbac.authorization.k8s.io/v1" && id.kind.ends_with("Role") {
        return object;
    }
    let ty = profile.type_of(&id.api_version, &id.kind).filter(|_| !UNTYPED_GROUPS.contains(&id.group()));
    // What does not fit its type is sent as it is.
    if let Some(ty) = ty
        && let Ok(decoded) = typed::from_value(&ty, object.clone())
    {
        object = facts::encoded(facts::type_name(&ty), &decoded.value).into_owned();
        if let Some(ports) = ports(&id.kind) {
            object.each(ports, |port| _ = port.fill_zero("protocol", "TCP"));
        }
    }
    object.remove_at("metadata.creationTimestamp");
    if !id.is_crd() {
        object.remove_at("status");
    }
    object
}

fn ports(kind: &str) -> Option<&'static str> {
    match kind {
        "Service" => Some("spec.ports[]"),
        "Pod" => Some("spec.containers[].ports[]"),
        "CronJob" => Some("spec.jobTemplate.spec.template.spec.containers[].ports[]"),
        "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" | "Job" => {
            Some("spec.template.spec.containers[].ports[]")
        }
        _ => None,
    }
}
