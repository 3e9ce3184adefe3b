//! The files of a kustomize overlay, and the settings that a controller adds to its kustomization.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::application::Gap;
use super::build::{self, Part};
use super::reader::Reader;
use super::tree::{self, Files, Tree};
use crate::input::InputError;
use crate::tool::overlay::FILE_NAMES;

/// The keys that list files and folders of objects.
const RESOURCES: [&str; 3] = ["resources", "bases", "components"];
/// The keys that list files which may name more files.
const PLUGINS: [&str; 4] = ["transformers", "generators", "validators", "replacements"];

pub(super) fn file_in(tree: &Tree, folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| tree.is_file(file))
}

/// The kustomization in `folder`, if it has one.
pub(super) fn read(reader: &mut Reader, tree: &Tree, folder: &Path) -> Result<Option<Value>, InputError> {
    let Some(path) = file_in(tree, folder) else { return Ok(None) };
    let file = reader.file(tree, &path)?;
    let root = build::documents(&file, &reader.location(&file))?.into_iter().next();
    root.iter().try_for_each(|root| root.entries().map(drop))?;
    Ok(Some(root.map_or_else(|| json!({}), |root| root.to_value())))
}

/// Adds `kustomization`, to be built in `folder`, with every file that it needs.
pub(super) fn add(reader: &mut Reader, tree: &Tree, folder: &Path, mut kustomization: Value) -> Result<(), InputError> {
    let mut search = Search { reader, tree, files: Files::new(), seen: BTreeSet::from([folder.to_owned()]) };
    file_in(tree, folder).iter().try_for_each(|path| search.file(path))?;
    search.add(folder, &mut kustomization)?;
    search.reader.recipe.parts.push(Part::Overlay { files: search.files, folder: folder.to_owned(), kustomization });
    Ok(())
}

/// Makes inputs of all that lies at `path` or is built from there, for an application that cannot be followed.
pub(super) fn watch(reader: &mut Reader, tree: &Tree, path: &Path) {
    let paths = if tree.is_file(path) { vec![path.to_owned()] } else { tree.under(path).unwrap_or_default() };
    let earlier = (std::mem::take(&mut reader.gaps), std::mem::take(&mut reader.omissions), reader.has_escaped);
    let mut search = Search { reader, tree, files: Files::new(), seen: BTreeSet::new() };
    for path in paths.iter().filter(|path| !tree.escapes(path)) {
        // What cannot be read here is no fault of an application that is not built.
        let _ = search.file(path);
        let _ = path.parent().filter(|folder| file_in(tree, folder).as_ref() == Some(path)).map(|it| search.folder(it));
    }
    (reader.gaps, reader.omissions, reader.has_escaped) = earlier;
}

struct Search<'s, 'a> {
    reader: &'s mut Reader<'a>,
    tree: &'s Tree<'s>,
    files: Files,
    seen: BTreeSet<PathBuf>,
}

impl Search<'_, '_> {
    /// Finds the files of `kustomization`, and takes out of it what would have to be downloaded.
    fn add(&mut self, folder: &Path, kustomization: &mut Value) -> Result<(), InputError> {
        for key in RESOURCES {
            let Some(Value::Array(entries)) = kustomization.get_mut(key) else { continue };
            let is_absent = |it: &mut Value| is_remote(it.text("")) && !self.exists(folder, it.text(""));
            for remote in entries.extract_if(.., is_absent).collect::<Vec<_>>() {
                let why =
                    format!("Its kustomization takes {} from the network, and nothing is downloaded.", remote.text(""));
                self.reader.omissions.push(Gap::new(why, "Copy that resource into the repository."));
            }
        }
        for chart in kustomization.remove_at("helmCharts").unwrap_or_default().list("") {
            self.reader
                .omissions
                .push(Gap::not_modelled(format_args!("The chart {} under `helmCharts`", chart.text("name"))));
            texts(chart).into_iter().try_for_each(|text| self.mentioned(folder, text))?;
        }
        for (key, value) in kustomization.members() {
            let (is_resource, is_plugin) = (RESOURCES.contains(&key.as_str()), PLUGINS.contains(&key.as_str()));
            for text in texts(value) {
                if text.starts_with('/') && (is_resource || is_plugin || names_file(key) && Path::new(text).is_file()) {
                    return Err(self.reader.escape(text));
                } else if is_resource || is_plugin && self.exists(folder, text) {
                    let path = self.reader.path(self.tree, folder, text)?;
                    self.resource(folder, &path, is_plugin)?;
                } else {
                    self.mentioned(folder, text)?;
                }
            }
        }
        Ok(())
    }

