//! What each release holds, kept in one ConfigMap, and the pruning of what it no longer holds.

use std::collections::BTreeMap;

use reapply_model::Edit;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::MANAGER;
use super::write::retrying;
use crate::client::{ApiError, Client, Endpoint, Existing, none_if_missing};
use crate::input::ObjectId;
use crate::tool::kubectl::Refusal;

const NAME: &str = "reapply-reference-inventory";

/// One object of a release. Its uid tells it from a later one of the same name, and is the same in every API group.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Member {
    api_version: String,
    kind: String,
    namespace: Option<String>,
    name: String,
    uid: String,
}

impl Member {
    pub fn of(live: &Value) -> Self {
        let ObjectId { api_version, kind, namespace, name } = ObjectId::of(live);
        Self { api_version, kind, namespace, name, uid: live.text("metadata.uid").to_owned() }
    }

    fn id(&self) -> ObjectId {
        let Self { api_version, kind, namespace, name, .. } = self.clone();
        ObjectId { api_version, kind, namespace, name }
    }

    /// Whether deleting `live`, which is this member, would delete `other` too.
    fn holds(&self, live: &Value, other: &Self) -> bool {
        let defines = || live.text("spec.group") == other.id().group() && live.text("spec.names.kind") == other.kind;
        self.id().is_namespace() && other.namespace.as_ref() == Some(&self.name) || self.id().is_crd() && defines()
    }

    /// Its URL, at another version if its own is no longer served.
    fn endpoint(&self, client: &Client) -> Result<Option<Endpoint>, ApiError> {
        let id = self.id();
        match client.endpoint(&id) {
            Err(ApiError::NoSuchKind { .. }) => {
                let mut served = client.custom_resources()?.into_iter().map(|typed| typed.resource);
                let other = served.find(|resource| resource.group == id.group() && resource.kind == id.kind);
                Ok(other.map(|it| Endpoint::new(&it.api_version(), &it.plural, id.namespace.as_deref(), &id.name)))
            }
            endpoint => endpoint.map(Some),
        }
    }
}

/// The members of each release.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Inventory(BTreeMap<String, Vec<Member>>);

impl Inventory {
    /// Records `applied`. If that is the whole release, deletes the release's other members, and names them.
    pub fn settle(
        client: &Client,
        release: &str,
        applied: &[Member],
        is_whole: bool,
    ) -> Result<Vec<ObjectId>, Refusal> {
        let endpoint = Endpoint::new("v1", "configmaps", Some(&client.namespace), NAME);
        let mut pruned = Vec::new();
        retrying(client, || {
            let stored = client.get(&endpoint.path)?;
            let before = stored.as_ref().map(Self::read).transpose()?.unwrap_or_default();
            let mut after = before.clone();
            let mut dropped = after.0.insert(release.to_owned(), applied.to_vec()).unwrap_or_default();
            dropped.retain(|old| applied.iter().all(|member| member.uid != old.uid));
            for member in dropped.into_iter().rev() {
                if !is_whole || !after.prune(client, &member, &mut pruned)? {
                    after.0.entry(release.to_owned()).or_default().insert(0, member);
                }
            }
            if after != before { after.store(client, &endpoint, stored) } else { Ok(()) }
        })?;
        Ok(pruned)
    }

    fn read(stored: &Value) -> Result<Self, Refusal> {
        serde_json::from_str(stored.text("data.releases"))
            .map_err(|error| Refusal::Client(format!("configmap/{NAME} cannot be read: {error}")))
    }

    fn store(&self, client: &Client, endpoint: &Endpoint, stored: Option<Value>) -> Result<(), Refusal> {
        let (data, query) = (json!({"releases": json!(self).to_string()}), [("fieldManager", MANAGER)]);
        match stored {
            Some(mut stored) => client.replace(&endpoint.path, &query, stored.set("data", data))?,
            None => {
                let new = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": NAME}, "data": data});
                client.create(&endpoint.collection, &query, &new)?
            }
        };
        Ok(())
    }

    /// Deletes a member that its release dropped, unless it is someone else's by now. False if it has to wait,
    /// because other members live in it.
    fn prune(&self, client: &Client, member: &Member, pruned: &mut Vec<ObjectId>) -> Result<bool, ApiError> {
        let Some(endpoint) = member.endpoint(client)? else { return Ok(true) };
        let live = client.get(&endpoint.path)?.unwrap_or_default();
        let others = || self.0.values().flatten();
        if live.text("metadata.uid") != member.uid || others().any(|other| other.uid == member.uid) {
            return Ok(true);
        }
        let holds_inventory = member.id().is_namespace() && member.name == client.namespace;
        if holds_inventory || others().any(|other| member.holds(&live, other)) {
            return Ok(false);
        }
        let Some(existing) = Existing::of(&endpoint.collection, &live) else { return Ok(true) };
        none_if_missing(client.delete(&existing))?;
        pruned.push(member.id());
        Ok(true)
    }
}
