//! A profile's types, each turned from its record into the model when it is first looked at.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde::Deserialize;

use super::table::{Table, parse};
use super::{Field, LazyNode, List, ListRelation, Map, Node, Shape, Special, Struct, Type};
use crate::value::Value;

pub(super) struct Catalogue {
    records: Table,
    /// Each is made once and lives as long as its profile, which is for good.
    types: Mutex<HashMap<String, Type>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reference {
    /// A definition, or one of Go's own scalars.
    Name(String),
    InPlace(Box<Record>),
}

#[derive(Deserialize)]
struct Record {
    go: String,
    is: String,
    of: Option<Reference>,
    keys: Option<Vec<String>>,
    #[serde(default)]
    atomic: bool,
    #[serde(default)]
    fields: Vec<FieldRecord>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FieldRecord {
    name: String,
    r#type: Reference,
    #[serde(default)]
    tags: String,
    #[serde(default)]
    proto: Vec<u32>,
    #[serde(default)]
    within: Vec<String>,
    patch_merge_key: Option<String>,
    schema_default: Option<Value>,
    #[serde(default)]
    values: Vec<Value>,
}

impl Catalogue {
    pub(super) fn new(records: Table) -> Self {
        Self { records, types: Mutex::default() }
    }

    pub(super) fn contains(&self, definition: &str) -> bool {
        self.types.lock().contains_key(definition) || self.records.get(definition).is_some()
    }

    /// The type of a name that the profile itself gives.
    pub(super) fn named(&'static self, name: &str) -> Type {
        let mut types = self.types.lock();
        if let Some(known) = types.get(name) {
            return known.clone();
        }
        let key = name.to_owned();
        let ty = Type::lazy(Box::leak(Box::new(LazyNode::new(move || self.load(&key)))));
        types.insert(name.to_owned(), ty.clone());
        ty
    }

    fn load(&'static self, name: &str) -> Node {
        if let Some(shape) = leaf(name) {
            return Node { go_name: name.to_owned(), definition: None, shape };
        }
        let record = parse(self.records.get(name).unwrap_or_default());
        Node { definition: Some(name.to_owned()), ..self.node(record) }
    }

    fn resolve(&'static self, reference: Reference) -> Type {
        match reference {
            Reference::Name(name) => self.named(&name),
            Reference::InPlace(record) => self.node(*record).into(),
        }
    }

    fn node(&'static self, record: Record) -> Node {
        let Record { go, is, of, keys, atomic, fields } = record;
        let shape = match (is.as_str(), of.map(|of| self.resolve(of))) {
            ("list", Some(items)) => {
                let keyed = |keys: Vec<_>| if keys.is_empty() { ListRelation::Set } else { ListRelation::Keyed(keys) };
                Shape::List(List { items, relation: keys.map_or(ListRelation::Atomic, keyed) })
            }
            ("map", Some(values)) => Shape::Map(Map { values, atomic }),
            ("schemaOrArray", Some(schema)) => Shape::Special(Special::SchemaOrArray(schema)),
            ("schemaOrBool", Some(schema)) => Shape::Special(Special::SchemaOrBool(schema)),
            ("schemaOrStrings", Some(schema)) => Shape::Special(Special::SchemaOrStrings(schema)),
            ("variant", Some(original)) => {
                let mut node = Node::clone(&original);
                if let Shape::Struct(declared) = &mut node.shape {
                    declared.atomic = atomic;
                }
                return node;
            }
            ("struct", _) => {
                let mut declared = Struct::new(fields.into_iter().map(|field| self.field(field)).collect());
                declared.atomic = atomic;
                Shape::Struct(declared)
            }
            (word, _) => leaf(word).expect("profiles are generated, and the tests load all of each"),
        };
        Node { go_name: go, definition: None, shape }
    }

    fn field(&'static self, record: FieldRecord) -> Field {
        let tagged = |wanted| record.tags.split(' ').any(|tag| tag == wanted);
        Field {
            pointer: tagged("pointer"),
            omit_empty: tagged("omitempty"),
            omit_zero: tagged("omitzero"),
            patch_merge: tagged("merge"),
            patch_retain_keys: tagged("retainKeys"),
            patch_replace: tagged("replace"),
            required: tagged("required"),
            name: record.name,
            ty: self.resolve(record.r#type),
            proto: record.proto,
            inlined_in: record.within,
            patch_merge_key: record.patch_merge_key,
            default: record.schema_default,
            choices: record.values,
        }
    }
}

/// The shapes that hold no other type.
fn leaf(word: &str) -> Option<Shape> {
    Some(match word {
        "bool" => Shape::Bool,
        "int32" => Shape::Int32,
        "int64" => Shape::Int64,
        "float64" => Shape::Float,
        "string" => Shape::String,
        "bytes" => Shape::Bytes,
        "intOrString" => Shape::IntOrString,
        "quantity" => Shape::Quantity,
        "time" => Shape::Time,
        "microTime" => Shape::MicroTime,
        "duration" => Shape::Duration,
        "rawExtension" => Shape::Special(Special::RawExtension),
        "fieldsV1" => Shape::Special(Special::FieldsV1),
        "json" => Shape::Special(Special::Json),
        _ => return None,
    })
}
