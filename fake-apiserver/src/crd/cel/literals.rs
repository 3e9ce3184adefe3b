//! What the real server finds wrong with the constant arguments of a call, before any object is written.

use std::collections::HashMap;

use super::formatting::{self, Clause, Piece};
use super::library::convert;
use super::syntax::{Expr, Node};
use super::types::Ty;
use super::value::{Halt, Val};
use crate::crd::{deeper, pattern};

fn constant(node: Option<&Node>) -> Option<Val<'_>> {
    if let Expr::Literal(literal) = &node?.expr { Some(Val::literal(literal)) } else { None }
}

/// A compilation error, with the number of its node. `types` holds those of the arguments of `format`.
pub(super) fn complaint(name: &str, args: &[Node], types: &HashMap<u64, Ty<'_>>) -> Option<(u64, String)> {
    let (node, is_valid) = match (name, args) {
        ("duration" | "timestamp", [arg]) => (arg, convert(name, &constant(Some(arg))?).is_ok()),
        ("matches", [_, arg]) => (arg, broken_pattern(arg).is_none()),
        ("format", [template, list]) => return format_complaint(template, list, types),
        _ => return None,
    };
    (!is_valid).then(|| (node.id, format!("invalid {name} argument")))
}

/// Why a well-typed call cannot be prepared.
pub(super) fn failure(name: &str, args: &[Node]) -> Option<String> {
    match name {
        "find" | "findAll" => broken_pattern(args.get(1)?),
        "bool" | "int" | "uint" | "double" | "string" => match convert(name, &constant(args.first())?) {
            Err(Halt::Error(why)) => Some(why),
            _ => None,
        },
        _ => None,
    }
}

fn broken_pattern(node: &Node) -> Option<String> {
    if let Val::Text(source) = constant(Some(node))? { pattern::translate(&source).err() } else { None }
}

fn format_complaint(template: &Node, list: &Node, types: &HashMap<u64, Ty<'_>>) -> Option<(u64, String)> {
    let (Val::Text(template), Expr::List(args)) = (constant(Some(template))?, &list.expr) else { return None };
    // The parser numbers a call just before its arguments.
    let call = list.id.saturating_sub(1);
    let mut used = 0;
    for piece in formatting::pieces(&template) {
        match (piece, args.get(used)) {
            (Ok(Piece::Text(_)), _) => continue,
            (Err(why), _) => return Some((call, why)),
            (Ok(Piece::Clause(_)), None) => return Some((call, format!("index {used} out of range"))),
            (Ok(Piece::Clause(clause)), Some((arg, _))) => {
                if let Some(complaint) = misfit(clause, arg, types) {
                    return Some(complaint);
                }
            }
        }
        used += 1;
    }
    let given = args.len();
    (given > used)
        .then(|| (call, format!("too many arguments supplied to string.format (expected {used}, got {given})")))
}

fn misfit(clause: Clause, node: &Node, types: &HashMap<u64, Ty<'_>>) -> Option<(u64, String)> {
    let ty = types.get(&node.id).filter(|ty| !ty.is_unknown())?;
    let name = match ty.name() {
        "string" if clause.takes_named_doubles() => return None,
        "null" => "null_type".to_owned(),
        "duration" => "google.protobuf.Duration".to_owned(),
        "timestamp" => "google.protobuf.Timestamp".to_owned(),
        "object" => ty.to_string(),
        name => name.to_owned(),
    };
    let inner = |node| deeper(|| misfit(clause, node, types));
    match &node.expr {
        Expr::List(items) if clause.takes_collections() => items.iter().find_map(|(item, _)| inner(item)),
        Expr::Map(entries) if clause.takes_collections() => entries.iter().find_map(|(_, value, _)| inner(value)),
        _ => clause.complaint(&name).map(|why| (node.id, why)),
    }
}
