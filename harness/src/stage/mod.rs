//! Having tools act on a cluster, and watching what they do to it.

pub(crate) mod actors;
mod clean_up;
mod cluster;
mod faults;
mod ledger;
mod parallel;
mod stop;
mod tenant;
mod traces;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fake_apiserver::Server;
use reapply_model::value::Value;

pub(crate) use self::cluster::{Cluster, RealServer};
pub(crate) use self::faults::Faults;
pub(crate) use self::parallel::{cores, side_by_side};
pub(crate) use self::stop::Stop;
pub(crate) use self::traces::Traces;
use crate::client::{Client, Exchange, Seen};
use crate::input::{Manifests, ObjectId, Source};
use crate::tool::{Outcome, Task, Tool, ToolError, Workspace};

/// A cluster, and the folders of the tools that have acted on it.
pub(crate) struct Stage {
    pub cluster: Cluster,
    /// What the release holds already, on a fork or from a dump. A built-in tool may prune these.
    pub inherited: Vec<ObjectId>,
    workspaces: BTreeMap<String, Workspace>,
    /// How each object was last seen, by its uid, so that steps share what none of them changes.
    last_seen: RefCell<HashMap<String, Seen>>,
}

/// What one step did.
#[derive(Default)]
pub(crate) struct Act {
    pub outcome: Outcome,
    pub requests: Vec<Exchange>,
    /// Each object that the step named.
    pub objects: Vec<Transition>,
}

/// One object on the server, before a step and after it.
pub(crate) struct Transition {
    pub id: ObjectId,
    pub before: Option<Seen>,
    pub after: Option<Seen>,
}

impl Act {
    /// Makes `ids` its objects. For one that it did not watch, `others` may know how it was before and after.
    pub fn arrange<'a>(
        &mut self,
        ids: impl Iterator<Item = &'a ObjectId>,
        others: impl Fn(&ObjectId) -> Option<[Option<Seen>; 2]>,
    ) {
        let mut watched: BTreeMap<_, _> = self.objects.drain(..).map(|object| (object.id.clone(), object)).collect();
        let unwatched = |id: &ObjectId| {
            let [before, after] = others(id).unwrap_or_default();
            Transition { id: id.clone(), before, after }
        };
        self.objects = ids.map(|id| watched.remove(id).unwrap_or_else(|| unwatched(id))).collect();
    }
}

impl Transition {
    /// Whether its uid or its resourceVersion moved.
    pub fn moved(&self) -> bool {
        self.before.as_ref().map(Seen::marks) != self.after.as_ref().map(Seen::marks)
    }

    /// Whether another object has taken its name.
    pub fn is_recreated(&self) -> bool {
        self.before.as_ref().zip(self.after.as_ref()).is_some_and(|(old, new)| old.marks().uid != new.marks().uid)
    }

    /// The object before and after.
    pub fn values(&self) -> [Option<Value>; 2] {
        [&self.before, &self.after].map(|side| side.as_ref().map(Seen::value))
    }

    /// The object that was there, with the namespace that the server gave it.
    fn existing(&self) -> Option<ObjectId> {
        let namespace = Some(self.before.as_ref()?.marks().namespace.clone()).filter(|it| !it.is_empty());
        Some(ObjectId { namespace, ..self.id.clone() })
    }
}

impl Stage {
    pub fn new(cluster: Cluster) -> Self {
        Self { cluster, inherited: Vec::new(), workspaces: BTreeMap::new(), last_seen: RefCell::default() }
    }

    pub fn apply(&mut self, tool: &dyn Tool, manifests: &Manifests, release: &str) -> Result<Act, Stop> {
        self.apply_amid(&mut Faults::default(), tool, manifests, release)
    }

