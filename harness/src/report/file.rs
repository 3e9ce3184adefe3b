//! Writing a report in the format that its file's name asks for.

use std::path::PathBuf;
use std::str::FromStr;

use super::{Baseline, Report, html, junit, markdown};
use crate::Error;
use crate::input::Source;
use crate::output::file;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Junit,
    Markdown,
    Html,
    Sarif,
}

/// The argument of `--report`.
#[derive(Debug, Clone)]
pub(crate) struct ReportFile {
    pub path: PathBuf,
    pub format: Format,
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
            Some("sarif") => Format::Sarif,
            _ => return Err("a report's name ends in .json, .xml (JUnit), .md, .html or, for check, .sarif"),
        };
        Ok(Self { path, format })
    }
}

impl ReportFile {
    pub const NO_SARIF: &str = "SARIF holds findings in your files, so only `check` writes it";

    /// Finds out before a long run whether the file can be written after it, and with no loss.
    pub fn prepare(&self) -> Result<(), Error> {
        file::prepare(&self.path)?;
        let held = matches!(self.format, Format::Json).then(|| Source::Disk(self.path.clone()).document().ok());
        match held.flatten().is_some_and(|held| ["kind", "steps", "apply"].iter().any(|key| held.get(key).is_some())) {
            true => Err(Error::Usage(format!("--report would overwrite {}, which is no report", self.path.display()))),
            false => Ok(()),
        }
    }

    /// `details` is for JSON: the other formats always have them.
    pub fn write(&self, report: &Report, baseline: &Baseline, details: bool) -> Result<(), Error> {
        let text = match self.format {
            Format::Json => report.to_json(details),
            Format::Junit => junit::render(report, baseline).map_err(file::cannot_write(&self.path))?,
            Format::Markdown => markdown::render(report, baseline),
            Format::Html => html::render(report, baseline),
            Format::Sarif => return Err(Error::Usage(Self::NO_SARIF.to_owned())),
        };
        file::write(&self.path, &text)
    }
}
