//! The OpenAPI documents: one for v2, and one for each group version in v3.

use std::sync::Arc;

use reapply_model::value::{Map, Value, json};

use super::{custom_schema, operations, served, version};
use crate::crd::Definition;
use crate::schema::{Profile, Resource};

const V3_PREFIX: &str = "#/components/schemas/";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    V2,
    V3,
}

impl Dialect {
    pub(super) fn reference(self, definition: &str) -> Value {
        json!({"$ref": format!("{}{definition}", if self == Self::V2 { "#/definitions/" } else { V3_PREFIX })})
    }

    /// To a type of `meta.k8s.io/v1`.
    pub(super) fn meta(self, name: &str) -> Value {
        self.reference(&format!("io.k8s.apimachinery.pkg.apis.meta.v1.{name}"))
    }
}

/// The paths of some resources, and the schemas of the custom ones among them.
#[derive(Default)]
struct Parts {
    paths: Map,
    schemas: Map,
}

impl Parts {
    fn of(profile: &Profile, custom: &[Arc<Definition>], dialect: Dialect, wanted: impl Fn(&Resource) -> bool) -> Self {
        let (release, mut parts) = (profile.release(), Self::default());
        for (definition, resource) in served(custom).filter(|(_, resource)| wanted(resource)) {
            let name = custom_schema::definition_name(resource, &resource.kind);
            let operation = operations::Operation { resource, definition: &name, custom: true, dialect, release };
            parts.paths.extend(operation.path());
            parts.schemas.extend(custom_schema::publish(&definition.source, resource, dialect, release));
        }
        for resource in profile.resources().iter().filter(|resource| wanted(resource)) {
            let definition = profile.definition_name(&resource.api_version(), &resource.kind).unwrap_or_default();
            parts.paths.extend(operations::Operation { resource, definition, custom: false, dialect, release }.path());
        }
        parts
    }
}

fn info(profile: &Profile) -> Value {
    json!({"title": "Kubernetes", "version": version::of_openapi(profile)})
}

fn bearer_token() -> Value {
    json!({"BearerToken": {"type": "apiKey", "name": "authorization", "in": "header"}})
}

pub(super) fn v2(profile: &Profile, custom: &[Arc<Definition>]) -> Value {
    let Parts { paths, mut schemas } = Parts::of(profile, custom, Dialect::V2, |_| true);
    schemas.extend(profile.openapi_v2.values().map(|(name, schema)| (name.to_owned(), schema)));
    let mut document = json!({
        "swagger": "2.0", "info": info(profile),
        "securityDefinitions": bearer_token(), "security": [{"BearerToken": []}],
    });
    document["paths"] = paths.into();
    document["definitions"] = schemas.into();
    document
}

/// What the v3 document of one group version is made from.
pub(super) struct GroupVersion<'a> {
    profile: &'a Profile,
    path: &'a str,
    parts: Parts,
}

impl<'a> GroupVersion<'a> {
    pub(super) fn new(profile: &'a Profile, path: &'a str, custom: &[Arc<Definition>]) -> Self {
        let custom = if profile.discovery.get(path).is_some() { &[] } else { custom };
        Self { profile, path, parts: Parts::of(profile, custom, Dialect::V3, |resource| resource.root_path() == path) }
    }

    /// The document less its built-in schemas.
    pub(super) fn outline(self) -> Value {
        let mut document =
            json!({"openapi": "3.0.0", "info": info(self.profile), "components": {"securitySchemes": bearer_token()}});
        document["paths"] = self.parts.paths.into();
        document["components"]["schemas"] = self.parts.schemas.into();
        document
    }

    pub(super) fn document(mut self) -> Value {
        let mut wanted = Vec::new();
        for resource in self.profile.resources().iter().filter(|resource| resource.root_path() == self.path) {
            let own = [&resource.kind, &resource.list_kind].map(|kind| (resource.api_version(), kind));
            let subresources = resource.subresources.iter().map(|sub| (sub.api_version.clone(), &sub.kind));
            let kinds = own.into_iter().chain(subresources);
            wanted.extend(kinds.filter_map(|(api_version, kind)| self.profile.definition_name(&api_version, kind)));
        }
        // What the paths and the custom schemas refer to.
        wanted.extend([
            "io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta",
            "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta",
            "io.k8s.apimachinery.pkg.apis.meta.v1.Patch",
        ]);
        let table = self.profile.openapi_v3;
        while let Some(name) = wanted.pop() {
            if !self.parts.schemas.contains_key(name) {
                let references = table.get(name).unwrap_or_default().split(V3_PREFIX).skip(1);
                wanted.extend(references.filter_map(|rest| rest.split('"').next()));
                self.parts.schemas.extend(table.parse(name).map(|schema| (name.to_owned(), schema)));
            }
        }
        self.outline()
    }
}
