//! Tools with one well-known fault each, for the catalogue to catch.

use reapply_model::value::Value;

use crate::client::{ApiError, Client, Endpoint, Existing, PatchType, Query, Seen};
use crate::tool::{Claim, Outcome, Task, Tool, ToolError};

const QUERY: Query = &[("fieldManager", "faulty")];

#[derive(Clone, Copy, strum::AsRefStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Faulty {
    /// Succeeds and says "unchanged" at every step, claims every capability, and does nothing.
    Idle,
    /// Refuses every step, which a scenario that wants an error must not be content with.
    Refuser,
    /// Patches the manifest over the live object, and so removes nothing.
    TwoWayMerge,
    /// Puts the manifest in the live object's place.
    BlindReplace,
    DeleteAndRecreate,
    /// Applies server-side, and wins every conflict.
    AlwaysForce,
    /// Applies server-side, and deletes every other object of the same kinds and namespaces.
    PrunesEverything,
    /// Applies server-side, with an annotation that is new each time.
    AlwaysWrites,
}

impl Tool for Faulty {
    fn name(&self) -> &str {
        self.as_ref()
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        let (client, ids) = (&task.client, task.manifests.objects.iter().map(|manifest| &manifest.id));
        match self {
            Self::Idle => return Ok(ids.fold(Outcome::succeeded(), |outcome, id| outcome.claim(id, Claim::Unchanged))),
            Self::Refuser => return Ok(Outcome::failed("no")),
            _ => {}
        }
        let written = task.manifests.objects.iter().try_for_each(|manifest| {
            let endpoint = client.endpoint(&manifest.id)?;
            let is_built_in = client.profile.type_of(&manifest.id.api_version, &manifest.id.kind).is_some();
            self.write(client, &endpoint, &endpoint.scoped(&manifest.value), is_built_in).map(drop)
        });
        let written =
            written.and_then(|()| if matches!(self, Self::PrunesEverything) { prune_all(task) } else { Ok(()) });
        Ok(written.map_or_else(Outcome::failed, |()| Outcome::succeeded()))
    }

    fn render(&self, task: &Task) -> Result<Outcome, ToolError> {
        match self {
            Self::Idle => Ok(Outcome::rendered("")),
            Self::Refuser => self.apply(task),
            _ => Err(ToolError::Unsupported("it renders no overlays".to_owned())),
        }
    }

    fn can(&self, capability: &str) -> bool {
        matches!(
            (self, capability),
            (Self::Idle | Self::Refuser, _) | (Self::DeleteAndRecreate, "recreate") | (Self::PrunesEverything, "prune")
        )
    }
}

fn prune_all(Task { client, manifests, .. }: &Task) -> Result<(), ApiError> {
    let wanted = manifests.objects.iter().map(|it| client.endpoint(&it.id)).collect::<Result<Vec<_>, _>>()?;
    for Endpoint { collection, .. } in wanted.iter().filter(|endpoint| endpoint.namespace.is_some()) {
        for live in client.list(collection, &[])? {
            let object = Existing::of(collection, &live).unwrap();
            if wanted.iter().all(|endpoint| endpoint.path != object.path()) {
                client.delete(&object)?;
            }
        }
    }
    Ok(())
}

impl Faulty {
    fn write(self, client: &Client, at: &Endpoint, object: &Value, is_built_in: bool) -> Result<Seen, ApiError> {
        match (self, client.get(&at.path)?) {
            (Self::AlwaysForce, _) => {
                client.patch(&at.path, &[("fieldManager", "faulty"), ("force", "true")], PatchType::Apply, object)
            }
            (Self::PrunesEverything, _) => client.patch(&at.path, QUERY, PatchType::Apply, object),
            (Self::AlwaysWrites, live) => {
                let mut object = object.clone();
                let seen = live.as_ref().and_then(|live| live["metadata"]["resourceVersion"].as_str());
                object["metadata"]["annotations"]["example.com/applied-over"] = seen.unwrap_or("nothing").into();
                client.patch(&at.path, QUERY, PatchType::Apply, &object)
            }
            (_, None) => client.create(&at.collection, QUERY, object),
            (Self::TwoWayMerge, _) if is_built_in => client.patch(&at.path, QUERY, PatchType::Strategic, object),
            (Self::TwoWayMerge, _) => client.patch(&at.path, QUERY, PatchType::Merge, object),
            (Self::BlindReplace, Some(live)) => {
                let mut object = object.clone();
                object["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
                client.replace(&at.path, QUERY, &object)
            }
            _ => {
                client.delete_named(at)?;
                client.create(&at.collection, QUERY, object)
            }
        }
    }
}
