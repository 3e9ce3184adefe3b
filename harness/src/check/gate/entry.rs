//! One finding in words, and what it means for the gate.

use std::path::PathBuf;

use crate::assert::{Mismatch, Path};
use crate::check::Explained;
use crate::input::{Location, ObjectId};
use crate::judge::{FindingKind, Severity};
use crate::report::Details;
use crate::scenario::About;
use crate::secrets;

#[derive(Clone)]
pub(crate) struct Entry {
    pub kind: FindingKind,
    pub severity: Severity,
    pub standing: Standing,
    pub object: String,
    /// Empty if it concerns the whole object.
    pub path: String,
    /// The other fields that show the same cause.
    pub also: Vec<String>,
    /// The field in its result's name.
    named: String,
    pub at: Location,
    /// The file and line in the work tree, from its top if that is known. A line of the base is not one of today's file.
    pub place: Location,
    pub mismatch: Mismatch,
    /// The cause's name.
    pub cause: &'static str,
    pub why: String,
    pub remedy: String,
    pub avoided_by: String,
    pub scenario: Option<&'static str>,
    pub saved: Option<PathBuf>,
}

/// Only the first makes the check fail.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Fails,
    /// It is below `--fail-on`.
    Tolerated,
    /// The baseline has it.
    Known,
    /// With the reason.
    Waived(String),
    /// The base gives the same warning against itself.
    AlreadyThere,
}

/// As kubectl names it, after its namespace if it has one of its own.
pub(crate) fn object_name(id: &ObjectId) -> String {
    match id.namespace.as_deref() {
        None | Some("default") => id.to_string(),
        Some(namespace) => format!("{namespace}/{id}"),
    }
}

impl From<Explained> for Entry {
    fn from(Explained { finding, mismatch, avoided_by }: Explained) -> Self {
        let shown = |path: &Path| secrets::redact(&path.to_string()).into_owned();
        Self {
            kind: finding.kind,
            severity: finding.severity,
            standing: Standing::Fails,
            object: object_name(&finding.object),
            path: shown(&finding.path),
            also: finding.also.iter().map(shown).collect(),
            named: shown(&finding.named),
            place: finding.at.clone(),
            at: finding.at,
            mismatch,
            cause: finding.cause.name,
            why: finding.why,
            remedy: finding.remedy,
            avoided_by: avoided_by.join(", "),
            scenario: finding.cause.scenario(),
            saved: None,
        }
    }
}

impl Entry {
    /// It starts with the object's name and a space. Neither a line nor a value is in it, so it lasts through edits.
    pub fn name(&self) -> String {
        format!("{} {} {}", self.object, self.kind, self.named).trim_end().to_owned()
    }

    pub fn reword(&mut self, reword: impl Fn(&str) -> String) {
        for text in [&mut self.mismatch.wanted, &mut self.mismatch.found, &mut self.why, &mut self.remedy] {
            *text = reword(text);
        }
        self.at.file = reword(&self.at.file).into();
    }

    pub(super) fn details(&self) -> Details {
        let scenario = self.scenario.map(|name| format!(" See the scenario `{name}`.")).unwrap_or_default();
        let tools =
            if self.avoided_by.is_empty() { String::new() } else { format!(" Avoided by: {}.", self.avoided_by) };
        let (accepted, tag) = match &self.standing {
            Standing::Waived(reason) => (format!(" (waived: {reason})"), Some("waived")),
            Standing::AlreadyThere => (" (already there)".to_owned(), Some("already-there")),
            _ => (String::new(), None),
        };
        let Mismatch { wanted, found, .. } = &self.mismatch;
        let tags = [self.kind.to_string(), self.severity.to_string(), format!("cause:{}", self.cause)];
        let about = About {
            description: format!("{}: wanted {wanted}, found {found}{accepted}", self.at),
            why: Some(format!("{}{scenario}", self.why)),
            remedy: Some(format!("{}{tools}", self.remedy).trim().to_owned()),
            tags: tags.into_iter().chain(tag.map(Into::into)).collect(),
            ..About::default()
        };
        Details { about, at: self.at.to_string(), mismatches: vec![self.mismatch.clone()], ..Details::default() }
    }
}
