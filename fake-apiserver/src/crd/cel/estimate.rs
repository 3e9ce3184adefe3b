//! The worst-case cost of a rule, which the real server holds against a budget when a definition is written.

use cel::common::ast::LiteralValue;

use super::syntax::{Expr, Node};
use super::types::{OPTIONAL, Ty};
use crate::crd::deeper;
use crate::crd::schema::Schema;

/// What has no limit in its schema is taken to fill a whole request.
const REQUEST_BYTES: u64 = 3 * 1024 * 1024;

/// What is known of an expression before it runs.
#[derive(Clone)]
pub(super) struct Typed<'s> {
    pub(super) ty: Ty<'s>,
    pub(super) cost: u64,
    /// The greatest length of its value, if that does not come from `schema`.
    pub(super) size: Option<u64>,
    /// The greatest length of its items, likewise.
    pub(super) item_size: Option<u64>,
    /// Where in the schema its value comes from.
    pub(super) schema: Option<&'s Schema>,
}

impl<'s> Typed<'s> {
    pub(super) fn new(ty: Ty<'s>, cost: u64) -> Self {
        Self { ty, cost, size: None, item_size: None, schema: None }
    }

    pub(super) fn size(&self) -> u64 {
        self.known_size().unwrap_or(u64::MAX)
    }

    pub(super) fn known_size(&self) -> Option<u64> {
        let plain = if self.ty.name() == OPTIONAL { self.ty.parameter(0).name() } else { self.ty.name() };
        let is_scalar = ["bool", "int", "uint", "double", "duration", "timestamp"].contains(&plain);
        self.size.or(self.schema.map(longest)).or(is_scalar.then_some(1))
    }

    pub(super) fn item_schema(&self) -> Option<&'s Schema> {
        self.schema.and_then(|schema| schema.items.as_deref().or(schema.values()))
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

pub(super) fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// The cost of going once through a string of this length.
pub(super) fn traversal(size: u64) -> u64 {
    scaled(size, 0.1)
}

/// The cost of running a regular expression over a string, from the lengths of the two.
pub(super) fn matching(text: u64, pattern: u64) -> u64 {
    traversal(text.saturating_add(1)).saturating_mul(scaled(pattern, 0.25))
}

/// The cost of a call without its arguments, and the greatest length of its result. `on` is the type that the
/// overload takes first.
pub(super) fn call(name: &str, on: &str, args: &[Typed<'_>], nodes: &[Node]) -> (u64, Option<u64>) {
    let size = |index: usize| args.get(index).map_or(0, Typed::size);
    let second = args.get(1).map_or("", |arg| arg.ty.name());
    let is_text = |name: &str| name == "string" || name == "bytes";
    let item_size = || args.first().and_then(Typed::item_schema).map_or(u64::MAX, longest);
    let (both, pairs) = (size(0).saturating_add(size(1)), size(0).saturating_mul(size(1)));
    match (name, on) {
        ("_==_" | "_!=_", _) if second.contains('.') => (1, None),
        ("_==_" | "_!=_", _) | ("_<_" | "_<=_" | "_>_" | "_>=_", "string" | "bytes") => {
            (traversal(size(0).min(size(1))), None)
        }
        ("_+_", "string" | "bytes") => (traversal(both), Some(both)),
        ("_+_", "list") => (1, Some(both)),
        ("@in", _) if second != "map" => (size(1), None),
        ("bytes", "string") => (traversal(size(0)), Some(size(0).saturating_mul(4))),
        ("string", "bytes") | ("url" | "lowerAscii" | "upperAscii" | "substring" | "trim", _) => {
            (traversal(size(0)), Some(size(0)))
        }
        ("strings.quote", _) => (traversal(size(0)), Some(size(0).saturating_mul(2).saturating_add(2))),
        ("startsWith" | "endsWith", _) => (traversal(size(1)), None),
        ("contains", _) => (traversal(size(0)).saturating_mul(traversal(size(1))), None),
        ("matches", _) => (matching(size(0), size(1)), None),
        ("find" | "findAll", _) => (matching(size(0), size(1)), Some(size(0))),
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", "list") => {
            let holds_text = args.first().is_some_and(|list| is_text(list.ty.parameter(0).name()));
            (size(0).saturating_mul(if holds_text { traversal(item_size()).saturating_add(1) } else { 1 }), None)
        }
        ("format" | "indexOf" | "lastIndexOf" | "quantity" | "isQuantity" | "semver" | "isSemver", _)
        | ("ip" | "isIP" | "cidr" | "isCIDR", "string") => (traversal(size(0)), None),
        ("ip.isCanonical", _) => (scaled(size(0), 0.2), None),
        ("containsIP", _) => (4 + if second == "string" { traversal(size(1)) } else { 0 }, None),
        ("containsCIDR", _) => (7 + if second == "string" { traversal(size(1)) } else { 0 }, None),
        ("validate", _) => (traversal(size(1)).saturating_mul(32), None),
        ("sets.contains" | "sets.intersects", _) => (pairs.saturating_add(1), None),
        ("sets.equivalent", _) => (pairs.saturating_mul(2).saturating_add(1), None),
        ("split", _) => {
            let limit = match nodes.get(2).map(|node| &node.expr) {
                Some(Expr::Literal(LiteralValue::Int(limit))) => *limit.inner() as u64,
                _ => size(0),
            };
            (scaled(size(0), 0.2), Some(limit))
        }
        ("replace", _) => {
            let shortest_old =
                if matches!(nodes.get(1).map(|node| &node.expr), Some(Expr::Literal(_))) { size(1) } else { 0 };
            let longest = match shortest_old {
                0 => size(0).saturating_add(1).saturating_mul(size(2)).saturating_add(size(0)),
                old if size(2) <= old => size(0),
                old => size(0).div_ceil(old).saturating_mul(size(2)),
            };
            (scaled(size(0), 0.2), Some(longest))
        }
        ("join", _) => {
            let longest =
                size(0).saturating_mul(item_size()).saturating_add(size(1).saturating_mul(size(0).saturating_sub(1)));
            (traversal(longest), Some(longest))
        }
        _ => (1, None),
    }
}
