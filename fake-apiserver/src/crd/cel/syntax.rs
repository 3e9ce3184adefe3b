//! Parsing a rule into a tree whose macros are loops.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use cel::common::ast::{self, IdedExpr, LiteralValue};
use parking_lot::Mutex;

use super::source::Source;
use super::types;
use crate::crd::deeper;

const MAX_CACHED_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Program {
    pub(super) root: Node,
    pub(super) uses_old_self: bool,
}

#[derive(Debug)]
pub(super) struct Node {
    /// The parser's number for it, by which [`Source::report`] finds its position.
    pub(super) id: u64,
    pub(super) expr: Expr,
}

#[derive(Debug)]
pub(super) enum Expr {
    Literal(LiteralValue),
    Ident(String),
    Select(Box<Node>, String, Selection),
    /// An operator or a function. A method's receiver is its first argument.
    Call {
        name: String,
        is_method: bool,
        args: Vec<Node>,
    },
    /// Items, each with whether it is optional.
    List(Vec<(Node, bool)>),
    Map(Vec<(Node, Node, bool)>),
    Loop(Box<Loop>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Selection {
    Plain,
    /// `has(a.b)`.
    Test,
    /// `a.?b`.
    Optional,
}

#[derive(Debug)]
pub(super) struct Loop {
    pub(super) fold: Fold,
    pub(super) range: Node,
    /// An item or a key; or an index or key, then a value.
    pub(super) variables: Vec<String>,
    pub(super) filter: Option<Node>,
    pub(super) body: Node,
}

/// What a loop makes of its body's values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fold {
    All,
    Exists,
    ExistsOne,
    List,
    MapValues,
    MapEntries,
    OptMap,
    OptFlatMap,
}

/// Parses `source`. Programs do not depend on a schema, so all versions and all servers of a process share them.
pub(super) fn parse(source: &str) -> Result<Arc<Program>, String> {
    type Programs = HashMap<String, Arc<Program>>;
    static PARSED: LazyLock<Mutex<(usize, Programs)>> = LazyLock::new(Mutex::default);
    if let Some(program) = PARSED.lock().1.get(source) {
        return Ok(Arc::clone(program));
    }
    let masked = Source::new(source);
    let mut lowering = Lowering { source: &masked, uses_old_self: false };
    let program = Arc::new(Program { root: lowering.lower(masked.parse()?), uses_old_self: lowering.uses_old_self });
    let (bytes, programs) = &mut *PARSED.lock();
    *bytes += source.len();
    if *bytes > MAX_CACHED_BYTES {
        (*bytes, *programs) = (source.len(), HashMap::new());
    }
    programs.insert(source.to_owned(), Arc::clone(&program));
    Ok(program)
}

struct Lowering<'a> {
    source: &'a Source<'a>,
    uses_old_self: bool,
}

