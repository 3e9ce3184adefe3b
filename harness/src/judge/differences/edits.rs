//! What NEW changes of the object as it was.

use std::collections::BTreeSet;

use reapply_model::facts::{self, GENERATED_LABELS};
use reapply_model::value::Value;

use super::views::{Views, alike, solid};
use crate::assert::{Path, Segment};
use crate::judge::bookkeeping;
use crate::judge::evidence::Evidence;
use crate::judge::keys::Keys;

/// A deepest place at which the old object differs from what the server makes of NEW.
pub(in crate::judge) struct Edit<'a> {
    pub path: Path,
    pub views: Views<'a>,
    /// Whether NEW takes another member of its union.
    pub is_excluded: bool,
}

impl Edit<'_> {
    /// Whether a manifest has or had it, so that it is no default.
    pub fn is_by_hand(&self) -> bool {
        self.views.written.is_some() || !self.views.earlier.is_empty()
    }

    /// Whether it lies at or below `field`, in any item of the lists on the way.
    pub fn is_within(&self, field: &[Segment]) -> bool {
        let is_key = |segment: &&Segment| matches!(segment, Segment::Key(_));
        let mut own = self.path.0.iter().filter(is_key);
        field.iter().filter(is_key).all(|key| own.next() == Some(key))
    }
}

pub(in crate::judge) fn edits<'a>(evidence: &'a Evidence) -> Vec<Edit<'a>> {
    let mut all = Vec::new();
    walk(Edit { path: Path::default(), views: Views::of(evidence), is_excluded: false }, &mut all);
    all
}

fn walk<'a>(here: Edit<'a>, all: &mut Vec<Edit<'a>>) {
    let Edit { path, views, .. } = &here;
    if alike(views.before, views.wanted) {
        return;
    }
    let mut within = |segment, views, is_excluded| walk(Edit { path: path.child(segment), views, is_excluded }, all);
    let sides = [views.before, views.wanted].map(solid);
    match (sides, Keys::of(views.ty, views.field)) {
        ([old, new], _)
            if old.zip(new).is_some_and(|(old, new)| old.is_object() && new.is_object()) || views.is_map() =>
        {
            let keys = sides.into_iter().flatten().filter_map(Value::as_object).flat_map(|map| map.keys());
            for key in keys.collect::<BTreeSet<_>>() {
                let union = views.ty.zip(new.and_then(Value::as_object));
                let is_alias = facts::twins(views.type_name()).any(|[_, twin]| twin == key);
                if !is_alias && !bookkeeping::is_ignored(&path.0, key, false) && !GENERATED_LABELS.contains(&&**key) {
                    let is_excluded = union.is_some_and(|(ty, new)| facts::excludes(ty, new, key));
                    within(Segment::Key(key.clone()), views.member(key), is_excluded);
                }
            }
        }
        ([Some(Value::Array(old)), Some(Value::Array(new))], Keys::Keyed(keyed)) => {
            for key in old.iter().chain(new).map(|item| keyed.key(item)).collect::<BTreeSet<_>>() {
                let item = views.item(|list| keyed.copies(Some(list), &key).pop());
                within(Segment::Select(key), item, false);
            }
        }
        ([Some(Value::Array(old)), Some(Value::Array(new))], _) if old.len() == new.len() && new[0].is_object() => {
            (0..new.len()).for_each(|index| within(Segment::Index(index), views.item(|list| list.get(index)), false));
        }
        _ => all.push(here),
    }
}
