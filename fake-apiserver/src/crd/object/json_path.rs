//! The JSONPath of printer columns, in kubectl's dialect.

use std::cmp::Ordering;

use reapply_model::value::Value;

/// A parsed path.
pub(super) struct JsonPath(Vec<Segment>);

enum Segment {
    Member(String),
    Wildcard,
    Descend,
    Slice { start: Option<i64>, end: Option<i64>, stride: usize },
    Union(Vec<JsonPath>),
    Filter { left: Operand, test: Option<(Vec<Ordering>, Operand)> },
}

enum Operand {
    Path(JsonPath),
    Literal(Value),
}

impl JsonPath {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (mut rest, mut steps) = (text, Vec::new());
        loop {
            rest = rest.trim_start_matches([' ', '@', '$']);
            if let Some(filter) = rest.strip_prefix("[?(") {
                let (condition, tail) = split_unquoted(filter, ')')?;
                steps.push(Segment::filter(condition)?);
                rest = tail.strip_prefix(']')?;
            } else if let Some(inside) = rest.strip_prefix('[') {
                let (selector, tail) = inside.split_once(']')?;
                steps.push(Segment::Union(
                    selector.split(',').map(|part| Self::selector(part.trim())).collect::<Option<_>>()?,
                ));
                rest = tail;
            } else if let Some(tail) = rest.strip_prefix("..") {
                steps.push(Segment::Descend);
                rest = if tail.starts_with(char::is_alphanumeric) { Self::member(tail, &mut steps) } else { tail };
            } else if rest.is_empty() {
                return Some(Self(steps));
            } else {
                rest = Self::member(rest.strip_prefix('.')?, &mut steps);
            }
        }
    }

    /// Reads a name, in which a backslash escapes a dot, and returns what follows it.
    fn member<'a>(text: &'a str, steps: &mut Vec<Segment>) -> &'a str {
        let mut escaped = false;
        let end = text.find(|next| {
            let ends = !escaped && " .,[]$@{}".contains(next);
            escaped = !escaped && next == '\\';
            ends
        });
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        steps.push(if name == "*" { Segment::Wildcard } else { Segment::Member(name.replace('\\', "")) });
        rest
    }

    fn selector(text: &str) -> Option<Self> {
        // A quoted name is read as a path, so its dots need escaping too.
        if let Some(name) = text.strip_prefix('\'').and_then(|inside| inside.strip_suffix('\'')) {
            return Self::parse(&format!(".{name}"));
        }
        let number = |part: &str| if part.is_empty() { Some(None) } else { part.parse::<i64>().ok().map(Some) };
        let parts = if text == "*" { vec![None, None] } else { text.split(':').map(number).collect::<Option<_>>()? };
        let (start, end, stride) = match parts[..] {
            [index] => (index, Some(index.unwrap_or(0).saturating_add(1)).filter(|end| *end != 0), None),
            [start, end] => (start, end, None),
            [start, end, stride] => (start, end, stride),
            _ => return None,
        };
        Some(Self(vec![Segment::Slice { start, end, stride: stride.unwrap_or(1).try_into().unwrap_or(0) }]))
    }

    /// What the path selects, or `None` if it does not fit the object, as an index past the end does not.
    pub(super) fn find<'a>(&self, root: &'a Value) -> Option<Vec<&'a Value>> {
        self.0.iter().try_fold(vec![root], |values, step| step.apply(values))
    }
}

fn split_unquoted(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut quote = None;
    text.split_once(|next| {
        match quote {
            None if next == '"' || next == '\'' => quote = Some(next),
            Some(open) if open == next => quote = None,
            _ => {}
        }
        quote.is_none() && next == delimiter
    })
}

impl Segment {
    fn filter(condition: &str) -> Option<Self> {
        let is_operator = |next: char| "!<>=".contains(next);
        let Some(position) = condition.find(is_operator) else {
            return Some(Self::Filter { left: Operand::parse(condition)?, test: None });
        };
        let (left, rest) = condition.split_at(position);
        let right = rest.trim_start_matches(is_operator);
        let accepted = match rest.strip_suffix(right)? {
            "==" => vec![Ordering::Equal],
            "!=" => vec![Ordering::Less, Ordering::Greater],
            "<" => vec![Ordering::Less],
            ">" => vec![Ordering::Greater],
            "<=" => vec![Ordering::Less, Ordering::Equal],
            ">=" => vec![Ordering::Greater, Ordering::Equal],
            _ => return Some(Self::Slice { start: None, end: None, stride: 0 }),
        };
        Some(Self::Filter { left: Operand::parse(left)?, test: Some((accepted, Operand::parse(right)?)) })
    }

    fn apply<'a>(&self, mut values: Vec<&'a Value>) -> Option<Vec<&'a Value>> {
        let mut found = Vec::new();
        match self {
            Self::Member(name) => found.extend(values.iter().filter_map(|value| value.get(name))),
            Self::Wildcard => found.extend(values.into_iter().flat_map(Value::children)),
            Self::Descend => {
                // Starting from each value once keeps `....` from multiplying its results.
                let mut seen = std::collections::HashSet::new();
                values.reverse();
                while let Some(value) = values.pop() {
                    if value.children().next().is_some() && seen.insert(std::ptr::from_ref(value)) {
                        found.push(value);
                        values.extend(value.children().rev());
                    }
                }
            }
            Self::Union(paths) => {
                let mut seen = std::collections::HashSet::new();
                for (path, value) in paths.iter().flat_map(|path| values.iter().map(move |value| (path, *value))) {
                    found.extend(path.find(value)?.into_iter().filter(|value| seen.insert(std::ptr::from_ref(*value))));
                }
            }
            Self::Slice { start, end, stride } => {
                for value in values.into_iter().filter(|value| !value.is_null()) {
                    let items = value.as_array().filter(|_| *stride > 0)?;
                    let length = items.len() as i64;
                    let place = |index: i64| usize::try_from(if index < 0 { index + length } else { index }).ok();
                    found.extend(
                        items.get(place(start.unwrap_or(0))?..place(end.unwrap_or(length))?)?.iter().step_by(*stride),
                    );
                }
            }
            Self::Filter { left, test } => {
                for value in values {
                    for item in value.as_array()? {
                        let passes = match (left.of(item), test) {
                            (Some(left), Some((accepted, right))) => match right.of(item) {
                                Some(right) => accepted.contains(&compare(left, right)?),
                                None => false,
                            },
                            (left, _) => left.is_some(),
                        };
                        found.extend(passes.then_some(item));
                    }
                }
            }
        }
        Some(found)
    }
}

impl Operand {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        match text.strip_prefix('\'').and_then(|inside| inside.strip_suffix('\'')) {
            Some(quoted) => Some(Self::Literal(quoted.into())),
            None => {
                serde_json::from_str(text).ok().map(Self::Literal).or_else(|| JsonPath::parse(text).map(Self::Path))
            }
        }
    }

    fn of<'a>(&'a self, item: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Literal(value) => Some(value),
            Self::Path(path) => path.find(item)?.first().copied(),
        }
    }
}

fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        (Value::Number(left), Value::Number(right)) if left.is_i64() == right.is_i64() => {
            left.as_f64()?.partial_cmp(&right.as_f64()?)
        }
        _ => None,
    }
}
