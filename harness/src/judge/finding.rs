//! One way in which an upgrade did not give NEW: a difference that no excuse drops, with its cause.

use itertools::Itertools;
use reapply_model::value::Value;

use super::advice::{Advice, Change, Fix};
use super::causes::{self, Cause};
use super::differences::{Difference, Observed, SecondApply};
use super::evidence::Evidence;
use super::{FindingKind, Severity, line};
use crate::assert::{Mismatch, Path, Segment};
use crate::input::{Location, Manifest, ObjectId};

#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub observed: Observed,
    pub cause: &'static Cause,
    /// The cause and its remedy, with this finding's particulars.
    pub why: String,
    pub remedy: String,
    pub object: ObjectId,
    /// The deepest field that shows it. Empty if it concerns the whole object.
    pub path: Path,
    /// The other fields that show the same cause.
    pub also: Vec<Path>,
    /// The field in its result's name: for a refusal, the one that the server names.
    pub named: Path,
    /// The other object that it comes of.
    pub other: Option<ObjectId>,
    /// A remedy that is yet to be tried.
    pub fix: Option<Fix>,
    /// `None` for absent. For `never-settles`, what the tool sends again.
    pub wanted: Option<Value>,
    pub found: Option<Value>,
    /// The line in OLD for what is left behind, and otherwise in NEW.
    pub at: Location,
    /// Whether `wanted` is simply the value that should lie at `path`.
    pub(super) is_exact: bool,
}

impl Finding {
    /// `earlier` are the object's findings so far.
    pub(super) fn new(difference: Difference, evidence: &Evidence, earlier: &[Self]) -> Self {
        let (cause, Evidence { manifest, past, .. }) = (causes::of(&difference, evidence, earlier), evidence);
        let Advice { why, remedy, fix, mut fields, other, severity } = (cause.advise)(&difference, evidence);
        if fields.is_empty() {
            fields = difference.refused_fields(evidence);
        }
        let is_overcome = difference.refusal().is_some_and(|refusal| refusal.is_overcome);
        let Difference { kind, observed, path: named, wanted, found, is_exact, .. } = difference;
        let path = fields.first().unwrap_or(&named).clone();
        let also = fields.into_iter().filter(|field| *field != path).unique().collect();
        let in_old = || past.written.iter().rev().find_map(|old| line::exactly(old, &path));
        let at = match kind {
            FindingKind::LeftBehind => in_old(),
            FindingKind::Lost => line::exactly(manifest, &path).or_else(in_old),
            _ => None,
        };
        let plain = Self::plain(kind, cause, manifest, path, observed);
        Self {
            severity: severity.or(is_overcome.then_some(Severity::Warning)).unwrap_or(plain.severity),
            why: why.unwrap_or(plain.why),
            remedy: remedy.or_else(|| Some(fix.as_ref()?.words.clone())).unwrap_or(plain.remedy),
            named: if kind == FindingKind::Invalid { plain.named } else { named },
            at: at.unwrap_or(plain.at),
            wanted,
            found,
            is_exact,
            also,
            other,
            fix,
            ..plain
        }
    }

    /// One finding for each cause among `all`, which are of one object. A field of no known cause comes along with the rest.
    pub(super) fn by_cause(all: Vec<Difference>, evidence: &Evidence, earlier: &[Self]) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::new();
        for finding in all.into_iter().map(|difference| Self::new(difference, evidence, earlier)) {
            let Some(first) = merged.iter_mut().find(|first| first.cause == finding.cause) else {
                merged.push(finding);
                continue;
            };
            first.also.push(finding.path);
            if let (Some(Change::Edit(edits)), Some(Change::Edit(more))) =
                (first.fix.as_mut().map(|fix| &mut fix.change), finding.fix.map(|fix| fix.change))
            {
                edits.extend(more);
            }
        }
        if merged.iter().any(Self::is_explained) {
            merged.retain(Self::is_explained);
        }
        merged
    }

    /// One that does not come of the three stages. It points at the line of `path` in `manifest`.
    pub fn stated(
        kind: FindingKind,
        cause: &'static Cause,
        (manifest, path): (&Manifest, Path),
        [wanted, found]: [&str; 2],
    ) -> Self {
        Self::plain(kind, cause, manifest, path, Observed::Stated { wanted: wanted.into(), found: found.into() })
    }

    fn plain(kind: FindingKind, cause: &'static Cause, manifest: &Manifest, path: Path, observed: Observed) -> Self {
        Self {
            kind,
            severity: kind.severity(),
            observed,
            cause,
            why: cause.why.to_owned(),
            remedy: cause.remedy.to_owned(),
            object: manifest.id.clone(),
            at: line::nearest(manifest, &path),
            named: path.clone(),
            path,
            also: Vec::new(),
            other: None,
            fix: None,
            wanted: None,
            found: None,
            is_exact: false,
        }
    }

    /// Its cause, as a file's name.
    pub fn name(&self) -> String {
        if self.is_explained() { self.cause.name.to_owned() } else { format!("unexplained-{}", self.kind) }
    }

    pub fn is_explained(&self) -> bool {
        *self.cause != causes::UNKNOWN
    }

    /// Whether one of its path and `other` lies within the other.
    pub fn overlaps(&self, other: &Path) -> bool {
        let is_alike = |pair: (&Segment, &Segment)| match pair {
            (Segment::Index(_), Segment::Select(_)) | (Segment::Select(_), Segment::Index(_)) => true,
            (ours, theirs) => ours == theirs,
        };
        self.path.0.iter().zip(&other.0).all(is_alike)
    }

    /// Wanted and found in words.
    pub fn mismatch(&self) -> Mismatch {
        let show = |value: &Option<Value>| value.as_ref().map_or_else(|| "absent".to_owned(), Value::to_string);
        let (wanted, found) = (show(&self.wanted), show(&self.found));
        let (wanted, found) = match &self.observed {
            Observed::Refusal(refusal) if self.kind == FindingKind::Invalid => {
                ("the server takes it".to_owned(), refusal.to_string())
            }
            Observed::Refusal(refusal) => ("the upgrade succeeds".to_owned(), refusal.to_string()),
            Observed::StillThere => ("gone".to_owned(), "still there".to_owned()),
            Observed::NoObject => ("it exists".to_owned(), "no such object".to_owned()),
            Observed::Terminating => ("it exists".to_owned(), "it is being deleted".to_owned()),
            Observed::SecondApply(what) => {
                let detail = match (self.path.0.is_empty(), self.wanted == self.found) {
                    (true, _) => String::new(),
                    _ if *what != SecondApply::Claims => format!(": {wanted} becomes {found}"),
                    (_, true) => format!(": it sends {wanted} again"),
                    _ if self.wanted.is_none() => format!(": it removes {found}, which the server fills in again"),
                    _ if self.found.is_none() => format!(": it sends {wanted}, which the server does not keep"),
                    _ => format!(": it sends {wanted}, and the server keeps {found}"),
                };
                ("applying it again changes nothing".to_owned(), format!("{}{detail}", what.in_words()))
            }
            Observed::Stated { wanted, found } => (wanted.clone(), found.clone()),
            Observed::Order => (format!("the order {wanted}"), format!("the order {found}")),
            _ => (wanted, found),
        };
        Mismatch::new(wanted, found).at(&self.path).of(&self.object)
    }
}
