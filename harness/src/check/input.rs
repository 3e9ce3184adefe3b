//! From what people have to manifests that a server takes: in order, each once, with no unknown kind.

use std::collections::{BTreeMap, BTreeSet};

use reapply_model::Edit;
use reapply_model::schema::Profile;

use super::Addresses;
use crate::Error;
use crate::input::{Manifest, Manifests, ObjectId, Reading};
use crate::judge::{Identity, dump};

/// What `--crds` takes from its files. Without a class, a Pod that names it is refused.
const GIVEN: [&str; 3] = ["CustomResourceDefinition", "PriorityClass", "RuntimeClass"];

pub(crate) struct Input {
    pub(super) profile: &'static Profile,
    pub(super) given: Vec<Manifest>,
    pub(super) old: Vec<Manifest>,
    pub(super) new: Manifests,
    pub(super) addresses: Addresses,
    /// What was assumed, and what makes the answer less sure.
    pub remarks: Vec<String>,
    /// What a chart renders differently each time.
    pub unstable: Vec<super::source::Unstable>,
}

impl Input {
    /// `namespace` is that of objects which name none.
    pub fn new(
        profile: &'static Profile,
        [old, new, given]: [Manifests; 3],
        namespace: Option<&str>,
    ) -> Result<Self, Error> {
        let passed_over = [&old, &new, &given].into_iter().flat_map(|manifests| &manifests.passed_over);
        let mut remarks: Vec<_> = passed_over.map(|why| format!("passed over {why}")).collect();
        let old = installed(&old, &mut remarks);
        let mut written = new;
        let [mut old, mut new, mut given] = [old, written.objects.clone(), given.objects];
        given.retain(|object| GIVEN.contains(&object.id.kind.as_str()));
        let crds = [&old, &new, &given].into_iter().flatten().filter(|it| it.id.is_crd());
        let crds: Vec<_> = crds
            .map(|crd| ["spec.group", "spec.names.kind", "spec.scope"].map(|path| crd.value.text(path).to_owned()))
            .collect();
        let kinds = Kinds { profile, crds: &crds };
        kinds.verify(old.iter().chain(&new).chain(&given))?;

        let dumped = namespace_of_dump(&old, &new).filter(|_| namespace.is_none());
        let namespace = namespace.or(dumped.as_deref());
        if let Some(dumped) = &dumped {
            remarks.push(format!("objects that name no namespace go to {dumped}, where OLD has them"));
        }
        let mut addresses = Addresses::default();
        for objects in [&mut old, &mut new, &mut given] {
            for object in objects.iter_mut() {
                kinds.place(object, namespace);
                addresses.move_in(object);
            }
            *objects = each_once(std::mem::take(objects))?;
            objects.sort_by_key(|object| !object.id.is_crd() && !object.id.is_namespace());
        }
        let in_new = identities(&new);
        let is_in_new = |old: &&Manifest| in_new.contains(&Identity::of_placed(&old.id));
        let is_unowned = |old: &Manifest| dump::is_live(&old.value) && old.value["metadata"]["managedFields"].is_null();
        if !old.iter().any(|old| is_in_new(&old)) {
            remarks.push("OLD and NEW have no object in common, so nothing is upgraded".to_owned());
        } else if old.iter().filter(is_in_new).any(is_unowned) {
            remarks.push("OLD does not say who owns its fields; dump it with --show-managed-fields".to_owned());
        }

        // Helm cannot keep a release in a namespace that the release makes, so then each object names it.
        let is_made = old.iter().chain(&new).any(|it| it.id.is_namespace() && Some(it.id.name.as_str()) == namespace);
        written.namespace = namespace.filter(|_| !is_made).map(str::to_owned);
        written.edit_files(|object| {
            addresses.move_in(object);
            if is_made && object.id.namespace.is_none() {
                kinds.place(object, namespace);
            }
        });
        let mut written = with_namespaces_first(written, namespace);
        written.objects = new;
        Ok(Self { profile, given, old, new: written, addresses, remarks, unstable: Vec::new() })
    }
}

/// The objects of OLD, less those that kubectl never put on the cluster.
fn installed(old: &Manifests, remarks: &mut Vec<String>) -> Vec<Manifest> {
    let mut kept = Vec::new();
    for document in old.documents_by_file().iter().flat_map(|documents| documents.iter()) {
        match &document.reading {
            Reading::Dropped(why) => {
                remarks.extend(document.objects.iter().map(|it| format!("{} counts as absent from OLD; {why}", it.id)));
            }
            _ => kept.extend_from_slice(&document.objects),
        }
    }
    kept
}

