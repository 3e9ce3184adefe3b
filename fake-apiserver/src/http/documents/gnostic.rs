//! An OpenAPI v2 document in protobuf: the `openapi.v2.Document` message of gnostic, as far as our documents use it.

use reapply_model::value::{Key, Value};

use crate::codec::yaml;

/// How a JSON value is laid out.
enum Layout {
    /// Text, a flag or a whole number.
    Scalar,
    Double,
    /// Any value, as YAML text.
    Yaml,
    /// The field number of each member, and that of the `x-` members if there can be any. A list is a repeated field.
    Message(&'static [(&'static str, u32, &'static Layout)], Option<u32>),
    /// A message whose only field holds the value.
    Within(u32, &'static Layout),
    /// A message whose repeated field holds each member as a name and a value.
    Named(u32, &'static Layout),
    /// A `oneof`.
    Either(fn(&Value) -> &'static Layout),
}

use Layout::{Double, Either, Message, Named, Scalar, Within, Yaml};

static DOCUMENT: Layout = Message(
    &[
        ("swagger", 1, &Scalar),
        ("info", 2, &Message(&[("title", 1, &Scalar), ("version", 2, &Scalar)], None)),
        ("paths", 8, &Named(2, &PATH)),
        ("definitions", 9, &Named(1, &SCHEMA)),
    ],
    None,
);

static PATH: Layout = Message(
    &[("get", 2, &OPERATION), ("post", 4, &OPERATION), ("patch", 8, &OPERATION), ("parameters", 9, &PARAMETER)],
    None,
);

static OPERATION: Layout = Message(
    &[("consumes", 7, &Scalar), ("parameters", 8, &PARAMETER), ("responses", 9, &Named(1, &Within(1, &RESPONSE)))],
    Some(13),
);

static RESPONSE: Layout = Message(&[("description", 1, &Scalar), ("schema", 2, &Within(1, &SCHEMA))], None);

static PARAMETER: Layout = Either(|parameter| match parameter["in"].as_str() {
    Some("body") => &IN_BODY,
    Some("path") => &IN_PATH,
    _ => &IN_QUERY,
});

static IN_BODY: Layout = Within(
    1,
    &Within(
        1,
        &Message(&[("name", 2, &Scalar), ("in", 3, &Scalar), ("required", 4, &Scalar), ("schema", 5, &SCHEMA)], None),
    ),
);
static IN_QUERY: Layout = Within(1, &Within(2, &Within(3, &QUERY_PARAMETER)));
static IN_PATH: Layout = Within(1, &Within(2, &Within(4, &PATH_PARAMETER)));
static QUERY_PARAMETER: Layout = Message(&[("in", 2, &Scalar), ("name", 4, &Scalar), ("type", 6, &Scalar)], None);
static PATH_PARAMETER: Layout =
    Message(&[("required", 1, &Scalar), ("in", 2, &Scalar), ("name", 4, &Scalar), ("type", 5, &Scalar)], None);

static SCHEMA: Layout = Message(
    &[
        ("$ref", 1, &Scalar),
        ("format", 2, &Scalar),
        ("title", 3, &Scalar),
        ("description", 4, &Scalar),
        ("multipleOf", 6, &Double),
        ("maximum", 7, &Double),
        ("exclusiveMaximum", 8, &Scalar),
        ("minimum", 9, &Double),
        ("exclusiveMinimum", 10, &Scalar),
        ("maxLength", 11, &Scalar),
        ("minLength", 12, &Scalar),
        ("pattern", 13, &Scalar),
        ("maxItems", 14, &Scalar),
        ("minItems", 15, &Scalar),
        ("uniqueItems", 16, &Scalar),
        ("maxProperties", 17, &Scalar),
        ("minProperties", 18, &Scalar),
        ("required", 19, &Scalar),
        ("enum", 20, &ANY),
        ("additionalProperties", 21, &Either(|value| if value.is_boolean() { &ONE_FLAG } else { &ONE_SCHEMA })),
        ("type", 22, &Within(1, &Scalar)),
        ("items", 23, &ONE_SCHEMA),
        ("properties", 25, &Named(1, &SCHEMA)),
    ],
    Some(31),
);

static ONE_SCHEMA: Layout = Within(1, &SCHEMA);
static ONE_FLAG: Layout = Within(2, &Scalar);
static ANY: Layout = Within(2, &Yaml);

const VARINT: u32 = 0;
const FIXED_64: u32 = 1;
const COUNTED: u32 = 2;

pub(super) fn encode(document: &Value) -> Vec<u8> {
    message(&DOCUMENT, document)
}

fn message(layout: &Layout, value: &Value) -> Vec<u8> {
    let mut out = Vec::new();
    let members = value.members();
    match layout {
        Message(fields, extensions) => {
            for (name, number, layout) in *fields {
                match value.get(name) {
                    Some(Value::Array(items)) => items.iter().for_each(|item| field(*number, layout, item, &mut out)),
                    Some(member) => field(*number, layout, member, &mut out),
                    None => {}
                }
            }
            if let Some(number) = extensions {
                members.filter(|(name, _)| name.starts_with("x-")).for_each(|x| named(*number, &ANY, x, &mut out));
            }
        }
        Within(number, inner) => field(*number, inner, value, &mut out),
        Named(number, inner) => members.for_each(|member| named(*number, inner, member, &mut out)),
        Either(choose) => return message(choose(value), value),
        Yaml => return yaml::to_string(value).into_bytes(),
        Scalar | Double => out.extend(value.as_str().unwrap_or_default().bytes()),
    }
    out
}

fn field(number: u32, layout: &Layout, value: &Value, out: &mut Vec<u8>) {
    match (layout, value) {
        (Double, _) if value.as_f64() == Some(0.0) => {}
        (Double, _) => {
            varint((number << 3 | FIXED_64).into(), out);
            out.extend(value.as_f64().unwrap_or_default().to_le_bytes());
        }
        (Scalar, Value::Bool(_) | Value::Number(_)) => {
            varint((number << 3 | VARINT).into(), out);
            varint(value.as_i64().unwrap_or((*value == true).into()).cast_unsigned(), out);
        }
        _ => counted(number, &reapply_model::crd::deeper(|| message(layout, value)), out),
    }
}

fn named(number: u32, layout: &Layout, (name, value): (&Key, &Value), out: &mut Vec<u8>) {
    let mut pair = Vec::new();
    counted(1, name.as_bytes(), &mut pair);
    field(2, layout, value, &mut pair);
    counted(number, &pair, out);
}

fn counted(number: u32, bytes: &[u8], out: &mut Vec<u8>) {
    varint((number << 3 | COUNTED).into(), out);
    varint(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}

fn varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
