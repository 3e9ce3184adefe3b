//! A version's `openAPIV3Schema`, parsed for the walks that each write makes.

use std::collections::BTreeMap;

use serde_json::{Number, Value};

use super::cel::Rule;
use super::deeper;
use super::pattern::Pattern;
use crate::codec::json;
use crate::rules::Edit;

pub(super) const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(super) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(super) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub(super) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(super) const VALIDATIONS: &str = "x-kubernetes-validations";

/// The fields that every resource has, declared or not.
pub(super) const META_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// One node of a schema.
#[derive(Debug, Default)]
pub(super) struct Schema {
    /// The `type` keyword; empty if there is none.
    pub(super) kind: String,
    pub(super) format: String,
    pub(super) nullable: bool,
    pub(super) default: Option<Value>,
    /// The length of `default` as JSON.
    pub(super) default_bytes: usize,
    pub(super) properties: BTreeMap<String, Schema>,
    pub(super) additional: Additional,
    pub(super) items: Option<Box<Schema>>,
    pub(super) preserves_unknown: bool,
    pub(super) embedded: bool,
    pub(super) int_or_string: bool,
    pub(super) list_type: ListType,
    pub(super) atomic_map: bool,
    pub(super) limits: Limits,
    pub(super) rules: Vec<Rule>,
    /// Whether it describes a whole resource: it is the root, or is embedded.
    pub(super) is_resource: bool,
    /// What this node or one under it has, so that a walk can leave out the rest.
    pub(super) holds: Holds,
}

/// `additionalProperties`.
#[derive(Debug, Default)]
pub(super) enum Additional {
    #[default]
    Unset,
    Allowed(bool),
    Schema(Box<Schema>),
}

#[derive(Debug, Default, PartialEq)]
pub(super) enum ListType {
    #[default]
    Atomic,
    Set,
    Map(Vec<String>),
}

/// The keywords that only limit values.
#[derive(Debug, Default)]
pub(super) struct Limits {
    pub(super) required: Vec<String>,
    pub(super) choices: Vec<Value>,
    pub(super) minimum: Option<Bound>,
    pub(super) maximum: Option<Bound>,
    pub(super) multiple_of: Option<f64>,
    pub(super) pattern: Option<Pattern>,
    pub(super) length: Range,
    pub(super) items: Range,
    pub(super) properties: Range,
    pub(super) all_of: Vec<Schema>,
    pub(super) any_of: Vec<Schema>,
    pub(super) one_of: Vec<Schema>,
    pub(super) not: Option<Box<Schema>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Bound {
    pub(super) value: f64,
    pub(super) exclusive: bool,
}

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Range {
    pub(super) min: Option<i64>,
    pub(super) max: Option<i64>,
}

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Holds {
    pub(super) defaults: bool,
    pub(super) embedded: bool,
    pub(super) unique_lists: bool,
    pub(super) rules: bool,
}

impl Schema {
    pub(super) fn parse_root(source: &Value) -> Self {
        Self { is_resource: true, ..Self::parse(source) }
    }

    pub(super) fn parse(source: &Value) -> Self {
        deeper(|| {
            let properties = source["properties"].as_object().into_iter().flatten();
            let mut schema = Self {
                kind: source.text("type").to_owned(),
                format: source.text("format").to_owned(),
                nullable: source.flag("nullable"),
                default: source.get("default").filter(|default| !default.is_null()).cloned(),
                default_bytes: source.get("default").map_or(0, |default| json::to_string(default).len()),
                properties: properties.map(|(name, property)| (name.clone(), Self::parse(property))).collect(),
                additional: match &source["additionalProperties"] {
                    Value::Bool(allowed) => Additional::Allowed(*allowed),
                    values => Self::boxed(values).map_or(Additional::Unset, Additional::Schema),
                },
                items: Self::boxed(&source["items"]),
                preserves_unknown: source.flag(PRESERVE_UNKNOWN),
                embedded: source.flag(EMBEDDED),
                int_or_string: source.flag(INT_OR_STRING),
                list_type: match source.text(LIST_TYPE) {
                    "set" => ListType::Set,
                    "map" => ListType::Map(strings(source.list(LIST_KEYS))),
                    _ => ListType::Atomic,
                },
                atomic_map: source.text(MAP_TYPE) == "atomic",
                limits: Limits::parse(source),
                rules: source.list(VALIDATIONS).iter().map(Rule::new).collect(),
                is_resource: source.flag(EMBEDDED),
                holds: Holds::default(),
            };
            let own = Holds {
                defaults: schema.default.is_some(),
                embedded: schema.embedded,
                unique_lists: schema.list_type != ListType::Atomic,
                rules: !schema.rules.is_empty(),
            };
            schema.holds = schema.children().fold(own, |all, child| Holds {
                defaults: all.defaults || child.holds.defaults,
                embedded: all.embedded || child.holds.embedded,
                unique_lists: all.unique_lists || child.holds.unique_lists,
                rules: all.rules || child.holds.rules,
            });
            schema
        })
    }

    fn boxed(source: &Value) -> Option<Box<Self>> {
        source.is_object().then(|| Box::new(Self::parse(source)))
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        self.properties.values().chain(self.values()).chain(self.items.as_deref())
    }

    /// The schema of a map's values.
    pub(super) fn values(&self) -> Option<&Self> {
        match &self.additional {
            Additional::Schema(values) => Some(values),
            _ => None,
        }
    }

    /// The schema of what an object holds under `key`.
    pub(super) fn member(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).or(self.values())
    }
}

impl Limits {
    fn parse(source: &Value) -> Self {
        let number = |keyword: &str| source[keyword].as_number().and_then(Number::as_f64);
        let bound = |keyword, flag| number(keyword).map(|value| Bound { value, exclusive: source.flag(flag) });
        let range = |min, max| Range { min: source.int(min), max: source.int(max) };
        let schemas = |keyword| source.list(keyword).iter().map(Schema::parse).collect();
        Self {
            required: strings(source.list("required")),
            choices: source.list("enum").to_vec(),
            minimum: bound("minimum", "exclusiveMinimum"),
            maximum: bound("maximum", "exclusiveMaximum"),
            multiple_of: number("multipleOf"),
            pattern: source["pattern"].as_str().map(Pattern::new),
            length: range("minLength", "maxLength"),
            items: range("minItems", "maxItems"),
            properties: range("minProperties", "maxProperties"),
            all_of: schemas("allOf"),
            any_of: schemas("anyOf"),
            one_of: schemas("oneOf"),
            not: Schema::boxed(&source["not"]),
        }
    }
}

pub(super) fn strings(items: &[Value]) -> Vec<String> {
    items.iter().map(|item| item.text("").to_owned()).collect()
}
