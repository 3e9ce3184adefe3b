//! The files in and below a folder on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::bounded::unreadable;
use super::{InputError, Source};

const MAX_ENTRIES: usize = 1_000_000;

/// How a folder is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// Hidden names are passed over, and links to folders are followed.
    Visible,
    /// As by `kubectl apply -R`, which does the opposite of both.
    AsKubectl,
}

/// What a search met, in the order of the names.
#[derive(Default)]
pub(super) struct Found {
    pub files: Vec<Source>,
    /// Links to folders that were not searched.
    pub links: Vec<Source>,
    /// The folders that were, by their real paths. Each is searched once, however many links lead to it.
    searched: HashSet<PathBuf>,
    entries: usize,
}

pub(super) fn search(folder: &Source, how: Search) -> Result<Found, InputError> {
    let mut found = Found::default();
    found.add(folder, how)?;
    found.links.retain(|link| !found.searched.contains(link.canonical().path()));
    Ok(found)
}

impl Found {
    fn add(&mut self, folder: &Source, how: Search) -> Result<(), InputError> {
        let real = folder.canonical().path().to_owned();
        if !self.searched.insert(real.clone()) {
            return Ok(());
        }
        let entries = entries(&real).map_err(|error| unreadable(&folder.location(), &error))?;
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES {
            return Err(folder.error(format_args!("the search passed the limit of {MAX_ENTRIES} files here")));
        }
        for (name, kind) in entries {
            let is_hidden = name.as_os_str().as_encoded_bytes().starts_with(b".");
            if is_hidden && (how == Search::Visible || name == Path::new(".git")) {
                continue;
            }
            let entry = Source::Disk(folder.path().join(name));
            if kind.is_file() {
                self.files.push(entry);
            } else if !entry.is_folder() {
                // An editor's lock is a hidden link to nothing.
                self.files
                    .extend((entry.is_yaml() && !is_hidden || entry.is_regular()).then(|| regular(entry)).transpose()?);
            } else if kind.is_symlink() && how == Search::AsKubectl {
                self.links.push(entry);
            } else {
                self.add(&entry, how)?;
            }
        }
        Ok(())
    }
}

fn entries(folder: &Path) -> io::Result<Vec<(PathBuf, fs::FileType)>> {
    let named = |entry: io::Result<fs::DirEntry>| entry.and_then(|it| Ok((it.file_name().into(), it.file_type()?)));
    let mut entries = fs::read_dir(folder)?.map(named).collect::<io::Result<Vec<(PathBuf, _)>>>()?;
    entries.sort_by(|(one, _), (other, _)| one.cmp(other));
    Ok(entries)
}

/// To open a pipe that nobody writes to is to wait for ever. One that the user names outright has its writer.
fn regular(file: Source) -> Result<Source, InputError> {
    let at = file.location();
    match fs::metadata(file.path()) {
        Ok(found) if found.is_file() => Ok(file),
        Ok(_) => Err(at.error("it is a pipe, a socket or a device; in a folder, only regular files are read")),
        Err(error) => Err(unreadable(&at, &error)),
    }
}
