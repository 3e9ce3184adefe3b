//! The choices to make before a server starts.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use itertools::Itertools;
use reapply_model::value::Value;

use super::{Error, Server};
use crate::admission;
use crate::controllers::Controllers;
use crate::http::{Handler, Sender};
use crate::identity::Issuer;
use crate::kinds::{Quirk, ServiceRange};
use crate::registry::{Conversion, Registry, Settings};
use crate::schema::Profile;
use crate::webhooks::Mutation;

/// Sets up a [`Server`].
#[derive(Default, Clone, derive_more::Debug)]
#[must_use]
#[debug("Builder {{ release: {release:?}, quirks: {quirks:?}, .. }}")]
pub struct Builder {
    release: Option<String>,
    quirks: Vec<String>,
    conversions: Vec<(String, Conversion)>,
    time: Option<SystemTime>,
    seed: Option<u64>,
    controllers: bool,
    issuer: Option<String>,
    allows_all: bool,
    service_range: Option<String>,
    plugins: Vec<(String, bool)>,
    webhooks: bool,
    mutations: Vec<Mutation>,
}

impl Builder {
    /// The release to copy, such as `"1.33"`. The default is the newest.
    pub fn kubernetes(mut self, release: impl Into<String>) -> Self {
        self.release = Some(release.into());
        self
    }

    /// Whether to collect garbage, empty deleted namespaces, roll out workloads and run Pods. The default is not to.
    ///
    /// The controllers finish before a write is answered, so a test never has to wait for them.
    pub fn controllers(mut self, on: bool) -> Self {
        self.controllers = on;
        self
    }

    /// Whether roles decide what a user may do, which is the default. If not, every user may do anything.
    pub fn rbac(mut self, on: bool) -> Self {
        self.allows_all = !on;
        self
    }

    /// The issuer of service account tokens, and their default audience. The default is `https://127.0.0.1`.
    pub fn token_issuer(mut self, url: impl Into<String>) -> Self {
        self.issuer = Some(url.into());
        self
    }

    /// Whether to call the admission and conversion webhooks that are stored. The default is not to, since a manifest
    /// would then decide what the server connects to. Even so, only those on loopback are called.
    ///
    /// A request blocks until its webhooks have answered. They may call the server meanwhile.
    pub fn webhooks(mut self, on: bool) -> Self {
        self.webhooks = on;
        self
    }

    /// Stands in for a mutating webhook. Mutations apply in order, before any stored webhook.
    pub fn mutation(mut self, mutation: Mutation) -> Self {
        self.mutations.push(mutation);
        self
    }

    /// Turns one of [`Self::admission_plugins`] on or off.
    ///
    /// All are on by default but `ServiceAccount` and `OwnerReferencesPermissionEnforcement`.
    pub fn admission_plugin(mut self, name: impl Into<String>, on: bool) -> Self {
        self.plugins.push((name.into(), on));
        self
    }

    /// The admission plugins that are modelled, by the names that kube-apiserver's flags take.
    pub fn admission_plugins() -> impl Iterator<Item = &'static str> {
        admission::plugin_names()
    }

    /// The IPv4 network that Services get their addresses from. The default is `10.96.0.0/16`.
    pub fn service_range(mut self, cidr: impl Into<String>) -> Self {
        self.service_range = Some(cidr.into());
        self
    }

    /// Turns on a fault of a past release. The one known is `init-container-annotations`.
    pub fn quirk(mut self, name: impl Into<String>) -> Self {
        self.quirks.push(name.into());
        self
    }

    /// Stands in for the conversion webhook of the definition `name`, such as `widgets.example.com`.
    ///
    /// `convert` gets an object and the wanted `apiVersion`. It runs while the server is busy with a request, so it
    /// must not call the server.
    pub fn conversion(
        mut self,
        name: impl Into<String>,
        convert: impl Fn(serde_json::Value, &str) -> Result<serde_json::Value, String> + Send + Sync + 'static,
    ) -> Self {
        let convert = move |object: Value, version: &str| convert((&object).into(), version).map(Value::from);
        self.conversions.push((name.into(), Arc::new(convert)));
        self
    }

    /// Stops the clock at `time`.
    pub fn clock(mut self, time: SystemTime) -> Self {
        self.time = Some(time);
        self
    }

    /// Makes uids, generated names and allocated addresses the same in every run.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Starts the server in this process, with no socket and no thread.
    ///
    /// # Errors
    /// If the release, a quirk or an admission plugin is unknown, or a range or a mutation's selector is malformed.
    pub fn start(self) -> Result<Server, Error> {
        let profile = self.release.as_deref().map_or(Ok(Profile::latest()), Profile::of);
        let profile = profile.map_err(|unknown| Error::Unknown(unknown.to_string()))?;
        let quirks = self.quirks.iter().map(|name| quirk(name)).collect::<Result<_, _>>()?;
        if let Some((name, _)) =
            self.plugins.iter().find(|(name, _)| Self::admission_plugins().all(|known| known != name))
        {
            let known = Self::admission_plugins().join(", ");
            return Err(Error::Unknown(format!("unknown admission plugin {name:?}; the known ones are {known}")));
        }
        self.mutations
            .iter()
            .try_for_each(|mutation| mutation.labels(profile.release()).map(drop))
            .map_err(Error::Unknown)?;
        let range = self.service_range.as_deref().map(str::parse).transpose().map_err(Error::Unknown)?;
        Ok(self.start_as(profile, quirks, range.unwrap_or_default()))
    }

    pub(super) fn start_as(self, profile: &'static Profile, quirks: Vec<Quirk>, service_range: ServiceRange) -> Server {
        let seconds =
            |time: SystemTime| time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs().cast_signed());
        let mut registry = Registry::new(Settings {
            profile,
            quirks,
            conversions: self.conversions,
            fixed_time: self.time.map(seconds),
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..)),
            issuer: Issuer::new(self.issuer),
            enforces_rbac: !self.allows_all,
            service_range,
            plugins: self.plugins,
            calls_webhooks: self.webhooks,
            mutations: self.mutations,
        });
        let controllers = self.controllers.then(|| Controllers::start(&mut registry));
        Server::over(Handler::new(registry, controllers), Sender::Client)
    }
}

fn quirk(name: &str) -> Result<Quirk, Error> {
    Quirk::ALL.into_iter().find_map(|(known, quirk)| (known == name).then_some(quirk)).ok_or_else(|| {
        Error::Unknown(format!(
            "unknown quirk {name:?}; the known ones are {}",
            Quirk::ALL.map(|(known, _)| known).join(", ")
        ))
    })
}
