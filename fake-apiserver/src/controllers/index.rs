//! Who owns whom, kept up to date change by change, so that no controller has to look through all objects.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use reapply_model::value::Value;

use super::uid;
use crate::rules::Edit;
use crate::store::{Change, CollectionId, Object};

/// Where an object is, or would be.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id {
    pub(super) collection_id: CollectionId,
    pub(super) namespace: String,
    pub(super) name: String,
}

impl Id {
    pub(super) fn new(collection_id: CollectionId, namespace: &str, name: &str) -> Self {
        Self { collection_id, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub(super) fn of(collection_id: CollectionId, object: &Object) -> Self {
        Self::new(collection_id, object.namespace(), object.name())
    }
}

#[derive(Clone, Default)]
pub(super) struct Index {
    /// By their owners' uids.
    dependents: HashMap<String, BTreeSet<Id>>,
    /// The uids of deleted objects that still have dependents. Their kind may have gone with them.
    departed: HashSet<String>,
    /// The objects that a workload could adopt.
    strays: BTreeSet<Id>,
    pub(super) pods: usize,
}

impl Index {
    /// A change that leaves the index as it is does not copy one that a snapshot shares.
    pub(super) fn follow(index: &mut Arc<Self>, collection_id: CollectionId, Change { before, after, .. }: &Change) {
        let bears = |object: &Arc<Object>| {
            !owners(object).is_empty() || is_adoptable(object) || index.dependents.contains_key(uid(object))
        };
        match (before, after) {
            (Some(before), Some(after)) if owners(before) == owners(after) => {}
            _ if !before.iter().chain(after).any(bears) => {}
            _ => {
                let index = Arc::make_mut(index);
                before.iter().for_each(|before| index.remove(collection_id, before));
                after.iter().for_each(|after| index.add(collection_id, after));
                let gone = before.iter().filter(|before| after.is_none() && index.dependents.contains_key(uid(before)));
                index.departed.extend(gone.map(|before| uid(before).to_owned()));
            }
        }
    }

    fn add(&mut self, collection_id: CollectionId, object: &Object) {
        for owner in owners(object) {
            self.dependents.entry(owner.text("uid").to_owned()).or_default().insert(Id::of(collection_id, object));
        }
        if is_stray(object) {
            self.strays.insert(Id::of(collection_id, object));
        }
        self.pods += usize::from(object.body["kind"] == "Pod");
    }

    fn remove(&mut self, collection_id: CollectionId, object: &Object) {
        let id = Id::of(collection_id, object);
        for owner in owners(object).iter().map(|owner| owner.text("uid")) {
            if self.dependents.get_mut(owner).is_some_and(|dependents| dependents.remove(&id) && dependents.is_empty())
            {
                self.dependents.remove(owner);
                self.departed.remove(owner);
            }
        }
        self.strays.remove(&id);
        self.pods = self.pods.saturating_sub(usize::from(object.body["kind"] == "Pod"));
    }

    pub(super) fn dependents(&self, owner: &Object) -> impl Iterator<Item = &Id> + use<'_> {
        self.dependents.get(uid(owner)).into_iter().flatten()
    }

    pub(super) fn has_departed(&self, uid: &str) -> bool {
        self.departed.contains(uid)
    }

    pub(super) fn strays<'a>(
        &'a self,
        collection_id: CollectionId,
        namespace: &'a str,
    ) -> impl Iterator<Item = &'a Id> {
        self.strays
            .range(Id::new(collection_id, namespace, "")..)
            .take_while(move |id| id.collection_id == collection_id && id.namespace == namespace)
    }
}

pub(super) fn owners(object: &Object) -> &[Value] {
    object.body.list("metadata.ownerReferences")
}

pub(super) fn controller(object: &Object) -> Option<&Value> {
    owners(object).iter().find(|owner| owner.flag("controller"))
}

pub(super) fn is_stray(object: &Object) -> bool {
    is_adoptable(object) && controller(object).is_none()
}

fn is_adoptable(object: &Object) -> bool {
    matches!(object.body.text("kind"), "Pod" | "ReplicaSet" | "ControllerRevision")
}
