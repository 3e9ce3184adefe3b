//! `mutations`: what an injector's webhook would do, as data.

use fake_apiserver::{Mutation, Server};
use reapply_model::value::Value;

use crate::input::{Fields, InputError, Location, Node};

pub(crate) const KEYS: &[&str] = &["kind", "name", "selector", "operations", "merge", "json", "strategic"];

pub(crate) struct DeclaredMutation {
    /// That of its `kind`.
    pub at: Location,
    pub kind: String,
    pub patch: Value,
    pub mutation: Mutation,
}

impl DeclaredMutation {
    pub(super) fn parse(node: &Node) -> Result<Self, InputError> {
        let fields = Fields::of(node, "a mutation", KEYS)?;
        let (named, (format, body)) = (fields.required("kind")?, fields.one_of(&["merge", "json", "strategic"])?);
        let (kind, patch) = (named.text()?.to_owned(), body.to_value());
        let mut mutation = match format {
            "json" => Mutation::json(&kind, body.items()?.iter().map(|item| (&item.to_value()).into()).collect()),
            _ if !body.is_map() => return Err(body.error("this patch must be a map")),
            "merge" => Mutation::merge(&kind, (&patch).into()),
            _ => Mutation::strategic(&kind, (&patch).into()),
        };
        if let Some(name) = fields.text("name")? {
            mutation = mutation.name(name);
        }
        if let Some(selector) = fields.get("selector") {
            mutation = mutation.selector(selector.text()?);
            Server::builder().mutation(mutation.clone()).start().map_err(|error| selector.error(error))?;
        }
        if let Some(node) = fields.get("operations") {
            let operations = fields.texts("operations")?;
            if operations.is_empty() || operations.iter().any(|each| each != "create" && each != "update") {
                return Err(node.error("`operations` takes create, update or both"));
            }
            let has = |wanted: &str| operations.iter().any(|each| each == wanted);
            mutation = mutation.on_create(has("create")).on_update(has("update"));
        }
        Ok(Self { at: named.at.clone(), kind, patch, mutation })
    }
}
