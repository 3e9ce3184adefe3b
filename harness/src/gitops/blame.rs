//! From a finding to the line of the change that most likely brought it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use similar::{ChangeTag, TextDiff};

use super::application::{Application, Name};
use super::fleet::Fleet;
use crate::input::{Location, Manifest};

/// How long the search for the shortest difference of one file may take.
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(500);

/// What a finding is about.
pub(super) struct Clues<'a> {
    /// The applications that hold its object.
    pub applications: Vec<&'a Name>,
    /// The object, in OLD and in NEW.
    pub object: [Option<&'a Manifest>; 2],
    /// The dotted start of its field's path.
    pub field: String,
    /// Where the judge has it.
    pub at: &'a Location,
}

/// `None` if no file that the applications depend on has changed.
pub(super) fn line(clues: &Clues, fleets: [&Fleet; 2]) -> Option<Location> {
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    clues.applications.iter().for_each(|name| suspects(name, fleets, &mut seen, &mut files));
    let names: Vec<_> = seen.iter().map(|it| it.name.as_str()).filter(|it| !it.is_empty()).collect();
    let own: Vec<_> = clues
        .applications
        .iter()
        .map(|it| it.name.as_str())
        .chain(clues.object.iter().flatten().map(|it| it.id.name.as_str()))
        .collect();
    let words = changed_words(clues);
    // Where an application that only one side has is declared.
    let one_sided = seen.iter().filter(|name| fleets.iter().any(|fleet| fleet.get(name).is_none()));
    let declarations =
        one_sided.flat_map(|name| fleets.iter().filter_map(|fleet| fleet.get(name)?.declaration.as_ref()));
    let declared: Vec<_> = declarations.map(|it| Path::new(&*it.node.at.file)).collect();
    let mut best = None;
    for path in files.iter().collect::<BTreeSet<_>>() {
        let [old, new] = fleets.map(|fleet| {
            fs::read(fleet.repository.join(path)).ok().map(|it| String::from_utf8_lossy(&it).into_owned())
        });
        if old == new {
            continue;
        }
        let (file, exists) = (Location::file(fleets[1].repository.join(path).display()), new.is_some());
        let [old, new] = [old, new].map(Option::unwrap_or_default);
        let is_named = |names: &[&str]| {
            names.iter().any(|name| {
                !name.is_empty() && [&*old, &new, &path.to_string_lossy()].iter().any(|text| text.contains(name))
            })
        };
        let is_traced = |repository: &Path| Path::new(&*clues.at.file) == repository.join(path);
        let of_file = 3 * usize::from(fleets.iter().any(|fleet| is_traced(fleet.repository)))
            + 2 * usize::from(is_named(&own))
            + usize::from(is_named(&names));
        let declares = fleets.iter().any(|fleet| declared.contains(&&*fleet.repository.join(path)));
        let of_file = of_file + 2 * usize::from(declares);
        let (mut line, last) = (1, new.lines().count().max(1));
        for change in TextDiff::configure().timeout(PATIENCE).diff_lines(&old, &new).iter_all_changes() {
            if change.tag() != ChangeTag::Equal {
                let text = change.value();
                let of_line =
                    words.iter().filter(|(word, _)| text.contains(word)).map(|(_, weight)| *weight).max().unwrap_or(0);
                let is_near = std::cmp::Reverse(
                    clues.at.line.filter(|_| clues.at.file == file.file).map_or(0, |at| at.abs_diff(line)),
                );
                let rank = (
                    of_file + of_line + usize::from(own.iter().any(|name| !name.is_empty() && text.contains(name))),
                    exists,
                    is_near,
                );
                if best.as_ref().is_none_or(|(best, _)| rank > *best) {
                    best = Some((rank, if exists { file.on_line(line.min(last)) } else { file.clone() }));
                }
            }
            line += usize::from(change.tag() != ChangeTag::Delete);
        }
    }
    best.map(|(_, at)| at)
}

/// The files of the application, and of those that declare it or supply it if what it takes from them has changed.
fn suspects<'a>(name: &'a Name, fleets: [&'a Fleet; 2], seen: &mut BTreeSet<&'a Name>, files: &mut Vec<PathBuf>) {
    if !seen.insert(name) {
        return;
    }
    let sides = fleets.map(|fleet| fleet.get(name));
    files.extend(sides.iter().flatten().flat_map(|it| &it.inputs.files).map(|file| file.origin.clone()));
    let taken = |it: &'a Application| (&it.inputs.facts, &it.parent, &it.engine, &it.depends_on);
    if sides[0].map(taken) != sides[1].map(taken)
        || sides[0].is_some_and(|old| fleets[0].lineage(&old.name).any(|it| fleets[1].get(&it.name).is_none()))
    {
        for other in sides.into_iter().flatten().flat_map(|it| it.parent.iter().chain(&it.suppliers)) {
            suspects(other, fleets, seen, files);
        }
    }
}

/// The values that the object has on one side alone. Those in the finding's field weigh more.
fn changed_words(Clues { object, field, .. }: &Clues) -> Vec<(String, usize)> {
    let scalars = |side: &Option<&Manifest>| -> BTreeSet<_> {
        side.iter().flat_map(|it| it.node.scalars()).map(|(path, node)| (path, node.written().to_owned())).collect()
    };
    let [old, new] = [scalars(&object[0]), scalars(&object[1])];
    let is_edit = object.iter().all(Option::is_some);
    let differing = old.symmetric_difference(&new).filter(|(_, text)| is_edit && !text.is_empty());
    differing
        .map(|(path, text)| (text.clone(), if path.starts_with(field) { 2 + text.len().min(4) } else { 1 }))
        .collect()
}
