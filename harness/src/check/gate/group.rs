//! Findings that repeat, put together for a reader. Results keep their own names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Entry, Gate, Standing};
use crate::judge::{FindingKind, Severity};
use crate::output::listed;

/// The findings of one application that have one kind, severity, standing and cause. It is never empty.
pub(super) struct Group<'a> {
    /// Empty unless there are several.
    pub application: &'a str,
    pub entries: Vec<&'a Entry>,
}

/// How one or more findings are shown: lines that each start with their kind, and what they share.
pub(super) struct Block {
    /// Each is objects and fields.
    pub headings: Vec<[String; 2]>,
    pub lines: Vec<(&'static str, String)>,
}

impl Gate {
    /// The gravest first.
    pub(super) fn groups(&self, wanted: impl Fn(&Standing) -> bool) -> Vec<Group<'_>> {
        let (mut groups, mut places) = (Vec::<Group>::new(), BTreeMap::new());
        for (application, entry) in self.entries().filter(|(_, entry)| wanted(&entry.standing)) {
            let warning = (entry.kind == FindingKind::ServerWarning).then_some(&entry.mismatch.found);
            let key = (application, entry.kind, entry.severity, &entry.standing, entry.cause, warning);
            let place = *places.entry(key).or_insert(groups.len());
            match groups.get_mut(place) {
                Some(group) => group.entries.push(entry),
                None => groups.push(Group { application, entries: vec![entry] }),
            }
        }
        groups.sort_by_key(|group| (Reverse(group.first().severity), group.first().kind));
        groups
    }
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a Entry {
        self.entries[0]
    }

    /// What never settles for one cause is one finding.
    fn is_one_finding(&self) -> bool {
        self.first().kind == FindingKind::NeverSettles
    }

    pub fn count(&self) -> usize {
        if self.is_one_finding() { 1 } else { self.entries.len() }
    }

    /// What sets it apart from an error that fails the check.
    pub fn aside(&self) -> Option<String> {
        match (&self.first().standing, self.first().severity) {
            (Standing::Known, _) => Some("known".to_owned()),
            (Standing::AlreadyThere, _) => Some("already there".to_owned()),
            (_, Severity::Error) => None,
            (_, severity) => Some(severity.to_string()),
        }
    }

    /// Unless it is wanted `whole`, the first few findings are shown in full and the rest by name.
    pub fn blocks(&self, whole: bool) -> Vec<Block> {
        let most_names = if whole { usize::MAX } else { 40 };
        if self.is_one_finding() {
            let objects = distinct(self.entries.iter().map(|it| it.object.clone()));
            let fields = distinct(self.entries.iter().flat_map(|it| [&it.path].into_iter().chain(&it.also)).cloned());
            let mut lines = lines(self.first());
            for (label, names, in_heading) in [("fields", &fields, 3), ("objects", &objects, 2)] {
                if names.len() > in_heading {
                    lines.insert(0, (label, listed(names, most_names)));
                }
            }
            return vec![Block { headings: vec![[listed(&objects, 2), listed(&fields, 3)]], lines }];
        }
        let most = match self.first().severity {
            _ if whole => usize::MAX,
            Severity::Error => 10,
            Severity::Warning | Severity::Note => 5,
        };
        let (shown, rest) = self.entries.split_at(most.min(self.entries.len()));
        let mut blocks: Vec<Block> = Vec::new();
        let mut before = Vec::new();
        for entry in shown {
            // What the finding before has said is not said again, unless that leaves a heading with its place alone.
            let (heading, all) = ([entry.object.clone(), entry.path.clone()], lines(entry));
            let own: Vec<_> = all.iter().filter(|line| !before.contains(*line)).cloned().collect();
            match blocks.last_mut() {
                Some(last) if own.iter().all(|(label, _)| *label == "at") => {
                    last.headings.push(heading);
                    let places = last.lines.iter_mut().filter(|(label, _)| *label == "at");
                    places.zip(own).for_each(|((_, places), (_, place))| *places += &format!(", {place}"));
                }
                _ => blocks.push(Block { headings: vec![heading], lines: own }),
            }
            before = all;
        }
        if let Some(last) = blocks.last_mut().filter(|_| !rest.is_empty()) {
            let is_one_field = self.entries.iter().all(|it| it.path == self.first().path);
            let name =
                |it: &&Entry| format!("{} {}", it.object, if is_one_field { "" } else { &it.path }).trim().into();
            let most = if self.first().severity == Severity::Error { most_names } else { 6 };
            last.lines.push(("likewise", listed(&distinct(rest.iter().map(name)), most)));
        }
        blocks
    }
}

fn lines(entry: &Entry) -> Vec<(&'static str, String)> {
    // Of a note, the kind says what was wanted.
    let is_said = matches!(entry.kind, FindingKind::Orphan | FindingKind::ServerWarning);
    let lines = [
        ("also", if entry.kind == FindingKind::NeverSettles { String::new() } else { listed(&entry.also, 10) }),
        ("at", entry.at.to_string()),
        ("wanted", if is_said { String::new() } else { entry.mismatch.wanted.clone() }),
        ("found", entry.mismatch.found.clone()),
        ("cause", entry.why.clone()),
        ("remedy", entry.remedy.clone()),
        ("avoided by", entry.avoided_by.clone()),
        ("scenario", entry.scenario.map(|name| format!("reapply run --filter {name}")).unwrap_or_default()),
        ("saved", entry.saved.as_ref().map(|path| path.display().to_string()).unwrap_or_default()),
    ];
    lines.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    names.filter(|name| !name.is_empty()).unique().collect()
}
