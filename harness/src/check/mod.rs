//! `check`: one upgrade of the user's own, before the judge.

mod addresses;
pub(crate) mod applications;
pub(crate) mod base;
pub(crate) mod gate;
mod input;
mod install;
pub(crate) mod source;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use reapply_model::schema::Profile;

use self::addresses::Addresses;
pub(crate) use self::input::Input;
pub(crate) use self::install::Installer;
use crate::Error;
use crate::assert::Mismatch;
use crate::input::ObjectId;
use crate::judge::{Finding, Judge, Observed, Tally, Trial, Upgrade, Verdict};
use crate::report::transcript;
use crate::stage::{Cluster, side_by_side};
use crate::tool::{self, Tool};

pub(crate) struct Check {
    pub tool: Arc<dyn Tool>,
    pub profile: &'static Profile,
    judge: Judge,
    upgrade: Upgrade,
    addresses: Addresses,
    unstable: Vec<source::Unstable>,
}

/// What a check found.
pub(crate) struct Checked {
    /// In the order of NEW's objects, and then the notes.
    pub findings: Vec<Explained>,
    pub excused: Tally,
    /// The objects that the tool did not come to.
    pub unreached: BTreeSet<ObjectId>,
}

/// A finding, ready to be shown.
pub(crate) struct Explained {
    pub finding: Finding,
    pub mismatch: Mismatch,
    /// The built-in tools that upgrade the same cluster without it.
    pub avoided_by: Vec<String>,
}

impl Check {
    pub fn new(input: Input, tool: Arc<dyn Tool>, installer: &Installer) -> Result<Self, Error> {
        let Input { profile, given, old, new, addresses, unstable, .. } = input;
        let fresh = fake_apiserver::Server::builder().kubernetes(profile.release().to_string()).start()?;
        let (given, history) = install::history(&Cluster::over(fresh, profile).client, given, old, &new, installer);
        let judge = Judge::new(profile, &[], given)?;
        Ok(Self { tool, profile, judge, upgrade: Upgrade { history, new }, addresses, unstable })
    }

    pub fn objects(&self) -> impl Iterator<Item = &ObjectId> {
        self.upgrade.new.objects.iter().map(|manifest| &manifest.id)
    }

    pub fn run(&self) -> Result<Checked, Error> {
        let (trial, installed) = std::thread::scope(|scope| {
            let trial = scope.spawn(|| Trial::new(&self.judge, &self.upgrade));
            let installed = self.judge.install(&self.upgrade, &*self.tool);
            (trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), installed)
        });
        let (trial, installed) = (trial?, installed?);
        let before = installed.snapshot();
        let Verdict { mut findings, excused, unreached } = trial.upgrade(installed, &*self.tool)?;
        findings.extend(self.unstable.iter().map(|it| it.finding(self.objects())));
        findings.sort_by_key(|finding| finding.kind.is_note());

        let mut others = tool::built_in();
        others.retain(|other| other.name() != self.tool.name() && findings.iter().any(|it| !it.kind.is_note()));
        let theirs = side_by_side(others.len(), others.len().max(1), |index| {
            trial.upgrade(before.as_ref()?.restore(), &*others[index]).ok().map(by_object)
        })?;
        let explain = |finding: Finding| {
            let avoids = |theirs: &HashMap<_, Vec<_>>| {
                let mut same_object = theirs.get(&finding.object).into_iter().flatten();
                let is_of_a_tool = !finding.kind.is_note() && !matches!(finding.observed, Observed::Stated { .. });
                is_of_a_tool && !same_object.any(|it| recurs(&finding, it))
            };
            let avoiding = others.iter().zip(&theirs).filter(|(_, theirs)| theirs.as_ref().is_some_and(avoids));
            Explained {
                avoided_by: avoiding.map(|(other, _)| other.name().to_owned()).collect(),
                mismatch: transcript::shorten(self.addresses.restore(finding.mismatch())),
                finding,
            }
        };
        Ok(Checked { findings: findings.into_iter().map(explain).collect(), excused, unreached })
    }

    /// A scenario that the tool fails for this finding.
    pub fn scenario(&self, finding: &Finding) -> String {
        self.judge.scenario(&self.upgrade, &*self.tool, finding)
    }
}

fn by_object(verdict: Verdict) -> HashMap<ObjectId, Vec<Finding>> {
    let mut all = HashMap::<_, Vec<_>>::new();
    for finding in verdict.findings.into_iter().filter(|finding| !finding.kind.is_note()) {
        all.entry(finding.object.clone()).or_default().push(finding);
    }
    all
}

/// Whether another tool's finding shows that it does no better. A tool that is refused the object avoids nothing.
fn recurs(ours: &Finding, theirs: &Finding) -> bool {
    match (&ours.observed, &theirs.observed) {
        (_, Observed::Refusal(_)) | (Observed::SecondApply(_), Observed::SecondApply(_)) => true,
        (Observed::SecondApply(_), _) | (_, Observed::SecondApply(_)) => false,
        (Observed::Refusal(_), _) => true,
        _ => ours.overlaps(&theirs.path),
    }
}
