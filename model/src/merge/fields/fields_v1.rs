//! `FieldsV1`, the JSON form of a field set.

use super::{Element, FieldSet, Scalar};
use crate::codec::json;
use crate::value::{Map, Value};

/// The key that marks a path with children as a member itself.
const ITSELF: &str = ".";

impl FieldSet {
    /// Reads a `fieldsV1` value; `None` if it is malformed. Keys with an unknown prefix are skipped.
    pub fn from_value(encoded: &Value) -> Option<Self> {
        Some(read(encoded)?.with_member(false))
    }

    /// The `fieldsV1` value.
    pub fn to_value(&self) -> Value {
        let mut encoded: Map =
            self.children().iter().map(|(element, below)| (name_of(element), below.to_value())).collect();
        if self.is_member() && !encoded.is_empty() {
            encoded.insert(ITSELF, Map::new().into());
        }
        encoded.into()
    }

    /// Writes `fieldsV1` in the set's own order, in which port 80 comes before port 443.
    pub fn write_json(&self, out: &mut Vec<u8>) {
        out.push(b'{');
        for (position, (element, below)) in self.children().iter().enumerate() {
            if position > 0 {
                out.push(b',');
            } else if self.is_member() {
                out.extend_from_slice(br#"".":{},"#);
            }
            match element {
                Element::Field(name) if needs_no_escape(name) => {
                    out.extend_from_slice(b"\"f:");
                    out.extend_from_slice(name.as_bytes());
                    out.push(b'"');
                }
                _ => json::write_string(&name_of(element), out),
            }
            out.push(b':');
            below.write_json(out);
        }
        out.push(b'}');
    }
}

fn read(encoded: &Value) -> Option<FieldSet> {
    if encoded.is_null() {
        return Some(FieldSet::LEAF);
    }
    let members = encoded.as_object()?;
    let mut children = Vec::with_capacity(members.len());
    for (name, below) in members.iter().filter(|(name, _)| *name != ITSELF) {
        let (prefix, rest) = name.split_once(':').filter(|(prefix, _)| prefix.len() == 1)?;
        let parsed = || json::parse(rest.as_bytes()).ok();
        let element = match prefix {
            "f" => Element::field(rest),
            "k" => {
                Element::key(parsed()?.as_object()?.iter().map(|(name, value)| (name.clone(), value.into())).collect())
            }
            "v" => Element::Value(Scalar::from(&parsed()?)),
            "i" => Element::Index(rest.parse().ok()?),
            _ => continue,
        };
        children.push((element, read(below)?));
    }
    let member = children.is_empty() || members.contains_key(ITSELF);
    Some(FieldSet::branch(children).with_member(member))
}

fn name_of(element: &Element) -> String {
    let mut name = Vec::with_capacity(64);
    match element {
        Element::Field(field) => return ["f:", field].concat(),
        Element::Index(index) => return format!("i:{index}"),
        Element::Value(value) => {
            name.extend_from_slice(b"v:");
            write_scalar(value, &mut name);
        }
        Element::Key(keys) => {
            name.extend_from_slice(b"k:{");
            for (position, (key, value)) in keys.iter().enumerate() {
                if position > 0 {
                    name.push(b',');
                }
                json::write_string(key, &mut name);
                name.push(b':');
                write_scalar(value, &mut name);
            }
            name.push(b'}');
        }
    }
    String::from_utf8(name).unwrap_or_default()
}

fn write_scalar(value: &Scalar, out: &mut Vec<u8>) {
    match value.as_str() {
        Some(text) => json::write_string(text, out),
        None => json::write(&value.to_value(), out),
    }
}

fn needs_no_escape(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'<' | b'>' | b'&'))
}
