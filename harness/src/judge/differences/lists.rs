//! Comparing lists: by key, as sets, or by place.

use std::collections::BTreeSet;

use itertools::Itertools;
use reapply_model::facts::{self, Fact};
use reapply_model::value::Value;

use super::fields::Walk;
use super::views::{Views, alike, solid};
use super::{Ambiguity, Difference, Observed};
use crate::assert::Segment;
use crate::judge::FindingKind;
use crate::judge::keys::{Key, Keyed, Keys, items};

impl<'a> Walk<'a> {
    pub fn list(&mut self, views: &Views<'a>, keys: &Keys) {
        match keys {
            Keys::Keyed(keyed) => self.keyed(views, keyed),
            Keys::Set => self.set(views),
            Keys::Atomic => self.atomic(views),
        }
    }

    fn atomic(&mut self, views: &Views<'a>) {
        let (wanted, found) = (items(views.wanted), items(views.found));
        let is_aligned = wanted.len() == found.len() && wanted.len() == items(views.written).len();
        if !is_aligned || !wanted.iter().any(Value::is_object) {
            return self.whole(views);
        }
        for (index, (wanted, found)) in wanted.iter().zip(found).enumerate() {
            if !alike(Some(wanted), Some(found)) {
                self.within(Segment::Index(index), |walk| walk.value(&views.item(|list| list.get(index))));
            }
        }
    }

    fn set(&mut self, views: &Views<'a>) {
        let start = self.differences.len();
        for member in views.live().flat_map(|list| items(Some(list))).unique() {
            self.whole(&views.inner(None, |list| items(Some(list)).iter().find(|other| *other == member)));
        }
        self.differences[start..].iter_mut().for_each(|it| it.set = Some(views.found.unwrap_or(&Value::Null)));
    }

    fn keyed(&mut self, views: &Views<'a>, keyed: &Keyed) {
        let keys = views.live().flat_map(|list| items(Some(list))).map(|item| keyed.key(item));
        let name = if let Some(Segment::Key(name)) = self.path.last() { name.clone() } else { "".into() };
        let lists = || views.live().chain(views.earlier.iter().copied());
        for key in &keys.unique().collect_vec() {
            // Of two items with one key, the last wins.
            let mut item = views.item(|list| keyed.copies(Some(list), key).pop());
            // Nothing says which of NEW's copies another manager's write would belong to.
            if keyed.copies(views.written, key).len() > 1 {
                item.foreign.clear();
            }
            let [wanted, found] = [views.wanted, views.found].map(|list| keyed.copies(list, key));
            if item.foreign.is_empty() && wanted == found {
                continue;
            }
            let (start, is_repeated) = (self.differences.len(), wanted.len() > 1 || found.len() > 1);
            self.within(if key.is_empty() { Segment::Index(0) } else { Segment::Select(key.clone()) }, |walk| {
                walk.is_replaced |= wanted.is_empty() && found.is_empty() && is_renumbered(&item, views.wanted);
                if lists().any(|list| keyed.copies(Some(list), key).len() > 1) {
                    walk.ambiguity = Some(Ambiguity::DuplicateKey);
                } else if lists().any(|list| keyed.confuses(list, key)) {
                    walk.ambiguity = Some(Ambiguity::SharedMergeKey);
                }
                match is_repeated && !wanted.is_empty() && !found.is_empty() {
                    true => walk.repeated(&name, &item, [&wanted, &found, &keyed.copies(views.fresh, key)]),
                    false => walk.value(&item),
                }
            });
            self.differences[start..].iter_mut().for_each(|it| it.is_exact &= !is_repeated && !key.is_empty());
        }
        if facts::holds_anywhere(&name, Fact::Ordered) {
            self.order(views, keyed);
        }
    }

    /// One key with several items. A tool may fold them, as long as they mean the same.
    fn repeated(&mut self, list: &str, last: &Views<'a>, [wanted, found, fresh]: [&[&Value]; 3]) {
        let all = |copies: &[&Value]| copies.iter().copied().cloned().collect::<Value>();
        let kind = if list == "hostAliases" {
            let names = |copies: &[&Value]| -> BTreeSet<_> {
                copies.iter().flat_map(|alias| items(alias.get("hostnames"))).map(Value::to_string).collect()
            };
            let (wanted, found) = (names(wanted), names(found));
            let kind = if wanted.is_subset(&found) { FindingKind::LeftBehind } else { FindingKind::Lost };
            (wanted != found).then_some(kind)
        } else {
            self.value(last);
            let is_lost =
                |copy: &&Value| !found.contains(copy) && (self.evidence.fresh.is_none() || fresh.contains(copy));
            match found.len() > wanted.len() {
                true => Some(FindingKind::LeftBehind),
                false => (list != "env" && wanted.iter().any(is_lost)).then_some(FindingKind::Lost),
            }
        };
        if let Some(kind) = kind.filter(|_| last.foreign.is_empty()) {
            self.note_inexact(kind, Observed::Copies, [Some(&all(wanted)), Some(&all(found))]);
        }
    }

    /// Holds the order of those items that both lists have once.
    fn order(&mut self, views: &Views, keyed: &Keyed) {
        let keys = |list| items(list).iter().map(|item| keyed.key(item)).collect::<Vec<_>>();
        let (wanted, found) = (keys(views.wanted), keys(views.found));
        let is_single =
            |key: &&Key| [&wanted, &found].iter().all(|keys| keys.iter().filter(|each| each == key).count() == 1);
        let names = |keys: &[Key]| -> Value {
            keys.iter().filter(is_single).flatten().map(|(_, name)| name.as_str()).collect()
        };
        let (wanted, found) = (names(&wanted), names(&found));
        if wanted != found {
            self.note_inexact(FindingKind::WrongValue, Observed::Order, [Some(&wanted), Some(&found)]);
        }
    }
}

/// Whether someone gave one of NEW's ports another number or protocol. Names are unique, so NEW's takes its place.
fn is_renumbered(item: &Views, wanted: Option<&Value>) -> bool {
    let name = item.before.and_then(|before| before.get("name"));
    item.type_name().ends_with("Port") && name.is_some_and(|name| items(wanted).iter().any(|it| it["name"] == *name))
}

/// Tells each fault of a list once. A member of a set has no path of its own, so the whole set stands for it; and copies
/// of an item say nothing that a difference within the item has not said.
pub(in crate::judge) fn fold<'a>(differences: &[Difference<'a>]) -> Vec<Difference<'a>> {
    let mut folded: Vec<Difference> = Vec::new();
    for run in differences.chunk_by(|a, b| a.set.is_some() && b.set.is_some() && a.path == b.path) {
        let Some(set) = run[0].set else {
            let is_within = |last: &Difference| last.path.0.starts_with(&run[0].path.0);
            let is_said = run[0].observed == Observed::Copies && folded.last().is_some_and(is_within);
            folded.extend(run.iter().filter(|_| !is_said).cloned());
            continue;
        };
        let is_left = |member| run.iter().any(|it| it.kind == FindingKind::LeftBehind && it.found.as_ref() == member);
        let kept = items(Some(set)).iter().filter(|member| !is_left(Some(*member)));
        let wanted: Value = kept.chain(run.iter().filter_map(|it| it.wanted.as_ref())).cloned().collect();
        for member in run.iter().unique_by(|it| it.kind).sorted_by_key(|it| it.kind).cloned() {
            let (wanted, found) = (Some(wanted.clone()), solid(Some(set)).cloned());
            folded.push(Difference { wanted, found, is_exact: false, set: None, ..member });
        }
    }
    folded
}
