//! Putting manifests on a server.

use std::collections::HashMap;
use std::sync::Arc;

use reapply_model::manifest::{self, Problem};
use reapply_model::schema::group_version;
use reapply_model::value::{Value, json};

use super::{Error, Server};
use crate::codec::yaml::Allowance;
use crate::kinds::{Cluster, Subresource};
use crate::registry::{FieldValidation, Format, Proposal, Registry, Served, Target, WriteOptions};
use crate::rules::{Edit, Status};
use crate::store::Object;

const MANAGER: &str = "fake-apiserver-load";

impl Server {
    /// Creates or replaces the objects in YAML or JSON `manifests`, with their `status` and any `managedFields`.
    ///
    /// Definitions and namespaces go first, and missing namespaces are made. Objects get new uids, and owner references
    /// among them follow: by uid, or by kind and name to an owner that has none. The request log shows none of it.
    ///
    /// # Errors
    /// If kubectl would refuse or drop a part of the text, or the server refuses an object. Nothing is loaded then.
    pub fn load(&self, manifests: &str) -> Result<(), Error> {
        let mut objects = objects(manifests)?;
        objects.sort_by_key(|(_, object)| !matches!(object.text("kind"), "CustomResourceDefinition" | "Namespace"));
        self.handler.change(|registry| {
            let mut draft = registry.clone();
            let at = |line| move |status: Status| Error::Manifest { line, message: status.message.clone() };
            let (mut owners, mut loaded) = (Owners::default(), Vec::new());
            for (line, object) in objects {
                let written = object.text("metadata.uid").to_owned();
                let (target, object) = load(&mut draft, object).map_err(at(line))?;
                owners.add(written, &object.body);
                loaded.push((line, target));
            }
            for (line, target) in loaded {
                follow_owners(&mut draft, &target, &owners).map_err(at(line))?;
            }
            *registry = draft;
            Ok(())
        })
    }
}

/// Each object in `manifests`, with its line.
pub(super) fn objects(manifests: &str) -> Result<Vec<(usize, Value)>, Error> {
    let refusal = |problem: &Problem| Error::Manifest { line: problem.line, message: problem.cause.clone() };
    let documents = manifest::read(manifests, &mut Allowance::default()).map_err(|problem| refusal(&problem))?;
    if let Some(problem) = documents.iter().find_map(|document| document.reading.problem()) {
        return Err(refusal(problem));
    }
    Ok(documents.iter().flat_map(|document| &document.objects).map(|node| (node.line, node.to_value())).collect())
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
        registry.decode(&target.served, Format::Json, manifest.to_string().as_bytes(), FieldValidation::Strict)?.value;
    let (status, options) = (body["status"].clone(), WriteOptions::by(MANAGER));
    let written = match registry.get(&target) {
        Ok(live) => {
            body.copy_from(&live.body, "metadata.resourceVersion");
            registry.update(&target, Proposal::Replace(body.into()), &options)?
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
        registry.update(
            &target.clone().with_subresource(Subresource::Status),
            Proposal::Replace(body.into()),
            &options,
        )?;
    }
    Ok((target, written.object))
}

/// The new uids of the objects of one load.
#[derive(Default)]
struct Owners {
    by_written_uid: HashMap<String, Value>,
    /// Those written with no uid, by group, kind, namespace and name.
    by_name: HashMap<[String; 4], Value>,
}

impl Owners {
    fn add(&mut self, written_uid: String, object: &Value) {
        let uid = object["metadata"]["uid"].clone();
        match written_uid.is_empty() {
            true => {
                self.by_name.insert(key(object, object.text("metadata.namespace"), object.text("metadata.name")), uid)
            }
            false => self.by_written_uid.insert(written_uid, uid),
        };
    }

    /// An owner is in its dependent's `namespace`, or in none.
    fn uid(&self, reference: &Value, namespace: &str) -> Option<&Value> {
        let named = |namespace| self.by_name.get(&key(reference, namespace, reference.text("name")));
        self.by_written_uid.get(reference.text("uid")).or_else(|| named(namespace)).or_else(|| named(""))
    }
}

fn key(typed: &Value, namespace: &str, name: &str) -> [String; 4] {
    [group_version(typed.text("apiVersion")).0, typed.text("kind"), namespace, name].map(str::to_owned)
}

/// Points an object's owner references at the owners that were loaded with it.
fn follow_owners(registry: &mut Registry, target: &Target, owners: &Owners) -> Result<(), Status> {
    // Kinds such as reviews are answered and not stored.
    let Ok(live) = registry.get(target) else { return Ok(()) };
    let mut body = live.body.clone();
    body.each("metadata.ownerReferences[]", |reference| {
        if let Some(uid) = owners.uid(reference, live.body.text("metadata.namespace")) {
            reference["uid"] = uid.clone();
        }
    });
    if body != live.body {
        registry.update(target, Proposal::Replace(body.into()), &WriteOptions::by(MANAGER))?;
    }
    Ok(())
}
