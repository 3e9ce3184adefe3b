//! All the applications of one root, on one side of the change.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use reapply_model::Edit;

use super::application::{Application, Declares, Gap, Name, is_own};
use super::build::Site;
use super::reader::{Known, Reader};
use super::{Surroundings, declaration};
use crate::Error;
use crate::input::{Location, Manifest};
use crate::stage::{cores, side_by_side};

/// An application whose files hold none of these groups of words declares no other, so it need not be built to find them.
const SIGNS: [&[&str]; 4] = [
    &["kustomize.toolkit.fluxcd.io/v"],
    &["helm.toolkit.fluxcd.io/v"],
    &["fluxcd.controlplane.io/v"],
    &["argoproj.io/v1", "Application"],
];
/// The keys in the values of the packaged charts that make applications.
const SIGNS_IN_VALUES: [&str; 2] = ["\"applications\":", "\"kustomization\":"];
const MOST_APPLICATIONS: usize = 10_000;

pub(super) struct Fleet<'a> {
    pub repository: &'a Path,
    /// The root is the first, and each comes after its parent.
    pub applications: Vec<Application>,
    pub surroundings: &'a Surroundings<'a>,
    known: Known,
    /// The declarations that are yet to be followed, each with its parent and any doubt about it.
    pending: Vec<(Manifest, Name, Option<Gap>)>,
    /// The applications whose objects have been looked through.
    explored: BTreeSet<Name>,
    /// The other side, if that is NEW. What is the same in both is built once.
    twin: Option<&'a Fleet<'a>>,
}

impl<'a> Fleet<'a> {
    /// A cycle, or a path that leaves the repository, is an error only in NEW, which has no `twin`.
    pub fn follow(surroundings: &'a Surroundings, repository: &'a Path, twin: Option<&'a Self>) -> Result<Self, Error> {
        let (applications, known, pending, explored) = Default::default();
        let mut fleet = Self { repository, applications, surroundings, known, pending, explored, twin };
        for object in surroundings.cluster.iter().filter(|it| is_referred_to(it)) {
            let name = Name {
                namespace: object.id.namespace.clone().unwrap_or_else(|| surroundings.namespace.to_owned()),
                ..Name::of(&object.id)
            };
            fleet.known.insert(name, (object.clone(), Name::default()));
        }
        fleet.start_at(surroundings.root)?;
        while !fleet.pending.is_empty() {
            let missed = fleet.advance(|_| false)?;
            if missed.is_empty() {
                continue;
            }
            // What they refer to may lie in an application that declares none.
            let names: Vec<_> = missed.iter().map(|name| name.name.as_str()).collect();
            if !fleet.explore(|it| it.recipe.as_ref().is_ok_and(|recipe| !recipe.has_chart()) && it.mentions(&names))? {
                fleet.force()?;
            }
        }
        if twin.is_none() {
            fleet.verify_order()?;
        }
        Ok(fleet)
    }

    pub fn is_worth_following(surroundings: &Surroundings, repository: &Path) -> bool {
        let known = Known::new();
        let mut reader = Reader::new(surroundings, repository, &known, Location::file(""));
        let is_chart = repository.join(surroundings.root).join("Chart.yaml").is_file();
        !(is_chart && surroundings.is_flux()) && may_declare(&declaration::root(&mut reader, surroundings.root))
    }

    pub fn root(&self) -> &Path {
        self.surroundings.root
    }

    pub fn get(&self, name: &Name) -> Option<&Application> {
        self.applications.iter().find(|it| it.name == *name)
    }

    /// The application and those above it.
    pub fn lineage(&self, name: &Name) -> impl Iterator<Item = &Application> {
        std::iter::successors(self.get(name), |it| self.get(it.parent.as_ref()?))
    }

    /// Whether `name` waits for `other`, through any chain of `dependsOn`.
    pub fn waits_for(&self, name: &Name, other: &Name) -> bool {
        self.chain(name, other, &mut BTreeSet::new()).is_some()
    }