    fn exists(&self, folder: &Path, text: &str) -> bool {
        tree::join(folder, text).is_some_and(|path| self.tree.is_file(&path) || self.tree.is_folder(&path))
    }

    fn resource(&mut self, folder: &Path, path: &Path, is_plugin: bool) -> Result<(), InputError> {
        if self.tree.is_folder(path) {
            return self.folder(path);
        }
        self.file(path)?;
        if is_plugin {
            let file = self.files[path].clone();
            for plugin in build::documents(&file, &self.reader.location(&file))?.iter().map(|it| it.to_value()) {
                if plugin["apiVersion"].as_str().is_some_and(|version| version != "builtin") {
                    self.reader
                        .gap::<()>(Gap::not_modelled(format_args!("The kustomize plugin {}", plugin.text("kind"))));
                }
                texts(&plugin).into_iter().try_for_each(|text| self.mentioned(folder, text))?;
            }
        }
        Ok(())
    }

    fn folder(&mut self, folder: &Path) -> Result<(), InputError> {
        if !self.seen.insert(folder.to_owned()) {
            return Ok(());
        }
        let missing =
            |reader: &Reader| reader.error(format_args!("the folder `{}` has no kustomization.yaml", folder.display()));
        let (path, written) = file_in(self.tree, folder)
            .zip(read(self.reader, self.tree, folder)?)
            .ok_or_else(|| missing(self.reader))?;
        self.file(&path)?;
        let mut kustomization = written.clone();
        self.add(folder, &mut kustomization)?;
        if kustomization != written {
            self.files
                .entry(path)
                .and_modify(|file| file.bytes = build::kustomization_text(kustomization).into_bytes().into());
        }
        Ok(())
    }

    /// Any text that names a file is taken for one, which spares a list of the keys that may. A generator's is `KEY=FILE`.
    fn mentioned(&mut self, folder: &Path, text: &str) -> Result<(), InputError> {
        let text = text.rsplit('=').next().unwrap_or(text);
        match tree::join(folder, text) {
            None if self.tree.repository.join(folder).join(text).is_file() => {
                self.reader.path(self.tree, folder, text).map(drop)
            }
            Some(path) if self.tree.is_file(&path) => self.file(&path),
            _ => Ok(()),
        }
    }

    fn file(&mut self, path: &Path) -> Result<(), InputError> {
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), self.reader.file(self.tree, path)?);
        }
        Ok(())
    }
}

/// Whether an absolute path under this key would be read from this machine.
fn names_file(key: &str) -> bool {
    key.starts_with("patches") || key.ends_with("Generator") || ["crds", "configurations", "openapi"].contains(&key)
}

fn is_remote(resource: &str) -> bool {
    let host = resource.split('/').next().unwrap_or_default();
    resource.contains("://") || host.contains('@') || resource.contains('/') && host.trim_matches('.').contains('.')
}

/// Every string of one line in `value`.
pub(super) fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) if !text.is_empty() && !text.contains('\n') => vec![text],
        other => other.children().flat_map(texts).collect(),
    }
}

/// Adds `items` to a kustomization's list.
pub(super) fn append(kustomization: &mut Value, key: &str, items: impl IntoIterator<Item = Value>) {
    let all: Vec<_> = kustomization.list(key).iter().cloned().chain(items).collect();
    if !all.is_empty() {
        kustomization[key] = all.into();
    }
}

/// Changes the kustomization's entry for the image, or adds one. A tag and a digest replace both.
pub(super) fn set_image(kustomization: &mut Value, image: &Value) {
    let Some(entry) = kustomization.list_mut("images").iter_mut().find(|it| it["name"] == image["name"]) else {
        return append(kustomization, "images", [image.clone()]);
    };
    if image.has("newName") {
        entry.copy_from(image, "newName");
    }
    if image.has("newTag") || image.has("digest") {
        entry.copy_from(image, "newTag").copy_from(image, "digest");
    }
}
