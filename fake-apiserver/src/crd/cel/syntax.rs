//! The tree of an expression. Its macros are loops.

use std::sync::OnceLock;

use super::functions::Overload;

#[derive(Debug)]
pub(super) struct Node {
    /// Its number, by which the checker keeps what it learns of it.
    pub(super) id: usize,
    /// Where messages point, in bytes from the start of the source.
    pub(super) at: usize,
    pub(super) expr: Expr,
}

#[derive(Debug)]
pub(super) enum Expr {
    Literal(Literal),
    Ident(String),
    Select(Box<Node>, String, Selection),
    Call(Call),
    /// Items, each with whether it is optional.
    List(Vec<(Node, bool)>),
    Map(Vec<(Node, Node, bool)>),
    /// `Name{field: value}`, by its name. No such type is declared.
    Message(String),
    Loop(Box<Loop>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    UInt(u64),
    Double(f64),
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Selection {
    Plain,
    /// `has(a.b)`.
    Test,
    /// `a.?b`.
    Optional,
}

/// An operator or a function. A method's receiver is its first argument.
#[derive(Debug)]
pub(super) struct Call {
    pub(super) name: String,
    pub(super) is_method: bool,
    pub(super) args: Vec<Node>,
    /// Those that the checker found to fit. There are several where an argument is `dyn`.
    pub(super) overloads: OnceLock<Vec<&'static Overload>>,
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
    /// `cel.bind`: the range is the variable's one value.
    Bind,
}

impl Fold {
    /// What a loop costs besides its range, filter and body: once, and for each item.
    pub(super) fn overhead(self) -> (u64, u64) {
        match self {
            Self::All => (1, 3),
            Self::Exists => (1, 4),
            Self::ExistsOne => (2, 2),
            Self::List => (11, 12),
            Self::MapValues => (31, 3),
            Self::MapEntries => (31, 2),
            Self::OptMap => (13, 0),
            Self::OptFlatMap => (12, 0),
            Self::Bind => (10, 0),
        }
    }
}

impl Call {
    pub(super) fn overloads(&self) -> &[&'static Overload] {
        self.overloads.get().map_or(&[], Vec::as_slice)
    }
}

impl Expr {
    pub(super) fn call(name: impl Into<String>, is_method: bool, args: Vec<Node>) -> Self {
        Self::Call(Call { name: name.into(), is_method, args, overloads: OnceLock::new() })
    }

    pub(super) fn children(&self) -> Vec<&Node> {
        match self {
            Self::Literal(_) | Self::Ident(_) | Self::Message(_) => Vec::new(),
            Self::Select(operand, ..) => vec![operand],
            Self::Call(call) => call.args.iter().collect(),
            Self::List(items) => items.iter().map(|(item, _)| item).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value, _)| [key, value]).collect(),
            Self::Loop(each) => [&each.range].into_iter().chain(&each.filter).chain([&each.body]).collect(),
        }
    }
}

impl Node {
    /// `a` or `a.b.c`, if the node is no more than that.
    pub(super) fn dotted_name(&self) -> Option<String> {
        match &self.expr {
            Expr::Ident(name) => Some(name.clone()),
            Expr::Select(operand, field, Selection::Plain) => Some(operand.dotted_name()? + "." + field),
            _ => None,
        }
    }
}
