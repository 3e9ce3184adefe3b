//! Overlays, merged by the keys that the object's kind has in any API version.

use reapply_model::crd::Definition;
use reapply_model::facts;
use reapply_model::is_zero;
use reapply_model::schema::{Field, ListRelation, Profile, Shape, Type};
use reapply_model::value::{Map, Value};

use crate::client::Client;
use crate::input::ObjectId;
use crate::tool::overlay::{self, Merged};
use crate::tool::{Outcome, Task, ToolError};

const DIRECTIVE: &str = "$patch";

pub(super) fn render(task: &Task) -> Result<Outcome, ToolError> {
    overlay::render_with(task, &|object, patch, definitions| {
        let ty = find_type(&task.client, &ObjectId::of(&object), definitions)?;
        Ok(value(Some(object), patch, ty.as_ref(), None)?.unwrap_or_default())
    })
}

/// From a CRD in the overlay, the server, any release, or else the built-in kind of that name.
fn find_type(client: &Client, id: &ObjectId, definitions: &[Value]) -> Result<Option<Type>, String> {
    let own = definitions.iter().filter(|crd| crd["spec"]["group"] == id.group());
    let own = own.filter(|crd| crd["spec"]["names"]["kind"] == id.kind);
    let mut versions = own.flat_map(|crd| Definition::compile(crd, client.profile).versions);
    if let Some(version) = versions.find(|version| version.typed.resource.api_version() == id.api_version) {
        return Ok(Some(version.typed.ty.clone()));
    }
    if let Some(ty) = client.type_of(&id.api_version, &id.kind).map_err(|error| error.to_string())? {
        return Ok(Some(ty));
    }
    let profiles = || Profile::all().iter().rev();
    let namesake = |profile: &'static Profile| {
        let is_built_in = profiles().flat_map(Profile::resources).any(|resource| resource.group == id.group());
        let resource = profile.resources().iter().find(|resource| is_built_in && resource.kind == id.kind)?;
        profile.type_of(&resource.api_version(), &id.kind)
    };
    let exact = profiles().find_map(|profile| profile.type_of(&id.api_version, &id.kind));
    Ok(exact.or_else(|| profiles().find_map(namesake)))
}

fn value(base: Option<Value>, patch: &Value, ty: Option<&Type>, field: Option<&Field>) -> Merged {
    match (base, patch) {
        (_, Value::Null) => Ok(None),
        (Some(Value::Object(base)), Value::Object(patch)) => map(base, patch, ty),
        (_, Value::Object(patch)) => map(Map::new(), patch, ty),
        (Some(Value::Array(base)), Value::Array(patch)) => list(base, patch, ty, field),
        (_, Value::Array(patch)) => list(Vec::new(), patch, ty, field),
        (_, scalar) => Ok(Some(scalar.clone())),
    }
}

/// Follows a `$patch` directive. False if it removes the value.
fn obey(directive: Option<&Value>, clear: impl FnOnce()) -> Result<bool, String> {
    match directive.map(|directive| directive.as_str().unwrap_or_default()) {
        None | Some("merge") => {}
        Some("delete") => return Ok(false),
        Some("replace") => clear(),
        Some(other) => return Err(format!("unknown patch strategy '{other}'")),
    }
    Ok(true)
}

fn map(mut base: Map, patch: &Map, ty: Option<&Type>) -> Merged {
    if !obey(patch.get(DIRECTIVE), || base = Map::new())? {
        return Ok(None);
    }
    base.retain(|key, _| ty.is_none_or(|ty| !facts::excludes(ty, patch, key)));
    for (key, member) in patch.iter().filter(|(key, _)| *key != DIRECTIVE) {
        let merged =
            value(base.remove(key), member, ty.and_then(|ty| ty.member(key)), ty.and_then(|ty| ty.field(key)))?;
        base.extend(merged.map(|merged| (key.clone(), merged)));
    }
    Ok(Some(base.into()))
}

/// The base keeps its order. A new item goes ahead of the next one that the patch shares with the base, or last.
fn list(mut base: Vec<Value>, patch: &[Value], ty: Option<&Type>, field: Option<&Field>) -> Merged {
    let is_directive = |item: &&Value| item.as_object().is_some_and(|it| it.len() == 1 && it.contains_key(DIRECTIVE));
    let (directives, patch): (Vec<_>, Vec<_>) = patch.iter().partition(is_directive);
    if !obey(directives.first().map(|item| &item[DIRECTIVE]), || base.clear())? {
        return Ok(None);
    }
    let items = ty.and_then(|ty| ty.items());
    let keys = match (ty.map(|ty| &ty.shape), field.and_then(|field| field.patch_merge_key.as_ref())) {
        (Some(Shape::List(list)), _) if let ListRelation::Keyed(keys) = &list.relation => keys.as_slice(),
        (_, Some(key)) => std::slice::from_ref(key),
        (Some(Shape::List(list)), _) if list.relation == ListRelation::Set => &[],
        _ => return Ok(Some(patch.into_iter().cloned().collect())),
    };
    let mut waiting = Vec::new();
    for item in patch {
        let Some(at) = base.iter().position(|old| is_named_by(old, item, keys, items)) else {
            waiting.extend(value(None, item, items, None)?);
            continue;
        };
        let merged = value(Some(base[at].take()), item, items, None)?;
        base.splice(at..=at, waiting.drain(..).chain(merged));
    }
    base.append(&mut waiting);
    Ok(Some(base.into()))
}

/// A key that an item leaves out has its default. One with no default, left out of the patch, matches any value.
fn is_named_by(old: &Value, patch: &Value, keys: &[String], ty: Option<&Type>) -> bool {
    let agrees = |key: &String| {
        let default = ty.and_then(|ty| ty.field(key)?.default.as_ref()).filter(|default| !is_zero(default));
        patch.get(key).or(default).is_none_or(|named| old.get(key).or(default) == Some(named))
    };
    if keys.iter().any(|key| patch.get(key).is_some()) { keys.iter().all(agrees) } else { old == patch }
}
