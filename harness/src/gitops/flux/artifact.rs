//! An ExternalArtifact that an ArtifactGenerator copies together from this repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use reapply_model::Edit;
use reapply_model::value::Value;

use super::source;
use crate::gitops::application::{Gap, Name};
use crate::gitops::overlay;
use crate::gitops::reader::Reader;
use crate::gitops::tree::{self, Tree};

pub(super) fn tree<'a>(reader: &mut Reader<'a>, artifact: &Name) -> Option<Tree<'a>> {
    let mut generators = reader
        .known
        .iter()
        .filter(|(name, _)| name.kind == "ArtifactGenerator" && name.namespace == artifact.namespace);
    let found = generators.find_map(|(name, (generator, _))| {
        let recipe = generator.value.list("spec.artifacts").iter().find(|it| it["name"] == artifact.name)?;
        Some((name, generator, recipe))
    });
    let Some((name, generator, recipe)) = found else {
        reader.missed.push(artifact.clone());
        return source::absent(reader, artifact);
    };
    reader.object(name, &[]);
    reader.inputs.facts.push(recipe["copy"].clone());
    let (mut whole, mut copies) = (Tree::of(reader.repository), BTreeMap::new());
    for copy in recipe.list("copy") {
        let (alias, from) = copy.text("from").split_once('/').unwrap_or((copy.text("from"), ""));
        let origin =
            generator.value.list("spec.sources").iter().find(|it| alias.strip_prefix('@') == Some(it.text("alias")));
        let origin = name.referred(origin.unwrap_or(&Value::Null));
        if origin.kind == "GitRepository" {
            let Some(repository) = source::git(reader, &origin, tree::fixed_part(from)) else { continue };
            whole = repository;
            copies.extend(copied(&whole, from, copy).unwrap_or_default());
        } else {
            reader.object(&origin, &["spec.url", "spec.ref"]);
            reader.gap::<()>(Gap::not_modelled(format_args!("An artifact made from {origin}")));
        }
        if !["", "Overwrite"].contains(&copy.text("strategy")) {
            reader.gap::<()>(Gap::not_modelled(format_args!("The copy strategy {}", copy.text("strategy"))));
        }
    }
    if !reader.gaps.is_empty() {
        copies.values().for_each(|origin| overlay::watch(reader, &whole, origin));
        return None;
    }
    Some(Tree { copies: Some(copies), ..whole })
}

/// As `cp` does it: a folder goes into the target, and a glob's matches go there without their fixed folders.
fn copied(repository: &Tree, from: &str, copy: &Value) -> Option<Vec<(PathBuf, PathBuf)>> {
    let (top, to) = (Path::new(""), copy.text("to").strip_prefix("@artifact")?);
    let (start, target) = (tree::join(top, tree::fixed_part(from))?, tree::join(top, to)?);
    if repository.is_file(&start) {
        let place = if to.ends_with('/') { target.join(start.file_name()?) } else { target };
        return Some(vec![(place, start)]);
    }
    let is_glob = tree::fixed_part(from) != from;
    let base = if is_glob { &start } else { start.parent().unwrap_or(top) };
    let is_excluded = |file: &Path| {
        let mut patterns = copy.texts("exclude");
        patterns.any(|pattern| tree::matches(&format!("**/{pattern}"), file))
    };
    let mut files = repository.under(&start).ok()?;
    files.retain(|file| (!is_glob || tree::matches(from, file)) && !is_excluded(file));
    files.into_iter().map(|file| Some((target.join(file.strip_prefix(base).ok()?), file))).collect()
}
