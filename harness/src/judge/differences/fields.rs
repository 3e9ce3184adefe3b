//! Walking an object's fields.

use std::collections::BTreeSet;

use reapply_model::facts;
use reapply_model::value::Value;

use super::views::{Views, alike, solid};
use super::{Ambiguity, Difference, Observed};
use crate::assert::{Path, Segment};
use crate::judge::evidence::Evidence;
use crate::judge::keys::Keys;
use crate::judge::{FindingKind, bookkeeping};

pub(super) struct Walk<'a> {
    pub evidence: &'a Evidence<'a>,
    pub path: Vec<Segment>,
    pub ambiguity: Option<Ambiguity>,
    pub is_replaced: bool,
    pub differences: Vec<Difference<'a>>,
}

/// The differences after the first apply.
pub(in crate::judge) fn of<'a>(evidence: &'a Evidence<'a>) -> Vec<Difference<'a>> {
    let is_terminating = |object: &Value| !object["metadata"]["deletionTimestamp"].is_null();
    let Some(found) = evidence.found else { return vec![Difference::new(FindingKind::Lost, Observed::NoObject)] };
    if is_terminating(found) && !evidence.before.is_some_and(is_terminating) {
        return vec![Difference::new(FindingKind::Lost, Observed::Terminating)];
    }
    let mut walk = Walk { evidence, path: Vec::new(), ambiguity: None, is_replaced: false, differences: Vec::new() };
    walk.members(&Views::of(evidence));
    walk.dropped(&evidence.written, evidence.wanted, evidence.ty, None);
    walk.differences
}

/// Replicas that fall because NEW no longer gives them. A fresh install has as few, so nothing else shows it.
pub(in crate::judge) fn scaled_down<'a>(evidence: &'a Evidence<'a>) -> Option<Difference<'a>> {
    let views = Views::of(evidence).member("spec").member("replicas");
    let is_fewer = solid(views.written).is_none() && views.found?.as_i64()? < views.before?.as_i64()?;
    is_fewer.then(|| Difference {
        path: Path::of(["spec", "replicas"]),
        wanted: views.before.cloned(),
        found: views.found.cloned(),
        ..Difference::new(FindingKind::ScaledDown, Observed::Unwritten)
    })
}

impl<'a> Walk<'a> {
    pub fn within(&mut self, segment: Segment, look: impl FnOnce(&mut Self)) {
        let outer = (self.ambiguity, self.is_replaced);
        self.path.push(segment);
        look(self);
        self.path.pop();
        (self.ambiguity, self.is_replaced) = outer;
    }

    pub fn value(&mut self, views: &Views<'a>) {
        if views.foreign.is_empty() && alike(views.wanted, views.found) {
            return;
        }
        let (wanted, found) = (solid(views.wanted), solid(views.found));
        let all = |is: fn(&Value) -> bool| views.live().all(|value| value.is_null() || is(value));
        if all(Value::is_object) && (views.is_map() || wanted.is_some() && found.is_some()) {
            self.members(views);
        } else if all(Value::is_array) {
            self.list(views, &Keys::of(views.ty, views.field));
        } else {
            self.whole(views);
        }
    }

    fn members(&mut self, views: &Views<'a>) {
        let keys: BTreeSet<_> = views.live().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
        // NEW replaces an atomic value whole, and takes back a union that someone else switched, even for a member that
        // the server drops.
        let is_switched = |[before, after]: &[Option<&Value>; 2]| {
            let has = |side: &Option<&Value>, key| side.is_some_and(|side| side.get(key).is_some());
            let is_dropped =
                |key, value: &Value| value.is_object() && !has(&views.wanted, key) && views.type_name() == "Volume";
            let mut written = views.written.and_then(Value::as_object).into_iter().flatten();
            !views.is_map() && written.any(|(key, it)| (has(before, key) || is_dropped(key, it)) && !has(after, key))
        };
        let replaces = views.is_atomic() && views.is_written() || views.foreign.iter().any(is_switched);
        // An alias is looked at with the field that it stands for.
        let aliases: Vec<_> = keys.iter().filter_map(|key| facts::alias(views.type_name(), key)).collect();
        for key in keys.into_iter().filter(|key| !aliases.contains(&key.as_str())) {
            if !bookkeeping::is_ignored(&self.path, key, self.evidence.has_own_status) {
                let inner = views.member(key);
                self.within(Segment::Key(key.clone()), |walk| {
                    walk.is_replaced |= replaces && alike(inner.wanted, inner.found);
                    walk.value(&inner);
                });
            }
        }
    }

    /// Compares a value without looking into it.
    pub fn whole(&mut self, views: &Views<'a>) {
        let (wanted, found) = (solid(views.wanted), solid(views.found));
        let is_object = |value: Option<&Value>| value.is_some_and(Value::is_object);
        // What the server drops from NEW leaves the place to others.
        let is_ours = views.is_written() && (wanted.is_some() || views.foreign.is_empty());
        let (kind, observed, wanted) = match views.foreign_write().filter(|_| !is_ours) {
            Some([_, after]) => {
                let stays = if is_object(after) { found.is_some() } else { alike(after, found) };
                if stays || solid(after).is_none() {
                    return;
                }
                (FindingKind::Lost, Observed::Foreign, after)
            }
            None if alike(wanted, found) => return,
            None if is_ours => {
                let kind = if found.is_some() { FindingKind::WrongValue } else { FindingKind::Lost };
                (kind, Observed::Written, if is_object(wanted) { views.written } else { wanted })
            }
            None if views.was_written() => (FindingKind::LeftBehind, Observed::Unwritten, wanted),
            None if views.is_stored_null() => (FindingKind::WrongValue, Observed::StoredNull, views.wanted),
            None => (FindingKind::StaleDefault, Observed::Unwritten, wanted),
        };
        self.note(Difference::new(kind, observed), views, [wanted, found]);
    }

    pub fn note(&mut self, difference: Difference<'a>, views: &Views<'a>, sides: [Option<&Value>; 2]) {
        let ([wanted, found], Self { ambiguity, is_replaced, .. }) = (sides.map(Option::<&Value>::cloned), &*self);
        let (path, views, ambiguity, is_replaced) = (Path(self.path.clone()), views.clone(), *ambiguity, *is_replaced);
        self.differences.push(Difference { path, wanted, found, views, ambiguity, is_replaced, ..difference });
    }

    /// For a difference that no single value would mend.
    pub fn note_inexact(&mut self, kind: FindingKind, observed: Observed, sides: [Option<&Value>; 2]) {
        self.note(Difference { is_exact: false, ..Difference::new(kind, observed) }, &Views::default(), sides);
    }
}
