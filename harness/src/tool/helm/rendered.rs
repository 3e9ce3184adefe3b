//! The objects in what Helm rendered.

use std::collections::{BTreeMap, BTreeSet};

use super::templates::Templates;
use super::{Chart, Hook, Record};
use crate::input::{InputError, Location, Manifest, Manifests, ObjectId};

/// A chart's objects, each at the lines that the user edits.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rendered {
    /// With the hooks, but for tests and those that have no name.
    pub objects: Vec<Manifest>,
    /// Those of them that lie in a `crds/` folder.
    pub crds_folder: BTreeSet<ObjectId>,
    /// The objects that are in the release, and are made as a hook too.
    pub(super) also_hooks: BTreeSet<ObjectId>,
}

impl Rendered {
    pub(super) fn read(chart: &Chart, text: &str) -> Result<Self, InputError> {
        let (mut rendered, mut templates) = (Self::default(), Templates::of(chart));
        let (sources, mut places) = (Sources::of(text), BTreeMap::new());
        let read =
            Manifests::parse("manifests.yaml", text.as_bytes(), &Location::file("rendered")).map_err(|error| {
                let at = chart.named_in(sources.at(&error.at));
                at.error(format_args!("in what {} renders: {}", sources.at(&error.at), error.cause))
            })?;
        let is_passing =
            |it: &Manifest| Hook::of(&it.value).is_some_and(|hook| hook.is_test() || it.id.name.is_empty());
        for mut object in read.objects.into_iter().filter(|object| !is_passing(object)) {
            let source = sources.at(&object.node.at);
            object.node = templates.trace(&object, source);
            if is_in_crds_folder(source) {
                rendered.crds_folder.insert(object.id.clone());
            }
            // A hook may share its name with another, or with an object of the release. One of them is what lasts.
            let place = *places.entry(chart.release.key(&object.id)).or_insert(rendered.objects.len());
            let rank = |it: &Manifest| Hook::of(&it.value).map_or(2, |hook| u8::from(hook.runs_on_upgrade()));
            match rendered.objects.get_mut(place) {
                Some(other) if rank(other).min(rank(&object)) < 2 => {
                    if rank(&object) > rank(other) {
                        *other = object;
                    }
                    rendered.also_hooks.extend((rank(other) == 2).then(|| other.id.clone()));
                }
                _ => rendered.objects.push(object),
            }
        }
        Ok(rendered)
    }

    /// What a revision holds. Its record lacks the `crds/` of subcharts, but those are no templates, and never vary.
    pub(super) fn as_recorded(&self, chart: &Chart, record: &Record) -> Result<Self, InputError> {
        let mut recorded = Self::read(chart, &record.rendered())?;
        let is_template = |crd: &Manifest| recorded.objects.iter().any(|it| it.id == crd.id);
        let crds: Vec<_> =
            self.objects.iter().filter(|it| self.crds_folder.contains(&it.id) && !is_template(it)).cloned().collect();
        recorded.crds_folder = crds.iter().map(|crd| crd.id.clone()).collect();
        recorded.objects.splice(..0, crds);
        Ok(recorded)
    }

    /// The objects that Helm patches and prunes.
    pub(super) fn in_release(&self) -> impl Iterator<Item = &Manifest> {
        self.objects.iter().filter(|it| Hook::of(&it.value).is_none() && !self.crds_folder.contains(&it.id))
    }

    pub fn manifests(&self) -> Manifests {
        Manifests::of(self.objects.clone())
    }
}

/// Helm's `# Source:` comments, by their line. Each holds until the next.
struct Sources<'a>(Vec<(usize, &'a str)>);

impl<'a> Sources<'a> {
    fn of(text: &'a str) -> Self {
        Self(
            (1..)
                .zip(text.lines())
                .filter_map(|(number, line)| Some((number, line.strip_prefix("# Source: ")?)))
                .collect(),
        )
    }

    fn at(&self, place: &Location) -> &'a str {
        let after = self.0.partition_point(|(line, _)| Some(*line) <= place.line);
        self.0[..after].last().map_or("the chart", |(_, source)| source)
    }
}

/// `templates/crds/` is a folder of templates like any other.
fn is_in_crds_folder(source: &str) -> bool {
    let parts: Vec<_> = source.split('/').collect();
    let mut rest = parts.get(1..).unwrap_or_default();
    while let ["charts", _, inner @ ..] = rest {
        rest = inner;
    }
    matches!(rest, ["crds", _, ..]) || matches!(parts[..], ["crds", _])
}

#[test]
fn only_the_crds_folder_of_a_chart_or_a_subchart_is_one() {
    for source in ["app/crds/a.yaml", "app/charts/db/crds/more/a.yaml", "crds/a.yaml", "app/charts/crds/crds/a.yaml"] {
        assert!(is_in_crds_folder(source), "{source}");
    }
    for source in ["app/templates/crds/a.yaml", "crds/templates/a.yaml", "app/charts/crds/templates/a.yaml"] {
        assert!(!is_in_crds_folder(source), "{source}");
    }
}
