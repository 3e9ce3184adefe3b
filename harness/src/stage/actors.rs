//! The writers other than the tool: someone at a terminal, or a controller.

use reapply_model::value::{Value, json};

use super::{Act, Stage, Stop};
use crate::client::{ApiError, Client, PatchType, Seen};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::scenario::Patch;
use crate::tool::{Outcome, for_creation};

/// As `kubectl create`, which leaves no last-applied annotation.
pub(crate) fn create(client: &Client, manifest: &Manifest) -> Result<Seen, ApiError> {
    let endpoint = client.endpoint(&manifest.id)?;
    let query = [("fieldManager", "kubectl-create"), ("fieldValidation", "Strict")];
    client.create(&endpoint.collection, &query, &for_creation(endpoint.scoped(&manifest.value)))
}

/// As `kubectl replace`, which takes the live resourceVersion if the manifest has none.
pub(crate) fn replace(client: &Client, manifest: &Manifest) -> Result<Seen, ApiError> {
    let endpoint = client.endpoint(&manifest.id)?;
    let mut object = endpoint.scoped(&manifest.value);
    if let Some(live) = client.get(&endpoint.path)?.filter(|_| object["metadata"]["resourceVersion"].is_null()) {
        object["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
    }
    client.replace(&endpoint.path, &[("fieldManager", "kubectl-replace"), ("fieldValidation", "Strict")], &object)
}

pub(crate) fn patch(client: &Client, id: &ObjectId, patch: &Patch) -> Result<Seen, ApiError> {
    let endpoint = client.endpoint(id)?;
    let path = [endpoint.path.as_str()].into_iter().chain(patch.subresource.as_deref()).collect::<Vec<_>>().join("/");
    let mut query = vec![("fieldManager", patch.manager.as_str()), ("fieldValidation", "Strict")];
    let mut body = patch.body.clone();
    if patch.format == PatchType::Apply {
        query.push(("force", if patch.force { "true" } else { "false" }));
        identify(&mut body, id, patch.subresource.as_deref());
    }
    client.patch(&path, &query, patch.format, &body)
}

/// As `kubectl delete --wait=false`.
pub(crate) fn delete(client: &Client, id: &ObjectId) -> Result<Seen, ApiError> {
    client.delete_named(&client.endpoint(id)?)
}

impl Stage {
    pub fn create(&self, manifests: &Manifests) -> Result<Act, Stop> {
        self.write_each(manifests, create)
    }

    pub fn replace(&self, manifests: &Manifests) -> Result<Act, Stop> {
        self.write_each(manifests, replace)
    }

    pub fn patch(&self, id: ObjectId, change: &Patch) -> Result<Act, Stop> {
        let client = self.cluster.client.fresh();
        self.watch(vec![id.clone()], &client, || outcome(&client, [patch(&client, &id, change)]))
    }

    pub fn delete(&self, ids: Vec<ObjectId>) -> Result<Act, Stop> {
        let client = self.cluster.client.fresh();
        self.watch(ids.clone(), &client, || outcome(&client, ids.iter().map(|id| delete(&client, id))))
    }

    /// Each CRD is in effect before the next object is written, so a step may hold a CRD and its objects.
    fn write_each(
        &self,
        manifests: &Manifests,
        write: impl Fn(&Client, &Manifest) -> Result<Seen, ApiError>,
    ) -> Result<Act, Stop> {
        let client = self.cluster.client.fresh();
        self.watch(manifests.objects.iter().map(|manifest| manifest.id.clone()).collect(), &client, || {
            let mut answers = Vec::new();
            for manifest in &manifests.objects {
                answers.push(write(&client, manifest));
                if manifest.id.is_crd() {
                    self.cluster.await_crd(&manifest.id)?;
                }
            }
            outcome(&client, answers)
        })
    }
}

fn outcome(client: &Client, answers: impl IntoIterator<Item = Result<Seen, ApiError>>) -> Result<Outcome, Stop> {
    let mut errors = Vec::new();
    for error in answers.into_iter().filter_map(Result::err) {
        match error {
            ApiError::Unreachable(_) => return Err(error.into()),
            refusal => errors.push(refusal.to_string()),
        }
    }
    let outcome = if errors.is_empty() { Outcome::succeeded() } else { Outcome::failed(errors.join("\n")) };
    Ok(client.take_warnings().into_iter().fold(outcome, Outcome::warning))
}

/// Fills in what an apply patch must say about its object, so that scenarios need not repeat it.
fn identify(body: &mut Value, id: &ObjectId, subresource: Option<&str>) {
    let Some(body) = body.as_object_mut() else { return };
    let (api_version, kind) = if subresource == Some("scale") {
        ("autoscaling/v1", "Scale")
    } else {
        (id.api_version.as_str(), id.kind.as_str())
    };
    body.get_or_insert_with("apiVersion", || api_version.into());
    body.get_or_insert_with("kind", || kind.into());
    if let Some(metadata) = body.get_or_insert_with("metadata", || json!({})).as_object_mut() {
        metadata.get_or_insert_with("name", || id.name.as_str().into());
    }
}
