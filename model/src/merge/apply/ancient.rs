//! The cap on the number of update managers.

use std::collections::HashMap;

use smol_str::SmolStr;

use crate::merge::{Entry, FieldSet, Operation};

const MOST_UPDATERS: usize = 10;
const ANCIENT: &str = "ancient-changes";

/// Folds the oldest updaters into one `ancient-changes` entry for each version, until few enough are left.
pub(super) fn cap(entries: &mut Vec<Entry>) {
    let is_updater = |entry: &Entry| entry.operation == Operation::Update;
    let mut excess = entries.iter().filter(|entry| is_updater(entry)).count().saturating_sub(MOST_UPDATERS);
    if excess == 0 {
        return;
    }
    let mut updaters: Vec<Entry> = entries.extract_if(.., |entry| is_updater(entry)).collect();
    updaters.sort_by(|left, right| (&left.time, left.identity()).cmp(&(&right.time, right.identity())));
    let is_ancient = |entry: &Entry| entry.manager == ANCIENT && entry.subresource.is_empty();
    let ancients = updaters.iter().zip(0..).filter(|(entry, _)| is_ancient(entry));
    let mut buckets: HashMap<SmolStr, usize> = ancients.map(|(entry, at)| (entry.api_version.clone(), at)).collect();
    let mut oldest = HashMap::new();
    let mut folded = vec![false; updaters.len()];
    for at in 0..updaters.len() {
        let Entry { api_version, fields, time, .. } = updaters[at].clone();
        // The oldest of a version stays until a second one joins it.
        let first = *oldest.entry(api_version.clone()).or_insert(at);
        if first == at || excess == 0 {
            continue;
        }
        let bucket = buckets.get(&api_version).copied().filter(|&bucket| !folded[bucket]).unwrap_or(first);
        buckets.insert(api_version.clone(), bucket);
        let fields = FieldSet::union(&updaters[bucket].fields, &fields);
        updaters[bucket] = Entry { time, ..Entry::new(ANCIENT, Operation::Update, &api_version, fields) };
        folded[at] = true;
        excess -= 1;
    }
    entries.extend(updaters.into_iter().zip(folded).filter(|(_, folded)| !folded).map(|(entry, _)| entry));
}
