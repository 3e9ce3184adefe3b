//! The type that server-side apply sees for a version of a custom kind.

use super::{deeper, strings};
use crate::Edit;
use crate::schema::{Field, List, ListRelation, Map, Profile, Shape, Struct, Type};
use crate::value::{Key, Value};

/// The fields that every resource has, declared or not.
pub const META_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// The type of every resource's `metadata`.
pub fn metadata_type(profile: &'static Profile) -> Type {
    profile.definition("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta").unwrap_or_else(|| Type::of(Shape::Any))
}

/// It is looser than pruning: an object with no properties takes anything, and so does every object under
/// `x-kubernetes-preserve-unknown-fields`. A manager can so come to own fields that are never stored.
pub(super) fn of(schema: &Value, prunes: bool, metadata: &Type) -> Type {
    object(schema, true, !prunes || !schema.is_object() || schema.flag(PRESERVE_UNKNOWN), metadata)
}

fn properties(schema: &Value) -> impl Iterator<Item = (&Key, &Value)> {
    schema["properties"].members()
}

fn node(schema: &Value, open: bool, metadata: &Type) -> Type {
    let open = open || schema.flag(PRESERVE_UNKNOWN);
    let as_object = || object(schema, schema.flag("x-kubernetes-embedded-resource"), open, metadata);
    deeper(|| match (schema.text("type"), schema.text("format")) {
        ("object", _) => as_object(),
        ("", _) if properties(schema).next().is_some() => as_object(),
        ("array", _) => Type::of(Shape::List(List {
            items: node(&schema["items"], open, metadata),
            relation: match schema.text("x-kubernetes-list-type") {
                "set" => ListRelation::Set,
                "map" => ListRelation::Keyed(strings(schema.list("x-kubernetes-list-map-keys"))),
                _ => ListRelation::Atomic,
            },
        })),
        ("boolean", _) => Type::of(Shape::Bool),
        ("integer", _) => Type::of(Shape::Int64),
        ("number", _) => Type::of(Shape::Float),
        ("string", "") => Type::of(Shape::String),
        ("string", "byte") => Type::of(Shape::Bytes),
        ("string", _) => Type::of(Shape::Formatted),
        _ => Type::of(Shape::Any),
    })
}

fn object(schema: &Value, is_resource: bool, open: bool, metadata: &Type) -> Type {
    let declared = properties(schema).filter(|(name, _)| !(is_resource && META_FIELDS.contains(&name.as_str())));
    let mut fields: Vec<Field> = declared
        .map(|(name, property)| Field {
            default: property.get("default").filter(|default| !default.is_null()).cloned(),
            required: schema.list("required").iter().any(|required| required == name.as_str()),
            choices: property.list("enum").to_vec(),
            ..Field::new(name.as_str(), node(property, open, metadata))
        })
        .collect();
    if is_resource {
        let types = [Type::of(Shape::String), Type::of(Shape::String), metadata.clone()];
        fields.extend(META_FIELDS.into_iter().zip(types).map(|(name, ty)| Field::new(name, ty)));
    }
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    let others = match &schema["additionalProperties"] {
        values @ Value::Object(_) => Some(node(values, open, metadata)),
        Value::Bool(allowed) => allowed.then(|| Type::of(Shape::Any)),
        _ => (open || fields.is_empty()).then(|| Type::of(Shape::Any)),
    };
    let atomic = schema.text("x-kubernetes-map-type") == "atomic";
    Type::of(match others {
        Some(values) if fields.is_empty() => Shape::Map(Map { values, atomic }),
        others => {
            let mut declared = Struct::new(fields);
            (declared.atomic, declared.others) = (atomic, others);
            Shape::Struct(declared)
        }
    })
}
