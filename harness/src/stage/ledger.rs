//! What a scenario has created on a real server. Its requests pass through here, and may write nothing else.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytes::Bytes;
use http::{Method, Request, Response, StatusCode};
use parking_lot::{Mutex, MutexGuard};
use reapply_model::Edit;
use reapply_model::codec::json;
use reapply_model::value::Value;

use crate::client::{Existing, Transport};
use crate::input::ObjectId;
use crate::interrupt;

/// The way to a real server, for one scenario.
pub(super) struct Ledger {
    server: Arc<dyn Transport>,
    /// The scenario's own namespace. Its name is random, so all that is in it is the scenario's.
    namespace: String,
    entries: Mutex<Entries>,
}

#[derive(Default)]
pub(super) struct Entries {
    /// What it created outside its namespace, in order. That namespace is the first.
    pub created: Vec<(ObjectId, Existing)>,
    /// The collection and the name of what this step has tried to write. A generated name is empty.
    pub written: BTreeSet<[String; 2]>,
    /// The first write that was held back.
    pub trespass: Option<String>,
}

impl Entries {
    pub fn has(&self, live: &Value) -> bool {
        self.created.iter().any(|(_, ours)| ours.is(live))
    }

    pub fn add(&mut self, collection: &str, live: &Value) {
        let new = Existing::of(collection, live).filter(|_| !self.has(live));
        self.created.extend(new.map(|object| (ObjectId::of(live), object)));
    }
}

impl Ledger {
    pub fn new(server: Arc<dyn Transport>, namespace: &str) -> Self {
        Self { server, namespace: namespace.to_owned(), entries: Mutex::default() }
    }

    pub fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock()
    }

    /// Whether a write to `place` would touch only what is the scenario's, or nothing that exists.
    fn allows(&self, method: &Method, place: &Place) -> Result<bool, String> {
        let Some(name) = place.name else { return Ok(method == Method::POST) };
        let request = Request::get(format!("{}/{name}", place.collection)).header("accept", "application/json");
        let found = self.server.send(request.body(Bytes::new()).map_err(|error| error.to_string())?)?;
        Ok(found.status() == StatusCode::NOT_FOUND || json::parse(found.body()).is_ok_and(|it| self.entries().has(&it)))
    }
}

impl Transport for Ledger {
    fn send(&self, request: Request<Bytes>) -> Result<Response<Bytes>, String> {
        interrupt::check().map_err(|error| error.to_string())?;
        let (method, uri) = (request.method().clone(), request.uri().clone());
        let place = Place::of(uri.path());
        let is_dry = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).any(|(key, _)| key == "dryRun");
        if method.is_safe() || place.namespace == Some(&self.namespace) {
            return self.server.send(request);
        }
        let in_body = || json::parse(request.body()).unwrap_or_default().text("metadata.name").to_owned();
        self.entries().written.insert([place.collection.clone(), place.name.map_or_else(in_body, str::to_owned)]);
        if !self.allows(&method, &place)? {
            let refusal = format!("{method} {} was not sent; the run touches only what it creates", uri.path());
            return Err(self.entries().trespass.get_or_insert(refusal).clone());
        }
        let response = self.server.send(request)?;
        if response.status() == StatusCode::CREATED && !is_dry && !place.is_subresource {
            self.entries().add(&place.collection, &json::parse(response.body()).map_err(|error| error.to_string())?);
        }
        Ok(response)
    }
}

/// What a request's path is about.
#[derive(Debug, PartialEq)]
struct Place<'a> {
    namespace: Option<&'a str>,
    collection: String,
    name: Option<&'a str>,
    is_subresource: bool,
}

impl<'a> Place<'a> {
    fn of(path: &'a str) -> Self {
        let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
        let version = if parts.first() == Some(&"api") { 2 } else { 3 };
        let (namespace, length) = match parts.get(version..) {
            Some(["namespaces", name, plural, ..]) if !["status", "finalize"].contains(plural) => {
                (Some(*name), version + 3)
            }
            _ => (None, version + 1),
        };
        let collection = parts.iter().take(length).flat_map(|part| ["/", part]).collect();
        Self { namespace, collection, name: parts.get(length).copied(), is_subresource: parts.len() > length + 1 }
    }
}

#[cfg(test)]
mod tests {
    use fake_apiserver::Server;

    use super::*;

    #[test]
    fn a_write_to_what_is_not_the_scenarios_own_is_never_sent() {
        let server = Server::start();
        server.load("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}").unwrap();
        let ledger = Ledger::new(Arc::new(server.clone()), "reapply-0");
        let send = |method: &str, path: &str, body: &'static str| {
            let request = Request::builder().method(method).uri(format!("/api/v1/namespaces/default{path}"));
            ledger.send(request.header("content-type", "application/json").body(body.into()).unwrap())
        };
        server.clear_requests();
        for (method, path) in [
            ("DELETE", "/configmaps"),
            ("DELETE", "/configmaps/"),
            ("DELETE", "/configmaps/theirs"),
            ("PATCH", "/configmaps/theirs"),
            ("PUT", "/finalize"),
            ("DELETE", ""),
        ] {
            assert!(send(method, path, "{}").unwrap_err().contains("was not sent"), "{method} {path}");
        }
        assert!(server.requests().iter().all(|request| request.method == "GET"));
        send("POST", "/configmaps?dryRun=All", r#"{"metadata": {"name": "ours"}}"#).unwrap();
        assert!(ledger.entries().created.is_empty());
        send("POST", "/configmaps", r#"{"metadata": {"name": "ours"}}"#).unwrap();
        assert_eq!(send("DELETE", "/configmaps/ours", "{}").unwrap().status(), 200);
    }
}
