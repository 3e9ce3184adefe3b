//! What the server makes of manifests with no tool in between, and which of them it does not take at all.

use std::collections::HashMap;

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::schema::{Profile, Type};
use reapply_model::value::{Value, json};

use super::refusal::Refusal;
use super::upgrade::{POLICIES, PREREQUISITES};
use super::{Cause, Finding, FindingKind, NoVerdict, Rejection, hook};
use crate::assert::Path;
use crate::client::{ApiError, Client, PatchType, Seen};
use crate::input::{Manifest, Manifests, ObjectId};

const NO_NAME: Cause = Cause::stated(
    "no-name",
    "An apply finds an object by its name, and generateName is not one.",
    "Give it a name. Or make it a hook, or create it with `kubectl create`.",
);
const NO_CRD: Cause = Cause::stated(
    "no-crd",
    "Its CRD is not in sight, so nothing says what the server makes of it.",
    "Save `kubectl get crd -o yaml` in a file, and give that with --crds.",
);
const INVALID_CRD: Cause =
    Cause::stated("invalid-crd", "The server refuses its CRD.", "Mend the CRD, and check again.");
const NOT_SERVED: Cause = Cause::stated("api-not-served", "", "Mend the spelling of its apiVersion or its kind.");

/// What a plain create made of a manifest.
pub(super) struct Created {
    pub object: Result<Seen, ApiError>,
    pub warnings: Vec<String>,
}

/// What others need comes first. What judges others comes last: they may be older than it.
pub(crate) fn rank(id: &ObjectId) -> usize {
    match id.kind.as_str() {
        _ if id.is_crd() || id.is_namespace() => 0,
        kind if PREREQUISITES.contains(&kind) || kind == "ServiceAccount" => 1,
        kind if POLICIES.contains(&kind) => 3,
        _ => 2,
    }
}

/// An object that is there already is patched instead.
pub(super) fn create(client: &Client, id: &ObjectId, object: &Value) -> Created {
    let client = client.fresh();
    let object = client.endpoint(id).and_then(|endpoint| {
        let mut object = endpoint.scoped(object);
        object.remove_all("metadata", &["resourceVersion", "uid", "managedFields"]);
        let query = [("fieldManager", "kubectl-create"), ("fieldValidation", "Warn")];
        match client.create(&endpoint.collection, &query, &object) {
            Err(error) if error.code() == Some(409) => client.patch(&endpoint.path, &query, PatchType::Merge, &object),
            answer => answer,
        }
    });
    Created { object, warnings: client.take_warnings() }
}

/// One answer for each manifest, in their order. `keep` says what is wanted of it.
pub(super) fn create_each<T>(
    client: &Client,
    manifests: &Manifests,
    keep: impl Fn(Created) -> T,
) -> Result<Vec<T>, NoVerdict> {
    let order = manifests.objects.iter().enumerate().sorted_by_key(|(_, manifest)| rank(&manifest.id));
    let mut all = Vec::new();
    for (index, Manifest { id, value, .. }) in order {
        let created = create(client, id, value);
        match &created.object {
            Err(error @ ApiError::Unreachable(_)) => return Err(error.clone().into()),
            // Its objects are not to blame. If even this is refused, each of them says so.
            Err(_) if id.is_namespace() => drop(create(client, id, &namespace(&id.name))),
            _ => {}
        }
        all.push((index, keep(created)));
    }
    all.sort_by_key(|(index, _)| *index);
    Ok(all.into_iter().map(|(_, kept)| kept).collect())
}

pub(super) fn create_all(client: &Client, manifests: &Manifests) -> Result<(), NoVerdict> {
    let errors = create_each(client, manifests, |created| created.object.err())?;
    match manifests.objects.iter().zip(errors).find_map(|(manifest, error)| Some((manifest, error?))) {
        Some((manifest, error)) => Err(NoVerdict::Invalid(Rejection::of(manifest, &Refusal::from(error)))),
        None => Ok(()),
    }
}

pub(super) fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

/// Whether it is a hook with a generated name, or a test Pod: no part of the steady state.
pub(crate) fn is_transient(Manifest { id, value, .. }: &Manifest) -> bool {
    let is_test = |events: &str| id.kind == "Pod" && events.split(',').all(|event| event.trim().starts_with("test"));
    hook(value).is_some_and(|events| id.name.is_empty() || is_test(events))
}

/// The type of each kind, and whether its `status` is a field like any other.
pub(super) struct Types(&'static Profile, HashMap<(String, String), (Type, bool)>);

impl Types {
    /// Of the kinds in `manifests`.
    pub fn of(client: &Client, manifests: &Manifests) -> Result<Self, ApiError> {
        let is_custom = |it: &Manifest| client.profile.type_of(&it.id.api_version, &it.id.kind).is_none();
        let custom = if manifests.objects.iter().any(is_custom) { client.custom_resources()? } else { Vec::new() };
        let custom = custom.into_iter().map(|typed| {
            let has_own_status = typed.resource.subresource("status").is_none();
            ((typed.resource.api_version(), typed.resource.kind), (typed.ty, has_own_status))
        });
        Ok(Self(client.profile, custom.collect()))
    }

    pub fn get(&self, ObjectId { api_version, kind, .. }: &ObjectId) -> Option<(Type, bool)> {
        let built_in = self.0.type_of(api_version, kind).map(|ty| (ty, false));
        built_in.or_else(|| self.1.get(&(api_version.clone(), kind.clone())).cloned())
    }
}

pub(super) fn nameless(manifest: &Manifest) -> Finding {
    let path = Path::parse("metadata.generateName").unwrap_or_default();
    Finding::stated(FindingKind::Invalid, &NO_NAME, (manifest, path), ["a name", "none"])
}

/// Of an object whose kind the server does not serve. `crd` is its CRD, and whether the server took that.
pub(super) fn unserved(manifest: &Manifest, crd: Option<(&Manifest, bool)>, profile: &Profile) -> Finding {
    let (id @ ObjectId { api_version, kind, .. }, release) = (&manifest.id, profile.release());
    let found = format!("Kubernetes {release} has no {kind} in {api_version}");
    let state =
        |kind, cause| Finding::stated(kind, cause, (manifest, Path::default()), ["a kind that is served", &found]);
    let (why, remedy) = match crd {
        Some((_, false)) => return state(FindingKind::Unchecked, &INVALID_CRD),
        None if id.is_custom() => return state(FindingKind::Unchecked, &NO_CRD),
        Some((crd, true)) => {
            let served = crd.value.list("spec.versions").iter().filter(|version| version.flag("served"));
            let served = served.map(|version| version.text("name")).join(", ");
            (format!("{} does not serve this version.", crd.id), Some(format!("Write one that it serves: {served}.")))
        }
        None => {
            let successor = profile.resources().iter().find(|it| it.kind == *kind);
            let successor = successor.map(|it| format!("Write it for {}.", it.api_version()));
            match newest_with(id) {
                Some(other) => (
                    format!("This release does not serve that API; --kubernetes {} has it.", other.release()),
                    successor.or_else(|| Some("Take it out of NEW, or name your cluster's release.".to_owned())),
                ),
                None => ("No release that is known here serves that API by default.".to_owned(), successor),
            }
        }
    };
    let finding = state(FindingKind::Invalid, &NOT_SERVED);
    Finding { why, remedy: remedy.unwrap_or(finding.remedy), ..finding }
}

/// The newest release that serves a built-in kind in this version.
pub(crate) fn newest_with(id: &ObjectId) -> Option<&'static Profile> {
    Profile::all().iter().rev().find(|profile| profile.type_of(&id.api_version, &id.kind).is_some())
}
