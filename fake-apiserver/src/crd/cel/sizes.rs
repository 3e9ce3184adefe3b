//! How long a value can be, by the declaration that it comes from.

use super::types::{self, Ty};
use crate::crd::deeper;
use crate::crd::schema::Schema;

/// What has no limit in its schema is taken to fill a whole request.
const REQUEST_BYTES: u64 = 3 * 1024 * 1024;

/// Where in the declarations a value is taken to lie.
#[derive(Clone, Copy)]
pub(super) enum Origin<'s> {
    /// It is computed.
    Nowhere,
    /// It lies under a name, and no declaration says how long it is.
    Undeclared,
    Schema(&'s Schema),
    Fixed(&'static Fixed),
}

/// The limits of a type that has no schema.
pub(super) struct Fixed {
    pub(super) size: u64,
    /// Those of its fields, its `@keys` and its `@values`. `*` stands for any other field.
    pub(super) parts: &'static [(&'static str, Fixed)],
}

/// One step into a value.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Field(&'a str),
    Keys,
    /// A list's items, or a map's values.
    Values,
    Indices,
}

impl<'s> Origin<'s> {
    /// The real estimate takes a step into what is computed to lead to `start`, which for a rule is `self`.
    pub(super) fn step(self, step: Step<'_>, start: Self) -> Self {
        let found = match (self, step) {
            (Self::Nowhere, _) => Some(start),
            (Self::Undeclared, _) | (_, Step::Indices) => None,
            (Self::Schema(_), Step::Field(name)) if types::is_reserved(name) => None,
            (Self::Schema(schema), Step::Field(name)) => types::property(schema, name).map(|(_, it)| Self::Schema(it)),
            (Self::Schema(schema), Step::Keys) => schema.values().map(|_| Self::Fixed(&Fixed { size: 0, parts: &[] })),
            (Self::Schema(schema), Step::Values) => schema.items.as_deref().or(schema.values()).map(Self::Schema),
            (Self::Fixed(fixed), _) => {
                let names = match step {
                    Step::Field(name) => [name, "*"],
                    Step::Keys => ["@keys"; 2],
                    _ => ["@values"; 2],
                };
                fixed.parts.iter().find(|(name, _)| names.contains(name)).map(|(_, part)| Self::Fixed(part))
            }
        };
        found.unwrap_or(Self::Undeclared)
    }

    pub(super) fn size(self) -> Option<u64> {
        match self {
            Self::Nowhere | Self::Undeclared => None,
            Self::Schema(schema) => Some(longest(schema)),
            Self::Fixed(fixed) => Some(fixed.size),
        }
    }
}

/// The greatest length of a string, list or map; 0 for anything else.
fn longest(schema: &Schema) -> u64 {
    let (limits, room) = (&schema.limits, REQUEST_BYTES - 2);
    let declared = |max: Option<i64>| max.map(|max| max.max(0).unsigned_abs());
    let longest_choice = limits.choices.iter().map(|choice| choice.as_str().map_or(0, str::len) as u64).max();
    match (schema.kind.as_str(), schema.format.as_str(), schema.items.as_deref(), schema.values()) {
        _ if schema.int_or_string => room,
        ("array", _, Some(items), _) => declared(limits.items.max).unwrap_or_else(|| room / (shortest(items) + 1)),
        ("object", .., Some(values)) => {
            declared(limits.properties.max).unwrap_or_else(|| room / (shortest(values) + 6))
        }
        ("string", "byte", ..) => declared(limits.length.max).unwrap_or(room),
        ("string", "date", ..) => 12,
        ("string", "duration" | "date-time", ..) => 32,
        ("string", ..) => {
            declared(limits.length.max).map(|max| max.saturating_mul(4)).or(longest_choice).unwrap_or(room)
        }
        _ => 0,
    }
}

/// The fewest bytes of JSON that a value takes.
fn shortest(schema: &Schema) -> u64 {
    match (schema.kind.as_str(), schema.format.as_str()) {
        _ if schema.int_or_string => 1,
        ("integer" | "number", _) => 1,
        ("boolean", _) => 4,
        ("string", "duration") => 3,
        ("string", "date") => 12,
        ("string", "date-time") => 21,
        _ => {
            let needed = schema.properties.iter().filter(|(name, property)| {
                schema.limits.required.contains(name) && property.default.is_none() && Ty::of(property, "").is_some()
            });
            2 + deeper(|| needed.map(|(name, property)| name.len() as u64 + shortest(property) + 4).sum::<u64>())
        }
    }
}

/// How many values of a schema fit into one request.
pub(in crate::crd) fn most_instances(schema: &Schema) -> u64 {
    REQUEST_BYTES / (shortest(schema) + 1)
}
