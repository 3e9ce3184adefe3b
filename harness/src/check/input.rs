//! From what people have to objects that a server can be given: each in its namespace, and each once.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::schema::Profile;

use super::{Addresses, sops};
use crate::assert::Path;
use crate::input::{Manifest, Manifests, ObjectId, Reading};
use crate::judge::{Cause, Finding, FindingKind, Identity, PREREQUISITES, dump, fresh};

const TWICE: Cause = Cause::stated(
    "written-twice",
    "NEW has the object twice, in two forms, so each apply writes one and then the other.",
    "Keep one of the two. The last is the one that was checked.",
);

/// All that is known of one application and its cluster.
#[derive(Default)]
pub(crate) struct Objects {
    pub old: Manifests,
    pub new: Manifests,
    /// `--crds`.
    pub given: Manifests,
    pub live: Manifests,
}

pub(crate) struct Input {
    /// The releases of OLD and of NEW.
    pub(super) profiles: [&'static Profile; 2],
    pub(super) given: Vec<Manifest>,
    pub(super) old: Vec<Manifest>,
    pub(super) live: Vec<Manifest>,
    pub(super) new: Manifests,
    pub(super) addresses: Addresses,
    /// What was assumed, and what makes the answer less sure.
    pub remarks: Vec<String>,
    /// The remark that nothing is upgraded, which holds only if OLD and NEW are all of an application.
    pub no_upgrade: Option<String>,
    /// What shows without a server.
    pub findings: Vec<Finding>,
    /// What a chart renders differently each time.
    pub unstable: Vec<super::source::Unstable>,
}

impl Input {
    /// `namespace` is that of objects which name none.
    pub fn new(profiles: [&'static Profile; 2], objects: Objects, namespace: Option<&str>) -> Self {
        let Objects { old, new: mut written, given, live } = objects;
        let passed_over = [&old, &written, &given, &live].into_iter().flat_map(|manifests| &manifests.passed_over);
        let mut remarks: Vec<_> = passed_over.map(|why| format!("passed over {why}")).collect();
        let [mut old, mut new, mut given, mut live] =
            [installed(old, &mut remarks), std::mem::take(&mut written.objects), given.objects, live.objects];
        given.retain(|object| PREREQUISITES.contains(&object.id.kind.as_str()));
        let kinds = Kinds::of(profiles, [&old, &new, &given, &live].into_iter().flatten());

        let dumped = namespace_of_dump(old.iter().chain(&live), &new).filter(|_| namespace.is_none());
        let namespace = namespace.or(dumped.as_deref());
        if let Some(dumped) = &dumped {
            remarks.push(format!("objects that name no namespace go to {dumped}, where OLD has them"));
        }
        let (mut addresses, mut sealed) = (Addresses::default(), BTreeSet::new());
        for object in [&mut old, &mut new, &mut given, &mut live].into_iter().flatten() {
            kinds.place(object, namespace);
            addresses.move_in(object);
            sealed.extend(sops::open(object).then(|| object.id.to_string()));
        }
        if !sealed.is_empty() {
            let sealed = sealed.iter().join(", ");
            remarks.push(format!("what SOPS encrypted is checked by its keys, and not its values: {sealed}"));
        }
        let (new, findings) = each_once(new);
        let [mut old, given, mut live] = [old, given, live].map(|objects| each_once(objects).0);
        let in_new = identities(&new);
        for objects in [&mut old, &mut live] {
            remarks.extend(kinds.take_unserved(objects, &in_new));
            objects.retain(|object| !object.id.name.is_empty() && !fresh::is_transient(object));
        }

        let common = || old.iter().chain(&live).filter(|old| in_new.contains(&identity(old)));
        let is_unowned = |old: &Manifest| dump::is_live(&old.value) && old.value["metadata"]["managedFields"].is_null();
        let no_upgrade = common().next().is_none().then(|| match () {
            () if new.is_empty() => "NEW has no object, so this is a removal".to_owned(),
            () if old.is_empty() => "OLD has no object, so this is a fresh install".to_owned(),
            () => "OLD and NEW have no object in common, so nothing is upgraded".to_owned(),
        });
        if common().any(is_unowned) {
            remarks.push("OLD does not say who owns its fields; dump it with --show-managed-fields".to_owned());
        }

        // Helm cannot keep a release in a namespace that the release makes, so then each object names it.
        let is_made = old.iter().chain(&new).any(|it| it.id.is_namespace() && Some(it.id.name.as_str()) == namespace);
        written.namespace = namespace.filter(|_| !is_made).map(str::to_owned);
        written.edit_files(|object| {
            addresses.move_in(object);
            sops::open(object);
            if is_made && object.id.namespace.is_none() {
                kinds.place(object, namespace);
            }
        });
        written.objects = new;
        Self {
            profiles,
            given,
            old,
            live,
            new: written,
            addresses,
            remarks,
            no_upgrade,
            findings,
            unstable: Vec::new(),
        }
    }
}

/// The objects of OLD, less those that kubectl never put on the cluster.
fn installed(old: Manifests, remarks: &mut Vec<String>) -> Vec<Manifest> {
    let mut dropped = HashSet::new();
    let place = |it: &Manifest| format!("{} {}", it.node.at, it.id);
    for document in old.documents() {
        if let Reading::Dropped(why) = &document.reading {
            remarks.extend(document.objects.iter().map(|it| format!("{} counts as absent from OLD; {why}", it.id)));
            dropped.extend(document.objects.iter().map(place));
        }
    }
    old.objects.into_iter().filter(|it| dropped.is_empty() || !dropped.contains(&place(it))).collect()
}

/// The kinds that the servers will know.
struct Kinds {
    profiles: [&'static Profile; 2],
    /// Whether each is namespaced, by group and kind.
    scopes: HashMap<[String; 2], bool>,
}

impl Kinds {
    fn of<'a>(profiles: [&'static Profile; 2], objects: impl Iterator<Item = &'a Manifest>) -> Self {
        let custom =
            objects.filter_map(|it| Some((it.defined()?.map(str::to_owned), it.value.text("spec.scope") != "Cluster")));
        let built_in = profiles.iter().flat_map(|profile| profile.resources());
        let built_in = built_in.map(|it| ([it.group.clone(), it.kind.clone()], it.namespaced));
        Self { profiles, scopes: built_in.chain(custom).collect() }
    }

