//! A disposable real server, which other runs may be using too.

mod authorizer;
mod client;
mod guard;
mod settle;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use reapply_model::value::{Value, json};

use crate::exchange::{NAME, NAMESPACE, Patch};
use crate::{Answer, Endpoint, Error, Request, Session};
use client::Client;
pub(crate) use guard::needs_dry_run;
pub(crate) use settle::REVISION;

/// A real server. Dropping it deletes the namespaces that it made.
pub struct Real(Arc<Shared>);

struct Shared {
    client: Client,
    idle_namespaces: Mutex<Vec<String>>,
}

/// One sequence, under names that nobody else uses.
struct Tenant {
    shared: Arc<Shared>,
    namespace: String,
    token: String,
    /// The paths of what it created. Definitions sort last, so that their objects are deleted first.
    created: BTreeSet<(bool, String)>,
    /// Admission remembers quotas, limit ranges, policies and labels for a while, so their namespace is not used again.
    tainted: bool,
    /// Whether a role or a binding was written that the authorizer may not have seen.
    has_granted: bool,
}

impl Real {
    /// Connects to the first cluster of a kubeconfig, which must be on loopback and run `release`.
    pub fn connect(kubeconfig: &Path, release: &str) -> Result<Self, Error> {
        let client = Client::new(kubeconfig)?;
        let version = client.send(&Request::get("/version"))?.body;
        let running = format!("1.{}", version["minor"].as_str().unwrap_or("?").trim_end_matches('+'));
        if running != release {
            return Err(Error::file(kubeconfig, format!("its server runs {running}, and --kubernetes is {release}")));
        }
        Ok(Self(Arc::new(Shared { client, idle_namespaces: Mutex::default() })))
    }

    /// Begins a sequence.
    pub fn open(&self) -> Result<Session, Error> {
        let idle = self.0.idle_namespaces.lock().ok().and_then(|mut idle| idle.pop());
        let namespace = idle.map_or_else(|| self.0.new_namespace(), Ok)?;
        let (shared, token) = (self.0.clone(), unique(NAME));
        Ok(Session::new(Tenant {
            shared,
            namespace,
            token,
            created: BTreeSet::new(),
            tainted: false,
            has_granted: false,
        }))
    }
}

/// `pattern`, with random letters for its zeros.
fn unique(pattern: &str) -> String {
    pattern.chars().map(|letter| if letter == '0' { fastrand::lowercase() } else { letter }).collect()
}

impl Shared {
    fn new_namespace(&self) -> Result<String, Error> {
        let name = unique(NAMESPACE);
        let answer =
            self.client.send(&Request::new("POST", "/api/v1/namespaces", json!({"metadata": {"name": name}})))?;
        if answer.succeeded() { Ok(name) } else { Err(Error::Unusable(format!("no namespace: {}", answer.body))) }
    }

    /// Deletes an object, doing the work of the controllers that a bare server lacks.
    fn remove(&self, path: &str) -> Result<(), Error> {
        let delete = Request::new("DELETE", format!("{path}?gracePeriodSeconds=0"), Value::Null);
        let mut left = self.client.send(&delete)?.body;
        if left["kind"] == "CustomResourceDefinition" {
            return Ok(());
        }
        if left["metadata"]["finalizers"].is_array() {
            let release = Request::patch(Patch::Merge, path, json!({"metadata": {"finalizers": null}}));
            left = self.client.send(&release)?.body;
        }
        if left["kind"] == "Namespace" {
            left["spec"] = json!({});
            self.client.send(&Request::new("PUT", format!("{path}/finalize"), left))?;
            self.client.send(&delete)?;
        }
        Ok(())
    }

    fn remove_or_warn(&self, path: &str) {
        if let Err(error) = self.remove(path) {
            eprintln!("{path} is left on the real server: {error}");
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        for name in self.idle_namespaces.get_mut().map(std::mem::take).unwrap_or_default() {
            self.remove_or_warn(&format!("/api/v1/namespaces/{name}"));
        }
    }
}

impl Endpoint for Tenant {
    fn send(&mut self, request: &Request) -> Result<Answer, Error> {
        guard::check(request)?;
        let request = renamed(request, [(NAMESPACE, &self.namespace), (NAME, &self.token)])?;
        if (request.user.is_some() || request.plural().ends_with("reviews")) && std::mem::take(&mut self.has_granted) {
            authorizer::catch_up(&self.shared.client, &self.namespace)?;
        }
        let answer = self.shared.client.send(&request)?;
        if answer.succeeded() && request.is_write() && !request.is_dry_run() {
            let is_definition = request.is_about_definition();
            let name = answer.body["metadata"]["name"].as_str().unwrap_or_default();
            let path =
                if request.method == "POST" { format!("{}/{name}", request.path()) } else { request.path().into() };
            if is_definition {
                settle::definition(&self.shared.client, &path, &answer)?;
            }
            self.has_granted |= request.url.starts_with("/apis/rbac.");
            if answer.code == 201 && !name.is_empty() {
                self.created.insert((is_definition, path));
            }
            let is_own_namespace = request.target() == ["namespaces", self.namespace.as_str()];
            self.tainted |= is_own_namespace
                || matches!(request.plural(), "limitranges" | "resourcequotas" | "validatingadmissionpolicies");
            settle::admission(&request, is_own_namespace);
        }
        renamed(&answer, [(&self.namespace, NAMESPACE), (&self.token, NAME)])
    }
}

impl Drop for Tenant {
    fn drop(&mut self) {
        self.created.iter().for_each(|(_, path)| self.shared.remove_or_warn(path));
        if self.tainted {
            self.shared.remove_or_warn(&format!("/api/v1/namespaces/{}", self.namespace));
        } else if let Ok(mut idle) = self.shared.idle_namespaces.lock() {
            idle.push(self.namespace.clone());
        }
    }
}

fn renamed<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T, names: [(&str, &str); 2]) -> Result<T, Error> {
    let rename = |text: String| names.iter().fold(text, |text, (from, to)| text.replace(from, to));
    let renamed = serde_json::to_string(value).map(rename).and_then(|text| serde_json::from_str(&text));
    renamed.map_err(|error| Error::Unusable(error.to_string()))
}
