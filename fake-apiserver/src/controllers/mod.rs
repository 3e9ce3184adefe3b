//! What kube-controller-manager, a scheduler and a kubelet would make of each write, done before the next request.
//!
//! Every change in the registry's journal puts the objects that it bears on in one queue. Each is then brought up to
//! date in turn, which makes more changes, until none is left. No step reads a timer or runs on another thread.

mod api;
mod budgets;
mod cluster_roles;
mod conditions;
mod garbage;
mod index;
mod namespaces;
mod prelude;
mod protection;
mod quotas;
mod stand_ins;
#[cfg(test)]
mod tests;
mod triggers;
mod workloads;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use api::{Api, Resource};
use index::{Id, Index};

use crate::kinds::Cluster;
use crate::registry::Registry;
use crate::rules::{Edit, Status};
use crate::store::Object;

/// How often one object is looked at after one request. The longest rollout needs a few turns for each Pod.
const MAX_TURNS: usize = 10 * workloads::MAX_PODS;

/// An error is a refused write, which is tried again when something changes that could let it through.
type Controller = fn(&mut Api, &Object) -> Result<(), Status>;

const CONTROLLERS: &[(Resource, Controller)] = &[
    (api::NAMESPACES, namespaces::sync),
    (api::CLUSTER_ROLES, cluster_roles::aggregate),
    (api::DEPLOYMENTS, workloads::deployment::sync),
    (api::REPLICA_SETS, workloads::replica_set::sync),
    (api::REPLICATION_CONTROLLERS, workloads::replica_set::sync),
    (api::STATEFUL_SETS, workloads::stateful_set::sync),
    (api::DAEMON_SETS, workloads::daemon_set::sync),
    (api::JOBS, workloads::job::sync),
    (api::PODS, workloads::job::release_stray),
    (api::PODS, stand_ins::kubelet::sync),
    (api::CLAIMS, protection::release_claim),
    (api::CLAIMS, stand_ins::volumes::bind),
    (api::VOLUMES, protection::release_volume),
    (api::VOLUMES, stand_ins::volumes::reclaim),
    (api::SERVICES, stand_ins::load_balancer::assign),
    (api::QUOTAS, quotas::sync),
    (api::BUDGETS, budgets::sync),
];

/// What the controllers remember between requests. Cloning it is cheap.
#[derive(Clone, Default)]
pub(crate) struct Controllers {
    index: Arc<Index>,
    /// The objects whose last turn ended in a refusal.
    refused: BTreeSet<Id>,
}

/// First in, first out, with no object in it twice.
#[derive(Default)]
struct Queue {
    order: VecDeque<Id>,
    waiting: HashSet<Id>,
}

impl Extend<Id> for Queue {
    fn extend<I: IntoIterator<Item = Id>>(&mut self, ids: I) {
        self.order.extend(ids.into_iter().filter(|id| self.waiting.insert(id.clone())));
    }
}

impl Queue {
    fn put_first(&mut self, id: Id) {
        if !self.waiting.insert(id.clone()) {
            self.order.retain(|other| *other != id);
        }
        self.order.push_front(id);
    }

    fn pop(&mut self) -> Option<Id> {
        self.order.pop_front().inspect(|id| _ = self.waiting.remove(id))
    }
}

impl Controllers {
    /// Takes charge of a registry that nothing has been written to.
    pub(crate) fn start(registry: &mut Registry) -> Self {
        registry.journal = Some(Vec::new());
        let (mut controllers, mut queue) = (Self::default(), Queue::default());
        let mut api = Api::new(registry, &controllers.index);
        // Without a Node, Pods stay pending.
        _ = stand_ins::kubelet::register_node(&mut api);
        queue.extend(api.ids(api::NAMESPACES, "", |_| true));
        queue.extend(api.ids(api::CLUSTER_ROLES, "", cluster_roles::is_aggregated));
        controllers.work_off(registry, queue);
        controllers
    }

    /// Reacts to the changes since the last call, and to its own, until there are none.
    pub(crate) fn settle(&mut self, registry: &mut Registry) {
        if registry.journal.as_ref().is_some_and(|journal| !journal.is_empty()) {
            self.work_off(registry, Queue::default());
        }
    }

    fn work_off(&mut self, registry: &mut Registry, mut queue: Queue) {
        // Warnings about the controllers' writes are not the client's.
        let mut warnings = registry.take_warnings();
        let mut turns: HashMap<Id, usize> = HashMap::new();
        while let Some(id) = self.next(registry, &mut queue) {
            let turn = *turns.entry(id.clone()).and_modify(|turn| *turn += 1).or_default();
            if turn == MAX_TURNS {
                warnings
                    .push(format!("the controllers of fake-apiserver gave up on {}, which does not settle", id.name));
            } else if turn < MAX_TURNS {
                let mut api = Api::new(registry, &self.index);
                match take_turn(&mut api, &id) {
                    Ok(()) => _ = self.refused.remove(&id),
                    Err(status) => {
                        if status.code == 501 && !warnings.contains(&status.message) {
                            warnings.push(status.message.clone());
                        }
                        self.refused.insert(id);
                    }
                }
            }
        }
        registry.take_warnings();
        warnings.into_iter().for_each(|warning| registry.warn(warning));
    }

    fn next(&mut self, registry: &mut Registry, queue: &mut Queue) -> Option<Id> {
        for (collection_id, change) in registry.journal.as_mut().map(std::mem::take).unwrap_or_default() {
            Index::follow(&mut self.index, collection_id, &change);
            let api = Api::new(registry, &self.index);
            if triggers::may_lift_refusals(&api, collection_id) {
                queue.extend(std::mem::take(&mut self.refused));
            }
            triggers::enqueue(&api, collection_id, &change, queue);
        }
        queue.pop()
    }
}

/// Each controller sees what the one before it left.
fn take_turn(api: &mut Api, id: &Id) -> Result<(), Status> {
    let collected = api.find(id).map_or(Ok(()), |object| garbage::collect(api, &object));
    for (resource, controller) in CONTROLLERS {
        if let Some(object) = api.holds(id.collection_id, *resource).then(|| api.find(id)).flatten() {
            controller(api, &object)?;
        }
    }
    collected
}

fn uid(object: &Object) -> &str {
    object.body.text("metadata.uid")
}
