//! The files that a source offers: the repository's, or those that an ArtifactGenerator copies from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use crate::input::{InputError, Location, Source};

/// Files by their path in a tree.
pub(super) type Files = BTreeMap<PathBuf, File>;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct File {
    /// Its path in the repository.
    pub origin: PathBuf,
    pub bytes: Arc<[u8]>,
}

impl File {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

#[derive(Clone)]
pub(super) struct Tree<'a> {
    pub repository: &'a Path,
    /// For an artifact, where in the repository each of its files comes from.
    pub copies: Option<BTreeMap<PathBuf, PathBuf>>,
    /// Lines as in `.gitignore`, for files that a listing leaves out.
    pub ignored: Vec<String>,
}

impl<'a> Tree<'a> {
    pub fn of(repository: &'a Path) -> Self {
        Self { repository, copies: None, ignored: Vec::new() }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.copies.as_ref().map_or_else(|| self.repository.join(path).is_file(), |copies| copies.contains_key(path))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        match &self.copies {
            Some(copies) => copies.keys().any(|file| file.starts_with(path) && file != path),
            None => Source::Disk(self.repository.join(path)).is_folder(),
        }
    }

    /// Whether a link on the way to `path` leads out of the repository.
    pub fn escapes(&self, path: &Path) -> bool {
        let top = Source::Disk(self.repository.to_owned()).canonical();
        fs::canonicalize(self.repository.join(self.origin(path))).is_ok_and(|real| !real.starts_with(top.path()))
    }

    pub fn origin<'p>(&'p self, path: &'p Path) -> &'p Path {
        self.copies.as_ref().and_then(|copies| copies.get(path)).map_or(path, PathBuf::as_path)
    }

    pub fn read(&self, path: &Path) -> Result<File, InputError> {
        let origin = self.origin(path).to_owned();
        Ok(File { bytes: Source::Disk(self.repository.join(&origin)).bytes()?.into(), origin })
    }

    /// Every file in `folder` and below it, in order. Links to folders are not followed.
    pub fn under(&self, folder: &Path) -> Result<Vec<PathBuf>, InputError> {
        if let Some(copies) = &self.copies {
            return Ok(copies.keys().filter(|file| file.starts_with(folder)).cloned().collect());
        }
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            let on_disk = Path::new(".").join(self.repository).join(&folder);
            let unreadable = |error| Location::file(self.repository.join(&folder).display()).error(error);
            for entry in fs::read_dir(on_disk).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let path = folder.join(entry.file_name());
                if entry.file_type().map_err(unreadable)?.is_dir() {
                    folders.extend((entry.file_name() != ".git").then_some(path));
                } else if self.is_file(&path) {
                    files.push(path);
                }
            }
        }
        files.sort();
        Ok(files)
    }

    /// The last line that matches the file, or a folder that it is in, decides.
    pub fn ignores(&self, path: &Path) -> bool {
        let verdict = |line: &String| {
            let (pattern, is_ignored) = line.strip_prefix('!').map_or((line.as_str(), true), |rest| (rest, false));
            let pattern = pattern.trim_end_matches('/');
            let anchored = if pattern.contains('/') {
                pattern.trim_start_matches('/').to_owned()
            } else {
                format!("**/{pattern}")
            };
            self.origin(path)
                .ancestors()
                .any(|part| part != Path::new("") && matches(&anchored, part))
                .then_some(is_ignored)
        };
        self.ignored.iter().rev().find_map(verdict).unwrap_or(false)
    }
}

/// `relative` from `folder`, with no `.` or `..` left. `None` if it leaves the tree. A leading `/` is the tree's top.
pub(super) fn join(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(relative).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir => path.pop().then_some(())?,
            Component::RootDir => path.clear(),
            Component::CurDir | Component::Prefix(_) => {}
        }
    }
    Some(path)
}

/// A glob in which `*` stays within a name, `**` does not, and `{a,b}` gives a choice.
pub(super) fn matches(pattern: &str, path: &Path) -> bool {
    matches_with(pattern, path, true)
}

pub(super) fn matches_with(pattern: &str, path: &Path, require_literal_separator: bool) -> bool {
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
        && pattern.matches('{').count() <= MOST_CHOICES
    {
        return choices
            .split(',')
            .any(|it| matches_with(&format!("{before}{}{after}", it.trim()), path, require_literal_separator));
    }
    let options = MatchOptions { require_literal_separator, ..MatchOptions::new() };
    Pattern::new(pattern).is_ok_and(|pattern| pattern.matches_path_with(path, options))
}

/// Their combinations multiply.
const MOST_CHOICES: usize = 4;

/// The folders at the start of a glob or a template that are spelt out.
pub(super) fn fixed_part(pattern: &str) -> &str {
    pattern.find(['*', '?', '[', '{', '<']).map_or(pattern, |at| &pattern[..pattern[..at].rfind('/').unwrap_or(0)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_in_its_tree() {
        let from = |relative| join(Path::new("apps/web"), relative);
        assert_eq!(from("../base/./a.yaml"), Some("apps/base/a.yaml".into()));
        assert_eq!(from("/values.yaml"), Some("values.yaml".into()));
        assert_eq!(from("../../../apps/web"), None);
    }

    #[test]
    fn the_last_matching_line_says_what_is_ignored() {
        let tree =
            Tree { ignored: ["/*", "!/apps/", "*.md", "tests/"].map(str::to_owned).into(), ..Tree::of(Path::new("")) };
        let ignored =
            ["docs/a.yaml", "apps/a.yaml", "apps/x/b.md", "apps/tests/c.yaml"].map(|it| tree.ignores(Path::new(it)));
        assert_eq!(ignored, [true, false, true, true]);
    }
}
