//! Who owns which field: the field manager, set up for one request.

use std::collections::HashSet;

use reapply_model::value::Value;

use super::{Registry, Target};
use crate::codec::typed::Unwritten;
use crate::kinds::{Cluster, Subresource};
use crate::merge::{FieldManager, Versions};
use crate::rules::{Edit, Feature};
use crate::schema::Type;
use crate::store::Object;

struct FamilyVersions<'a> {
    registry: &'a Registry,
    target: &'a Target,
}

impl Versions for FamilyVersions<'_> {
    fn type_of(&self, api_version: &str) -> Option<Type> {
        let family = &self.target.served.family;
        // The real server does not notice that a custom version is gone until it tries to convert to it.
        let gone = family.definition.as_ref().map(|_| family.storage());
        family.version(api_version).or(gone).map(|version| version.ty.clone())
    }

    fn convert(&self, object: &Value, api_version: &str) -> Result<Value, String> {
        let family = &self.target.served.family;
        let invalid = || format!("request to convert CR to an invalid group/version: {api_version}");
        let to = family.version(api_version).ok_or_else(invalid)?;
        self.registry.convert(object.clone(), family, to).map_err(|status| status.message.clone())
    }

    fn unowned(&self, api_version: &str) -> &[&str] {
        let Target { served, subresource, .. } = self.target;
        // A custom kind resets fields only in the request's own version.
        let version =
            served.family.version(api_version).filter(|it| it.custom().is_none() || api_version == served.api_version);
        version.map_or(&[], |version| self.registry.api(version).unowned(*subresource))
    }
}

impl Registry {
    /// Whether the release has managedFields and server-side apply.
    pub(crate) fn tracks_fields(&self) -> bool {
        self.release().has(Feature::ManagedFields)
    }

    /// Gives `manager` what `body` changes.
    pub(super) fn own(
        &self,
        target: &Target,
        live: Option<&Object>,
        (mut body, unwritten): (Value, &Unwritten),
        manager: &str,
    ) -> Object {
        let sent = body.remove_at("metadata.managedFields");
        let update = |fields: &FieldManager| FieldManager { unwritten, ..*fields }.update(&body, sent.as_ref());
        let managers = self.tracks_fields().then(|| self.with_field_manager(target, live, manager, update));
        Object { body, managers: managers.or_else(|| Some(live?.managers.clone())).unwrap_or_default() }
    }

    pub(super) fn with_field_manager<T>(
        &self,
        target: &Target,
        live: Option<&Object>,
        manager: &str,
        run: impl FnOnce(&FieldManager<'_>) -> T,
    ) -> T {
        let (served, subresource) = (&target.served, target.subresource);
        // The zero object only matters for an object that nobody owns yet.
        let owned = live.is_some_and(|live| !live.managers.is_empty());
        run(&FieldManager {
            versions: &FamilyVersions { registry: self, target },
            api_version: &served.api_version,
            kind: &served.resource.kind,
            subresource: subresource.map_or("", Subresource::name),
            now: &self.now(),
            release: self.release(),
            unwritten: &Unwritten::default(),
            live: live.map(|live| (&live.body, &live.managers)),
            manager,
            empty: &if owned { Value::Null } else { served.zero_object() },
        })
    }

    /// Drops owner references that repeat an earlier one in every field.
    pub(super) fn drop_repeated_owners(&self, body: &mut Value, patched: bool) {
        let Some(Value::Array(owners)) =
            body.at_mut("metadata.ownerReferences").filter(|_| self.release().has(Feature::OwnerDeduplication))
        else {
            return;
        };
        let (mut seen, mut repeated) = (HashSet::new(), Vec::new());
        owners.retain(|owner| {
            let first = seen.insert(owner.to_string());
            if !first {
                repeated.push(owner.text("uid").to_owned());
            }
            first
        });
        if !repeated.is_empty() {
            let when = if patched { " after mutating admission happens" } else { "" };
            self.warn(format!(
                ".metadata.ownerReferences contains duplicate entries{when}; API server dedups owner references in 1.20+, \
                 and may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: {}",
                repeated.join(", ")
            ));
        }
    }
}
