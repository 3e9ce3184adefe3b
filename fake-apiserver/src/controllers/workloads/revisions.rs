//! Naming templates, and keeping past ones as ControllerRevisions.

use super::{count, members};
use crate::controllers::api::Resource;
use crate::controllers::prelude::*;

/// A hash of `owner`'s template, and a name made of it that no object of `resource` has.
///
/// It has the real hash's look but not its value, which depends on how Go prints its structs.
pub(super) fn fresh_name(api: &Api, owner: &Object, resource: Resource) -> (String, String) {
    const LETTERS: &[u8; 10] = b"456789bcdf";
    let fold = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let mut number = owner.body.at("spec.template").to_string().bytes().fold(0x811c_9dc5, fold);
    let prefix = &owner.name()[..owner.name().floor_char_boundary(242)];
    loop {
        let hash: String =
            number.to_string().bytes().map(|digit| char::from(LETTERS[usize::from(digit - b'0')])).collect();
        let name = format!("{prefix}-{hash}");
        if api.get(resource, owner.namespace(), &name).is_none() {
            return (hash, name);
        }
        number = number.wrapping_add(1);
    }
}

/// The revisions of a StatefulSet or a DaemonSet.
pub(super) struct History {
    /// That of the present template.
    pub(super) latest: Arc<Object>,
    /// Oldest first.
    past: Vec<Arc<Object>>,
}

impl History {
    /// Records the present template, or makes it the latest again. `label` is where a revision has its hash.
    pub(super) fn record(api: &mut Api, owner: &Object, label: &str) -> Result<Self, Status> {
        let mut past = members::claim(api, owner, api::REVISIONS)?;
        past.sort_by_key(|revision| count(revision, "revision"));
        let template = owner.body.at("spec.template");
        let same = past.iter().rposition(|revision| template_of(revision) == *template).map(|index| past.remove(index));
        let next = past.last().map_or(0, |revision| count(revision, "revision")).saturating_add(1);
        let latest = match same {
            Some(same) if count(&same, "revision") >= next => same,
            Some(same) => api.edit(&same, None, |body| _ = body.set("revision", next))?,
            None => {
                let (hash, name) = fresh_name(api, owner, api::REVISIONS);
                let mut metadata = members::metadata(owner, template);
                metadata.set("name", name).copy_from(&owner.body["metadata"], "annotations").place("labels")[label] =
                    hash.into();
                let mut revision =
                    json!({"metadata": metadata, "revision": next, "data": {"spec": {"template": template}}});
                revision.set("data.spec.template.$patch", "replace");
                api.create(api::REVISIONS, revision)?
            }
        };
        Ok(Self { latest, past })
    }

    pub(super) fn named(&self, name: &str) -> Option<&Arc<Object>> {
        self.past.iter().chain([&self.latest]).find(|revision| revision.name() == name)
    }

    /// Deletes the oldest of those that are not `in_use`, down to `owner`'s limit.
    pub(super) fn trim(&self, api: &mut Api, owner: &Object, in_use: impl Fn(&Object) -> bool) -> Result<(), Status> {
        let idle = self.past.iter().rev().filter(|revision| !revision.is_deleting() && !in_use(revision));
        idle.skip(count(owner, "spec.revisionHistoryLimit")).try_for_each(|revision| api.delete(revision))
    }
}

pub(super) fn template_of(revision: &Object) -> Value {
    let mut template = revision.body.at("data.spec.template").clone();
    template.remove_at("$patch");
    template
}
