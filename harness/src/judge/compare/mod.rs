//! Holding one upgraded object against what NEW asks for.

mod dropped;
mod lists;
mod views;

use std::borrow::Cow;
use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use reapply_model::schema::Type;
use serde_json::Value;

use self::views::{Views, alike, is_hollow, solid};
use super::history::Past;
use super::keys::Keys;
use super::{Cause, Finding, Kind, bookkeeping, line};
use crate::assert::{Lookup, Path, Segment, owners, selected};
use crate::input::{Manifest, ObjectId};

/// All that is known of one object.
pub(super) struct Evidence<'a> {
    pub manifest: &'a Manifest,
    pub ty: Option<&'a Type>,
    /// Whether `status` is a field like any other: a custom kind without the subresource.
    pub has_own_status: bool,
    /// What a plain create makes of the manifest.
    pub wanted: &'a Value,
    pub before: Option<&'a Value>,
    pub found: Option<&'a Value>,
    /// What a fresh install by the tool gives. It can only excuse a difference.
    pub fresh: Option<&'a Value>,
    pub past: &'a Past,
}

impl Evidence<'_> {
    /// The managers that own what was found at `path`.
    pub fn owners(&self, path: &Path) -> Vec<String> {
        let Some(found) = self.found else { return Vec::new() };
        match path.lookup(found) {
            Lookup::Found(_, exact) => owners(found, &exact, self.ty),
            // Items that share a key are owned together.
            Lookup::Ambiguous(Path(ref item), _) if let [list @ .., Segment::Select(key)] = &item[..] => {
                let Lookup::Found(items, exact) = Path(list.to_vec()).lookup(found) else { return Vec::new() };
                let first = selected(items, key).first().map_or(0, |(index, _)| *index);
                owners(found, &exact.child(Segment::Index(first)), self.ty)
            }
            _ => Vec::new(),
        }
    }
}

struct Walk<'a> {
    evidence: &'a Evidence<'a>,
    path: Vec<Segment>,
    /// What is amiss with a list on the way.
    suspect: Option<Cause>,
    findings: Vec<Finding>,
}

pub(super) fn compare(evidence: &Evidence) -> Vec<Finding> {
    let Evidence { manifest, past, .. } = evidence;
    let Some(found) = evidence.found else {
        let finding = Finding::new(Kind::Lost, Cause::Unknown, manifest);
        return vec![Finding { wanted: Some("the object".into()), ..finding }];
    };
    let written = as_stored(&manifest.id, &manifest.value);
    let earlier: Vec<_> = past.written.iter().map(|old| as_stored(&old.id, &old.value)).collect();
    let views = Views {
        ty: evidence.ty,
        field: None,
        written: Some(&written),
        wanted: Some(evidence.wanted),
        found: Some(found),
        fresh: evidence.fresh,
        before: evidence.before,
        earlier: earlier.iter().map(|old| &**old).collect(),
        foreign: past.foreign.iter().map(|pair| pair.each_ref().map(Some)).collect(),
    };
    let mut walk = Walk { evidence, path: Vec::new(), suspect: None, findings: Vec::new() };
    walk.members(&views);
    walk.dropped(&written, evidence.wanted, evidence.ty, None);
    walk.findings
}

/// A manifest, with a Secret's `stringData` where the server puts it.
fn as_stored<'a>(id: &ObjectId, manifest: &'a Value) -> Cow<'a, Value> {
    let Some(plain) = manifest["stringData"].as_object().filter(|_| id.is_secret()) else {
        return Cow::Borrowed(manifest);
    };
    let mut data = manifest["data"].as_object().cloned().unwrap_or_default();
    data.extend(
        plain.iter().filter_map(|(key, text)| Some((key.clone(), BASE64_STANDARD.encode(text.as_str()?).into()))),
    );
    let mut stored = manifest.clone();
    (stored["data"], stored["stringData"]) = (data.into(), Value::Null);
    Cow::Owned(stored)
}

