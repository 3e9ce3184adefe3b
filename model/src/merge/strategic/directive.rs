//! The keys with which a patch gives orders.

use super::Error;
use crate::value::Value;

pub(super) const PATCH: &str = "$patch";
pub(super) const RETAIN_KEYS: &str = "$retainKeys";
pub(super) const ORDER: &str = "$setElementOrder";
pub(super) const DELETIONS: &str = "$deleteFromPrimitiveList";

/// The list that a key such as `$setElementOrder/ports` is about.
pub(super) fn list_named<'k>(key: &'k str, directive: &str, malformed: Error) -> Result<&'k str, Error> {
    key.strip_prefix(directive).and_then(|rest| rest.strip_prefix('/')).ok_or(malformed)
}

pub(super) fn is_deletion(item: &Value) -> bool {
    item.get(PATCH).is_some_and(|directive| directive == "delete")
}

/// Drops every object that has a `$patch`, from a value that has nothing to be merged with. Gives whether any is left.
pub(super) fn strip(value: &mut Value) -> bool {
    match value {
        Value::Object(members) if members.contains_key(PATCH) => return false,
        Value::Object(members) => members.retain(|_, member| strip(member)),
        Value::Array(items) => items.retain_mut(strip),
        _ => {}
    }
    true
}
