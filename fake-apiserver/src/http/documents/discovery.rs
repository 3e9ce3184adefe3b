//! Legacy discovery: a document for the list of groups, for each group and for each of its versions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::served;
use crate::crd::{Definition, version_priority};
use crate::schema::{Profile, Resource, api_version, group_version};

#[derive(Serialize)]
pub(super) struct CoreVersions<'a> {
    kind: &'static str,
    versions: [&'static str; 1],
    #[serde(rename = "serverAddressByClientCIDRs")]
    addresses: [BTreeMap<&'static str, &'a str>; 1],
}

/// A document that starts with its kind.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WithKind<T> {
    kind: &'static str,
    api_version: &'static str,
    #[serde(flatten)]
    document: T,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Groups {
    groups: Vec<Group>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Group {
    name: String,
    versions: Vec<Version>,
    preferred_version: Option<Version>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    group_version: String,
    version: String,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Resources {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    api_version: Option<String>,
    group_version: String,
    resources: Vec<Entry>,
}

/// A resource or a subresource.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    name: String,
    singular_name: String,
    namespaced: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    group: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    version: String,
    kind: String,
    verbs: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    short_names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    categories: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    storage_version_hash: String,
}

/// `/api`.
pub(super) fn core_versions(address: &str) -> CoreVersions<'_> {
    let everyone = BTreeMap::from([("clientCIDR", "0.0.0.0/0"), ("serverAddress", address)]);
    CoreVersions { kind: "APIVersions", versions: ["v1"], addresses: [everyone] }
}

/// `/apis`. The real server lists a definition's versions here even if its names were refused. It orders custom groups
/// by the first of their `VERSION.GROUP` names, and puts custom versions of a built-in group ahead of the others.
pub(super) fn groups(profile: &Profile, custom: &[Arc<Definition>]) -> WithKind<Groups> {
    let mut groups = profile.discovery.parse::<Groups>("/apis").unwrap_or_default().groups;
    let mut added = BTreeMap::<&str, BTreeSet<&str>>::new();
    for version in custom.iter().flat_map(|definition| &definition.versions).filter(|version| version.served) {
        let resource = &version.typed.resource;
        added.entry(&resource.group).or_default().insert(&resource.version);
    }
    let mut added: Vec<_> = added.into_iter().collect();
    added.sort_by_cached_key(|(group, versions)| versions.iter().map(|version| format!("{version}.{group}")).min());
    for (name, versions) in added {
        let mut versions: Vec<_> = versions.into_iter().collect();
        versions.sort_by_key(|version| version_priority(version));
        let entry = |version: &str| Version { group_version: api_version(name, version), version: version.to_owned() };
        let versions = versions.into_iter().map(entry);
        match groups.iter_mut().find(|group| group.name == name) {
            Some(group) => {
                let new = versions.filter(|version| !group.versions.contains(version));
                group.versions = new.chain(group.versions.iter().cloned()).collect();
            }
            None => groups.push(Group { name: name.to_owned(), versions: versions.collect(), preferred_version: None }),
        }
    }
    for group in &mut groups {
        group.preferred_version = group.versions.first().cloned();
    }
    WithKind { kind: "APIGroupList", api_version: "v1", document: Groups { groups } }
}

/// `/apis/GROUP`.
pub(super) fn group(profile: &Profile, name: &str, custom: &[Arc<Definition>]) -> Option<WithKind<Group>> {
    let group = groups(profile, custom).document.groups.into_iter().find(|group| group.name == name)?;
    Some(WithKind { kind: "APIGroup", api_version: "v1", document: group })
}

/// `/api/v1` or `/apis/GROUP/VERSION`. A built-in group hides the custom resources that claim it too.
pub(super) fn resources(profile: &Profile, path: &str, custom: &[Arc<Definition>]) -> Option<Resources> {
    profile.discovery.parse(path).or_else(|| {
        let resources = served(custom).map(|(_, resource)| resource);
        let mut resources: Vec<_> = resources.filter(|resource| resource.root_path() == path).collect();
        resources.retain(|resource| profile.resources().iter().all(|built_in| built_in.group != resource.group));
        resources.sort_by_key(|resource| &resource.plural);
        Some(Resources {
            kind: "APIResourceList".to_owned(),
            api_version: Some("v1".to_owned()),
            group_version: resources.first()?.api_version(),
            resources: resources.into_iter().flat_map(entries).collect(),
        })
    })
}

fn entries(resource: &Resource) -> impl Iterator<Item = Entry> {
    let (group, version) = &resource.storage;
    let storage_hash = digest(&SHA256, format!("{group}/{version}/{}", resource.kind).as_bytes());
    let own = Entry {
        name: resource.plural.clone(),
        singular_name: resource.singular.clone(),
        namespaced: resource.namespaced,
        kind: resource.kind.clone(),
        verbs: resource.verbs.clone(),
        short_names: resource.short_names.clone(),
        categories: resource.categories.clone(),
        storage_version_hash: STANDARD.encode(&storage_hash.as_ref()[..8]),
        ..Entry::default()
    };
    let subresources = resource.subresources.iter().map(|subresource| {
        let foreign = subresource.api_version != resource.api_version();
        let (group, version) = if foreign { group_version(&subresource.api_version) } else { ("", "") };
        Entry {
            name: format!("{}/{}", resource.plural, subresource.name),
            namespaced: resource.namespaced,
            group: group.to_owned(),
            version: version.to_owned(),
            kind: subresource.kind.clone(),
            verbs: subresource.verbs.clone(),
            ..Entry::default()
        }
    });
    std::iter::once(own).chain(subresources)
}
