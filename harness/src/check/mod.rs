//! `check`: one upgrade of the user's own, before the judge.

mod addresses;
mod alternatives;
pub(crate) mod applications;
pub(crate) mod base;
pub(crate) mod gate;
mod input;
mod install;
mod sops;
pub(crate) mod source;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::addresses::Addresses;
pub(crate) use self::input::{Input, Objects};
pub(crate) use self::install::Installer;
use crate::Error;
use crate::assert::Mismatch;
use crate::input::ObjectId;
use crate::judge::{Excerpts, Finding, FindingKind, Judge, NoVerdict, Observed, Tally, Trial, Upgrade, Verdict};
use crate::report::transcript;
use crate::stage::Cluster;
use crate::tool::{Tool, Tuning};

pub(crate) struct Check {
    pub tool: Arc<dyn Tool>,
    judge: Judge,
    upgrade: Upgrade,
    addresses: Addresses,
    /// What showed without a server.
    stated: Vec<Finding>,
    remarks: Vec<String>,
}

/// What a check found.
pub(crate) struct Checked {
    /// In the order of NEW's objects, and then the notes.
    pub findings: Vec<Explained>,
    pub excused: Tally,
    /// The objects that the tool did not come to.
    pub unreached: BTreeSet<ObjectId>,
    /// What was assumed, and what makes the answer less sure.
    pub remarks: Vec<String>,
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
        let Input { profiles, given, old, live, new, addresses, unstable, mut findings, remarks, .. } = input;
        let fresh = Cluster::plain(profiles[0])?;
        let (given, history) = install::history(&fresh.client, [given, old, live], &new, installer);
        findings.extend(unstable.iter().map(|it| it.finding(new.objects.iter().map(|manifest| &manifest.id))));
        let (judge, upgrade) = (Judge::of_users(profiles, given)?, Upgrade { history, new });
        Ok(Self { tool, judge, upgrade, addresses, stated: findings, remarks })
    }

    pub fn objects(&self) -> impl Iterator<Item = &ObjectId> {
        self.upgrade.new.objects.iter().map(|manifest| &manifest.id).filter(|id| !id.name.is_empty())
    }

    /// With the `tuning` of its tool, it also tries other tools and the remedies.
    pub fn run(&self, tuning: Option<&Tuning>) -> Result<Checked, Error> {
        let (trial, installed) = std::thread::scope(|scope| {
            let trial = scope.spawn(|| Trial::new(&self.judge, &self.upgrade));
            let installed = self.judge.install(&self.upgrade, &*self.tool);
            (trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), installed)
        });
        let (trial, installed) = (trial?, installed?);
        let before = installed.snapshot().map_err(NoVerdict::from)?;
        let mut remarks: Vec<_> =
            self.remarks.iter().chain(&installed.remarks).map(|it| self.addresses.restore(it)).collect();
        let mut verdict = trial.upgrade(installed, &*self.tool)?;
        trial.add_crd_breaks(&before, &mut verdict)?;
        let Verdict { mut findings, excused, unreached, .. } = verdict;
        remarks.extend(self.judge.uncalled_webhooks());
        let is_stated =
            |it: &Finding| self.stated.iter().any(|other| (other.kind, &other.object) == (it.kind, &it.object));
        findings.retain(|finding| !is_stated(finding));
        findings.extend_from_slice(&self.stated);
        findings.sort_by_key(|finding| finding.kind.is_note());

        let avoided_by = tuning.map(|tuning| self.try_alternatives(&mut findings, (&trial, &before), tuning));
        let avoided_by = avoided_by.transpose()?.into_iter().flatten().chain(std::iter::repeat(Vec::new()));
        let explain = |(mut finding, avoided_by): (Finding, _)| {
            let mut mismatch = finding.mismatch();
            for text in [&mut mismatch.wanted, &mut mismatch.found, &mut finding.why, &mut finding.remedy] {
                *text = self.addresses.restore(text);
            }
            Explained { finding, mismatch: transcript::shorten(mismatch), avoided_by }
        };
        let findings = findings.into_iter().zip(avoided_by).map(explain).collect();
        Ok(Checked { findings, excused, unreached, remarks })
    }

    /// Gives the scenario that the tool fails for a finding, with only the objects that it takes. A note has none, and nor
    /// has a finding that is of the manifests and not of an apply.
    pub fn scenarios(&self) -> impl Fn(&Finding) -> Option<String> {
        let excerpts = Excerpts::of(&self.upgrade);
        move |finding| {
            let is_of_an_apply = match finding.kind {
                FindingKind::Destroyed => true,
                FindingKind::Invalid | FindingKind::Unchecked => false,
                kind => !kind.is_note() && !matches!(finding.observed, Observed::Stated { .. }),
            };
            is_of_an_apply.then(|| self.judge.scenario(&excerpts.around([finding]), &*self.tool, finding))
        }
    }
}
