//! Whether a schema is structural: each value has one type, which the logical keywords neither set nor change.

use reapply_model::value::{Value, json};

use crate::crd::schema::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN, VALIDATIONS};
use crate::crd::{apart, deeper, pattern};
use crate::rules::{Check, Edit, FieldError};

pub(super) const JUNCTORS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

/// Why the real server cannot even begin to read the schema as structural.
pub(super) fn unsupported_keyword(schema: &Value) -> Option<String> {
    const UNSUPPORTED: [&str; 7] =
        ["id", "$schema", "$ref", "patternProperties", "dependencies", "additionalItems", "definitions"];
    if let Some(keyword) = UNSUPPORTED.iter().find(|keyword| schema.has(keyword)) {
        return Some(format!("OpenAPIV3Schema '{}' is not supported", keyword.replace("$schema", "schema")));
    }
    if !schema.list("items").is_empty() {
        return Some("OpenAPIV3Schema 'items' must be a schema, but is an array".to_owned());
    }
    if schema[PRESERVE_UNKNOWN] == false {
        return Some(format!("internal error: '{PRESERVE_UNKNOWN}' must be true or undefined"));
    }

    let properties = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    let joined = JUNCTORS.iter().flat_map(|keyword| schema.list(keyword));
    deeper(|| single_children(schema).chain(properties).chain(joined).find_map(unsupported_keyword))
}

/// The schemas under the keywords that take just one.
pub(super) fn single_children(schema: &Value) -> impl Iterator<Item = &Value> {
    ["items", "additionalProperties", "not"].iter().map(|keyword| &schema[keyword]).filter(|child| child.is_object())
}

/// The ways in which the schema is not structural, in the order of their messages.
pub(in crate::crd::kind) fn violations(root: &Check) -> Vec<FieldError> {
    let mut errors = apart::errors_of(root, |root| {
        node(root, Level::Root);
        each_nested(root, &mut |nested| require_declared(root, nested));
    });
    errors.sort_by_cached_key(|error| error.message(root.release()));
    errors
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Field,
    Item,
}

fn each_nested(schema: &Check, visit: &mut dyn FnMut(&Check)) {
    JUNCTORS.iter().for_each(|keyword| schema.at(keyword).items().for_each(|nested| deeper(|| visit(&nested))));
    schema.present("not").into_iter().for_each(|nested| deeper(|| visit(&nested)));
}

fn node(schema: &Check, level: Level) {
    let [kind, items, properties, values] =
        ["type", "items", "properties", "additionalProperties"].map(|keyword| schema.at(keyword));
    deeper(|| {
        match items.is_object() {
            true => node(&items, Level::Item),
            false if kind.str() == "array" => items.required("must be specified"),
            false => {}
        }
        properties.entries().for_each(|(_, property)| node(&property, Level::Field));
        if values.is_object() {
            node(&values, Level::Field);
        }
    });
    for extension in [PRESERVE_UNKNOWN, EMBEDDED]
        .into_iter()
        .filter(|extension| schema.flag(extension) && schema.flag(INT_OR_STRING))
    {
        schema.at(extension).invalid(format!("must be false if {INT_OR_STRING} is true"));
    }
    limits(schema, true);

    let (is_embedded, is_open) = (schema.flag(EMBEDDED), schema.flag(PRESERVE_UNKNOWN));
    match (kind.str(), level) {
        ("object", _) => {}
        _ if is_embedded => super::keywords::demand(&kind, &format!("must be object if {EMBEDDED} is true")),
        _ if !kind.is_zero() || is_open || schema.flag(INT_OR_STRING) => {}
        (_, Level::Root) => kind.required("must not be empty at the root"),
        (_, Level::Item) => kind.required("must not be empty for specified array items"),
        (_, Level::Field) => kind.required("must not be empty for specified object fields"),
    }
    if is_embedded && values.is_set() {
        values.forbidden(format!("must not be used if {EMBEDDED} is set"));
    }
    if is_embedded && !is_open && properties.is_zero() {
        properties.required(format!("must not be empty if {EMBEDDED} is true without {PRESERVE_UNKNOWN}"));
    }
    for (name, wanted) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        let property = properties.key(name);
        if (is_embedded || level == Level::Root) && property.is_set() && property.text("type") != wanted {
            property.at("type").invalid_as(property.text("type"), format!("must be {wanted}"));
        }
    }
    if level == Level::Root {
        root_only(schema);
    }
}

fn root_only(root: &Check) {
    root.at("type").invalid_if(!["", "object"].contains(&root.text("type")), "must be object at the root");
    if let Some(values) = root.present("additionalProperties") {
        values.forbidden("must not be used at the root");
    }
    let properties = root.at("properties");
    let metadata = properties.key("metadata");
    let is_allowed = |(keyword, value): (&str, Check)| match keyword {
        "properties" => value.entries().all(|(name, _)| name == "name" || name == "generateName"),
        _ => ["type", "default", "example", "externalDocs"].contains(&keyword),
    };
    if !metadata.entries().all(is_allowed) {
        metadata.forbidden(
            "must not specify anything other than name and generateName, but metadata is implicitly specified",
        );
    }
}

/// The keywords that limit values. A structural node may spell out int-or-string as `anyOf`, alone or first in `allOf`.
fn limits(schema: &Check, may_spell_int_or_string: bool) {
    let spells = |schema: &Value| {
        may_spell_int_or_string
            && schema.has("anyOf")
            && schema["anyOf"] == json!([{"type": "integer"}, {"type": "string"}])
    };
    if let Some(Err(why)) = schema["pattern"].as_str().map(pattern::translate) {
        schema.at("pattern").invalid(format!("must be a valid regular expression, but isn't: {why}"));
    }
    each_nested(schema, &mut |nested| {
        let is_among = |keyword| schema.list(keyword).iter().position(|item| std::ptr::eq(item, nested.value));
        if !(spells(schema) && is_among("anyOf").is_some()) {
            within_junctor(nested, is_among("allOf") == Some(0) && spells(nested));
        }
    });
}

fn within_junctor(schema: &Check, may_spell_int_or_string: bool) {
    const FORBIDDEN: [(&str, &[&str]); 3] = [
        ("empty", &["type", "title", "description", LIST_KEYS, VALIDATIONS]),
        ("undefined", &["additionalProperties", "default", LIST_TYPE, MAP_TYPE]),
        ("false", &["nullable", PRESERVE_UNKNOWN, EMBEDDED, INT_OR_STRING]),
    ];
    limits(schema, may_spell_int_or_string);
    let properties = schema.at("properties");
    let children = properties.entries().map(|(_, property)| property).chain(schema.present("items"));
    deeper(|| children.for_each(|child| within_junctor(&child, false)));
    for (state, keywords) in FORBIDDEN {
        keywords
            .iter()
            .filter_map(|keyword| schema.present(keyword))
            .filter(|keyword| *keyword.value != false || state != "undefined")
            .for_each(|keyword| keyword.forbidden(format!("must be {state} to be structural")));
    }
    if properties.has("metadata") {
        properties.key("metadata").forbidden("must not be specified in a nested context");
    }
}

/// What a logical keyword at the root limits has to be declared outside it too.
fn require_declared(declared: &Check, nested: &Check) {
    if !declared.is_object() {
        return declared.required(format!("because it is defined in {}", nested.path()));
    }
    each_nested(nested, &mut |nested| require_declared(declared, nested));
    deeper(|| {
        nested.present("items").into_iter().for_each(|items| require_declared(&declared.at("items"), &items));
        for (name, property) in nested.at("properties").entries() {
            require_declared(&declared.at("properties").key(name), &property);
        }
    });
}
