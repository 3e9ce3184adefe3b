//! From tokens to a tree.

use super::functions::Library;
use super::source::{self, Complaint};
use super::syntax::{Expr, Literal, Node, Selection};
use super::tokens::{Token, magnitude, tokens};
use super::types::{self, is_reserved};
use crate::crd::deeper;

const MAX_CHARACTERS: usize = 100_000;
const MAX_DEPTH: usize = 250;

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 3] = [&["<", "<=", ">=", ">", "==", "!=", "in"], &["+", "-"], &["*", "/", "%"]];

/// Why parsing cannot go on.
enum Stop {
    Syntax,
    TooDeep(&'static str),
}

type Parsed = Result<Node, Stop>;

/// The tree, and how many numbers its nodes have taken.
pub(super) fn parse(text: &str, library: Library) -> Result<(Node, usize), String> {
    let unplaced = |why: &str| format!("ERROR: <input>:-1:0: {why}");
    let size = text.chars().count();
    if size > MAX_CHARACTERS {
        return Err(unplaced(&format!(
            "expression code point size exceeds limit: size: {size}, limit {MAX_CHARACTERS}"
        )));
    }
    let mut parser =
        Parser { tokens: tokens(text), next: 0, nesting: 0, heights: Vec::new(), library, complaints: Vec::new() };
    match parser.expression() {
        Err(Stop::TooDeep(why)) => Err(unplaced(why)),
        Ok(root) if *parser.peek(0) == Token::End => match parser.complaints.as_slice() {
            [] => Ok((root, parser.heights.len())),
            _ => Err(source::report(text, parser.complaints)),
        },
        _ => Err(source::syntax_errors(text, parser.at())),
    }
}

pub(super) struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    /// How many expressions are open.
    nesting: usize,
    /// For each node, the longest chain of operators and selections that ends in it.
    heights: Vec<usize>,
    pub(super) library: Library,
    /// What is wrong with an expression that follows the grammar.
    pub(super) complaints: Vec<Complaint>,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(_, token)| token)
    }

    fn at(&self) -> usize {
        self.tokens.get(self.next).or(self.tokens.last()).map_or(0, |(at, _)| *at)
    }

    fn sees(&self, ahead: usize, mark: &'static str) -> bool {
        *self.peek(ahead) == Token::Mark(mark)
    }

    /// Passes `mark` if it is next, and says where it was.
    fn take(&mut self, mark: &'static str) -> Option<usize> {
        let at = self.sees(0, mark).then(|| self.at())?;
        self.next += 1;
        Some(at)
    }

    fn expect(&mut self, mark: &'static str) -> Result<usize, Stop> {
        self.take(mark).ok_or(Stop::Syntax)
    }

    pub(super) fn node(&mut self, at: usize, expr: Expr) -> Node {
        let height = expr.children().into_iter().map(|child| self.heights[child.id]).max();
        self.heights.push(height.unwrap_or(0));
        Node { id: self.heights.len() - 1, at, expr }
    }

    /// A node that makes a chain longer.
    fn link(&mut self, at: usize, expr: Expr) -> Parsed {
        let node = self.node(at, expr);
        self.heights[node.id] += 1;
        if self.heights[node.id] > MAX_DEPTH { Err(Stop::TooDeep("max recursion depth exceeded")) } else { Ok(node) }
    }

    fn expression(&mut self) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_DEPTH {
            return Err(Stop::TooDeep("expression recursion limit exceeded: 250"));
        }
        let parsed = deeper(|| {
            let test = self.logical("||")?;
            let Some(at) = self.take("?") else { return Ok(test) };
            let one = self.logical("||")?;
            self.expect(":")?;
            let other = self.expression()?;
            self.link(at, Expr::call("_?_:_", false, vec![test, one, other]))
        });
        self.nesting -= 1;
        parsed
    }

    fn logical(&mut self, operator: &'static str) -> Parsed {
        let operand = |parser: &mut Self| if operator == "||" { parser.logical("&&") } else { parser.binary(0) };
        let first = operand(self)?;
        let Some(at) = self.take(operator) else { return Ok(first) };
        let mut operands = vec![first, operand(self)?];
        while self.take(operator).is_some() {
            operands.push(operand(self)?);
        }
        Ok(self.node(at, Expr::call(format!("_{operator}_"), false, operands)))
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = OPERATORS.get(level) else { return deeper(|| self.unary()) };
        let mut left = self.binary(level + 1)?;
        while let Some((at, operator)) = operators.iter().find_map(|&mark| Some((self.take(mark)?, mark))) {
            let name = if operator == "in" { "@in".to_owned() } else { format!("_{operator}_") };
            let right = self.binary(level + 1)?;
            left = self.link(at, Expr::call(name, false, vec![left, right]))?;
        }
        Ok(left)
    }

    /// Two signs in a row cancel, whatever follows them. A single minus belongs to the number after it.
    fn unary(&mut self) -> Parsed {
        let (at, mut count) = (self.at(), 0);
        let sign = if self.sees(0, "!") { "!" } else { "-" };
        if sign == "!" || !matches!(self.peek(1), Token::Int(_) | Token::Double(_)) {
            while self.take(sign).is_some() {
                count += 1;
            }
        }
        let operand = self.member()?;
        Ok(if count % 2 == 0 { operand } else { self.node(at, Expr::call(format!("{sign}_"), false, vec![operand])) })
    }

    fn member(&mut self) -> Parsed {
        let mut operand = self.primary()?;
        loop {
            operand = if let Some(at) = self.take(".") {
                self.selection(operand, at)?
            } else if let Some(at) = self.take("[") {
                let name = if self.take("?").is_some() { "_[?_]" } else { "_[_]" };
                let key = self.expression()?;
                self.expect("]")?;
                self.link(at, Expr::call(name, false, vec![operand, key]))?
            } else {
                return Ok(operand);
            };
        }
    }

    fn selection(&mut self, operand: Node, at: usize) -> Parsed {
        let selection = if self.take("?").is_some() { Selection::Optional } else { Selection::Plain };
        let may_call = selection == Selection::Plain && *self.peek(0) != Token::Quoted;
        let field = self.field()?;
        if may_call && let Some(open) = self.take("(") {
            let args = self.arguments()?;
            let call = self.method(operand, field, args);
            return self.link(open, call);
        }
        let may_name_type = selection == Selection::Plain && field.starts_with(char::is_uppercase);
        let whole = may_name_type.then(|| Some(operand.dotted_name()? + "." + field)).flatten();
        match whole.filter(|name| types::named_by(name, self.library).is_some()) {
            Some(name) => self.link(at, Expr::Ident(name)),
            None => self.link(at, Expr::Select(operand.into(), field.to_owned(), selection)),
        }
    }

    fn field(&mut self) -> Result<&'a str, Stop> {
        let name = match *self.peek(0) {
            Token::Name(name) => name,
            Token::Quoted => {
                self.complaints.push((self.at(), "unsupported syntax: '`'".to_owned()));
                ""
            }
            _ => return Err(Stop::Syntax),
        };
        self.next += 1;
        Ok(name)
    }

    /// What follows an opening parenthesis.
    fn arguments(&mut self) -> Result<Vec<Node>, Stop> {
        let mut args = Vec::new();
        while self.take(")").is_none() {
            if !args.is_empty() {
                self.expect(",")?;
            }
            args.push(self.expression()?);
        }
        Ok(args)
    }

    /// Elements up to `close`, each with whether it is optional. A comma may end them, even if there is none.
    fn elements<T>(
        &mut self,
        close: &'static str,
        element: impl Fn(&mut Self, bool) -> Result<T, Stop>,
    ) -> Result<Vec<T>, Stop> {
        let mut elements = Vec::new();
        if self.take(",").is_none() {
            while !self.sees(0, close) {
                let is_optional = self.take("?").is_some();
                elements.push(element(self, is_optional)?);
                if self.take(",").is_none() {
                    break;
                }
            }
        }
        self.expect(close).map(|_| elements)
    }

    fn primary(&mut self) -> Parsed {
        let at = self.at();
        let expr = if self.take("(").is_some() {
            let inner = self.expression()?;
            return self.expect(")").map(|_| inner);
        } else if self.take("[").is_some() {
            Expr::List(self.elements("]", |parser, is_optional| Ok((parser.expression()?, is_optional)))?)
        } else if self.take("{").is_some() {
            Expr::Map(self.elements("}", |parser, is_optional| {
                let key = parser.expression()?;
                parser.expect(":")?;
                Ok((key, parser.expression()?, is_optional))
            })?)
        } else if self.take(".").is_some() || matches!(self.peek(0), Token::Name(_)) {
            return self.named(at);
        } else {
            Expr::Literal(self.literal()?.unwrap_or_else(|why| {
                self.complaints.push((at, why.to_owned()));
                Literal::Null
            }))
        };
        Ok(self.node(at, expr))
    }

    fn literal(&mut self) -> Result<Result<Literal, &'static str>, Stop> {
        let sign = if self.take("-").is_some() { -1_i8 } else { 1 };
        let literal = match self.peek(0) {
            Token::Int(digits) => {
                let number = magnitude(digits).and_then(|number| i64::try_from(number * i128::from(sign)).ok());
                number.map(Literal::Int).ok_or("invalid int literal")
            }
            Token::Double(digits) => {
                let number = digits.parse::<f64>().ok().filter(|number| number.is_finite());
                number.map(|number| Literal::Double(number * f64::from(sign))).ok_or("invalid double literal")
            }
            Token::Literal(literal) if sign > 0 => literal.clone(),
            _ => return Err(Stop::Syntax),
        };
        self.next += 1;
        Ok(literal)
    }

    /// A variable, a function's call or a message. `start` is before the dot that may lead it.
    fn named(&mut self, start: usize) -> Parsed {
        let (at, &Token::Name(name)) = (self.at(), self.peek(0)) else { return Err(Stop::Syntax) };
        let mut length = 1;
        while self.sees(length, ".") && matches!(self.peek(length + 1), Token::Name(_)) {
            length += 2;
        }
        if self.sees(length, "{") {
            return self.message();
        }
        self.next += 1;
        if is_reserved(name) {
            self.complaints.push((start, format!("reserved identifier: {name}")));
        }
        let Some(open) = self.take("(") else { return Ok(self.node(at, Expr::Ident(name.to_owned()))) };
        let args = self.arguments()?;
        let call = self.function(name, args);
        Ok(self.node(open, call))
    }

    fn message(&mut self) -> Parsed {
        let mut names = vec![self.field()?];
        while self.take(".").is_some() {
            names.push(self.field()?);
        }
        let at = self.expect("{")?;
        self.elements("}", |parser, _| {
            parser.field()?;
            parser.expect(":")?;
            parser.expression()
        })?;
        Ok(self.node(at, Expr::Message(names.join("."))))
    }
}
