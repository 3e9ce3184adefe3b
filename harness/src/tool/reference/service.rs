//! A Service's addresses and ports: what a server keeps of an old spec, and what another Service holds.

use reapply_model::Edit;
use reapply_model::facts::{self, Fact};
use reapply_model::value::{Key, Map, Value};

const POLICY: &str = "ipFamilyPolicy";

/// Mends the `merged` spec.
pub(super) fn follow_type(live: &Map, wanted: &Map, merged: &mut Map) {
    let kind = merged.get("type").and_then(Value::as_str).unwrap_or("ClusterIP").to_owned();
    // The server keeps the old policy for an update that has none.
    if live.contains_key(POLICY) && !merged.contains_key(POLICY) && kind != "ExternalName" {
        let is_dual = merged.get("clusterIP").is_some_and(|it| it == "None") && !merged.contains_key("selector");
        merged.insert(POLICY, if is_dual { "RequireDualStack" } else { "SingleStack" }.into());
    }
    // Old servers leave it to the client to give back what the new type has no use for.
    let is_node_port = |key: &Key| facts::holds("ServicePort", key, Fact::Generated);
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

/// Takes out of the Service `wanted` the addresses and node ports that the Service `live` has. True if there was one.
pub(super) fn yield_addresses(wanted: &mut Value, live: &Value) -> bool {
    let before = wanted.clone();
    let address = live.text("spec.clusterIP");
    let named = [wanted.at("spec.clusterIP"), &wanted.at("spec.clusterIPs")[0]];
    if address != "None" && named.iter().any(|named| *named == address) {
        wanted.remove_at("spec.clusterIP");
        wanted.remove_at("spec.clusterIPs");
    }
    for port in wanted.list_mut("spec.ports") {
        if live.list("spec.ports").iter().any(|held| held.get("nodePort") == port.get("nodePort")) {
            port.remove_at("nodePort");
        }
    }
    *wanted != before
}
