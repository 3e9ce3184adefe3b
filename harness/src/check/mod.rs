//! `check`: one upgrade of the user's own, before the judge.

mod addresses;
mod input;
mod install;
pub(crate) mod results;
pub(crate) mod text;

use std::sync::Arc;

use reapply_model::schema::Profile;

use self::addresses::Addresses;
pub(crate) use self::input::Input;
pub(crate) use self::install::Installer;
use crate::Error;
use crate::assert::Mismatch;
use crate::input::ObjectId;
use crate::judge::{Finding, Judge, Kind, Trial, Upgrade};
use crate::report::transcript;
use crate::stage::{Cluster, side_by_side};
use crate::tool::{self, Tool};

pub(crate) struct Check {
    pub tool: Arc<dyn Tool>,
    pub profile: &'static Profile,
    judge: Judge,
    upgrade: Upgrade,
    addresses: Addresses,
}

/// A finding, ready to be told.
pub(crate) struct Told {
    pub finding: Finding,
    pub mismatch: Mismatch,
    /// The built-in tools that upgrade the same cluster without it.
    pub avoided_by: Vec<String>,
}

impl Check {
    pub fn new(input: Input, tool: Arc<dyn Tool>, installer: &Installer) -> Result<Self, Error> {
        let Input { profile, given, old, new, addresses, .. } = input;
        let fresh = fake_apiserver::Server::builder().kubernetes(profile.release().to_string()).start()?;
        let (given, history) = install::history(&Cluster::over(fresh, profile).client, given, old, &new, installer);
        let judge = Judge::new(profile, &[], given)?;
        Ok(Self { tool, profile, judge, upgrade: Upgrade { history, new }, addresses })
    }

    pub fn objects(&self) -> impl Iterator<Item = &ObjectId> {
        self.upgrade.new.objects.iter().map(|manifest| &manifest.id)
    }

    /// The findings in the order of NEW's objects, and then the notes.
    pub fn run(&self) -> Result<Vec<Told>, Error> {
        let (trial, installed) = std::thread::scope(|scope| {
            let trial = scope.spawn(|| Trial::new(&self.judge, &self.upgrade));
            let installed = self.judge.install(&self.upgrade, &*self.tool);
            (trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), installed)
        });
        let (trial, installed) = (trial?, installed?);
        let before = installed.snapshot();
        let mut findings = trial.upgrade(installed, &*self.tool)?;
        findings.sort_by_key(|finding| finding.kind.is_note());

        let mut others = tool::built_in();
        others.retain(|other| other.name() != self.tool.name() && findings.iter().any(|it| !it.kind.is_note()));
        let theirs = side_by_side(others.len(), others.len().max(1), |index| {
            trial.upgrade(before.as_ref()?.restore(), &*others[index]).ok()
        })?;
        let tell = |finding: Finding| {
            let avoids = |theirs: &[Finding]| !finding.kind.is_note() && !theirs.iter().any(|it| recurs(&finding, it));
            let avoiding = others.iter().zip(&theirs).filter(|(_, theirs)| theirs.as_deref().is_some_and(avoids));
            Told {
                avoided_by: avoiding.map(|(other, _)| other.name().to_owned()).collect(),
                mismatch: transcript::shorten(self.addresses.restore(finding.mismatch())),
                finding,
            }
        };
        Ok(findings.into_iter().map(tell).collect())
    }

    /// A scenario that the tool fails for this finding.
    pub fn scenario(&self, finding: &Finding) -> String {
        self.judge.scenario(&self.upgrade, &*self.tool, finding)
    }
}

/// Whether another tool's finding shows that it does no better. A tool that is refused the object avoids nothing.
fn recurs(ours: &Finding, theirs: &Finding) -> bool {
    ours.object == theirs.object
        && match (ours.kind, theirs.kind) {
            (_, Kind::Refused) | (Kind::NeverSettles, Kind::NeverSettles) => true,
            (Kind::NeverSettles, _) | (_, Kind::NeverSettles | Kind::StaleDefault | Kind::Orphan) => false,
            (Kind::Refused, _) => true,
            _ => ours.overlaps(theirs),
        }
}
