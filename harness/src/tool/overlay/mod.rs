//! The built-in tools' renderer: `resources`, `patches` and `images`, as kustomize 5 treats them.

mod images;
mod merge;
mod patches;

use reapply_model::codec::yaml;
use serde_json::Value;

use super::{Outcome, Task, ToolError};
use crate::input::{InputError, Manifests, Node, ObjectId, Source};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const KEYS: [&str; 9] = [
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "images",
];
/// Kinds that come out first, in this order, because others need them.
const FIRST: [&str; 22] = [
    "Namespace",
    "ResourceQuota",
    "StorageClass",
    "CustomResourceDefinition",
    "ServiceAccount",
    "PodSecurityPolicy",
    "Role",
    "ClusterRole",
    "RoleBinding",
    "ClusterRoleBinding",
    "ConfigMap",
    "Secret",
    "Endpoints",
    "Service",
    "LimitRange",
    "PriorityClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Deployment",
    "StatefulSet",
    "CronJob",
    "PodDisruptionBudget",
];

/// Merges a strategic patch into an object, given the overlay's CRDs. Renderers differ in this alone.
pub(crate) type Merger<'a> = &'a dyn Fn(Value, &Value, &[Value]) -> Result<Value, String>;

enum Fault {
    /// kustomize would refuse it too.
    Refused(InputError),
    /// It lies outside the subset.
    Unsupported(InputError),
}

impl From<InputError> for Fault {
    fn from(error: InputError) -> Self {
        Self::Refused(error)
    }
}

pub(crate) fn kustomization_in(folder: &Source) -> Option<Source> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(Source::exists)
}

/// Renders the task's overlay with kustomize's own way of merging.
pub(crate) fn render(task: &Task) -> Result<Outcome, ToolError> {
    render_with(task, &|object, patch, _| {
        let ty = merge::known_type(&ObjectId::of(&object));
        merge::merge(object, patch, ty.as_ref())
    })
}

pub(crate) fn render_with(task: &Task, merger: Merger) -> Result<Outcome, ToolError> {
    let overlay = task.overlay.ok_or_else(|| ToolError::Unsupported("this step has no overlay".to_owned()))?;
    match build(overlay, merger, &[]) {
        Ok(mut objects) => {
            objects.sort_by_key(|object| FIRST.iter().position(|kind| object["kind"] == *kind).unwrap_or(FIRST.len()));
            Ok(Outcome::rendered(objects.iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n")))
        }
        Err(Fault::Refused(error)) => Ok(Outcome::failed(error)),
        Err(Fault::Unsupported(error)) => Err(ToolError::Unsupported(error.to_string())),
    }
}

/// `above` holds the overlays that led here.
fn build(folder: &Source, merger: Merger, above: &[Source]) -> Result<Vec<Value>, Fault> {
    let file = kustomization_in(folder).ok_or_else(|| folder.location().error("it holds no kustomization.yaml"))?;
    if above.contains(&folder.canonical()) {
        return Err(file.location().error("cycle detected: it is among its own resources").into());
    }
    let above = [above, &[folder.canonical()]].concat();
    let root = file.document()?;
    only(&root, &KEYS)?;
    let list = |key| root.get(key).filter(|list| !list.is_null()).map_or(Ok(&[][..]), Node::items);

    let mut objects: Vec<Value> = Vec::new();
    for entry in list("resources")?.iter().chain(list("bases")?) {
        if entry.text()?.contains("://") {
            return Err(Fault::Unsupported(entry.error("the built-in renderer fetches no remote resources")));
        }
        let source = folder.join(entry.text()?);
        let more = if source.is_folder() { build(&source, merger, &above)? } else { values(Manifests::read(&source)?) };
        for object in more {
            let id = ObjectId::of(&object);
            if objects.iter().any(|other| ObjectId::of(other) == id) {
                return Err(entry
                    .error(format_args!("may not add resource with an already registered id: {id}"))
                    .into());
            }
            objects.push(object);
        }
    }
    for key in ["patchesStrategicMerge", "patches", "patchesJson6902"] {
        list(key)?.iter().try_for_each(|entry| patches::apply(entry, folder, &mut objects, merger))?;
    }
    list("images")?.iter().try_for_each(|entry| images::apply(entry, &mut objects))?;
    Ok(objects)
}

fn values(manifests: Manifests) -> Vec<Value> {
    manifests.objects.into_iter().map(|manifest| manifest.value).collect()
}

/// A key that is not modelled must not be passed over.
fn only(map: &Node, keys: &[&str]) -> Result<(), Fault> {
    match map.entries()?.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
        Some((key, node)) => Err(Fault::Unsupported(node.error(format_args!("the built-in renderer has no `{key}`")))),
        None => Ok(()),
    }
}
