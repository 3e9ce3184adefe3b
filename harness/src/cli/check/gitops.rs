//! `reapply check` where a PATH is a cluster's root.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Check, read_all};
use crate::check::applications::Sides;
use crate::check::base::Base;
use crate::check::gate::Outcome;
use crate::check::{self, Input, Installer, Objects};
use crate::cli::print;
use crate::gitops::{self, PulledCharts, Surroundings, Upgrade};
use crate::output::page::Page;
use crate::tool::argocd::ArgoCd;
use crate::tool::flux::Flux;
use crate::{Error, tool};

impl Check {
    /// `None` if the path is no root with applications.
    pub(super) fn root(&self, sides: Sides) -> Result<Option<Outcome>, Error> {
        let path = if sides.is_base_alone { sides.old } else { sides.new };
        self.with_root(sides, path, |root| {
            // A root tells by itself which warnings the base has.
            if sides.is_base_alone {
                return Ok(Outcome::default());
            }
            if self.installed_with.is_some() || self.field_manager.is_some() || self.force_conflicts {
                let cause = "--installed-with, --field-manager and --force-conflicts do not apply to a GitOps root, \
                             whose own objects say how it is applied";
                return Err(Error::Usage(cause.to_owned()));
            }
            let live = read_all(&self.live)?;
            root.check(&|Upgrade { old, new, given, installer, tool }, amend| {
                let profiles = [self.old_kubernetes.unwrap_or(root.profile), root.profile];
                let input = Input::new(profiles, Objects { old, new, given, live: live.clone() }, None);
                let check = check::Check::new(input, tool, &Installer::Other(installer))?;
                // No other tool stands in for the controllers, so none is tried.
                let mut checked = check.run(None)?;
                checked.findings.iter_mut().for_each(|it| amend(&mut it.finding));
                Ok(Outcome::of(&check, checked))
            })
        })
    }

    /// `--list-charts`.
    pub(super) fn list_charts(&self, reference: &str) -> Result<ExitCode, Error> {
        if self.model().is_none() {
            return Err(Error::Usage("--list-charts needs --tool flux-like or --tool argocd-like".to_owned()));
        }
        let (base, mut commands) = (Base::export(reference, &self.paths[0])?, BTreeSet::new());
        for new in &self.paths {
            let old = base.old(new)?;
            let sides = Sides { old: &old, new, base: Some(&base), is_base_alone: false };
            let pulls = self.with_root(sides, new, |root| root.pulls());
            commands.extend(pulls.map_err(|error| Error::Usage(base.shown(&error.to_string())))?.into_iter().flatten());
        }
        let folder = (!commands.is_empty()).then(|| PulledCharts::read(self.pulled.as_deref())).transpose()?;
        print(&Page::of(
            &folder.iter().map(PulledCharts::make).chain(commands).map(|line| line + "\n").collect::<String>(),
        ))?;
        Ok(ExitCode::SUCCESS)
    }

    fn model(&self) -> Option<&Path> {
        self.tool.as_deref().filter(|tool| [Flux::NAME, ArgoCd::NAME].iter().any(|name| tool == name))
    }

    fn with_root<T>(
        &self,
        sides: Sides,
        path: &Path,
        work: impl FnOnce(&Surroundings) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let Some((base, model)) = sides.base.zip(self.model()) else { return Ok(None) };
        let root = path.strip_prefix(&base.old_root).ok().map(Path::to_owned).or_else(|| base.relative(path));
        let surroundings = Surroundings {
            model: tool::load(model)?,
            repositories: [&base.old_root, &way_to_top(base)],
            root: &root.unwrap_or_default(),
            remotes: &base.remotes()?,
            pulled: &PulledCharts::read(self.pulled.as_deref())?,
            profile: self.profile(),
            namespace: self.namespace.as_deref().unwrap_or("default"),
            cluster: &[read_all(&self.crds)?.objects, read_all(&self.live)?.objects].concat(),
            root_charts: gitops::root_chart(&self.charts.of(sides))?,
        };
        surroundings.has_applications().then(|| work(&surroundings)).transpose()
    }
}

/// The top of the work tree as findings show it: from the working folder, if that lies in it.
fn way_to_top(base: &Base) -> PathBuf {
    base.relative(Path::new(".")).map_or_else(|| base.root.clone(), |below| below.iter().map(|_| "..").collect())
}
