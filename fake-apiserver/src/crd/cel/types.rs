//! CEL's types, and those that a schema gives its values.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use reapply_model::value::json;

use super::functions::{Library, read_type};
use crate::crd::deeper;
use crate::crd::schema::Schema;
use crate::schema::Feature;

#[derive(Debug, Clone)]
pub(super) enum Ty<'s> {
    /// A type with its parameters, such as `list(int)`.
    Of(&'static str, Vec<Ty<'s>>),
    /// An object. Two are of one type only if they come from one node of the schema.
    Object(&'s Schema, String),
    /// One that is yet to be inferred, such as that of an empty list's items.
    Variable(usize),
}

pub(super) const DYN: Ty<'static> = Ty::Of("dyn", Vec::new());
/// The type of what has already been complained about, which fits anywhere.
pub(super) const ERROR: Ty<'static> = Ty::Of("!error!", Vec::new());
pub(super) const BOOL: Ty<'static> = Ty::Of("bool", Vec::new());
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

    pub(super) fn optional(value: Self) -> Self {
        Self::Of(OPTIONAL, vec![value])
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Of(name, _) => name,
            Self::Object(..) => "object",
            Self::Variable(_) => "_var",
        }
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

    pub(super) fn is_dynamic(&self) -> bool {
        matches!(self.name(), "dyn" | "any")
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.is_dynamic() || *self == ERROR
    }

    /// Whether it has fields of its own, as against a map.
    pub(super) fn is_struct(&self) -> bool {
        self.name() == "object" || self.name().starts_with("kubernetes.")
    }

    pub(super) fn is_nullable(&self) -> bool {
        self.is_struct() || matches!(self.name(), "null" | "timestamp" | "duration" | "net.IP" | "net.CIDR" | OPTIONAL)
    }

    /// Of two types that fit each other, the one that says less.
    pub(super) fn or_wider(self, other: Self) -> Self {
        if self.covers(&other) { self } else { other }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            _ if self.is_dynamic() => true,
            (Self::Variable(_), _) | (Self::Of("type", _), Self::Of("type", _)) => true,
            (Self::Of(name, ones), Self::Of(other_name, others)) => {
                name == other_name && deeper(|| ones.iter().zip(others).all(|(one, other)| one.covers(other)))
            }
            _ => self == other,
        }
    }

    /// The same type, with another for each variable.
    pub(super) fn replacing(&self, replace: &dyn Fn(usize) -> Self) -> Self {
        match self {
            Self::Variable(variable) => deeper(|| replace(*variable)),
            Self::Of(name, parameters) if !parameters.is_empty() => {
                Self::Of(name, deeper(|| parameters.iter().map(|ty| ty.replacing(replace)).collect()))
            }
            _ => self.clone(),
        }
    }
}

impl PartialEq for Ty<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Of(name, ones), Self::Of(other_name, others)) => name == other_name && deeper(|| ones == others),
            (Self::Object(one, _), Self::Object(other, _)) => std::ptr::eq(*one, *other),
            (Self::Variable(one), Self::Variable(other)) => one == other,
            _ => false,
        }
    }
}

/// `{:#}` is as messages about a result name it, where the checker's own have shorter names.
impl fmt::Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(_, name) => f.write_str(name),
            Self::Variable(number) => write!(f, "_var{number}"),
            Self::Of(name, parameters) => {
                f.write_str(if f.alternate() { full_name(name) } else { name })?;
                for (index, parameter) in parameters.iter().enumerate() {
                    f.write_str(if index == 0 { "(" } else { ", " })?;
                    deeper(|| fmt::Display::fmt(parameter, f))?;
                }
                f.write_str(if parameters.is_empty() { "" } else { ")" })
            }
        }
    }
}

/// The name that a type has while an expression runs.
pub(super) fn full_name(name: &str) -> &str {
    match name {
        "null" => "null_type",
        "any" => "google.protobuf.Any",
        "duration" => "google.protobuf.Duration",
        "timestamp" => "google.protobuf.Timestamp",
        _ => name,
    }
}

/// Whether rules can see the values of a schema: one with no type hides them.
pub(in crate::crd) fn is_visible(schema: &Schema, is_root: bool) -> bool {
    is_root || Ty::of(schema, "").is_some()
}

/// The type that an expression can spell `name`.
pub(super) fn named_by(name: &str, library: Library) -> Option<Ty<'static>> {
    const TYPES: [&str; 13] = [
        "bool",
        "bytes",
        "double",
        "int",
        "uint",
        "string",
        "list(dyn)",
        "map(dyn,dyn)",
        "null",
        "type",
        "optional_type(dyn)",
        "timestamp",
        "duration",
    ];
    let networks = ["net.IP", "net.CIDR"].into_iter().filter(|_| library.release.has(Feature::CelNetworks));
    let is_meant = |written: &&str| full_name(written.split('(').next().unwrap_or_default()) == name;
    TYPES.into_iter().chain(networks).find(is_meant).map(read_type)
}

/// The fields of the types that policies and device selectors see, with their types.
pub(super) fn fields(type_name: &str) -> Option<impl Iterator<Item = (&'static str, Ty<'static>)> + use<>> {
    let fields = match type_name.strip_prefix("kubernetes.")? {
        "AdmissionRequest" => {
            "kind,requestKind:kubernetes.GroupVersionKind resource,requestResource:kubernetes.GroupVersionResource \
             subResource,requestSubResource,name,namespace,operation:string userInfo:kubernetes.UserInfo dryRun:bool \
             options:dyn"
        }
        "GroupVersionKind" => "group,version,kind:string",
        "GroupVersionResource" => "group,version,resource:string",
        "UserInfo" => "username,uid:string groups:list(string) extra:map(string,list(string))",
        "Namespace" => {
            "metadata:kubernetes.NamespaceMetadata spec:kubernetes.NamespaceSpec status:kubernetes.NamespaceStatus"
        }
        "NamespaceMetadata" => {
            "name,generateName,namespace,UID,resourceVersion:string labels,annotations:map(string,string) \
             creationTimestamp,deletionTimestamp:timestamp deletionGracePeriodSeconds,generation:int \
             finalizers:list(string)"
        }
        "NamespaceSpec" => "finalizers:list(string)",
        "NamespaceStatus" => "conditions:list(kubernetes.NamespaceCondition) phase:string",
        "NamespaceCondition" => "status,type,message,reason:string lastTransitionTime:timestamp",
        "DRADevice" => {
            "driver:string attributes:map(string,map(string,any)) capacity:map(string,map(string,kubernetes.Quantity))"
        }
        _ => return None,
    };
    let groups = fields.split(' ').filter_map(|group| group.split_once(':'));
    Some(groups.flat_map(|(names, ty)| names.split(',').map(move |name| (name, read_type(ty)))))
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

pub(crate) fn is_reserved(word: &str) -> bool {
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
