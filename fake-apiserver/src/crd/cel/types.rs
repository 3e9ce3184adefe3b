//! CEL's types: those that a schema gives its values, and those of functions.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use serde_json::json;

use crate::crd::deeper;
use crate::crd::schema::Schema;
use crate::schema::Feature;

#[derive(Debug, Clone)]
pub(super) enum Ty<'s> {
    /// A type with its parameters, such as `list(int)`.
    Of(&'static str, Vec<Ty<'s>>),
    /// An object. Two are of one type only if they come from one node of the schema.
    Object(&'s Schema, String),
}

pub(super) const DYN: Ty<'static> = Ty::Of("dyn", Vec::new());
/// The type of what has already been complained about, which fits anywhere.
pub(super) const ERROR: Ty<'static> = Ty::Of("!error!", Vec::new());
/// The items of an empty list, which take the type that they meet.
pub(super) const FREE: Ty<'static> = Ty::Of("_var", Vec::new());
pub(super) const OPTIONAL: &str = "optional_type";

impl<'s> Ty<'s> {
    pub(super) fn named(name: &'static str) -> Self {
        Self::Of(name, Vec::new())
    }

    /// The type of a schema's values, if rules can see them. `name` is what messages call an object.
    pub(super) fn of(schema: &'s Schema, name: &str) -> Option<Self> {
        deeper(|| {
            Some(match (schema.kind.as_str(), schema.format.as_str(), schema.values()) {
                _ if schema.int_or_string => DYN,
                ("array", ..) => Self::Of("list", vec![Self::of(schema.items.as_ref()?, &format!("{name}.@idx"))?]),
                ("object", _, Some(values)) => {
                    Self::Of("map", vec![Self::named("string"), Self::of(values, &format!("{name}.@elem"))?])
                }
                ("object", ..) => Self::Object(schema, name.to_owned()),
                ("string", "byte", _) => Self::named("bytes"),
                ("string", "duration", _) => Self::named("duration"),
                ("string", "date" | "date-time", _) => Self::named("timestamp"),
                ("string", ..) => Self::named("string"),
                ("boolean", ..) => Self::named("bool"),
                ("integer", ..) => Self::named("int"),
                ("number", ..) => Self::named("double"),
                _ => return None,
            })
        })
    }

    pub(super) fn name(&self) -> &'static str {
        if let Self::Of(name, _) = self { name } else { "object" }
    }

    pub(super) fn parameter(&self, index: usize) -> Self {
        if let Self::Of(_, parameters) = self { parameters.get(index).cloned().unwrap_or(DYN) } else { DYN }
    }

    /// How many names it is written with.
    pub(super) fn names(&self) -> usize {
        if let Self::Of(_, parameters) = self {
            1 + deeper(|| parameters.iter().map(Self::names).sum::<usize>())
        } else {
            1
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        [DYN.name(), ERROR.name(), FREE.name()].contains(&self.name())
    }

    /// The one type that values of both can have.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        let is_nullable =
            |name: &str| name.contains('.') || ["object", "timestamp", "duration", OPTIONAL].contains(&name);
        for (one, another) in [(self, other), (other, self)] {
            if one.name() == FREE.name() || (one.name() == "null" && is_nullable(another.name())) {
                return Some(another.clone());
            }
        }
        match (self, other) {
            _ if self.is_unknown() || (self.name(), other.name()) == ("type", "type") => Some(self.clone()),
            _ if other.is_unknown() => Some(other.clone()),
            (Self::Object(one, _), Self::Object(another, _)) => std::ptr::eq(*one, *another).then(|| self.clone()),
            (Self::Of(name, ones), Self::Of(other_name, others)) if name == other_name => {
                let parameters =
                    deeper(|| ones.iter().zip(others).map(|(one, another)| one.join(another)).collect::<Option<_>>());
                Some(Self::Of(name, parameters?))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(_, name) => f.write_str(name),
            Self::Of(name, parameters) if parameters.is_empty() => f.write_str(name),
            Self::Of(name, parameters) => {
                write!(
                    f,
                    "{name}({})",
                    deeper(|| parameters.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
                )
            }
        }
    }
}

/// Whether rules can see the values of a schema: one with no type hides them.
pub(in crate::crd) fn is_visible(schema: &Schema, is_root: bool) -> bool {
    is_root || Ty::of(schema, "").is_some()
}

pub(super) fn is_type_name(name: &str) -> bool {
    const PLAIN: [&str; 12] =
        ["bool", "bytes", "double", "int", "uint", "string", "list", "map", "null_type", "type", "dyn", OPTIONAL];
    PLAIN.contains(&name)
        || ["google.protobuf.Timestamp", "google.protobuf.Duration", "net.IP", "net.CIDR"].contains(&name)
}

/// The property that a rule spells `identifier`, with its schema. A resource's `apiVersion`, `kind`, `metadata.name`
/// and `metadata.generateName` are there whether or not they are declared.
pub(super) fn property<'s, 'n>(schema: &'s Schema, identifier: &'n str) -> Option<(Cow<'n, str>, &'s Schema)> {
    static IMPLIED: LazyLock<Schema> = LazyLock::new(|| {
        let text = json!({"type": "string"});
        let metadata = json!({"type": "object", "properties": {"name": text, "generateName": text}});
        Schema::parse(&json!({"properties": {"apiVersion": text, "kind": text, "metadata": metadata}}))
    });
    let name = unescape(identifier);
    let declares_all = || {
        let declares =
            |name| schema.properties.get("metadata").is_some_and(|metadata| metadata.properties.contains_key(name));
        declares("name")
            && declares("generateName")
            && IMPLIED.properties.keys().all(|key| schema.properties.contains_key(key))
    };
    let implied = schema.is_resource.then(|| IMPLIED.properties.get(&*name)).flatten().filter(|_| !declares_all());
    let property = implied.or(schema.properties.get(&*name))?;
    Some((name, property))
}

pub(super) fn is_reserved(word: &str) -> bool {
    const RESERVED: &str = "true false null in as break const continue else for function if import let loop package namespace return var void while";
    RESERVED.split(' ').any(|reserved| reserved == word)
}

fn unescape(identifier: &str) -> Cow<'_, str> {
    const ESCAPES: [(&str, &str); 4] =
        [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    if !identifier.contains("__") {
        return identifier.into();
    }
    let word = identifier.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = word.filter(|word| is_reserved(word)) {
        return word.into();
    }
    let (mut name, mut rest) = (String::new(), identifier.chars());
    loop {
        match ESCAPES.iter().find_map(|(escape, text)| Some((text, rest.as_str().strip_prefix(escape)?))) {
            Some((text, after)) => (name, rest) = (name + text, after.chars()),
            None => match rest.next() {
                Some(next) => name.push(next),
                None => return name.into(),
            },
        }
    }
}

pub(super) struct Overload {
    is_method: bool,
    parameters: Vec<Ty<'static>>,
    result: Ty<'static>,
    /// The first release that accepts it in a new rule.
    pub(super) since: Option<Feature>,
}

impl Overload {
    pub(super) fn first_parameter(&self) -> &'static str {
        self.parameters.first().map_or("", Ty::name)
    }

    /// The type of the call, if it takes these arguments.
    pub(super) fn apply<'s>(&self, is_method: bool, args: &[&Ty<'s>]) -> Option<Ty<'s>> {
        let mut bound = [FREE, FREE];
        let takes = is_method == self.is_method
            && args.len() == self.parameters.len()
            && self.parameters.iter().zip(args).all(|(parameter, arg)| bind(parameter, arg, &mut bound));
        takes.then(|| substitute(&self.result, &bound))
    }
}

