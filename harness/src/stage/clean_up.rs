//! Deleting what a scenario created on a real server. A bare API server has no controllers, so this does their part
//! too: it lifts finalizers and empties namespaces.

use reapply_model::schema::Resource;
use reapply_model::value::{Value, json};

use super::cluster::poll;
use crate::client::{ApiError, Client, Endpoint, Existing, none_if_missing};
use crate::input::ObjectId;

/// Why an object is left on the server.
#[derive(Debug, thiserror::Error)]
enum Left {
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error("it holds {0}, which the run did not create")]
    Holds(ObjectId),
    #[error("it is still there")]
    Stays,
}

/// Deletes them, the last first. The error names all that are left.
pub(super) fn delete(client: &Client, created: &[(ObjectId, Existing)]) -> Result<(), String> {
    let mut left = Vec::new();
    for (id, object) in created.iter().rev() {
        left.extend(delete_one(client, (id, object), created).err().map(|why| format!("{id}: {why}")));
    }
    if left.is_empty() { Ok(()) } else { Err(left.join("; ")) }
}

fn delete_one(
    client: &Client,
    (id, object): (&ObjectId, &Existing),
    created: &[(ObjectId, Existing)],
) -> Result<(), Left> {
    let live = || Ok::<_, ApiError>(client.get(object.path())?.filter(|live| object.is(live)));
    if live()?.is_none() {
        return Ok(());
    }
    let is_ours = |live: &Value| {
        live["metadata"]["namespace"] == client.namespace
            || created.iter().any(|(_, ours)| ours.is(live))
            || id.is_namespace() && is_made_by_kubernetes(live)
    };
    let contents = contents(client, id)?;
    if let Some((_, theirs)) = contents.iter().find(|(_, live)| !is_ours(live)) {
        return Err(Left::Holds(ObjectId::of(theirs)));
    }
    // A namespace goes first, so that no controller makes anything more in it.
    if id.is_namespace() && live()?.is_some_and(|live| live["metadata"]["deletionTimestamp"].is_null()) {
        client.delete_at_once(object)?;
    }
    contents.iter().try_for_each(|(inner, _)| client.delete_at_once(inner))?;
    match live()? {
        Some(mut namespace) if id.is_namespace() => {
            (namespace["spec"], namespace["metadata"]["finalizers"]) = (json!({}), Value::Null);
            namespace["metadata"]["resourceVersion"].take();
            none_if_missing(client.replace(&format!("{}/finalize", object.path()), &[], &namespace))?;
        }
        Some(_) => client.delete_at_once(object)?,
        None => {}
    }
    if poll(|| Ok(live()?.is_none()))? { Ok(()) } else { Err(Left::Stays) }
}

/// What would go with a namespace or a CRD.
fn contents(client: &Client, id: &ObjectId) -> Result<Vec<(Existing, Value)>, ApiError> {
    if !id.is_namespace() && !id.is_crd() {
        return Ok(Vec::new());
    }
    let holds = |resource: &Resource| match id.is_crd() {
        true => format!("{}.{}", resource.plural, resource.group) == id.name,
        false => resource.namespaced && resource.can("list"),
    };
    let mut contents: Vec<(Existing, Value)> = Vec::new();
    for resource in client.resources()?.into_iter().filter(holds) {
        for live in client.all_of(&resource, id.is_namespace().then_some(&id.name))? {
            let place =
                Endpoint::new(&resource.api_version(), &resource.plural, live["metadata"]["namespace"].as_str(), "");
            // Each version of a resource shows the same objects.
            let new =
                Existing::of(&place.collection, &live).filter(|_| !contents.iter().any(|(seen, _)| seen.is(&live)));
            contents.extend(new.map(|object| (object, live)));
        }
    }
    Ok(contents)
}

/// Whether the control plane made it, for its namespace or for another object there.
fn is_made_by_kubernetes(live: &Value) -> bool {
    let ObjectId { kind, name, .. } = ObjectId::of(live);
    let is_by_control_plane = |entry: &Value| entry["manager"] == "kube-controller-manager";
    matches!((&*kind, &*name), ("Event", _) | ("ServiceAccount", "default") | ("ConfigMap", "kube-root-ca.crt"))
        || !live["metadata"]["ownerReferences"].is_null()
        || live["metadata"]["managedFields"].as_array().is_some_and(|entries| entries.iter().all(is_by_control_plane))
}
