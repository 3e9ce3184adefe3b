//! kustomize's strategic merge, which is not the server's.

use std::mem::discriminant;

use reapply_model::schema::{Field, List, ListRelation, Profile, Shape, Type};
use reapply_model::value::{Map, Value};

use super::Merged;
use crate::input::ObjectId;

const DIRECTIVE: &str = "$patch";

/// kustomize carries the schema of Kubernetes 1.21, less the workloads that 1.16 stopped serving. It has none for any
/// other kind or version, and so replaces their lists whole.
fn known_type(id: &ObjectId) -> Option<Type> {
    let profile = Profile::of("1.21").unwrap_or_else(|_| Profile::latest());
    profile.resource(&id.api_version, &id.kind).and_then(|_| profile.type_of(&id.api_version, &id.kind))
}

/// Fails on whatever is not modelled.
pub(super) fn merge(object: Value, patch: &Value, _crds: &[Value]) -> Result<Value, String> {
    let ty = known_type(&ObjectId::of(&object));
    Ok(value(Some(object), Some(patch), ty.as_ref(), None)?.unwrap_or_default())
}

fn lacks<T>(what: &str) -> Result<T, String> {
    Err(format!("the built-in renderer has no {what}"))
}

/// Whether `value` has something in it that means more than it says.
fn instructs(value: &Value) -> bool {
    value.is_null() || value.members().any(|(key, _)| key.starts_with('$')) || value.children().any(instructs)
}

fn replacement(whole: Value) -> Result<Value, String> {
    if instructs(&whole) { lacks("nulls or directives in what replaces a value whole") } else { Ok(whole) }
}

/// `None` if nothing is left. What the patch does not mention is walked too: its keyed lists lose their duplicates.
fn value(base: Option<Value>, patch: Option<&Value>, ty: Option<&Type>, field: Option<&Field>) -> Merged {
    let merges = field.filter(|field| field.patch_merge);
    let is_other_type = |(base, patch)| discriminant(base) != discriminant(patch);
    Ok(match (base, patch, merges) {
        (_, Some(Value::Null), _) => None,
        (base, patch, _) if base.as_ref().zip(patch).is_some_and(is_other_type) => {
            return lacks("patches that change a value's type");
        }
        (Some(Value::Object(base)), None, _) => map(base, &Map::new(), ty)?,
        (Some(Value::Object(base)), Some(Value::Object(patch)), _) => map(base, patch, ty)?,
        (_, Some(Value::Object(patch)), _) => map(Map::new(), patch, ty)?,
        (Some(Value::Array(base)), None, Some(field)) => list(base, &[], field)?,
        (Some(Value::Array(base)), Some(Value::Array(patch)), Some(field)) => list(base, patch, field)?,
        (_, Some(Value::Array(patch)), Some(field)) => Some(new_list(patch, field)?),
        (_, Some(whole), _) => Some(replacement(whole.clone())?),
        (base, None, _) => base,
    })
}

fn map(mut base: Map, patch: &Map, ty: Option<&Type>) -> Merged {
    match patch.get(DIRECTIVE).map(|directive| directive.as_str().unwrap_or_default()) {
        None | Some("merge") => {}
        Some("delete") => return Ok(None),
        Some("replace") => {
            let mut whole = patch.clone();
            whole.remove(DIRECTIVE);
            return replacement(whole.into()).map(Some);
        }
        Some(other) => return lacks(&format!("`$patch: {other}`")),
    }
    if base.keys().chain(patch.keys().filter(|key| *key != DIRECTIVE)).any(|key| key.starts_with('$')) {
        return lacks("directives but `$patch`, in a patch");
    }
    let added = patch.keys().filter(|key| *key != DIRECTIVE && !base.contains_key(key));
    let keys: Vec<_> = base.keys().chain(added).cloned().collect();
    for key in keys {
        let (member, field) = (ty.and_then(|ty| ty.member(&key)), ty.and_then(|ty| ty.field(&key)));
        if let Some(merged) = value(base.remove(&key), patch.get(&key), member, field)? {
            base.insert(key, merged);
        }
    }
    Ok(Some(base.into()))
}

fn is_list_directive(item: &Value) -> bool {
    item.as_object().is_some_and(|item| item.len() == 1 && item.contains_key(DIRECTIVE))
}

/// Whether any two of `items` are `alike`.
fn has_pair<T>(items: &[T], alike: impl Fn(&T, &T) -> bool) -> bool {
    items.iter().enumerate().any(|(index, item)| items[..index].iter().any(|earlier| alike(earlier, item)))
}

