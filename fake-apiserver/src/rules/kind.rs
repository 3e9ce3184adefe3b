//! What the write pipeline asks of a kind.

use serde_json::Value;

use super::{Check, Edit, Status, Subject};
use crate::schema::{Release, Resource};

/// A fault of a past release that can be turned on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// Kubernetes 1.7 mirrored init containers into annotations, and let those win on input.
    InitContainerAnnotations,
}

impl Quirk {
    pub(crate) const ALL: [(&'static str, Self); 1] = [("init-container-annotations", Self::InitContainerAnnotations)];
}

/// The server and API version that an object is written in.
#[derive(Clone, Copy)]
pub(crate) struct Api<'a> {
    pub(crate) release: Release,
    pub(crate) quirks: &'a [Quirk],
    pub(crate) resource: &'a Resource,
}

/// What rules may see of the server. Resources are named by storage group and plural.
pub(crate) trait Cluster {
    fn get(&self, group: &str, plural: &str, namespace: &str, name: &str) -> Option<&Value>;

    /// The objects in `namespace`, or all if it is empty, in key order.
    fn list(&self, group: &str, plural: &str, namespace: &str) -> Vec<&Value>;

    /// Whether some object of the resource has `claim` among its [`Rules::claims`].
    fn is_claimed(&self, group: &str, plural: &str, claim: &str) -> bool;

    /// The server's clock, in RFC 3339.
    fn now(&self) -> String;

    /// A number from the server's generator, which users can seed.
    fn random(&self) -> u64;

    /// Adds a warning to the answer.
    fn warn(&self, warning: String);
}

/// One create or update.
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub(crate) api: Api<'a>,
    /// The live object in the request's version, on an update.
    pub(crate) old: Option<&'a Value>,
    /// `""` for the resource itself, `"status"`, `"finalize"` and so on. A write to `scale` arrives as `""`.
    pub(crate) subresource: &'a str,
    pub(crate) dry_run: bool,
    /// Whether a new object had labels before it was defaulted.
    pub(crate) sent_labels: bool,
    /// The request's body as it came, for the rare rule that tells an empty list from a missing one.
    pub(crate) sent: &'a [u8],
    pub(crate) cluster: &'a dyn Cluster,
}

impl Write<'_> {
    /// `object` as the subject of a refusal.
    pub(crate) fn subject<'b>(&'b self, object: &'b Value) -> Subject<'b> {
        let resource = self.api.resource;
        Subject { group: &resource.group, kind: &resource.plural, name: object.text("metadata.name") }
    }
}

/// Facts about a kind that need no code.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    /// Dotted paths whose change raises `metadata.generation`. With none, objects have no generation.
    pub(crate) generation: &'static [&'static str],
    /// Whether `PUT` creates a missing object.
    pub(crate) create_on_update: bool,
    /// Whether `PUT` may leave out `resourceVersion`.
    pub(crate) unconditional_update: bool,
    /// Whether `DELETE` answers with the object, and not with a `Status`.
    pub(crate) returns_deleted: bool,
    /// Whether a `DELETE` with no policy orphans dependents.
    pub(crate) orphans_by_default: bool,
    /// Whether `status` is emptied on create, and kept from the live object on update, given a `status` subresource.
    pub(crate) resets_status: bool,
    /// Dotted paths that a write to `status` cannot change.
    pub(crate) status_keeps: &'static [&'static str],
}

impl Facts {
    /// What most kinds have.
    pub(crate) const USUAL: Self = Self {
        generation: &[],
        create_on_update: false,
        unconditional_update: true,
        returns_deleted: false,
        orphans_by_default: false,
        resets_status: true,
        status_keeps: &["spec"],
    };
}

/// What the `scale` subresource shows of an object.
pub(crate) struct Scale {
    /// `None` when a custom resource leaves the field out.
    pub(crate) replicas: Option<i64>,
    pub(crate) current: i64,
    pub(crate) selector: String,
}

/// A column of a table.
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Column {
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) format: String,
    pub(crate) description: String,
    pub(crate) priority: i64,
}

