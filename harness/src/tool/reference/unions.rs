//! Fields of built-in kinds that exclude each other. No published schema says which they are.

use reapply_model::schema::Type;
use serde_json::{Map, Value};

use super::kind::type_name;

/// Whether a struct of this type has no room for the field `name`, once `wanted` is written to it.
pub(super) fn excludes(ty: &Type, wanted: &Map<String, Value>, name: &str) -> bool {
    let is_set = |key: &str| wanted.get(key).is_some_and(|value| !value.is_null());
    let one_of = |members: &[&str]| members.contains(&name) && members.iter().any(|member| is_set(member));
    let one_beside = |shared: &[&str]| {
        let is_member = |key: &str| !shared.contains(&key) && ty.field(key).is_some();
        is_member(name) && wanted.keys().any(|key| is_member(key) && is_set(key))
    };
    let only_if = |key: &str, value: &str, member: &str| name == member && is_set(key) && wanted[key] != value;
    !is_set(name)
        && match type_name(ty) {
            "EnvVar" => one_of(&["value", "valueFrom"]),
            "Probe" => one_of(&["exec", "httpGet", "tcpSocket", "grpc"]),
            "PodDisruptionBudgetSpec" => one_of(&["minAvailable", "maxUnavailable"]),
            "VolumeMount" => one_of(&["subPath", "subPathExpr"]),
            "WebhookClientConfig" => one_of(&["url", "service"]),
            "EnvVarSource" | "Handler" | "LifecycleHandler" => one_beside(&[]),
            "Volume" | "PodResourceClaim" => one_beside(&["name"]),
            "DeploymentStrategy" | "DaemonSetUpdateStrategy" | "StatefulSetUpdateStrategy" => {
                only_if("type", "RollingUpdate", "rollingUpdate")
            }
            "SeccompProfile" | "AppArmorProfile" => only_if("type", "Localhost", "localhostProfile"),
            "ServiceSpec" => only_if("sessionAffinity", "ClientIP", "sessionAffinityConfig"),
            _ => false,
        }
}
