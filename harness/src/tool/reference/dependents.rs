//! What a deletion would destroy or break besides the object itself.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::schema::Resource;
use reapply_model::value::Value;

use super::inventory::Member;
use super::references;
use crate::client::{ApiError, Client};
use crate::input::ObjectId;

/// The kinds that run Pods, or will. A ReplicaSet or a Job may be history, so only its Pods count.
const WORKLOADS: [&str; 5] = ["Pod", "Deployment", "StatefulSet", "DaemonSet", "CronJob"];
/// How far a chain of owners is followed.
const OWNERS: usize = 8;

pub(super) struct Dependents<'a> {
    client: &'a Client,
    /// The members that some release still wants.
    wanted: Vec<&'a Member>,
    /// One of those for each uid that they name as an owner.
    owned: Option<HashMap<String, ObjectId>>,
    /// By namespace. Workloads are pruned before what they use, so one look is enough.
    workloads: HashMap<String, Vec<Value>>,
    deleted: HashSet<String>,
}

impl<'a> Dependents<'a> {
    pub fn new(client: &'a Client, wanted: Vec<&'a Member>) -> Self {
        Self { client, wanted, owned: None, workloads: HashMap::new(), deleted: HashSet::new() }
    }

    /// Notes a deletion. What that object owned is on its way out too.
    pub fn deleted(&mut self, uid: &str) {
        self.deleted.insert(uid.to_owned());
    }

    /// Says what deleting `live` would harm, if anything.
    pub fn of(&mut self, live: &Value) -> Result<Option<String>, ApiError> {
        if let Some(member) = self.owned()?.get(live.text("metadata.uid")) {
            return Ok(Some(format!("it is the owner of {member}")));
        }
        let id = ObjectId::of(live);
        let harm = match (id.group(), id.kind.as_str()) {
            _ if id.is_namespace() => self.inhabitant(&id.name)?.map(|other| format!("{other} lives in it")),
            _ if id.is_crd() => self.instance(live)?,
            ("", "PersistentVolumeClaim") if live.text("status.phase") == "Bound" => {
                Some(format!("its data is in the volume {}", live.text("spec.volumeName")))
            }
            ("", "PersistentVolume") if live.text("status.phase") == "Bound" => {
                Some(format!("it holds the data of the claim {}", live.text("spec.claimRef.name")))
            }
            _ if references::can_be_needed(&id) => self.user(&id)?.map(|other| format!("{other} uses it")),
            _ => None,
        };
        Ok(harm)
    }

    fn owned(&mut self) -> Result<&HashMap<String, ObjectId>, ApiError> {
        if self.owned.is_none() {
            let mut owned = HashMap::new();
            for member in &self.wanted {
                let live = member.find(self.client)?.map(|(_, live)| live).unwrap_or_default();
                let owners = live.list("metadata.ownerReferences").iter();
                owned.extend(owners.map(|owner| (owner.text("uid").to_owned(), member.id())));
            }
            self.owned = Some(owned);
        }
        Ok(self.owned.get_or_insert_default())
    }

    fn inhabitant(&self, namespace: &str) -> Result<Option<ObjectId>, ApiError> {
        let objects =
            self.list(self.client.resources()?.iter().filter(|resource| resource.namespaced), Some(namespace))?;
        self.first_to_stay(objects.iter().filter(|object| !is_fixture(object)))
    }

    fn instance(&self, crd: &Value) -> Result<Option<String>, ApiError> {
        let mut served = self.client.custom_resources()?.into_iter().map(|typed| typed.resource);
        let is_it = |it: &Resource| it.group == crd.text("spec.group") && it.plural == crd.text("spec.names.plural");
        let Some(resource) = served.find(is_it) else {
            return Ok(Some("it serves no version in which to look for its objects".to_owned()));
        };
        let objects = self.list([&resource].into_iter(), None)?;
        Ok(self.first_to_stay(objects.iter())?.map(|other| format!("{other} is of its kind")))
    }

    fn user(&mut self, id: &ObjectId) -> Result<Option<ObjectId>, ApiError> {
        let namespace = id.namespace.clone().unwrap_or_default();
        if !self.workloads.contains_key(&namespace) {
            let resources = self.client.profile.resources().iter().filter(|it| WORKLOADS.contains(&it.kind.as_str()));
            let mut workloads = self.list(resources, Some(&namespace))?;
            workloads.retain(|workload| !matches!(workload.text("status.phase"), "Succeeded" | "Failed"));
            self.workloads.insert(namespace.clone(), workloads);
        }
        let workloads = self.workloads.get(&namespace).into_iter().flatten();
        self.first_to_stay(workloads.filter(|workload| references::needs(workload, id)))
    }

    /// The objects of each resource, in one of its versions.
    fn list<'r>(
        &self,
        resources: impl Iterator<Item = &'r Resource>,
        namespace: Option<&str>,
    ) -> Result<Vec<Value>, ApiError> {
        // A warning that some kind is deprecated is none of the user's business.
        let (client, resources) = (self.client.fresh(), resources.filter(|resource| resource.can("list")));
        resources.unique_by(|it| (&it.group, &it.kind)).map(|it| client.all_of(it, namespace)).flatten_ok().collect()
    }

    fn first_to_stay<'v>(&self, objects: impl Iterator<Item = &'v Value>) -> Result<Option<ObjectId>, ApiError> {
        for object in objects {
            if !self.is_going(object, OWNERS)? {
                return Ok(Some(ObjectId::of(object)));
            }
        }
        Ok(None)
    }

    /// Whether it is being deleted, or the garbage collector will delete it because all its owners are.
    fn is_going(&self, object: &Value, depth: usize) -> Result<bool, ApiError> {
        if object.has("metadata.deletionTimestamp") {
            return Ok(true);
        }
        let owners = object.list("metadata.ownerReferences");
        for owner in owners.iter().filter(|owner| !self.deleted.contains(owner.text("uid"))) {
            let namespace = ObjectId::of(object).namespace;
            let id = ObjectId { namespace, name: owner.text("name").to_owned(), ..ObjectId::of(owner) };
            match self.client.live(&id)? {
                Some(owner) if depth > 0 && self.is_going(&owner, depth - 1)? => {}
                _ => return Ok(false),
            }
        }
        Ok(!owners.is_empty())
    }
}

/// Whether it is what a cluster puts into every Namespace in use, and nobody would miss.
fn is_fixture(object: &Value) -> bool {
    let id = ObjectId::of(object);
    let is_the_clusters = || {
        let managers = object.list("metadata.managedFields");
        !managers.is_empty() && managers.iter().all(|entry| entry["manager"] == "kube-controller-manager")
    };
    match (id.group(), id.kind.as_str()) {
        ("" | "events.k8s.io", "Event") | ("coordination.k8s.io", "Lease") => true,
        ("", "ServiceAccount") => id.name == "default",
        ("", "ConfigMap") => id.name == "kube-root-ca.crt",
        ("", "Secret") => object["metadata"]["annotations"]["kubernetes.io/service-account.name"] == "default",
        ("", "Endpoints") => is_the_clusters(),
        _ => false,
    }
}
