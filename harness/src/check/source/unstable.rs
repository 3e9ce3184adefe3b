//! A chart that renders differently each time, under a tool that renders it at each sync.

use std::collections::BTreeMap;

use reapply_model::value::Value;

use crate::assert::{Path, Segment, parts};
use crate::input::{InputError, Manifest, ObjectId};
use crate::judge::{Cause, Finding, FindingKind};
use crate::tool::helm::{self, Capabilities, Chart, Hook, Rendered};

/// An object, and the first field in which two renders of it differ.
#[derive(Debug, Clone)]
pub(crate) struct Unstable {
    manifest: Manifest,
    path: Path,
}

const CAUSE: Cause = Cause::stated(
    "rendered-anew",
    "The template gives another value each time, as randAlphaNum, genCA and now do. This tool renders the chart at each \
     sync, and `lookup` then finds nothing.",
    "Set the value in the chart's values, or have the chart use an object that is made elsewhere.",
);

impl Unstable {
    /// `objects` are NEW's, which have been given their namespaces.
    pub fn finding<'a>(&self, mut objects: impl Iterator<Item = &'a ObjectId>) -> Finding {
        let own = &self.manifest.id;
        let is_it = |id: &&ObjectId| {
            let in_its_namespace = ObjectId { namespace: id.namespace.clone(), ..own.clone() };
            in_its_namespace == **id
                && (own.namespace.is_none() || id.namespace.is_none() || own.namespace == id.namespace)
        };
        let words = ["the same from each render", "two renders of the same input differ"];
        let mut finding =
            Finding::stated(FindingKind::UnstableRender, &CAUSE, (&self.manifest, self.path.clone()), words);
        finding.object = objects.find(is_it).unwrap_or(own).clone();
        finding
    }
}

/// Renders `chart` once more, and holds that against `first`. Hooks are made anew anyway, and no tool compares them.
pub(crate) fn unstable(
    chart: &Chart,
    capabilities: Capabilities,
    first: &Rendered,
) -> Result<Vec<Unstable>, InputError> {
    helm::await_new_second();
    let second = chart.template(capabilities)?;
    let second: BTreeMap<&ObjectId, &Value> = second.objects.iter().map(|it| (&it.id, &it.value)).collect();
    let differs = |manifest: &Manifest| {
        let path = match second.get(&manifest.id) {
            Some(other) => first_difference(&manifest.value, other)?,
            None => Path::of(["metadata", "name"]).0,
        };
        Some(Unstable { manifest: manifest.clone(), path: Path(path) })
    };
    Ok(first.objects.iter().filter(|it| Hook::of(&it.value).is_none()).filter_map(differs).collect())
}

fn first_difference(one: &Value, other: &Value) -> Option<Vec<Segment>> {
    if one == other {
        return None;
    }
    let is_aligned = parts(one).map(|(step, _)| step).eq(parts(other).map(|(step, _)| step));
    let within = |((step, one), other)| Some([vec![step], first_difference(one, other)?].concat());
    let inner = if is_aligned { parts(one).zip(other.children()).find_map(within) } else { None };
    Some(inner.unwrap_or_default())
}