    pub fn apply_amid(
        &mut self,
        faults: &mut Faults,
        tool: &dyn Tool,
        manifests: &Manifests,
        release: &str,
    ) -> Result<Act, Stop> {
        self.set_up(tool, release)?;
        let task = self.task(tool, manifests, None, release);
        let ids = manifests.objects.iter().map(|manifest| manifest.id.clone()).collect();
        let earlier = self.cluster.server().filter(|_| tool.can("chart")).map(Server::fork);
        let mut act = self.watch(ids, &task.client, |objects| {
            task.existing.get_or_init(|| objects.iter().filter_map(Transition::existing).collect());
            Ok(faults.during(self.cluster.server(), || guarded(|| tool.apply(&task)))??)
        })?;
        // Only now is it known which objects a chart has.
        if let Some(run) = act.outcome.helm.clone() {
            let earlier = earlier.map(|server| Cluster::over(server, self.cluster.client.profile));
            let live = |cluster: Option<&Cluster>, id: &ObjectId| cluster?.client.seen(id).ok()?;
            let ids = run.manifests.objects.iter().map(|manifest| &manifest.id);
            act.arrange(ids, |id| Some([earlier.as_ref(), Some(&self.cluster)].map(|cluster| live(cluster, id))));
        }
        Ok(act)
    }

    pub fn render(&mut self, tool: &dyn Tool, overlay: &Source) -> Result<Act, Stop> {
        self.set_up(tool, "main")?;
        let none = Manifests::default();
        let task = self.task(tool, &none, Some(overlay), "main");
        self.watch(Vec::new(), &task.client, |_| Ok(guarded(|| tool.render(&task))?))
    }

    /// Does `act`, which is told how the objects `ids` are and writes them through `client`. Waits for the CRDs among them.
    pub fn watch(
        &self,
        ids: Vec<ObjectId>,
        client: &Client,
        act: impl FnOnce(&[Transition]) -> Result<Outcome, Stop>,
    ) -> Result<Act, Stop> {
        let cluster = &self.cluster;
        let mut objects = Vec::new();
        for id in ids {
            cluster.tenant().map_or(Ok(()), |tenant| tenant.claim(&id))?;
            objects.push(Transition { before: self.seen(&id)?, after: None, id });
        }
        // So that a write that changes only a timestamp shows.
        cluster.server().inspect(|server| server.advance_clock(1));
        let (outcome, requests) = cluster.logging(client, || act(&objects));
        let settled = cluster.tenant().map_or(Ok(()), |tenant| tenant.settle(outcome.as_ref().ok()));
        let outcome = settled.and(outcome)?;
        objects.iter().filter(|object| object.id.is_crd()).try_for_each(|crd| cluster.await_crd(&crd.id))?;
        for object in &mut objects {
            object.after = self.seen(&object.id)?;
        }
        Ok(Act { outcome, requests, objects })
    }

    fn seen(&self, id: &ObjectId) -> Result<Option<Seen>, Stop> {
        let Some(now) = self.cluster.client.seen(id)? else { return Ok(None) };
        let mut last_seen = self.last_seen.borrow_mut();
        let last = last_seen.entry(now.marks().uid.clone()).or_insert_with(|| now.clone());
        if *last != now {
            *last = now;
        }
        Ok(Some(last.clone()))
    }

    fn set_up(&mut self, tool: &dyn Tool, release: &str) -> Result<(), ToolError> {
        if self.workspaces.contains_key(tool.name()) {
            return Ok(());
        }
        self.workspaces.insert(tool.name().to_owned(), Workspace::default());
        guarded(|| tool.setup(&self.task(tool, &Manifests::default(), None, release)))
    }

    /// The tool must be set up.
    fn task<'a>(
        &'a self,
        tool: &dyn Tool,
        manifests: &'a Manifests,
        overlay: Option<&'a Source>,
        release: &'a str,
    ) -> Task<'a> {
        let (cluster, workspace) = (&self.cluster, &self.workspaces[tool.name()]);
        let plain = Task::new(cluster.client.fresh(), cluster, workspace, manifests);
        Task { overlay, release, inherited: &self.inherited, ..plain }
    }
}

/// A tool written in Rust crashes by panicking, which must not end the other scenarios.
fn guarded<T>(call: impl FnOnce() -> Result<T, ToolError>) -> Result<T, ToolError> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(ToolError::Broken(format!("it panicked: {}", message.unwrap_or("no message"))))
    })
}