fn list(base: Vec<Value>, patch: &[Value], field: &Field) -> Merged {
    let Some(key) = &field.patch_merge_key else { return set(base, patch).map(Some) };
    let keys = Keys::of(key, &field.ty);
    let (directives, items): (Vec<_>, Vec<_>) = patch.iter().partition(|item| is_list_directive(item));
    let is_keyed = |item: &Value| !item[key].is_null() && keys.second_of(item).is_none_or(|it| !it.is_null());
    if !base.iter().chain(items.iter().copied()).all(is_keyed)
        || has_pair(&items, |a, b| keys.are_same(a, b))
        || keys.second.is_some() && has_pair(&base, |a, b| keys.are_same(a, b) || keys.half_match(a, b))
    {
        return lacks("list items with no key, or with one that another has");
    }
    match directives.iter().map(|item| item[DIRECTIVE].as_str()).collect::<Vec<_>>()[..] {
        [] => keyed(base, &items, &keys, &field.ty).map(|merged| Some(merged.into())),
        [Some("delete")] => Ok(None),
        [Some("replace")] if !has_pair(&items, |a, b| a[key] == b[key]) => {
            replacement(items.into_iter().cloned().collect()).map(Some)
        }
        _ => lacks("such `$patch` on a list"),
    }
}

/// The patch's items come first.
fn set(base: Vec<Value>, patch: &[Value]) -> Result<Value, String> {
    if !base.iter().chain(patch).all(Value::is_string) || has_pair(&base, Value::eq) || has_pair(patch, Value::eq) {
        return lacks("directives or repeats in a merged list of texts");
    }
    Ok(patch.iter().cloned().chain(base.into_iter().filter(|item| !patch.contains(item))).collect())
}

/// A list that the base lacks.
fn new_list(patch: &[Value], field: &Field) -> Result<Value, String> {
    let is_odd = |key: &String| has_pair(patch, |a, b| a[key] == b[key]);
    if field.patch_merge_key.as_ref().is_some_and(is_odd) || patch.iter().any(|item| item.get(DIRECTIVE).is_some()) {
        return lacks("directives or repeated keys in a new list");
    }
    Ok(list(Vec::new(), patch, field)?.unwrap_or_default())
}

/// A list's merge key, and the second key that some lists have, as ports do their protocol.
struct Keys<'a> {
    first: &'a str,
    second: Option<&'a String>,
}

impl<'a> Keys<'a> {
    fn of(first: &'a str, list: &'a Type) -> Self {
        let second = match &list.shape {
            Shape::List(List { relation: ListRelation::Keyed(keys), .. }) => keys.iter().find(|other| *other != first),
            _ => None,
        };
        Self { first, second }
    }

    fn second_of<'v>(&self, item: &'v Value) -> Option<&'v Value> {
        item.get(self.second?)
    }

    fn are_same(&self, a: &Value, b: &Value) -> bool {
        a[self.first] == b[self.first] && self.second_of(a) == self.second_of(b)
    }

    /// Whether they share the first key, and only one of them spells out the second.
    fn half_match(&self, a: &Value, b: &Value) -> bool {
        a[self.first] == b[self.first] && self.second_of(a).is_some() != self.second_of(b).is_some()
    }

    /// An item takes the place of an earlier one with the same keys.
    fn fold(&self, items: Vec<Value>) -> Vec<Value> {
        let mut folded: Vec<Value> = Vec::new();
        for item in items {
            match folded.iter_mut().find(|earlier| self.are_same(earlier, &item)) {
                Some(earlier) => *earlier = item,
                None => folded.push(item),
            }
        }
        folded
    }
}

/// The patch's items come first, in its order, and then the base's others.
///
/// Once any item spells out a second key, patched items keep their place instead, and a patch's item is lost if it
/// only half matches another.
fn keyed(base: Vec<Value>, patch: &[&Value], keys: &Keys, ty: &Type) -> Result<Vec<Value>, String> {
    let keeps_places = base.iter().chain(patch.iter().copied()).any(|item| keys.second_of(item).is_some());
    let mut rest: Vec<_> = keys.fold(base).into_iter().map(|item| (item, None)).collect();
    let mut first = Vec::new();
    for item in patch.iter().copied() {
        let is_lost = rest.iter().any(|(other, _)| keys.half_match(other, item))
            || keys.second_of(item).is_none() && patch.iter().any(|other| keys.half_match(other, item));
        match rest.iter().position(|(other, _)| keys.are_same(other, item)) {
            Some(place) if keeps_places => rest[place].1 = Some(item),
            Some(place) => first.push((Some(rest.remove(place).0), Some(item))),
            None if is_lost => {}
            None => first.push((None, Some(item))),
        }
    }
    let pairs = first.into_iter().chain(rest.into_iter().map(|(base, patch)| (Some(base), patch)));
    let merged = pairs.map(|pair| match pair {
        // `$patch: replace` on an item that exists is ignored, together with all else in that item.
        (Some(base), Some(patch)) if patch[DIRECTIVE] == "replace" => Ok(Some(base)),
        (base, patch) => value(base, patch, ty.items(), None),
    });
    merged.filter_map(Result::transpose).collect()
}
