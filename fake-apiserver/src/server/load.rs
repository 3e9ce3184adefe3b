//! Putting manifests on a server.

use serde_json::{Value, json};

use super::{Error, Server};
use crate::codec::yaml::{self, Node};
use crate::registry::{FieldValidation, Format, Proposal, Registry, Target, WriteOptions};
use crate::rules::{Cluster, Edit, Status};

const MANAGER: &str = "fake-apiserver-load";

impl Server {
    /// Creates or replaces the objects in YAML or JSON `manifests`, with their `status` and any `managedFields`.
    ///
    /// Definitions and namespaces go first, and missing namespaces are made. The request log does not show any of it.
    ///
    /// # Errors
    /// If the text cannot be read, or the server refuses an object. Nothing is loaded then.
    pub fn load(&self, manifests: &str) -> Result<(), Error> {
        let documents =
            yaml::documents(manifests).map_err(|error| Error::Manifest { line: error.line, message: error.cause })?;
        let mut objects: Vec<(usize, Value)> =
            documents.iter().flat_map(unlisted).map(|node| (node.line, node.to_value())).collect();
        objects.sort_by_key(|(_, object)| !matches!(object.text("kind"), "CustomResourceDefinition" | "Namespace"));
        self.handler.change(|registry| {
            let mut draft = registry.clone();
            for (line, object) in objects {
                load(&mut draft, object).map_err(|status| Error::Manifest { line, message: status.message.clone() })?;
            }
            *registry = draft;
            Ok(())
        })
    }
}

fn unlisted(document: &Node) -> &[Node] {
    let is_list = document.get("kind").and_then(Node::text).is_some_and(|kind| kind.ends_with("List"));
    document.get("items").and_then(Node::items).filter(|_| is_list).unwrap_or(std::slice::from_ref(document))
}

fn load(registry: &mut Registry, mut manifest: Value) -> Result<(), Status> {
    let (api_version, kind) = (manifest.text("apiVersion"), manifest.text("kind"));
    let served = registry.catalog.kind(api_version, kind);
    let served = served
        .ok_or_else(|| Status::bad_request(format!("no matches for kind {kind:?} in version {api_version:?}")))?;
    let namespace = match manifest.text("metadata.namespace") {
        _ if !served.resource.namespaced => "",
        "" => "default",
        namespace => namespace,
    };
    if !namespace.is_empty() && Cluster::get(registry, "", "namespaces", "", namespace).is_none() {
        load(registry, json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}))?;
    }
    let mut target = Target::new(served, namespace, manifest.text("metadata.name"));
    manifest.remove_at("metadata.resourceVersion");
    manifest.remove_at("metadata.uid");
    let mut body =
        registry.decode(&target.served, Format::Json, manifest.to_string().as_bytes(), FieldValidation::Strict)?;
    let (status, options) = (body["status"].clone(), WriteOptions::by(MANAGER));
    let written = match registry.get(&target) {
        Ok(live) => {
            body.copy_from(&live.body, "metadata.resourceVersion");
            registry.update(&target, Proposal::Replace(body), &options)?
        }
        Err(_) => registry.create(&target, body, &options)?,
    };
    // A definition's status is the server's own, and generated manifests carry an empty one.
    let has_status = manifest["status"].as_object().is_some_and(|status| !status.is_empty());
    if has_status
        && target.served.resource.subresource("status").is_some()
        && manifest["kind"] != "CustomResourceDefinition"
    {
        target.name = written.object.name().to_owned();
        let mut body = written.object.body.clone();
        body.set("status", status);
        registry.update(&target.with_subresource("status"), Proposal::Replace(body), &options)?;
    }
    Ok(())
}
