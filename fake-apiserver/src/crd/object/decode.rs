//! What decoding does to a custom resource: typed metadata, and pruning.

use serde_json::Value;

use super::{defaults, prune};
use crate::codec::{Decoded, json, typed};
use crate::crd::schema::Schema;
use crate::crd::{Version, deeper};
use crate::rules::{Edit, Fault, FieldError};
use crate::schema::Type;

impl Version {
    /// Coerces metadata, prunes, and drops nulls that are not allowed. The error is the cause alone, without the
    /// `Widget in version "v1" cannot be handled as a Widget: ` that the answer starts with.
    pub fn decode(&self, mut value: Value) -> Result<Decoded, String> {
        let mut unknown = match value.get_mut("metadata") {
            Some(metadata) => coerce_metadata(metadata, &self.metadata, "metadata")?,
            None => Vec::new(),
        };
        if let Some(schema) = &self.schema {
            if self.prunes {
                unknown.extend(prune(&mut value, schema, true));
                defaults::drop_nulls(&mut value, schema);
            }
            unknown.extend(self.coerce_embedded(&mut value, schema)?);
        }
        Ok(Decoded { value, strict: unknown.iter().map(|path| format!("unknown field \"{path}\"")).collect() })
    }

    fn coerce_embedded(&self, value: &mut Value, schema: &Schema) -> Result<Vec<String>, String> {
        let mut unknown = Vec::new();
        Embedded { version: self, unknown: &mut unknown }.coerce(value, schema, "")?;
        unknown.sort();
        Ok(unknown)
    }
}

/// Sends `metadata` through `ObjectMeta`, and returns the paths of the fields that this dropped.
pub(in crate::crd) fn coerce_metadata(metadata: &mut Value, ty: &Type, path: &str) -> Result<Vec<String>, String> {
    let decoded = typed::from_json(ty, json::to_string(metadata).as_bytes()).map_err(|error| error.to_string())?;
    *metadata = decoded.value;
    let unknown = decoded.strict.iter().filter_map(|error| error.strip_prefix("unknown field \"")?.strip_suffix('"'));
    Ok(unknown.map(|field| format!("{path}.{field}")).collect())
}

struct Embedded<'a> {
    version: &'a Version,
    unknown: &'a mut Vec<String>,
}

impl Embedded<'_> {
    fn coerce(&mut self, value: &mut Value, schema: &Schema, path: &str) -> Result<(), String> {
        if !schema.holds.embedded {
            return Ok(());
        }
        let child = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        deeper(|| match (value, &schema.items) {
            (Value::Object(members), _) => members.iter_mut().try_for_each(|(key, member)| {
                if schema.embedded {
                    self.coerce_field(key, member, &child(key))?;
                }
                match (schema.properties.get(key), schema.values()) {
                    (Some(property), _) => self.coerce(member, property, &child(key)),
                    (None, Some(values)) => self.coerce(member, values, &format!("{path}[{key}]")),
                    (None, None) => Ok(()),
                }
            }),
            (Value::Array(items), Some(schema)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, item)| self.coerce(item, schema, &format!("{path}[{index}]"))),
            _ => Ok(()),
        })
    }

    fn coerce_field(&mut self, key: &str, value: &mut Value, path: &str) -> Result<(), String> {
        let complaint = match key {
            "apiVersion" | "kind" if !value.is_string() => "must be a string".to_owned(),
            "metadata" => match coerce_metadata(value, &self.version.metadata, path) {
                Ok(unknown) => {
                    self.unknown.extend(unknown);
                    if !value.has("creationTimestamp") {
                        value.remove_at("creationTimestamp");
                    }
                    return Ok(());
                }
                Err(error) => error,
            },
            _ => return Ok(()),
        };
        Err(FieldError::new(Fault::Invalid, path, value.clone(), complaint).message(self.version.release))
    }
}
