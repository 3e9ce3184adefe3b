//! A namespace's default ServiceAccount, and emptying one that is deleted.

use itertools::Itertools;

use crate::controllers::prelude::*;
use crate::kinds::Subresource;

const FINALIZER: &str = "kubernetes";

/// The conditions of a terminating namespace when all is well.
const UNTROUBLED: [[&str; 4]; 5] = [
    ["NamespaceDeletionDiscoveryFailure", "False", "ResourcesDiscovered", "All resources successfully discovered"],
    [
        "NamespaceDeletionGroupVersionParsingFailure",
        "False",
        "ParsedGroupVersions",
        "All legacy kube types successfully parsed",
    ],
    [
        "NamespaceDeletionContentFailure",
        "False",
        "ContentDeleted",
        "All content successfully deleted, may be waiting on finalization",
    ],
    ["NamespaceContentRemaining", "False", "ContentRemoved", "All content successfully removed"],
    ["NamespaceFinalizersRemaining", "False", "ContentHasNoFinalizers", "All content-preserving finalizers finished"],
];

pub(super) fn sync(api: &mut Api, namespace: &Object) -> Result<(), Status> {
    if namespace.is_deleting() {
        return empty(api, namespace);
    }
    if api.get(api::SERVICE_ACCOUNTS, namespace.name(), "default").is_none() {
        api.create(api::SERVICE_ACCOUNTS, json!({"metadata": {"namespace": namespace.name(), "name": "default"}}))?;
    }
    Ok(())
}

fn empty(api: &mut Api, namespace: &Object) -> Result<(), Status> {
    if !namespace.body.list("spec.finalizers").contains(&FINALIZER.into()) {
        return Ok(());
    }
    let (content, revision) = (content(api, namespace.name()), api.registry.revision());
    for (_, object) in content.iter().filter(|(_, object)| !object.is_deleting()) {
        // One that cannot be deleted is reported as remaining.
        _ = api.delete(object);
    }
    if api.registry.revision() != revision {
        // Those deletions bring the namespace back for another turn.
        return Ok(());
    }

    let resources = tally(content.iter().map(|(resource, _)| resource.as_str()), "has");
    let finalizers = content.iter().flat_map(|(_, object)| object.body.list("metadata.finalizers"));
    let finalizers = tally(finalizers.map(|name| name.text("")), "in");
    let troubles = [
        ("NamespaceContentRemaining", "SomeResourcesRemain", "Some resources are remaining", resources),
        (
            "NamespaceFinalizersRemaining",
            "SomeFinalizersRemain",
            "Some content in the namespace has finalizers remaining",
            finalizers,
        ),
    ];
    let (mut status, now) = (namespace.body["status"].clone(), api.now());
    for condition in UNTROUBLED {
        match troubles.iter().find(|(kind, .., what)| *kind == condition[0] && !what.is_empty()) {
            Some((kind, reason, lead, what)) => {
                conditions::set(&mut status, [kind, "True", reason, &format!("{lead}: {what}")], &now)
            }
            None => conditions::set(&mut status, condition, &now),
        }
    }
    api.set(namespace, "status", status)?;
    if content.is_empty() {
        let others: Vec<_> =
            namespace.body.list("spec.finalizers").iter().filter(|name| *name != FINALIZER).cloned().collect();
        api.edit(namespace, Some(Subresource::Finalize), |body| _ = body.set("spec.finalizers", others))?;
    }
    Ok(())
}

/// Each object in the namespace, with its `PLURAL.GROUP`.
fn content(api: &Api, namespace: &str) -> Vec<(String, Arc<Object>)> {
    let families = api.registry.catalog.families().filter(|family| family.storage().resource.namespaced);
    let objects = families.flat_map(|family| {
        let resource = &family.storage().resource;
        let objects = api.registry.collection(family).within(namespace);
        objects.map(|object| (format!("{}.{}", resource.plural, resource.group), object.clone()))
    });
    objects.collect()
}

fn tally<'a>(names: impl Iterator<Item = &'a str>, word: &str) -> String {
    names
        .sorted()
        .dedup_with_count()
        .map(|(count, name)| format!("{name} {word} {count} resource instances"))
        .join(", ")
}
