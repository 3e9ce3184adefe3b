//! Why Helm gave up before it stored a revision. It sends no request for the object at fault, and names only the first.

use reapply_model::Edit;
use reapply_model::value::Value;

use super::{Hook, Record, Release, Rendered};
use crate::client::{ApiError, Client};
use crate::input::{Location, Manifest, Manifests, ObjectId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The release's last revision never ended.
    Pending,
    /// The stored release has an object in an API that the server does not serve.
    RemovedApi,
    /// The server does not serve the object's kind.
    UnknownKind,
    /// The object is on the server, without this release's marks.
    NotOwned,
    /// The server did not take the revision's Secret.
    NotStored,
    /// The chart does not render for this cluster.
    Template,
}

/// An obstacle, with the object that it is about, and what Helm says or would say of that. With no object, it is about
/// the release.
pub(super) type Found<'a> = (Obstacle, Option<&'a Manifest>, String);

/// In the order in which Helm meets them. `history` has the release's Secrets, and `said` is Helm's message.
pub(super) fn find<'a>(
    (release, history): (&Release, &[Value]),
    chart @ Rendered { objects, .. }: &'a Rendered,
    said: &str,
    client: &Client,
) -> Result<Vec<Found<'a>>, ApiError> {
    let status = |secret: &Value| secret.text("metadata.labels.status").to_owned();
    let alone = |obstacle| Ok(vec![(obstacle, None, said.to_owned())]);
    if history.last().is_some_and(|last| status(last).starts_with("pending")) {
        return alone(Obstacle::Pending);
    }
    let current = history.iter().rfind(|secret| status(secret) == "deployed").or(history.last()).and_then(Record::read);
    let stored = current.and_then(|it| Manifests::parse("", it.rendered().as_bytes(), &Location::file("")).ok());
    let stored: Vec<_> =
        stored.into_iter().flat_map(|all| all.objects).filter(|it| Hook::of(&it.value).is_none()).collect();
    let is_unknown = |it: &&Manifest| matches!(client.endpoint(&it.id), Err(ApiError::NoSuchKind { .. }));
    let no_match = |id: &ObjectId| format!("no matches for kind {:?} in version {:?}", id.kind, id.api_version);

    let mut found = Vec::new();
    if said.contains("no matches for kind") {
        for Manifest { id, .. } in stored.iter().filter(is_unknown) {
            let successor = objects.iter().find(|new| (&new.id.kind, &new.id.name) == (&id.kind, &id.name));
            let words = format!("Helm cannot read the stored release, which has {id}: {}", no_match(id));
            found.push((Obstacle::RemovedApi, successor, words));
        }
        if found.is_empty() {
            found.extend(
                objects.iter().filter(is_unknown).map(|it| (Obstacle::UnknownKind, Some(it), no_match(&it.id))),
            );
        }
    } else if said.contains("invalid ownership metadata") {
        let is_stored = |new: &Manifest| {
            stored
                .iter()
                .any(|old| old.id.api_version == new.id.api_version && release.key(&old.id) == release.key(&new.id))
        };
        for object in chart.in_release().filter(|object| !is_stored(object)) {
            let Some(live) = client.live(&object.id)?.filter(|live| !release.owns(live)) else { continue };
            let owner = Release::of(&live).filter(|owner| owner != release);
            let owner = owner.map(|it| format!("; it belongs to the release {} in {}", it.name, it.namespace));
            let words = "it exists and cannot be imported into the current release: invalid ownership metadata";
            found.push((Obstacle::NotOwned, Some(object), format!("{words}{}", owner.unwrap_or_default())));
        }
    } else if said.contains("create: failed to create") {
        return alone(Obstacle::NotStored);
    }
    if found.is_empty() { alone(Obstacle::Template) } else { Ok(found) }
}
