//! How a kind is described. Each one is a constant that overrides some of [`Kind::PLAIN`].

use reapply_model::value::Value;

use super::pod::equivalent;
use super::print::Column;
use super::validators::{metadata_update, subdomain_metadata};
use super::{Api, Write};
use crate::codec::typed::Unwritten;
use crate::rules::{Check, Edit, Feature, Status};

/// One check of a whole object. The real server runs some twice, and then reports their causes twice.
pub(super) type Validator = fn(&Check, &Write);

/// The value that a field selector compares with, or the message that refuses the selector.
pub(super) type Selected = Result<String, String>;

/// A kind's behaviour, in the order in which a write meets it. Objects are JSON in the version that `Api` names, after
/// the typed round trip: zero values with `omitempty` are gone, and structs that are not pointers are present.
pub(crate) struct Kind {
    pub(crate) strategy: Strategy,
    /// Where its pod template is. That is defaulted, and loses its gated fields, before the kind's own rules run.
    pub(crate) pod_template: Option<&'static str>,
    /// What decoding does: defaults, and what the trip through the internal version changes (`stringData`, aliases).
    /// It runs again before storing, as the real server decodes what it stored, so it must be idempotent.
    pub(super) default: fn(&mut Value, Api),
    /// Takes out of the object's unwritten parts the empty maps that defaults give to a stored object too.
    pub(crate) default_maps: fn(&mut Value, &Value),
    /// Refuses what that trip cannot take, such as an annotation that stands for a number and is none.
    pub(super) readable: fn(&Value, &Write) -> Result<(), Status>,
    /// What the version that an object was just converted into lacks or spells differently. The registry sets
    /// `apiVersion`, and drops the fields that a built-in type does not have.
    pub(crate) convert: fn(&mut Value, Api, Api),
    /// Whether a write loses the fields behind closed gates. Some releases forget that for a kind, or for its status.
    pub(super) is_gated: fn(&Write) -> bool,
    /// The kind's create or update rules, and allocation. The registry has dealt with `status` as [`Strategy`] says,
    /// and deals with `generation` afterwards. A new object has its name and uid.
    pub(super) prepare: fn(&mut Value, &Write) -> Result<(), Status>,
    pub(super) create: &'static [Validator],
    pub(super) update: &'static [Validator],
    pub(super) subresource: &'static [Validator],
    /// What no other object of the resource may hold at the same time, such as an address or a port.
    pub(crate) claims: fn(&Value) -> Vec<String>,
    /// A path that is stored but left out of answers, except those of a subresource.
    pub(crate) hidden: fn(&Value) -> Option<&'static str>,
    /// How long deleting the object takes, given what was asked, for a kind that is deleted gracefully.
    pub(crate) grace_period: fn(&Value, Option<i64>) -> Option<i64>,
    /// What `scale` shows, for a kind that has it.
    pub(crate) scale: fn(&Value, Api) -> Result<Scale, Status>,
    /// The paths of the texts that field selectors may name.
    pub(super) selectable: &'static [&'static str],
    /// Overrules that for a field. It is asked about a null object to check a selector.
    pub(super) select: fn(&Value, &str, Api) -> Option<Selected>,
    /// With none, a table has the name and the creation time.
    pub(super) columns: &'static [Column],
    /// The condition of the object's row, by which a client can tell that it has ended.
    pub(crate) row_condition: fn(&Value) -> Option<Value>,
}

impl Kind {
    /// A kind of which only the metadata is checked.
    pub(crate) const PLAIN: Self = Self {
        strategy: Strategy::USUAL,
        pod_template: None,
        default: |_, _| {},
        default_maps: |_, _| {},
        readable: |_, _| Ok(()),
        convert: |_, _, _| {},
        is_gated: |_| true,
        prepare: |_, _| Ok(()),
        create: &[subdomain_metadata],
        update: &[subdomain_metadata, metadata_update],
        subresource: &[metadata_update],
        claims: |_| Vec::new(),
        hidden: |_| None,
        grace_period: |_, _| None,
        scale: |_, _| Err(Status::not_implemented("the scale of this kind")),
        selectable: &[],
        select: |_, _, _| None,
        columns: &[],
        row_condition: |_| None,
    };
}

