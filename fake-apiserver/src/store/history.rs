//! The recent changes to one resource, for watches and for lists at a past revision.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Object;

const MAX_CHANGES: usize = 4096;
const MAX_WEIGHT: usize = 32 << 20;

/// One write. A creation has no `before`, and a deletion no `after`.
#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) revision: u64,
    pub(crate) key: String,
    pub(crate) before: Option<Arc<Object>>,
    pub(crate) after: Option<Arc<Object>>,
    pub(crate) weight: usize,
}

/// The changes that were asked for are no longer kept. Those after this revision are.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Expired(pub(crate) u64);

/// Bounded in count and in size: the oldest changes go first.
#[derive(Clone, Default)]
pub(crate) struct History {
    changes: VecDeque<Change>,
    weight: usize,
    forgotten: u64,
}

impl History {
    pub(crate) fn record(&mut self, change: Change) {
        self.weight += change.weight;
        self.changes.push_back(change);
        while self.changes.len() > MAX_CHANGES || self.weight > MAX_WEIGHT {
            let Some(oldest) = self.changes.pop_front() else { break };
            self.weight -= oldest.weight;
            self.forgotten = oldest.revision;
        }
    }

    /// The changes after `revision`, oldest first.
    pub(crate) fn since(&self, revision: u64) -> Result<impl DoubleEndedIterator<Item = &Change>, Expired> {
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
