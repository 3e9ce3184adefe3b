//! From an object to its URL and its type.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reapply_model::Edit;
use reapply_model::crd::{Definition, version_priority};
use reapply_model::schema::{Feature, Resource, Type, TypedResource};
use reapply_model::value::Value;

use super::{ApiError, Client, ObjectName, Seen};
use crate::input::{ObjectId, set_namespace};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const LEGACY_CRDS: &str = "/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions";
const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b':');

/// Where one object lives.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Endpoint {
    /// The path of its collection.
    pub collection: String,
    /// Its own path.
    pub path: String,
    /// `None` if it is cluster-scoped.
    pub namespace: Option<String>,
}

impl Endpoint {
    pub fn new(api_version: &str, plural: &str, namespace: Option<&str>, name: &str) -> Self {
        let scope = namespace.map(|name| format!("/namespaces/{}", utf8_percent_encode(name, SEGMENT)));
        let collection = format!("{}{}/{plural}", api_path(api_version), scope.unwrap_or_default());
        Self { path: path_in(&collection, name), collection, namespace: namespace.map(str::to_owned) }
    }

    /// `object` as kubectl sends it: with its namespace filled in, or with none if it can have none.
    pub fn scoped(&self, object: &Value) -> Value {
        let mut object = object.clone();
        set_namespace(&mut object, self.namespace.as_deref());
        object
    }
}

pub(super) fn path_in(collection: &str, name: &str) -> String {
    format!("{collection}/{}", utf8_percent_encode(name, SEGMENT))
}

fn api_path(api_version: &str) -> String {
    let encode = |part| utf8_percent_encode(part, SEGMENT);
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", encode(group), encode(version)),
        None => format!("/api/{}", encode(api_version)),
    }
}

impl Client {
    /// Finds an object's URL: for a built-in kind from the profile, and for any other from the server's discovery.
    pub fn endpoint(&self, id: &ObjectId) -> Result<Endpoint, ApiError> {
        let locate = |plural: &str, namespaced: bool| {
            let namespace = namespaced.then(|| id.namespace.as_deref().unwrap_or(&self.namespace));
            Endpoint::new(&id.api_version, plural, namespace, &id.name)
        };
        if let Some(resource) = self.profile.resource(&id.api_version, &id.kind) {
            return Ok(locate(&resource.plural, resource.namespaced));
        }
        let discovery = self.get(&api_path(&id.api_version))?.unwrap_or_default();
        let served = discovery.list("resources").iter().find_map(|resource| {
            let plural = resource["name"].as_str().filter(|name| !name.contains('/'))?;
            (resource["kind"] == id.kind).then(|| locate(plural, resource["namespaced"] == true))
        });
        served.ok_or_else(|| ApiError::NoSuchKind { api_version: id.api_version.clone(), kind: id.kind.clone() })
    }

    /// The live object, or `None` if it or its kind is not there.
    pub fn live(&self, id: &ObjectId) -> Result<Option<Value>, ApiError> {
        self.path_of(id)?.map_or(Ok(None), |path| self.get(&path))
    }

    /// As [`Self::live`], to be kept.
    pub fn seen(&self, id: &ObjectId) -> Result<Option<Seen>, ApiError> {
        self.path_of(id)?.map_or(Ok(None), |path| self.see(&path))
    }

    /// `None` if it has no name, or its kind is not served.
    fn path_of(&self, id: &ObjectId) -> Result<Option<String>, ApiError> {
        match self.endpoint(id) {
            Ok(endpoint) if !id.name.is_empty() => Ok(Some(endpoint.path)),
            Ok(_) | Err(ApiError::NoSuchKind { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Every served version of every custom resource.
    pub fn custom_resources(&self) -> Result<Vec<TypedResource>, ApiError> {
        let path = if self.profile.release().has(Feature::CrdV1) { CRDS } else { LEGACY_CRDS };
        let mut resources = Vec::new();
        for crd in self.list(path, &[])? {
            let definition = Definition::compile(&crd, self.profile);
            let served = definition.versions.iter().filter(|version| version.served);
            resources
                .extend(served.map(|it| &it.typed).sorted_by_key(|it| version_priority(&it.resource.version)).cloned());
        }
        Ok(resources)
    }

    /// Every resource that the server has, the built-in ones first.
    pub fn resources(&self) -> Result<Vec<Resource>, ApiError> {
        let custom = self.custom_resources()?.into_iter().map(|typed| typed.resource);
        Ok(self.profile.resources().iter().cloned().chain(custom).collect())
    }

    /// The objects of a resource, in one namespace or in all.
    pub fn all_of(&self, resource: &Resource, namespace: Option<&str>) -> Result<Vec<Value>, ApiError> {
        let api_version = resource.api_version();
        self.objects(
            &Endpoint::new(&api_version, &resource.plural, namespace, "").collection,
            &api_version,
            &resource.kind,
        )
    }

    /// Where an object is by now. Its kind may be served at another version, or no longer at all.
    pub fn served(&self, id: &ObjectId) -> Result<Option<Endpoint>, ApiError> {
        match self.endpoint(id) {
            Err(ApiError::NoSuchKind { .. }) => {
                let other = self.resources()?.into_iter().find(|it| it.group == id.group() && it.kind == id.kind);
                let namespace = |it: &Resource| id.namespace.as_deref().filter(|_| it.namespaced);
                Ok(other.map(|it| Endpoint::new(&it.api_version(), &it.plural, namespace(&it), &id.name)))
            }
            endpoint => endpoint.map(Some),
        }
    }

    /// The type of a built-in or custom kind.
    pub fn type_of(&self, api_version: &str, kind: &str) -> Result<Option<Type>, ApiError> {
        if let Some(built_in) = self.profile.type_of(api_version, kind) {
            return Ok(Some(built_in));
        }
        Ok(self
            .custom_resources()?
            .into_iter()
            .find(|typed| typed.resource.is(api_version, kind))
            .map(|typed| typed.ty))
    }

    /// The resource that a name such as `deploy/web` means, at its preferred version unless the name has one.
    pub fn resource_named(&self, name: &ObjectName) -> Result<Option<TypedResource>, ApiError> {
        match name.built_in(self.profile) {
            Some(built_in) => Ok(Some(built_in)),
            None => Ok(self.custom_resources()?.into_iter().find(|typed| name.is_of(&typed.resource))),
        }
    }
}
