//! The type that server-side apply sees for a version of a custom kind.

use crate::crd::deeper;
use crate::crd::schema::{Additional, ListType, META_FIELDS, Schema};
use crate::schema::{Field, List, ListRelation, Map, Shape, Struct, Type};

/// It is looser than pruning: an object with no properties takes anything, and so does every object under
/// `x-kubernetes-preserve-unknown-fields`. A manager can so come to own fields that are never stored.
pub(in crate::crd) fn apply_type(schema: Option<&Schema>, prunes: bool, metadata: &Type) -> Type {
    let open = Schema { preserves_unknown: true, ..Schema::default() };
    let schema = schema.unwrap_or(&open);
    object(schema, true, !prunes || schema.preserves_unknown, metadata)
}

fn node(schema: &Schema, open: bool, metadata: &Type) -> Type {
    let open = open || schema.preserves_unknown;
    deeper(|| match (schema.kind.as_str(), schema.format.as_str()) {
        ("object", _) => object(schema, schema.embedded, open, metadata),
        ("", _) if !schema.properties.is_empty() => object(schema, schema.embedded, open, metadata),
        ("array", _) => Type::of(Shape::List(List {
            items: schema.items.as_ref().map_or(Type::of(Shape::Any), |items| node(items, open, metadata)),
            relation: match &schema.list_type {
                ListType::Atomic => ListRelation::Atomic,
                ListType::Set => ListRelation::Set,
                ListType::Map(keys) => ListRelation::Keyed(keys.clone()),
            },
        })),
        ("boolean", _) => Type::of(Shape::Bool),
        ("integer", _) => Type::of(Shape::Int64),
        ("number", _) => Type::of(Shape::Float),
        ("string", "") => Type::of(Shape::String),
        ("string", "byte") => Type::of(Shape::Bytes),
        // With any other format, the real server's merge takes a scalar of any type.
        ("string", _) => Type::of(Shape::IntOrString),
        _ => Type::of(Shape::Any),
    })
}

fn object(schema: &Schema, is_resource: bool, open: bool, metadata: &Type) -> Type {
    let declared = schema.properties.iter().filter(|(name, _)| !(is_resource && META_FIELDS.contains(&name.as_str())));
    let mut fields: Vec<Field> = declared
        .map(|(name, property)| Field {
            default: property.default.clone(),
            required: schema.limits.required.contains(name),
            choices: property.limits.choices.clone(),
            ..Field::new(name, node(property, open, metadata))
        })
        .collect();
    if is_resource {
        let types = [Type::of(Shape::String), Type::of(Shape::String), metadata.clone()];
        fields.extend(META_FIELDS.into_iter().zip(types).map(|(name, ty)| Field::new(name, ty)));
        fields.sort_by(|a, b| a.name.cmp(&b.name));
    }
    let others = match &schema.additional {
        Additional::Schema(values) => Some(node(values, open, metadata)),
        Additional::Allowed(allowed) => allowed.then(|| Type::of(Shape::Any)),
        Additional::Unset => (open || fields.is_empty()).then(|| Type::of(Shape::Any)),
    };
    Type::of(match others {
        Some(values) if fields.is_empty() => Shape::Map(Map { values, atomic: schema.atomic_map }),
        others => {
            let mut declared = Struct::new(fields);
            (declared.atomic, declared.others) = (schema.atomic_map, others);
            Shape::Struct(declared)
        }
    })
}
