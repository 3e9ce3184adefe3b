//! The writers other than the tool: someone at a terminal, or a controller.

use super::{Act, Stage, Stop};
use crate::client::{ApiError, Client, Patch, Seen};
use crate::input::{Manifest, Manifests, ObjectId};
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
        self.watch(vec![id.clone()], &client, |_| outcome(&client, [change.send(&client, &id)]))
    }

    pub fn delete(&self, ids: Vec<ObjectId>) -> Result<Act, Stop> {
        let client = self.cluster.client.fresh();
        self.watch(ids.clone(), &client, |_| outcome(&client, ids.iter().map(|id| delete(&client, id))))
    }

    /// Each CRD is in effect before the next object is written, so a step may hold a CRD and its objects.
    fn write_each(
        &self,
        manifests: &Manifests,
        write: impl Fn(&Client, &Manifest) -> Result<Seen, ApiError>,
    ) -> Result<Act, Stop> {
        let client = self.cluster.client.fresh();
        self.watch(manifests.objects.iter().map(|manifest| manifest.id.clone()).collect(), &client, |_| {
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
    Ok(Outcome { warnings: client.take_warnings(), ..Outcome::of_errors(&errors) })
}
