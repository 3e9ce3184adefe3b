//! The objects of one resource.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::sync::Arc;

use super::{Change, Expired, History, Object, ObjectRevision};
use crate::rules::Edit;

/// The objects of one resource, by key, with their recent changes.
#[derive(Clone, Default)]
pub(crate) struct Collection {
    objects: BTreeMap<String, ObjectRevision>,
    /// What the objects hold alone, such as addresses, and how often. A status that is written by hand can repeat one.
    claims: HashMap<String, usize>,
    /// The keys of objects that the real server stores without a default, which each read adds. Its bytes differ from
    /// any update's, so the first update counts as a change.
    pub(crate) defaulted_on_read: HashSet<String>,
    pub(crate) history: History,
}

impl Collection {
    pub(crate) fn is_claimed(&self, claim: &str) -> bool {
        self.claims.contains_key(claim)
    }

    /// Notes that an object holds `held` in place of `released`.
    pub(crate) fn reclaim(&mut self, released: Vec<String>, held: Vec<String>) {
        held.into_iter().for_each(|claim| *self.claims.entry(claim).or_default() += 1);
        for claim in released {
            if let Some(count @ 2..) = self.claims.remove(&claim) {
                self.claims.insert(claim, count - 1);
            }
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Arc<Object>> {
        self.objects.get(key).map(ObjectRevision::object)
    }

    /// As [`Self::get`], for an object that will be wanted again.
    pub(crate) fn borrowed(&self, key: &str) -> Option<&Arc<Object>> {
        self.objects.get(key).map(ObjectRevision::borrowed)
    }

    /// Adds an object that was there from the start.
    pub(crate) fn seed(&mut self, key: String, object: Object) {
        self.objects.insert(key, ObjectRevision::Tree(Arc::new(object)));
    }

    pub(crate) fn apply(&mut self, change: Change) {
        let Change { revision, key, before, after, weight } = change;
        let after = after.map(ObjectRevision::Tree);
        let held = match after.clone() {
            Some(object) if let Some(held) = self.objects.get_mut(&key) => Some(std::mem::replace(held, object)),
            Some(object) => self.objects.insert(key.clone(), object),
            None => self.objects.remove(&key),
        };
        self.defaulted_on_read.remove(&key);
        let written = before.and_then(|object| object.body.text("metadata.resourceVersion").parse().ok());
        let before = held.map(|held| self.history.supersede(written.unwrap_or_default(), &held));
        self.history.record(Change { revision, key, before, after, weight });
        if let Some((key, packed)) = self.history.pack_oldest_tree()
            && let Some(held) = self.objects.get_mut(key)
        {
            *held = packed;
        }
    }

    /// The objects in `namespace`, or all if it is empty.
    pub(crate) fn within(&self, namespace: &str) -> impl Iterator<Item = &Arc<Object>> {
        range(&self.objects, namespace, "").map(|(_, object)| object.borrowed())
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
        let mut found: Vec<_> = unchanged.map(|(key, object)| (key, object.clone())).collect();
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
    objects: &'a BTreeMap<String, ObjectRevision>,
    namespace: &str,
    start: &str,
) -> impl Iterator<Item = (&'a String, &'a ObjectRevision)> + use<'a> {
    let prefix = prefix(namespace);
    let from = objects.range::<str, _>((Bound::Included(start.max(prefix.as_str())), Bound::Unbounded));
    from.take_while(move |(key, _)| key.starts_with(&prefix))
}

#[cfg(test)]
mod tests {
    use std::sync::Weak;

    use reapply_model::value::json;

    use super::*;
    use crate::store::history::TREES;

    fn write(collection: &mut Collection, key: &str, revision: u64) -> Weak<Object> {
        let body = json!({"metadata": {"name": key, "resourceVersion": revision.to_string()}});
        let (before, after) = (collection.get(key), Arc::new(Object::from_value(body)));
        collection.apply(Change { revision, key: key.to_owned(), before, after: Some(after.clone()), weight: 1 });
        Arc::downgrade(&after)
    }

    fn revisions(collection: &Collection, at: u64) -> Vec<String> {
        let all = collection.at(at, "", "").unwrap();
        all.iter().map(|(_, held)| held.object().body.text("metadata.resourceVersion").to_owned()).collect()
    }

    #[test]
    fn only_recent_writes_are_trees_and_all_can_be_read() {
        let (mut collection, last) = (Collection::default(), TREES as u64 + 3);
        let [first, second] = [("a", 1), ("b", 2)].map(|(key, revision)| write(&mut collection, key, revision));
        let third = write(&mut collection, "a", 3);
        assert_eq!([&first, &second, &third].map(Weak::strong_count), [0, 2, 2]);
        let written = collection.history.since(0).unwrap().map(|change| change.after.as_ref().unwrap().object());
        let written: Vec<_> = written.map(|object| object.body.text("metadata.resourceVersion").to_owned()).collect();
        assert_eq!(written, ["1", "2", "3"]);
        (4..=last).for_each(|revision| drop(write(&mut collection, "c", revision)));
        assert_eq!([&second, &third].map(Weak::strong_count), [0, 0]);
        write(&mut collection, "b", last + 1);
        assert_eq!(revisions(&collection, 2), ["1", "2"]);
        assert_eq!(revisions(&collection, last), [3, 2, last].map(|it| it.to_string()));
        assert_eq!(revisions(&collection, last + 1), [3, last + 1, last].map(|it| it.to_string()));
    }
}
