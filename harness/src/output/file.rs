//! Writing the user's files: known to be possible before the work, and all or nothing after it.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use reapply_model::codec::yaml;
use rustix::fs::{Access, access};

use crate::{Error, interrupt, secrets};

/// Finds out before a long run whether the file can be written after it.
pub(crate) fn prepare(path: &Path) -> Result<(), Error> {
    let refuse = |cause: &str| Err(Error::Usage(format!("cannot write {}: {cause}", path.display())));
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return refuse("it is a folder"),
        Ok(found) if !found.is_file() => return refuse("it is not a regular file"),
        Ok(_) => access(path, Access::WRITE_OK).map_err(|error| cannot_write(path)(error.into()))?,
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(cannot_write(path)(error)),
        Err(_) if path.is_symlink() => return refuse("it is a link to nothing"),
        Err(_) if path.as_os_str().as_encoded_bytes().ends_with(b"/") => return refuse("it names a folder"),
        Err(_) => {}
    }
    tempfile::tempfile_in(folder_of(&target(path))?).map(drop).map_err(cannot_write(path))
}

/// The file holds its old text or all of the new, whenever the run is cut short. A link to it stays a link.
/// Whatever `text` has of the user's has been through `printable` or `json`.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), Error> {
    let target = target(path);
    let folder = folder_of(&target)?;
    let write = || {
        let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        interrupt::check().map_err(io::Error::other)?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(cannot_write(path))
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    Error::io(format!("cannot write {}", path.display()))
}

/// The folder that `path` lies in, made if need be.
pub(crate) fn folder_of(path: &Path) -> Result<&Path, Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(cannot_write(path))?;
    Ok(folder)
}

/// Where a link leads. A file that is not there yet is its own target.
fn target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The folder of `--out`, where findings are saved as scenarios.
pub(crate) struct ScenarioFolder<'a> {
    path: &'a Path,
    /// For each name, how many files are known to be taken. Applications that run side by side save in turn.
    taken: Mutex<HashMap<String, usize>>,
}

impl<'a> ScenarioFolder<'a> {
    pub fn make(folder: &'a Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io(format_args!("cannot make the folder {}", folder.display())))?;
        tempfile::tempfile_in(folder)
            .map(|_| Self { path: folder, taken: Mutex::default() })
            .map_err(cannot_write(folder))
    }

    /// A file that holds something else is never overwritten: the scenario gets a number.
    pub fn save(&self, name: &str, scenario: &str) -> Result<PathBuf, Error> {
        let scenario = without_secrets(scenario).map_err(|it| cannot_write(self.path)(io::Error::other(it.cause)))?;
        let mut taken = self.taken.lock();
        let number = taken.entry(name.to_owned()).or_default();
        loop {
            *number += 1;
            let path =
                self.path.join(if *number == 1 { format!("{name}.yaml") } else { format!("{name}-{number}.yaml") });
            let is_same = path.is_file() && fs::read(&path).is_ok_and(|held| held == scenario.as_bytes());
            if is_same || fs::symlink_metadata(&path).is_err() {
                return write(&path, &scenario).map(|()| path);
            }
        }
    }
}

/// One that has no secret keeps its layout.
fn without_secrets(scenario: &str) -> Result<String, yaml::Error> {
    let written = yaml::documents(scenario)?.first().map(yaml::Node::to_value).unwrap_or_default();
    let mut hidden = written.clone();
    secrets::replace_with_stand_ins(&mut hidden);
    Ok(if hidden == written { scenario.to_owned() } else { yaml::to_string(&hidden) })
}
