//! RuntimeClass: the overhead and placement that a class gives its Pods.

use crate::admission::prelude::*;
use crate::kinds::pod::resources::amounts;

pub(super) const HOOKS: &[Hook] = &[
    Hook::Mutating(PODS, &[Create], admit),
    Hook::Validating(PODS, &[Create], |pod, write| {
        verify(&pod["spec"], write).map_err(|why| forbidden(pod, write, &why))
    }),
];

fn admit(pod: &mut Value, write: &Write) -> Result<(), Status> {
    match pod.at("spec.runtimeClassName").as_str() {
        _ if write.api.release.lacks(Feature::RuntimeClassAdmission) => Ok(()),
        Some("") => Err(Status::unexplained("resource name may not be empty")),
        _ => apply(pod.place("spec"), write).map_err(|why| forbidden(pod, write, &why)),
    }
}

fn class<'a>(spec: &Value, write: &Write<'a>) -> Result<&'a Value, String> {
    let Some(name) = spec["runtimeClassName"].as_str() else { return Ok(&Value::Null) };
    let found = write.cluster.get("node.k8s.io", "runtimeclasses", "", name);
    found.ok_or_else(|| format!("pod rejected: RuntimeClass {} not found", quote(name)))
}

fn apply(spec: &mut Value, write: &Write) -> Result<(), String> {
    let class = class(spec, write)?;
    if class.has("overhead") {
        let fixed = class.at("overhead.podFixed");
        if spec.has("overhead") && amounts(&spec["overhead"]).iter().cmp(&amounts(fixed)).is_ne() {
            return Err("pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead".to_owned());
        }
        spec.remove_at("overhead");
        if !fixed.is_null() {
            spec.set("overhead", fixed.clone());
        }
    }
    for (label, value) in members(class.at("scheduling.nodeSelector")) {
        let own = &mut spec.place("nodeSelector")[label];
        if !own.is_null() && own != value {
            let (value, own) = (value.text(""), own.text(""));
            return Err(format!(
                "conflict: runtimeClass.scheduling.nodeSelector[{label}] = {value}; pod.spec.nodeSelector[{label}] = {own}"
            ));
        }
        *own = value.clone();
    }
    if class.has("scheduling") {
        let all = [spec.list("tolerations"), class.list("scheduling.tolerations")].concat();
        spec.set("tolerations", without_redundant(&all));
    }
    Ok(())
}

fn verify(spec: &Value, write: &Write) -> Result<(), String> {
    if (spec.has("overhead") || write.unwritten.has("spec.overhead")) && !class(spec, write)?.has("overhead") {
        return Err("pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead".to_owned());
    }
    Ok(())
}

fn without_redundant(tolerations: &[Value]) -> Vec<Value> {
    let mut kept: Vec<Value> = Vec::new();
    for (index, toleration) in tolerations.iter().enumerate() {
        let later = tolerations.iter().skip(index + 1).filter(|later| *later != toleration);
        if !kept.iter().chain(later).any(|other| covers(other, toleration)) {
            kept.push(toleration.clone());
        }
    }
    kept
}

fn covers(wide: &Value, narrow: &Value) -> bool {
    let any_value = wide["operator"] == "Exists";
    let key = wide["key"] == narrow["key"] || (any_value && !wide.has("key"));
    let effect = wide["effect"] == narrow["effect"] || !wide.has("effect");
    let limit = wide.int("tolerationSeconds").filter(|_| wide["effect"] == "NoExecute");
    let time = limit.is_none_or(|limit| narrow.int("tolerationSeconds").is_some_and(|seconds| seconds <= limit));
    wide == narrow
        || (key && effect && time && (any_value || (narrow["operator"] == "Equal" && wide["value"] == narrow["value"])))
}
