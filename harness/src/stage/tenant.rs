//! One scenario's share of a real server: it touches only what it creates, and deletes only that.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use reapply_model::schema::Profile;
use reapply_model::value::{Value, json};

use super::ledger::Ledger;
use super::{Stop, clean_up};
use crate::client::{ApiError, Client, Transport};
use crate::input::ObjectId;
use crate::interrupt;
use crate::tool::Outcome;

pub(super) struct Tenant {
    ledger: Arc<Ledger>,
    /// It goes past the ledger, and goes on after an interrupt.
    direct: Client,
    /// Whether a program has the kubeconfig, and so writes unseen by the ledger.
    pub is_shared: Cell<bool>,
    /// What the step under way names outside the scenario's namespace.
    claimed: RefCell<Vec<ObjectId>>,
    /// The uids that were in the collections to which that step adds an object with a generated name.
    earlier: RefCell<BTreeSet<String>>,
    _cleaning: interrupt::Delay,
}

impl Tenant {
    /// Creates a namespace, and gives the scenario's client.
    pub fn create(server: Arc<dyn Transport>, profile: &'static Profile) -> Result<(Self, Client), Stop> {
        let name = format!("reapply-{:08x}", fastrand::u32(..));
        let ledger = Arc::new(Ledger::new(server.clone(), &name));
        let tenant = Self {
            ledger: ledger.clone(),
            direct: Client::new(server, profile, &name),
            is_shared: Cell::default(),
            claimed: RefCell::default(),
            earlier: RefCell::default(),
            _cleaning: interrupt::Delay::new(),
        };
        let client = Client::new(ledger, profile, &name);
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        client.create("/api/v1/namespaces", &[], &namespace)?;
        Ok((tenant, client))
    }

    /// Says that a step is about to write this object. One that is someone else's is refused.
    pub fn claim(&self, id: &ObjectId) -> Result<(), Stop> {
        for live in self.candidates(id)?.1 {
            if id.name.is_empty() {
                self.earlier.borrow_mut().insert(live["metadata"]["uid"].to_string());
            } else if !self.ledger.entries().has(&live) {
                self.claimed.take();
                return Err(Stop::CannotRun(format!(
                    "{id} is on the server already; the run touches only what it creates"
                )));
            }
        }
        self.claimed.borrow_mut().push(id.clone());
        Ok(())
    }

    /// Ends a step, however it went. The ledger saw what was created through it. A program is taken to have created
    /// what the step names, if that appeared while it ran.
    pub fn settle(&self, outcome: Option<&Outcome>) -> Result<(), Stop> {
        let (claimed, earlier) = (self.claimed.take(), self.earlier.take());
        let written = std::mem::take(&mut self.ledger.entries().written);
        let mut doubtful = BTreeSet::new();
        for id in claimed.iter().filter(|_| self.is_shared.get()) {
            let (collection, mut found) = self.candidates(id)?;
            let mut entries = self.ledger.entries();
            let is_in_ledger = written.contains(&[collection.clone(), id.name.clone()]);
            found.retain(|live| !is_in_ledger && !earlier.contains(&live["metadata"]["uid"].to_string()));
            for live in &found {
                // Anyone may have made an object with a generated name, unless the program has shown it that name.
                let new = ObjectId::of(live);
                if !id.name.is_empty() || outcome.is_some_and(|outcome| outcome.output.contains(&new.name)) {
                    entries.add(&collection, live);
                } else if !live["metadata"]["generateName"].is_null() {
                    doubtful.insert(new.to_string());
                }
            }
        }
        if let Some(trespass) = self.ledger.entries().trespass.take() {
            return Err(Stop::CannotRun(trespass));
        }
        doubtful.first().map_or(Ok(()), |id| {
            Err(Stop::CannotRun(format!("the tool may have made {id}, but did not say so; it is left on the server")))
        })
    }

    /// The collection of `id`, and its objects that `id` may be: with no name, all. None in the scenario's namespace.
    fn candidates(&self, id: &ObjectId) -> Result<(String, Vec<Value>), ApiError> {
        let endpoint = match self.direct.endpoint(id) {
            Err(ApiError::NoSuchKind { .. }) => return Ok(Default::default()),
            endpoint => endpoint?,
        };
        let found = match id.name.as_str() {
            _ if endpoint.namespace.as_ref() == Some(&self.direct.namespace) => Vec::new(),
            "" => self.direct.objects(&endpoint.collection, &id.api_version, &id.kind)?,
            _ => Vec::from_iter(self.direct.get(&endpoint.path)?),
        };
        Ok((endpoint.collection, found))
    }

    pub fn clean_up(&self) -> Result<(), Stop> {
        let created = std::mem::take(&mut self.ledger.entries().created);
        clean_up::delete(&self.direct, &created).map_err(|left| Stop::CannotRun(format!("cannot clean up: {left}")))
    }
}
