//! The built-in tools' renderer. It exists so that the catalogue runs with nothing installed.
//!
//! It gives the result of kustomize 5.8.1, or says that the overlay is unsupported. So every error is "unsupported",
//! but for the few in which kustomize is known to fail too.

mod images;
mod merge;
mod order;
mod patches;
mod subset;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use reapply_model::codec::yaml;
use reapply_model::value::Value;

use self::subset::only;
use super::{Outcome, Task, ToolError};
use crate::input::{InputError, Manifests, Node, ObjectId, Source};

pub(crate) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const LISTS: [&str; 6] = ["resources", "bases", "patchesStrategicMerge", "patches", "patchesJson6902", "images"];
const HEADER: [(&str, &str); 2] = [("apiVersion", "kustomize.config.k8s.io/v1beta1"), ("kind", "Kustomization")];
/// How many files one overlay may name, with its bases. Bases that each name the next twice would never end.
const MAX_FILES: usize = 1000;

/// Merges a strategic patch into an object, given the overlay's CRDs. Renderers differ in this alone.
pub(crate) type Merger<'a> = &'a dyn Fn(Value, &Value, &[Value]) -> Result<Value, String>;

/// `None` if the patch removes the value.
pub(crate) type Merged = Result<Option<Value>, String>;

#[derive(Debug, derive_more::From)]
enum Failure {
    /// kustomize refuses it too.
    Refused(InputError),
    #[from]
    Unsupported(InputError),
}

pub(crate) fn kustomization_in(folder: &Source) -> Option<Source> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(Source::exists)
}

/// Renders the task's overlay with kustomize's own way of merging.
pub(crate) fn render(task: &Task) -> Result<Outcome, ToolError> {
    render_with(task, &merge::merge)
}

pub(crate) fn render_with(task: &Task, merger: Merger) -> Result<Outcome, ToolError> {
    let overlay = task.overlay.ok_or_else(|| ToolError::Unsupported("this step has no overlay".to_owned()))?;
    match build(overlay, merger) {
        Ok(objects) => Ok(Outcome::rendered(objects.iter().map(yaml::to_string).join("---\n"))),
        Err(Failure::Refused(error)) => Ok(Outcome::failed(error)),
        Err(Failure::Unsupported(error)) => Err(ToolError::Unsupported(error.to_string())),
    }
}

fn build(overlay: &Source, merger: Merger) -> Result<Vec<Value>, Failure> {
    let mut objects = Build { merger, above: Vec::new(), files: 0 }.folder(overlay)?;
    objects.sort_by_cached_key(|object| order::key(&ObjectId::of(object)));
    Ok(objects)
}

struct Build<'a> {
    merger: Merger<'a>,
    /// The overlays that are being built, the outermost first.
    above: Vec<Source>,
    files: usize,
}

impl Build<'_> {
    fn folder(&mut self, folder: &Source) -> Result<Vec<Value>, Failure> {
        let refused = |cause: &str| Failure::Refused(folder.error(cause));
        let files: Vec<_> = FILE_NAMES.iter().map(|name| folder.join(name)).filter(Source::exists).collect();
        let [file] = files.as_slice() else { return Err(refused("it must hold one kustomization.yaml")) };
        let real = folder.canonical();
        if self.above.iter().any(|above| above.path().starts_with(real.path())) {
            return Err(refused("cycle detected: it holds an overlay that names it"));
        }
        self.above.push(real);
        let root = Node::document(&self.text(file)?, &file.location())?;
        only(&root, &[LISTS.as_slice(), &HEADER.map(|(key, _)| key)].concat())?;
        for (key, usual) in HEADER {
            if let Some(other) = root.get(key).filter(|node| node.to_value() != usual) {
                return Err(subset::lacks(other, format_args!("{key} but {usual}")).into());
            }
        }
        let list = |key| root.get(key).filter(|list| !list.is_null()).map_or(Ok(&[][..]), Node::items);
        if LISTS.iter().all(|key| list(key).is_ok_and(<[Node]>::is_empty)) {
            return Err(subset::lacks(&root, "empty kustomizations").into());
        }

        let mut objects = Vec::new();
        for entry in list("resources")?.iter().chain(list("bases")?) {
            let source = self.named(entry, folder)?;
            let more = if source.is_folder() { self.folder(&source)? } else { self.objects(&source)? };
            more.into_iter().try_for_each(|object| add(object, &mut objects, entry))?;
        }
        for key in ["patchesStrategicMerge", "patches", "patchesJson6902"] {
            list(key)?.iter().try_for_each(|entry| self.patch(key, entry, folder, &mut objects))?;
        }
        list("images")?.iter().try_for_each(|entry| images::apply(entry, &mut objects))?;
        self.above.pop();
        Ok(objects)
    }

    fn named(&self, entry: &Node, folder: &Source) -> Result<Source, Failure> {
        let path = subset::string(entry)?;
        if path.is_empty() || path.starts_with('/') || path.starts_with("github.com") || path.contains([':', '@']) {
            return Err(subset::lacks(entry, "remote or absolute paths").into());
        }
        let source = folder.join(path);
        if source.exists() { Ok(source) } else { Err(Failure::Refused(entry.error(format_args!("no file {source}")))) }
    }

    fn text(&mut self, file: &Source) -> Result<String, Failure> {
        self.files += 1;
        if self.files > MAX_FILES {
            return Err(file.error(format_args!("the built-in renderer reads {MAX_FILES} files at most")).into());
        }
        if self.above.last().is_some_and(|root| !file.canonical().path().starts_with(root.path())) {
            return Err(Failure::Refused(file.error("security; the file is not in or below its overlay")));
        }
        Ok(subset::text_of(file)?)
    }

    fn objects(&mut self, file: &Source) -> Result<Vec<Value>, Failure> {
        let roots = subset::documents(&self.text(file)?, &file.location())?;
        let object = |root: &Node| {
            if root.get("items").is_some() || !root.is_map() {
                return Err(subset::lacks(root, "lists of objects"));
            }
            let mut object = root.to_value();
            Manifests::inline(root).and_then(|_| subset::check_object(&mut object, root)).map(|()| object)
        };
        Ok(roots.iter().map(object).collect::<Result<_, _>>()?)
    }
}

fn add(object: Value, objects: &mut Vec<Value>, entry: &Node) -> Result<(), Failure> {
    let id = identity(&object);
    if objects.iter().any(|other| other["metadata"]["name"] == id.name && identity(other) == id) {
        let cause = format!("may not add resource with an already registered id: {id}");
        return Err(Failure::Refused(entry.error(cause)));
    }
    objects.push(object);
    Ok(())
}

/// To kustomize, no namespace is `default`.
fn identity(object: &Value) -> ObjectId {
    let id = ObjectId::of(object);
    ObjectId { namespace: id.namespace.clone().filter(|namespace| namespace != "default"), ..id }
}
