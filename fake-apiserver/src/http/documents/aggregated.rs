//! Aggregated discovery: every resource under `/api` or `/apis` in one document.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::served;
use crate::crd::{Definition, version_priority};
use crate::schema::{self, Profile, group_version};

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct List {
    kind: String,
    api_version: String,
    metadata: Metadata,
    items: Vec<Group>,
}

#[derive(Default, Deserialize, Serialize)]
struct Metadata {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    /// Holds the `creationTimestamp: null` of releases before 1.34.
    #[serde(flatten)]
    others: BTreeMap<String, ()>,
}

#[derive(Deserialize, Serialize)]
struct Group {
    metadata: Metadata,
    versions: Vec<Version>,
}

#[derive(Deserialize, Serialize)]
struct Version {
    version: String,
    resources: Vec<Resource>,
    freshness: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Resource {
    resource: String,
    response_kind: GroupVersionKind,
    scope: String,
    singular_resource: String,
    verbs: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    short_names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    categories: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    subresources: Vec<Subresource>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Subresource {
    subresource: String,
    response_kind: GroupVersionKind,
    verbs: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct GroupVersionKind {
    group: String,
    version: String,
    kind: String,
}

/// Custom groups come last, by name. Custom versions of a built-in group come ahead of its own.
pub(super) fn list(profile: &Profile, path: &str, version: &str, custom: &[Arc<Definition>]) -> List {
    // A version whose items repeat those of v2 has none in the profile.
    let stored =
        [version, "v2"].into_iter().filter_map(|version| profile.discovery.parse(&format!("{path};{version}")));
    let mut items = stored.map(|list: List| list.items).find(|items| !items.is_empty()).unwrap_or_default();
    let others = items.first().map(|group| group.metadata.others.clone()).unwrap_or_default();

    let mut resources: Vec<_> = served(custom).map(|(_, resource)| resource).collect();
    resources.sort_by_key(|resource| (&resource.group, version_priority(&resource.version), &resource.plural));
    for group in resources.chunk_by(|a, b| a.group == b.group) {
        let name = &group[0].group;
        let versions = group.chunk_by(|a, b| a.version == b.version).map(|resources| Version {
            version: resources[0].version.clone(),
            resources: resources.iter().copied().map(resource).collect(),
            freshness: "Current".to_owned(),
        });
        if let Some(built_in) = items.iter_mut().find(|group| group.metadata.name == *name) {
            let is_new = |custom: &Version| built_in.versions.iter().all(|own| own.version != custom.version);
            let new: Vec<_> = versions.filter(is_new).collect();
            built_in.versions.splice(..0, new);
        } else {
            let metadata = Metadata { name: name.clone(), others: others.clone() };
            items.push(Group { metadata, versions: versions.collect() });
        }
    }
    let (kind, api_version) = ("APIGroupDiscoveryList".to_owned(), format!("apidiscovery.k8s.io/{version}"));
    List { kind, api_version, metadata: Metadata::default(), items }
}

fn resource(resource: &schema::Resource) -> Resource {
    let subresource = |subresource: &schema::Subresource| Subresource {
        subresource: subresource.name.clone(),
        response_kind: kind(&subresource.api_version, &subresource.kind),
        verbs: subresource.verbs.clone(),
    };
    Resource {
        resource: resource.plural.clone(),
        response_kind: kind(&resource.api_version(), &resource.kind),
        scope: if resource.namespaced { "Namespaced" } else { "Cluster" }.to_owned(),
        singular_resource: resource.singular.clone(),
        verbs: resource.verbs.clone(),
        short_names: resource.short_names.clone(),
        categories: resource.categories.clone(),
        subresources: resource.subresources.iter().map(subresource).collect(),
    }
}

fn kind(api_version: &str, kind: &str) -> GroupVersionKind {
    let (group, version) = group_version(api_version);
    GroupVersionKind { group: group.to_owned(), version: version.to_owned(), kind: kind.to_owned() }
}
