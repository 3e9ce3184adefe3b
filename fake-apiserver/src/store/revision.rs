//! An object as it was at one revision.

use std::sync::{Arc, OnceLock};

use super::Object;
use crate::codec::Packed;
use crate::merge::Managers;

/// A recent write is kept as a tree. Any other is kept as text, which also lets the next write reuse the tree's memory
/// while the processor still has it in its cache.
#[derive(Clone)]
pub(crate) enum ObjectRevision {
    Tree(Arc<Object>),
    Text(Arc<PackedObject>),
}

pub(crate) struct PackedObject {
    body: Packed,
    managers: Managers,
    /// Once it has been [borrowed](ObjectRevision::borrowed).
    tree: OnceLock<Arc<Object>>,
}

impl PackedObject {
    fn unpack(&self) -> Arc<Object> {
        Arc::new(Object { body: self.body.unpack(), managers: self.managers.clone() })
    }
}

impl ObjectRevision {
    pub(super) fn packed(&self) -> Self {
        let (body, managers) = match self {
            Self::Tree(object) => (Packed::of(&object.body), object.managers.clone()),
            Self::Text(text) => (text.body.clone(), text.managers.clone()),
        };
        Self::Text(Arc::new(PackedObject { body, managers, tree: OnceLock::new() }))
    }

    /// For one request.
    pub(crate) fn object(&self) -> Arc<Object> {
        match self {
            Self::Tree(object) => object.clone(),
            Self::Text(text) => text.tree.get().cloned().unwrap_or_else(|| text.unpack()),
        }
    }

    /// For rules and controllers, which come back to the same objects. The tree stays until the object is written.
    pub(super) fn borrowed(&self) -> &Arc<Object> {
        match self {
            Self::Tree(object) => object,
            Self::Text(text) => text.tree.get_or_init(|| text.unpack()),
        }
    }
}
