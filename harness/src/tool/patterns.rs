//! A tool file's `outcomes`: reading what a program claims from what it prints.

use std::ops::Range;

use regex::Regex;

use super::{Claim, Outcome};
use crate::input::{Fields, InputError, Manifest, Node};

pub(super) struct Patterns {
    /// For lines that name their object.
    by_object: Vec<(Claim, Regex)>,
    /// For lines that speak of the whole step.
    summary: Vec<(Claim, Regex)>,
}

impl Patterns {
    /// `None` if there is no pattern.
    pub fn parse(node: &Node) -> Result<Option<Self>, InputError> {
        let fields = Fields::of(node, "`outcomes`", &["created", "changed", "unchanged", "summary"])?;
        let summary = |node: &Node| by_claim(&Fields::of(node, "`summary`", &["created", "changed", "unchanged"])?);
        let (by_object, summary) = (by_claim(&fields)?, fields.read("summary", summary)?.unwrap_or_default());
        Ok((!by_object.is_empty() || !summary.is_empty()).then_some(Self { by_object, summary }))
    }

    /// Gives `outcome` the claims that `lines` make about `objects`.
    pub fn read<'a>(&self, lines: impl Iterator<Item = &'a str>, objects: &[Manifest], outcome: &mut Outcome) {
        let (claims, mut summaries) = (outcome.claims.insert(Vec::new()), Vec::new());
        for line in lines {
            claims.extend(claim_in(line, &self.by_object).map(|claim| (line.to_owned(), claim)));
            summaries.extend(claim_in(line, &self.summary).map(|claim| (line, claim)));
        }
        let strongest = [Claim::Changed, Claim::Created, Claim::Unchanged]
            .into_iter()
            .find_map(|claim| summaries.iter().find(|(_, said)| *said == claim));
        let Some(&(line, claim)) = strongest else { return };
        // "Nothing changed" is said of each object. "Something changed" does not tell which.
        if objects.len() == 1 || claim == Claim::Unchanged && !objects.is_empty() {
            claims.extend(objects.iter().map(|object| (format!("{}: {line}", object.id), claim)));
        } else {
            claims.push((line.to_owned(), claim));
            outcome.is_vague = true;
        }
    }
}

fn by_claim(fields: &Fields) -> Result<Vec<(Claim, Regex)>, InputError> {
    let pattern = |claim: Claim| Ok(fields.read(&claim.to_string(), Node::regex)?.map(|pattern| (claim, pattern)));
    Claim::ALL.into_iter().map(pattern).filter_map(Result::transpose).collect()
}

/// A match that lies inside another does not count: the pattern `changed$` also matches "unchanged".
fn claim_in(line: &str, patterns: &[(Claim, Regex)]) -> Option<Claim> {
    let matches = patterns.iter().filter_map(|(claim, pattern)| Some((*claim, pattern.find(line)?.range())));
    let matches: Vec<_> = matches.collect();
    let lies_in_another = |range: &Range<usize>| {
        matches.iter().any(|(_, other)| other != range && other.start <= range.start && range.end <= other.end)
    };
    matches.iter().find(|(_, range)| !lies_in_another(range)).map(|(claim, _)| *claim)
}
