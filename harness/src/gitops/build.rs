//! From an application's files and settings to its objects, by the real kustomize and Helm.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use reapply_model::Edit;
use reapply_model::schema::Profile;
use reapply_model::value::{Value, json};
use tempfile::TempDir;

use super::application::Gap;
use super::chart::{self, Package};
use super::engine::Engine;
use super::flux::variables::Variables;
use super::tree::{File, Files};
use crate::check::source;
use crate::input::{InputError, Location, Manifest, Manifests, Node, ObjectId};
use crate::tool::flux::reading;
use crate::tool::helm::{Capabilities, Chart, Release, Rendered, Values};
use crate::tool::overlay::FILE_NAMES;

#[derive(Debug, Clone, Default)]
pub(super) struct Recipe {
    pub parts: Vec<Part>,
    /// Kustomizations with no resources, which the objects go through in turn.
    pub post_renderers: Vec<Value>,
    pub variables: Variables,
    /// The labels and annotations that every object gets.
    pub common: Value,
    /// For a HelmRelease.
    pub chart_name: String,
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Manifests(Files),
    /// `kustomization` takes the place of the one in `folder`.
    Overlay {
        files: Files,
        folder: PathBuf,
        kustomization: Value,
    },
    Chart(Templating),
}

#[derive(Debug, Clone)]
pub(super) struct Templating {
    pub package: Package,
    pub release: Release,
    /// The later beat the earlier.
    pub values: Vec<Value>,
    pub flags: Vec<String>,
    pub skips_crds: bool,
}

#[derive(Default)]
pub(super) struct Built {
    /// Each has a namespace, whether or not its kind has one.
    pub objects: Vec<Manifest>,
    /// Those that hold a stand-in for a variable.
    pub doubts: BTreeMap<ObjectId, Gap>,
    /// Its charts, with what they render.
    pub charts: Vec<(Chart, Rendered)>,
    /// The CRDs that they were told of.
    pub crds: Arc<[Manifest]>,
    /// Whether the objects are no longer just what the charts render.
    pub is_altered: bool,
    /// The names of the CRDs that lie in a chart's `crds/`.
    pub crds_folder: BTreeSet<String>,
}

/// What a recipe is built for.
pub(super) struct Site<'a> {
    pub repository: &'a Path,
    /// The declaration's place.
    pub at: Location,
    pub engine: &'a Engine,
    pub profile: &'static Profile,
    pub crds: &'a Arc<[Manifest]>,
}

impl Recipe {
    pub fn has_chart(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Chart(_)))
    }

    pub fn build(&self, site: &Site) -> Result<Built, InputError> {
        let (mut built, mut objects) = (Built { crds: site.crds.clone(), ..Built::default() }, Vec::new());
        for part in &self.parts {
            match part {
                Part::Manifests(files) => {
                    for file in files.values() {
                        let at = site.location(file);
                        let is_flux = matches!(site.engine, Engine::Flux(..));
                        if let Some((_, fault)) = is_flux.then(|| reading::fault(&file.bytes, &at)).flatten() {
                            return Err(fault);
                        }
                        objects.extend(manifests(file, &at)?.objects);
                    }
                }
                Part::Overlay { files, folder, kustomization } => {
                    objects.extend(site.overlay(files, folder, kustomization)?)
                }
                Part::Chart(templating) => {
                    let (chart, rendered) = site.chart(templating)?;
                    built.crds_folder.extend(rendered.crds_folder.iter().map(|id| id.name.clone()));
                    objects.extend(rendered.objects.iter().cloned());
                    built.charts.push((chart, rendered));
                }
            }
        }
        for kustomization in &self.post_renderers {
            // Helm shows a post-renderer neither hooks nor `crds/`.
            let is_hidden = |it: &Manifest| {
                it.value.annotation("helm.sh/hook").is_some()
                    || it.id.is_crd() && built.crds_folder.contains(&it.id.name)
            };
            let shown;
            (objects, shown) = objects.into_iter().partition(is_hidden);
            objects.extend(site.post_render(&shown, kustomization)?);
        }
        built.is_altered = !self.post_renderers.is_empty() || self.common.is_object();
        let mut seen = BTreeSet::new();
        for object in objects {
            if matches!(site.engine, Engine::Flux(..)) && !seen.insert(object.id.clone()) {
                return Err(object.node.error(format_args!("{} is here a second time, which Flux refuses", object.id)));
            }
            let (mut object, doubt) = self.variables.fill(object)?;
            object.move_to(object.id.namespace.clone().or_else(|| Some(site.engine.namespace().to_owned())));
            for map in ["labels", "annotations"].into_iter().filter(|map| self.common.has(map)) {
                chart::merge(&mut object.value["metadata"][map], self.common[map].clone());
            }
            built.doubts.extend(doubt.map(|gap| (object.id.clone(), gap)));
            built.objects.push(object);
        }
        Ok(built)
    }
}

