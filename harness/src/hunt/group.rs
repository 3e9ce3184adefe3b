//! Sorting findings by their cause, and choosing the example of each.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use itertools::Itertools;
use reapply_model::facts::STRING_DATA;
use regex::Regex;

use super::story::Story;
use crate::assert::Segment;
use crate::judge::{Cause, Finding, FindingKind, Observed};

/// The parts of an error that tell one object from another: quoted text, values, paths and numbers.
static PARTICULARS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?s)^.*? is invalid: \[?[\w.]+[^:]*|"(?:[^"\\]|\\.)*"|\{.*\}|\S*[.\[/]\S+|\d+"#).ok()
});

/// One finding of one case.
#[derive(Debug, Clone)]
pub(super) struct Sighting {
    pub case: usize,
    kind: FindingKind,
    cause: &'static Cause,
    symptom: String,
    field: String,
    size: usize,
}

/// The findings of one cause.
#[derive(Debug, Clone)]
pub(crate) struct Group {
    /// How many cases have one.
    pub cases: usize,
    /// What they show as, the worst first.
    pub kinds: BTreeSet<FindingKind>,
    /// The fields that they concern, the most frequent first.
    pub fields: Vec<String>,
    /// The smallest case of the worst kind, at the field where that is most frequent.
    pub(super) example: Sighting,
}

impl Sighting {
    pub fn new(case: usize, story: &Story, finding: &Finding) -> Self {
        let size = story.documents().map(|document| document.to_string().len()).sum();
        Self { case, kind: finding.kind, cause: finding.cause, symptom: symptom(finding), field: field(finding), size }
    }

    pub fn is_like(&self, finding: &Finding) -> bool {
        (self.kind, self.cause) == (finding.kind, finding.cause) && self.symptom == symptom(finding)
    }
}

pub(super) fn by_cause(sightings: Vec<Sighting>) -> Vec<Group> {
    let mut causes = BTreeMap::<_, Vec<Sighting>>::new();
    for sighting in sightings {
        causes.entry((sighting.cause.name, sighting.symptom.clone())).or_default().push(sighting);
    }
    let mut groups: Vec<_> = causes.values().filter_map(|sightings| group(sightings)).collect();
    groups.sort_by_key(|group| group.example.kind);
    groups
}

fn group(sightings: &[Sighting]) -> Option<Group> {
    let kinds: BTreeSet<_> = sightings.iter().map(|it| it.kind).collect();
    let worst = || sightings.iter().filter(|it| Some(&it.kind) == kinds.first());
    let usual = by_frequency(worst());
    let example = worst().min_by_key(|it| (Some(&it.field) != usual.first(), it.size))?.clone();
    let cases = sightings.iter().map(|it| it.case).collect::<BTreeSet<_>>().len();
    Some(Group { cases, kinds, fields: by_frequency(sightings.iter()), example })
}

fn by_frequency<'a>(sightings: impl Iterator<Item = &'a Sighting>) -> Vec<String> {
    let counts = sightings.map(|it| &it.field).filter(|field| !field.is_empty()).counts();
    counts
        .into_iter()
        .sorted_by_key(|(field, count)| (Reverse(*count), *field))
        .map(|(field, _)| field.clone())
        .collect()
}

/// The list or the field that a finding concerns. A label's key is data, so its map stands for it.
fn field(finding: &Finding) -> String {
    let keys = finding
        .path
        .0
        .iter()
        .filter_map(|segment| if let Segment::Key(key) = segment { Some(key.as_str()) } else { None });
    let is_map = |key: &&str| ["labels", "annotations", "data", STRING_DATA].contains(key);
    keys.clone().find(is_map).or(keys.clone().next_back()).unwrap_or_default().to_owned()
}

/// What tells apart the findings whose cause the judge does not know. It leaves out the field, so that a tool which
/// never removes anything has one cause for all fields.
fn symptom(finding: &Finding) -> String {
    let what = match (&finding.observed, finding.path.0.last()) {
        _ if finding.is_explained() => return String::new(),
        (Observed::SecondApply(what), _) => what.in_words().to_owned(),
        (Observed::Refusal(refusal), _) => {
            let message = refusal.to_string();
            let words = PARTICULARS.as_ref().map(|pattern| pattern.replace_all(&message, ""));
            // Of several errors, the first counts.
            words.unwrap_or_default().split([',', '\n']).next().unwrap_or_default().trim_end_matches(']').to_owned()
        }
        (_, None) => "an object".to_owned(),
        (_, Some(Segment::Key(_))) => "a field".to_owned(),
        (_, Some(_)) => "an item".to_owned(),
    };
    format!("{}: {what}", finding.kind)
}
