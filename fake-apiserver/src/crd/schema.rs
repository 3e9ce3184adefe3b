//! A version's `openAPIV3Schema`, parsed for the walks that each write makes.

use std::collections::BTreeMap;

pub(super) use reapply_model::crd::{META_FIELDS, strings};
use reapply_model::value::Value;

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
            let mut schema = Self::default();
            for (keyword, value) in source.members() {
                schema.read(keyword, value, source);
            }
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

    /// Takes in one keyword of `source`. A node has few of the thirty, so this is quicker than asking for each.
    fn read(&mut self, keyword: &str, value: &Value, source: &Value) {
        match keyword {
            "type" => self.kind = value.text("").to_owned(),
            "format" => self.format = value.text("").to_owned(),
            "nullable" => self.nullable = value.flag(""),
            "default" => {
                self.default = Some(value).filter(|default| !default.is_null()).cloned();
                self.default_bytes = json::to_string(value).len();
            }
            "properties" => {
                self.properties =
                    value.members().map(|(name, property)| (name.to_string(), Self::parse(property))).collect();
            }
            "additionalProperties" => {
                self.additional = match value {
                    Value::Bool(allowed) => Additional::Allowed(*allowed),
                    values => Self::boxed(values).map_or(Additional::Unset, Additional::Schema),
                }
            }
            "items" => self.items = Self::boxed(value),
            PRESERVE_UNKNOWN => self.preserves_unknown = value.flag(""),
            EMBEDDED => (self.embedded, self.is_resource) = (value.flag(""), value.flag("")),
            INT_OR_STRING => self.int_or_string = value.flag(""),
            LIST_TYPE if value == "set" => self.list_type = ListType::Set,
            LIST_TYPE if value == "map" => self.list_type = ListType::Map(strings(source.list(LIST_KEYS))),
            VALIDATIONS => self.rules = value.list("").iter().map(Rule::new).collect(),
            _ => self.limits.read(keyword, value, source),
        }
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
    fn read(&mut self, keyword: &str, value: &Value, source: &Value) {
        let bound = |flag| value.as_f64().map(|value| Bound { value, exclusive: source.flag(flag) });
        let schemas = || value.list("").iter().map(Schema::parse).collect();
        match keyword {
            "required" => self.required = strings(value.list("")),
            "enum" => self.choices = value.list("").to_vec(),
            "minimum" => self.minimum = bound("exclusiveMinimum"),
            "maximum" => self.maximum = bound("exclusiveMaximum"),
            "multipleOf" => self.multiple_of = value.as_f64(),
            "pattern" => self.pattern = value.as_str().map(Pattern::new),
            "minLength" => self.length.min = value.as_i64(),
            "maxLength" => self.length.max = value.as_i64(),
            "minItems" => self.items.min = value.as_i64(),
            "maxItems" => self.items.max = value.as_i64(),
            "minProperties" => self.properties.min = value.as_i64(),
            "maxProperties" => self.properties.max = value.as_i64(),
            "allOf" => self.all_of = schemas(),
            "anyOf" => self.any_of = schemas(),
            "oneOf" => self.one_of = schemas(),
            "not" => self.not = Schema::boxed(value),
            _ => {}
        }
    }
}
