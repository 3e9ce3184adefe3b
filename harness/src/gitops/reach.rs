//! The applications of one cluster that the change reaches, and as many of the others as bear on them.

use std::collections::{BTreeMap, BTreeSet};

use reapply_model::Edit;
use reapply_model::schema::Profile;

use super::Surroundings;
use super::application::{Application, Name, is_own};
use super::change::{self, Pair};
use super::engine::Engine;
use super::fleet::Fleet;
use crate::Error;
use crate::input::{Manifest, ObjectId};
use crate::judge::Identity;

/// Other objects are refused, or get other defaults, without these.
const CLASSES: [&str; 4] = ["StorageClass", "PriorityClass", "RuntimeClass", "IngressClass"];

/// An application, with the objects that it puts on the server on each side.
pub(super) struct Reached<'a> {
    pub pair: Pair<'a>,
    pub objects: [Vec<Manifest>; 2],
}

pub(super) struct Reach<'a> {
    pub applications: Vec<Reached<'a>>,
    /// The CRDs and classes that they take from the others.
    pub given: Vec<Manifest>,
}

/// The CRDs in sight, by group and kind.
struct Kinds<'a>(&'static Profile, BTreeMap<[&'a str; 2], &'a Manifest>);

impl<'a> Reach<'a> {
    /// `pairs` can all be followed. Those that the change touches have been built.
    pub fn of(pairs: &[Pair<'a>], fleets: [&'a Fleet; 2]) -> Result<Self, Error> {
        let surroundings = fleets[1].surroundings;
        let (changed, others): (Vec<_>, Vec<_>) = pairs.iter().copied().partition(Pair::is_changed);
        let moved: Vec<_> = changed.iter().flat_map(differing).collect();
        let kinds = Kinds::of(pairs, surroundings);
        let unknown: BTreeSet<_> =
            moved.iter().filter(|it| !is_own(&it.id) && !kinds.has(&it.id)).map(|it| it.id.group()).collect();
        let is_new =
            |id: &ObjectId| changed.iter().flat_map(|it| it.old).flat_map(Application::objects).all(|it| it.id != *id);
        let is_dropped = |id: &ObjectId| {
            changed
                .iter()
                .filter(|it| it.removal.is_some() || !it.new.is_some_and(|new| has(new, id)))
                .any(|it| it.old.is_some_and(|old| has(old, id)))
        };
        let containers: Vec<_> = moved
            .iter()
            .filter(|it| it.id.is_crd() && !is_new(&it.id) || it.id.is_namespace() && is_dropped(&it.id))
            .collect();
        let has_claim = moved.iter().any(|it| ["PersistentVolumeClaim", "Pod"].contains(&it.id.kind.as_str()));

        // An application can hold only what its files mention, so most need not be built.
        let mut words: Vec<_> = containers
            .iter()
            .map(|it| if it.id.is_crd() { it.value.text("spec.group") } else { &it.id.name })
            .collect();
        words.extend(unknown.iter().copied().chain(CLASSES.into_iter().filter(|_| has_claim)));
        let is_lost = |id: &ObjectId| id.kind == "PersistentVolumeClaim" && is_dropped(id);
        words.extend(moved.iter().filter(|it| is_lost(&it.id)).map(|it| it.id.name.as_str()));
        let may_bear = |it: &Application| {
            let is_within = containers.iter().any(|outer| outer.id.is_crd() || outer.id.name == it.engine.namespace());
            it.mentions(&words)
                || (is_within || !unknown.is_empty()) && it.has_archive()
                || is_within
                    && !matches!(it.engine, Engine::Flux(..))
                    && containers.iter().any(|outer| outer.id.is_namespace())
        };
        change::build(others.iter().filter(|it| it.sides().any(may_bear)), fleets)?;

        let kinds = Kinds::of(pairs, surroundings);
        let identities: BTreeSet<_> = moved.iter().map(|it| kinds.identity(&it.id)).collect();
        let bears = |Manifest { id, value, .. }: &Manifest| {
            let holds = |outer: &&&Manifest| {
                outer.defines(id)
                    || outer.id.is_namespace() && kinds.placed(id).namespace.as_ref() == Some(&outer.id.name)
            };
            let mounts = |claim: &&Manifest| {
                claim.id.namespace == id.namespace
                    && is_lost(&claim.id)
                    && value.to_string().contains(&format!("\"claimName\":\"{}\"", claim.id.name))
            };
            identities.contains(&kinds.identity(id)) || containers.iter().any(holds) || moved.iter().any(mounts)
        };
        let is_reached =
            |it: &&Pair| it.is_changed() || it.is_followed() && it.sides().flat_map(Application::objects).any(bears);
        let applications: Vec<_> = pairs.iter().filter(is_reached).map(|pair| kinds.reached(*pair, &bears)).collect();

        let objects = || applications.iter().flat_map(|it| it.objects.iter().flatten());
        let present: BTreeSet<_> = objects().map(|it| Identity::of_placed(&it.id)).collect();
        let used: BTreeSet<_> = objects().map(|it| [it.id.group(), &it.id.kind]).collect();
        let crds = kinds.1.iter().filter(|(kind, _)| used.contains(*kind)).map(|(_, crd)| *crd);
        let classes = pairs
            .iter()
            .flat_map(|it| it.new)
            .flat_map(Application::objects)
            .filter(|it| CLASSES.contains(&it.id.kind.as_str()));
        let mut seen = present;
        let given = crds
            .chain(classes)
            .chain(surroundings.cluster)
            .map(|it| kinds.place(it))
            .filter(|it| seen.insert(Identity::of_placed(&it.id)))
            .collect();
        Ok(Self { applications, given })
    }

