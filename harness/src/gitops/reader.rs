//! Reading what one declaration points at, and noting all that was read.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use reapply_model::Edit;
use reapply_model::value::Value;

use super::Surroundings;
use super::application::{Gap, Inputs, Name};
use super::build::{self, Recipe};
use super::pulled::Wanted;
use super::tree::{self, File, Files, Tree};
use crate::input::{InputError, Location, Manifest};

/// The objects that others may refer to, each with the application that deploys it.
pub(super) type Known = BTreeMap<Name, (Manifest, Name)>;

pub(super) struct Reader<'a> {
    pub surroundings: &'a Surroundings<'a>,
    pub repository: &'a Path,
    pub known: &'a Known,
    /// The declaration's name and place.
    pub name: Name,
    pub at: Location,
    pub recipe: Recipe,
    pub inputs: Inputs,
    pub suppliers: Vec<Name>,
    pub gaps: Vec<Gap>,
    /// The parts that are left out, though the rest can be followed.
    pub omissions: Vec<Gap>,
    /// What it refers to and is not known, or not yet.
    pub missed: Vec<Name>,
    /// Whether a path has left the repository.
    pub has_escaped: bool,
}

/// One value of a ConfigMap or a Secret.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Datum {
    Plain(String),
    /// By SOPS.
    Encrypted(String),
}

impl<'a> Reader<'a> {
    pub fn new(surroundings: &'a Surroundings, repository: &'a Path, known: &'a Known, at: Location) -> Self {
        let (name, recipe, inputs, suppliers, gaps, omissions, missed, has_escaped) = Default::default();
        Self {
            surroundings,
            repository,
            known,
            name,
            at,
            recipe,
            inputs,
            suppliers,
            gaps,
            omissions,
            missed,
            has_escaped,
        }
    }

    /// Notes why the application cannot be followed. Reading goes on, so that it is known whether a change reaches it.
    pub fn gap<T>(&mut self, gap: Gap) -> Option<T> {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
        None
    }

    pub fn error(&self, cause: impl Display) -> InputError {
        self.at.error(format_args!("{}: {cause}", self.name))
    }

    /// Another object of the repository. The parts at `paths` become inputs.
    pub fn object(&mut self, name: &Name, paths: &[&str]) -> Option<&'a Manifest> {
        let Some((object, supplier)) = self.known.get(name) else {
            self.missed.push(name.clone());
            return None;
        };
        self.inputs.facts.extend(paths.iter().map(|path| object.value.at(path).clone()));
        self.suppliers.push(supplier.clone());
        Some(object)
    }

    /// The data of the ConfigMap or Secret that `reference` names.
    pub fn data(&mut self, reference: &Value) -> Option<BTreeMap<String, Datum>> {
        let object = self.object(&self.name.referred(reference), &["data", "stringData"])?;
        let mut data = BTreeMap::new();
        for map in ["data", "stringData"] {
            for (key, value) in object.value[map].members() {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                let datum = match BASE64_STANDARD.decode(text.replace('\n', "")) {
                    _ if text.starts_with("ENC[") => Datum::Encrypted(text),
                    Ok(bytes) if object.id.is_secret() && map == "data" => {
                        Datum::Plain(String::from_utf8_lossy(&bytes).into())
                    }
                    _ => Datum::Plain(text),
                };
                data.insert(key.to_string(), datum);
            }
        }
        Some(data)
    }

    /// `relative` from `folder`, if that is in the repository.
    pub fn path(&mut self, tree: &Tree, folder: &Path, relative: &str) -> Result<PathBuf, InputError> {
        tree::join(folder, relative).filter(|path| !tree.escapes(path)).ok_or_else(|| self.escape(relative))
    }

    pub fn escape(&mut self, path: impl Display) -> InputError {
        self.has_escaped = true;
        self.error(format_args!("the path `{path}` leaves the repository"))
    }

    /// A source's folder. Its leading `/` is the repository's top.
    pub fn folder(&mut self, tree: &Tree, path: &str) -> Result<PathBuf, InputError> {
        let folder = self.path(tree, Path::new(""), path)?;
        self.inputs.facts.push(tree.is_folder(&folder).into());
        if tree.is_folder(&folder) {
            Ok(folder)
        } else {
            Err(self.error(format_args!("its source has no folder `{path}`")))
        }
    }

    pub fn file(&mut self, tree: &Tree, path: &Path) -> Result<File, InputError> {
        if tree.escapes(path) {
            return Err(self.escape(path.display()));
        }
        if !tree.is_file(path) {
            return Err(self.error(format_args!("its source has no file `{}`", path.display())));
        }
        let file = tree.read(path)?;
        self.inputs.files.push(file.clone());
        Ok(file)
    }

    pub fn files(&mut self, tree: &Tree, paths: impl IntoIterator<Item = PathBuf>) -> Result<Files, InputError> {
        paths.into_iter().map(|path| Ok((path.clone(), self.file(tree, &path)?))).collect()
    }

    /// Where findings say that `file` is.
    pub fn location(&self, file: &File) -> Location {
        Location::file(self.repository.join(&file.origin).display())
    }

    /// A file that holds something else is passed over with a remark.
    pub fn holds_objects(&mut self, file: &File) -> bool {
        let holds = build::holds_objects(file, &self.location(file));
        if holds == Some(false) {
            self.recipe
                .remarks
                .push(format!("{} holds no Kubernetes object, and is passed over", file.origin.display()));
        }
        holds == Some(true)
    }

    /// The archive of a chart from elsewhere.
    pub fn pulled(&mut self, wanted: Wanted) -> Option<PathBuf> {
        let pulled = self.surroundings.pulled;
        let archive = pulled.find(&wanted);
        self.inputs.charts.push((wanted.clone(), archive.clone()));
        let why = format!("The chart {wanted} is not at hand, and nothing is downloaded.");
        archive.or_else(|| self.gap(Gap::new(why, pulled.remedy(&wanted))))
    }
}
