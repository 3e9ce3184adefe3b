//! Comparing lists: by key, as sets, or by place.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Walk;
use super::views::{Views, alike};
use crate::assert::Segment;
use crate::judge::keys::{Key, Keyed, Keys, items};
use crate::judge::{Cause, Kind};

/// The keyed lists whose order has a meaning.
const ORDERED: [&str; 2] = ["env", "initContainers"];

impl Walk<'_> {
    pub(super) fn list(&mut self, views: &Views, keys: &Keys) {
        match keys {
            Keys::Keyed(keyed) => self.keyed(views, keyed),
            Keys::Set => self.set(views),
            Keys::Atomic => self.atomic(views),
        }
    }

    fn atomic(&mut self, views: &Views) {
        let (wanted, found) = (items(views.wanted), items(views.found));
        let is_aligned = wanted.len() == found.len() && wanted.len() == items(views.written).len();
        if !is_aligned || !wanted.iter().any(Value::is_object) {
            return self.whole(views);
        }
        for (index, (wanted, found)) in wanted.iter().zip(found).enumerate() {
            if !alike(Some(wanted), Some(found)) {
                let item = views.inner(views.ty.and_then(|ty| ty.items()), |list| list.get(index));
                self.within(Segment::Index(index), |walk| walk.value(&item));
            }
        }
    }

    /// A member has no path of its own, so each sort of fault is told once, of the whole list.
    fn set(&mut self, views: &Views) {
        let start = self.findings.len();
        let mut seen = Vec::new();
        for member in views.live().flat_map(|list| items(Some(list))) {
            if !seen.contains(&member) {
                seen.push(member);
                self.whole(&views.inner(None, |list| items(Some(list)).iter().find(|other| *other == member)));
            }
        }
        let mut told: Vec<_> = self.findings.split_off(start);
        let lost = told.iter().filter_map(|finding| finding.wanted.as_ref());
        let kept = items(views.found).iter().filter(|member| {
            !told.iter().any(|finding| finding.kind == Kind::LeftBehind && finding.found.as_ref() == Some(member))
        });
        let wanted: Value = kept.chain(lost).cloned().collect();
        told.sort_by_key(|finding| finding.kind);
        told.dedup_by_key(|finding| finding.kind);
        for mut finding in told {
            (finding.wanted, finding.found, finding.is_exact) = (Some(wanted.clone()), views.found.cloned(), false);
            self.findings.push(finding);
        }
    }

    fn keyed(&mut self, views: &Views, keyed: &Keyed) {
        let mut keys: Vec<Key> = Vec::new();
        for key in views.live().flat_map(|list| items(Some(list))).map(|item| keyed.key(item)) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let name = self.key().to_owned();
        let lists = || views.live().chain(views.earlier.iter().copied());
        for key in &keys {
            // Of two items with one key, the last wins.
            let mut item = views.inner(views.ty.and_then(|ty| ty.items()), |list| keyed.copies(Some(list), key).pop());
            // Nothing says which of NEW's copies another manager's write would belong to.
            if keyed.copies(views.written, key).len() > 1 {
                item.foreign.clear();
            }
            let [wanted, found] = [views.wanted, views.found].map(|list| keyed.copies(list, key));
            if item.foreign.is_empty() && wanted == found {
                continue;
            }
            if wanted.is_empty() && found.is_empty() && is_renumbered(&item, views.wanted) {
                continue;
            }
            let (outer, start) = (self.suspect, self.findings.len());
            if lists().any(|list| keyed.copies(Some(list), key).len() > 1) {
                self.suspect = Some(Cause::DuplicateKey);
            } else if lists().any(|list| keyed.confuses(list, key)) {
                self.suspect = Some(Cause::SharedMergeKey);
            }
            let is_repeated = wanted.len() > 1 || found.len() > 1;
            let segment = if key.is_empty() { Segment::Index(0) } else { Segment::Select(key.clone()) };
            self.within(segment, |walk| match is_repeated && !wanted.is_empty() && !found.is_empty() {
                true => walk.repeated(&name, &item, [&wanted, &found, &keyed.copies(views.fresh, key)]),
                false => walk.value(&item),
            });
            for finding in self.findings.iter_mut().skip(start).filter(|_| is_repeated || key.is_empty()) {
                finding.is_exact = false;
            }
            self.suspect = outer;
        }
        if ORDERED.contains(&name.as_str()) {
            self.order(views, keyed);
        }
    }

    /// One key with several items. A tool may fold them, as long as they mean the same.
    fn repeated(&mut self, list: &str, last: &Views, [wanted, found, fresh]: [&[&Value]; 3]) {
        let all = |copies: &[&Value]| copies.iter().copied().cloned().collect::<Value>();
        let start = self.findings.len();
        let kind = if list == "hostAliases" {
            let names = |copies: &[&Value]| -> BTreeSet<_> {
                copies.iter().flat_map(|alias| items(alias.get("hostnames"))).map(Value::to_string).collect()
            };
            let (wanted, found) = (names(wanted), names(found));
            (wanted != found).then(|| if wanted.is_subset(&found) { Kind::LeftBehind } else { Kind::Lost })
        } else {
            self.value(last);
            let is_lost =
                |copy: &&Value| !found.contains(copy) && (self.evidence.fresh.is_none() || fresh.contains(copy));
            match found.len() > wanted.len() {
                true => Some(Kind::LeftBehind),
                false => (list != "env" && wanted.iter().any(is_lost)).then_some(Kind::Lost),
            }
        };
        if let Some(kind) = kind.filter(|_| self.findings.len() == start && last.foreign.is_empty()) {
            self.report(kind, None, Some(&all(wanted)), Some(&all(found)));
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
            self.report(Kind::WrongValue, Some(Cause::Order), Some(&wanted), Some(&found));
            self.findings.last_mut().into_iter().for_each(|finding| finding.is_exact = false);
        }
    }
}

/// Whether someone gave one of NEW's ports another number or protocol. Names are unique, so NEW's takes its place.
fn is_renumbered(item: &Views, wanted: Option<&Value>) -> bool {
    let name = item.before.and_then(|before| before.get("name"));
    item.ty.is_some_and(|ty| ty.go_name.ends_with("Port"))
        && name.is_some_and(|name| items(wanted).iter().any(|port| port["name"] == *name))
}
