//! A custom resource's schema, as the real server publishes it.

use itertools::Itertools;
use reapply_model::value::{Map, Value, json};

use super::openapi::Dialect;
use super::operations::group_version_kind;
use crate::rules::{Edit, Feature};
use crate::schema::{Release, Resource};

const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";
const COMBINATORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];

type Schema = Map;

/// `com.example.v1.Widget`.
pub(super) fn definition_name(resource: &Resource, kind: &str) -> String {
    resource.group.rsplit('.').chain([resource.version.as_str(), kind]).join(".")
}

/// The definitions of the kind and of its list.
pub(super) fn publish(crd: &Value, resource: &Resource, dialect: Dialect, release: Release) -> [(String, Value); 2] {
    let version = crd.list("spec.versions").iter().find(|version| version.text("name") == resource.version);
    let version = version.unwrap_or(&Value::Null);
    let publisher = Publisher { dialect, release };
    let object = publisher.root(version.at("schema.openAPIV3Schema"), crd.flag("spec.preserveUnknownFields"));
    let list = publisher.list(&definition_name(resource, &resource.kind));
    let selectable = version.list("selectableFields").iter().map(|field| field.text("jsonPath"));
    let selectable: Vec<_> = selectable.map(|path| json!({"fieldPath": path.trim_start_matches('.')})).collect();
    [(&resource.kind, object), (&resource.list_kind, list)].map(|(kind, mut schema)| {
        schema["x-kubernetes-group-version-kind"] = json!([group_version_kind(resource, kind)]);
        if !selectable.is_empty() || release.has(Feature::EmptySelectableFields) {
            schema["x-kubernetes-selectable-fields"] = selectable.clone().into();
        }
        (definition_name(resource, kind), schema)
    })
}

struct Publisher {
    dialect: Dialect,
    release: Release,
}

impl Publisher {
    fn root(&self, schema: &Value, never_prunes: bool) -> Value {
        let open = schema.as_object().filter(|schema| !never_prunes && !is_set(schema, PRESERVES)).is_none();
        let mut schema = match (self.dialect, schema) {
            (Dialect::V2, _) if open => return json!({"type": "object"}),
            (_, Value::Object(schema)) => schema.clone(),
            _ => return json!({"type": "object", PRESERVES: true}),
        };
        self.rewrite(&mut schema);
        self.declare_object(&mut schema, "ObjectMeta");
        schema.into()
    }

    fn list(&self, item: &str) -> Value {
        let items = json!({"type": "array", "items": self.dialect.reference(item)});
        let mut schema = Schema::new();
        schema.insert("required", json!(["items"]));
        schema.insert("properties", json!({"items": items}));
        if self.release.has(Feature::TypedCustomSchemas) {
            schema.insert("type", "object".into());
        }
        self.declare_object(&mut schema, "ListMeta");
        schema.into()
    }

    /// Declares what every Kubernetes object has, in place of anything that the schema said about it.
    fn declare_object(&self, schema: &mut Schema, metadata: &str) {
        let metadata = self.dialect.meta(metadata);
        let metadata = if self.dialect == Dialect::V2 { metadata } else { json!({"allOf": [metadata]}) };
        if let Value::Object(properties) = schema.get_or_insert_with("properties", || json!({})) {
            properties.extend(["apiVersion", "kind"].map(|name| (name.to_owned(), json!({"type": "string"}))));
            properties.insert("metadata", metadata);
        }
    }

    fn rewrite(&self, schema: &mut Schema) {
        schema.retain(|keyword, _| !matches!(keyword.as_str(), "example" | "externalDocs"));
        match self.dialect {
            Dialect::V2 => self.lower_to_v2(schema),
            Dialect::V3 => spell_out_int_or_string(schema),
        }
        for (keyword, value) in schema.iter_mut() {
            let children: Vec<&mut Value> = match (keyword.as_str(), value) {
                ("properties", Value::Object(properties)) => properties.values_mut().collect(),
                ("items" | "additionalProperties", child) => vec![child],
                _ => continue,
            };
            for child in children.into_iter().filter_map(Value::as_object_mut) {
                reapply_model::crd::deeper(|| self.rewrite(child));
            }
        }
        // Old releases write a schema that says nothing as its opposite.
        if self.release.lacks(Feature::TypedCustomSchemas) && schema.get("additionalProperties") == Some(&json!({})) {
            schema.insert("additionalProperties", false.into());
        }
        let closed = self.dialect == Dialect::V3 || !is_set(schema, PRESERVES);
        if is_set(schema, "x-kubernetes-embedded-resource") && closed {
            self.declare_object(schema, "ObjectMeta");
            if let Value::Array(required) = schema.get_or_insert_with("required", || json!([])) {
                let missing =
                    ["kind", "apiVersion"].map(Value::from).into_iter().filter(|name| !required.contains(name));
                required.extend(missing.collect::<Vec<_>>());
            }
        }
    }

    /// v2 cannot say "or null" or "and any other field". Where a schema needs that, what would make an old kubectl
    /// refuse a valid object is left out.
    fn lower_to_v2(&self, schema: &mut Schema) {
        let (nullable, preserves) = (is_set(schema, "nullable"), is_set(schema, PRESERVES));
        let container = matches!(schema.get("type").and_then(Value::as_str), Some("object" | "array"));
        let careful = self.release.has(Feature::CarefulOpenApiV2);
        schema.retain(|keyword, _| match keyword.as_str() {
            "default" | "nullable" => false,
            "items" | "properties" => !nullable && !preserves,
            "type" => !(nullable || careful && preserves && container),
            other => !COMBINATORS.contains(&other),
        });
        if careful && let Some(Value::Array(mut required)) = schema.remove("required") {
            let is_nullable = |child: Option<&Value>| child.is_some_and(|child| child.flag("nullable"));
            let property = |name: &Value| schema.get("properties")?.get(name.as_str()?);
            required.retain(|name| !is_nullable(property(name)) && !is_nullable(schema.get("additionalProperties")));
            if !required.is_empty() {
                schema.insert("required", required.into());
            }
        }
    }
}

/// Adds the `anyOf` that `x-kubernetes-int-or-string` stands for, unless it is there.
fn spell_out_int_or_string(schema: &mut Schema) {
    if !is_set(schema, "x-kubernetes-int-or-string") {
        return;
    }
    let either = json!([{"type": "integer"}, {"type": "string"}]);
    let first_of_all = schema.get("allOf").and_then(|all| all.get(0)?.get("anyOf"));
    if schema.get("anyOf") == Some(&either) || first_of_all == Some(&either) {
        return;
    }
    if !schema.contains_key("anyOf") {
        schema.insert("anyOf", either);
    } else if let Value::Array(all) = schema.get_or_insert_with("allOf", || json!([])) {
        all.insert(0, json!({"anyOf": either}));
    }
}

fn is_set(schema: &Schema, flag: &str) -> bool {
    schema.get(flag) == Some(&Value::Bool(true))
}
