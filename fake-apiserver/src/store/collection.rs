//! The objects of one resource.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;
use std::sync::Arc;

use super::{Change, Expired, History, Object, ObjectRevision};

/// The objects of one resource, by key, with their recent changes.
#[derive(Clone, Default)]
pub(crate) struct Collection {
    objects: BTreeMap<String, Arc<Object>>,
    /// What the objects hold alone, such as addresses.
    pub(crate) claims: HashSet<String>,
    /// The keys of objects that the real server stores without a default, which each read adds. Its bytes differ from
    /// any update's, so the first update counts as a change.
    pub(crate) defaulted_on_read: HashSet<String>,
    pub(crate) history: History,
}

impl Collection {
    pub(crate) fn get(&self, key: &str) -> Option<&Arc<Object>> {
        self.objects.get(key)
    }

    /// Adds an object that was there from the start.
    pub(crate) fn seed(&mut self, key: String, object: Object) {
        self.objects.insert(key, Arc::new(object));
    }

    pub(crate) fn apply(&mut self, change: Change) {
        match &change.after {
            Some(object) if let Some(held) = self.objects.get_mut(&change.key) => *held = object.clone(),
            Some(object) => _ = self.objects.insert(change.key.clone(), object.clone()),
            None => _ = self.objects.remove(&change.key),
        }
        self.defaulted_on_read.remove(&change.key);
        self.history.record(change);
    }

    /// The objects in `namespace`, or all if it is empty.
    pub(crate) fn within(&self, namespace: &str) -> impl Iterator<Item = &Arc<Object>> {
        range(&self.objects, namespace, "").map(|(_, object)| object)
    }

    /// The objects in `namespace` from the key `start` on, as they were at `revision`.
    pub(crate) fn at(
        &self,
        revision: u64,
        namespace: &str,
        start: &str,
    ) -> Result<Vec<(&String, ObjectRevision)>, Expired> {
        // Going backwards, the oldest change to a key is inserted last, and it knows what was there before.
        let changed: BTreeMap<&String, _> =
            self.history.since(revision)?.rev().map(|change| (&change.key, change.before.as_ref())).collect();
        let prefix = prefix(namespace);
        let unchanged = range(&self.objects, namespace, start).filter(|(key, _)| !changed.contains_key(key));
        let mut found: Vec<_> = unchanged.map(|(key, object)| (key, ObjectRevision::Current(object.clone()))).collect();
        if !changed.is_empty() {
            let wanted = changed.into_iter().filter(|(key, _)| key.starts_with(&prefix) && key.as_str() >= start);
            found.extend(wanted.filter_map(|(key, before)| Some((key, before?.clone()))));
            found.sort_by_key(|(key, _)| *key);
        }
        Ok(found)
    }
}

fn prefix(namespace: &str) -> String {
    super::key(namespace, "")
}

fn range<'a>(
    objects: &'a BTreeMap<String, Arc<Object>>,
    namespace: &str,
    start: &str,
) -> impl Iterator<Item = (&'a String, &'a Arc<Object>)> + use<'a> {
    let prefix = prefix(namespace);
    let from = objects.range::<str, _>((Bound::Included(start.max(prefix.as_str())), Bound::Unbounded));
    from.take_while(move |(key, _)| key.starts_with(&prefix))
}
