//! What becomes of an object that has left its release.

use reapply_model::Edit;
use reapply_model::facts::INITIAL_NAMESPACES;
use reapply_model::value::Value;

use super::dependents::Dependents;
use super::inventory::{Inventory, Member};
use super::write::retrying;
use super::{MANAGER, ownership, service};
use crate::client::{ApiError, Client};
use crate::input::{Manifest, ObjectId};
use crate::tool::kubectl::Refusal;

/// The annotations or labels by which people tell a tool to keep an object. Any tool's will do.
const KEEP_MARKS: [(&str, &str); 8] = [
    ("helm.sh/resource-policy", "keep"),
    ("argocd.argoproj.io/sync-options", "Prune=false"),
    ("argocd.argoproj.io/sync-options", "Delete=false"),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ("cli-utils.sigs.k8s.io/on-remove", "keep"),
    ("client.lifecycle.config.k8s.io/deletion", "detach"),
    ("kapp.k14s.io/delete-strategy", "orphan"),
    ("kluctl.io/skip-delete", "true"),
];

pub(super) enum Fate {
    /// It was gone, or going, already.
    Gone,
    Pruned,
    /// It stays, and is the release's no more. With the reason.
    GivenUp(String),
    /// It stays until an apply finds that the reason has gone.
    Deferred(String),
}

pub(super) struct Pruner<'a> {
    client: &'a Client,
    release: &'a str,
    inventory: &'a Inventory,
    dependents: Dependents<'a>,
}

impl<'a> Pruner<'a> {
    pub fn new(client: &'a Client, release: &'a str, inventory: &'a Inventory, applied: &'a [Member]) -> Self {
        let wanted = applied.iter().chain(inventory.others(release).map(|(_, member)| member)).collect();
        Self { client, release, inventory, dependents: Dependents::new(client, wanted) }
    }

    /// Deletes a dropped member, unless that would harm someone.
    pub fn prune(&mut self, member: &Member) -> Result<Fate, Refusal> {
        retrying(self.client, || Ok(self.attempt(member)?))
    }

    fn attempt(&mut self, member: &Member) -> Result<Fate, ApiError> {
        let found = member.find(self.client)?.filter(|(_, live)| !live.has("metadata.deletionTimestamp"));
        let Some((endpoint, live)) = found else { return Ok(Fate::Gone) };
        if let Some(why) = self.not_ours(&live) {
            return Ok(Fate::GivenUp(why));
        }
        if let Some(why) = self.dependents.of(&live)? {
            return Ok(Fate::Deferred(why));
        }
        self.client.delete_if_there(&endpoint, &live)?;
        self.dependents.deleted(&member.uid);
        Ok(Fate::Pruned)
    }

    /// Why the object is not this release's to delete.
    fn not_ours(&self, live: &Value) -> Option<String> {
        let id = ObjectId::of(live);
        if let Some(release) = self.inventory.others_with(self.release, live.text("metadata.uid")).next() {
            Some(format!("the release {release} has it"))
        } else if let Some((key, value)) = KEEP_MARKS.iter().find(|(key, value)| is_marked(live, key, value)) {
            Some(format!("it is marked {key}: {value}"))
        } else if id.is_namespace() && INITIAL_NAMESPACES.contains(&id.name.as_str()) {
            Some("it is the cluster's own".to_owned())
        } else {
            ownership::successor(live).map(|manager| format!("{manager} has taken it over"))
        }
    }
}

fn is_marked(live: &Value, key: &str, value: &str) -> bool {
    let texts = ["annotations", "labels"].into_iter().filter_map(|map| live["metadata"][map][key].as_str());
    texts.flat_map(|text| text.split(',')).any(|word| word.trim().eq_ignore_ascii_case(value))
}

/// The dropped Services that hold an address which one of `refused` wants. None, unless that is all that is wrong.
pub(super) fn in_the_way<'a>(
    client: &Client,
    refused: &[&Manifest],
    dropped: &[&'a Member],
) -> Result<Vec<&'a Member>, ApiError> {
    let is_service = |id: &ObjectId| id.group().is_empty() && id.kind == "Service";
    if !refused.iter().all(|manifest| is_service(&manifest.id)) {
        return Ok(Vec::new());
    }
    let wanted: Vec<_> = refused.iter().map(|manifest| client.endpoint(&manifest.id)).collect::<Result<_, _>>()?;
    let mut services = Vec::new();
    for &member in dropped.iter().filter(|member| is_service(&member.id())) {
        services.extend(member.find(client)?.filter(|(at, _)| !wanted.contains(at)).map(|(_, live)| (member, live)));
    }
    let mut holders = Vec::new();
    for (manifest, endpoint) in refused.iter().zip(&wanted) {
        let mut rest = endpoint.scoped(&manifest.value);
        let before = holders.len();
        for (member, live) in &services {
            if service::yield_addresses(&mut rest, live) {
                holders.push(*member);
            }
        }
        if holders.len() == before {
            return Ok(Vec::new());
        }
        // A name is found to be taken only after all else has passed.
        match client.create(&endpoint.collection, &[("fieldManager", MANAGER), ("dryRun", "All")], &rest) {
            Err(error) if error.code() != Some(409) => return Ok(Vec::new()),
            _ => {}
        }
    }
    Ok(holders)
}
