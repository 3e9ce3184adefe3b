//! Objects, revisions and watch history.

mod collection;
mod history;
mod object;
mod revision;

use std::cell::OnceCell;
use std::sync::Arc;

pub(crate) use collection::Collection;
pub(crate) use history::{Change, Expired, History};
pub(crate) use object::{Object, Size, key, uid};
pub(crate) use revision::ObjectRevision;

/// Names a resource's collection.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CollectionId(pub(crate) usize);

/// Every object. A clone shares each collection until one side writes to it.
#[derive(Clone)]
pub(crate) struct Store {
    /// A collection is filled with the release's initial objects when it is first used, so that starting costs nothing.
    collections: Vec<OnceCell<Arc<Collection>>>,
    revision: u64,
}

impl Store {
    /// The initial objects have revisions up to this one.
    pub(crate) const FIRST_REVISION: u64 = 200;

    pub(crate) fn new(collections: usize) -> Self {
        Self { collections: vec![OnceCell::new(); collections], revision: Self::FIRST_REVISION }
    }

    pub(crate) fn add_collection(&mut self) -> CollectionId {
        self.collections.push(OnceCell::from(Arc::default()));
        CollectionId(self.collections.len() - 1)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Leaves the revisions up to `revision` unused.
    pub(crate) fn skip_past(&mut self, revision: u64) {
        self.revision = self.revision.max(revision) + 1;
    }

    pub(crate) fn next_revision(&mut self) -> u64 {
        self.revision += 1;
        self.revision
    }

    pub(crate) fn collection(&self, collection_id: CollectionId, initial: impl FnOnce() -> Collection) -> &Collection {
        self.collections[collection_id.0].get_or_init(|| Arc::new(initial()))
    }

    /// The collection, if it has been read.
    pub(crate) fn collection_mut(&mut self, collection_id: CollectionId) -> Option<&mut Collection> {
        self.collections[collection_id.0].get_mut().map(Arc::make_mut)
    }
}
