//! The one operation that OpenAPI lists for a resource.
//!
//! Clients read its patch operation, to learn its kind and whether it takes dry runs, field validation and strategic
//! patches. The other operations are most of the real documents, and parsing them is half of kubectl's time.

use reapply_model::value::{Map, Value, json};

use super::JSON;
use super::openapi::Dialect;
use crate::schema::{Feature, Release, Resource};

pub(super) struct Operation<'a> {
    pub(super) resource: &'a Resource,
    /// The name of the resource's schema.
    pub(super) definition: &'a str,
    pub(super) custom: bool,
    pub(super) dialect: Dialect,
    pub(super) release: Release,
}

impl Operation<'_> {
    /// The resource's path, and its entry. One that cannot be patched has another operation, for `kubectl explain`.
    pub(super) fn path(&self) -> Option<(String, Value)> {
        let resource = self.resource;
        let serves = |verb: &str| self.custom || resource.can(verb);
        let methods = [("patch", "patch"), ("create", "post"), ("get", "get")];
        let (_, method) = methods.into_iter().find(|(verb, _)| serves(verb))?;
        let mut path = resource.collection_path("{namespace}");
        let mut parameters = Vec::from_iter(resource.namespaced.then(|| self.parameter("namespace", "path", "string")));
        if method != "post" {
            path += "/{name}";
            parameters.push(self.parameter("name", "path", "string"));
        }
        Some((path, json!({method: self.operation(method), "parameters": parameters})))
    }

    fn operation(&self, method: &str) -> Value {
        let schema = self.dialect.reference(self.definition);
        let response = match self.dialect {
            Dialect::V2 => json!({"description": "OK", "schema": schema}),
            Dialect::V3 => json!({"description": "OK", "content": {JSON: {"schema": schema}}}),
        };
        let mut operation = json!({
            "responses": {"200": response},
            "x-kubernetes-action": method,
            "x-kubernetes-group-version-kind": group_version_kind(self.resource, &self.resource.kind),
        });
        let (media_types, body) = match method {
            "patch" => (self.patch_types(), self.dialect.meta("Patch")),
            "post" => (vec!["*/*"], schema),
            _ => return operation,
        };
        let mut parameters = self.options(method);
        if self.dialect == Dialect::V2 {
            parameters.insert(0, json!({"name": "body", "in": "body", "required": true, "schema": body}));
            operation["consumes"] = media_types.into();
        } else {
            let content = media_types.into_iter().map(|media_type| (media_type.to_owned(), json!({"schema": body})));
            operation["requestBody"] = json!({"required": true, "content": content.collect::<Map>()});
        }
        operation["parameters"] = parameters.into();
        operation
    }

    fn patch_types(&self) -> Vec<&'static str> {
        let mut media_types = vec!["application/json-patch+json", "application/merge-patch+json"];
        media_types.extend((!self.custom).then_some("application/strategic-merge-patch+json"));
        media_types.extend(self.release.has(Feature::ServerSideApply).then_some("application/apply-patch+yaml"));
        media_types
    }

    fn options(&self, method: &str) -> Vec<Value> {
        let options = [
            ("dryRun", "string", true),
            ("fieldManager", "string", true),
            ("fieldValidation", "string", self.release.has(Feature::ServerSideFieldValidation)),
            (
                "force",
                "boolean",
                method == "patch" && (!self.custom || self.release.has(Feature::ServerSideFieldValidation)),
            ),
        ];
        let taken = options.into_iter().filter(|(.., taken)| *taken);
        taken.map(|(name, kind, _)| self.parameter(name, "query", kind)).collect()
    }

    fn parameter(&self, name: &str, place: &str, kind: &str) -> Value {
        let mut parameter = match self.dialect {
            Dialect::V2 => json!({"name": name, "in": place, "type": kind}),
            Dialect::V3 => json!({"name": name, "in": place, "schema": {"type": kind}}),
        };
        if place == "path" {
            parameter["required"] = true.into();
        }
        parameter
    }
}

pub(super) fn group_version_kind(resource: &Resource, kind: &str) -> Value {
    json!({"group": resource.group, "version": resource.version, "kind": kind})
}