impl Walk<'_> {
    fn within(&mut self, segment: Segment, look: impl FnOnce(&mut Self)) {
        self.path.push(segment);
        look(self);
        self.path.pop();
    }

    fn key(&self) -> &str {
        if let Some(Segment::Key(key)) = self.path.last() { key } else { "" }
    }

    fn value(&mut self, views: &Views) {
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

    fn members(&mut self, views: &Views) {
        let keys: BTreeSet<_> = views.live().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
        // NEW replaces an atomic value whole, and takes back a union that someone else switched, even for a member that
        // the server drops.
        let is_switched = |[before, after]: &[Option<&Value>; 2]| {
            let has = |side: &Option<&Value>, key| side.is_some_and(|side| side.get(key).is_some());
            let is_dropped = |key, value: &Value| value.is_object() && !has(&views.wanted, key) && views.is_volume();
            let mut written = views.written.and_then(Value::as_object).into_iter().flatten();
            !views.is_map() && written.any(|(key, it)| (has(before, key) || is_dropped(key, it)) && !has(after, key))
        };
        let overrules = views.is_atomic() && views.is_written() || views.foreign.iter().any(is_switched);
        for key in keys {
            let is_alias = key == "serviceAccount" && views.is_pod_spec();
            let is_counter = bookkeeping::is_counter(&self.evidence.manifest.id, key);
            if is_alias || is_counter || bookkeeping::is_ignored(&self.path, key, self.evidence.has_own_status) {
                continue;
            }
            let inner = views.member(key);
            if !(overrules && alike(inner.wanted, inner.found)) {
                self.within(Segment::Key(key.clone()), |walk| walk.value(&inner));
            }
        }
    }

    /// Judges a value without looking into it.
    fn whole(&mut self, views: &Views) {
        let (wanted, found) = (solid(views.wanted), solid(views.found));
        let differs = !alike(wanted, found);
        // What the server drops from NEW leaves the place to others.
        if views.is_written() && (wanted.is_some() || views.foreign.is_empty()) {
            let is_tools_own =
                self.key() == "app.kubernetes.io/managed-by" && views.fresh.is_some_and(|_| alike(views.fresh, found));
            let is_nothing = found.is_none() && wanted.is_some_and(|wanted| wanted.is_array() && is_hollow(wanted));
            if differs && !is_tools_own && !is_nothing {
                let shown = if wanted.is_some_and(|wanted| wanted.is_object()) { views.written } else { wanted };
                self.report(if found.is_some() { Kind::WrongValue } else { Kind::Lost }, None, shown, found);
            }
            return;
        }
        if let Some([before, after]) = views.foreign_write() {
            // What someone wrote into a struct or an item goes with it, once NEW drops it.
            let is_within = solid(before).is_some_and(Value::is_object);
            let is_gone =
                if solid(after).is_some_and(Value::is_object) { found.is_none() } else { !alike(after, found) };
            // NEW also has a say in what it names or turns off, and in what an earlier manifest had too.
            let is_turned_off = views.written.is_some_and(Value::is_boolean) || views.is_stored_null();
            let is_ours = views.is_written() || is_turned_off || views.had(after);
            if is_gone
                && !is_within
                && !is_ours
                && solid(after).is_some_and(|after| !is_hollow(after))
                && !self.is_generated(views)
            {
                let cause = if self.key() == "ipFamilies" { Cause::KeptByServer } else { Cause::OthersField };
                self.report(Kind::Lost, Some(cause), after, found);
                self.findings.last_mut().into_iter().for_each(|finding| finding.is_theirs = true);
            }
            return;
        }
        if !differs || self.is_generated(views) {
            return;
        }
        let was_written = views.was_written();
        if !was_written && found.is_some() && views.is_stored_null() {
            return self.report(Kind::WrongValue, Some(Cause::ExplicitNull), views.wanted, found);
        }
        // An empty selector selects everything, and none selects nothing.
        let is_empty = |value: &Value| is_hollow(value) && !(value.is_object() && self.key().ends_with("elector"));
        let is_husk = wanted.is_none_or(is_empty) && found.is_none_or(is_empty);
        if is_husk || self.evidence.fresh.is_some() && alike(views.fresh, found) {
            return;
        }
        if was_written {
            self.report(Kind::LeftBehind, None, wanted, found);
        } else if !bookkeeping::is_a_mark(&self.path) && views.foreign.is_empty() {
            self.report(Kind::StaleDefault, Some(Cause::DefaultIsKept), wanted, found);
        }
    }

    fn is_generated(&self, views: &Views) -> bool {
        let stays_headless = self.key() == "clusterIP" && views.found.is_some_and(|found| found == "None");
        bookkeeping::is_generated(&self.evidence.manifest.id, self.key()) && !stays_headless
    }

    fn report(&mut self, kind: Kind, cause: Option<Cause>, wanted: Option<&Value>, found: Option<&Value>) {
        let Evidence { manifest, past, .. } = self.evidence;
        let path = Path(self.path.clone());
        let is_blamed = |_: &Cause| kind != Kind::StaleDefault;
        let cause =
            self.suspect.filter(is_blamed).or(cause).unwrap_or_else(|| Cause::of_field(kind, &path, self.evidence));
        let in_old = past.written.iter().rev().find_map(|old| line::exactly(old, &path));
        let at = match kind {
            Kind::LeftBehind | Kind::Lost => line::exactly(manifest, &path).filter(|_| kind == Kind::Lost).or(in_old),
            _ => None,
        };
        self.findings.push(Finding {
            at: at.unwrap_or_else(|| line::nearest(manifest, &path)),
            owners: if kind == Kind::LeftBehind { self.evidence.owners(&path) } else { Vec::new() },
            path,
            wanted: wanted.cloned(),
            found: found.cloned(),
            ..Finding::new(kind, cause, manifest)
        });
    }
}
