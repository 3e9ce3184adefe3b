//! The annotations that held init containers before the field did.
//!
//! Today's servers drop them. With [`Quirk::InitContainerAnnotations`] they mirror the field and win over it, as the
//! reports kubernetes/kubernetes#52177 and #47264 say of 1.7.

use crate::codec::typed;
use crate::kinds::Quirk;
use crate::kinds::prelude::*;
use crate::schema::Type;

/// In order of precedence.
const CONTAINERS: [&str; 2] = ["pod.beta.kubernetes.io/init-containers", "pod.alpha.kubernetes.io/init-containers"];
const STATUSES: [&str; 2] =
    ["pod.beta.kubernetes.io/init-container-statuses", "pod.alpha.kubernetes.io/init-container-statuses"];

/// The type of the list of init containers, if the quirk is on.
fn mirrored(api: Api) -> Option<Type> {
    api.quirks.contains(&Quirk::InitContainerAnnotations).then_some(())?;
    Some(go::definition(api.release, "api.core.v1.PodSpec")?.field("initContainers")?.ty.clone())
}

/// What the annotation that wins holds.
fn annotated(template: &Value, api: Api) -> Option<Result<Value, typed::Error>> {
    let ty = mirrored(api)?;
    let text = CONTAINERS.iter().find_map(|key| template.annotation(key))?;
    Some(typed::from_json(&ty, text.as_bytes()).map(|decoded| decoded.value))
}

/// Takes the annotations out. One that cannot be read stays, for [`refuse_unreadable`].
pub(super) fn read(template: &mut Value, api: Api) {
    match annotated(template, api) {
        Some(Err(_)) => return,
        Some(Ok(containers)) if containers.list("").is_empty() => _ = template.remove_at("spec.initContainers"),
        Some(Ok(containers)) => _ = template.set("spec.initContainers", containers),
        None => {}
    }
    remove_annotations(template, &[CONTAINERS, STATUSES].concat());
}

/// Mirrors the defaulted field.
pub(super) fn write(template: &mut Value, api: Api) {
    let Some(ty) = mirrored(api) else { return };
    if !template.list("spec.initContainers").is_empty() && annotated(template, api).is_none() {
        let text = go::tagged(&ty, template.at("spec.initContainers"));
        for key in CONTAINERS {
            template.place("metadata.annotations")[key] = text.as_str().into();
        }
    }
}

pub(crate) fn refuse_unreadable(template: &Value, api: Api) -> Result<(), Status> {
    match annotated(template, api) {
        Some(Err(error)) => Err(super::undecodable(api, &error.to_string())),
        _ => Ok(()),
    }
}

/// Removes annotations, and the map with its last one.
pub(crate) fn remove_annotations(object: &mut Value, keys: &[&str]) {
    let Some(Value::Object(annotations)) = object.at_mut("metadata.annotations") else { return };
    annotations.retain(|key, _| !keys.contains(&key.as_str()));
    if annotations.is_empty() {
        object.remove_at("metadata.annotations");
    }
}
