//! One source of an Application: a chart, an overlay, or a folder of manifests.

use std::path::Path;

use reapply_model::Edit;
use reapply_model::merge::merge_patch;
use reapply_model::value::Value;

use super::{helm, kustomize};
use crate::gitops::application::Gap;
use crate::gitops::build::Part;
use crate::gitops::chart::{self, Package};
use crate::gitops::pulled::Wanted;
use crate::gitops::reader::Reader;
use crate::gitops::tree::{self, Tree};
use crate::gitops::{overlay, remote};
use crate::input::InputError;

/// The Application's other sources, and its destination's namespace.
pub(super) type Beside<'a> = (&'a [Value], &'a str);

pub(super) fn add(reader: &mut Reader, source: &Value, beside: Beside) -> Result<(), InputError> {
    let (url, revision) = (source.text("repoURL"), chart::scalar(&source["targetRevision"]));
    if source.has("chart") {
        let repository = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
        let archive = reader.pulled(Wanted { repository, name: source.text("chart").to_owned(), range: revision });
        return helm::add(reader, (archive.map(Package::Archive), None), source, beside);
    }
    if url.starts_with("oci://") {
        let archive = match source.has("helm") {
            true => reader.pulled(Wanted::at(url, &revision)),
            false => reader.gap(Gap::not_modelled(format_args!("The OCI source {url}"))),
        };
        return helm::add(reader, (archive.map(Package::Archive), None), source, beside);
    }
    reader.path(&Tree::of(reader.repository), Path::new(""), source.text("path"))?;
    let Some(tree) = tree(reader, source, source.text("path")) else {
        return helm::add(reader, (None, None), source, beside);
    };
    let (folder, mut source) = (reader.folder(&tree, source.text("path"))?, source.clone());
    for name in
        [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", reader.name.name.replace('/', "_"))]
    {
        if tree.is_file(&folder.join(&name)) {
            let file = reader.file(&tree, &folder.join(name))?;
            merge_patch::apply(&mut source, chart::map_of(reader, &file)?);
        }
    }
    of_folder(reader, &tree, &folder, &source, beside)
}

/// The files of a git source, if they are this repository's. The Application wants those at `path`.
pub(super) fn tree<'a>(reader: &mut Reader<'a>, source: &Value, path: &str) -> Option<Tree<'a>> {
    let (url, revision) = (source.text("repoURL"), chart::scalar(&source["targetRevision"]));
    match (reader.is_ours(url), remote::is_pinned(&revision)) {
        (false, _) => reader.foreign(url, path),
        (_, true) => reader.pinned(&revision),
        _ => Some(Tree::of(reader.repository)),
    }
}

pub(in crate::gitops) fn of_folder(
    reader: &mut Reader,

    tree: &Tree,
    folder: &Path,
    source: &Value,
    beside: Beside,
) -> Result<(), InputError> {
    if source.has("plugin") {
        overlay::watch(reader, tree, folder);
        let name = source.text("plugin.name");
        reader.gap::<()>(Gap::not_modelled(format!("The config management plugin {name}").trim_end()));
    } else if tree.is_file(&folder.join("Chart.yaml")) && !source.has("kustomize") && !source.has("directory") {
        let package = Package::read(reader, tree, folder)?;
        helm::add(reader, (Some(package), Some(folder)), source, beside)?;
    } else if let Some(mut kustomization) = overlay::read(reader, tree, folder)? {
        kustomize::customise(&mut kustomization, &source["kustomize"]);
        overlay::add(reader, tree, folder, kustomization)?;
    } else {
        directory(reader, tree, folder, &source["directory"])?;
    }
    Ok(())
}

fn directory(reader: &mut Reader, tree: &Tree, folder: &Path, options: &Value) -> Result<(), InputError> {
    let mut files = tree::Files::new();
    for path in tree.under(folder)? {
        let relative = path.strip_prefix(folder).unwrap_or(&path);
        let has =
            |key| options[key].as_str().filter(|it| !it.is_empty()).map(|it| tree::matches_with(it, relative, false));
        let is_deep = relative.components().count() > 1;
        if is_deep && !options.flag("recurse") || has("exclude") == Some(true) || has("include") == Some(false) {
            continue;
        }
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("jsonnet") => {
                overlay::watch(reader, tree, folder);
                reader.gap::<()>(Gap::not_modelled("Jsonnet"));
                break;
            }
            Some("yaml" | "yml" | "json") => {
                let file = reader.file(tree, &path)?;
                if !file.text().contains("+argocd:skip-file-rendering") && reader.holds_objects(&file) {
                    files.insert(path, file);
                }
            }
            _ => {}
        }
    }
    reader.recipe.parts.push(Part::Manifests(files));
    Ok(())
}
