//! Built documents, each kept for as long as the definitions that it shows stay the same.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use bytes::Bytes;
use parking_lot::Mutex;
use ring::digest::{SHA512, digest};

use crate::crd::Definition;

#[derive(Clone)]
pub(super) struct Document {
    pub(super) body: Bytes,
    pub(super) hash: String,
}

impl Document {
    pub(super) fn new(body: impl Into<Bytes>) -> Self {
        let body = body.into();
        Self { hash: hash(&body), body }
    }
}

/// In the real server's form: SHA-512 in upper-case hex.
pub(super) fn hash(bytes: &[u8]) -> String {
    data_encoding::HEXUPPER.encode(digest(&SHA512, bytes).as_ref())
}

#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<String, Entry>>);

struct Entry {
    /// A weak handle keeps its address from being used again, so addresses can be compared.
    shows: Vec<Weak<Definition>>,
    document: Document,
}

impl Entry {
    fn is_of(&self, definitions: &[Arc<Definition>]) -> bool {
        let shown: HashSet<_> = self.shows.iter().map(Weak::as_ptr).collect();
        shown == definitions.iter().map(Arc::as_ptr).collect()
    }
}

impl Cache {
    pub(super) fn get(&self, key: &str, shows: &[Arc<Definition>], build: impl FnOnce() -> Document) -> Document {
        if let Some(entry) = self.0.lock().get(key).filter(|entry| entry.is_of(shows)) {
            return entry.document.clone();
        }
        let document = build();
        let mut entries = self.0.lock();
        entries.retain(|_, entry| entry.shows.iter().all(|definition| definition.strong_count() > 0));
        let entry = Entry { shows: shows.iter().map(Arc::downgrade).collect(), document: document.clone() };
        entries.insert(key.to_owned(), entry);
        document
    }
}
