//! The likely cause of a finding, from the evidence alone.

use reapply_model::is_zero;
use reapply_model::schema::{Shape, Type};
use serde_json::{Map, Value};

use super::Kind;
use super::compare::Evidence;
use crate::assert::{Lookup, Path, Segment};
use crate::tool::LAST_APPLIED;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cause {
    /// The field was written by `create`, so no apply has a record of it.
    Created,
    /// An earlier installer still owns the field.
    HandOver,
    DuplicateKey,
    /// Two items differ in a key that a strategic merge does not know, as ports do in `protocol`.
    SharedMergeKey,
    StringData,
    ServiceAccountAlias,
    /// An update leaves the field as it is: a Service's address, a Namespace's finalizers.
    KeptByServer,
    /// Another manager's field went with the map or list around it.
    OthersField,
    /// Someone changed the field by hand, and the tool did not put it back.
    Drift,
    Order,
    ExplicitNull,
    /// Server-side apply turns a struct that lost its members into null.
    Emptied,
    /// The server takes the old value for an update that has none.
    Inherited,
    LargeInteger,
    /// The server drops the field from every write.
    NotStored,
    DefaultIsKept,
    NotPruned,
    Immutable,
    StoredVersion,
    Conflict,
    /// The old member of a union stays beside the new one.
    Union,
    /// An old list item stays beside its successor, and they clash.
    ClashingItem,
    AnnotationTooLong,
    NotAdopted,
    ZeroValue,
    /// An empty map or list makes each apply a write.
    EmptyCollection,
    Quantity,
    /// Defaults within a list that is replaced whole.
    DefaultsInList,
    /// A default beside the members of a union that the manifest gives.
    DefaultInUnion,
    /// The patch strategy `replace` puts the field in every patch.
    AlwaysSent,
    Status,
    Unknown,
}

/// Words of an error, and the cause that they point to. The first to match counts.
const REFUSALS: [(&[&str], Cause); 12] = [
    (&["spec.ports: Required value", "duplicate nodePort"], Cause::SharedMergeKey),
    (&["may not be set to 'None'"], Cause::KeptByServer),
    (&["metadata.annotations: Too long"], Cause::AnnotationTooLong),
    (&["invalid ownership metadata"], Cause::NotAdopted),
    (&["Apply failed with"], Cause::Conflict),
    (&["duplicate entries for key", "$setElementOrder"], Cause::DuplicateKey),
    (&["status.storedVersions"], Cause::StoredVersion),
    (
        &[
            "immutable",
            "oldSelf",
            "may not change",
            "cannot change",
            "may not be changed",
            "cannot be changed",
            "updates to ",
            "may not be updated",
            "cannot be updated",
            "can not be less than",
            "only dynamically provisioned",
            "may not add or remove",
        ],
        Cause::Immutable,
    ),
    (&["Invalid value: \"null\""], Cause::ExplicitNull),
    (&["Duplicate value", "must be unique"], Cause::ClashingItem),
    (
        &[
            "may not be specified when",
            "more than 1",
            "more than one",
            "be both set",
            "only allowed for",
            "may not be used",
        ],
        Cause::Union,
    ),
    (
        &[
            "may only be",
            "exactly one of",
            "only one of",
            "at most one of",
            "cannot set both",
            "mutually exclusive",
            "simultaneously",
        ],
        Cause::Union,
    ),
];

impl Cause {
    pub(super) fn of_refusal(message: &str) -> Self {
        let matches = |(words, _): &&(&[&str], Self)| words.iter().any(|words| message.contains(words));
        REFUSALS.iter().find(matches).map_or(Self::Unknown, |(_, cause)| *cause)
    }

