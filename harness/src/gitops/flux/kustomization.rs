//! A Kustomization: a folder, built by kustomize with the object's own settings, and then filled with variables.

use std::path::{Path, PathBuf};

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::source;
use super::variables::Variables;
use crate::gitops::application::Name;
use crate::gitops::build::Part;
use crate::gitops::engine::Engine;
use crate::gitops::overlay;
use crate::gitops::reader::Reader;
use crate::gitops::tree::{self, Tree};
use crate::input::InputError;
use crate::tool::flux::Kustomization;

/// `namespace` is that of objects which name none, if it has no target.
pub(in crate::gitops) fn engine(name: &Name, spec: &Value, namespace: &str) -> Engine {
    let cascades = match spec.text("deletionPolicy") {
        "Orphan" => false,
        "Delete" | "WaitForTermination" => true,
        _ => spec.flag("prune"),
    };
    let kustomization = Kustomization {
        owner: [name.name.clone(), name.namespace.clone()],
        namespace: spec["targetNamespace"].as_str().unwrap_or(namespace).to_owned(),
        manager: None,
        force: spec.flag("force"),
        prune: spec.flag("prune"),
        inherited: Default::default(),
    };
    Engine::Flux(kustomization, cascades && !spec.flag("suspend"))
}

pub(in crate::gitops) fn recipe(reader: &mut Reader, spec: &Value) -> Result<(), InputError> {
    let (variables, path) = (Variables::read(reader, &spec["postBuild"])?, spec.text("path"));
    reader.path(&Tree::of(reader.repository), Path::new(""), path)?;
    let Some(tree) = source::tree(reader, &reader.name.referred(&spec["sourceRef"]), path) else {
        return Ok(());
    };
    let folder = reader.folder(&tree, path)?;
    (reader.recipe.variables, reader.recipe.common) = (variables, spec["commonMetadata"].clone());
    of_folder(reader, &tree, &folder, spec)
}

/// A folder with no kustomization stands for all its manifests, and for the overlays among its subfolders.
pub(in crate::gitops) fn of_folder(
    reader: &mut Reader,
    tree: &Tree,
    folder: &Path,
    spec: &Value,
) -> Result<(), InputError> {
    let (mut kustomization, loose) = match overlay::read(reader, tree, folder)? {
        Some(kustomization) => (kustomization, None),
        None => {
            let entries = entries(reader, tree, folder)?;
            let relative =
                entries.iter().filter_map(|path| Some(format!("./{}", path.strip_prefix(folder).ok()?.to_str()?)));
            (json!({"resources": relative.collect::<Vec<_>>()}), Some(entries))
        }
    };
    let as_written = kustomization.clone();
    for (ours, theirs) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
    {
        if spec.has(ours) {
            kustomization[theirs] = spec[ours].clone();
        }
    }
    let is_there = |it: &&Value| tree::join(folder, it.text("")).is_none_or(|path| tree.is_folder(&path));
    let components = spec.list("components").iter().filter(|it| !spec.flag("ignoreMissingComponents") || is_there(it));
    overlay::append(&mut kustomization, "components", components.cloned());
    customise(&mut kustomization, spec);
    let is_plain =
        |entries: &Vec<PathBuf>| entries.iter().all(|path| tree.is_file(path)) && kustomization == as_written;
    let Some(entries) = loose.filter(is_plain) else { return overlay::add(reader, tree, folder, kustomization) };
    reader.files(tree, entries).map(|files| reader.recipe.parts.push(Part::Manifests(files)))
}

/// Adds the patches and images of a Kustomization, or of a HelmRelease's post-renderer.
pub(super) fn customise(kustomization: &mut Value, spec: &Value) {
    let as_text = |it: &Value| json!({"patch": it["patch"].to_string(), "target": it["target"]});
    overlay::append(kustomization, "patches", spec.list("patches").iter().cloned());
    let merges = spec.list("patchesStrategicMerge").iter().map(|it| it.to_string().into());
    overlay::append(kustomization, "patchesStrategicMerge", merges);
    overlay::append(kustomization, "patchesJson6902", spec.list("patchesJson6902").iter().map(as_text));
    spec.list("images").iter().for_each(|image| overlay::set_image(kustomization, image));
}

fn entries(reader: &mut Reader, tree: &Tree, folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let mut entries = Vec::new();
    for path in tree.under(folder)?.into_iter().filter(|path| !tree.ignores(path)) {
        let above = path.ancestors().skip(1).take_while(|above| *above != folder);
        if let Some(outermost) = above.filter(|above| overlay::file_in(tree, above).is_some()).last() {
            entries.push(outermost.to_owned());
        } else if path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml") {
            let file = reader.file(tree, &path)?;
            entries.extend(reader.holds_objects(&file).then_some(path));
        }
    }
    entries.dedup();
    Ok(entries)
}