    /// The applications of one side, in an order that the controllers may take. Of those, it is the one that loses most:
    /// where an object passes from one to another, the first prunes it before the second has taken it.
    pub fn in_order(&self, side: usize, fleet: &Fleet) -> Vec<&Reached<'a>> {
        let mut waiting: Vec<_> =
            self.applications.iter().filter(|it| [it.pair.old, it.pair.new][side].is_some()).collect();
        let ids = |it: &Reached, side: usize| {
            it.objects[side].iter().map(|it| Identity::of_placed(&it.id)).collect::<BTreeSet<_>>()
        };
        let passed: BTreeMap<_, _> =
            waiting.iter().map(|it| (it.pair.name, [&ids(it, 0) - &ids(it, 1), ids(it, 1)])).collect();
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let must_wait = |it: &Reached| {
                waiting.iter().any(|other| {
                    other.pair.name != it.pair.name && self.follows(it.pair.name, other.pair.name, (side, fleet))
                })
            };
            let takes = |it: &Reached| {
                side == 1
                    && waiting.iter().any(|other| !passed[other.pair.name][0].is_disjoint(&passed[it.pair.name][1]))
            };
            let next = (0..waiting.len()).min_by_key(|at| (must_wait(waiting[*at]), takes(waiting[*at])));
            ordered.push(waiting.remove(next.unwrap_or(0)));
        }
        ordered
    }

    /// Whether `name` is sure to be applied after `other`: it depends on it, or a new declaration must reach it first.
    fn follows(&self, name: &Name, other: &Name, (side, fleet): (usize, &Fleet)) -> bool {
        let is_redeclared = |name: &Name| {
            let pair = self.applications.iter().map(|it| it.pair).find(|it| it.name == name);
            let declared = |it: Option<&'a Application>| Some(&it?.declaration.as_ref()?.value);
            side == 0 || pair.is_some_and(|it| it.removal.is_some() || declared(it.old) != declared(it.new))
        };
        for Application { name, parent, .. } in fleet.lineage(name) {
            if fleet.waits_for(name, other) || is_redeclared(name) && parent.as_ref() == Some(other) {
                return true;
            }
            if !is_redeclared(name) {
                break;
            }
        }
        false
    }
}

fn has(application: &Application, id: &ObjectId) -> bool {
    application.objects().iter().any(|it| it.id == *id)
}

/// The objects of either side that the other lacks in that form. All of them, if it is applied from scratch.
pub(super) fn differing<'a>(pair: &Pair<'a>) -> Vec<&'a Manifest> {
    let [old, new] = pair.objects();
    let without = |ours: &'a [Manifest], theirs: &'a [Manifest]| {
        let theirs: BTreeMap<_, _> =
            theirs.iter().filter(|_| pair.removal.is_none()).map(|it| (&it.id, &it.value)).collect();
        ours.iter().filter(move |it| theirs.get(&it.id) != Some(&&it.value))
    };
    without(new, old).chain(without(old, new)).collect()
}

impl<'a> Kinds<'a> {
    fn of(pairs: &[Pair<'a>], surroundings: &'a Surroundings) -> Self {
        let sides = pairs.iter().flat_map(|it| it.old).chain(pairs.iter().flat_map(|it| it.new));
        let all = surroundings.cluster.iter().chain(sides.flat_map(Application::objects));
        Self(surroundings.profile, all.filter_map(|crd| Some((crd.defined()?, crd))).collect())
    }

    /// `None` for a kind that is not in sight.
    fn is_namespaced(&self, id: &ObjectId) -> Option<bool> {
        let built_in = self.0.resources().iter().find(|it| it.kind == id.kind && it.group == id.group());
        let custom = || self.1.get(&[id.group(), &id.kind]).map(|crd| crd.value.text("spec.scope") != "Cluster");
        built_in.map(|it| it.namespaced).or_else(custom)
    }

    fn has(&self, id: &ObjectId) -> bool {
        self.is_namespaced(id).is_some() || !id.is_custom()
    }

    fn placed(&self, id: &ObjectId) -> ObjectId {
        ObjectId { namespace: id.namespace.clone().filter(|_| self.is_namespaced(id) != Some(false)), ..id.clone() }
    }

    fn identity(&self, id: &ObjectId) -> Identity {
        Identity::of_placed(&self.placed(id))
    }

    fn place(&self, object: &Manifest) -> Manifest {
        let mut object = object.clone();
        object.move_to(self.placed(&object.id).namespace);
        object
    }

    /// It leaves out what cannot be judged, and what stays the same and only costs time. `bears` says what must stay.
    fn reached(&self, pair: Pair<'a>, bears: &impl Fn(&Manifest) -> bool) -> Reached<'a> {
        let doubted: BTreeSet<_> =
            pair.sides().filter_map(Application::built).flat_map(|it| it.doubts.keys()).collect();
        let is_chart = pair.sides().any(|it| matches!(it.engine, Engine::Helm(_)));
        let is_kept = |it: &&Manifest| match (is_own(&it.id), self.has(&it.id)) {
            _ if doubted.contains(&it.id) => false,
            (true, false) => false,
            (true, true) | (false, false) => bears(it),
            (false, true) => !it.id.is_crd() || is_chart || pair.is_rearranged() || bears(it),
        };
        let objects = pair.objects().map(|side| side.iter().filter(is_kept).map(|it| self.place(it)).collect());
        Reached { pair, objects }
    }
}
