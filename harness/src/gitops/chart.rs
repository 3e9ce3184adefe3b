//! A chart in the repository, with the dependencies that a controller would fetch for it.

use std::path::{Path, PathBuf};

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::application::Gap;
use super::build;
use super::pulled::{PulledCharts, Wanted};
use super::reader::Reader;
use super::tree::{File, Files, Tree};
use crate::input::{InputError, Source};

/// How deep charts may hold each other through `file://`.
const DEEPEST: usize = 8;

#[derive(Debug, Clone)]
pub(super) enum Package {
    Archive(PathBuf),
    /// Where it lies, and its files by their path in it.
    Folder(PathBuf, Files),
}

impl Package {
    /// The folder or archive at `path`.
    pub fn read(reader: &mut Reader, tree: &Tree, path: &Path) -> Result<Self, InputError> {
        if tree.is_file(path) {
            return Ok(Self::Archive(tree.repository.join(reader.file(tree, path)?.origin)));
        }
        let files = with_dependencies(reader, tree, path, DEEPEST)?;
        let folder = files.get(Path::new("Chart.yaml")).and_then(|file| file.origin.parent()).unwrap_or(path);
        Ok(Self::Folder(tree.repository.join(folder), files))
    }
}

/// The first document of a YAML file in the repository, or null.
pub(super) fn value_of(reader: &Reader, file: &File) -> Result<Value, InputError> {
    Ok(build::documents(file, &reader.location(file))?.first().map(|root| root.to_value()).unwrap_or_default())
}

/// As [`value_of`], with an empty map for anything but a map.
pub(super) fn map_of(reader: &Reader, file: &File) -> Result<Value, InputError> {
    Ok(Some(value_of(reader, file)?).filter(Value::is_object).unwrap_or(json!({})))
}

fn with_dependencies(reader: &mut Reader, tree: &Tree, folder: &Path, depth: usize) -> Result<Files, InputError> {
    if !tree.is_file(&folder.join("Chart.yaml")) {
        return Err(reader.error(format_args!("its source has no chart at `{}`", folder.display())));
    }
    let depth = depth.checked_sub(1).ok_or_else(|| reader.error("its chart's `file://` dependencies form a cycle"))?;
    let within = |(path, file): (PathBuf, File)| (path.strip_prefix(folder).unwrap_or(&path).to_owned(), file);
    let mut files: Files = reader.files(tree, tree.under(folder)?)?.into_iter().map(within).collect();
    let listed = |names: [&str; 2]| -> Result<Vec<Value>, InputError> {
        let lists = names.iter().filter_map(|name| files.get(Path::new(name)));
        let lists = lists.map(|file| Ok(value_of(reader, file)?.list("dependencies").to_vec()));
        Ok(lists.collect::<Result<Vec<_>, InputError>>()?.concat())
    };
    let (dependencies, locked) =
        (listed(["Chart.yaml", "requirements.yaml"])?, listed(["Chart.lock", "requirements.lock"])?);
    for dependency in &dependencies {
        let (name, repository) = (dependency.text("name"), dependency.text("repository"));
        let place = Path::new("charts").join(name.replace(['/', '.'], "_"));
        let is_it = |path: &PathBuf| {
            let version =
                path.to_str().and_then(|path| path.strip_prefix(&format!("charts/{name}-"))?.strip_suffix(".tgz"));
            path.starts_with(&place) || version.and_then(super::range::version).is_some()
        };
        if repository.is_empty() || files.keys().any(is_it) {
            continue;
        }
        if let Some(relative) = repository.strip_prefix("file://") {
            let path = reader.path(tree, folder, relative)?;
            files.extend(
                with_dependencies(reader, tree, &path, depth)?.into_iter().map(|(path, file)| (place.join(path), file)),
            );
        } else if !repository.contains("://") {
            let why = format!("Its chart takes {name} from `{repository}`, which is no URL.");
            reader.gap::<()>(Gap::new(why, "Write the repository's URL into Chart.yaml."));
        } else {
            let version = &locked.iter().find(|it| it["name"] == name).unwrap_or(dependency)["version"];
            let wanted = Wanted { repository: repository.to_owned(), name: name.to_owned(), range: scalar(version) };
            // Git mostly ignores what `helm dependency build` fetches, so the base borrows it from the work tree.
            let fetched = reader.surroundings.repositories[1].join(folder).join("charts");
            if let Some(archive) = PulledCharts::read(Some(&fetched))?.find(&wanted).or_else(|| reader.pulled(wanted)) {
                let (source, name) =
                    (Source::Disk(archive.clone()), archive.file_name().unwrap_or_default().to_owned());
                files.insert(Path::new("charts").join(name), File { bytes: source.bytes()?.into(), origin: archive });
            }
        }
    }
    Ok(files)
}

/// Text, or a number that was meant as text.
pub(super) fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.into(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// As Helm merges files of values: maps key by key, and anything else whole. A null stays, to remove a default.
pub(super) fn merge(values: &mut Value, over: Value) {
    match (values, over) {
        (Value::Object(members), Value::Object(over)) => {
            over.into_iter().for_each(|(key, inner)| merge(members.place(&key), inner));
        }
        (values, over) => *values = over,
    }
}
