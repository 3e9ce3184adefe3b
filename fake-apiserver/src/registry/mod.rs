//! The one write pipeline that every verb and kind goes through.

mod binding;
mod catalog;
mod cluster;
mod conversion;
mod conversion_webhook;
mod create;
mod decode;
mod definitions;
mod delete;
mod draft;
mod eviction;
mod filter;
mod list;
mod mutated;
mod ownership;
mod patched;
mod persist;
mod proposal;
mod quotas;
mod request;
mod scale;
mod stack;
mod token;
mod update;
mod watch;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::{DateTime, SecondsFormat, Utc};
use reapply_model::value::Value;

use crate::identity::Issuer;
use crate::kinds::{Api, Quirk, ServiceRange, Subresource};
use crate::rules::Status;
use crate::schema::{Profile, Release};
use crate::store::{Change, CollectionId, Object, Store};
use crate::webhooks::{Calls, Mutation, Uncalled};

pub(crate) use binding::set_condition;
pub(crate) use catalog::{Catalog, Family, Served, Version};
pub(crate) use conversion::Conversion;
pub(crate) use decode::{Format, go_package};
pub(crate) use delete::Deleted;
pub(crate) use filter::Filter;
pub(crate) use list::{ListOptions, Page, parse_revision};
pub(crate) use proposal::{Proposal, check_name};
pub(crate) use request::{Caller, DeleteOptions, FieldValidation, Propagation, Target, WriteOptions, Written};
pub(crate) use stack::DEEP_STACK;
pub(crate) use update::MODIFIED;
pub(crate) use watch::{Cursor, Event};

/// The manager of what the server writes itself.
const OWN_MANAGER: &str = "kube-apiserver";

/// What is fixed when a server starts.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) profile: &'static Profile,
    pub(crate) quirks: Vec<Quirk>,
    /// Stand-ins for conversion webhooks, by the definition's name.
    pub(crate) conversions: Vec<(String, Conversion)>,
    /// Unix seconds, if the clock stands still.
    pub(crate) fixed_time: Option<i64>,
    /// Decides uids, generated names and allocated addresses.
    pub(crate) seed: u64,
    pub(crate) issuer: Issuer,
    pub(crate) enforces_rbac: bool,
    pub(crate) service_range: ServiceRange,
    pub(crate) plugins: Vec<(String, bool)>,
    pub(crate) calls_webhooks: bool,
    pub(crate) mutations: Vec<Mutation>,
}

/// A server's whole state. Cloning it is cheap, and forks the server.
#[derive(Clone)]
pub(crate) struct Registry {
    pub(crate) settings: Arc<Settings>,
    pub(crate) catalog: Catalog,
    store: Store,
    started: i64,
    /// Unix seconds, while the clock stands still.
    pub(crate) stopped_at: Option<i64>,
    /// How many seconds the clock was put forward.
    pub(crate) skipped: i64,
    random: RefCell<fastrand::Rng>,
    /// Whose request is under way. Between requests, it is the administrator.
    pub(crate) caller: Caller,
    /// The answers of webhooks to the request under way, if it may call any.
    pub(crate) calls: Option<Arc<Calls>>,
    /// Shared with forks.
    pub(crate) uncalled: Uncalled,
    /// For the answer to the request under way.
    warnings: RefCell<Vec<String>>,
    /// The quotas that the write under way was charged to.
    charged: RefCell<Vec<Value>>,
    /// The collections written to since [`Self::take_touched`].
    touched: BTreeSet<CollectionId>,
    /// The definitions whose names are not all accepted.
    awaiting_names: BTreeSet<String>,
    /// Whether anything was ever stored that nests too deep for an ordinary stack.
    holds_deep: bool,
    /// The changes that the controllers have yet to see, if they are on.
    pub(crate) journal: Option<Vec<(CollectionId, Change)>>,
}

impl Registry {
    pub(crate) fn new(settings: Settings) -> Self {
        let catalog = Catalog::new(settings.profile);
        Self {
            store: Store::new(catalog.families().count()),
            catalog,
            started: settings.fixed_time.unwrap_or_else(|| Utc::now().timestamp()),
            stopped_at: settings.fixed_time,
            skipped: 0,
            random: RefCell::new(fastrand::Rng::with_seed(settings.seed)),
            caller: Caller::default(),
            calls: None,
            uncalled: Uncalled::default(),
            warnings: RefCell::default(),
            charged: RefCell::default(),
            touched: BTreeSet::new(),
            awaiting_names: BTreeSet::new(),
            holds_deep: false,
            journal: None,
            settings: Arc::new(settings),
        }
    }

    pub(crate) fn release(&self) -> Release {
        self.settings.profile.release()
    }

    pub(crate) fn api<'a>(&'a self, version: &'a Version) -> Api<'a> {
        self.settings.api(version)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.store.revision()
    }

    /// The clock, in Unix seconds.
    pub(crate) fn seconds(&self) -> i64 {
        self.stopped_at.unwrap_or_else(|| Utc::now().timestamp()) + self.skipped
    }

    /// Takes the place of a `later` state, whose revisions are not used again.
    pub(crate) fn succeed(&mut self, later: &Self) {
        self.store.skip_past(later.revision());
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.take()
    }

    /// Makes writes that are not the client's, and nor are the warnings about them.
    fn as_itself<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (warnings, caller) = (self.warnings.take(), std::mem::take(&mut self.caller));
        let outcome = work(self);
        self.warnings.replace(warnings);
        self.caller = caller;
        outcome
    }

    /// Writes to the status of an object, as one of the server's own parts would.
    fn write_own_status(&mut self, target: Target, body: Value) -> Result<(), Status> {
        let (target, proposal) = (target.with_subresource(Subresource::Status), Proposal::Replace(body.into()));
        self.as_itself(|registry| registry.update(&target, proposal, &WriteOptions::by(OWN_MANAGER))).map(drop)
    }

    pub(crate) fn take_touched(&mut self) -> BTreeSet<CollectionId> {
        std::mem::take(&mut self.touched)
    }

    /// The object, or its subresource, in the request's version.
    pub(crate) fn get(&self, target: &Target) -> Result<Arc<Object>, Status> {
        let live = self.live(target)?.ok_or_else(|| target.subject().not_found())?;
        if target.subresource == Some(Subresource::Scale) { self.read_scale(target, &live) } else { Ok(live) }
    }

    fn live(&self, target: &Target) -> Result<Option<Arc<Object>>, Status> {
        let stored = self.collection(&target.served.family).get(&target.key());
        stored.map(|stored| self.read(&stored, &target.served)).transpose()
    }
}

impl Settings {
    pub(crate) fn api<'a>(&'a self, version: &'a Version) -> Api<'a> {
        let (release, resource) = (self.profile.release(), &version.resource);
        Api { release, quirks: &self.quirks, resource, kind: version.kind, custom: version.custom() }
    }
}

/// Unix seconds in RFC 3339.
pub(crate) fn timestamp(seconds: i64) -> String {
    DateTime::from_timestamp(seconds, 0).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Secs, true)
}