/// How the registry treats a kind.
#[derive(Clone, Copy)]
pub(crate) struct Strategy {
    pub(crate) generation: Generation,
    /// Whether `PUT` creates a missing object.
    pub(crate) create_on_update: bool,
    /// Whether `PUT` may leave out `resourceVersion`.
    pub(crate) unconditional_update: bool,
    /// Whether `DELETE` answers with the object, and not with a `Status`.
    pub(crate) returns_deleted: bool,
    /// The versions in which a `DELETE` with no policy orphans dependents.
    pub(crate) orphans_in: &'static [&'static str],
    /// The warning that such a `DELETE` gets.
    pub(crate) orphan_warning: Option<(Feature, &'static str)>,
    /// Whether `status` is emptied on create, and kept from the live object on update, given a `status` subresource.
    pub(crate) resets_status: bool,
    /// Whether a write to the resource itself can come to own fields of `status`, in spite of that subresource.
    pub(crate) owns_status: bool,
    /// Whether anybody comes to own fields of `spec`.
    pub(crate) owns_spec: bool,
    /// The paths that a write to `status` cannot change.
    pub(crate) status_keeps: &'static [&'static str],
    /// Whether a round trip through an older version can change `spec` or `status`.
    pub(crate) converts_lossily: bool,
}

impl Strategy {
    pub(super) const USUAL: Self = Self {
        generation: Generation::Never,
        create_on_update: false,
        unconditional_update: true,
        returns_deleted: false,
        orphans_in: &[],
        orphan_warning: None,
        resets_status: true,
        owns_status: false,
        owns_spec: true,
        status_keeps: &["spec"],
        converts_lossily: false,
    };
}

pub(super) const SPEC_AND_METADATA: &[&str] =
    &["spec", "metadata.labels", "metadata.annotations", "metadata.finalizers", "metadata.ownerReferences"];
pub(super) const CREATED_BY_PUT: Strategy = Strategy { create_on_update: true, ..Strategy::USUAL };
pub(super) const RETURNED_BY_DELETE: Strategy = Strategy { returns_deleted: true, ..Strategy::USUAL };
pub(super) const CONDITIONAL: Strategy = Strategy { unconditional_update: false, ..Strategy::USUAL };
pub(super) const GENERATIONS: Strategy = Strategy { generation: Generation::Of(&["spec"]), ..Strategy::USUAL };

/// What raises `metadata.generation`.
#[derive(Clone, Copy)]
pub(crate) enum Generation {
    Never,
    /// A change at any of these paths.
    Of(&'static [&'static str]),
    /// The same, or anything unwritten there. An empty list is stored as none, so it counts each time that it is sent.
    Exactly(&'static str),
    /// What the function makes of the new and the old object.
    By(fn(&Value, &Value, Api) -> bool),
    Since(Feature, &'static Self),
}

impl Generation {
    pub(crate) fn is_counted(self, api: Api) -> bool {
        match self {
            Self::Since(feature, _) => api.release.has(feature),
            _ => !matches!(self, Self::Never),
        }
    }

    pub(crate) fn is_raised(self, new: &Value, old: &Value, write: &Write) -> bool {
        match self {
            Self::Never => false,
            Self::Of(paths) => paths.iter().any(|path| !equivalent(new.at(path), old.at(path))),
            Self::By(differ) => differ(new, old, write.api),
            Self::Exactly(path) => {
                new.at(path) != old.at(path) || Unwritten::holds(write.unwritten.at(path), new.at(path))
            }
            Self::Since(_, rule) => self.is_counted(write.api) && rule.is_raised(new, old, write),
        }
    }
}

/// What the `scale` subresource shows of an object.
pub(crate) struct Scale {
    /// `None` when a custom resource leaves the field out.
    pub(crate) replicas: Option<i64>,
    pub(crate) current: i64,
    pub(crate) selector: String,
}