impl Site<'_> {
    fn location(&self, file: &File) -> Location {
        Location::file(self.repository.join(&file.origin).display())
    }

    /// kustomize sees a copy of `files`, and nothing else of the repository.
    fn overlay(&self, files: &Files, folder: &Path, kustomization: &Value) -> Result<Vec<Manifest>, InputError> {
        let own = FILE_NAMES.iter().map(|name| folder.join(name)).find(|path| files.contains_key(path));
        let own = own.unwrap_or_else(|| folder.join(FILE_NAMES[0]));
        let written = files.get(&own).and_then(|file| documents(file, &self.at).ok()?.pop());
        let is_edited =
            written.is_none_or(|it| it.to_value() != *kustomization) || kustomization.list("resources").is_empty();
        let mut files = files.clone();
        if is_edited {
            files.insert(
                own.clone(),
                File { origin: own.clone(), bytes: kustomization_text(kustomization.clone()).into_bytes().into() },
            );
        }
        let copy = self.copy(&files)?;
        let top = fs::canonicalize(copy.path()).map_err(|error| self.at.error(error))?;
        let original = |at: &Location| match Path::new(&*at.file)
            .strip_prefix(&top)
            .ok()
            .and_then(|path| super::tree::join(Path::new(""), path.to_str()?))
        {
            Some(path) if path == own && is_edited => self.at.clone(),
            Some(path) if let Some(file) = files.get(&path) => Location { line: at.line, ..self.location(file) },
            _ => self.at.clone(),
        };
        let flags: &[&str] =
            if matches!(self.engine, Engine::ArgoCd(..)) { &[] } else { &["--load-restrictor=LoadRestrictionsNone"] };
        match source::overlay::build(&top.join(folder), flags) {
            Ok(built) => {
                Ok(built.objects.into_iter().map(|it| Manifest { node: it.node.moved(&original), ..it }).collect())
            }
            Err(error) => Err(original(&error.at).error(error.cause.replace(&format!("{}/", top.display()), ""))),
        }
    }

    fn post_render(&self, objects: &[Manifest], kustomization: &Value) -> Result<Vec<Manifest>, InputError> {
        let (path, bytes) = (PathBuf::from("rendered.yaml"), Manifests::of(objects.to_vec()).joined().into());
        let files = Files::from([(path.clone(), File { origin: path, bytes })]);
        let mut patched =
            self.overlay(&files, Path::new(""), kustomization.clone().set("resources", json!(["rendered.yaml"])))?;
        for object in &mut patched {
            let rendered: Vec<_> = objects.iter().filter(|it| it.id == object.id).map(|it| &it.node).collect();
            object.node = object.node.traced(&rendered, &self.at, &|_, _, _| Some(self.at.clone()));
        }
        Ok(patched)
    }

    fn chart(&self, templating: &Templating) -> Result<(Chart, Rendered), InputError> {
        let Templating { package, release, values, flags, skips_crds } = templating;
        let mut chart = match package {
            Package::Archive(path) => Chart::new(path, release.clone()),
            Package::Folder(path, files) => {
                Chart { copy: Some(Arc::new(self.copy(files)?)), ..Chart::new(path, release.clone()) }
            }
        };
        chart.flags.clone_from(flags);
        for values in values.iter().filter(|values| !values.is_null()) {
            let node = node(values, &[], &self.at)?;
            node.entries()?;
            chart.values.push(Values::of(&node));
        }
        let mut rendered = match self.engine {
            Engine::Helm(_) => {
                source::predict(&chart, self.profile, self.crds).map_err(|error| self.at.error(error))?
            }
            _ => chart.template(Capabilities::Given(self.profile, self.crds))?,
        };
        if *skips_crds {
            let folder = std::mem::take(&mut rendered.crds_folder);
            rendered.objects.retain(|object| !folder.contains(&object.id));
        }
        Ok((chart, rendered))
    }

    fn copy(&self, files: &Files) -> Result<TempDir, InputError> {
        let write = || -> io::Result<TempDir> {
            let top = tempfile::Builder::new().prefix("reapply-").tempdir()?;
            for (path, file) in files {
                let path = top.path().join(path);
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, &file.bytes)?;
            }
            Ok(top)
        };
        write().map_err(|error| self.at.error(format_args!("cannot copy its files to a temporary folder: {error}")))
    }
}

/// kustomize refuses a kustomization that says nothing, which a controller takes for one with no objects.
pub(super) fn kustomization_text(mut kustomization: Value) -> String {
    if kustomization.list("resources").is_empty() {
        kustomization.fill("sortOptions.order", "legacy");
    }
    kustomization.to_string()
}

pub(super) fn documents(file: &File, at: &Location) -> Result<Vec<Node>, InputError> {
    let mut documents = Node::documents(&crate::input::decode(&file.bytes, at)?, at)?;
    documents.retain(|document| !document.is_null());
    Ok(documents)
}

fn manifests(file: &File, at: &Location) -> Result<Manifests, InputError> {
    Manifests::parse(&file.origin.file_name().unwrap_or_default().to_string_lossy(), &file.bytes, at)
}

/// `None` if it holds nothing at all. What cannot be read counts as manifests, so that building it says why.
pub(super) fn holds_objects(file: &File, at: &Location) -> Option<bool> {
    let text = file.text();
    if text.contains("\nkind:") && text.contains("\nmetadata:") {
        return Some(true);
    }
    let Ok(documents) = documents(file, at) else { return Some(text.contains("apiVersion") || text.contains('\0')) };
    (!documents.is_empty()).then(|| {
        documents.iter().any(|it| it.get("kind").is_some() && it.get("apiVersion").or(it.get("metadata")).is_some())
    })
}

/// `value`, at the lines of `sources` where they have its like, and otherwise `at`.
fn node(value: &Value, sources: &[&Node], at: &Location) -> Result<Node, InputError> {
    Ok(Node::document(&value.to_string(), at)?.traced(sources, at, &|_, _, _| None))
}

/// `object` with another value, and its lines.
pub(super) fn revised(object: &Manifest, value: &Value) -> Result<Manifest, InputError> {
    let node = node(value, &[&object.node], &object.node.at)?;
    Manifests::inline(&node)?.objects.pop().ok_or_else(|| node.error("with its variables put in, this is no object"))
}
