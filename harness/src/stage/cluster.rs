//! The server that one scenario has to itself: a fresh fake, or a namespace on a real one.

use std::cell::OnceCell;
use std::io;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fake_apiserver::{Builder, Listener, Server};
use reapply_model::schema::{Profile, Release};
use reapply_model::value::Value;

use super::Stop;
use super::tenant::Tenant;
use crate::client::{ApiError, Client, Exchange, Kubeconfig, Remote};
use crate::input::{InputError, ObjectId, Source};
use crate::interrupt;
use crate::tool::Outcome;

/// A disposable real server.
pub(crate) struct RealServer {
    config: Kubeconfig,
    remote: Arc<Remote>,
    pub release: Release,
    /// The profile nearest to its release.
    pub profile: &'static Profile,
}

impl RealServer {
    pub fn connect(kubeconfig: &Source) -> Result<Self, InputError> {
        let config = Kubeconfig::read(kubeconfig)?;
        let remote = Arc::new(Remote::new(&config)?);
        let version = Client::new(remote.clone(), Profile::latest(), "default").get("/version");
        let version = version.map_err(|error| config.file.error(error))?.unwrap_or_default();
        let minor = version["minor"].as_str().and_then(|minor| minor.trim_end_matches('+').parse::<u16>().ok());
        let minor = minor.ok_or_else(|| config.file.error("its server gives no Kubernetes version"))?;
        let nearest = Profile::releases().into_iter().min_by_key(|release| release.distance(minor));
        let profile =
            nearest.and_then(|release| Profile::of(&release.to_string()).ok()).unwrap_or_else(Profile::latest);
        Ok(Self { config, remote, release: Release::new(minor), profile })
    }
}

pub(crate) struct Cluster {
    /// The runner's own client.
    pub client: Client,
    backend: Backend,
}

enum Backend {
    Fake { server: Arc<Server>, listener: OnceCell<Listener> },
    Real { kubeconfig: String, tenant: Box<Tenant> },
}

impl Cluster {
    pub fn fake(builder: Builder, profile: &'static Profile, quirks: &[String]) -> Result<Self, Stop> {
        let builder = builder.kubernetes(profile.release().to_string());
        let builder = quirks.iter().fold(builder, |builder, quirk| builder.quirk(quirk));
        Ok(Self::over(builder.start().map_err(|error| Stop::CannotRun(error.to_string()))?, profile))
    }

    /// `profile` is that of `server`.
    pub fn over(server: Server, profile: &'static Profile) -> Self {
        let server = Arc::new(server);
        let client = Client::new(server.clone(), profile, "default");
        Self { client, backend: Backend::Fake { server, listener: OnceCell::new() } }
    }

    /// Another fake with this one's objects. A real server has no such thing.
    pub fn forked_server(&self) -> Option<Server> {
        if let Backend::Fake { server, .. } = &self.backend { Some(server.fork()) } else { None }
    }

    /// A new namespace on `server`. [`Cluster::clean_up`] removes it.
    pub fn real(server: &RealServer) -> Result<Self, Stop> {
        let (tenant, client) = Tenant::create(server.remote.clone(), server.profile)?;
        Ok(Self {
            backend: Backend::Real { kubeconfig: server.config.text(&client.namespace), tenant: Box::new(tenant) },
            client,
        })
    }

    /// The fake, if it is one.
    pub fn server(&self) -> Option<&Server> {
        if let Backend::Fake { server, .. } = &self.backend { Some(server) } else { None }
    }

    /// The text of a kubeconfig. The fake opens a port for it.
    pub fn kubeconfig(&self) -> io::Result<String> {
        match &self.backend {
            Backend::Real { kubeconfig, tenant } => {
                tenant.is_shared.set(true);
                Ok(kubeconfig.clone())
            }
            Backend::Fake { server, listener } => match listener.get() {
                Some(listener) => Ok(listener.kubeconfig()),
                None => {
                    let opened = server.listen(0).map_err(io::Error::other)?;
                    Ok(listener.get_or_init(|| opened).kubeconfig())
                }
            },
        }
    }

