//! What the server serves: the release's resources, and those that definitions add.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;
use reapply_model::value::Value;

use crate::codec::typed;
use crate::crd;
use crate::kinds::{self, Kind};
use crate::rules::Edit;
use crate::schema::{Profile, Resource, Shape, Type, TypedResource};
use crate::store::CollectionId;

/// One resource at one version.
pub(crate) struct Version {
    pub(crate) resource: Resource,
    pub(crate) api_version: String,
    pub(crate) ty: Type,
    pub(crate) kind: &'static Kind,
    custom: Option<Arc<crd::Version>>,
}

impl Version {
    pub(crate) fn built_in(resource: Resource, kind: &'static Kind, profile: &'static Profile) -> Self {
        let ty = profile.type_of(&resource.api_version(), &resource.kind).unwrap_or_else(|| Type::of(Shape::Any));
        Self { api_version: resource.api_version(), resource, ty, kind, custom: None }
    }

    pub(crate) fn defined(version: &Arc<crd::Version>) -> Self {
        let TypedResource { resource, ty } = version.typed.clone();
        Self { api_version: resource.api_version(), resource, ty, kind: &kinds::CUSTOM, custom: Some(version.clone()) }
    }

    pub(crate) fn custom(&self) -> Option<&crd::Version> {
        self.custom.as_deref()
    }

    /// An object of this version with nothing set.
    pub(crate) fn zero_object(&self) -> Value {
        let mut object = if self.custom().is_some() { Value::Null } else { typed::zero(&self.ty) };
        object.set("apiVersion", self.api_version.as_str()).set("kind", self.resource.kind.as_str());
        object
    }

    fn is_served(&self) -> bool {
        self.custom().is_none_or(|version| version.served)
    }
}

/// The versions that show the same objects. There is at least one.
pub(crate) struct Family {
    pub(crate) collection_id: CollectionId,
    pub(crate) versions: Vec<Version>,
    pub(crate) definition: Option<Arc<crd::Definition>>,
}

impl Family {
    pub(crate) fn version(&self, api_version: &str) -> Option<&Version> {
        self.versions.iter().find(|version| version.api_version == api_version)
    }

    /// The version that objects are written in.
    pub(crate) fn storage(&self) -> &Version {
        &self.versions[self.storage_index()]
    }

    fn storage_index(&self) -> usize {
        let stores = |Version { resource, .. }: &Version| {
            resource.group == resource.storage.0 && resource.version == resource.storage.1
        };
        self.versions.iter().position(stores).unwrap_or_default()
    }

    pub(crate) fn converts_by_webhook(&self) -> bool {
        self.definition.as_ref().is_some_and(|definition| definition.converts_by_webhook())
    }

    pub(crate) fn is(&self, group: &str, plural: &str) -> bool {
        let resource = &self.versions[0].resource;
        resource.plural == plural && resource.storage.0 == group
    }
}

/// A version that requests can name, with its family.
#[derive(Clone)]
pub(crate) struct Served {
    pub(crate) family: Arc<Family>,
    index: usize,
}

impl Served {
    /// A version that stands alone, for the body of a subresource.
    pub(super) fn alone(collection_id: CollectionId, version: Version) -> Self {
        Self { family: Arc::new(Family { collection_id, versions: vec![version], definition: None }), index: 0 }
    }

    /// The family's storage version.
    pub(crate) fn stored(family: &Arc<Family>) -> Self {
        Self { family: family.clone(), index: family.storage_index() }
    }
}

impl Deref for Served {
    type Target = Version;

    fn deref(&self) -> &Version {
        &self.family.versions[self.index]
    }
}

/// Families by their plural name.
type Families = BTreeMap<String, Vec<Arc<Family>>>;

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    built_in: Arc<Families>,
    custom: Arc<Families>,
}

impl Catalog {
    pub(crate) fn new(profile: &'static Profile) -> Self {
        static BUILT: Mutex<BTreeMap<String, Arc<Families>>> = Mutex::new(BTreeMap::new());
        let built_in =
            BUILT.lock().entry(profile.release().to_string()).or_insert_with(|| Arc::new(built_in(profile))).clone();
        Self { built_in, custom: Arc::default() }
    }

    pub(crate) fn families(&self) -> impl Iterator<Item = &Arc<Family>> {
        self.built_in.values().chain(self.custom.values()).flatten()
    }

    pub(crate) fn resources(&self) -> impl Iterator<Item = &Resource> {
        let versions = self.families().flat_map(|family| &family.versions);
        versions.filter(|version| version.is_served()).map(|version| &version.resource)
    }

    fn named(&self, plural: &str) -> impl Iterator<Item = &Arc<Family>> {
        self.built_in.get(plural).into_iter().chain(self.custom.get(plural)).flatten()
    }

    /// The family that is stored under `group`.
    pub(crate) fn family(&self, group: &str, plural: &str) -> Option<&Arc<Family>> {
        self.named(plural).find(|family| family.is(group, plural))
    }

    /// What a URL names.
    pub(crate) fn served(&self, group: &str, version: &str, plural: &str) -> Option<Served> {
        find(self.named(plural), |found| found.resource.group == group && found.resource.version == version)
    }

    /// What a manifest names.
    pub(crate) fn kind(&self, api_version: &str, kind: &str) -> Option<Served> {
        find(self.families(), |found| found.resource.kind == kind && found.api_version == api_version)
    }

    pub(crate) fn is_built_in_group(&self, group: &str) -> bool {
        let mut versions = self.built_in.values().flatten().flat_map(|family| &family.versions);
        versions.any(|version| version.resource.group == group)
    }

    pub(crate) fn definitions(&self) -> Vec<Arc<crd::Definition>> {
        self.custom.values().flatten().filter_map(|family| family.definition.clone()).collect()
    }

    /// Replaces or removes a custom resource.
    pub(crate) fn define(&mut self, group: &str, plural: &str, family: Option<Family>) {
        let families = Arc::make_mut(&mut self.custom).entry(plural.to_owned()).or_default();
        families.retain(|family| !family.is(group, plural));
        families.extend(family.map(Arc::new));
    }
}

fn find<'a>(mut families: impl Iterator<Item = &'a Arc<Family>>, wanted: impl Fn(&Version) -> bool) -> Option<Served> {
    families.find_map(|family| {
        let index = family.versions.iter().position(|version| version.is_served() && wanted(version))?;
        Some(Served { family: family.clone(), index })
    })
}

fn built_in(profile: &'static Profile) -> Families {
    let mut grouped: BTreeMap<(&str, &str), Vec<Version>> = BTreeMap::new();
    for resource in profile.resources() {
        let version = Version::built_in(resource.clone(), kinds::built_in(&resource.group, &resource.kind), profile);
        grouped.entry((&resource.plural, &resource.storage.0)).or_default().push(version);
    }
    let mut families = Families::new();
    for (index, ((plural, _), versions)) in grouped.into_iter().enumerate() {
        let family = Family { collection_id: CollectionId(index), versions, definition: None };
        families.entry(plural.to_owned()).or_default().push(Arc::new(family));
    }
    families
}
