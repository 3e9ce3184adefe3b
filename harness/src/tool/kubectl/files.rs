//! What kubectl takes from its files, before it writes anything.

use reapply_model::schema::{Shape, Type};
use reapply_model::value::Value;

use crate::client::{ApiError, Client};
use crate::input::{Document, InputError, Manifest, Manifests, Node, ObjectId, Reading};

/// The objects that kubectl goes on to apply, and its errors about the rest.
pub(super) fn read(manifests: &Manifests, client: &Client) -> Result<(Vec<Manifest>, Vec<InputError>), ApiError> {
    let (mut objects, mut errors) = (Vec::new(), Vec::new());
    for documents in manifests.documents_by_file() {
        for document in documents.iter() {
            match reading(document, client)? {
                Reading::Read => objects.extend_from_slice(&document.objects),
                Reading::Dropped(_) => {}
                Reading::Refused(error) => errors.push(error),
                Reading::Stopped(error) => {
                    errors.push(error);
                    break;
                }
            }
        }
    }
    Ok((objects, errors))
}

/// The server never sees a list, so kubectl checks one itself, against the published schema, and takes all or none.
fn reading(document: &Document, client: &Client) -> Result<Reading, ApiError> {
    let (Some(list), Reading::Read) = (&document.list, &document.reading) else { return Ok(document.reading.clone()) };
    let text = |key| list.get(key).and_then(|node| node.text().ok()).unwrap_or_default();
    let (api_version, kind) = (text("apiVersion"), text("kind"));
    let item_kind = kind.strip_suffix("List").filter(|_| (api_version, kind) != ("v1", "List"));
    if let Some(item_kind) = item_kind {
        match client.endpoint(&ObjectId::new(api_version, item_kind, None, "")) {
            Err(ApiError::NoSuchKind { api_version, kind }) => {
                return Ok(Reading::Refused(list.error(ApiError::NoSuchKind { api_version, kind: kind + "List" })));
            }
            found => drop(found?),
        }
    }
    for Manifest { id, node, .. } in &document.objects {
        let (api_version, kind) = item_kind.map_or((&*id.api_version, &*id.kind), |kind| (api_version, kind));
        let is_built_in = client.profile.type_of(api_version, kind).is_some();
        let checked = client.type_of(api_version, kind)?.map_or(Ok(()), |ty| validate(node, &ty, is_built_in));
        if let Err(error) = checked {
            return Ok(Reading::Stopped(error.at.error(format_args!("error validating data: {id}: {}", error.cause))));
        }
    }
    Ok(Reading::Read)
}

/// What is published of a custom kind says too little about nulls, so there they pass.
fn validate(node: &Node, ty: &Type, is_built_in: bool) -> Result<(), InputError> {
    let inner = |node: &Node, ty: &Type| match node.is_null() {
        true if is_built_in && !matches!(ty.shape, Shape::Any | Shape::Special(_)) => {
            Err(node.error("unknown object type \"nil\""))
        }
        true => Ok(()),
        false => validate(node, ty, is_built_in),
    };
    let scalar = |is_right: fn(&Value) -> bool, expected: &str| match node.text() {
        Ok(_) if is_right(&node.to_value()) => Ok(()),
        _ => Err(node.error(format_args!("invalid type, expected \"{expected}\""))),
    };
    match &ty.shape {
        Shape::Any | Shape::Special(_) => Ok(()),
        Shape::Struct(declared) if declared.others.is_some() => Ok(()),
        Shape::Struct(declared) => {
            for (key, member) in node.entries()?.iter().filter(|(_, member)| !member.is_null()) {
                let field = declared.field(key).ok_or_else(|| member.error(format_args!("unknown field {key:?}")))?;
                validate(member, &field.ty, is_built_in)?;
            }
            let is_unset = |name: &str| node.get(name).is_none_or(|member| member.is_null() && is_built_in);
            let missing = declared.fields().iter().find(|field| field.required && is_unset(&field.name));
            missing.map_or(Ok(()), |field| Err(node.error(format_args!("missing required field {:?}", field.name))))
        }
        Shape::Map(map) => node.entries()?.iter().try_for_each(|(_, member)| inner(member, &map.values)),
        Shape::List(list) => node.items()?.iter().try_for_each(|item| inner(item, &list.items)),
        Shape::Bool => scalar(Value::is_boolean, "boolean"),
        Shape::Int32 | Shape::Int64 => scalar(Value::is_number, "integer"),
        Shape::Float => scalar(Value::is_number, "number"),
        // Any scalar passes for text.
        _ => scalar(|_| true, "string"),
    }
}
