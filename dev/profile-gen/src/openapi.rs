//! The schemas that the server publishes, without their descriptions.

use serde_json::Value;

use crate::server::Server;
use crate::table::Table;
use crate::{Result, items, text};

pub(crate) struct Schemas {
    pub(crate) v2: Table,
    /// Empty for a release with no OpenAPI v3.
    pub(crate) v3: Table,
}

impl Schemas {
    pub(crate) fn fetch(server: &Server) -> Result<Self> {
        let v2 = slim(&server.get("/openapi/v2")?["definitions"]).collect();
        let index = server.get_as("/openapi/v3", "application/json")?.unwrap_or_default();
        let mut v3 = Table::new();
        for path in index["paths"].as_object().into_iter().flat_map(|paths| paths.keys()) {
            if path == "api/v1" || path.starts_with("apis/") && path.matches('/').count() == 2 {
                for (name, schema) in slim(&server.get(&format!("/openapi/v3/{path}"))?["components"]["schemas"]) {
                    v3.entry(name).or_insert(schema);
                }
            }
        }
        Ok(Self { v2, v3 })
    }

    /// The fullest schema of a definition: only v3 has defaults.
    pub(crate) fn of(&self, definition: &str) -> &Value {
        self.v3.get(definition).or(self.v2.get(definition)).unwrap_or(&Value::Null)
    }

    /// The definition of each `API_VERSION/KIND`.
    pub(crate) fn kinds(&self) -> Table {
        let mut kinds = Table::new();
        for (name, schema) in &self.v2 {
            // These belong to every group, and are listed once.
            if let Some(kind) = name.strip_prefix("io.k8s.apimachinery.pkg.apis.meta.v1.") {
                if matches!(kind, "DeleteOptions" | "Status") {
                    kinds.insert(format!("meta.k8s.io/v1/{kind}"), name.as_str().into());
                }
                continue;
            }
            for kind in items(&schema["x-kubernetes-group-version-kind"]) {
                let key = [&kind["group"], &kind["version"], &kind["kind"]].map(text).join("/");
                kinds.insert(key.trim_start_matches('/').to_owned(), name.as_str().into());
            }
        }
        kinds
    }
}

fn slim(schemas: &Value) -> impl Iterator<Item = (String, Value)> {
    schemas.as_object().into_iter().flatten().map(|(name, schema)| {
        let mut schema = schema.clone();
        drop_descriptions(&mut schema);
        (name.clone(), schema)
    })
}

/// A property that is itself called `description` is an object, and stays.
fn drop_descriptions(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.retain(|name, value| name != "description" || !value.is_string());
            members.values_mut().for_each(drop_descriptions);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_descriptions),
        _ => {}
    }
}
