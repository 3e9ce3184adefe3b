//! DefaultTolerationSeconds.

use crate::admission::prelude::*;

pub(super) const HOOKS: &[Hook] = &[Hook::Mutating(PODS, &[Create, Update], tolerate_node_troubles)];

/// Taints that a Pod tolerates for five minutes, unless it says otherwise.
const NODE_TROUBLES: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

fn tolerate_node_troubles(pod: &mut Value, _: &Write) -> Result<(), Status> {
    let mut tolerations = pod.list("spec.tolerations").to_vec();
    for key in NODE_TROUBLES {
        let covers =
            |given: &Value| ["", key].contains(&given.text("key")) && ["", "NoExecute"].contains(&given.text("effect"));
        if !tolerations.iter().any(covers) {
            tolerations
                .push(json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}));
        }
    }
    pod.set("spec.tolerations", tolerations);
    Ok(())
}
