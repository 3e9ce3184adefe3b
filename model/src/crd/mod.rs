//! A CustomResourceDefinition, read as the resources and types that it declares.

mod apply_type;
mod forms;

use std::ops::Deref;

pub use self::apply_type::{META_FIELDS, metadata_type};
pub use self::forms::{to_v1, to_v1beta1};
use crate::Edit;
use crate::schema::{Profile, Resource, Subresource, Type, TypedResource, api_version};
use crate::value::Value;

const VERBS: [&str; 8] = ["delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"];
const TERMINATING_VERBS: [&str; 5] = ["delete", "deletecollection", "get", "list", "watch"];

/// What one CustomResourceDefinition declares.
#[derive(Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The definition in its `apiextensions.k8s.io/v1` form, whichever version it is written in.
    pub source: Value,
    /// Its versions, served or not, in the order of `spec.versions`.
    pub versions: Vec<Version>,
}

/// One version of a custom kind.
#[derive(Debug)]
#[non_exhaustive]
pub struct Version {
    /// The resource, under its accepted names, with the type that server-side apply sees.
    pub typed: TypedResource,
    /// Whether requests for it are answered.
    pub served: bool,
    /// Whether objects are stored in it.
    pub storage: bool,
}

impl Definition {
    /// Reads a definition, stored or not.
    pub fn compile(crd: &Value, profile: &'static Profile) -> Self {
        let mut source = crd.clone();
        if source.text("apiVersion").ends_with("/v1beta1") {
            to_v1(&mut source);
        }
        let entries = source.list("spec.versions").iter();
        let versions = entries.map(|entry| Version::of(&source, entry, applied_type(&source, entry, profile)));
        Self { versions: versions.collect(), source }
    }

    /// The version called `name`, such as `v1`.
    pub fn version(&self, name: &str) -> Option<&Version> {
        self.versions.iter().find(|version| version.typed.resource.version == name)
    }
}

impl Version {
    /// The versions of a `v1` definition that is shared, and not copied. Each one's type is built when it is first used.
    pub fn all_of<S>(source: &S, profile: &'static Profile) -> Vec<Self>
    where
        S: Deref<Target = Value> + Clone + Send + Sync + 'static,
    {
        let version = |(index, entry): (usize, &Value)| {
            let shared = source.clone();
            let ty = Type::deferred(move || applied_type(&shared, &shared["spec"]["versions"][index], profile));
            Self::of(source, entry, ty)
        };
        source.list("spec.versions").iter().enumerate().map(version).collect()
    }

    fn of(crd: &Value, entry: &Value, ty: Type) -> Self {
        let typed = TypedResource { resource: resource(crd, entry), ty };
        Self { typed, served: entry.flag("served"), storage: entry.flag("storage") }
    }
}

fn applied_type(crd: &Value, entry: &Value, profile: &'static Profile) -> Type {
    apply_type::of(entry.at("schema.openAPIV3Schema"), !crd.flag("spec.preserveUnknownFields"), &metadata_type(profile))
}

/// Runs one level of a walk over a schema, an object or a rule, any of which may nest thousands deep.
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, level)
}

/// The texts of a list of names.
pub fn strings(items: &[Value]) -> Vec<String> {
    items.iter().map(|item| item.text("").to_owned()).collect()
}

fn resource(crd: &Value, entry: &Value) -> Resource {
    let accepted = crd.at("status.acceptedNames");
    let names = if accepted.text("kind").is_empty() { crd.at("spec.names") } else { accepted };
    let (group, version, kind) = (crd.text("spec.group"), entry.text("name"), names.text("kind"));
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let subresources = [("status", api_version(group, version), kind), ("scale", "autoscaling/v1".to_owned(), "Scale")];
    let subresources = subresources.into_iter().filter(|(name, ..)| entry["subresources"].has(name));
    let storage = crd.list("spec.versions").iter().find(|entry| entry.flag("storage")).unwrap_or(entry);
    Resource {
        group: group.to_owned(),
        version: version.to_owned(),
        kind: kind.to_owned(),
        list_kind: names.text("listKind").to_owned(),
        plural: crd.text("spec.names.plural").to_owned(),
        singular: names.text("singular").to_owned(),
        namespaced: crd.text("spec.scope") == "Namespaced",
        verbs: owned(if crd.holds("Terminating") { &TERMINATING_VERBS } else { &VERBS }),
        short_names: strings(names.list("shortNames")),
        categories: strings(names.list("categories")),
        subresources: subresources
            .map(|(name, api_version, kind)| Subresource {
                name: name.to_owned(),
                api_version,
                kind: kind.to_owned(),
                verbs: owned(&["get", "patch", "update"]),
            })
            .collect(),
        storage: (group.to_owned(), storage.text("name").to_owned()),
        deprecation: entry.flag("deprecated").then(|| deprecation(crd, entry)),
    }
}

fn deprecation(crd: &Value, entry: &Value) -> String {
    if let Some(warning) = entry["deprecationWarning"].as_str() {
        return warning.to_owned();
    }
    let (group, kind, name) = (crd.text("spec.group"), crd.text("spec.names.kind"), entry.text("name"));
    let current = crd.list("spec.versions").iter().filter(|other| other.flag("served") && !other.flag("deprecated"));
    let best = current.map(|other| other.text("name")).min_by_key(|other| version_priority(other));
    match best.filter(|best| version_priority(best) < version_priority(name)) {
        Some(best) => format!("{group}/{name} {kind} is deprecated; use {group}/{best} {kind}"),
        None => format!("{group}/{name} {kind} is deprecated"),
    }
}

/// A key that sorts version names with the preferred one first: `v2`, `v1`, `v1beta2`, `v1alpha1`, then any others.
pub fn version_priority(name: &str) -> (u8, i64, i64, &str) {
    let number = |digits: &str| digits.parse::<i64>().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let ranked = name.strip_prefix('v').and_then(|rest| {
        let (stage, (major, minor)) = match (rest.split_once("beta"), rest.split_once("alpha")) {
            (Some(parts), _) => (1, parts),
            (_, Some(parts)) => (2, parts),
            _ => (0, (rest, "0")),
        };
        Some((stage, -number(major)?, -number(minor)?, ""))
    });
    ranked.unwrap_or((3, 0, 0, name))
}
