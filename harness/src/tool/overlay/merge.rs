//! kustomize's strategic merge, which is not the server's.

use reapply_model::schema::{Field, List, ListRelation, Profile, Shape, Type};
use serde_json::{Map, Value};

use crate::input::ObjectId;

const DIRECTIVE: &str = "$patch";

/// kustomize carries the schema of Kubernetes 1.21, less the workloads that 1.16 stopped serving. It has none for any
/// other kind or version, and so replaces their lists whole.
pub(super) fn known_type(id: &ObjectId) -> Option<Type> {
    let profile = Profile::of("1.21").unwrap_or_else(|_| Profile::latest());
    let is_served =
        profile.resources().iter().any(|known| known.kind == id.kind && known.api_version() == id.api_version);
    profile.type_of(&id.api_version, &id.kind).filter(|_| is_served)
}

pub(super) fn merge(object: Value, patch: &Value, ty: Option<&Type>) -> Result<Value, String> {
    Ok(value(Some(object), Some(patch), ty, None)?.unwrap_or_default())
}

/// `None` if nothing is left. What the patch does not mention is walked too: its keyed lists lose their duplicates.
fn value(
    base: Option<Value>,
    patch: Option<&Value>,
    ty: Option<&Type>,
    field: Option<&Field>,
) -> Result<Option<Value>, String> {
    let merges = field.filter(|field| field.patch_merge);
    Ok(match (base, patch, merges) {
        (_, Some(Value::Null), _) => None,
        (Some(Value::Object(base)), None, _) => map(base, &Map::new(), ty)?,
        (Some(Value::Object(base)), Some(Value::Object(patch)), _) => map(base, patch, ty)?,
        (_, Some(Value::Object(patch)), _) => map(Map::new(), patch, ty)?,
        (Some(Value::Array(base)), None, Some(field)) => list(base, &[], field)?,
        (Some(Value::Array(base)), Some(Value::Array(patch)), Some(field)) => list(base, patch, field)?,
        (_, Some(Value::Array(patch)), Some(field)) => new_list(patch, field)?,
        (base, patch, _) => patch.cloned().or(base),
    })
}

fn map(mut base: Map<String, Value>, patch: &Map<String, Value>, ty: Option<&Type>) -> Result<Option<Value>, String> {
    match patch.get(DIRECTIVE).map(|directive| directive.as_str().unwrap_or_default()) {
        None | Some("merge") => {}
        Some("delete") => return Ok(None),
        Some("replace") => base.clear(),
        Some(other) => return Err(format!("unknown patch strategy '{other}'")),
    }
    let added = patch.keys().filter(|key| *key != DIRECTIVE && !base.contains_key(*key));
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

fn list_directive(patch: &[Value]) -> Option<&str> {
    patch.iter().find(|item| is_list_directive(item))?[DIRECTIVE].as_str()
}

fn list(base: Vec<Value>, patch: &[Value], field: &Field) -> Result<Option<Value>, String> {
    let items: Vec<_> = patch.iter().filter(|item| !is_list_directive(item)).collect();
    match (list_directive(patch), &field.patch_merge_key) {
        (Some("delete"), _) => Ok(None),
        (Some("replace"), _) => Ok(Some(items.into_iter().cloned().collect())),
        (_, Some(key)) => keyed(base, &items, key, &field.ty).map(|merged| Some(merged.into())),
        (_, None) => {
            let rest = base.into_iter().filter(|item| !items.contains(&item));
            Ok(Some(items.iter().copied().cloned().chain(rest).collect()))
        }
    }
}

/// A list that the base lacks. Its own items stand in for the base's, so its duplicates fold as a base's do.
fn new_list(patch: &[Value], field: &Field) -> Result<Option<Value>, String> {
    match (list_directive(patch), &field.patch_merge_key) {
        (None, Some(key)) => {
            let items = Keys::of(key, &field.ty).fold(patch.to_vec());
            let built = items.iter().map(|item| value(None, Some(item), field.ty.items(), None));
            built.filter_map(Result::transpose).collect::<Result<Value, _>>().map(Some)
        }
        _ => list(Vec::new(), patch, field),
    }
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

    /// An item takes the place of an earlier one that has all the keys that it spells out.
    fn fold(&self, items: Vec<Value>) -> Vec<Value> {
        let mut folded: Vec<Value> = Vec::new();
        for item in items {
            let covers = |earlier: &&mut Value| {
                self.are_same(earlier, &item) || self.second_of(&item).is_none() && self.half_match(earlier, &item)
            };
            match folded.iter_mut().find(covers).filter(|_| !item[self.first].is_null()) {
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
fn keyed(base: Vec<Value>, patch: &[&Value], key: &str, ty: &Type) -> Result<Vec<Value>, String> {
    let keys = Keys::of(key, ty);
    let keeps_places = base.iter().chain(patch.iter().copied()).any(|item| keys.second_of(item).is_some());
    let mut rest: Vec<_> = keys.fold(base).into_iter().map(|item| (item, None)).collect();
    let mut first = Vec::new();
    for (index, item) in patch.iter().copied().enumerate() {
        let is_repeated = patch.iter().take(index).any(|earlier| keys.are_same(earlier, item));
        let is_lost = rest.iter().any(|(other, _)| keys.half_match(other, item))
            || keys.second_of(item).is_none() && patch.iter().any(|other| keys.half_match(other, item));
        match rest.iter().position(|(other, _)| keys.are_same(other, item)) {
            _ if item[key].is_null() || is_repeated => {}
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
