//! The first stage: every way in which one upgraded object differs from what NEW asks for, whoever is to blame.

mod dropped;
mod edits;
mod fields;
mod lists;
mod second_apply;
mod views;

use reapply_model::facts::{self, Fact};
use reapply_model::value::Value;

pub(super) use self::edits::{Edit, edits};
pub(super) use self::fields::{of, scaled_down};
pub(super) use self::lists::fold;
pub(crate) use self::second_apply::SecondApply;
pub(super) use self::second_apply::{is_sent_whole, of_second_apply};
pub(super) use self::views::{Views, alike, is_hollow, solid};
use super::FindingKind;
use super::evidence::Evidence;
use super::refusal::{Refusal, locate};
use crate::assert::{Path, Segment};

/// What was seen. Excuses and causes go by this.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Observed {
    /// An object of NEW is not on the server.
    NoObject,
    /// The upgrade deleted an object of NEW, and only a finalizer holds it.
    Terminating,
    /// An object that NEW dropped is on the server.
    StillThere,
    /// NEW gives the field, and the object has something else.
    Written,
    /// NEW does not give the field, and a plain create makes something else of it.
    Unwritten,
    /// NEW gives a null that the server stores, and the object has a value.
    StoredNull,
    /// What another manager wrote is gone.
    Foreign,
    /// NEW gives the field, and even a plain create drops it.
    NotStored,
    /// The items that share one key are not NEW's.
    Copies,
    /// The items of an ordered list are in another order.
    Order,
    Refusal(Refusal),
    SecondApply(SecondApply),
    /// Something that no comparison of one object shows, in words.
    Stated {
        wanted: String,
        found: String,
    },
}

/// What keeps a merge from telling the items of a list apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ambiguity {
    DuplicateKey,
    SharedMergeKey,
}

#[derive(Clone)]
pub(super) struct Difference<'a> {
    /// What it is, unless it is excused.
    pub kind: FindingKind,
    pub observed: Observed,
    pub path: Path,
    pub wanted: Option<Value>,
    pub found: Option<Value>,
    /// Whether `wanted` is simply the value that should lie at `path`.
    pub is_exact: bool,
    /// The place as each party has it.
    pub views: Views<'a>,
    /// Of a list on the way.
    pub ambiguity: Option<Ambiguity>,
    /// Whether it lies in something that NEW replaces whole.
    pub is_replaced: bool,
    /// The set as it was found, if this is about one member.
    pub set: Option<&'a Value>,
}

impl Difference<'_> {
    /// One of the whole object, with no values.
    pub fn new(kind: FindingKind, observed: Observed) -> Self {
        let (path, views) = Default::default();
        let (wanted, found, ambiguity, set) = (None, None, None, None);
        Self { kind, observed, path, wanted, found, is_exact: true, views, ambiguity, is_replaced: false, set }
    }

    pub fn refused(refusal: Refusal) -> Self {
        Self { path: refusal.path(), ..Self::new(FindingKind::Refused, Observed::Refusal(refusal)) }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        if let Observed::Refusal(refusal) = &self.observed { Some(refusal) } else { None }
    }

    /// The fields that a refusal names, as far as the object has them.
    pub fn refused_fields(&self, evidence: &Evidence) -> Vec<Path> {
        let objects: Vec<_> =
            [Some(&evidence.manifest.value), Some(evidence.wanted), evidence.before].into_iter().flatten().collect();
        let is_field = |path: &Path| matches!(path.0.first(), Some(Segment::Key(key)) if key == "spec" || objects.iter().any(|it| it.get(key).is_some()));
        self.refusal()
            .into_iter()
            .flat_map(Refusal::causes)
            .map(|cause| locate(&cause.field, &objects))
            .filter(is_field)
            .collect()
    }

    /// Whether it is about a value that is sent, and that the server does not keep.
    pub fn is_dropped(&self) -> bool {
        let is_sent = self.wanted.as_ref().is_some_and(|sent| !is_hollow(sent)) && self.found.is_none();
        self.observed == Observed::NotStored || self.observed == Observed::SecondApply(SecondApply::Claims) && is_sent
    }

    /// Whether it is about a value that is NEW's to give or to leave out.
    pub fn is_of_manifest(&self) -> bool {
        matches!(self.observed, Observed::Written | Observed::Unwritten)
    }

    /// The name of its field. Empty for an item of a list.
    pub fn key(&self) -> &str {
        if let Some(Segment::Key(key)) = self.path.0.last() { key } else { "" }
    }

    pub fn has(&self, fact: Fact) -> bool {
        facts::holds(self.views.owner, self.key(), fact)
    }

    pub fn has_alias(&self) -> bool {
        facts::alias(self.views.owner, self.key()).is_some()
    }
}
