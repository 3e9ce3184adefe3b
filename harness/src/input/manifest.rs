//! Kubernetes objects as a user wrote them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use reapply_model::codec::yaml;
use reapply_model::schema::group_version;
use serde_json::Value;

use super::{InputError, Location, Node, Source, decode};

/// What tells one object from another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId {
    pub api_version: String,
    pub kind: String,
    /// `None` if the object leaves it to the context, or has none.
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectId {
    pub fn of(object: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Self {
            api_version: text(&object["apiVersion"]),
            kind: text(&object["kind"]),
            namespace: Some(text(&object["metadata"]["namespace"])).filter(|namespace| !namespace.is_empty()),
            name: text(&object["metadata"]["name"]),
        }
    }

    pub fn group(&self) -> &str {
        group_version(&self.api_version).0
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

/// As kubectl prints it: `deployment.apps/web`.
impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.group().is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}/{}", self.kind.to_lowercase(), self.group(), self.name)
    }
}

/// One object, with the lines that it was read from.
#[derive(Debug, Clone)]
pub(crate) struct Manifest {
    pub id: ObjectId,
    pub value: Value,
    pub node: Node,
}

impl Manifest {
    /// Whether it is the CRD of `object`'s kind.
    pub fn defines(&self, object: &ObjectId) -> bool {
        let spec = &self.value["spec"];
        self.id.is_crd() && spec["group"] == object.group() && spec["names"]["kind"] == object.kind.as_str()
    }
}

/// A file as external tools get it.
#[derive(Debug, Clone)]
pub(crate) struct ManifestFile {
    pub name: String,
    pub text: String,
}

/// Objects in the order written, and the files that hold them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Manifests {
    pub objects: Vec<Manifest>,
    pub files: Vec<ManifestFile>,
}

impl Manifests {
    /// Objects with no files. One is written for a tool that asks.
    pub fn of(objects: Vec<Manifest>) -> Self {
        Self { objects, files: Vec::new() }
    }

    /// A file, or every YAML and JSON file in and below a folder.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let mut files = vec![source.clone()];
        if source.is_folder() {
            files = source.files()?;
            files.retain(Source::is_yaml);
        }
        let mut manifests = Self::default();
        for file in files {
            let name = if file.is_yaml() { file.file_name() } else { Cow::Owned(format!("{}.yaml", file.file_name())) };
            manifests.extend(Self::parse(&name, &file.bytes()?, &file.location())?);
        }
        Ok(manifests)
    }

    /// The contents of one file. Tools will see it as `name`.
    pub fn parse(name: &str, bytes: &[u8], file: &Location) -> Result<Self, InputError> {
        let text = decode(bytes, file)?;
        let mut objects = Vec::new();
        for document in Node::documents(&text, file)? {
            flatten(document, &mut objects)?;
        }
        // A UTF-8 file keeps every byte, its byte order mark too.
        let text = str::from_utf8(bytes).ok().filter(|raw| raw.starts_with('\u{feff}')).map_or(text, str::to_owned);
        Ok(Self { objects, files: vec![ManifestFile { name: name.to_owned(), text }] })
    }

    /// An object written in place.
    pub fn inline(node: &Node) -> Result<Self, InputError> {
        let mut objects = Vec::new();
        flatten(node.clone(), &mut objects)?;
        let file = ManifestFile { name: "manifest.yaml".to_owned(), text: yaml::to_string(&node.to_value()) };
        Ok(Self { objects, files: vec![file] })
    }

    pub fn extend(&mut self, other: Self) {
        self.objects.extend(other.objects);
        self.files.extend(other.files);
    }

    /// A name for each file in one flat folder: its own, unless that would clash or change their order.
    pub fn flat_files(&self) -> impl Iterator<Item = (String, Cow<'_, str>)> {
        let distinct: BTreeSet<_> = self.files.iter().map(|file| file.name.to_lowercase()).collect();
        let keep = distinct.len() == self.files.len() && self.files.is_sorted_by_key(|file| &file.name);
        let width = self.files.len().to_string().len();
        let written = self.files.iter().enumerate().map(move |(index, file)| {
            let name = if keep { file.name.clone() } else { format!("{:0width$}-{}", index + 1, file.name) };
            (name, Cow::Borrowed(file.text.as_str()))
        });
        let has_none = self.files.is_empty() && !self.objects.is_empty();
        written.chain(has_none.then(|| ("manifests.yaml".to_owned(), self.joined())))
    }

    /// All the files as one YAML stream.
    pub fn joined(&self) -> Cow<'_, str> {
        if let [only] = self.files.as_slice() {
            return Cow::Borrowed(&only.text);
        }
        if self.files.is_empty() {
            return self.objects.iter().map(|object| format!("---\n{}", yaml::to_string(&object.value))).collect();
        }
        let mut stream = String::new();
        for file in &self.files {
            stream.push_str("---\n");
            stream.push_str(file.text.trim_start_matches('\u{feff}'));
            if !stream.ends_with('\n') {
                stream.push('\n');
            }
        }
        Cow::Owned(stream)
    }
}

fn flatten(node: Node, objects: &mut Vec<Manifest>) -> Result<(), InputError> {
    if let Ok(items) = node.items() {
        return items.iter().try_for_each(|item| flatten(item.clone(), objects));
    }
    if !node.is_map() {
        return Err(node.error("expected a Kubernetes object, with apiVersion, kind and metadata"));
    }
    let kind = required_text(&node, "kind")?;
    if let Some(items) = node.get("items").filter(|_| kind.ends_with("List")) {
        return if items.is_null() { Ok(()) } else { flatten(items.clone(), objects) };
    }
    required_text(&node, "apiVersion")?;
    if kind == "Kustomization" {
        return Err(node.error("this is a kustomization, not a manifest; render it first"));
    }
    let metadata =
        node.get("metadata").ok_or_else(|| node.error(format_args!("this {kind} has no `metadata.name`")))?;
    if metadata.get("name").is_some() || metadata.get("generateName").is_none() {
        required_text(metadata, "name")?;
    }
    let value = node.to_value();
    objects.push(Manifest { id: ObjectId::of(&value), value, node });
    Ok(())
}

fn required_text(map: &Node, key: &str) -> Result<String, InputError> {
    let node = map.get(key).ok_or_else(|| map.error(format_args!("the object has no `{key}`")))?;
    match node.to_value() {
        Value::String(text) if !text.is_empty() => Ok(text),
        Value::Number(_) | Value::Bool(_) => Err(node.error(format_args!("`{key}` must be text; put it in quotes"))),
        _ => Err(node.error(format_args!("`{key}` must be text, and not empty"))),
    }
}
