//! What OLD and `--live` say of the Helm release that is upgraded.

use std::collections::BTreeSet;

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::schema::Profile;

use super::Request;
use crate::Error;
use crate::input::{Manifest, as_manifest};
use crate::judge::dump;
use crate::stage::Cluster;
use crate::tool::helm::{Record, Release, Values};

/// The release that the objects belong to, among those that the command line leaves open.
pub(super) fn release<'a>(
    objects: impl Iterator<Item = &'a Manifest>,
    request: &Request,
) -> Result<Option<Release>, Error> {
    let is_meant = |it: &Release| {
        request.charts.release.as_ref().is_none_or(|name| *name == it.name)
            && request.namespace.is_none_or(|name| name == it.namespace)
    };
    let mut all: BTreeSet<_> = objects
        .filter_map(|it| Record::release_of(&it.value).or_else(|| Release::of(&it.value)))
        .filter(is_meant)
        .collect();
    if all.len() > 1 {
        let all = all.iter().map(|it| format!("{} in {}", it.name, it.namespace)).join(", ");
        let cause = format!("the dump has several Helm releases ({all}); name one with --release and --namespace");
        return Err(Error::Usage(cause));
    }
    Ok(all.pop_first())
}

/// The one release name that the labels of rendered manifests give.
pub(super) fn rendered_as(objects: &[Manifest]) -> Option<String> {
    let labels = objects.iter().map(|object| object.value.at("metadata.labels"));
    let labels = labels.filter(|labels| labels["app.kubernetes.io/managed-by"] == "Helm");
    let mut names = labels.filter_map(|labels| labels["app.kubernetes.io/instance"].as_str());
    names.all_equal_value().ok().filter(|name| Release::is_name(name)).map(str::to_owned)
}

/// The values of the release's last revision, if its Secret is among the objects.
pub(super) fn values<'a>(objects: impl Iterator<Item = &'a Manifest>, release: &Release) -> Option<Values> {
    let own = objects.filter(|it| Record::release_of(&it.value).as_ref() == Some(release));
    let last =
        own.max_by_key(|it| (it.value.text("metadata.labels.status") == "deployed", Record::revision_of(&it.value)))?;
    Record::read(&last.value)?.values()
}

/// The Secret that a dump lacks, of a release whose objects it has. Without it Helm would remove and prune nothing.
pub(super) fn inferred_record<'a>(
    objects: impl Iterator<Item = &'a Manifest> + Clone,
    release: &Release,
    profile: &'static Profile,
) -> Result<Option<Manifest>, Error> {
    // A controller copies the marks to what it makes.
    let is_own = |it: &&Manifest| release.owns(&it.value) && !dump::has_controller(&it.value);
    let own: Vec<_> = objects.clone().filter(|it| dump::is_live(&it.value)).filter(is_own).collect();
    let has_record = objects.into_iter().any(|it| Record::release_of(&it.value).as_ref() == Some(release));
    let Some(first) = own.first().filter(|_| !has_record) else { return Ok(None) };
    let client = Cluster::plain(profile)?.client;
    let as_installed = |dumped: &&Manifest| {
        let mut object = dump::as_installed(dumped, &client);
        dumped.id.write_into(&mut object);
        as_manifest(&mut object);
        object
    };
    let mut entries = own.iter().flat_map(|it| it.value.list("metadata.managedFields"));
    let is_server_side = entries.any(|entry| entry["manager"] == "helm" && entry["operation"] == "Apply");
    let mut secret = Record::deployed(release, &own.iter().map(as_installed).collect::<Vec<_>>(), is_server_side);
    // So that it is taken for a part of the dump.
    secret.set("metadata.uid", "inferred").set("metadata.creationTimestamp", "2000-01-01T00:00:00Z");
    Ok(Some(Manifest::new(secret, first.node.clone())))
}