/// A kind's behaviour, in the order in which a write meets it. Objects are JSON in the version that `Api` names, after
/// the typed round trip: zero values with `omitempty` are gone, and structs that are not pointers are present.
pub(crate) trait Rules: Send + Sync {
    fn facts(&self, _api: Api<'_>) -> Facts {
        Facts::USUAL
    }

    /// What decoding does: defaults, and what the trip through the internal version changes (`stringData`, aliases).
    /// It runs again before storing, as the real server decodes what it stored, so it must be idempotent.
    fn default(&self, _object: &mut Value, _api: Api<'_>) {}

    /// What the version that an object was just converted into lacks or spells differently. The pipeline sets
    /// `apiVersion`, and drops the fields that a built-in type does not have.
    fn convert(&self, _object: &mut Value, _from: Api<'_>, _to: Api<'_>) -> Result<(), Status> {
        Ok(())
    }

    /// Mutating admission. Nobody owns what it adds.
    fn admit(&self, _object: &mut Value, _write: &Write<'_>) -> Result<(), Status> {
        Ok(())
    }

    /// The kind's create or update rules, and allocation. The pipeline has dealt with `status` as [`Facts`] says, and
    /// deals with `generation` afterwards. A new object has its name and uid.
    fn prepare(&self, _object: &mut Value, _write: &Write<'_>) -> Result<(), Status> {
        Ok(())
    }

    /// Whether the write raises `generation`, where [`Facts::generation`] cannot say it.
    fn changes_generation(&self, object: &Value, old: &Value, api: Api<'_>) -> bool {
        self.facts(api).generation.iter().any(|path| object.at(path) != old.at(path))
    }

    /// Errors and warnings, including the kind's own check of `metadata`. Warnings are dropped if there is an error.
    fn validate(&self, object: &Check<'_>, write: &Write<'_>);

    /// Validating admission, which sees only valid objects.
    fn review(&self, _object: &Value, _write: &Write<'_>) -> Result<(), Status> {
        Ok(())
    }

    /// Top-level fields and the like, as dotted paths, that a write to `subresource` does not come to own.
    fn unowned(&self, subresource: &str, api: Api<'_>) -> &'static [&'static str] {
        match subresource {
            "" if api.resource.subresource("status").is_some() => &["status"],
            "status" => self.facts(api).status_keeps,
            _ => &[],
        }
    }

    /// A dotted path that is stored but left out of answers, except those of a subresource.
    fn hidden(&self, _object: &Value) -> Option<&'static str> {
        None
    }

    /// What no other object of the resource may hold at the same time, such as an address or a port.
    fn claims(&self, _object: &Value) -> Vec<String> {
        Vec::new()
    }

    /// How long deleting the object takes, for a kind that is deleted gracefully.
    fn grace_period(&self, _object: &Value, _requested: Option<i64>) -> Option<i64> {
        None
    }

    /// The warning for a `DELETE` that does not say what should happen to dependents.
    fn deletion_warning(&self, _api: Api<'_>) -> Option<&'static str> {
        None
    }

    /// The value that a field selector on `field` compares with, or the refusal's message if the kind has no such
    /// selector. It is asked about a null object to check a selector. `metadata.name` never gets here.
    fn selectable(&self, _object: &Value, field: &str, _api: Api<'_>) -> Result<String, String> {
        Err(format!(
            "{} is not a known field selector: only \"metadata.name\", \"metadata.namespace\"",
            super::quote(field)
        ))
    }

    /// The dotted path of the replica count that `scale` writes.
    fn replicas_path(&self) -> &str {
        "spec.replicas"
    }

    /// What `scale` shows, for a kind that has it.
    fn scale(&self, _object: &Value) -> Result<Scale, Status> {
        Err(Status::not_implemented("the scale of this kind"))
    }

    /// The columns of `kubectl get`. With none, a table has the name and the creation time.
    fn columns(&self, _api: Api<'_>) -> Vec<Column> {
        Vec::new()
    }

    /// A cell for each column. `now` is in Unix seconds.
    fn cells(&self, _object: &Value, _api: Api<'_>, _now: i64) -> Vec<Value> {
        Vec::new()
    }

    /// The condition of the object's row, by which a client can tell that it has ended.
    fn row_condition(&self, _object: &Value) -> Option<Value> {
        None
    }
}
