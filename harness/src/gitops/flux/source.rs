//! From a `sourceRef` to files.

use std::path::Path;

use reapply_model::Edit;
use reapply_model::value::Value;

use super::artifact;
use crate::gitops::application::{Gap, Name};
use crate::gitops::reader::Reader;
use crate::gitops::remote;
use crate::gitops::tree::Tree;

/// What `flux bootstrap` calls its source, and its namespace.
pub(in crate::gitops) const BOOTSTRAP: &str = "flux-system";
/// The YAML files that source-controller leaves out, unless it is told otherwise.
const IGNORED: &str = ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml \
    codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml";

/// The files of `source`, if they are this repository's. The application wants those at `path`.
pub(in crate::gitops) fn tree<'a>(reader: &mut Reader<'a>, source: &Name, path: &str) -> Option<Tree<'a>> {
    match source.kind.as_str() {
        "GitRepository" => git(reader, source, path),
        "ExternalArtifact" => artifact::tree(reader, source),
        _ => {
            reader.object(source, &["spec.url", "spec.ref", "spec.endpoint", "spec.bucketName", "spec.prefix"]);
            // The Flux Operator may deliver this very repository in an image or a bucket.
            if source.name == BOOTSTRAP {
                return Some(filtered(reader, None));
            }
            reader.suspect(path);
            reader.gap(Gap::not_modelled(format_args!("Its source, {source},")))
        }
    }
}

pub(super) fn git<'a>(reader: &mut Reader<'a>, source: &Name, path: &str) -> Option<Tree<'a>> {
    let is_bootstrap = source.name == BOOTSTRAP;
    if is_bootstrap && !reader.known.contains_key(source) {
        return Some(filtered(reader, None));
    }
    let Some(object) = reader.object(source, &["spec.url", "spec.ref", "spec.include"]) else {
        return absent(reader, source);
    };
    let (spec, url) = (&object.value["spec"], object.value.text("spec.url"));
    let mut bootstrapped = reader.known.iter().filter(|(name, _)| name.kind == source.kind && name.name == BOOTSTRAP);
    if !is_bootstrap
        && !reader.is_ours(url)
        && !bootstrapped.any(|(_, (it, _))| remote::is_same(url, it.value.text("spec.url")))
    {
        return reader.foreign(url, path);
    }
    let named = Some(spec.text("ref.name")).filter(|name| remote::is_pinned(name));
    let pin = ["ref.commit", "ref.semver", "ref.tag"].iter().find_map(|key| spec.at(key).as_str()).or(named);
    if let Some(revision) = pin.filter(|_| !is_bootstrap) {
        return reader.pinned(revision);
    }
    let is_included = |include: &Value| {
        let place = include["toPath"].as_str().unwrap_or(include.text("repository.name"));
        Path::new(path.trim_start_matches("./")).starts_with(place.trim_start_matches("./"))
    };
    if spec.list("include").iter().any(is_included) {
        return reader.gap(Gap::not_modelled(format_args!("What {source} includes from another repository")));
    }
    Some(filtered(reader, spec["ignore"].as_str()))
}

pub(super) fn absent<T>(reader: &mut Reader, name: &Name) -> Option<T> {
    reader.gap(Gap::new(
        format_args!("It needs {name}, which nothing in this root deploys."),
        "Correct the reference, or add that object to the repository.",
    ))
}

/// The repository, less what `.sourceignore` and the source's own `ignore` leave out.
pub(in crate::gitops) fn filtered<'a>(reader: &Reader<'a>, ignore: Option<&str>) -> Tree<'a> {
    let tree = Tree::of(reader.repository);
    let file = Path::new(".sourceignore");
    let file = (tree.is_file(file) && !tree.escapes(file)).then(|| tree.read(file).ok()).flatten();
    let text = file.as_ref().map(|file| file.text()).unwrap_or_default();
    let usual = IGNORED.split(' ').filter(|_| ignore.is_none());
    let lines = usual.chain(text.lines()).chain(ignore.unwrap_or_default().lines()).map(str::trim);
    Tree {
        ignored: lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect(),
        ..tree
    }
}
