//! Giving other managers' fields to one that applies, so that its next apply removes those that it does not name.

use reapply_model::Edit;
use reapply_model::merge::FieldSet;
use reapply_model::value::Value;

/// The managedFields of `live` with the `chosen` entries united in `manager`'s. `None` if there is none to take.
pub(super) fn taken_over(live: &Value, manager: &str, chosen: impl Fn(&Value) -> bool) -> Option<Vec<Value>> {
    let is_ours = |entry: &Value| entry["manager"] == manager && entry["operation"] == "Apply";
    let (mut united, mut kept): (Vec<_>, Vec<_>) = (live.list("metadata.managedFields").iter().cloned())
        .partition(|entry| !entry.has("subresource") && (is_ours(entry) || chosen(entry)));
    united.sort_by_key(|entry| !is_ours(entry));
    united.last().filter(|last| !is_ours(last))?;
    let fields = self::united(&united);
    let mut ours = united.swap_remove(0);
    ours.set("manager", manager).set("operation", "Apply").set("fieldsV1", fields);
    kept.push(ours);
    Some(kept)
}

/// All the fields of some entries of managedFields.
pub(super) fn united<'a>(entries: impl IntoIterator<Item = &'a Value>) -> Value {
    let sets = entries.into_iter().filter_map(|entry| FieldSet::from_value(&entry["fieldsV1"]));
    sets.fold(FieldSet::default(), |all, set| all.union(&set)).to_value()
}
