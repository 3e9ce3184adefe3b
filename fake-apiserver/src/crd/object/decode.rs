//! What decoding does to a custom resource: typed metadata, and pruning.

use reapply_model::crd::metadata_type;
use reapply_model::value::Value;

use super::{defaults, prune};
use crate::codec::{Decoded, json, typed};
use crate::crd::schema::Schema;
use crate::crd::show::shown;
use crate::crd::{Version, deeper};
use crate::rules::{CauseType, Edit, FieldError};
use crate::schema::{Profile, Release, Type};

impl Version {
    /// Coerces metadata, prunes, and drops nulls that are not allowed. The error is the cause alone, without the
    /// `Widget in version "v1" cannot be handled as a Widget: ` that the answer starts with.
    pub fn decode(&self, mut value: Value) -> Result<Decoded, String> {
        let mut coercion = Coercion { ty: self.metadata.clone(), release: self.release, unknown: Vec::new() };
        if let Some(metadata) = value.get_mut("metadata") {
            coercion.metadata(metadata, "metadata")?;
        }
        if let Some(schema) = self.schema() {
            if self.prunes {
                coercion.unknown.extend(prune(&mut value, schema, true));
                defaults::drop_nulls(&mut value, schema);
            }
            coercion.embedded(&mut value, schema, "").map_err(|error| error.message(self.release))?;
        }
        Ok(Decoded {
            value,
            strict: coercion.unknown.iter().map(|path| format!("unknown field \"{path}\"")).collect(),
            ..Decoded::default()
        })
    }
}

/// Sends metadata through `ObjectMeta`.
pub(in crate::crd) struct Coercion {
    ty: Type,
    release: Release,
    /// The paths of the fields that were dropped.
    unknown: Vec<String>,
}

impl Coercion {
    pub(in crate::crd) fn new(release: Release) -> Self {
        let profile = Profile::nearest(release);
        Self { ty: metadata_type(profile), release, unknown: Vec::new() }
    }

    fn metadata(&mut self, metadata: &mut Value, path: &str) -> Result<(), String> {
        let decoded =
            typed::from_json(&self.ty, json::to_string(metadata).as_bytes()).map_err(|error| error.to_string())?;
        *metadata = decoded.value;
        let unknown =
            decoded.strict.iter().filter_map(|error| error.strip_prefix("unknown field \"")?.strip_suffix('"'));
        self.unknown.extend(unknown.map(|field| format!("{path}.{field}")));
        Ok(())
    }

    /// Coerces each embedded resource in `value`, which is at `path`.
    pub(in crate::crd) fn embedded(
        &mut self,
        value: &mut Value,
        schema: &Schema,
        path: &str,
    ) -> Result<(), FieldError> {
        if !schema.holds.embedded {
            return Ok(());
        }
        let child = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        deeper(|| match (value, &schema.items) {
            (Value::Object(members), _) => members.iter_mut().try_for_each(|(key, member)| {
                if schema.embedded {
                    self.meta_field(key, member, &child(key))?;
                }
                match (schema.properties.get(key.as_str()), schema.values()) {
                    (Some(property), _) => self.embedded(member, property, &child(key)),
                    (None, Some(values)) => self.embedded(member, values, &format!("{path}[{key}]")),
                    (None, None) => Ok(()),
                }
            }),
            (Value::Array(items), Some(schema)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, item)| self.embedded(item, schema, &format!("{path}[{index}]"))),
            _ => Ok(()),
        })
    }

    fn meta_field(&mut self, key: &str, value: &mut Value, path: &str) -> Result<(), FieldError> {
        let outcome = match key {
            "apiVersion" | "kind" if !value.is_string() => Err("must be a string".to_owned()),
            "metadata" => self.metadata(value, path),
            _ => Ok(()),
        };
        outcome.map_err(|why| FieldError::new(CauseType::Invalid, path, shown(value, self.release), why))?;
        if key == "metadata" && !value.has("creationTimestamp") {
            value.remove_at("creationTimestamp");
        }
        Ok(())
    }
}
