//! Paths into an object: `spec.containers[name=web].ports[0]`, `metadata.labels["app.kubernetes.io/name"]`.

use std::fmt;

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::schema::{Shape, Type};
use reapply_model::value::{Key, Value};

use crate::input::closest;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Segment {
    Key(Key),
    Index(usize),
    /// The list items whose fields have these values, compared as text.
    Select(Vec<(String, String)>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(pub Vec<Segment>);

/// What lies at a path.
#[derive(Debug, PartialEq)]
pub(crate) enum Lookup<'a> {
    /// The value, with a path to it of keys and indexes alone.
    Found(&'a Value, Path),
    /// Nothing is there, but every list item on the way is.
    Missing,
    /// This list item on the way is missing.
    NoItem(Path),
    /// This selector matches so many items.
    Ambiguous(Path, usize),
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

/// The members of an object, or the items of a list.
pub(crate) fn parts(value: &Value) -> impl Iterator<Item = (Segment, &Value)> {
    let items = value.list("").iter().enumerate().map(|(index, item)| (Segment::Index(index), item));
    value.members().map(|(key, member)| (Segment::Key(key.clone()), member)).chain(items)
}

impl Path {
    pub fn parse(text: &str) -> Result<Self, String> {
        let fault = |cause: &str| format!("`{text}` is not a path: {cause}");
        let mut segments = Vec::new();
        let mut rest = text.trim();
        if rest.is_empty() {
            return Err("a path cannot be empty".to_owned());
        }
        while !rest.is_empty() {
            if let Some(inside) = rest.strip_prefix('[') {
                let (segment, after) = bracket(inside).map_err(fault)?;
                segments.push(segment);
                rest = after;
                continue;
            }
            let name = match rest.strip_prefix('.') {
                Some(name) => name,
                None if segments.is_empty() => rest,
                None => return Err(fault("`.` or `[` must follow `]`")),
            };
            let (key, after) = name.split_at(name.find(['.', '[', ']']).unwrap_or(name.len()));
            if key.is_empty() || after.starts_with(']') {
                return Err(fault(if key.is_empty() { "a name must follow `.`" } else { "`]` has no `[`" }));
            }
            segments.push(Segment::Key(key.into()));
            rest = after;
        }
        Ok(Self(segments))
    }

    pub fn child(&self, segment: impl Into<Segment>) -> Self {
        Self(self.0.iter().cloned().chain([segment.into()]).collect())
    }

    /// The path through these keys.
    pub fn of<const N: usize>(keys: [&str; N]) -> Self {
        Self(keys.map(Segment::from).into())
    }

    /// What it leads to, if that is one value.
    pub fn get<'a>(&self, object: &'a Value) -> Option<&'a Value> {
        if let Lookup::Found(value, _) = self.lookup(object) { Some(value) } else { None }
    }

    /// The paths from here to each scalar and null in `value`.
    pub fn leaves<'a>(&self, value: &'a Value) -> Vec<(Self, &'a Value)> {
        if !value.is_object() && !value.is_array() {
            return vec![(self.clone(), value)];
        }
        parts(value).flat_map(|(segment, inner)| self.child(segment).leaves(inner)).collect()
    }

    fn first(&self, count: usize) -> Self {
        Self(self.0.iter().take(count).cloned().collect())
    }

    pub fn lookup<'a>(&self, object: &'a Value) -> Lookup<'a> {
        let (mut value, mut exact) = (object, Vec::new());
        for (depth, segment) in self.0.iter().enumerate() {
            let next = match segment {
                Segment::Key(key) => value.get(key).map(|inner| (inner, segment.clone())),
                Segment::Index(index) => value.get(index).map(|inner| (inner, segment.clone())),
                Segment::Select(keys) => match selected(value, keys).as_slice() {
                    [] => None,
                    [(index, item)] => Some((*item, Segment::Index(*index))),
                    many => return Lookup::Ambiguous(self.first(depth + 1), many.len()),
                },
            };
            let Some((inner, step)) = next else {
                let on_the_way = self.0.iter().enumerate().take(self.0.len() - 1).skip(depth);
                let item = on_the_way.into_iter().find(|(_, segment)| !matches!(segment, Segment::Key(_)));
                return item.map_or(Lookup::Missing, |(depth, _)| Lookup::NoItem(self.first(depth + 1)));
            };
            value = inner;
            exact.push(step);
        }
        Lookup::Found(value, Self(exact))
    }

    /// The words in it for which no schema vouches: the keys of maps and of untyped values, and what selectors seek.
    pub fn free_words<'a>(&'a self, mut ty: Option<&Type>) -> Vec<&'a str> {
        let mut words = Vec::new();
        let declares = |ty: Option<&Type>, key| matches!(ty.map(|ty| &ty.shape), Some(Shape::Struct(it)) if it.field(key).is_some());
        for segment in &self.0 {
            if let Segment::Key(key) = segment {
                words.extend((!declares(ty, key)).then_some(key.as_str()));
                ty = ty.and_then(|ty| ty.member(key));
                continue;
            }
            ty = ty.and_then(|ty| ty.items());
            let Segment::Select(keys) = segment else { continue };
            for (key, value) in keys {
                words.extend(key.split('.').next().filter(|key| !declares(ty, key)));
                words.push(value);
            }
        }
        words
    }

    /// The type at this path, or `None` where anything may lie. An error if the type has no such path.
    pub fn type_in(&self, root: &Type) -> Result<Option<Type>, String> {
        let mut ty = root.clone();
        for (depth, segment) in self.0.iter().enumerate() {
            if matches!(ty.shape, Shape::Any | Shape::Special(_)) {
                return Ok(None);
            }
            let here = || if depth == 0 { "the object".to_owned() } else { format!("`{}`", self.first(depth)) };
            let inner = match segment {
                Segment::Key(key) => ty.member(key).ok_or_else(|| format!("{} {}", here(), lacks(&ty, key)))?,
                _ => ty.items().ok_or_else(|| format!("{} is not a list", here()))?,
            };
            if let Segment::Select(keys) = segment {
                for (key, _) in keys {
                    let path = Self(key.split('.').map(Segment::from).collect());
                    path.type_in(inner).map_err(|_| format!("an item of {} {}", here(), lacks(inner, key)))?;
                }
            }
            ty = inner.clone();
        }
        Ok(Some(ty))
    }
}

