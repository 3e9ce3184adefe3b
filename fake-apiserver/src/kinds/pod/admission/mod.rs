//! The admission plugins that the real server runs on Pods by default, in its order.

mod limit_range;
mod priority;
mod runtime_class;

use serde_json::{Value, json};

use crate::rules::{Edit, Status, Subject, Write};

/// Taints that a Pod tolerates for five minutes, unless it says otherwise.
const NODE_TROUBLES: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

pub(super) fn admit(pod: &mut Value, write: &Write<'_>) -> Result<(), Status> {
    if !write.subresource.is_empty() {
        return Ok(());
    }
    let is_new = write.old.is_none();
    if is_new {
        limit_range::default(pod, write);
    }
    priority::resolve(pod.place("spec"), write).map_err(|why| forbidden(pod, &why))?;
    tolerate_node_troubles(pod.place("spec"));
    if is_new && write.api.release.since(16) {
        if pod["spec"]["runtimeClassName"] == "" {
            return Err(Status::unexplained("resource name may not be empty"));
        }
        runtime_class::apply(pod.place("spec"), write).map_err(|why| forbidden(pod, &why))?;
    }
    Ok(())
}

pub(super) fn review(pod: &Value, write: &Write<'_>) -> Result<(), Status> {
    let is_new = write.old.is_none();
    if is_new || write.subresource == "resize" {
        limit_range::enforce(pod, write).map_err(|why| forbidden(pod, &why))?;
    }
    if is_new {
        runtime_class::verify(&pod["spec"], write).map_err(|why| forbidden(pod, &why))?;
    }
    Ok(())
}

fn forbidden(pod: &Value, why: &str) -> Status {
    let name = ["metadata.name", "metadata.generateName"].into_iter().find_map(|path| pod.at(path).as_str());
    Subject { group: "", kind: "pods", name: name.unwrap_or("Unknown") }.forbidden(why)
}

fn tolerate_node_troubles(spec: &mut Value) {
    let mut tolerations = spec.list("tolerations").to_vec();
    for key in NODE_TROUBLES {
        let covers =
            |given: &Value| ["", key].contains(&given.text("key")) && ["", "NoExecute"].contains(&given.text("effect"));
        if !tolerations.iter().any(covers) {
            tolerations
                .push(json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}));
        }
    }
    spec.set("tolerations", tolerations);
}