impl Lowering<'_> {
    fn lower(&mut self, IdedExpr { id, expr }: IdedExpr) -> Node {
        let expr = deeper(|| match expr {
            ast::Expr::Literal(LiteralValue::String(text)) => Expr::Literal(LiteralValue::String(
                self.source.unmask(text.inner()).map_or(text, |value| value.as_str().into()),
            )),
            ast::Expr::Literal(literal) => Expr::Literal(literal),
            ast::Expr::Ident(name) => {
                self.uses_old_self |= name == "oldSelf";
                Expr::Ident(name)
            }
            ast::Expr::Select(select) => {
                let operand = self.lower(*select.operand);
                match dotted_name(&operand).map(|prefix| format!("{prefix}.{}", select.field)) {
                    Some(name) if types::is_type_name(&name) => Expr::Ident(name),
                    _ => Expr::Select(
                        operand.into(),
                        select.field,
                        if select.test { Selection::Test } else { Selection::Plain },
                    ),
                }
            }
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::List(list) => {
                let items = list.elements.into_iter().enumerate();
                Expr::List(
                    items
                        .map(|(index, item)| (self.lower(item), list.optional_indices.binary_search(&index).is_ok()))
                        .collect(),
                )
            }
            ast::Expr::Map(map) => {
                Expr::Map(Vec::from_iter(map.entries.into_iter().filter_map(|entry| match entry.expr {
                    ast::EntryExpr::MapEntry(entry) => {
                        Some((self.lower(entry.key), self.lower(entry.value), entry.optional))
                    }
                    ast::EntryExpr::StructField(_) => None,
                })))
            }
            ast::Expr::Comprehension(comprehension) => {
                self.comprehension(*comprehension).unwrap_or(Expr::Ident(String::new()))
            }
            // No message type is declared, so the checker refuses the name.
            ast::Expr::Struct(message) => Expr::Ident(message.type_name),
            ast::Expr::Unspecified => Expr::Ident(String::new()),
        });
        Node { id, expr }
    }

    /// Recovers the macro that the parser expanded.
    fn comprehension(&mut self, comprehension: ast::ComprehensionExpr) -> Option<Expr> {
        let call = |node: IdedExpr| if let ast::Expr::Call(call) = node.expr { Some(call) } else { None };
        let (mut step, mut filter) = (call(comprehension.loop_step)?, None);
        if step.func_name == "_?_:_" {
            let mut branches = step.args.into_iter();
            (filter, step) = (Some(self.lower(branches.next()?)), call(branches.next()?)?);
        }
        let operand = step.args.pop()?;
        let (fold, body) = match (step.func_name.as_str(), operand) {
            ("_&&_", test) => (Fold::All, self.lower(test)),
            ("_||_", test) => (Fold::Exists, self.lower(test)),
            (_, IdedExpr { expr: ast::Expr::List(mut appended), .. }) => {
                (Fold::List, self.lower(appended.elements.pop()?))
            }
            _ => (Fold::ExistsOne, filter.take()?),
        };
        let range = self.lower(comprehension.iter_range);
        Some(Expr::Loop(Loop { fold, range, variables: vec![comprehension.iter_var], filter, body }.into()))
    }

    fn call(&mut self, call: ast::CallExpr) -> Expr {
        let (name, is_method) = (call.func_name, call.target.is_some());
        let mut args: Vec<Node> =
            call.target.map(|target| *target).into_iter().chain(call.args).map(|arg| self.lower(arg)).collect();
        let namespace = args.first().filter(|_| is_method).and_then(dotted_name);
        if let Some(name) =
            namespace.map(|namespace| format!("{namespace}.{name}")).filter(|name| types::is_function(name))
        {
            return Expr::Call { name, is_method: false, args: args.split_off(1) };
        }
        if let ("_?._", [_, Node { expr: Expr::Literal(LiteralValue::String(field)), .. }]) =
            (name.as_str(), args.as_slice())
        {
            let field = field.inner().to_owned();
            return Expr::Select(args.swap_remove(0).into(), field, Selection::Optional);
        }
        let (fold, count) = match (name.as_str(), args.len()) {
            ("all", 4) => (Fold::All, 2),
            ("exists", 4) => (Fold::Exists, 2),
            ("existsOne" | "exists_one", 4) => (Fold::ExistsOne, 2),
            ("transformList", 4 | 5) => (Fold::List, 2),
            ("transformMap", 4 | 5) => (Fold::MapValues, 2),
            ("transformMapEntry", 4 | 5) => (Fold::MapEntries, 2),
            ("optMap", 3) => (Fold::OptMap, 1),
            ("optFlatMap", 3) => (Fold::OptFlatMap, 1),
            _ => return Expr::Call { name, is_method, args },
        };
        let variables = args
            .iter()
            .skip(1)
            .take(count)
            .map(|arg| if let Expr::Ident(name) = &arg.expr { Some(name.clone()) } else { None });
        match (variables.collect::<Option<Vec<_>>>().filter(|_| is_method), args.pop()) {
            (Some(variables), Some(body)) => {
                let filter = args.split_off(count + 1).pop();
                Expr::Loop(Loop { fold, range: args.swap_remove(0), variables, filter, body }.into())
            }
            (_, last) => Expr::Call { name, is_method, args: args.into_iter().chain(last).collect() },
        }
    }
}

/// `a` or `a.b`, if the node is no more than that.
fn dotted_name(node: &Node) -> Option<String> {
    match &node.expr {
        Expr::Ident(name) => Some(name.clone()),
        Expr::Select(operand, field, Selection::Plain) => match &operand.expr {
            Expr::Ident(name) => Some(format!("{name}.{field}")),
            _ => None,
        },
        _ => None,
    }
}
