//! The embedded profiles: what each Kubernetes release serves. Nothing is parsed until it is asked for.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;

use super::catalogue::Catalogue;
use super::table::{Table, parse};
use super::{Release, Resource, Type};
use crate::value::Value;

macro_rules! embedded {
    ($minor:literal, $name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/profiles/1.", $minor, "/", $name))
    };
}

macro_rules! embed {
    ($($minor:literal),*) => {
        vec![$(Profile {
            release: Release::new($minor),
            discovery: Table(embedded!($minor, "discovery.txt")),
            openapi_v2: Table(embedded!($minor, "openapi-v2.txt")),
            openapi_v3: Table(embedded!($minor, "openapi-v3.txt")),
            object_table: Table(embedded!($minor, "objects.txt")),
            objects: OnceLock::new(),
            types: Catalogue::new(Table(embedded!($minor, "types.txt"))),
            kind_table: Table(embedded!($minor, "kinds.txt")),
            kinds: OnceLock::new(),
            resource_lines: embedded!($minor, "resources.jsonl"),
            resources: OnceLock::new(),
        }),*]
    };
}

/// Oldest first.
static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| include!("../../profiles/releases.rs"));

/// What one Kubernetes release serves.
#[derive(derive_more::Debug)]
#[debug("Profile({release})")]
pub struct Profile {
    release: Release,
    /// `/version` and the discovery documents, by path.
    pub discovery: Table,
    /// The published schemas, by definition.
    pub openapi_v2: Table,
    /// The same in OpenAPI v3. Empty if the release does not serve that.
    pub openapi_v3: Table,
    object_table: Table,
    /// By group and plural. Every server starts from these, and shares them.
    objects: OnceLock<HashMap<(&'static str, &'static str), InitialObjects>>,
    types: Catalogue,
    kind_table: Table,
    /// By API version and kind.
    kinds: OnceLock<HashMap<&'static str, HashMap<&'static str, KindEntry>>>,
    resource_lines: &'static str,
    resources: OnceLock<Vec<Resource>>,
}

struct InitialObjects {
    text: &'static str,
    parsed: OnceLock<Value>,
}

struct KindEntry {
    definition: &'static str,
    ty: OnceLock<Type>,
}

/// A Kubernetes release that has no profile.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown Kubernetes release {asked:?}; {}the known ones are {}", nearest(.asked), known())]
#[non_exhaustive]
pub struct UnknownRelease {
    /// The release as it was given.
    pub asked: String,
}

fn known() -> String {
    PROFILES.iter().map(|profile| profile.release.to_string()).join(", ")
}

/// The embedded releases on either side of one that is well-formed.
fn nearest(asked: &str) -> String {
    let Some(minor) = minor_of(asked) else { return String::new() };
    let releases: Vec<_> = PROFILES.iter().map(Profile::release).collect();
    let (older, newer) = releases.split_at(releases.partition_point(|release| release.precedes(minor)));
    match (older.last(), newer.first()) {
        (Some(older), Some(newer)) => format!("the nearest are {older} and {newer}, and "),
        (older, newer) => older.or(newer).map(|only| format!("the nearest is {only}, and ")).unwrap_or_default(),
    }
}

fn minor_of(release: &str) -> Option<u16> {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match release.strip_prefix('v').unwrap_or(release).split('.').collect::<Vec<_>>()[..] {
        ["1", minor, ref patch @ ..] if patch.len() < 2 && patch.iter().all(|patch| is_number(patch)) => {
            minor.parse().ok().filter(|number: &u16| number.to_string() == minor)
        }
        _ => None,
    }
}

impl Profile {
    /// The profile of `1.34` or `v1.34.3`. Every patch release has that of its minor release.
    pub fn of(release: &str) -> Result<&'static Self, UnknownRelease> {
        let wanted = minor_of(release).map(Release::new);
        let found = PROFILES.iter().find(|profile| Some(profile.release) == wanted);
        found.ok_or_else(|| UnknownRelease { asked: release.to_owned() })
    }

    /// The profile of the newest release.
    pub fn latest() -> &'static Self {
        PROFILES.last().expect("a profile is embedded")
    }

    /// Every profile, oldest first.
    pub fn all() -> &'static [Self] {
        &PROFILES
    }

    /// The profile of `release`, or else of the nearest release that has one.
    pub fn nearest(release: Release) -> &'static Self {
        PROFILES.iter().min_by_key(|profile| profile.release.distance(release)).expect("a profile is embedded")
    }

    /// Its release.
    pub fn release(&self) -> Release {
        self.release
    }

    /// Every served version of every resource, in discovery order.
    pub fn resources(&self) -> &[Resource] {
        self.resources.get_or_init(|| self.resource_lines.lines().map(parse).collect())
    }

    /// The resource of a kind at one API version.
    pub fn resource(&self, api_version: &str, kind: &str) -> Option<&Resource> {
        self.resources().iter().find(|resource| resource.is(api_version, kind))
    }

    /// The type of a kind, be it a resource's, a list's or a subresource's. `Status` and `DeleteOptions` are in every
    /// API version.
    pub fn type_of(&'static self, api_version: &str, kind: &str) -> Option<Type> {
        let kind = self.kind(api_version, kind)?;
        Some(kind.ty.get_or_init(|| self.types.named(kind.definition)).clone())
    }

    /// The name of a kind's OpenAPI definition.
    pub fn definition_name(&self, api_version: &str, kind: &str) -> Option<&'static str> {
        Some(self.kind(api_version, kind)?.definition)
    }

    fn kind(&self, api_version: &str, kind: &str) -> Option<&KindEntry> {
        let kinds = self.kinds.get_or_init(|| {
            let mut kinds = HashMap::<_, HashMap<_, _>>::new();
            for (key, definition) in self.kind_table.entries() {
                let (api_version, kind) = key.rsplit_once('/').unwrap_or_default();
                let entry = KindEntry { definition: definition.trim_matches('"'), ty: OnceLock::new() };
                kinds.entry(api_version).or_default().insert(kind, entry);
            }
            kinds
        });
        [api_version, "meta.k8s.io/v1"].into_iter().find_map(|api_version| kinds.get(api_version)?.get(kind))
    }

    /// The type with this OpenAPI name, such as `io.k8s.api.core.v1.Container`.
    pub fn definition(&'static self, name: &str) -> Option<Type> {
        self.types.contains(name).then(|| self.types.named(name))
    }

    /// What a fresh real server holds, in its storage version, with managedFields but no uid, resourceVersion or
    /// creationTimestamp. Every time in them is that of the release's build.
    pub fn initial_objects(&self, group: &str, plural: &str) -> Vec<Value> {
        let entry = |(key, text): (&'static str, _)| {
            Some((key.split_once('/')?, InitialObjects { text, parsed: OnceLock::new() }))
        };
        let all: &HashMap<(&str, &str), _> =
            self.objects.get_or_init(|| self.object_table.entries().filter_map(entry).collect());
        let Some(InitialObjects { text, parsed }) = all.get(&(group, plural)) else { return Vec::new() };
        parsed.get_or_init(|| parse(text)).as_array().cloned().unwrap_or_default()
    }
}