    /// Builds those of the `chosen` that can be followed, side by side.
    pub fn build(&self, chosen: impl Fn(&Application) -> bool) -> Result<(), Error> {
        let is_due = |it: &&Application| it.built.get().is_none() && it.gaps.is_empty() && chosen(it);
        let due: Vec<_> = self.applications.iter().filter(is_due).collect();
        let everything = self.applications.iter().flat_map(Application::objects).chain(self.surroundings.cluster);
        let (repository, profile) = (self.repository, self.surroundings.profile);
        let crds: Arc<[_]> = everything
            .filter(|it| !due.is_empty() && it.id.is_crd() && !it.id.name.ends_with("fluxcd.io"))
            .cloned()
            .collect();
        side_by_side(due.len(), cores(), |index| {
            let Application { recipe: Ok(recipe), engine, declaration, built, .. } = due[index] else { return };
            let at = declaration.as_ref().map_or_else(
                || Location::file(self.repository.join(self.surroundings.root).display()),
                |it| it.node.at.clone(),
            );
            built.get_or_init(|| recipe.build(&Site { repository, at, engine, profile, crds: &crds }));
        })?;
        Ok(crate::interrupt::check()?)
    }

    fn reader(&self, name: Name, at: Location) -> Reader<'_> {
        Reader { name, ..Reader::new(self.surroundings, self.repository, &self.known, at) }
    }

    /// The root may hold the object that keeps it in sync, as `flux bootstrap` leaves it. That then says how.
    fn start_at(&mut self, root: &Path) -> Result<(), Error> {
        let at = Location::file(self.repository.join(root).display());
        self.add(declaration::root(&mut self.reader(Name::default(), at.clone()), root))?;
        self.explore(|_| true)?;
        let is_own = |(it, ..): &&(Manifest, _, _)| {
            declaration::is_of_root(&mut self.reader(Name::default(), at.clone()), it, root)
        };
        let Some((own, ..)) = self.pending.iter().find(is_own).cloned() else { return Ok(()) };
        let mut reader = self.reader(Name::of(&own.id), own.node.at.clone());
        let application = Application { name: Name::default(), ..declaration::application(&mut reader, &own, None) };
        if application.gaps.is_empty() {
            (self.applications, self.pending, self.explored) = Default::default();
            self.add(application)?;
            self.explore(|_| true)?;
        }
        Ok(())
    }

    /// Follows each pending declaration whose references are known, or that `is_forced`. If there is none, it gives
    /// the references that are not known.
    fn advance(&mut self, is_forced: impl Fn(&Manifest) -> bool) -> Result<Vec<Name>, Error> {
        let (count, mut missed) = (self.applications.len(), Vec::new());
        for (object, parent, doubt) in std::mem::take(&mut self.pending) {
            let name = Name::of(&object.id);
            if self.get(&name).is_some() {
                continue;
            }
            let mut reader = self.reader(name, object.node.at.clone());
            let application = Application {
                parent: Some(parent.clone()),
                ..declaration::application(&mut reader, &object, doubt.as_ref())
            };
            if reader.missed.is_empty() || is_forced(&object) {
                self.add(application)?;
            } else {
                missed.append(&mut reader.missed);
                self.pending.push((object, parent, doubt));
            }
        }
        self.explore(may_declare)?;
        missed.retain(|_| self.applications.len() == count);
        Ok(missed)
    }

    /// Goes on without what is missing: first with the Kustomizations that wait for no other, since they may bring it.
    fn force(&mut self) -> Result<(), Error> {
        let names: BTreeSet<_> = self.pending.iter().map(|(it, ..)| Name::of(&it.id)).collect();
        let rank = |it: &Manifest| {
            let mut awaited = it.value.list("spec.dependsOn").iter();
            (
                Declares::of(&it.id) != Some(Declares::Kustomization),
                awaited.any(|other| names.contains(&Name::of(&it.id).referred(other))),
            )
        };
        let first = self.pending.iter().map(|(it, ..)| rank(it)).min();
        self.advance(|it| Some(rank(it)) == first).map(drop)
    }

    fn add(&mut self, mut application: Application) -> Result<(), Error> {
        if let Some(fault) = application.fault().filter(|_| application.has_escaped && self.twin.is_none()) {
            return Err(fault.clone().into());
        }
        if self.applications.len() >= MOST_APPLICATIONS {
            return Err(Error::Usage(format!(
                "the root leads to more than the limit of {MOST_APPLICATIONS} applications"
            )));
        }
        let twin = self.twin.and_then(|twin| twin.get(&application.name));
        if let Some(twin) =
            twin.filter(|it| it.inputs == application.inputs && it.engine.namespace() == application.engine.namespace())
        {
            application.built = twin.built.clone();
        }
        self.applications.push(application);
        Ok(())
    }

    /// Builds the `chosen`, and looks through their objects. False if all of them were explored already.
    fn explore(&mut self, chosen: impl Fn(&Application) -> bool) -> Result<bool, Error> {
        let due: BTreeSet<_> = self
            .applications
            .iter()
            .filter(|it| !self.explored.contains(&it.name) && chosen(it))
            .map(|it| it.name.clone())
            .collect();
        self.build(|it| due.contains(&it.name))?;
        let (mut known, mut pending) = (Vec::new(), Vec::new());
        for application in self.applications.iter().filter(|it| due.contains(&it.name)) {
            for object in application.objects() {
                let (name, parent) = (Name::of(&object.id), application.name.clone());
                if is_referred_to(object) {
                    known.push((name, (object.clone(), parent)));
                } else if Declares::of(&object.id).is_some() && !self.is_above(object, application)? {
                    let doubt = application.built().and_then(|it| it.doubts.get(&object.id));
                    pending.push((object.clone(), parent, doubt.cloned()));
                }
            }
        }
        // The cluster's own copy of an encrypted Secret says more.
        known.retain(|(name, (object, _))| object.value.get("sops").is_none() || !self.known.contains_key(name));
        self.known.extend(known);
        self.pending.extend(pending);
        let is_any = !due.is_empty();
        self.explored.extend(due);
        Ok(is_any)
    }

    /// Whether `object` declares `holder` or one above it. An application may keep itself in sync, but not its parent.
    fn is_above(&self, object: &Manifest, holder: &Application) -> Result<bool, Error> {
        let name = |it: &Application| it.declaration.as_ref().map(|own| Name::of(&own.id)).unwrap_or_default();
        let mut lineage: Vec<_> = self.lineage(&holder.name).map(name).collect();
        let Some(place) = lineage.iter().position(|it| *it == Name::of(&object.id)) else { return Ok(false) };
        if place == 0 || self.twin.is_some() {
            return Ok(true);
        }
        lineage.truncate(place + 1);
        let names: Vec<_> = lineage.iter().rev().chain(lineage.last()).map(Name::to_string).collect();
        Err(object.node.error(format_args!("a cycle of applications: {}", names.join(" deploys "))).into())
    }

    fn verify_order(&self) -> Result<(), Error> {
        for Application { name, declaration, .. } in &self.applications {
            if let Some((cycle, declaration)) = self.chain(name, name, &mut BTreeSet::new()).zip(declaration.as_ref()) {
                let cycle = cycle.iter().rev().join(" depends on ");
                return Err(declaration.node.error(format_args!("a cycle of applications: {cycle}")).into());
            }
        }
        Ok(())
    }

    /// The applications on a way of `dependsOn` from `from` to `to`, last first.
    fn chain(&self, from: &Name, to: &Name, seen: &mut BTreeSet<Name>) -> Option<Vec<Name>> {
        let mut chain = self.get(from)?.depends_on.iter().find_map(|next| match next == to {
            true => Some(vec![to.clone()]),
            false => seen.insert(next.clone()).then(|| self.chain(next, to, seen)).flatten(),
        })?;
        chain.push(from.clone());
        Some(chain)
    }
}

fn may_declare(application: &Application) -> bool {
    let has_sign = |text: &str| SIGNS.iter().any(|words| words.iter().all(|word| text.contains(word)));
    application.inputs.files.iter().any(|file| has_sign(&file.text()))
        || application.has_archive()
            && application.inputs.facts.iter().any(|it| SIGNS_IN_VALUES.iter().any(|key| it.to_string().contains(key)))
}

fn is_referred_to(Manifest { id, .. }: &Manifest) -> bool {
    id.group().is_empty() && ["ConfigMap", "Secret"].contains(&id.kind.as_str())
        || is_own(id) && id.group().starts_with("source.")
}