    /// `None` for an unknown kind.
    fn is_namespaced(&self, id: &ObjectId) -> Option<bool> {
        self.scopes.get(&[id.group().to_owned(), id.kind.clone()]).copied()
    }

    /// Takes out what OLD's server has no kind for, and names it, unless NEW's own finding will.
    fn take_unserved(&self, objects: &mut Vec<Manifest>, in_new: &BTreeSet<Identity>) -> Vec<String> {
        let is_served = |id: &ObjectId| {
            self.profiles[0].type_of(&id.api_version, &id.kind).is_some()
                || id.is_custom() && self.is_namespaced(id).is_some()
        };
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for object in objects.extract_if(.., |it| !is_served(&it.id)) {
            if !object.id.is_custom() || !in_new.contains(&identity(&object)) {
                kinds.entry((object.id.api_version.clone(), object.id.kind.clone())).or_default().push(object);
            }
        }
        let remark = |objects: Vec<Manifest>| {
            let (Manifest { id, node, .. }, release) = (&objects[0], self.profiles[0].release());
            let more = if objects.len() > 1 {
                format!(", like {} more of its kind,", objects.len() - 1)
            } else {
                String::new()
            };
            let hint = match id.is_custom() {
                true => "; give its CRD with --crds".to_owned(),
                false => fresh::newest_with(id)
                    .map(|it| format!("; --old-kubernetes {} has it", it.release()))
                    .unwrap_or_default(),
            };
            let ObjectId { kind, api_version, .. } = id;
            format!(
                "{}: {id}{more} counts as absent before the upgrade: Kubernetes {release} has no {kind} in {api_version}{hint}",
                node.at
            )
        };
        kinds.into_values().map(remark).collect()
    }

    /// A cluster-scoped object loses its namespace, as it does on the server.
    fn place(&self, object: &mut Manifest, default: Option<&str>) {
        let namespace = object.id.namespace.as_deref().or(default);
        let namespace = namespace.filter(|_| self.is_namespaced(&object.id) != Some(false)).map(str::to_owned);
        object.move_to(namespace);
    }
}

/// The one namespace in which a dump has the objects that NEW leaves without.
fn namespace_of_dump<'a>(old: impl Iterator<Item = &'a Manifest>, new: &[Manifest]) -> Option<String> {
    let open: HashSet<_> =
        new.iter().filter(|it| it.id.namespace.is_none()).map(|it| (&it.id.kind, &it.id.name)).collect();
    let dumped = old.filter(|old| dump::is_live(&old.value) && open.contains(&(&old.id.kind, &old.id.name)));
    dumped.filter_map(|old| old.id.namespace.clone()).all_equal_value().ok().filter(|only| only != "default")
}

pub(super) fn identity(object: &Manifest) -> Identity {
    Identity::of_placed(&object.id)
}

pub(super) fn identities(objects: &[Manifest]) -> BTreeSet<Identity> {
    objects.iter().map(identity).collect()
}

/// Charts repeat an object, such as a Namespace. Of two that differ the last wins, and that is a finding.
fn each_once(objects: Vec<Manifest>) -> (Vec<Manifest>, Vec<Finding>) {
    let (mut once, mut places, mut findings): (Vec<Manifest>, _, _) = (Vec::new(), BTreeMap::new(), Vec::new());
    for object in objects {
        let place = *places.entry(identity(&object)).or_insert(once.len());
        match once.get_mut(place).filter(|_| !object.id.name.is_empty()) {
            Some(other) if other.value == object.value => {}
            Some(other) => {
                let words = ["one manifest", &format!("it is here a second time, and differs from {}", other.node.at)];
                findings.push(Finding::stated(FindingKind::NeverSettles, &TWICE, (&object, Path::default()), words));
                *other = object;
            }
            None => once.push(object),
        }
    }
    (once, findings)
}
