//! JSON with each struct's fields in their declared order.

use crate::codec::json::{self, write_key};
use crate::edit::Edit;
use crate::schema::{Field, Shape, Special, Type};
use crate::value::{Map, Value};

const MANAGED_FIELDS: &str = "managedFields";

/// Appends `value` as the real server writes it. `managed_fields` is JSON text to stand as `metadata.managedFields`.
/// Custom kinds have sorted keys, and undeclared fields come last.
pub fn write(ty: &Type, value: &Value, managed_fields: Option<&[u8]>, out: &mut Vec<u8>) {
    let mut writer = Writer { out, pending: Vec::with_capacity(64) };
    let is_custom = ty.go_name.is_empty();
    match managed_fields {
        Some(raw) if is_custom => {
            let entries = json::parse(raw).unwrap_or_default();
            json::write(value.clone().set("metadata.managedFields", entries), writer.out);
        }
        _ if is_custom => json::write(value, writer.out),
        _ => writer.value(ty, value, managed_fields.map_or(Splice::Nothing, Splice::InMetadata)),
    }
}

/// Where `managedFields` goes, seen from the object being written.
#[derive(Clone, Copy)]
enum Splice<'a> {
    Nothing,
    InMetadata(&'a [u8]),
    Here(&'a [u8]),
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    /// The members of the open structs that are still to write, the next one last.
    pending: Vec<(&'a Field, &'a Value)>,
}

impl<'a> Writer<'a> {
    fn value(&mut self, ty: &'a Type, value: &'a Value, splice: Splice<'a>) {
        use Special::{SchemaOrArray, SchemaOrBool, SchemaOrStrings};
        match (value, &ty.shape) {
            (Value::Object(members), Shape::Struct(_)) => self.structure(ty, members, splice),
            (Value::Object(members), Shape::Map(map)) => {
                self.out.push(b'{');
                for (key, member) in members {
                    write_key(key, self.out);
                    self.value(&map.values, member, Splice::Nothing);
                }
                self.out.push(b'}');
            }
            (Value::Object(members), Shape::Special(SchemaOrArray(ty) | SchemaOrBool(ty) | SchemaOrStrings(ty))) => {
                self.structure(ty, members, Splice::Nothing);
            }
            (Value::Array(items), Shape::List(list)) => self.list(&list.items, items),
            (Value::Array(items), Shape::Special(SchemaOrArray(schema))) => self.list(schema, items),
            _ => json::write(value, self.out),
        }
    }

    fn list(&mut self, item_type: &'a Type, items: &'a [Value]) {
        self.out.push(b'[');
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.out.push(b',');
            }
            self.value(item_type, item, Splice::Nothing);
        }
        self.out.push(b']');
    }

    fn structure(&mut self, ty: &'a Type, members: &'a Map, splice: Splice<'a>) {
        let outer = self.pending.len();
        self.pending.extend(members.iter().filter_map(|(key, member)| Some((ty.field(key)?, member))));
        let has_undeclared = self.pending.len() - outer < members.len();
        // Fields lie in one slice, so their addresses give their order.
        self.pending[outer..].sort_unstable_by_key(|&(field, _)| std::cmp::Reverse(std::ptr::from_ref(field)));
        self.out.push(b'{');
        while self.pending.len() > outer
            && let Some((field, member)) = self.pending.pop()
        {
            let inner = match splice {
                Splice::Here(_) if field.name == MANAGED_FIELDS => continue,
                Splice::InMetadata(raw) if field.name == "metadata" => Splice::Here(raw),
                _ => Splice::Nothing,
            };
            write_tag(&field.name, self.out);
            self.value(&field.ty, member, inner);
        }
        if has_undeclared {
            for (key, member) in members.iter().filter(|(key, _)| ty.field(key).is_none()) {
                write_key(key, self.out);
                json::write(member, self.out);
            }
        }
        if let Splice::Here(raw) = splice {
            write_tag(MANAGED_FIELDS, self.out);
            self.out.extend_from_slice(raw);
        }
        self.out.push(b'}');
    }
}

/// Starts the member for a Go field, whose name needs no escape.
fn write_tag(name: &str, out: &mut Vec<u8>) {
    if out.last() != Some(&b'{') {
        out.push(b',');
    }
    out.push(b'"');
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b"\":");
}