fn lacks(ty: &Type, key: &str) -> String {
    match &ty.shape {
        Shape::Struct(declared) => match closest(key, declared.fields().iter().map(|field| field.name.as_str())) {
            Some(meant) => format!("has no field `{key}`; did you mean `{meant}`?"),
            None => format!("has no field `{key}`"),
        },
        Shape::List(_) => format!("is a list, so `{key}` needs [0] or [key=value] before it"),
        _ => format!("is a single value, with no field `{key}`; a key with dots is written [\"a.b\"]"),
    }
}

/// The items of `list` that a selector matches, with their indexes.
pub(crate) fn selected<'a>(list: &'a Value, keys: &[(String, String)]) -> Vec<(usize, &'a Value)> {
    let has = |item: &Value, (key, wanted): &(String, String)| {
        let found = item.get(key).or_else(|| key.split('.').try_fold(item, |value, name| value.get(name)));
        found.and_then(scalar_text).is_some_and(|found| found == *wanted)
    };
    let items = list.as_array().into_iter().flatten().enumerate();
    items.filter(|(_, item)| keys.iter().all(|key| has(item, key))).collect()
}

/// A scalar as a selector spells it.
pub(crate) fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Reads from after a `[` to after its `]`.
fn bracket(text: &str) -> Result<(Segment, &str), &'static str> {
    let mut keys = Vec::new();
    let mut rest = text;
    loop {
        let quoted = rest.trim_start().starts_with(['"', '\'']);
        let (key, after) = word(rest, &['=', ',', ']'])?;
        if let Some(after) = after.strip_prefix(']').filter(|_| keys.is_empty()) {
            return match key.parse() {
                _ if quoted => Ok((Segment::Key(key.into()), after)),
                Ok(index) => Ok((Segment::Index(index), after)),
                Err(_) => Err("brackets take [0], [key=value] or [\"dotted.key\"]"),
            };
        }
        let after = after.strip_prefix('=').filter(|_| !key.is_empty()).ok_or("a selector is written [key=value]")?;
        let (value, after) = word(after, &[',', ']'])?;
        keys.push((key, value));
        match after.strip_prefix(',') {
            Some(more) => rest = more,
            None => return Ok((Segment::Select(keys), after.strip_prefix(']').ok_or("`[` has no `]`")?)),
        }
    }
}

