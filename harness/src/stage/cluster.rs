//! The server that one scenario has to itself: a fresh fake, or a namespace on a real one.

use std::cell::OnceCell;
use std::io;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fake_apiserver::{Builder, Listener, Server};
use reapply_model::Edit;
use reapply_model::schema::{Profile, Release};
use reapply_model::value::Value;

use super::Stop;
use super::tenant::Tenant;
use crate::client::{ApiError, Client, Exchange, Kubeconfig, Remote};
use crate::input::{InputError, ObjectId, Source};
use crate::interrupt;
use crate::tool::Reachable;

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
        let release = Release::new(minor);
        Ok(Self { config, remote, release, profile: Profile::nearest(release) })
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

    /// A fake with nothing special about it.
    pub fn plain(profile: &'static Profile) -> Result<Self, fake_apiserver::Error> {
        Ok(Self::over(Server::builder().kubernetes(profile.release().to_string()).start()?, profile))
    }

    /// `profile` is that of `server`.
    pub fn over(server: Server, profile: &'static Profile) -> Self {
        let server = Arc::new(server);
        let client = Client::new(server.clone(), profile, "default");
        Self { client, backend: Backend::Fake { server, listener: OnceCell::new() } }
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

    /// What keeps track of the scenario's objects, on a real server.
    pub(super) fn tenant(&self) -> Option<&Tenant> {
        if let Backend::Real { tenant, .. } = &self.backend { Some(tenant) } else { None }
    }

    /// Lets a second pass on a real server, so that a write which changes only a time shows.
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
        let has = |kind: &str, status: &str| crd.condition(kind).is_some_and(|it| it["status"] == status);
        let is_listed = |version: &Value| {
            let api_version = format!("{}/{}", crd.text("spec.group"), version.text("name"));
            self.client.endpoint(&ObjectId::new(&api_version, crd.text("spec.names.kind"), None, "")).is_ok()
        };
        let mut served = crd.list("spec.versions").iter().filter(|version| version.flag("served"));
        has("NamesAccepted", "False")
            || has("Terminating", "True")
            || served.all(is_listed) && has("Established", "True")
    }

    /// Deletes what the scenario made on a real server.
    pub fn clean_up(&self) -> Result<(), Stop> {
        self.tenant().map_or(Ok(()), Tenant::clean_up)
    }
}

impl Reachable for Cluster {
    /// The fake opens a port for it.
    fn kubeconfig(&self) -> io::Result<String> {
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
