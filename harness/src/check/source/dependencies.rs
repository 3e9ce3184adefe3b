//! A chart's `charts/` folder is seldom in git, so an OLD that comes from there lacks what NEW has on disk.

use std::path::Path;
use std::{fs, io};

use itertools::Itertools;
use tempfile::TempDir;

use crate::input::{Node, Source};

/// A copy of `old` with the dependencies that it lacks, if `new` has some of them in the same version.
pub(super) fn borrow(old: &Path, new: &Path) -> io::Result<Option<TempDir>> {
    let has = |chart: &Path, name: &str| chart.join("charts").join(name).exists();
    let in_new = wanted(new);
    let mut borrowed = Vec::new();
    for dependency @ [name, version] in &wanted(old) {
        let archive = format!("{name}-{version}.tgz");
        if !has(old, name) && !has(old, &archive) {
            let folder = in_new.contains(dependency).then(|| name.clone());
            borrowed.extend([archive].into_iter().chain(folder).find(|entry| has(new, entry)));
        }
    }
    if borrowed.is_empty() {
        return Ok(None);
    }
    let copy = tempfile::Builder::new().prefix("reapply-").tempdir()?;
    link_entries(old, copy.path(), "charts")?;
    fs::create_dir(copy.path().join("charts"))?;
    if old.join("charts").is_dir() {
        link_entries(&old.join("charts"), &copy.path().join("charts"), "")?;
    }
    for entry in borrowed.iter().unique().map(|entry| Path::new("charts").join(entry)) {
        std::os::unix::fs::symlink(fs::canonicalize(new.join(&entry))?, copy.path().join(&entry))?;
    }
    Ok(Some(copy))
}

/// The name and version of each dependency: as locked, or else as `Chart.yaml` asks.
fn wanted(chart: &Path) -> Vec<[String; 2]> {
    let read = |file: &str| Source::Disk(chart.join(file)).document().ok()?.get("dependencies").cloned();
    let all = read("Chart.lock").or_else(|| read("Chart.yaml"));
    let all =
        all.iter().flat_map(Node::one_or_many).map(|it| ["name", "version"].map(|key| it.written_at(key).to_owned()));
    all.filter(|[name, version]| !name.is_empty() && !format!("{name}{version}").contains('/') && name != "..")
        .collect()
}

/// Helm follows links, and writes nothing in a chart.
fn link_entries(from: &Path, to: &Path, but: &str) -> io::Result<()> {
    for entry in fs::read_dir(fs::canonicalize(from)?)? {
        let entry = entry?;
        if entry.file_name() != but {
            std::os::unix::fs::symlink(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
