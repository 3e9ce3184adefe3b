//! A watcher's place in a resource's history.
//!
//! Watchers read the shared history at their own pace and writers queue nothing for them, so a slow watcher holds up
//! nobody. One that falls behind the history gets a 410.

use std::sync::Arc;

use super::{Filter, Registry, Target};
use crate::rules::{Edit, Reason, Status};
use crate::store::{self, Expired, Object, ObjectRevision};

/// How many changes one read looks at, so that it never holds the server for long.
const BATCH: usize = 256;

pub(crate) struct Event {
    /// `ADDED`, `MODIFIED` or `DELETED`.
    pub(crate) kind: &'static str,
    pub(crate) object: Arc<Object>,
}

#[derive(Clone)]
pub(crate) struct Cursor {
    pub(crate) target: Target,
    pub(crate) filter: Filter,
    /// Every change up to here has been seen.
    pub(crate) revision: u64,
}

impl Registry {
    /// The next events, and none only if the cursor has caught up.
    pub(crate) fn advance(&self, cursor: &mut Cursor) -> Result<Vec<Event>, Status> {
        let Cursor { target, filter, revision } = cursor;
        let changes = self.collection(&target.served.family).history.since(*revision).map_err(|Expired(oldest)| {
            Status::new(410, Reason::Expired, format!("too old resource version: {revision} ({oldest})"))
        })?;
        let visible = |held: &Option<ObjectRevision>| -> Result<_, Status> {
            let object = held.as_ref().map(|held| self.read(&held.object(), &target.served)).transpose()?;
            Ok(object.filter(|object| self.passes(filter, target, &object.body)))
        };
        let scope = store::key(&target.namespace, "");
        let mut events = Vec::new();
        for change in changes {
            if events.len() == BATCH {
                return Ok(events);
            }
            *revision = change.revision;
            if !change.key.starts_with(&scope) {
                continue;
            }
            let after = visible(&change.after)?;
            // Without a filter, it only matters that there was an object.
            let before = match (&change.before, &after) {
                (Some(_), Some(_)) if filter.is_empty() => after.clone(),
                (before, _) => visible(before)?,
            };
            events.push(match (before, after) {
                (None, None) => continue,
                (None, Some(object)) => Event { kind: "ADDED", object },
                (Some(_), Some(object)) => Event { kind: "MODIFIED", object },
                (Some(mut object), None) => {
                    Arc::make_mut(&mut object).body.set("metadata.resourceVersion", change.revision.to_string());
                    Event { kind: "DELETED", object }
                }
            });
        }
        *revision = self.revision().max(*revision);
        Ok(events)
    }

    /// Whether the resource is still served as it was when the watch began. A changed definition ends its watches.
    pub(crate) fn still_serves(&self, target: &Target) -> bool {
        let Some(watched) = &target.served.family.definition else { return true };
        let resource = &target.served.resource;
        let current =
            self.catalog.family(&resource.group, &resource.plural).and_then(|family| family.definition.as_ref());
        current.is_some_and(|current| {
            ["metadata.uid", "metadata.generation"]
                .iter()
                .all(|path| current.source.at(path) == watched.source.at(path))
        })
    }
}