    /// Does `act`, and gives every request that it sent. A real server shows only those sent through `client`.
    pub fn logging<T>(&self, client: &Client, act: impl FnOnce() -> T) -> (T, Vec<Exchange>) {
        let Backend::Fake { server, .. } = &self.backend else { return (act(), client.take_sent()) };
        let recording = server.record();
        let result = act();
        let requests = recording.finish().into_iter();
        // Nothing reads the server's own log, which would keep the bodies of every step.
        server.clear_requests();
        (result, requests.map(|it| Exchange::new(it.method, it.path, it.body, (it.status, &it.answer))).collect())
    }

    /// Says that a step is about to write this object. On a real server, one that is someone else's is refused.
    pub fn claim(&self, id: &ObjectId) -> Result<(), Stop> {
        match &self.backend {
            Backend::Real { tenant, .. } => tenant.claim(id),
            Backend::Fake { .. } => Ok(()),
        }
    }

    /// Says that the step has ended, with this outcome if it gave one. On a real server, what it created is noted.
    pub fn settle(&self, outcome: Option<&Outcome>) -> Result<(), Stop> {
        match &self.backend {
            Backend::Real { tenant, .. } => tenant.settle(outcome),
            Backend::Fake { .. } => Ok(()),
        }
    }

    /// Starts a new second on the fake. Some writes change nothing but a timestamp in managedFields, and whether they
    /// show must not depend on how fast the tool is.
    pub fn advance_clock(&self) {
        if let Backend::Fake { server, .. } = &self.backend {
            server.advance_clock(1);
        }
    }

    /// Does the same on a real server, by waiting.
    pub fn await_new_second(&self) {
        if matches!(self.backend, Backend::Real { .. }) {
            interrupt::pause(Duration::from_secs(1));
        }
    }

    /// Waits until a CRD that was just written is in effect. The fake's is at once.
    pub fn await_crd(&self, id: &ObjectId) -> Result<(), Stop> {
        if matches!(self.backend, Backend::Fake { .. }) {
            return Ok(());
        }
        if !poll(|| Ok(self.client.live(id)?.is_none_or(|crd| self.is_in_effect(&crd))))? {
            return Err(Stop::CannotRun(format!("the server did not establish {id}")));
        }
        // Nothing tells when the handlers of its objects have seen a changed schema.
        sleep(Duration::from_millis(100));
        Ok(())
    }

    fn is_in_effect(&self, crd: &Value) -> bool {
        let conditions = || crd["status"]["conditions"].as_array().into_iter().flatten();
        let has = |kind: &str, status: &str| conditions().any(|each| each["type"] == kind && each["status"] == status);
        if has("NamesAccepted", "False") || has("Terminating", "True") {
            return true;
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        for version in
            crd["spec"]["versions"].as_array().into_iter().flatten().filter(|version| version["served"] == true)
        {
            let api_version = format!("{}/{}", text(&crd["spec"]["group"]), text(&version["name"]));
            let id = ObjectId {
                api_version,
                kind: text(&crd["spec"]["names"]["kind"]),
                namespace: None,
                name: String::new(),
            };
            if self.client.endpoint(&id).is_err() {
                return false;
            }
        }
        has("Established", "True")
    }

    /// Deletes what the scenario made on a real server.
    pub fn clean_up(&self) -> Result<(), Stop> {
        match &self.backend {
            Backend::Real { tenant, .. } => tenant.clean_up(),
            Backend::Fake { .. } => Ok(()),
        }
    }
}

/// Asks a real server again and again until `is_done`; false if it never is.
pub(super) fn poll(mut is_done: impl FnMut() -> Result<bool, ApiError>) -> Result<bool, ApiError> {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_done()? {
        if Instant::now() > deadline {
            return Ok(false);
        }
        sleep(Duration::from_millis(20));
    }
    Ok(true)
}

#[test]
fn a_refusal_is_recorded_though_the_servers_own_log_has_dropped_it() {
    let cluster = Cluster::over(Server::start(), Profile::latest());
    let (client, maps) = (&cluster.client, "/api/v1/namespaces/default/configmaps");
    let ((), requests) = cluster.logging(client, || {
        client.create(maps, &[], &reapply_model::value::json!({"metadata": {"name": "Not a name"}})).unwrap_err();
        client.send(http::Request::post(maps).body(vec![b' '; 17 << 20].into()).unwrap()).unwrap();
        assert!(cluster.server().unwrap().requests().is_empty());
    });
    assert_eq!(requests[0].refusal.as_ref().unwrap().causes()[0].field, "metadata.name");
}
