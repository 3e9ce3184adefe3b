//! kustomize's strategic merge, which is not the server's.

use fake_apiserver::internal::schema::{Field, ListRelation, Profile, Shape, Type};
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
        (_, Some(Value::Array(patch)), Some(field)) => list(Vec::new(), patch, field)?,
        (_, Some(Value::Array(patch)), None) => match list_directive(patch) {
            Some("delete") => None,
            _ => Some(patch.iter().filter(|item| !is_list_directive(item)).cloned().collect()),
        },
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

/// The patch's items come first, in its order, and then the base's others.
///
/// Once any item spells out a second key, as a port does its protocol, patched items keep their place instead; and
/// an item is lost if another has the same first key and only one of the two spells out the second.
fn keyed(base: Vec<Value>, patch: &[&Value], key: &str, ty: &Type) -> Result<Vec<Value>, String> {
    let second = match &ty.shape {
        Shape::List(list) => match &list.relation {
            ListRelation::Keyed(keys) => keys.iter().find(|other| *other != key),
            _ => None,
        },
        _ => None,
    };
    let second_of = |item: &Value| second.and_then(|second| item.get(second)).cloned();
    let is_same = |a: &Value, b: &Value| a[key] == b[key] && second_of(a) == second_of(b);
    let half_matches = |a: &Value, b: &Value| a[key] == b[key] && second_of(a).is_some() != second_of(b).is_some();
    let keeps_places = base.iter().chain(patch.iter().copied()).any(|item| second_of(item).is_some());

    let mut rest: Vec<Value> = Vec::new();
    for item in base {
        match rest.iter_mut().find(|other| !item[key].is_null() && is_same(other, &item)) {
            Some(earlier) => *earlier = item,
            None => rest.push(item),
        }
    }
    let mut first: Vec<Value> = Vec::new();
    let mut patched = Vec::new();
    for item in patch {
        let is_lost = rest.iter().any(|other| half_matches(other, item))
            && !rest.iter().any(|other| is_same(other, item))
            || second_of(item).is_none() && patch.iter().any(|other| half_matches(other, item));
        if item[key].is_null() || is_lost {
            continue;
        }
        first.retain(|earlier| !is_same(earlier, item));
        match rest.iter().position(|other| is_same(other, item)) {
            Some(index) if keeps_places => patched.push((index, *item)),
            Some(index) => first.extend(value(Some(rest.remove(index)), Some(*item), ty.items(), None)?),
            None => first.extend(value(None, Some(*item), ty.items(), None)?),
        }
    }
    for (index, item) in rest.into_iter().enumerate() {
        let patch = patched.iter().rfind(|(place, _)| *place == index).map(|(_, patch)| *patch);
        first.extend(value(Some(item), patch, ty.items(), None)?);
    }
    Ok(first)
}
