//! `check` on a GitOps repository: from a cluster's root to what Flux and Argo CD deploy, and what a change does to that.
//!
//! A [`fleet`] follows the root on each side, and builds only what may declare more applications. [`change`] pairs the two
//! sides, [`reach`] picks the applications that the change bears on, and [`controllers`] plays them as one tool, before the
//! judge of any other check.

mod application;
mod argocd;
mod blame;
mod build;
mod change;
mod chart;
mod cluster;
mod controllers;
mod declaration;
mod engine;
mod explain;
mod fleet;
mod flux;
mod helm_controller;
mod overlay;
mod pulled;
mod range;
mod reach;
mod reader;
mod remote;
mod tree;
mod unchecked;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use reapply_model::schema::Profile;
use reapply_model::value::Value;

use self::application::{Application, is_own};
pub(crate) use self::argocd::root_chart;
use self::change::Pair;
pub(crate) use self::cluster::{Judging, Upgrade};
use self::fleet::Fleet;
pub(crate) use self::pulled::PulledCharts;
use crate::Error;
use crate::check::gate::Outcome;
use crate::input::Manifest;
use crate::output::page::counted;
use crate::tool::Tool;
use crate::tool::flux::Flux;

/// One root, and all that is the same for each application below it.
pub(crate) struct Surroundings<'a> {
    /// `flux-like` or `argocd-like`.
    pub model: Arc<dyn Tool>,
    /// The top of OLD's files, and of NEW's.
    pub repositories: [&'a Path; 2],
    /// From there.
    pub root: &'a Path,
    /// The URLs of the repository's git remotes.
    pub remotes: &'a [String],
    pub pulled: &'a PulledCharts,
    pub profile: &'static Profile,
    /// That of objects which name none, where no application says.
    pub namespace: &'a str,
    /// What the cluster has besides: `--crds` and `--live`.
    pub cluster: &'a [Manifest],
    /// If the root is a chart, how each side of it is rendered. See [`root_chart`].
    pub root_charts: [Value; 2],
}

impl Surroundings<'_> {
    /// Whether either side of the root declares an application. If not, it is checked as any other path is.
    pub fn has_applications(&self) -> bool {
        self.repositories.iter().any(|repository| Fleet::is_worth_following(self, repository))
    }

    pub fn check(&self, judge: Judging) -> Result<Outcome, Error> {
        let new = Fleet::follow(self, self.repositories[1], None)?;
        let old = Fleet::follow(self, self.repositories[0], Some(&new))?;
        let fleets = [&old, &new];
        change::build(Pair::all(&old, &new).iter().filter(|it| it.is_touched()), fleets)?;
        // Now that they are built, more is known of which can be followed.
        let pairs = Pair::all(&old, &new);
        if let Some(fault) = pairs.iter().filter(|it| it.is_touched() || it.name.kind.is_empty()).find_map(Pair::fault)
        {
            return Err(fault.clone().into());
        }
        let (tool, version) = (self.model.name().to_owned(), self.model.version());
        let mut outcome = Outcome { tool, version, is_model: true, ..Outcome::default() };
        let mut unchecked = BTreeSet::new();
        for pair in &pairs {
            let findings = unchecked::findings(pair, fleets);
            unchecked.extend((!findings.is_empty()).then_some(pair.name));
            outcome.entries.extend(findings.into_iter().map(cluster::entry));
        }
        let clusters: BTreeSet<_> = pairs.iter().flat_map(Pair::sides).map(|it| it.cluster.as_str()).collect();
        for name in clusters {
            let found = cluster::check(&pairs, name, fleets, judge)?;
            outcome.objects.extend(found.objects);
            outcome.unreached.extend(found.unreached);
            outcome.entries.extend(found.entries);
            outcome.remarks.extend(found.remarks);
            outcome.excused.merge(found.excused);
        }
        let is_counted = |it: &Application| it.declaration.is_some() || !it.objects().iter().all(|it| is_own(&it.id));
        let all: Vec<_> = pairs.iter().filter(|it| unchecked.contains(it.name) || it.sides().any(is_counted)).collect();
        let is_checked = |it: &Pair| {
            !unchecked.contains(it.name) && if it.is_followed() { it.is_changed() } else { it.is_abandoned() }
        };
        let (checked, unchecked) = (all.iter().filter(|it| is_checked(it)).count(), unchecked.len());
        outcome.remarks.extend(pairs.iter().flat_map(remarks).collect::<BTreeSet<_>>());
        let (untouched, all) = (all.len() - checked - unchecked, counted(all.len(), "application"));
        outcome.remarks.push(format!("{all}: {checked} checked, {untouched} untouched, {unchecked} unchecked"));
        Ok(outcome)
    }

    /// A `helm pull` for each chart of either side that is not at hand, or whose range may hold a newer version.
    pub fn pulls(&self) -> Result<BTreeSet<String>, Error> {
        let new = Fleet::follow(self, self.repositories[1], None)?;
        let old = Fleet::follow(self, self.repositories[0], Some(&new))?;
        let charts = old.applications.iter().chain(&new.applications).flat_map(|it| &it.inputs.charts);
        let due = charts.filter(|(wanted, archive)| {
            !wanted.repository.is_empty() && (archive.is_none() || !range::is_exact(&wanted.range))
        });
        Ok(due.map(|(wanted, _)| self.pulled.pull(wanted)).collect())
    }

    fn is_flux(&self) -> bool {
        self.model.name() == Flux::NAME
    }
}

/// What was assumed of one application.
fn remarks(pair: &Pair) -> Vec<String> {
    let (name, mut remarks) = (pair.name, Vec::new());
    if let Some(fault) = pair.old.filter(|it| it.all_gaps().is_empty()).and_then(Application::fault) {
        let what = if pair.is_touched() {
            "counts as absent there"
        } else {
            "is passed over, since the change leaves it alone"
        };
        remarks
            .push(format!("{name} does not build in the base, and {what}: {}", fault.to_string().replace('\n', " ")));
    }
    if pair.is_abandoned() {
        remarks.push(format!("{name} is gone from the repository, but nothing deletes its objects"));
    }
    for application in pair.sides().filter(|_| pair.is_touched() && pair.is_followed()) {
        for (wanted, archive) in &application.inputs.charts {
            remarks.extend(
                archive.iter().map(|archive| format!("{name} takes the chart {wanted} from {}", archive.display())),
            );
        }
        remarks.extend(application.recipe.iter().flat_map(|it| it.remarks.clone()));
    }
    remarks
}
