//! The conditions in an object's status.

use crate::controllers::prelude::*;

/// The condition of this type, or null.
pub(super) fn find<'a>(status: &'a Value, kind: &str) -> &'a Value {
    status.list("conditions").iter().find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

pub(super) fn is_true(status: &Value, kind: &str) -> bool {
    find(status, kind)["status"] == "True"
}

/// Sets a condition from its type, status, reason and message. Its times move only when it changes.
///
/// It gets every time field that any kind's conditions have, since writing it drops those that its own kind lacks.
pub(super) fn set(status: &mut Value, [kind, truth, reason, message]: [&str; 4], now: &str) {
    let old = find(status, kind);
    if [old.text("status"), old.text("reason"), old.text("message")] == [truth, reason, message] {
        return;
    }
    let since = if old["status"] == truth { old.text("lastTransitionTime") } else { now };
    let new = json!({
        "type": kind, "status": truth, "reason": reason, "message": message,
        "lastTransitionTime": since, "lastUpdateTime": now, "lastProbeTime": now,
    });
    status.put("conditions", "type", new);
}

pub(super) fn remove(status: &mut Value, kind: &str) {
    status.keep("conditions", |condition| condition["type"] != kind);
}
