//! Ownership of the replica count, between an object and its `Scale`.
//!
//! In both directions, `replicas` gives the dotted path of the count in a version of the object: `None` for an unknown
//! version, and an empty path for one that has no count.

use crate::merge::{Entry, FieldSet, Managers};

const SCALE_VERSION: &str = "autoscaling/v1";

fn count_at(path: &str) -> FieldSet {
    FieldSet::of_fields(path.split('.').filter(|name| !name.is_empty())).with_member(false)
}

fn owns(entry: &Entry, count: &FieldSet) -> bool {
    !entry.fields.intersection(count).is_empty()
}

/// The managers of the `Scale`: those of the object that own its count.
pub fn to_scale<'p>(parent: &Managers, replicas: impl Fn(&str) -> Option<&'p str>) -> Managers {
    let mut entries = parent.distinct();
    entries.retain(|entry| replicas(&entry.api_version).is_some_and(|path| owns(entry, &count_at(path))));
    let moved = |entry| Entry { api_version: SCALE_VERSION.into(), fields: count_at("spec.replicas"), ..entry };
    Managers::new(entries.into_iter().map(moved).collect())
}

/// The managers of the object, served in `api_version`, after a write left its `Scale` with the managers `scale`.
///
/// As on the real server, an updater is not recognised, since its version is part of its identity: one that keeps the
/// count ends with two entries, and the entry for the count has no time.
pub fn to_parent<'p>(
    parent: &Managers,
    scale: &Managers,
    api_version: &str,
    replicas: impl Fn(&str) -> Option<&'p str>,
) -> Managers {
    let mut owners = scale.distinct();
    owners.retain(|entry| owns(entry, &count_at("spec.replicas")));
    let parent = parent.distinct();
    for owner in &mut owners {
        let before = parent.iter().find(|entry| entry.identity() == owner.identity());
        owner.time = before.map(|entry| entry.time.clone()).unwrap_or_default();
    }
    let mut entries = Vec::new();
    for mut entry in parent {
        let Some(count) = replicas(&entry.api_version).map(count_at) else { continue };
        match owners.iter().position(|owner| owner.identity() == entry.identity()) {
            Some(position) if owns(&entry, &count) => drop(owners.remove(position)),
            // A manager that gains the count this way keeps nothing else.
            Some(_) => continue,
            None => entry.fields = entry.fields.difference(&count),
        }
        entries.extend(Some(entry).filter(|entry| !entry.fields.is_empty()));
    }
    let count = count_at(replicas(api_version).unwrap_or_default());
    let moved = |owner| Entry { api_version: api_version.into(), fields: count.clone(), ..owner };
    entries.extend(owners.into_iter().map(moved));
    Managers::new(entries)
}
