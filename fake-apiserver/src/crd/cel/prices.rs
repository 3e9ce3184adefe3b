//! What each function is estimated to cost, by the sizes of its arguments.

use super::functions::Overload;
use super::types::Ty;

/// A question to the authorizer. Two fit into one expression's limit.
pub(super) const AUTHORIZATION: u64 = 350_000;

/// The bounds of a length.
#[derive(Clone, Copy)]
pub(super) struct Size {
    least: u64,
    pub(super) most: u64,
}

pub(super) const UNKNOWN: Size = Size::up_to(u64::MAX);

impl Size {
    pub(super) const fn up_to(most: u64) -> Self {
        Self { least: 0, most }
    }

    pub(super) fn exactly(size: usize) -> Self {
        Self { least: size as u64, most: size as u64 }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    fn plus(self, other: Self) -> Self {
        Self { least: self.least.saturating_add(other.least), most: self.most.saturating_add(other.most) }
    }
}

pub(super) struct Argument<'a> {
    pub(super) ty: &'a Ty<'a>,
    pub(super) size: Option<Size>,
    /// The greatest length of its items, if a schema declares that.
    pub(super) item_size: Option<u64>,
    /// Its value, if it is an integer literal.
    pub(super) number: Option<i64>,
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

/// The cost of reading a label or field selector of this length.
pub(super) fn selecting(size: u64) -> u64 {
    scaled(scaled(size, 0.5), 50.0).saturating_add(traversal(size)).saturating_add(10)
}

/// The cost of a call without its arguments, and the length of its result.
pub(super) fn estimate(name: &str, overload: &Overload, args: &[Argument<'_>]) -> (u64, Option<Size>) {
    let bounds = |index: usize| args.get(index).map_or(Size::exactly(0), |arg| arg.size.unwrap_or(UNKNOWN));
    let size = |index: usize| bounds(index).most;
    let type_of = |index: usize| args.get(index).map_or("", |arg| arg.ty.name());
    let is_text = |name: &str| name == "string" || name == "bytes";
    let holds_items = matches!(type_of(0), "list" | "map");
    let item_size = || args.first().and_then(|arg| arg.item_size).unwrap_or(u64::MAX);
    let parsing = || if overload.takes(1) == "string" { traversal(size(1)) } else { 0 };
    let pairs = size(0).saturating_mul(size(1));
    match (name, overload.takes(0)) {
        ("_==_", _) if type_of(0) == type_of(1) && type_of(0).contains('.') => match type_of(0) {
            "kubernetes.NamedFormat" => (7, None),
            "kubernetes.URL" => (traversal(args[1].size.map_or(1, |size| size.most)), None),
            _ => (1, None),
        },
        ("_==_" | "_!=_", _) | ("_<_" | "_<=_" | "_>_" | "_>=_", "string" | "bytes") => {
            (traversal(size(0).min(size(1))), None)
        }
        ("_+_", "string" | "bytes") => (traversal(bounds(0).plus(bounds(1)).most), Some(bounds(0).plus(bounds(1)))),
        ("_+_", "list") => (1, Some(bounds(0).plus(bounds(1)))),
        ("@in", _) if overload.takes(1) == "list" => (scaled(size(1), 1.0), None),
        // These two overflow on a text of unknown length, as they do on the real server.
        ("bytes", "string") => (traversal(size(0)), Some(Size { most: size(0).wrapping_mul(4), ..bounds(0) })),
        ("strings.quote", _) => {
            let most = size(0).wrapping_mul(2).wrapping_add(2);
            (traversal(size(0)), Some(Size { least: bounds(0).least.wrapping_add(2), most }))
        }
        ("string", "bytes") => (traversal(size(0)), Some(Size { least: bounds(0).least / 4, most: size(0) })),
        ("url" | "lowerAscii" | "upperAscii" | "substring" | "trim", _) => (traversal(size(0)), Some(bounds(0))),
        ("startsWith" | "endsWith", _) => (traversal(size(1)), None),
        ("contains", _) => (traversal(size(0)).saturating_mul(traversal(size(1))), None),
        // As a function, it is taken for one with a fixed cost.
        ("matches", _) if overload.is_method => (matching(size(0), size(1)), None),
        ("find" | "findAll", _) => (matching(size(0), size(1)), Some(Size::up_to(size(0)))),
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", _) if holds_items => {
            let each = if is_text(args[0].ty.parameter(0).name()) { traversal(item_size()) } else { 0 };
            (size(0).saturating_mul(each.saturating_add(1)), None)
        }
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf" | "format", _)
        | ("quantity" | "isQuantity" | "semver" | "isSemver" | "ip" | "isIP" | "cidr" | "isCIDR", "string") => {
            (traversal(size(0)), None)
        }
        ("ip.isCanonical", _) => (scaled(size(0), 0.2), None),
        ("containsIP", _) => (4 + parsing(), None),
        ("containsCIDR", _) => (7 + parsing(), None),
        ("validate", _) => (scaled(traversal(size(1)), 32.0), None),
        ("sets.contains" | "sets.intersects", _) => (scaled(pairs, 1.0).saturating_add(1), None),
        ("sets.equivalent", _) => (scaled(pairs, 2.0).saturating_add(1), None),
        ("split", _) => {
            let limit = args.get(2).and_then(|arg| arg.number).map_or(size(0), i64::cast_unsigned);
            (scaled(size(0), 0.2), Some(Size::up_to(limit)))
        }
        ("replace", _) => (scaled(size(0), 0.2), Some(replaced(bounds(0), bounds(1), bounds(2)))),
        ("join", _) => {
            let items = if holds_items { size(0).saturating_mul(item_size()) } else { 0 };
            let most = items.saturating_add(size(1).saturating_mul(size(0).saturating_sub(1)));
            let least = bounds(1).least.saturating_mul(bounds(0).least.saturating_sub(1));
            (traversal(most), Some(Size { least, most }))
        }
        ("check", _) => (AUTHORIZATION, None),
        ("fieldSelector" | "labelSelector", _) => (selecting(size(1)), None),
        _ => (1, None),
    }
}

/// The length of `text` once each `old` in it is `new`.
fn replaced(text: Size, old: Size, new: Size) -> Size {
    let length = |text: u64, old: u64, new: u64, is_bound_by_text: bool| match old {
        0 => text.saturating_add(1).saturating_mul(new).saturating_add(text),
        _ if is_bound_by_text => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    Size {
        least: length(text.least, old.most, new.least, old.most <= new.least),
        most: length(text.most, old.least, new.most, new.most <= old.least),
    }
}
