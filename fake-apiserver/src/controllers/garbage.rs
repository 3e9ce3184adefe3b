//! Garbage collection by `ownerReferences`, in the background, in the foreground, and by orphaning.

use super::api::has_finalizer;
use super::index::owners;
use crate::controllers::prelude::*;
use crate::registry::{DeleteOptions, Propagation};

const ORPHAN: &str = "orphan";
const FOREGROUND: &str = "foregroundDeletion";
const OWNERS: &str = "metadata.ownerReferences";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Alive,
    /// It is deleted in the foreground, and stays until its dependents have gone.
    Waiting,
    Gone,
}

pub(super) fn collect(api: &mut Api, object: &Object) -> Result<(), Status> {
    if object.is_deleting() { finish_deleting(api, object) } else { follow_owners(api, object) }
}

fn finish_deleting(api: &mut Api, owner: &Object) -> Result<(), Status> {
    let is_owner = |reference: &Value| reference["uid"] == uid(owner);
    let blocks = |dependent: Arc<Object>| {
        owners(&dependent).iter().any(|each| is_owner(each) && each.flag("blockOwnerDeletion"))
    };
    if has_finalizer(owner, ORPHAN) {
        for dependent in dependents(api, owner).collect::<Vec<_>>() {
            api.retain(&dependent, OWNERS, |reference| !is_owner(reference))?;
        }
        api.drop_finalizer(owner, ORPHAN)?;
    } else if has_finalizer(owner, FOREGROUND) && !dependents(api, owner).any(blocks) {
        api.drop_finalizer(owner, FOREGROUND)?;
    }
    Ok(())
}

fn follow_owners(api: &mut Api, object: &Object) -> Result<(), Status> {
    let states = owners(object).iter().map(|reference| Ok((reference, state_of(api, object, reference)?)));
    let states = states.collect::<Result<Vec<_>, Status>>()?;
    let any = |wanted| states.iter().any(|(_, state)| *state == wanted);
    if !any(Owner::Gone) && !any(Owner::Waiting) {
        return Ok(());
    }
    if any(Owner::Alive) {
        return api.retain(object, OWNERS, |reference| states.contains(&(reference, Owner::Alive)));
    }
    let passes_on = any(Owner::Waiting) && dependents(api, object).next().is_some();
    if passes_on && dependents(api, object).any(|dependent| is_waiting(&dependent)) {
        // In a circle of owners, each would wait for the next for ever.
        api.edit(object, None, |body| {
            _ = body.each("metadata.ownerReferences[].blockOwnerDeletion", |blocks| *blocks = false.into())
        })?;
    }
    let propagation = match (passes_on, has_finalizer(object, ORPHAN), has_finalizer(object, FOREGROUND)) {
        (false, true, _) => Propagation::Orphan,
        (false, false, false) => Propagation::Background,
        _ => Propagation::Foreground,
    };
    api.delete_with(object, &DeleteOptions { propagation: Some(propagation), ..DeleteOptions::default() })
}

/// An owner that cannot be looked up is an error, so its dependent is left alone.
fn state_of(api: &Api, dependent: &Object, reference: &Value) -> Result<Owner, Status> {
    let Some(id) = api.owner_id(dependent, reference) else {
        let departed = api.index.has_departed(reference.text("uid"));
        return departed.then_some(Owner::Gone).ok_or_else(|| Status::bad_request("the owner cannot be looked up"));
    };
    Ok(match api.find(&id).filter(|owner| reference["uid"] == uid(owner)) {
        Some(owner) if is_waiting(&owner) => Owner::Waiting,
        Some(_) => Owner::Alive,
        None => Owner::Gone,
    })
}

fn is_waiting(object: &Object) -> bool {
    object.is_deleting() && has_finalizer(object, FOREGROUND)
}

fn dependents(api: &Api, owner: &Object) -> impl Iterator<Item = Arc<Object>> {
    api.index.dependents(owner).filter_map(|id| api.find(id))
}
