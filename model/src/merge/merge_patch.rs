//! JSON merge patch (RFC 7386), as the real server applies it and as kubectl makes it.

use super::equality::same;
use crate::value::{Map, Value};

/// Why no patch can be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One of the documents is not an object.
    #[error("Invalid JSON Document")]
    NotAnObject,
    /// The patch would change the apiVersion, the kind or the name.
    #[error("At least one of apiVersion, kind and name was changed")]
    IdentityChanged,
}

/// Applies `patch`. Unlike the RFC, the real server also drops the null members of objects inside lists.
pub fn apply(document: &mut Value, patch: Value) {
    match (document, patch) {
        (Value::Object(members), Value::Object(patch)) => {
            for (name, change) in patch {
                if change.is_null() {
                    members.remove(&name);
                } else {
                    apply(members.place(&name), change);
                }
            }
        }
        (document, mut patch) => {
            if !document.is_object() {
                drop_null_members(&mut patch);
            }
            *document = patch;
        }
    }
}

pub(super) fn drop_null_members(value: &mut Value) {
    match value {
        Value::Object(members) => members.retain(|_, member| {
            drop_null_members(member);
            !member.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_null_members),
        _ => {}
    }
}

/// The patch that turns `original` into `modified`.
pub fn two_way(original: &Value, modified: &Value) -> Result<Value, Error> {
    let (original, modified) = original.as_object().zip(modified.as_object()).ok_or(Error::NotAnObject)?;
    Ok(difference(original, modified).into())
}

/// The patch that `kubectl apply` sends: it sets what differs between `live` and `modified`, and deletes what
/// `modified` has dropped from `original`, the last-applied configuration.
pub fn three_way(original: Option<&Value>, modified: &Value, live: &Value) -> Result<Value, Error> {
    let nothing = Value::Object(Map::new());
    let mut patch = sift(two_way(original.unwrap_or(&nothing), modified)?, true).unwrap_or(nothing);
    if let Some(writes) = sift(two_way(live, modified)?, false) {
        apply(&mut patch, writes);
    }
    if changes_identity(&patch) { Err(Error::IdentityChanged) } else { Ok(patch) }
}

fn changes_identity(patch: &Value) -> bool {
    patch.get("apiVersion").or(patch.get("kind")).or(patch["metadata"].get("name")).is_some()
}

fn difference(original: &Map, modified: &Map) -> Map {
    let changed = modified.iter().filter_map(|(name, after)| {
        let change = match (original.get(name), after) {
            (Some(Value::Object(before)), Value::Object(after)) => {
                Some(difference(before, after)).filter(|change| !change.is_empty())?.into()
            }
            (Some(before), _) if same(before, after) => return None,
            _ => after.clone(),
        };
        Some((name.clone(), change))
    });
    let dropped = original.keys().filter(|name| !modified.contains_key(name));
    changed.chain(dropped.map(|name| (name.clone(), Value::Null))).collect()
}

/// Only the deletions of a patch, or only the rest. An empty object is a value, unless sifting is what emptied it.
fn sift(patch: Value, deletions: bool) -> Option<Value> {
    match patch {
        Value::Object(members) if !members.is_empty() => {
            let kept = members.into_iter().filter_map(|(name, member)| Some((name, sift(member, deletions)?)));
            Some(kept.collect::<Map>()).filter(|kept| !kept.is_empty()).map(Value::Object)
        }
        leaf => (leaf.is_null() == deletions).then_some(leaf),
    }
}