fn variable(ty: &Ty<'_>) -> Option<usize> {
    ["A", "B"].iter().position(|name| *name == ty.name())
}

fn bind<'s>(parameter: &Ty<'static>, arg: &Ty<'s>, bound: &mut [Ty<'s>; 2]) -> bool {
    match (variable(parameter), parameter) {
        (Some(index), _) => bound[index].join(arg).map(|joined| bound[index] = joined).is_some(),
        (_, Ty::Of(name, parameters)) if !parameters.is_empty() && (*name == arg.name() || arg.is_unknown()) => {
            parameters.iter().enumerate().all(|(index, parameter)| bind(parameter, &arg.parameter(index), bound))
        }
        _ => arg.join(parameter).is_some(),
    }
}

fn substitute<'s>(ty: &Ty<'static>, bound: &[Ty<'s>; 2]) -> Ty<'s> {
    match (variable(ty), ty) {
        (Some(index), _) => bound[index].clone(),
        (_, Ty::Of(name, parameters)) => Ty::Of(name, parameters.iter().map(|ty| substitute(ty, bound)).collect()),
        _ => ty.clone(),
    }
}

pub(super) fn is_function(name: &str) -> bool {
    !overloads(name).is_empty()
}

pub(super) fn overloads(name: &str) -> &'static [Overload] {
    static FUNCTIONS: LazyLock<HashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
        let mut functions = HashMap::<_, Vec<_>>::new();
        for line in include_str!("signatures.txt").lines().filter(|line| !line.starts_with('#')) {
            let column = |index| line.split('|').nth(index).unwrap_or_default().trim();
            for (name, text) in column(0).split(' ').flat_map(|name| column(1).split(' ').map(move |text| (name, text)))
            {
                let since = Feature::ALL.iter().copied().find(|feature| feature.name() == column(3));
                functions.entry(name).or_default().extend(column(2).split(' ').map(|each| overload(text, each, since)));
            }
        }
        functions
    });
    FUNCTIONS.get(name).map_or(&[], Vec::as_slice)
}

fn overload(text: &'static str, each: &'static str, since: Option<Feature>) -> Overload {
    let (call, result) = text.split_once("):").unwrap_or_default();
    let (receiver, arguments) = call.split_once(".(").unwrap_or(("", call.trim_start_matches('(')));
    let parameters = [receiver, arguments].into_iter().flat_map(|mut text| read_types(&mut text, each)).collect();
    Overload {
        is_method: !receiver.is_empty(),
        parameters,
        result: read_types(&mut { result }, each).pop().unwrap_or(DYN),
        since,
    }
}

/// Reads types up to a closing bracket, with `each` for `T`.
fn read_types(text: &mut &'static str, each: &'static str) -> Vec<Ty<'static>> {
    let mut types = Vec::new();
    while !text.is_empty() && !text.starts_with(')') {
        let (name, rest) = text.split_at(text.find(['(', ')', ',']).unwrap_or(text.len()));
        *text = rest;
        let mut parameters = Vec::new();
        if let Some(inside) = rest.strip_prefix('(') {
            *text = inside;
            parameters = read_types(text, each);
            *text = text.strip_prefix(')').unwrap_or_default();
        }
        types.extend(if name == "T" { read_types(&mut { each }, "") } else { vec![Ty::Of(name, parameters)] });
        *text = text.trim_start_matches(',');
    }
    types
}
