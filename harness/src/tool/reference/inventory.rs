//! What each release holds, kept in one ConfigMap.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use reapply_model::Edit;
use reapply_model::value::{Value, json};
use serde::{Deserialize, Serialize};

use super::MANAGER;
use super::order::Tier;
use super::write::retrying;
use crate::client::{ApiError, Client, Endpoint};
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
    pub uid: String,
}

impl Member {
    pub fn of(live: &Value) -> Self {
        let ObjectId { api_version, kind, namespace, name } = ObjectId::of(live);
        Self { api_version, kind, namespace, name, uid: live.text("metadata.uid").to_owned() }
    }

    pub fn id(&self) -> ObjectId {
        ObjectId::new(&self.api_version, &self.kind, self.namespace.as_deref(), &self.name)
    }

    /// Its URL and its state. `None` if it is gone, or another object has its name by now.
    pub fn find(&self, client: &Client) -> Result<Option<(Endpoint, Value)>, ApiError> {
        let Some(endpoint) = client.served(&self.id())? else { return Ok(None) };
        let live = client.get(&endpoint.path)?.filter(|live| live.text("metadata.uid") == self.uid);
        Ok(live.map(|live| (endpoint, live)))
    }
}

/// The members of each release.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Inventory(BTreeMap<String, Vec<Member>>);

impl Inventory {
    pub fn read(client: &Client) -> Result<Self, Refusal> {
        retrying(client, || Self::parse(client.get(&endpoint(client).path)?.as_ref()))
    }

    /// The members of every release but `release`, each with its own.
    pub fn others<'a>(&'a self, release: &'a str) -> impl Iterator<Item = (&'a str, &'a Member)> {
        let others = self.0.iter().filter(move |(name, _)| *name != release);
        others.flat_map(|(name, members)| members.iter().map(|member| (name.as_str(), member)))
    }

    /// The releases beside `release` that hold an object.
    pub fn others_with<'a>(&'a self, release: &'a str, uid: &'a str) -> impl Iterator<Item = &'a str> {
        self.others(release).filter(move |(_, member)| member.uid == uid).map(|(name, _)| name)
    }

    /// The members of `release` that are not among `applied`, in the order of pruning.
    pub fn dropped(&self, release: &str, applied: &[Member]) -> Vec<&Member> {
        let applied: HashSet<_> = applied.iter().map(|member| &member.uid).collect();
        let members = self.0.get(release).into_iter().flatten().rev();
        let mut dropped: Vec<_> = members.filter(|member| !applied.contains(&member.uid)).collect();
        dropped.sort_by_cached_key(|member| Reverse(Tier::of(&member.id())));
        dropped
    }

    /// Stores the members of `release`, and leaves what other releases have recorded since this was read.
    pub fn record(&self, client: &Client, release: &str, mut members: Vec<Member>) -> Result<(), Refusal> {
        let by_uid = |members: &[Member]| members.iter().map(|it| (it.uid.clone(), it.clone())).collect();
        let before: BTreeMap<_, _> = by_uid(self.0.get(release).map_or(&[], Vec::as_slice));
        if before == by_uid(&members) {
            return Ok(());
        }
        members.sort_by_cached_key(|member| Tier::of(&member.id()));
        let (endpoint, query) = (endpoint(client), [("fieldManager", MANAGER)]);
        retrying(client, || {
            let stored = client.get(&endpoint.path)?;
            let mut latest = Self::parse(stored.as_ref())?;
            latest.0.insert(release.to_owned(), members.clone());
            let data = json!({"releases": Value::of(&latest).to_string()});
            let new = || json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": NAME}, "data": data});
            match stored {
                Some(mut stored) => client.replace(&endpoint.path, &query, stored.set("data", data))?,
                None => client.create(&endpoint.collection, &query, &new())?,
            };
            Ok(())
        })
    }

    fn parse(stored: Option<&Value>) -> Result<Self, Refusal> {
        stored
            .map_or(Ok(Self::default()), |stored| serde_json::from_str(stored.text("data.releases")))
            .map_err(|error| Refusal::Client(format!("configmap/{NAME} cannot be read: {error}")))
    }
}

fn endpoint(client: &Client) -> Endpoint {
    Endpoint::new("v1", "configmaps", Some(&client.namespace), NAME)
}
