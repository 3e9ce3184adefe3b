//! What the server does to a field, whichever tool writes it.

use reapply_model::facts::{self, Fact};
use reapply_model::status::Status;

use super::{Cause, complains};
use crate::assert::Segment;
use crate::judge::FindingKind::{LeftBehind, StaleDefault};
use crate::judge::differences::{Difference, Observed, SecondApply};
use crate::judge::evidence::Evidence;

pub(super) const UNAVOIDABLE: [Cause; 4] = [STORED_VERSION, KEPT_BY_SERVER, IMMUTABLE, NOT_STORED];

pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "default-is-kept",
        why: "The server filled this default in for OLD, and nothing takes it out again.",
        remedy: "Write the value that you want into NEW.",
        scenario: "",
        explains: |it, _| it.kind == StaleDefault,
    },
    STORED_VERSION,
    KEPT_BY_SERVER,
    IMMUTABLE,
    NOT_STORED,
    Cause {
        name: "string-data",
        why: "The server moves stringData into data, where the tool does not look for it.",
        remedy: "Write data, in base64.",
        scenario: "string-data-key-goes",
        explains: is_write_only,
    },
    Cause {
        name: "service-account-alias",
        why: "The server fills serviceAccountName and its old alias, serviceAccount, in from each other.",
        remedy: "Write the name that you want, such as default, into both.",
        scenario: "service-account-name-goes",
        explains: |it, evidence| it.is_of_manifest() && it.has_alias() && !evidence.is_edited(&it.path),
    },
    Cause {
        name: "inherited",
        why: "The server keeps this field's old value when an update has none.",
        remedy: "Write the value that you want into NEW.",
        scenario: "dropped-ip-family-policy-goes",
        explains: |it, evidence| {
            it.kind == LeftBehind && it.has(Fact::Inherited) && !super::ownership::is_unrecorded(it, evidence)
        },
    },
];

const STORED_VERSION: Cause = Cause {
    name: "stored-version",
    why: "Objects may still be stored in a version that NEW drops.",
    remedy: "Write each object again, and then take the version out of status.storedVersions.",
    scenario: "crd-drops-its-old-version",
    explains: |it, evidence| evidence.manifest.id.is_crd() && complains(it, evidence, |of| of.key == "storedVersions"),
};

pub(crate) const KEPT_BY_SERVER: Cause = Cause {
    name: "kept-by-server",
    why: "The server keeps this field as it is, whatever an update says.",
    remedy: "Delete the object, and apply it again.",
    scenario: "",
    explains: is_kept,
};

const IMMUTABLE: Cause = Cause {
    name: "immutable",
    why: "The server does not let this field change, or not in this way.",
    remedy: "Keep the old value, or delete the object and apply it again.",
    scenario: "selector-gains-a-label",
    explains: is_immutable,
};

pub(super) const NOT_STORED: Cause = Cause {
    name: "not-stored",
    why: "The server does not store this field: the kind's schema lacks it, or its feature is off.",
    remedy: "Check the field's spelling and place, and the release given with --kubernetes.",
    scenario: "",
    explains: |it, _| it.observed == Observed::NotStored,
};

/// A refusal is of this cause if it is about an address that NEW leaves to the server.
fn is_kept(difference: &Difference, evidence: &Evidence) -> bool {
    let is_address = |owner: &str, key: &str| facts::holds(owner, key, Fact::Address);
    difference.has(Fact::Kept) && (difference.kind == LeftBehind || !difference.has(Fact::Generated))
        || complains(difference, evidence, |complaint| {
            complaint.parents.iter().filter(|spec| is_address(spec.type_name(), &complaint.key)).any(|spec| {
                let mut addresses = facts::fields(spec.type_name(), Fact::Address).map(|key| spec.member(key));
                addresses.all(|address| !address.is_written())
            })
        })
}

/// The server takes NEW as a new object. If it has the same complaint when NEW replaces the old one whole, no merge is at
/// fault: the field cannot make that change.
fn is_immutable(difference: &Difference, evidence: &Evidence) -> bool {
    let refused = difference.refusal().and_then(|refusal| refusal.status.as_ref());
    let Some(refused) = refused.filter(|status| matches!(status.code, 403 | 422)) else { return false };
    let is_alike = |replaced: &Status| {
        let is_shared = |cause: &reapply_model::status::Cause| {
            replaced.causes().iter().any(|other| (other.reason, &other.field) == (cause.reason, &cause.field))
        };
        replaced.code == refused.code && (refused.causes().is_empty() || refused.causes().iter().any(is_shared))
    };
    evidence.server.replace(&evidence.manifest.value).is_err_and(|error| error.status().is_some_and(is_alike))
}

fn is_write_only(difference: &Difference, evidence: &Evidence) -> bool {
    let Some(Segment::Key(first)) = difference.path.0.first() else { return false };
    facts::write_only(evidence.ty.map_or("", facts::type_name)).any(|[field, into]| {
        let was_given = || evidence.past.written.iter().any(|old| old.value[field].get(difference.key()).is_some());
        first == into && difference.kind == LeftBehind && was_given()
            || first == field && difference.observed == Observed::SecondApply(SecondApply::Claims)
    })
}
