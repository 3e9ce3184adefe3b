//! Moves a CRD's objects out of the versions that its manifest drops, which the server demands first.

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::run::PAUSE;
use super::write::retrying;
use crate::client::{ApiError, Client, Endpoint, PatchType, none_if_missing};
use crate::input::ObjectId;
use crate::tool::kubectl::Refusal;

const STORED: &str = "status.storedVersions";

/// Whether a CRD was refused for the versions that its objects are stored in, and for nothing else.
pub(super) fn is_asked_for(error: &ApiError) -> bool {
    let causes = error.status().map_or(&[][..], |status| status.causes());
    !causes.is_empty() && causes.iter().all(|cause| cause.field.starts_with(STORED))
}

/// Leaves the CRD at `endpoint` with all its objects in the storage version of `wanted`. False, with nothing written,
/// if an object could lose a field on the way.
pub(super) fn migrate(client: &Client, endpoint: &Endpoint, manager: &str, wanted: &Value) -> Result<bool, Refusal> {
    let query = [("fieldManager", manager)];
    retrying(client, || {
        let Some(mut crd) = client.get(&endpoint.path)? else { return Ok(false) };
        let (Some(from), Some(to)) = (storage(&crd).cloned(), storage(wanted)) else { return Ok(false) };
        let is_moving = from["name"] != to["name"];
        let Some(objects) = objects(client, &crd)? else { return Ok(false) };
        if is_moving && !objects.is_empty() && !has_room(&to["schema"], &from["schema"]) {
            return Ok(false);
        }
        if is_moving {
            let mut versions = crd.list("spec.versions").to_vec();
            versions.retain(|version| version["name"] != to["name"]);
            versions.iter_mut().for_each(|version| version["storage"] = false.into());
            versions.push(to.clone());
            crd = client.replace(&endpoint.path, &query, crd.set("spec.versions", versions))?.value();
            client.wait(PAUSE);
        }
        // A patch that changes nothing stores an object anew, if the storage version is another by now.
        for object in self::objects(client, &crd)?.unwrap_or_default() {
            none_if_missing(client.patch(&object.path, &query, PatchType::Merge, &json!({})))?;
        }
        let patch = json!({"status": {"storedVersions": [to["name"]]}});
        client.patch(&format!("{}/status", endpoint.path), &query, PatchType::Merge, &patch)?;
        Ok(true)
    })
}

fn storage(crd: &Value) -> Option<&Value> {
    crd.list("spec.versions").iter().find(|version| version.flag("storage"))
}

/// Where the CRD's objects are, at the storage version if that is served. `None` if no version is.
fn objects(client: &Client, crd: &Value) -> Result<Option<Vec<Endpoint>>, ApiError> {
    let mut versions = storage(crd).into_iter().chain(crd.list("spec.versions"));
    let Some(version) = versions.find(|version| version.flag("served")) else { return Ok(None) };
    let api_version = format!("{}/{}", crd.text("spec.group"), version.text("name"));
    let at = |namespace: Option<&str>, name: &str| {
        Endpoint::new(&api_version, crd.text("spec.names.plural"), namespace, name)
    };
    let objects = client.list(&at(None, "").collection, &[])?;
    Ok(Some(objects.iter().map(ObjectId::of).map(|id| at(id.namespace.as_deref(), &id.name)).collect()))
}

/// Whether the schema `new` says all that `old` does, so that it prunes nothing more.
fn has_room(new: &Value, old: &Value) -> bool {
    let is_prose = |key: &str, value: &Value| key == "description" && value.is_string();
    match old {
        Value::Object(old) => {
            new.is_object() && old.iter().all(|(key, old)| is_prose(key, old) || has_room(&new[key], old))
        }
        _ => new == old,
    }
}