/// A word in quotes, or all up to one of `ends`.
fn word<'a>(text: &'a str, ends: &[char]) -> Result<(String, &'a str), &'static str> {
    let text = text.trim_start();
    if let Some(inside) = text.strip_prefix('\'') {
        let (word, after) = inside.split_once('\'').ok_or("a quote is not closed")?;
        return Ok((word.to_owned(), after.trim_start()));
    }
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let word = strings.next().and_then(Result::ok).ok_or("a quote is not closed")?;
        return Ok((word, text.get(strings.byte_offset()..).unwrap_or_default().trim_start()));
    }
    let (word, after) = text.split_at(text.find(ends).ok_or("`[` has no `]`")?);
    Ok((word.trim_end().to_owned(), after))
}

/// In the form that `parse` reads.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = |word: &str, special: &str| {
            !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c.is_control() || special.contains(c))
        };
        let spelt = |word: &str| if is_bare(word, "[]=,\"'") { word.to_owned() } else { Value::from(word).to_string() };
        for (depth, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if is_bare(key, ".[]\"'") => write!(f, "{}{key}", if depth == 0 { "" } else { "." })?,
                Segment::Key(key) => write!(f, "[{}]", Value::from(key.as_str()))?,
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Select(keys) => {
                    let mut keys = keys.iter().map(|(key, value)| format!("{}={}", spelt(key), spelt(value)));
                    write!(f, "[{}]", keys.join(","))?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use reapply_model::value::json;

    use super::*;

    #[test]
    fn paths_print_as_they_are_read() {
        for text in ["a.b[0].c", "a[port=53,protocol=UDP]", r#"a["x.y/z"].b"#, r#"a[name="x,]\"é"]"#, r#"a[k=""]"#] {
            assert_eq!(Path::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn malformed_paths_are_refused() {
        for text in ["", "a.", "a..b", "a[", "a[x]", "a[-1]", "a[0]b", "a]", "a[=1]", "a[k=1,]", "a[\"b]", "a[k='v'x]"]
        {
            assert!(Path::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_missing_item_on_the_way_differs_from_a_missing_field() {
        let object = json!({"list": [{"name": "a", "port": 1}, {"name": "b", "port": 1}]});
        let lookup = |text| Path::parse(text).unwrap().lookup(&object);
        let path = |text| Path::parse(text).unwrap();
        assert_eq!(lookup("list[name=b].port"), Lookup::Found(&json!(1), path("list[1].port")));
        assert_eq!(lookup("list[name=a].args"), Lookup::Missing);
        assert_eq!(lookup("list[name=c]"), Lookup::Missing);
        assert_eq!(lookup("list[name=c].args"), Lookup::NoItem(path("list[name=c]")));
        assert_eq!(lookup("other[0].args"), Lookup::NoItem(path("other[0]")));
        assert_eq!(lookup("list[port=1].name"), Lookup::Ambiguous(path("list[port=1]"), 2));
    }
}
