//! Files and folders, on disk or in the embedded catalogue.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::folder::{self, Search};
use super::{InputError, Location, Node, bounded, decode};

/// What an embedded file's path starts with in messages: where it lies in the repository.
const CATALOGUE: &str = "scenarios/catalogue";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// A file or a folder that may or may not exist.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub(crate) enum Source {
    #[display("{}", or_current(_0).display())]
    Disk(PathBuf),
    /// A path from the root of the catalogue, with `/` between its parts.
    #[display("{CATALOGUE}/{_0}")]
    Embedded(String),
}

impl Source {
    pub fn catalogue() -> Self {
        Self::Embedded(String::new())
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::Embedded(path) => Path::new(path),
        }
    }

    pub fn location(&self) -> Location {
        if let Self::Embedded(_) = self { Location::built_in(self) } else { Location::file(self) }
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> InputError {
        self.location().error(cause)
    }

    pub fn file_name(&self) -> Cow<'_, str> {
        self.path().file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn stem(&self) -> Cow<'_, str> {
        self.path().file_stem().unwrap_or_default().to_string_lossy()
    }

    /// Whether its name ends as a YAML or JSON file's does.
    pub fn is_yaml(&self) -> bool {
        self.path().extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
    }

    pub fn parent(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.parent().map(Path::to_owned).unwrap_or_default()),
            Self::Embedded(_) => self.join(".."),
        }
    }

    pub fn join(&self, relative: &str) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.join(relative).components().collect()),
            Self::Embedded(path) => {
                let mut parts = Vec::new();
                for part in path.split('/').chain(relative.split('/')) {
                    match part {
                        "" | "." => {}
                        ".." => drop(parts.pop()),
                        name => parts.push(name),
                    }
                }
                Self::Embedded(parts.join("/"))
            }
        }
    }

    /// A form that is equal for two spellings of one place.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(fs::canonicalize(or_current(path)).unwrap_or_else(|_| path.clone())),
            Self::Embedded(_) => self.clone(),
        }
    }

    pub fn is_folder(&self) -> bool {
        match self {
            Self::Disk(path) => or_current(path).is_dir(),
            Self::Embedded(path) => embedded_under(path).next().is_some(),
        }
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => or_current(path).exists(),
            Self::Embedded(path) => embedded(path).is_some() || self.is_folder(),
        }
    }

    /// Whether it is a file that is no pipe, socket or device.
    pub fn is_regular(&self) -> bool {
        match self {
            Self::Disk(path) => path.is_file(),
            Self::Embedded(path) => embedded(path).is_some(),
        }
    }

    pub fn bytes(&self) -> Result<Cow<'static, [u8]>, InputError> {
        let unreadable = |error: io::Error| bounded::unreadable(&self.location(), &error);
        match self {
            Self::Disk(path) => {
                bounded::read(fs::File::open(path).map_err(unreadable)?, &self.location()).map(Cow::Owned)
            }
            Self::Embedded(path) => {
                embedded(path).map(Cow::Borrowed).ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))
            }
        }
    }

    pub fn text(&self) -> Result<String, InputError> {
        decode(&self.bytes()?, &self.location()).map(Cow::into_owned)
    }

    /// The one document of a file, such as a scenario or a tool file.
    pub fn document(&self) -> Result<Node, InputError> {
        Node::document(&self.text()?, &self.location())
    }

    /// Every file in this folder and below it, sorted, but for hidden ones.
    pub fn files(&self) -> Result<Vec<Self>, InputError> {
        match self {
            Self::Embedded(path) => Ok(embedded_under(path).map(|file| Self::Embedded(file.to_owned())).collect()),
            Self::Disk(_) => Ok(folder::search(self, Search::Visible)?.files),
        }
    }
}

fn or_current(path: &Path) -> &Path {
    if path.components().all(|part| part == Component::CurDir) { Path::new(".") } else { path }
}

fn embedded(path: &str) -> Option<&'static [u8]> {
    let files = reapply_scenarios::files();
    files.get(files.binary_search_by_key(&path, |(name, _)| name).ok()?).map(|(_, bytes)| *bytes)
}

fn embedded_under(folder: &str) -> impl Iterator<Item = &'static str> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    reapply_scenarios::files().iter().map(|(name, _)| *name).filter(move |name| name.starts_with(&prefix))
}
