//! The recent changes to one resource, for watches and for lists at a past revision.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Object, ObjectRevision};
use crate::rules::Edit;

const MAX_CHANGES: usize = 4096;
const MAX_WEIGHT: usize = 32 << 20;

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
    pub(crate) fn record(&mut self, Change { revision, key, before, after, weight }: Change) {
        let before = before.map(|object| self.supersede(object));
        self.weight += weight;
        self.changes.push_back(Change { revision, key, before, after: after.map(ObjectRevision::Current), weight });
        while self.changes.len() > MAX_CHANGES || self.weight > MAX_WEIGHT {
            let Some(oldest) = self.changes.pop_front() else { break };
            self.weight -= oldest.weight;
            self.forgotten = oldest.revision;
        }
    }

    /// Has the change that wrote `object` let go of it too.
    fn supersede(&mut self, object: Arc<Object>) -> ObjectRevision {
        let written = object.body.text("metadata.resourceVersion").parse().unwrap_or_default();
        let held = ObjectRevision::superseded(object);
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
    fn a_superseded_object_is_let_go_and_can_still_be_read() {
        let held = |revision: &str| {
            Arc::new(Object::from_value(serde_json::json!({"metadata": {"resourceVersion": revision}})))
        };
        let (first, second, mut history) = (held("1"), held("2"), History::default());
        for (revision, before, after) in [(1, None, &first), (2, Some(first.clone()), &second)] {
            history.record(Change { revision, key: String::new(), before, after: Some(after.clone()), weight: 1 });
        }
        assert_eq!(Arc::strong_count(&first), 1);
        let written = history.since(0).unwrap().map(|change| change.after.as_ref().unwrap().object().body.clone());
        assert_eq!(written.collect::<Vec<_>>(), [first.body.clone(), second.body.clone()]);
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
