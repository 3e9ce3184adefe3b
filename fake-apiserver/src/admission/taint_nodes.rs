//! TaintNodesByCondition: a new Node is not ready.

use crate::admission::prelude::*;

pub(super) const HOOKS: &[Hook] = &[Hook::Mutating(("", "nodes"), &[Create], taint)];

fn taint(node: &mut Value, _: &Write) -> Result<(), Status> {
    let not_ready = json!({"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"});
    let taints = node.list("spec.taints");
    if !taints.iter().any(|taint| taint["key"] == not_ready["key"] && taint["effect"] == not_ready["effect"]) {
        node.set("spec.taints", [taints, &[not_ready]].concat());
    }
    Ok(())
}
