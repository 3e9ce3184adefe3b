//! What OLD and `--live` say of the Helm release that is upgraded.

use std::collections::BTreeSet;

use reapply_model::Edit;

use super::Request;
use crate::Error;
use crate::input::Manifest;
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
        let all: Vec<_> = all.iter().map(|it| format!("{} in {}", it.name, it.namespace)).collect();
        return Err(Error::Usage(format!(
            "the dump has several Helm releases ({}); name one with --release and --namespace",
            all.join(", ")
        )));
    }
    Ok(all.pop_first())
}

/// The one release name that the labels of rendered manifests give.
pub(super) fn rendered_as(objects: &[Manifest]) -> Option<String> {
    let labels = objects.iter().map(|object| object.value.at("metadata.labels"));
    let labels = labels.filter(|labels| labels["app.kubernetes.io/managed-by"] == "Helm");
    let mut names: BTreeSet<_> = labels.filter_map(|labels| labels["app.kubernetes.io/instance"].as_str()).collect();
    names.pop_first().filter(|name| names.is_empty() && Release::is_name(name)).map(str::to_owned)
}

/// The values of the release's last revision, if its Secret is among the objects.
pub(super) fn values<'a>(objects: impl Iterator<Item = &'a Manifest>, release: &Release) -> Option<Values> {
    let own = objects.filter(|it| Record::release_of(&it.value).as_ref() == Some(release));
    let last =
        own.max_by_key(|it| (it.value.text("metadata.labels.status") == "deployed", Record::revision_of(&it.value)))?;
    Record::read(&last.value)?.values()
}
