//! Kubernetes objects as a user wrote them.

use reapply_model::Edit;
use reapply_model::schema::{Profile, group_version};
use reapply_model::value::Value;

use super::{InputError, Node};

/// What tells one object from another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{}{}{}/{name}", kind.to_lowercase(), if self.group().is_empty() { "" } else { "." }, self.group())]
pub(crate) struct ObjectId {
    pub api_version: String,
    pub kind: String,
    /// `None` if the object leaves it to the context, or has none.
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectId {
    pub fn new(api_version: &str, kind: &str, namespace: Option<&str>, name: &str) -> Self {
        let namespace = namespace.map(str::to_owned);
        Self { api_version: api_version.to_owned(), kind: kind.to_owned(), namespace, name: name.to_owned() }
    }

    pub fn of(object: &Value) -> Self {
        let namespace = object.given("metadata.namespace");
        Self::new(object.text("apiVersion"), object.text("kind"), namespace, object.text("metadata.name"))
    }

    /// Makes `object` say that it is this one.
    pub fn write_into(&self, object: &mut Value) {
        object.set("apiVersion", &*self.api_version).set("kind", &*self.kind).set("metadata.name", &*self.name);
        self.namespace.iter().for_each(|namespace| _ = object.set("metadata.namespace", namespace.as_str()));
    }

    /// In `namespace`, unless it names one.
    pub fn placed(&self, namespace: &str) -> Self {
        Self { namespace: Some(self.namespace.as_deref().unwrap_or(namespace).to_owned()), ..self.clone() }
    }

    pub fn group(&self) -> &str {
        group_version(&self.api_version).0
    }

    /// Whether only a CRD can serve its group.
    pub fn is_custom(&self) -> bool {
        self.group().contains('.')
            && Profile::latest().resources().iter().all(|resource| resource.group != self.group())
    }

    pub fn is_crd(&self) -> bool {
        self.kind == "CustomResourceDefinition" && self.group() == "apiextensions.k8s.io"
    }

    pub fn is_secret(&self) -> bool {
        self.kind == "Secret" && self.group().is_empty()
    }

    pub fn is_namespace(&self) -> bool {
        self.kind == "Namespace" && self.group().is_empty()
    }
}

/// One object, with the lines that it was read from. Clones share their content until one is edited.
#[derive(Debug, Clone)]
pub(crate) struct Manifest {
    pub id: ObjectId,
    pub value: Value,
    pub node: Node,
}

impl Manifest {
    /// `node` is a map. It must say which object it is.
    pub(super) fn read(node: Node) -> Result<Self, InputError> {
        let kind = required_text(&node, "kind")?;
        let api_version = node.get("apiVersion").and_then(|version| version.text().ok());
        if api_version.map_or(kind == "Kustomization", |version| version.starts_with("kustomize.config.k8s.io/")) {
            return Err(node.error("this is a kustomization, not a manifest; render it first"));
        }
        required_text(&node, "apiVersion")?;
        let metadata =
            node.get("metadata").ok_or_else(|| node.error(format_args!("this {kind} has no `metadata.name`")))?;
        if metadata.get("name").is_some() || metadata.get("generateName").is_none() {
            required_text(metadata, "name")?;
        }
        if metadata.get("namespace").is_some_and(|namespace| !namespace.is_null() && namespace.to_value() != "") {
            required_text(metadata, "namespace")?;
        }
        Ok(Self::new(node.to_value(), node))
    }

    /// An object that stands in the place of `node`.
    pub fn new(value: Value, node: Node) -> Self {
        Self { id: ObjectId::of(&value), value, node }
    }

    /// Gives it this namespace, or none.
    pub fn move_to(&mut self, namespace: Option<String>) {
        if self.value["metadata"].get("namespace") != namespace.as_deref().map(Value::from).as_ref() {
            set_namespace(&mut self.value, namespace.as_deref());
        }
        self.id.namespace = namespace;
    }

    /// Of a CRD, the group and the kind that it defines.
    pub fn defined(&self) -> Option<[&str; 2]> {
        self.id.is_crd().then(|| ["spec.group", "spec.names.kind"].map(|path| self.value.text(path)))
    }

    /// Whether it is the CRD of `object`'s kind.
    pub fn defines(&self, object: &ObjectId) -> bool {
        self.defined() == Some([object.group(), &object.kind])
    }
}

/// Gives `object` this namespace, or none.
pub(crate) fn set_namespace(object: &mut Value, namespace: Option<&str>) {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        match namespace {
            Some(namespace) => metadata.insert("namespace", namespace.into()),
            None => metadata.remove("namespace"),
        };
    }
}

fn required_text(map: &Node, key: &str) -> Result<String, InputError> {
    let node = map.get(key).ok_or_else(|| map.error(format_args!("the object has no `{key}`")))?;
    match node.to_value() {
        Value::String(text) if !text.is_empty() => Ok(text.into()),
        Value::Number(_) | Value::Bool(_) => Err(node.error(format_args!("`{key}` must be text; put it in quotes"))),
        _ => Err(node.error(format_args!("`{key}` must be text, and not empty"))),
    }
}
