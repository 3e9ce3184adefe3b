//! Whether applying NEW a second time leaves things alone, and says so.

use reapply_model::facts::SERVERS_OWN;
use reapply_model::is_zero;
use reapply_model::schema::{Field, Type};
use reapply_model::value::Value;

use super::{Difference, Observed};
use crate::assert::{Path, Segment, same, selected};
use crate::input::ObjectId;
use crate::judge::evidence::Evidence;
use crate::judge::keys::Keys;
use crate::judge::{FindingKind, bookkeeping};
use crate::stage::{Traces, Transition};
use crate::tool::LAST_APPLIED;

/// What a second apply did to an object that it should have left alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SecondApply {
    Deletes,
    Recreates,
    Writes,
    /// It gets a new resourceVersion, and no other value.
    WritesNothingNew,
    Claims,
}

impl SecondApply {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Deletes => "it deletes the object",
            Self::Recreates => "it deletes the object and creates it again",
            Self::Writes | Self::WritesNothingNew => "it writes the object",
            Self::Claims => "it reports a change, and makes none",
        }
    }
}

/// A place where two values differ, with each one's side.
#[derive(Default)]
struct Gap(Vec<Segment>, Option<Value>, Option<Value>);

/// One for each field that shows it, the most telling first. `object` is from a repeated apply, of which `traces` are.
pub(in crate::judge) fn of_second_apply<'a>(
    Evidence { manifest, ty, .. }: &Evidence,
    object: &Transition,
    traces: &Traces,
) -> Vec<Difference<'a>> {
    if !object.moved() && !traces.claims_change(&object.id) {
        return Vec::new();
    }
    let [Some(before), after] = &object.values() else { return Vec::new() };
    let (what, mut gaps) = match after {
        None => (SecondApply::Deletes, Vec::new()),
        Some(_) if object.is_recreated() => (SecondApply::Recreates, Vec::new()),
        Some(after) if object.moved() => match changed(&object.id, before, after, &[]) {
            None => (SecondApply::WritesNothingNew, dropped_collections(&manifest.value, after, *ty)),
            Some(gap) => (SecondApply::Writes, vec![gap]),
        },
        Some(after) => {
            let patch = traces.last_write(&object.id).and_then(|write| serde_json::from_slice(&write.body).ok());
            let gaps = patch.filter(Value::is_object).map(|patch| in_vain(&patch, after, *ty));
            (SecondApply::Claims, gaps.unwrap_or_default())
        }
    };
    gaps.extend(gaps.is_empty().then(Gap::default));
    let whole = Difference::new(FindingKind::NeverSettles, Observed::SecondApply(what));
    gaps.into_iter()
        .map(|Gap(path, wanted, found)| Difference { path: Path(path), wanted, found, ..whole.clone() })
        .collect()
}

/// Whether `path` leads into a list that a patch replaces whole, as it does each of a custom resource's.
pub(in crate::judge) fn is_sent_whole(path: &[Segment], is_custom: bool) -> bool {
    path.iter()
        .any(|segment| matches!(segment, Segment::Index(_)) || is_custom && matches!(segment, Segment::Select(_)))
}

fn changed(id: &ObjectId, before: &Value, after: &Value, path: &[Segment]) -> Option<Gap> {
    let within = |segment, before, after| changed(id, before, after, &[path, &[segment]].concat());
    match (before, after) {
        _ if before == after => None,
        (Value::Object(old), Value::Object(new)) => old.keys().chain(new.keys()).find_map(|key| {
            let is_noise =
                SERVERS_OWN.contains(&key.as_str()) || key == LAST_APPLIED || bookkeeping::is_counter(id, key);
            if is_noise { None } else { within(Segment::Key(key.clone()), &before[key], &after[key]) }
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(index, (old, new))| within(Segment::Index(index), old, new))
        }
        _ => {
            let [before, after] = [before, after].map(|side| (!side.is_null()).then(|| side.clone()));
            Some(Gap(path.to_vec(), before, after))
        }
    }
}

