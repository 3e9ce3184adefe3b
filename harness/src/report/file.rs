//! Writing a report in the format that its file's name asks for.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Baseline, Report, html, junit, markdown};
use crate::Error;

#[derive(Debug, Clone, Copy)]
enum Format {
    Json,
    Junit,
    Markdown,
    Html,
}

/// The argument of `--report`.
#[derive(Debug, Clone)]
pub(crate) struct ReportFile {
    pub path: PathBuf,
    format: Format,
}

impl FromStr for ReportFile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = PathBuf::from(text);
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => Format::Json,
            Some("xml") => Format::Junit,
            Some("md") => Format::Markdown,
            Some("html" | "htm") => Format::Html,
            _ => return Err("a report's name ends in .json, .xml (JUnit), .md or .html"),
        };
        Ok(Self { path, format })
    }
}

impl ReportFile {
    /// Finds out before a long run whether the file can be written after it.
    pub fn prepare(&self) -> Result<(), Error> {
        if self.path.is_dir() {
            return Err(Error::Usage(format!("{} is a folder", self.path.display())));
        }
        tempfile::tempfile_in(folder_of(&self.path)?).map(drop).map_err(cannot_write(&self.path))
    }

    /// `details` is for JSON: the other formats always have them.
    pub fn write(&self, report: &Report, baseline: &Baseline, details: bool) -> Result<(), Error> {
        let text = match self.format {
            Format::Json => report.to_json(details),
            Format::Junit => junit::render(report, baseline).map_err(cannot_write(&self.path))?,
            Format::Markdown => markdown::render(report, baseline),
            Format::Html => html::render(report, baseline),
        };
        write_atomically(&self.path, &text)
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    Error::io(format!("cannot write {}", path.display()))
}

/// The folder that `path` lies in, made if need be.
pub(super) fn folder_of(path: &Path) -> Result<&Path, Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(cannot_write(path))?;
    Ok(folder)
}

/// The file holds its old text or all of the new, whenever the run is cut short. A link to it stays a link.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<(), Error> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&target)?;
    let write = || {
        let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        crate::interrupt::check().map_err(std::io::Error::other)?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(cannot_write(path))
}
