//! Checking paths of a work tree against a commit, side by side.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::base::Base;
use super::gate::{Application, Entry, Outcome, Standing};
use crate::Error;
use crate::input::Location;
use crate::judge::Severity;
use crate::output::progress::Progress;
use crate::stage::{cores, side_by_side};

/// The OLD and NEW of one application. Under `--base`, one of the two may not exist.
#[derive(Clone, Copy)]
pub(crate) struct Sides<'a> {
    pub old: &'a Path,
    pub new: &'a Path,
    pub base: Option<&'a Base>,
    /// Whether NEW is the base too, to learn which warnings it has by itself.
    pub is_base_alone: bool,
}

/// An application that cannot be checked does not hide the others.
pub(crate) fn under_base(
    base: &Base,
    paths: &[PathBuf],
    check: impl Fn(Sides) -> Result<Outcome, Error> + Sync,
) -> Result<Vec<Application>, Error> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for new in paths {
        let old = base.old(new)?;
        if seen.insert(old.clone()) {
            all.push((old, new));
        }
    }
    let progress = Progress::of(all.len());
    let one = |index: usize| {
        let (old, new) = &all[index];
        let name = base.relative(new).filter(|path| path != Path::new("")).unwrap_or_else(|| ".".into());
        let name = name.display().to_string();
        progress.say(&name);
        let sides = Sides { old, new, base: Some(base), is_base_alone: false };
        let outcome = check(sides).map(|mut outcome| {
            if old.exists() && outcome.entries.iter().any(|entry| entry.severity == Severity::Warning) {
                // A base that cannot be checked by itself has no warning to its name.
                let alone = check(Sides { new: old, is_base_alone: true, ..sides }).unwrap_or_default();
                mark_already_there(&mut outcome.entries, &alone.entries);
            }
            name_files(&mut outcome, base, new);
            outcome
        });
        progress.advance();
        Application { name, outcome: outcome.map_err(|error| base.shown(&error.to_string())) }
    };
    side_by_side(all.len(), cores(), one)
}

fn mark_already_there(entries: &mut [Entry], of_base: &[Entry]) {
    let key = |entry: &Entry| (entry.name(), entry.also.clone(), entry.cause, entry.severity);
    let of_base: BTreeSet<_> = of_base.iter().map(key).collect();
    for entry in entries.iter_mut().filter(|it| it.severity == Severity::Warning && of_base.contains(&key(it))) {
        entry.standing = Standing::AlreadyThere;
    }
}

/// No temporary folder is shown, and each finding gets a place in the work tree.
fn name_files(outcome: &mut Outcome, base: &Base, application: &Path) {
    for entry in &mut outcome.entries {
        let file = Path::new(&*entry.at.file);
        let (file, line) = match file.strip_prefix(&base.old_root) {
            Ok(old) => (Some(old.to_owned()), None),
            Err(_) if file.exists() => (base.relative(file), entry.at.line),
            Err(_) => (base.relative(application), None),
        };
        if let Some(file) = file {
            entry.place = Location { line, ..Location::file(file.display()) };
        }
        entry.reword(|text| base.shown(text));
    }
    for remark in &mut outcome.remarks {
        *remark = base.shown(remark);
    }
}
