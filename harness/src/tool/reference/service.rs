//! What a server keeps of a Service's old spec, where a fresh install would not have it.

use reapply_model::facts::{self, Fact};
use serde_json::{Map, Value};

const POLICY: &str = "ipFamilyPolicy";

/// Mends the `merged` spec.
pub(super) fn follow_type(live: &Map<String, Value>, wanted: &Map<String, Value>, merged: &mut Map<String, Value>) {
    let kind = merged.get("type").and_then(Value::as_str).unwrap_or("ClusterIP").to_owned();
    // The server keeps the old policy for an update that has none.
    if live.contains_key(POLICY) && !merged.contains_key(POLICY) && kind != "ExternalName" {
        let is_dual = merged.get("clusterIP").is_some_and(|it| it == "None") && !merged.contains_key("selector");
        merged.insert(POLICY.to_owned(), if is_dual { "RequireDualStack" } else { "SingleStack" }.into());
    }
    // Old servers leave it to the client to give back what the new type has no use for.
    let is_node_port = |key: &String| facts::holds("ServicePort", key, Fact::Generated);
    let written = wanted.get("ports").and_then(Value::as_array).into_iter().flatten();
    let names_node_port = written.filter_map(Value::as_object).any(|port| port.keys().any(is_node_port));
    if matches!(kind.as_str(), "ClusterIP" | "ExternalName") && !names_node_port {
        let ports = merged.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten();
        ports.filter_map(Value::as_object_mut).for_each(|port| port.retain(|key, _| !is_node_port(key)));
    }
    if kind == "ExternalName" && !wanted.contains_key("clusterIP") {
        merged.retain(|key, _| !facts::holds("ServiceSpec", key, Fact::Address));
    }
}
