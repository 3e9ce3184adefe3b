//! The calls that are not functions: `has`, the loops, and functions with a dot in their name.

use super::parser::Parser;
use super::syntax::{Expr, Fold, Loop, Node, Selection};
use crate::schema::Feature;

const SIMPLE: &str = "argument must be a simple name";

impl Parser<'_> {
    pub(super) fn function(&mut self, name: &str, mut args: Vec<Node>) -> Expr {
        if name != "has" || args.len() != 1 {
            return Expr::call(name, false, args);
        }
        match args.swap_remove(0) {
            Node { expr: Expr::Select(operand, field, Selection::Plain | Selection::Test), .. } => {
                Expr::Select(operand, field, Selection::Test)
            }
            other => {
                self.complaints.push((other.at, "invalid argument to has() macro".to_owned()));
                other.expr
            }
        }
    }

    pub(super) fn method(&mut self, receiver: Node, name: &str, mut args: Vec<Node>) -> Expr {
        let namespace = if let Expr::Ident(namespace) = &receiver.expr { namespace.as_str() } else { "" };
        let takes_two = self.library.release.has(Feature::CelTwoVariableComprehensions);
        // What it folds to, how many variables it has, and the complaint about one that is no name.
        let (fold, count, complaint) = match (name, args.len()) {
            ("all", 2) => (Fold::All, 1, SIMPLE),
            ("exists", 2) => (Fold::Exists, 1, SIMPLE),
            ("exists_one", 2) => (Fold::ExistsOne, 1, SIMPLE),
            ("map", 2 | 3) | ("filter", 2) => (Fold::List, 1, "argument is not an identifier"),
            ("optMap", 2) => (Fold::OptMap, 1, "optMap() variable name must be a simple identifier"),
            ("optFlatMap", 2) => (Fold::OptFlatMap, 1, "optFlatMap() variable name must be a simple identifier"),
            ("all", 3) if takes_two => (Fold::All, 2, SIMPLE),
            ("exists", 3) if takes_two => (Fold::Exists, 2, SIMPLE),
            ("existsOne" | "exists_one", 3) if takes_two => (Fold::ExistsOne, 2, SIMPLE),
            ("transformList", 3 | 4) if takes_two => (Fold::List, 2, SIMPLE),
            ("transformMap", 3 | 4) if takes_two => (Fold::MapValues, 2, SIMPLE),
            ("transformMapEntry", 3 | 4) if takes_two => (Fold::MapEntries, 2, SIMPLE),
            ("bind", 3) if namespace == "cel" && self.library.has_bindings => {
                (Fold::Bind, 1, "cel.bind() variable names must be simple identifiers")
            }
            _ => {
                let whole = format!("{namespace}.{name}");
                if self.library.overloads(&whole).next().is_some() {
                    return Expr::call(whole, false, args);
                }
                args.insert(0, receiver);
                return Expr::call(name, true, args);
            }
        };
        let mut rest = args.split_off(count);
        let variables = self.variables(&args, complaint);
        if name == "filter" {
            rest.append(&mut args);
        }
        let body = rest.remove(rest.len() - 1);
        let (range, filter) = if fold == Fold::Bind { (rest.remove(0), None) } else { (receiver, rest.pop()) };
        Expr::Loop(Loop { fold, range, variables, filter, body }.into())
    }

    fn variables(&mut self, args: &[Node], complaint: &str) -> Vec<String> {
        let mut names = Vec::new();
        for arg in args {
            let why = match &arg.expr {
                Expr::Ident(name) if names.contains(name) => format!("duplicate variable name: {name}"),
                Expr::Ident(name) if name == "__result__" => {
                    "iteration variable overwrites accumulator variable".into()
                }
                Expr::Ident(name) => {
                    names.push(name.clone());
                    continue;
                }
                _ => complaint.to_owned(),
            };
            self.complaints.push((arg.at, why));
            break;
        }
        names
    }
}
