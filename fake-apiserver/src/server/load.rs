//! Putting manifests on a server.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Error, Server};
use crate::codec::yaml::{self, Node};
use crate::kinds::{Cluster, Subresource};
use crate::registry::{FieldValidation, Format, Proposal, Registry, Served, Target, WriteOptions};
use crate::rules::{Edit, Status};
use crate::store::Object;

const MANAGER: &str = "fake-apiserver-load";

impl Server {
    /// Creates or replaces the objects in YAML or JSON `manifests`, with their `status` and any `managedFields`.
    ///
    /// Definitions and namespaces go first, and missing namespaces are made. Objects get new uids, and owner references
    /// among them follow. The request log does not show any of it.
    ///
    /// # Errors
    /// If the text cannot be read, or the server refuses an object. Nothing is loaded then.
    pub fn load(&self, manifests: &str) -> Result<(), Error> {
        let mut objects = objects(manifests)?;
        objects.sort_by_key(|(_, object)| !matches!(object.text("kind"), "CustomResourceDefinition" | "Namespace"));
        self.handler.change(|registry| {
            let mut draft = registry.clone();
            let at = |line| move |status: Status| Error::Manifest { line, message: status.message.clone() };
            let (mut uids, mut loaded) = (HashMap::new(), Vec::new());
            for (line, object) in objects {
                let written = object.text("metadata.uid").to_owned();
                let (target, object) = load(&mut draft, object).map_err(at(line))?;
                uids.insert(written, object.body["metadata"]["uid"].clone());
                loaded.push((line, target));
            }
            for (line, target) in loaded {
                follow_owners(&mut draft, &target, &uids).map_err(at(line))?;
            }
            *registry = draft;
            Ok(())
        })
    }
}

/// Each object in `manifests`, with its line.
pub(super) fn objects(manifests: &str) -> Result<Vec<(usize, Value)>, Error> {
    let documents =
        yaml::documents(manifests).map_err(|error| Error::Manifest { line: error.line, message: error.cause })?;
    Ok(documents.iter().flat_map(unlisted).map(|node| (node.line, node.to_value())).collect())
}

fn unlisted(document: &Node) -> &[Node] {
    let is_list = document.get("kind").and_then(Node::text).is_some_and(|kind| kind.ends_with("List"));
    document.get("items").and_then(Node::items).filter(|_| is_list).unwrap_or(std::slice::from_ref(document))
}

/// The resource of `manifest`, and its namespace.
pub(super) fn served<'a>(registry: &Registry, manifest: &'a Value) -> Result<(Served, &'a str), Status> {
    let (api_version, kind) = (manifest.text("apiVersion"), manifest.text("kind"));
    let served = registry.catalog.kind(api_version, kind);
    let served = served
        .ok_or_else(|| Status::bad_request(format!("no matches for kind {kind:?} in version {api_version:?}")))?;
    let namespace = match manifest.text("metadata.namespace") {
        _ if !served.resource.namespaced => "",
        "" => "default",
        namespace => namespace,
    };
    Ok((served, namespace))
}

fn load(registry: &mut Registry, mut manifest: Value) -> Result<(Target, Arc<Object>), Status> {
    let (served, namespace) = served(registry, &manifest)?;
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
    target.name = written.object.name().to_owned();
    // A definition's status is the server's own, and generated manifests carry an empty one.
    let has_status = manifest["status"].as_object().is_some_and(|status| !status.is_empty());
    if has_status
        && Subresource::Status.is_of(&target.served.resource)
        && manifest["kind"] != "CustomResourceDefinition"
    {
        let mut body = written.object.body.clone();
        body.set("status", status);
        registry.update(&target.clone().with_subresource(Subresource::Status), Proposal::Replace(body), &options)?;
    }
    Ok((target, written.object))
}

/// Points an object's owner references at the new `uids` of the owners that were loaded with it.
fn follow_owners(registry: &mut Registry, target: &Target, uids: &HashMap<String, Value>) -> Result<(), Status> {
    // Kinds such as reviews are answered and not stored.
    let Ok(live) = registry.get(target) else { return Ok(()) };
    let mut body = live.body.clone();
    body.each("metadata.ownerReferences[].uid", |uid| *uid = uids.get(uid.text("")).unwrap_or(uid).clone());
    if body != live.body {
        registry.update(target, Proposal::Replace(body), &WriteOptions::by(MANAGER))?;
    }
    Ok(())
}