/// The empty maps and lists of the manifest that the server did not keep.
fn dropped_collections(manifest: &Value, live: &Value, ty: Option<&Type>) -> Vec<Gap> {
    let mut all = Vec::new();
    unmet(manifest, Some(live), (ty, None), &mut Vec::new(), &mut all);
    let is_empty = |sent: &Value| (sent.is_object() || sent.is_array()) && is_zero(sent);
    all.retain(|Gap(_, sent, kept)| kept.is_none() && sent.as_ref().is_some_and(is_empty));
    all
}

/// What a patch that changed nothing asks for. The object's own fields are told before its metadata and status.
fn in_vain(patch: &Value, live: &Value, ty: Option<&Type>) -> Vec<Gap> {
    let mut all = Vec::new();
    unmet(patch, Some(live), (ty, None), &mut Vec::new(), &mut all);
    let rank = |Gap(path, sent, kept): &Gap| {
        let is_aside = matches!(path.first(), Some(Segment::Key(key)) if key == "status" || key == "metadata");
        (sent == kept, is_aside, sent.is_none())
    };
    all.sort_by_key(rank);
    all
}

fn unmet(
    sent: &Value,
    live: Option<&Value>,
    (ty, field): (Option<&Type>, Option<&Field>),
    path: &mut Vec<Segment>,
    all: &mut Vec<Gap>,
) {
    match (sent, live) {
        (_, Some(live)) if same(sent, live) && field.is_some_and(|field| field.patch_replace) => {
            all.push(Gap(path.clone(), Some(sent.clone()), Some(live.clone())));
        }
        (Value::Object(members), _) if !members.is_empty() && (live.is_some() || path.len() == 1) => {
            for (key, inner) in members {
                if key == "$patch" {
                    all.push(Gap(path.clone(), live.cloned(), live.cloned()));
                } else if let ("$retainKeys", Value::Array(retained)) = (key.as_str(), inner) {
                    let kept = live.and_then(Value::as_object).into_iter().flatten();
                    for (key, default) in kept.filter(|(key, _)| retained.iter().all(|name| name != key.as_str())) {
                        let path = path.iter().cloned().chain([Segment::Key(key.clone())]).collect();
                        all.push(Gap(path, None, Some(default.clone())));
                    }
                } else if !key.starts_with('$') && (key != LAST_APPLIED || !bookkeeping::is_a_mark(path)) {
                    let types = (ty.and_then(|ty| ty.member(key)), ty.and_then(|ty| ty.field(key)));
                    path.push(Segment::Key(key.clone()));
                    unmet(inner, live.and_then(|live| live.get(key)), types, path, all);
                    path.pop();
                }
            }
            // An item of a list that is sent whole lacks the defaults that the server gave it.
            let is_custom = ty.is_some_and(|ty| ty.go_name.is_empty());
            let is_in_list = is_sent_whole(path, is_custom);
            let kept = live.and_then(Value::as_object).into_iter().flatten();
            for (key, default) in kept.filter(|(key, _)| is_in_list && !members.contains_key(key)) {
                let path = path.iter().cloned().chain([Segment::Key(key.clone())]).collect();
                all.push(Gap(path, None, Some(default.clone())));
            }
        }
        (Value::Array(items), Some(list @ Value::Array(kept))) if items.iter().any(Value::is_object) => {
            let keys = Keys::of(ty, field);
            for (index, item) in items.iter().enumerate() {
                let segment = keys.segment(index, item);
                let live = match &segment {
                    Segment::Select(key) => selected(list, key).pop().map(|(_, item)| item),
                    _ => kept.get(index),
                };
                path.push(segment);
                unmet(item, live, (ty.and_then(|ty| ty.items()), None), path, all);
                path.pop();
            }
        }
        (_, Some(live)) if same(sent, live) => {}
        _ => all.push(Gap(path.clone(), Some(sent.clone()), live.cloned())),
    }
}