    pub(super) fn of_field(kind: Kind, path: &Path, evidence: &Evidence) -> Self {
        let Evidence { manifest, past, .. } = evidence;
        let last = if let Some(Segment::Key(key)) = path.0.last() { key.as_str() } else { "" };
        let is_in = |object: &Value| matches!(path.lookup(object), Lookup::Found(..));
        let was_plain = past.written.iter().any(|old| old.value["stringData"].get(last).is_some());
        let recorded = evidence.before.and_then(|before| before["metadata"]["annotations"][LAST_APPLIED].as_str());
        let is_recorded = || recorded.and_then(|text| serde_json::from_str(text).ok()).is_some_and(|old| is_in(&old));
        let has_null = |map: &str| {
            path.0.contains(&Segment::Key(map.to_owned()))
                && manifest.value["metadata"][map].as_object().is_some_and(|map| map.values().any(Value::is_null))
        };
        let at = |object| if let Lookup::Found(value, _) = path.lookup(object) { Some(value) } else { None };
        let written = at(&manifest.value);
        let is_edit = |[before, after]: &[Value; 2]| path.lookup(before) != path.lookup(after);
        match kind {
            Kind::LeftBehind if was_plain && manifest.id.is_secret() => Self::StringData,
            _ if last == "serviceAccountName" && !past.foreign.iter().any(is_edit) => Self::ServiceAccountAlias,
            Kind::LeftBehind if last == "ipFamilyPolicy" && (!past.created || is_recorded()) => Self::Inherited,
            Kind::Lost if written.is_some_and(|it| it.as_object().is_some_and(Map::is_empty)) => Self::Emptied,
            Kind::Lost if past.written.iter().any(|old| has_repeats(at(&old.value))) => Self::DuplicateKey,
            Kind::WrongValue if written.and_then(Value::as_i64).is_some_and(|it| it.unsigned_abs() > 1 << 53) => {
                Self::LargeInteger
            }
            Kind::LeftBehind if last == "clusterIP" => Self::KeptByServer,
            _ if last == "ipFamilies" && manifest.id.kind == "Service" => Self::KeptByServer,
            _ if manifest.id.is_namespace() && path.to_string() == "spec.finalizers" => Self::KeptByServer,
            Kind::LeftBehind if past.created && !is_recorded() => Self::Created,
            Kind::LeftBehind if !evidence.owners(path).is_empty() => Self::HandOver,
            Kind::LeftBehind => Self::Unknown,
            _ if has_null("annotations") || has_null("labels") => Self::ExplicitNull,
            _ if past.foreign.iter().any(is_edit) => Self::Drift,
            _ => Self::Unknown,
        }
    }

    /// Why a tool sends `sent` at `path` every time, where the server keeps `kept`.
    pub(super) fn of_repeat(path: &Path, sent: Option<&Value>, kept: Option<&Value>, ty: Option<&Type>) -> Self {
        let first = if let Some(Segment::Key(key)) = path.0.first() { key.as_str() } else { "" };
        let is_custom = ty.is_some_and(|ty| ty.go_name.is_empty());
        let ty = ty.and_then(|ty| path.type_in(ty).ok().flatten());
        let is_in_list = path.0.iter().any(|segment| is_sent_whole(segment, is_custom));
        match (first, sent) {
            ("", _) => Self::Unknown,
            ("stringData", _) => Self::StringData,
            ("status", _) => Self::Status,
            _ if sent == kept => Self::AlwaysSent,
            (_, None) if is_in_list => Self::DefaultsInList,
            (_, None) => Self::DefaultInUnion,
            (_, Some(sent)) if is_zero(sent) => Self::ZeroValue,
            _ if ty.is_some_and(|ty| matches!(ty.shape, Shape::Quantity)) => Self::Quantity,
            _ => Self::Unknown,
        }
    }
}

/// Whether `segment` leads into a list that a patch replaces whole, as it does each of a custom resource's.
pub(super) fn is_sent_whole(segment: &Segment, is_custom: bool) -> bool {
    matches!(segment, Segment::Index(_)) || is_custom && matches!(segment, Segment::Select(_))
}

fn has_repeats(set: Option<&Value>) -> bool {
    let items = super::keys::items(set);
    (1..items.len()).any(|at| items[..at].contains(&items[at]))
}
