//! The recent changes to one resource, for watches and for lists at a past revision.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Object, ObjectRevision};

const MAX_CHANGES: usize = 4096;
const MAX_WEIGHT: usize = 32 << 20;
/// How many of the last writes are kept as trees.
pub(super) const TREES: usize = 1024;

/// One write. A creation has no `before`, and a deletion no `after`.
#[derive(Clone)]
pub(crate) struct Change<T = Arc<Object>> {
    pub(crate) revision: u64,
    pub(crate) key: String,
    pub(crate) before: Option<T>,
    pub(crate) after: Option<T>,
    pub(crate) weight: usize,
}

/// The changes that were asked for are no longer kept. Those after this revision are.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Expired(pub(crate) u64);

/// Bounded in count and in size: the oldest changes go first.
#[derive(Clone, Default)]
pub(crate) struct History {
    changes: VecDeque<Change<ObjectRevision>>,
    weight: usize,
    forgotten: u64,
}

impl History {
    pub(super) fn record(&mut self, change: Change<ObjectRevision>) {
        self.weight += change.weight;
        self.changes.push_back(change);
        while self.changes.len() > MAX_CHANGES || self.weight > MAX_WEIGHT {
            let Some(oldest) = self.changes.pop_front() else { break };
            self.weight -= oldest.weight;
            self.forgotten = oldest.revision;
        }
    }

    /// Packs the object of the change that has just ceased to be recent, and gives its key. A tree here is a current object.
    pub(super) fn pack_oldest_tree(&mut self) -> Option<(&str, ObjectRevision)> {
        let at = self.changes.len().checked_sub(TREES + 1)?;
        let Change { key, after: Some(held @ ObjectRevision::Tree(_)), .. } = &mut self.changes[at] else {
            return None;
        };
        *held = held.packed();
        Some((key, held.clone()))
    }

    /// Packs what the revision `written` wrote, in that change too.
    pub(super) fn supersede(&mut self, written: u64, object: &ObjectRevision) -> ObjectRevision {
        let held = object.packed();
        if let Ok(at) = self.changes.binary_search_by_key(&written, |change| change.revision) {
            self.changes[at].after = Some(held.clone());
        }
        held
    }

    /// The changes after `revision`, oldest first.
    pub(crate) fn since(
        &self,
        revision: u64,
    ) -> Result<impl DoubleEndedIterator<Item = &Change<ObjectRevision>>, Expired> {
        if revision < self.forgotten {
            return Err(Expired(self.forgotten));
        }
        Ok(self.changes.range(self.changes.partition_point(|change| change.revision <= revision)..))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(changes: u64, weight: usize) -> History {
        let mut history = History::default();
        for revision in 1..=changes {
            history.record(Change { revision, key: String::new(), before: None, after: None, weight });
        }
        history
    }

    #[test]
    fn old_changes_expire_by_count() {
        let history = history(MAX_CHANGES as u64 + 10, 1);
        assert_eq!(history.since(9).err(), Some(Expired(10)));
        assert_eq!(history.since(10).unwrap().count(), MAX_CHANGES);
    }

    #[test]
    fn old_changes_expire_by_size() {
        let history = history(40, 1 << 20);
        assert_eq!(history.since(0).err(), Some(Expired(8)));
        assert_eq!(history.since(38).unwrap().map(|change| change.revision).collect::<Vec<_>>(), [39, 40]);
    }
}
