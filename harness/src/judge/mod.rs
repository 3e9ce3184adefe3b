//! The one judge of `check`, `hunt` and `same-as-fresh`: did an upgrade give what NEW asks for?
//!
//! NEW as written is read by the server itself, through a plain create: that settles defaults, quantities and dropped
//! zero values. A fresh install by the tool then excuses what the tool adds of its own.
//!
//! A [`Trial`] plays the upgrade, and gathers the [`evidence`] of each object. That goes through three stages, each a pure
//! function: [`differences`], [`excuses`] and [`causes`].

mod advice;
mod bookkeeping;
mod causes;
mod crd_breaks;
mod destroyed;
mod differences;
pub(crate) mod dump;
mod evidence;
mod excerpt;
mod excuses;
mod finding;
pub(crate) mod fresh;
mod helm;
mod history;
mod install;
mod keys;
mod kind;
mod line;
mod pods;
mod refusal;
pub(crate) mod restore;
mod save;
#[cfg(test)]
mod tests;
mod trial;
mod upgrade;
mod upgraded;

use reapply_model::schema::Profile;

pub(crate) use advice::{Change, Fix, put};
pub(crate) use causes::{Cause, KEPT_BY_SERVER};
pub(crate) use differences::Observed;
pub(crate) use excerpt::Excerpts;
pub(crate) use excuses::{Excuse, Tally, excuse};
pub(crate) use finding::Finding;
pub(crate) use history::{History, Identity, hook};
pub(crate) use install::Snapshot;
pub(crate) use kind::{FindingKind, Severity};
pub(crate) use trial::{Trial, Verdict};
pub(crate) use upgrade::{Move, PREREQUISITES, Upgrade, defines_any};

use crate::input::{Location, Manifest, Manifests, ObjectId};
use crate::stage::{Cluster, Stage, Stop};
use crate::tool::Tool;

/// Judges upgrades, each on servers of its own. Threads may share one.
pub(crate) struct Judge {
    pub profile: &'static Profile,
    quirks: Vec<String>,
    pub given: Manifests,
    /// Holds `given`. Every server of a trial is a fork of it.
    origin: fake_apiserver::Server,
    /// Whether the upgrades are a user's own. Then OLD is put in place by whatever works, NEW is applied as it is
    /// written, and an object that no server takes is a finding, beside which the rest is judged.
    is_check: bool,
    /// That of the release on which OLD is installed, if it is another.
    earlier: Option<Box<Self>>,
}

/// Why an upgrade has no verdict.
#[derive(Debug, derive_more::Display)]
pub(crate) enum NoVerdict {
    /// The server refuses an object of NEW, whatever sends it.
    #[display("{}: the server refuses {}: {}", _0.at, _0.object, _0.message)]
    Invalid(Box<Rejection>),
    /// A move before the upgrade was refused.
    #[display("{}: cannot install {}: {}", _0.at, _0.object, _0.message)]
    NotInstalled(Box<Rejection>),
    /// A tool hung, crashed or is missing.
    Stopped(Stop),
}

#[derive(Debug)]
pub(crate) struct Rejection {
    pub object: ObjectId,
    pub at: Location,
    pub message: String,
}

impl Rejection {
    fn of(manifest: &Manifest, refusal: &refusal::Refusal) -> Box<Self> {
        let at = line::nearest(manifest, &refusal.path());
        Box::new(Self { object: manifest.id.clone(), at, message: refusal.to_string() })
    }
}

impl<T: Into<Stop>> From<T> for NoVerdict {
    fn from(stop: T) -> Self {
        Self::Stopped(stop.into())
    }
}

impl From<NoVerdict> for crate::Error {
    fn from(why: NoVerdict) -> Self {
        Self::Usage(why.to_string())
    }
}

impl Judge {
    /// `given` is on every server from the start, as the CRDs of `--crds` are.
    pub fn new(profile: &'static Profile, quirks: &[String], given: Manifests) -> Result<Self, NoVerdict> {
        Self::over(fake_apiserver::Server::builder(), profile, quirks, given)
    }

    /// The same, with servers that `builder` sets up.
    pub fn over(
        builder: fake_apiserver::Builder,
        profile: &'static Profile,
        quirks: &[String],
        given: Manifests,
    ) -> Result<Self, NoVerdict> {
        // A stopped clock and a fixed seed, so that an upgrade always gets the same verdict.
        let builder = builder.kubernetes(profile.release().to_string());
        let builder = builder.seed(0).clock(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_750_000_000));
        let origin = quirks.iter().fold(builder, |builder, quirk| builder.quirk(quirk)).start();
        let origin = origin.map_err(|error| Stop::CannotRun(error.to_string()))?;
        fresh::create_all(&Cluster::over(origin.clone(), profile).client, &given)?;
        let origin = origin.fork();
        Ok(Self { profile, quirks: quirks.to_vec(), given, origin, is_check: false, earlier: None })
    }

    /// For `check`. OLD is installed on the first release, and NEW applied on the second.
    pub fn of_users([old, new]: [&'static Profile; 2], given: Manifests) -> Result<Self, NoVerdict> {
        let on = |profile, given| Ok::<_, NoVerdict>(Self { is_check: true, ..Self::new(profile, &[], given)? });
        let served = || given.partition(|id| old.type_of(&id.api_version, &id.kind).is_some());
        let earlier = (old.release() != new.release()).then(served).map(|[served, _]| on(old, served)).transpose()?;
        Ok(Self { earlier: earlier.map(Box::new), ..on(new, given)? })
    }

    /// Plays `upgrade` with `tool`.
    pub fn judge(&self, upgrade: &Upgrade, tool: &dyn Tool) -> Result<Verdict, NoVerdict> {
        let trial = Trial::new(self, upgrade)?;
        trial.upgrade(self.install(upgrade, tool)?, tool)
    }

    /// A remark on each stored webhook that a request of any trial so far has matched.
    pub fn uncalled_webhooks(&self) -> Vec<String> {
        self.origin.uncalled_webhooks().iter().map(ToString::to_string).collect()
    }

    fn stage(&self) -> Stage {
        Stage::new(Cluster::over(self.origin.fork(), self.profile))
    }
}
