//! The second stage: named rules, each of which drops a difference that is nobody's fault, and says why.

mod harmless;
mod others;

use std::collections::BTreeMap;
use std::fmt::Display;

use super::FindingKind;
use super::differences::{self, Difference};
use super::evidence::Evidence;
use crate::output::page::{BOLD, DIM, PLAIN, Page};

/// How many of the places that one excuse covers are kept.
const EXAMPLES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Excuse {
    pub name: &'static str,
    pub reason: &'static str,
}

/// How often each excuse was used, and where first.
#[derive(Debug, Default)]
pub(crate) struct Tally(BTreeMap<Excuse, (usize, Vec<String>)>);

impl Tally {
    pub fn add(&mut self, excuse: Excuse, place: impl Display) {
        let (count, examples) = self.0.entry(excuse).or_default();
        *count += 1;
        examples.extend((examples.len() < EXAMPLES).then(|| place.to_string().trim_end().to_owned()));
    }

    pub fn merge(&mut self, other: Self) {
        for (excuse, (more, places)) in other.0 {
            let (count, examples) = self.0.entry(excuse).or_default();
            *count += more;
            examples.extend(places.into_iter().take(EXAMPLES - examples.len()));
        }
    }

    pub fn counts(&self) -> impl Iterator<Item = (Excuse, usize)> {
        self.0.iter().map(|(excuse, (count, _))| (*excuse, *count))
    }

    pub fn total(&self) -> usize {
        self.counts().map(|(_, count)| count).sum()
    }

    /// Each excuse after `verb`, with its reason and its first places.
    pub fn explain(&self, page: &mut Page, verb: &str) {
        for (Excuse { name, reason }, (count, examples)) in &self.0 {
            page.put(0, BOLD, &format!("{verb}  {name}  ({count})"));
            page.labelled(2, "reason   ", PLAIN, reason);
            page.labelled(2, "such as  ", DIM, &examples.join("\n"));
            page.gap();
        }
    }

    /// Whether there is no `excuse`. One that there is, is counted.
    fn stands(&mut self, excuse: Option<Excuse>, difference: &Difference, evidence: &Evidence) -> bool {
        excuse.inspect(|it| self.add(*it, format_args!("{}  {}", evidence.manifest.id, difference.path))).is_none()
    }
}

/// The differences that the rules which need no dry run leave standing.
pub(super) fn sift_offline<'a>(
    mut differences: Vec<Difference<'a>>,
    evidence: &Evidence,
    tally: &mut Tally,
) -> Vec<Difference<'a>> {
    differences.retain(|difference| {
        let rule = harmless::RULES.iter().chain(others::RULES).find(|(_, applies)| applies(difference, evidence));
        tally.stands(rule.map(|(excuse, _)| *excuse), difference, evidence)
    });
    differences::fold(&differences)
}

/// The differences that stand. A leftover that turns out to be a default stands as a note.
pub(super) fn sift<'a>(all: Vec<Difference<'a>>, evidence: &Evidence, tally: &mut Tally) -> Vec<Difference<'a>> {
    let all = sift_offline(all, evidence, tally);
    let mut standing = all.clone();
    standing.retain_mut(|difference| {
        let rule = others::DRY_RUN_RULES.iter().find(|(_, applies)| applies(difference, &all, evidence));
        let excuse = rule.map(|(excuse, _)| *excuse);
        let is_note = excuse == Some(others::DEFAULT_BY_NOW);
        if is_note {
            difference.kind = FindingKind::StaleDefault;
        }
        tally.stands(excuse, difference, evidence) || is_note
    });
    standing
}

/// An excuse, and whether it applies.
type Rule = (Excuse, fn(&Difference, &Evidence) -> bool);

pub(crate) const fn excuse(name: &'static str, reason: &'static str) -> Excuse {
    Excuse { name, reason }
}
