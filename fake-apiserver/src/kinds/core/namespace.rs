//! Namespace.

use crate::kinds::fields::include;
use crate::kinds::prelude::*;
use crate::kinds::validators::label_metadata;

pub(in crate::kinds) const NAMESPACE: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    default,
    prepare,
    create: &[label_metadata, finalizers],
    update: &[label_metadata, finalizers, metadata_update],
    subresource: &[metadata_update, subresource],
    selectable: &["status.phase"],
    columns: &[NAME, column("Status", Cell::Text("status.phase")), AGE],
    ..Kind::PLAIN
};

fn default(namespace: &mut Value, api: Api) {
    namespace.fill_zero("status.phase", "Active");
    let name = namespace.text("metadata.name").to_owned();
    if api.release.has(Feature::NamespaceDefaultLabelName) && !name.is_empty() {
        namespace.place("metadata.labels")["kubernetes.io/metadata.name"] = name.into();
    }
}

/// Only `finalize` changes the finalizers of `spec`.
fn prepare(namespace: &mut Value, write: &Write) -> Result<(), Status> {
    match (write.old, write.subresource) {
        (None, _) => include(namespace.set("status.phase", "Active"), "spec.finalizers", "kubernetes"),
        (_, Some(Subresource::Finalize)) => _ = namespace.copy_from(old(write), "status"),
        _ => _ = namespace.copy_from(old(write), "spec.finalizers"),
    }
    Ok(())
}

fn finalizers(namespace: &Check, _: &Write) {
    let all = namespace.at("spec.finalizers");
    all.list("").iter().for_each(|name| finalizer(&all.holding(name)));
}

fn finalizer(name: &Check) {
    name.conforms(names::qualified_name);
    metadata::standard_finalizer(name);
}

fn subresource(namespace: &Check, write: &Write) {
    let phase = namespace.at_as("status.phase", "status.Phase");
    match (write.subresource, namespace.has("metadata.deletionTimestamp"), phase.str()) {
        (Some(Subresource::Finalize), ..) => namespace.at("spec.finalizers").items().for_each(|name| finalizer(&name)),
        (_, false, "Active") | (_, true, "Terminating") => {}
        (_, false, _) => phase.invalid("may only be 'Active' if `deletionTimestamp` is empty"),
        (_, true, _) => phase.invalid("may only be 'Terminating' if `deletionTimestamp` is not empty"),
    }
}
