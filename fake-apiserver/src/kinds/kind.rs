//! A kind as a table: its facts, and the checks that each sort of write goes through.

use serde_json::Value;

use super::print::Printed;
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Status, Write, metadata, names};

/// One check of a whole object. The real server runs some twice, and then reports their causes twice.
pub(super) type Step = fn(&Check, &Write);

/// The fields are the methods of [`Rules`], but for validation, which is a list of steps for each sort of write.
pub(super) struct Kind {
    pub(super) facts: Facts,
    pub(super) default: fn(&mut Value, Api),
    pub(super) convert: fn(&mut Value, Api, Api) -> Result<(), Status>,
    /// Runs on creates only.
    pub(super) admit: fn(&mut Value, &Write),
    /// Fields behind a feature gate, each with the first release that keeps it.
    pub(super) gated: &'static [(&'static str, u16)],
    pub(super) prepare: fn(&mut Value, &Write) -> Result<(), Status>,
    pub(super) create: &'static [Step],
    pub(super) update: &'static [Step],
    /// A write to a subresource.
    pub(super) status: &'static [Step],
    pub(super) review: fn(&Value, &Write) -> Result<(), Status>,
    pub(super) hidden: fn(&Value) -> Option<&'static str>,
    pub(super) claims: fn(&Value) -> Vec<String>,
    /// The dotted paths that field selectors may name.
    pub(super) selectable: &'static [&'static str],
    /// What a field selector compares with.
    pub(super) select: fn(&Value, &str, Api) -> String,
    pub(super) columns: &'static [Printed],
}

impl Kind {
    /// A kind of which only the metadata is checked.
    pub(super) const PLAIN: Self = Self {
        facts: Facts::USUAL,
        default: |_, _| {},
        convert: |_, _, _| Ok(()),
        admit: |_, _| {},
        gated: &[],
        prepare: |_, _| Ok(()),
        create: &[subdomain_metadata],
        update: &[subdomain_metadata, metadata_update],
        status: &[metadata_update],
        review: |_, _| Ok(()),
        hidden: |_| None,
        claims: |_| Vec::new(),
        selectable: &[],
        select: |object, field, _| object.text(field).to_owned(),
        columns: &[],
    };
}

/// The release of a gate that is off in every known release.
pub(super) const NEVER: u16 = u16::MAX;

/// `PUT` creates a missing object.
pub(super) const CREATED_BY_PUT: Facts = Facts { create_on_update: true, ..Facts::USUAL };
/// `DELETE` answers with the object.
pub(super) const RETURNED_BY_DELETE: Facts = Facts { returns_deleted: true, ..Facts::USUAL };
/// `PUT` needs a `resourceVersion`.
pub(super) const CONDITIONAL: Facts = Facts { unconditional_update: false, ..Facts::USUAL };
/// A change to `spec` raises `generation`.
pub(super) const GENERATIONS: Facts = Facts { generation: &["spec"], ..Facts::USUAL };

impl Rules for Kind {
    fn facts(&self, _: Api) -> Facts {
        self.facts
    }

    fn default(&self, object: &mut Value, api: Api) {
        (self.default)(object, api);
    }

    fn convert(&self, object: &mut Value, from: Api, to: Api) -> Result<(), Status> {
        (self.convert)(object, from, to)
    }

    fn admit(&self, object: &mut Value, write: &Write) -> Result<(), Status> {
        if write.old.is_none() {
            (self.admit)(object, write);
        }
        Ok(())
    }

    fn prepare(&self, object: &mut Value, write: &Write) -> Result<(), Status> {
        for (path, _) in self.gated.iter().filter(|(_, since)| write.api.release.before(*since)) {
            let (parent, field) = path.rsplit_once('.').unwrap_or(("", path));
            object.each(parent, |parent| _ = parent.remove_at(field));
        }
        (self.prepare)(object, write)
    }

    fn validate(&self, object: &Check, write: &Write) {
        let steps = match (write.old, write.subresource) {
            (None, _) => self.create,
            (_, "") => self.update,
            _ => self.status,
        };
        steps.iter().for_each(|step| step(object, write));
    }

    fn review(&self, object: &Value, write: &Write) -> Result<(), Status> {
        (self.review)(object, write)
    }

    fn unowned(&self, subresource: &str, api: Api) -> &'static [&'static str] {
        match subresource {
            "status" => self.facts.status_keeps,
            _ if api.resource.subresource("status").is_some() && api.resource.kind != "ServiceCIDR" => &["status"],
            _ => &[],
        }
    }

    fn hidden(&self, object: &Value) -> Option<&'static str> {
        (self.hidden)(object)
    }

    fn claims(&self, object: &Value) -> Vec<String> {
        (self.claims)(object)
    }

    fn selectable(&self, object: &Value, field: &str, api: Api) -> Result<String, String> {
        match self.selectable {
            [] => Unselectable.selectable(object, field, api),
            fields if fields.contains(&field) => Ok((self.select)(object, field, api)),
            _ => Err(format!("field label not supported: {field}")),
        }
    }

    fn columns(&self, api: Api) -> Vec<Column> {
        self.columns.iter().filter(|column| column.is_in(api.release)).map(Printed::column).collect()
    }

    fn cells(&self, object: &Value, api: Api, now: i64) -> Vec<Value> {
        let columns = self.columns.iter().filter(|column| column.is_in(api.release));
        columns.map(|column| column.cell(object, api, now)).collect()
    }
}

/// Holds the refusal that kinds with no field selectors of their own give.
struct Unselectable;

impl Rules for Unselectable {
    fn validate(&self, _: &Check, _: &Write) {}
}

/// The live object, or null on a create.
pub(super) fn old<'a>(write: &Write<'a>) -> &'a Value {
    write.old.unwrap_or(&Value::Null)
}

pub(super) fn subdomain_metadata(object: &Check, write: &Write) {
    metadata::validate(&object.at("metadata"), write.api.resource.namespaced, names::DNS_SUBDOMAIN);
}

pub(super) fn label_metadata(object: &Check, write: &Write) {
    metadata::validate(&object.at("metadata"), write.api.resource.namespaced, names::DNS_LABEL);
}

pub(super) fn segment_metadata(object: &Check, write: &Write) {
    metadata::validate(&object.at("metadata"), write.api.resource.namespaced, |name, _, release| {
        names::path_segment(name, release)
    });
}

pub(super) fn metadata_update(object: &Check, write: &Write) {
    metadata::validate_update(&object.at("metadata"), &old(write)["metadata"]);
}

/// Some kinds let finalizers go without a domain, as custom resources do.
pub(super) fn lenient_metadata(object: &Check, write: &Write) {
    metadata::validate_custom(&object.at("metadata"), write.api.resource.namespaced, names::DNS_SUBDOMAIN);
}

pub(super) fn lenient_metadata_update(object: &Check, write: &Write) {
    metadata::validate_custom_update(&object.at("metadata"), &old(write)["metadata"]);
}

/// Reports each of `paths` that has changed.
pub(super) fn immutable(object: &Check, write: &Write, paths: &[&str]) {
    paths.iter().for_each(|path| object.at(path).immutable(old(write).at(path)));
}
