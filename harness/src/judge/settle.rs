//! Whether applying NEW a second time leaves things alone, and says so.

use reapply_model::is_zero;
use reapply_model::schema::{Field, Type};
use serde_json::Value;

use super::keys::Keys;
use super::{Cause, Finding, Kind, bookkeeping, cause, line, refusal};
use crate::assert::{Path, Segment, same, selected};
use crate::client::Client;
use crate::input::{Manifest, ObjectId, SERVERS_OWN};
use crate::stage::{Act, Transition, is_about};
use crate::tool::{Claim, LAST_APPLIED};

/// A place where two values differ, with each one's side.
struct Difference(Vec<Segment>, Option<Value>, Option<Value>);

/// `again` is the second apply.
pub(super) fn finding(
    (manifest, object): (&Manifest, &Transition),
    again: &Act,
    ty: Option<&Type>,
    client: &Client,
) -> Option<Finding> {
    let mut claims = again.outcome.claims.iter().flatten().filter(|(_, claim)| *claim != Claim::Unchanged);
    let write = || refusal::last_write(&object.id, &again.requests, client);
    // A line of output names no namespace, so among namesakes the one that was sent something is meant.
    let has_namesake = || {
        again
            .objects
            .iter()
            .filter(|other| (&other.id.kind, &other.id.name) == (&object.id.kind, &object.id.name))
            .count()
            > 1
    };
    let is_claimed =
        claims.any(|(line, _)| is_about(line, &object.id, again)) && (!has_namesake() || write().is_some());
    if !object.moved() && !is_claimed {
        return None;
    }
    let (before, after) = (object.before.as_ref()?, object.after.as_ref()?);
    let mut cause = object.moved().then_some(Cause::Unknown);
    let (message, difference) = if before["metadata"]["uid"] != after["metadata"]["uid"] {
        ("it deletes the object and creates it again", None)
    } else if object.moved() {
        let hollow =
            || dropped_collection(&manifest.value, after, ty).inspect(|_| cause = Some(Cause::EmptyCollection));
        ("it writes the object", changed(&object.id, before, after, &mut Vec::new()).or_else(hollow))
    } else {
        let patch = write().and_then(|write| serde_json::from_slice::<Value>(&write.body).ok());
        let difference = patch.filter(Value::is_object).and_then(|patch| in_vain(&patch, after, ty));
        ("it reports a change, and makes none", difference)
    };
    let Difference(path, wanted, found) = difference.unwrap_or(Difference(Vec::new(), None, None));
    let (path, writes) = (Path(path), object.moved());
    let cause = cause.unwrap_or_else(|| Cause::of_repeat(&path, wanted.as_ref(), found.as_ref(), ty));
    let finding = Finding::new(Kind::NeverSettles, cause, manifest);
    Some(Finding {
        at: line::nearest(manifest, &path),
        path,
        wanted,
        found,
        message: message.to_owned(),
        writes,
        ..finding
    })
}

/// A second apply often tries to mend what the first got wrong, and then has that fault's cause.
pub(super) fn blamed(finding: Finding, earlier: &[Finding]) -> Finding {
    let is_behind =
        |other: &&Finding| finding.cause == Cause::Unknown && !other.kind.is_note() && other.overlaps(&finding);
    let is_dropped =
        finding.cause == Cause::Unknown && !finding.writes && finding.wanted.is_some() && finding.found.is_none();
    let own = if is_dropped { Cause::NotStored } else { finding.cause };
    Finding { cause: earlier.iter().find(is_behind).map_or(own, |other| other.cause), ..finding }
}

fn changed(id: &ObjectId, before: &Value, after: &Value, path: &mut Vec<Segment>) -> Option<Difference> {
    let mut within = |segment, before, after| {
        path.push(segment);
        let difference = changed(id, before, after, path);
        path.pop();
        difference
    };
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
            Some(Difference(path.clone(), before, after))
        }
    }
}

/// An empty map or list of the manifest that the server did not keep.
fn dropped_collection(manifest: &Value, live: &Value, ty: Option<&Type>) -> Option<Difference> {
    let mut all = Vec::new();
    unmet(manifest, Some(live), (ty, None), &mut Vec::new(), &mut all);
    let is_empty = |sent: &Value| (sent.is_object() || sent.is_array()) && is_zero(sent);
    all.into_iter().find(|Difference(_, sent, kept)| kept.is_none() && sent.as_ref().is_some_and(is_empty))
}

/// What a patch that changed nothing asks for. The object's own fields are told before its metadata and status.
fn in_vain(patch: &Value, live: &Value, ty: Option<&Type>) -> Option<Difference> {
    let mut all = Vec::new();
    unmet(patch, Some(live), (ty, None), &mut Vec::new(), &mut all);
    let rank = |Difference(path, sent, kept): &Difference| {
        let is_aside = matches!(path.first(), Some(Segment::Key(key)) if key == "status" || key == "metadata");
        (sent == kept, is_aside, sent.is_none())
    };
    all.into_iter().min_by_key(rank)
}

fn unmet(
    sent: &Value,
    live: Option<&Value>,
    (ty, field): (Option<&Type>, Option<&Field>),
    path: &mut Vec<Segment>,
    all: &mut Vec<Difference>,
) {
    match (sent, live) {
        (Value::Object(members), _) if !members.is_empty() && (live.is_some() || path.len() == 1) => {
            for (key, inner) in members {
                if key == "$patch" {
                    all.push(Difference(path.clone(), live.cloned(), live.cloned()));
                } else if let ("$retainKeys", Value::Array(retained)) = (key.as_str(), inner) {
                    let kept = live.and_then(Value::as_object).into_iter().flatten();
                    for (key, default) in kept.filter(|(key, _)| retained.iter().all(|name| name != *key)) {
                        let path = path.iter().cloned().chain([Segment::Key(key.clone())]).collect();
                        all.push(Difference(path, None, Some(default.clone())));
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
            let is_in_list = path.iter().any(|segment| cause::is_sent_whole(segment, is_custom));
            let mut kept = live.and_then(Value::as_object).into_iter().flatten();
            if let Some((key, default)) = kept.find(|(key, _)| is_in_list && !members.contains_key(*key)) {
                let path = path.iter().cloned().chain([Segment::Key(key.clone())]).collect();
                all.push(Difference(path, None, Some(default.clone())));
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
        (_, Some(live)) if same(sent, live) && !field.is_some_and(|field| field.patch_replace) => {}
        _ => all.push(Difference(path.clone(), Some(sent.clone()), live.cloned())),
    }
}
