//! The folder of `--out`, where findings are saved as scenarios.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::report::write_atomically;

pub(super) struct Found<'a>(&'a Path);

impl<'a> Found<'a> {
    pub fn make(folder: &'a Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io(format_args!("cannot make the folder {}", folder.display())))?;
        Ok(Self(folder))
    }

    /// A file that holds something else is never overwritten: the scenario gets a number.
    pub fn save(&self, name: &str, scenario: &str) -> Result<PathBuf, Error> {
        let mut path = self.0.join(format!("{name}.yaml"));
        for number in 2.. {
            if !path.exists() || fs::read(&path).is_ok_and(|held| held == scenario.as_bytes()) {
                break;
            }
            path = self.0.join(format!("{name}-{number}.yaml"));
        }
        write_atomically(&path, scenario).map(|()| path)
    }
}
