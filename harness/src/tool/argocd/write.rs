//! How a sync writes one object, by its sync options.

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::{Application, marks};
use crate::client::{Client, PatchType};
use crate::tool::kubectl::{self, Item, Refusal};
use crate::tool::takeover::taken_over;
use crate::tool::{Claim, client_side, server_side};

impl Application {
    pub(super) fn is_server_side(&self, object: &Value) -> bool {
        self.is_set(object, "ServerSideApply") && !self.is_set(object, "Replace")
    }

    pub(super) fn write(&self, client: &Client, item: &Item) -> Result<Claim, Refusal> {
        if item.id.name.is_empty() {
            return Err(Refusal::Client("cannot use generate name with apply".to_owned()));
        }
        let Some(live) = client.get(&item.endpoint.path)? else {
            return self.send(client, item, None).map(|()| Claim::Created);
        };
        let [force, replace] = ["Force", "Replace"].map(|name| self.is_set(&item.object, name));
        let recreate = || {
            client.delete_to_replace(&item.endpoint, &live)?;
            self.send(client, item, None)
        };
        // Roles and bindings go through `kubectl auth reconcile` first.
        let role = |binding: &Value| ["kind", "name"].map(|key| binding["roleRef"][key].clone());
        let is_rebound = item.id.api_version == "rbac.authorization.k8s.io/v1" && role(&live) != role(&item.object);
        if is_rebound || force && replace && !item.id.is_crd() && !item.id.is_namespace() {
            return recreate().map(|()| Claim::Changed);
        }
        match self.send(client, item, Some(&live)) {
            Err(Refusal::Server(error))
                if force
                    && !replace
                    && !self.is_server_side(&item.object)
                    && matches!(error.code(), Some(409 | 422)) =>
            {
                recreate()?;
            }
            sent => sent?,
        }
        Ok(Claim::Changed)
    }

    /// The hook is taken to succeed.
    pub(super) fn run_hook(&self, client: &Client, item: &Item) -> Result<(), Refusal> {
        let [goes_before, goes_after] = marks::hook_deletions(&item.object);
        if item.id.name.is_empty() {
            // Each run has a name of its own, so only the server's verdict on it matters.
            let query = [("fieldManager", self.manager()), ("dryRun", "All")];
            return Ok(client.create(&item.endpoint.collection, &query, &item.object).map(drop)?);
        }
        let delete = || match client.get(&item.endpoint.path)? {
            Some(live) => client.delete_to_replace(&item.endpoint, &live),
            None => Ok(()),
        };
        if goes_before {
            delete()?;
        }
        self.write(client, item)?;
        if goes_after {
            delete()?;
        }
        Ok(())
    }

    fn send(&self, client: &Client, item: &Item, live: Option<&Value>) -> Result<(), Refusal> {
        let (manager, path) = (self.manager(), &item.endpoint.path);
        let validation = if self.option(&item.object, "Validate") == Some("false") { "Ignore" } else { "Strict" };
        let query = [("fieldManager", manager), ("fieldValidation", validation)];
        if self.is_set(&item.object, "Replace") {
            match live {
                Some(live) => {
                    client.replace(path, &query, item.object.clone().copy_from(live, "metadata.resourceVersion"))?
                }
                None => {
                    client.create(&item.endpoint.collection, &query, &kubectl::for_creation(item.object.clone()))?
                }
            };
        } else if self.is_server_side(&item.object) {
            let migrates = self.option(&item.object, "ClientSideApplyMigration") != Some("false");
            let is_kubectls = |entry: &Value| migrates && entry["manager"] == client_side::MANAGER;
            if let Some(entries) = live.and_then(|live| taken_over(live, manager, is_kubectls)) {
                let patch = json!([{"op": "replace", "path": "/metadata/managedFields", "value": entries}]);
                client.patch(path, &query[..1], PatchType::Json, &patch)?;
            }
            server_side::apply(client, item, (manager, true), &mut Vec::new())?;
        } else {
            client_side::apply(client, item, &query, &mut Vec::new())?;
        }
        Ok(())
    }
}
