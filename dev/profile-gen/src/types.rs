//! Joins each Go type with its OpenAPI schema.

use serde_json::{Value, json};

use crate::openapi::Schemas;
use crate::reflection::{GoField, GoKind, GoType, Reflection};
use crate::table::Table;
use crate::{Result, items, text};

/// Go types with their own JSON form, by the end of their definition's name, and the profile's word for each.
const SELF_MARSHALLING: [(&str, &str); 12] = [
    (".resource.Quantity", "quantity"),
    (".intstr.IntOrString", "intOrString"),
    (".runtime.RawExtension", "rawExtension"),
    (".meta.v1.Time", "time"),
    (".meta.v1.MicroTime", "microTime"),
    (".meta.v1.Duration", "duration"),
    (".meta.v1.Fields", "fieldsV1"),
    (".meta.v1.FieldsV1", "fieldsV1"),
    (".JSON", "json"),
    (".JSONSchemaPropsOrArray", "schemaOrArray"),
    (".JSONSchemaPropsOrBool", "schemaOrBool"),
    (".JSONSchemaPropsOrStringArray", "schemaOrStrings"),
];

/// Every type that the kinds reach, by definition.
pub(crate) fn describe(reflection: &Reflection, schemas: &Schemas, kinds: &Table, minor: u16) -> Result<Table> {
    let structs = reflection.structs();
    let mut join = Join { reflection, schemas, minor, types: Table::new() };
    for definition in kinds.values().map(text) {
        let ty = structs.get(definition).ok_or(format!("the binary lacks {definition}: is it the server's?"))?;
        join.named(*ty)?;
    }
    Ok(join.types)
}

struct Join<'a> {
    reflection: &'a Reflection<'a>,
    schemas: &'a Schemas,
    minor: u16,
    types: Table,
}

/// The inlined structs that hold a field.
#[derive(Clone)]
struct Holders {
    names: Vec<String>,
    /// None if protobuf leaves one of them out.
    numbers: Option<Vec<u32>>,
}

impl Holders {
    fn numbers_of(&self, field: &GoField) -> Option<Vec<u32>> {
        let own = field.tag("protobuf").get(1)?.parse().ok()?;
        Some([self.numbers.as_deref()?, &[own]].concat())
    }
}

