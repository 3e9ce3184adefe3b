//! What the real server finds wrong with the constants of a well-typed expression, before any object is written.

use std::rc::Rc;

use super::conversions::{convert, is_conversion};
use super::formatting::{self, Clause, Piece};
use super::source::Complaint;
use super::syntax::{Call, Expr, Literal, Node};
use super::types::{self, Ty};
use super::value::{Halt, Text, Val};
use crate::crd::{deeper, pattern};
use crate::schema::{Feature, Release};

/// Compilation errors: literals of mixed types, and arguments that no call could take.
pub(super) fn complaints(root: &Node, types: &[Ty<'_>], release: Release) -> Vec<Complaint> {
    let (mut found, mut pending) = (Vec::new(), vec![(root, false)]);
    while let Some((node, mut in_format)) = pending.pop() {
        match &node.expr {
            Expr::Call(call) if call.name == "format" => {
                // Its arguments are the one list whose items may differ in type.
                in_format = true;
                found.extend(format_complaint(node.at, &call.args, types));
            }
            Expr::Call(call) if release.has(Feature::CelLiteralValidation) => found.extend(argument_complaint(call)),
            Expr::List(items) if !in_format => {
                found.extend(mismatches(items.iter().map(|(item, mark)| (item, *mark)), types).into_iter().take(1));
            }
            Expr::Map(entries) if !in_format => {
                found.extend(mismatches(entries.iter().map(|(key, ..)| (key, false)), types));
                found.extend(mismatches(entries.iter().map(|(_, value, mark)| (value, *mark)), types));
            }
            _ => {}
        }
        pending.extend(node.expr.children().into_iter().map(|child| (child, in_format)));
    }
    found
}

/// The elements whose type is not that of the first.
fn mismatches<'p>(elements: impl Iterator<Item = (&'p Node, bool)>, types: &[Ty<'_>]) -> Vec<Complaint> {
    let mut typed = elements.map(|(node, is_optional)| {
        (node.at, if is_optional { types[node.id].parameter(0) } else { types[node.id].clone() })
    });
    let Some((_, first)) = typed.next() else { return Vec::new() };
    let others = typed.filter(|(_, ty)| *ty != first);
    others.map(|(at, ty)| (at, format!("expected type '{first}' but found '{ty}'"))).collect()
}

/// Only the first argument after the receiver is looked at, so `matches(text, pattern)` has its text taken for a pattern.
fn argument_complaint(call: &Call) -> Option<Complaint> {
    let arg = call.args.get(usize::from(call.is_method))?;
    let is_valid = match (call.name.as_str(), &arg.expr) {
        (name @ ("duration" | "timestamp"), Expr::Literal(literal)) => convert(name, &Val::literal(literal)).is_ok(),
        ("matches", Expr::Literal(Literal::Text(source))) => pattern::translate(source).is_ok(),
        _ => true,
    };
    (!is_valid).then(|| (arg.at, format!("invalid {} argument", call.name)))
}

/// Why the expression cannot be prepared: the real server converts constants, and compiles patterns, at once.
pub(super) fn failure(root: &Node, types: &[Ty<'_>]) -> Option<String> {
    constant(root, types).err()
}

/// The node's value, if it is a literal, a type or a conversion of one. Of a list or a map, only the type is right.
fn constant<'p>(node: &'p Node, types: &[Ty<'_>]) -> Result<Option<Val<'p>>, String> {
    let children =
        deeper(|| node.expr.children().into_iter().map(|child| constant(child, types)).collect::<Result<Vec<_>, _>>())?;
    match (&node.expr, children.as_slice()) {
        (Expr::Literal(literal), _) => Ok(Some(Val::literal(literal))),
        (Expr::Ident(name), _) if types[node.id].name() == "type" && is_type(name) => {
            Ok(Some(Val::Type(Text::Borrowed(name))))
        }
        (Expr::List(_), all) if all.iter().all(Option::is_some) => Ok(Some(Val::list(Vec::new()))),
        (Expr::Map(_), all) if all.iter().all(Option::is_some) => Ok(Some(Val::Map(Rc::default()))),
        (Expr::Call(call), [_, Some(key)]) if matches!(&*call.name, "_[_]" | "_[?_]") => {
            let is_key = matches!(key, Val::Bool(_) | Val::Int(_) | Val::UInt(_) | Val::Double(_) | Val::Text(_));
            if is_key { Ok(None) } else { Err(format!("invalid qualifier type: {}", key.go_type())) }
        }
        (Expr::Call(call), [Some(arg)]) if is_conversion(&call.name) => match convert(&call.name, arg) {
            Err(Halt::Error(why)) => Err(why),
            Err(_) => Err(format!("no such overload: {}({})", call.name, arg.type_name())),
            Ok(value) => Ok(Some(value)),
        },
        (Expr::Call(call), [_, Some(Val::Text(source)), ..])
            if matches!(&*call.name, "matches" | "find" | "findAll") =>
        {
            pattern::translate(source).map(|_| None)
        }
        _ => Ok(None),
    }
}

fn is_type(name: &str) -> bool {
    is_conversion(name) || matches!(name, "list" | "map" | "null_type")
}

fn format_complaint(at: usize, args: &[Node], types: &[Ty<'_>]) -> Option<Complaint> {
    let [Node { expr: Expr::Literal(Literal::Text(template)), .. }, Node { expr: Expr::List(args), .. }] = args else {
        return None;
    };
    let mut used = 0;
    for piece in formatting::pieces(template) {
        match (piece, args.get(used)) {
            (Ok(Piece::Text(_)), _) => continue,
            (Err(why), _) => return Some((at, why)),
            (Ok(Piece::Clause(_)), None) => return Some((at, format!("index {used} out of range"))),
            (Ok(Piece::Clause(clause)), Some((arg, _))) => {
                if let Some(complaint) = misfit(clause, arg, types) {
                    return Some(complaint);
                }
            }
        }
        used += 1;
    }
    let given = args.len();
    (given > used).then(|| (at, format!("too many arguments supplied to string.format (expected {used}, got {given})")))
}

fn misfit(clause: Clause, node: &Node, types: &[Ty<'_>]) -> Option<Complaint> {
    let ty = Some(&types[node.id]).filter(|ty| !ty.is_unknown())?;
    let name = match ty.name() {
        "string" if clause.takes_named_doubles() => return None,
        "object" => ty.to_string(),
        name => types::full_name(name).to_owned(),
    };
    let inner = |node| deeper(|| misfit(clause, node, types));
    match &node.expr {
        Expr::List(items) if clause.takes_collections() => items.iter().find_map(|(item, _)| inner(item)),
        Expr::Map(entries) if clause.takes_collections() => entries.iter().find_map(|(_, value, _)| inner(value)),
        _ => clause.complaint(&name).map(|why| (node.at, why)),
    }
}