/// The files stay as they are, unless an object comes before its Namespace.
fn with_namespaces_first(new: Manifests, default: Option<&str>) -> Manifests {
    let mut used = BTreeSet::new();
    let is_late = new.objects.iter().any(|Manifest { id, .. }| match id.is_namespace() {
        true => used.contains(id.name.as_str()),
        false => {
            used.extend(id.namespace.as_deref().or(default));
            false
        }
    });
    if !is_late {
        return new;
    }
    let [mut ordered, rest] = new.partition(ObjectId::is_namespace);
    ordered.extend(rest);
    ordered
}

/// The kinds that the server will know.
struct Kinds<'a> {
    profile: &'static Profile,
    /// The group, kind and scope of each.
    crds: &'a [[String; 3]],
}

impl Kinds<'_> {
    /// `None` for an unknown kind.
    fn is_namespaced(&self, id: &ObjectId) -> Option<bool> {
        let mut resources = self.profile.resources().iter();
        let built_in = resources.find(|it| it.kind == id.kind && it.api_version() == id.api_version);
        let custom = || self.crds.iter().find(|[group, kind, _]| group == id.group() && *kind == id.kind);
        built_in.map(|it| it.namespaced).or_else(|| custom().map(|[.., scope]| scope != "Cluster"))
    }

    /// Names every unknown kind at once, each at its first object.
    fn verify<'a>(&self, objects: impl Iterator<Item = &'a Manifest>) -> Result<(), Error> {
        let (mut seen, mut faults) = (BTreeSet::new(), Vec::new());
        for Manifest { id, node, .. } in objects {
            if id.name.is_empty() {
                faults.push(node.error("an object needs a name to be applied; generateName is not one").to_string());
            } else if self.is_namespaced(id).is_none() && seen.insert((&id.api_version, &id.kind)) {
                faults.push(node.error(self.unknown(id)).to_string());
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(Error::Usage(faults.join("\n"))) }
    }

    fn unknown(&self, id: &ObjectId) -> String {
        let ObjectId { kind, api_version, .. } = id;
        let profiles = Profile::releases().into_iter().filter_map(|release| Profile::of(&release.to_string()).ok());
        let newest = profiles.rev().find(|profile| profile.type_of(api_version, kind).is_some());
        let remedy = match newest.map(Profile::release) {
            Some(release) => format!("--kubernetes {release} has it"),
            None => "if it is a custom resource, give its CRD with --crds".to_owned(),
        };
        format!("{id}: Kubernetes {} has no {kind} in {api_version}; {remedy}", self.profile.release())
    }

    /// A cluster-scoped object loses its namespace, as it does on the server.
    fn place(&self, object: &mut Manifest, default: Option<&str>) {
        let namespace = object.id.namespace.as_deref().or(default);
        let namespace = namespace.filter(|_| self.is_namespaced(&object.id) == Some(true)).map(str::to_owned);
        if let Some(metadata) = object.value["metadata"].as_object_mut() {
            match &namespace {
                Some(namespace) => metadata.insert("namespace".to_owned(), namespace.as_str().into()),
                None => metadata.remove("namespace"),
            };
        }
        object.id.namespace = namespace;
    }
}

/// The one namespace in which a dump has the objects that NEW leaves without.
fn namespace_of_dump(old: &[Manifest], new: &[Manifest]) -> Option<String> {
    let is_meant = |old: &&Manifest| {
        new.iter().any(|new| new.id.namespace.is_none() && (&new.id.kind, &new.id.name) == (&old.id.kind, &old.id.name))
    };
    let dumped = old.iter().filter(|old| dump::is_live(&old.value)).filter(is_meant);
    let mut namespaces: BTreeSet<_> = dumped.filter_map(|old| old.id.namespace.clone()).collect();
    namespaces.pop_first().filter(|only| namespaces.is_empty() && only != "default")
}

pub(super) fn identities(objects: &[Manifest]) -> BTreeSet<Identity> {
    objects.iter().map(|object| Identity::of_placed(&object.id)).collect()
}

/// Charts repeat an object, such as a Namespace. Two that differ leave it open which is wanted.
fn each_once(objects: Vec<Manifest>) -> Result<Vec<Manifest>, Error> {
    let (mut once, mut places): (Vec<Manifest>, _) = (Vec::new(), BTreeMap::new());
    for object in objects {
        let place = *places.entry(Identity::of_placed(&object.id)).or_insert(once.len());
        match once.get(place) {
            Some(other) if other.value == object.value => {}
            Some(other) => {
                let cause = format!("{} is here a second time, and differs from {}", object.id, other.node.at);
                return Err(object.node.error(cause).into());
            }
            None => once.push(object),
        }
    }
    Ok(once)
}
