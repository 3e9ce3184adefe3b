//! What the tool needs to know about a kind.

use std::collections::hash_map::{Entry, HashMap};

use reapply_model::Edit;
use reapply_model::crd::Definition;
use reapply_model::schema::{Feature, Shape, Type, group_version};
use reapply_model::value::Value;

use super::write::retrying;
use crate::client::{ApiError, Client, Endpoint};
use crate::input::ObjectId;
use crate::tool::kubectl::Refusal;

pub(super) struct Kind {
    pub ty: Type,
    /// The OpenAPI schema of a custom kind, which alone says where a null may stand. Null if it has none.
    pub schema: Option<Value>,
    /// Whether `status` is the controller's. Without the subresource, it is a custom resource's data like any other.
    pub has_status: bool,
    /// The API versions that a custom kind's CRD has, served or not. Empty for any other kind.
    pub versions: Vec<String>,
}

/// The kinds met in one apply.
#[derive(Default)]
pub(super) struct Kinds(HashMap<(String, String), Kind>);

impl Kinds {
    pub fn of(&mut self, client: &Client, id: &ObjectId, endpoint: &Endpoint) -> Result<&Kind, Refusal> {
        Ok(match self.0.entry((id.api_version.clone(), id.kind.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(retrying(client, || Ok(look_up(client, id, endpoint)?))?),
        })
    }
}

fn look_up(client: &Client, id: &ObjectId, endpoint: &Endpoint) -> Result<Kind, ApiError> {
    let plain = |ty| Kind { ty, schema: None, has_status: true, versions: Vec::new() };
    if let Some(ty) = client.profile.type_of(&id.api_version, &id.kind) {
        return Ok(plain(ty));
    }
    let name = format!("{}.{}", endpoint.collection.rsplit('/').next().unwrap_or_default(), id.group());
    let api = if client.profile.release().has(Feature::CrdV1) { "v1" } else { "v1beta1" };
    let crd = Endpoint::new(&format!("apiextensions.k8s.io/{api}"), "customresourcedefinitions", None, &name);
    let crd = client.get(&crd.path)?.unwrap_or_default();
    let version = group_version(&id.api_version).1;
    let Some(typed) = Definition::compile(&crd, client.profile).version(version).map(|it| it.typed.clone()) else {
        return Ok(Kind { schema: Some(Value::Null), ..plain(Type::of(Shape::Any)) });
    };
    let own = crd.list("spec.versions").iter().find(|each| each["name"] == version);
    let schema = own.and_then(|own| own.get("schema")).unwrap_or(crd.at("spec.validation"));
    let has_status = typed.resource.subresource("status").is_some();
    let versions = crd.list("spec.versions").iter().map(|it| format!("{}/{}", id.group(), it.text("name"))).collect();
    Ok(Kind { ty: typed.ty, schema: Some(schema["openAPIV3Schema"].clone()), has_status, versions })
}
