//! One thing that a controller keeps in sync: a Kustomization, a HelmRelease, an Application, or the root.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use reapply_model::value::Value;

use super::build::{Built, Recipe};
use super::engine::Engine;
use super::pulled::Wanted;
use super::tree::File;
use crate::input::{InputError, Manifest, ObjectId};

/// What one object refers to another by. The root's is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Name {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Name {
    pub fn of(id: &ObjectId) -> Self {
        Self { kind: id.kind.clone(), namespace: id.namespace.clone().unwrap_or_default(), name: id.name.clone() }
    }

    /// What `reference` names, which takes from this name whatever it leaves out.
    pub fn referred(&self, reference: &Value) -> Self {
        let part = |key: &str, own: &str| reference[key].as_str().filter(|it| !it.is_empty()).unwrap_or(own).to_owned();
        Self { kind: part("kind", &self.kind), namespace: part("namespace", &self.namespace), name: part("name", "") }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind.is_empty() {
            f.write_str("the root")
        } else {
            write!(f, "{} {}/{}", self.kind, self.namespace, self.name)
        }
    }
}

/// The kinds that deploy others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Declares {
    Kustomization,
    HelmRelease,
    Application,
    /// It makes applications from a template, which is not modelled.
    Generator,
}

impl Declares {
    pub fn of(id: &ObjectId) -> Option<Self> {
        match (id.group(), id.kind.as_str()) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::Kustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") | ("fluxcd.controlplane.io", "ResourceSet") => Some(Self::Generator),
            _ => None,
        }
    }
}

/// Whether it is one of Flux's or Argo CD's own objects, which need no CRD.
pub(super) fn is_own(id: &ObjectId) -> bool {
    id.group().ends_with(".fluxcd.io")
        || id.group() == "fluxcd.controlplane.io"
        || id.group() == "argoproj.io" && ["Application", "ApplicationSet", "AppProject"].contains(&id.kind.as_str())
}

/// Why something cannot be followed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Gap {
    pub why: String,
    pub remedy: String,
}

impl Gap {
    pub(super) fn new(why: impl fmt::Display, remedy: impl fmt::Display) -> Self {
        Self { why: why.to_string(), remedy: remedy.to_string() }
    }

    pub(super) fn not_modelled(what: impl fmt::Display) -> Self {
        Self::new(
            format_args!("{what} is not modelled, so what it deploys is not known."),
            "Render both sides yourself and give them to `reapply check OLD NEW`, or waive this finding.",
        )
    }
}

/// All that an application's objects depend on. While it stays the same, so do they.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Inputs {
    /// Its own spec, and what it takes from other objects.
    pub facts: Vec<Value>,
    pub files: Vec<File>,
    /// The charts from elsewhere, each with its archive if that is at hand.
    pub charts: Vec<(Wanted, Option<PathBuf>)>,
}

#[derive(Clone)]
pub(super) struct Application {
    pub name: Name,
    /// `None` for a root that no object describes.
    pub declaration: Option<Manifest>,
    /// The application that deploys the declaration.
    pub parent: Option<Name>,
    pub depends_on: Vec<Name>,
    /// Empty for the root's own cluster.
    pub cluster: String,
    pub engine: Engine,
    pub inputs: Inputs,
    /// The applications that deploy the objects which it refers to.
    pub suppliers: Vec<Name>,
    /// With any, there is no recipe.
    pub gaps: Vec<Gap>,
    /// The parts that the recipe leaves out.
    pub omissions: Vec<Gap>,
    pub recipe: Result<Recipe, InputError>,
    /// Whether its recipe fails because a path leaves the repository.
    pub has_escaped: bool,
    /// Made when it is first needed, and shared by both sides if their inputs are the same.
    pub built: Arc<OnceLock<Result<Built, InputError>>>,
}

impl Application {
    /// Its objects, if they have been built.
    pub fn objects(&self) -> &[Manifest] {
        self.built().map_or(&[], |built| &built.objects)
    }

    pub fn built(&self) -> Option<&Built> {
        self.built.get()?.as_ref().ok()
    }

    /// Why it does not build.
    pub fn fault(&self) -> Option<&InputError> {
        self.recipe.as_ref().err().or_else(|| self.built.get()?.as_ref().err())
    }

    /// Why it cannot be followed. If it does not build without the parts that were left out, those are why.
    pub fn all_gaps(&self) -> &[Gap] {
        if self.gaps.is_empty() && self.fault().is_some() { &self.omissions } else { &self.gaps }
    }

    pub fn is_followed(&self) -> bool {
        self.gaps.is_empty() && self.fault().is_none()
    }

    /// Whether any of its files or settings holds one of `words`. If none does, neither do its objects.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let facts = self.inputs.facts.iter().map(|it| it.to_string().into());
        self.inputs.files.iter().map(File::text).chain(facts).any(|text| words.iter().any(|word| text.contains(word)))
    }

    /// Whether it has a chart whose files we have not read.
    pub fn has_archive(&self) -> bool {
        !self.inputs.charts.is_empty()
            || self.inputs.files.iter().any(|file| file.origin.extension().is_some_and(|it| it == "tgz"))
    }
}
