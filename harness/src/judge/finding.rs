//! One way in which an upgrade did not give NEW.

use std::fmt;

use serde_json::Value;

use super::Cause;
use crate::assert::{Mismatch, Path, Segment};
use crate::input::{Location, Manifest, ObjectId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Refused,
    Lost,
    LeftBehind,
    WrongValue,
    NeverSettles,
    StaleDefault,
    Orphan,
}

#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub kind: Kind,
    pub cause: Cause,
    pub object: ObjectId,
    /// Empty if it concerns the whole object.
    pub path: Path,
    /// `None` for absent. For `never-settles`, what the tool sends again.
    pub wanted: Option<Value>,
    pub found: Option<Value>,
    /// For `refused`, the error. For `never-settles`, what the second apply did.
    pub message: String,
    /// The line in OLD for what is left behind, and otherwise in NEW.
    pub at: Location,
    /// Whether `wanted` is simply the value that should lie at `path`.
    pub(super) is_exact: bool,
    /// For `lost`: whether it is another manager's write, and not NEW's.
    pub(super) is_theirs: bool,
    /// For `never-settles`: whether the second apply wrote, and did not only say so.
    pub writes: bool,
    /// For `left-behind`: the managers that own the field.
    pub owners: Vec<String>,
}

impl Kind {
    /// A note does not change the exit status.
    pub fn is_note(self) -> bool {
        matches!(self, Self::StaleDefault | Self::Orphan)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Refused => "refused",
            Self::Lost => "lost",
            Self::LeftBehind => "left-behind",
            Self::WrongValue => "wrong-value",
            Self::NeverSettles => "never-settles",
            Self::StaleDefault => "stale-default",
            Self::Orphan => "orphan",
        })
    }
}

impl Finding {
    pub(super) fn new(kind: Kind, cause: Cause, manifest: &Manifest) -> Self {
        Self {
            kind,
            cause,
            object: manifest.id.clone(),
            path: Path::default(),
            wanted: None,
            found: None,
            message: String::new(),
            at: manifest.node.at.clone(),
            is_exact: true,
            is_theirs: false,
            writes: false,
            owners: Vec::new(),
        }
    }

    /// Its cause, as a file's name.
    pub fn name(&self) -> String {
        match self.cause {
            Cause::Unknown => format!("unexplained-{}", self.kind),
            cause => cause.advice().name.to_owned(),
        }
    }

    /// Whether the path of one lies within the other's.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_alike = |pair: (&Segment, &Segment)| match pair {
            (Segment::Index(_), Segment::Select(_)) | (Segment::Select(_), Segment::Index(_)) => true,
            (ours, theirs) => ours == theirs,
        };
        self.object == other.object && self.path.0.iter().zip(&other.path.0).all(is_alike)
    }

    /// Whether no tool could have done better, short of deleting the object: an immutable field, or one that the server
    /// does not store.
    pub fn is_the_servers_doing(&self) -> bool {
        matches!(self.cause, Cause::Immutable | Cause::StoredVersion | Cause::NotStored | Cause::KeptByServer)
    }

    /// Wanted and found in words, with no value of a Secret.
    pub fn mismatch(&self) -> Mismatch {
        let is_metadata = matches!(self.path.0.first(), Some(Segment::Key(key)) if key == "metadata" || key == "type");
        let is_secret = self.object.is_secret() && !is_metadata && !self.path.0.is_empty();
        let show = |value: &Option<Value>, hidden: &str| match value {
            None => "absent".to_owned(),
            Some(_) if is_secret => hidden.to_owned(),
            Some(value) => value.to_string(),
        };
        let other = if self.wanted.is_some() { "(another secret value)" } else { "(a secret value)" };
        let (wanted, found) = (show(&self.wanted, "(a secret value)"), show(&self.found, other));
        let (wanted, found) = match self.kind {
            Kind::Refused => ("the upgrade succeeds".to_owned(), self.message.clone()),
            Kind::Orphan => ("gone".to_owned(), "still there".to_owned()),
            Kind::Lost if self.path.0.is_empty() => ("it exists".to_owned(), "no such object".to_owned()),
            Kind::NeverSettles => {
                let detail = match (self.path.0.is_empty(), self.wanted == self.found) {
                    (true, _) => String::new(),
                    _ if self.writes => format!(": {wanted} becomes {found}"),
                    (_, true) => format!(": it sends {wanted} again"),
                    _ if self.wanted.is_none() => format!(": it removes {found}, which the server fills in again"),
                    _ if self.found.is_none() => format!(": it sends {wanted}, which the server does not keep"),
                    _ => format!(": it sends {wanted}, and the server keeps {found}"),
                };
                ("a second apply changes nothing".to_owned(), format!("{}{detail}", self.message))
            }
            _ if self.cause == Cause::Order => (format!("the order {wanted}"), format!("the order {found}")),
            _ if self.cause == Cause::HandOver => (wanted, format!("{found}, owned by {}", self.owners.join(", "))),
            _ => (wanted, found),
        };
        Mismatch::new(wanted, found).at(&self.path).of(&self.object)
    }
}