impl Join<'_> {
    fn name(&self, ty: GoType) -> Result<String> {
        Ok(self.reflection.name(ty).ok_or("a Go type has no readable name")?.to_owned())
    }

    /// Records a struct, and returns its definition's name.
    fn named(&mut self, ty: GoType) -> Result<String> {
        let go = self.name(ty)?;
        let definition = self.reflection.definition(ty).ok_or(format!("{go} is not a named struct"))?;
        if self.types.contains_key(&definition) {
            return Ok(definition);
        }
        // Reserved first, since types recurse.
        self.types.insert(definition.clone(), Value::Null);
        let mut record = json!({"go": go});
        if let Some((_, word)) = SELF_MARSHALLING.iter().find(|(end, _)| definition.ends_with(end)) {
            record["is"] = json!(word);
            if let Some((start, _)) = definition.split_once(".JSONSchemaPropsOr") {
                record["of"] = json!(format!("{start}.JSONSchemaProps"));
            }
        } else {
            let schema = self.schemas.of(&definition);
            let holders = Holders { names: Vec::new(), numbers: Some(Vec::new()) };
            record["is"] = json!("struct");
            record["fields"] = self.fields(ty, schema, &holders).map_err(|error| format!("{go}: {error}"))?.into();
            if is_atomic(schema) == Some(true) {
                record["atomic"] = json!(true);
            }
        }
        self.types.insert(definition.clone(), record);
        Ok(definition)
    }

    fn fields(&mut self, ty: GoType, schema: &Value, holders: &Holders) -> Result<Vec<Value>> {
        let mut records = Vec::new();
        for field in self.reflection.fields(ty).ok_or("its fields cannot be read")? {
            let embedded = self.name(field.ty)?.rsplit('.').next() == Some(field.name);
            match field.tag("json").first().copied().unwrap_or_default() {
                "-" => {}
                "" if embedded => {
                    let names = [holders.names.as_slice(), &[field.name.to_owned()]].concat();
                    let inner = Holders { names, numbers: holders.numbers_of(&field) };
                    records.extend(self.fields(field.ty, schema, &inner)?);
                }
                "" => records.push(self.field(field.name, &field, schema, holders)?),
                name => records.push(self.field(name, &field, schema, holders)?),
            }
        }
        Ok(records)
    }

    fn field(&mut self, name: &str, field: &GoField, parent: &Value, holders: &Holders) -> Result<Value> {
        let schema = &parent["properties"][name];
        let pointer = matches!(self.reflection.kind(field.ty), Some(GoKind::Pointer(_)));
        let mut tags: Vec<&str> = field.tag("json").into_iter().skip(1).filter(|tag| tag.starts_with("omit")).collect();
        let optional = pointer || tags.contains(&"omitempty");
        tags.extend(field.tag("patchStrategy"));
        tags.extend(pointer.then_some("pointer"));
        tags.extend(items(&parent["required"]).contains(&json!(name)).then_some("required"));
        let choices = if schema["enum"].is_array() { &schema["enum"] } else { &schema["items"]["enum"] };
        let mut record = json!({
            "name": name,
            "type": self.reference(field.ty, schema).map_err(|error| format!("{name}: {error}"))?,
            "tags": (!tags.is_empty()).then(|| tags.join(" ")),
            "proto": holders.numbers_of(field),
            "within": (!holders.names.is_empty()).then_some(&holders.names),
            "patchMergeKey": field.tag("patchMergeKey").first(),
            "schemaDefault": schema.get("default").cloned().or_else(|| self.hidden_default(field, optional)),
            "values": choices,
        });
        if let Some(members) = record.as_object_mut() {
            members.retain(|_, value| !value.is_null());
        }
        Ok(record)
    }

    /// From 1.20 server-side apply knows defaults that only OpenAPI v3 would show. Those that a list key can have
    /// are a port's protocol, and the zero of a scalar that is always written.
    fn hidden_default(&self, field: &GoField, optional: bool) -> Option<Value> {
        if self.minor < 20 || !self.schemas.v3.is_empty() {
            return None;
        }
        match self.reflection.kind(field.ty)? {
            _ if self.reflection.name(field.ty)? == "v1.Protocol" => Some(json!("TCP")),
            GoKind::Scalar("string") if !optional => Some(json!("")),
            GoKind::Scalar("int32" | "int64") if !optional => Some(json!(0)),
            _ => None,
        }
    }

    /// The name of a type, or its description if it has no entry of its own.
    fn reference(&mut self, ty: GoType, schema: &Value) -> Result<Value> {
        let go = self.name(ty)?;
        Ok(match self.reflection.kind(ty) {
            Some(GoKind::Pointer(target)) => self.reference(target, schema)?,
            Some(GoKind::Scalar(word)) if go == word => json!(word),
            Some(GoKind::Scalar(word)) => json!({"go": go, "is": word}),
            Some(GoKind::Slice(item)) if matches!(self.reflection.kind(item), Some(GoKind::Byte)) => {
                json!({"go": go, "is": "bytes"})
            }
            Some(GoKind::Slice(item)) => {
                let mut list = json!({"go": go, "is": "list", "of": self.reference(item, &schema["items"])?});
                if let Some(keys) = list_keys(schema) {
                    list["keys"] = keys.into();
                }
                list
            }
            Some(GoKind::Map(value)) => {
                let mut map =
                    json!({"go": go, "is": "map", "of": self.reference(value, &schema["additionalProperties"])?});
                if is_atomic(schema) == Some(true) {
                    map["atomic"] = json!(true);
                }
                map
            }
            Some(GoKind::Struct) => {
                let definition = self.named(ty)?;
                let own = is_atomic(self.schemas.of(&definition)).unwrap_or_default();
                match is_atomic(schema) {
                    // Earlier releases ignore a field's map type when its struct has a definition.
                    Some(atomic) if atomic != own && self.minor >= 25 => {
                        json!({"go": go, "is": "variant", "of": definition, "atomic": atomic})
                    }
                    _ => json!(definition),
                }
            }
            Some(GoKind::Byte) | None => return Err(format!("the Go type {go} is not modelled").into()),
        })
    }
}

fn is_atomic(schema: &Value) -> Option<bool> {
    schema["x-kubernetes-map-type"].as_str().map(|map_type| map_type == "atomic")
}

/// What identifies a list's items under server-side apply: no keys for a set, None for an atomic list.
fn list_keys(schema: &Value) -> Option<Vec<Value>> {
    match text(&schema["x-kubernetes-list-type"]) {
        "map" => Some(items(&schema["x-kubernetes-list-map-keys"]).to_vec()),
        "set" => Some(Vec::new()),
        "" if text(&schema["x-kubernetes-patch-strategy"]).starts_with("merge") => {
            Some(schema.get("x-kubernetes-patch-merge-key").into_iter().cloned().collect())
        }
        _ => None,
    }
}
