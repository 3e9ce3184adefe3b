//! Hunting: generated upgrades before the judge, and one small example of each cause that it finds.

mod definition;
mod group;
mod place;
mod shrink;
mod story;
mod subject;
pub(crate) mod text;

use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;

pub(crate) use self::group::Group;
use self::group::Sighting;
pub(crate) use self::story::{Story, WriteMode};
use self::subject::Subject;
pub(crate) use self::subject::Subjects;
use crate::Error;
use crate::judge::{Excuse, Finding, NoVerdict, Tally, excuse};
use crate::report::transcript::excerpt;
use crate::stage::side_by_side;
use crate::tool::Tool;

pub(crate) struct Hunt<'a> {
    pub tool: &'a dyn Tool,
    pub subjects: &'a Subjects,
    pub seed: u64,
    pub cases: usize,
    pub jobs: usize,
}

type Verdict = Result<(Vec<Sighting>, Tally), NoVerdict>;

const INVALID: Excuse = excuse("invalid", "The server refuses the generated manifest, whatever sends it.");
const NOT_INSTALLED: Excuse = excuse("not-installed", "A step before the upgrade failed.");

/// What a hunt found. It depends on the seed, and not on the number of jobs.
pub(crate) struct Bag {
    pub catches: Vec<Catch>,
    /// The cases that got a verdict.
    pub judged: usize,
    /// Why the others got none.
    pub skipped: Tally,
    pub excused: Tally,
}

impl Bag {
    /// Whether too little was judged for no findings to mean anything.
    pub fn is_mostly_skipped(&self) -> bool {
        self.skipped.total() > self.judged
    }
}

/// One cause, with its smallest example.
pub(crate) struct Catch {
    pub group: Group,
    pub story: Story,
    pub finding: Finding,
    /// A scenario that the tool fails.
    pub scenario: String,
}

impl Hunt<'_> {
    pub fn run(&self, progress: &ProgressBar) -> Result<Bag, Error> {
        let (mut sightings, mut judged, mut skipped, mut excused) = (Vec::new(), 0, Tally::default(), Tally::default());
        for (case, verdict) in self.search(progress)?.into_iter().enumerate() {
            match verdict {
                Some(Ok((seen, tally))) => {
                    excused.merge(tally);
                    judged += 1;
                    sightings.extend(seen);
                }
                Some(Err(stopped @ NoVerdict::Stopped(_))) => {
                    return Err(Error::Usage(format!("case {}: {}: {stopped}", case + 1, self.tool.name())));
                }
                Some(Err(NoVerdict::Invalid(why))) => skipped.add(INVALID, excerpt(&why.message)),
                Some(Err(NoVerdict::NotInstalled(why))) => skipped.add(NOT_INSTALLED, excerpt(&why.message)),
                None => {}
            }
        }
        let groups = group::by_cause(sightings);
        progress.set_message("shrinking");
        progress.set_length(groups.len() as u64);
        progress.set_position(0);
        let catches = side_by_side(groups.len(), self.jobs, |index| {
            let catch = self.catch(&groups[index]);
            progress.inc(1);
            catch
        })?;
        Ok(Bag { catches: catches.into_iter().collect::<Result<_, _>>()?, judged, skipped, excused })
    }

    /// A verdict for each case, up to the first at which the tool hangs, crashes or is missing.
    fn search(&self, progress: &ProgressBar) -> Result<Vec<Option<Verdict>>, Error> {
        let (end, hits) = (AtomicUsize::new(self.cases), AtomicUsize::new(0));
        side_by_side(self.cases, self.jobs, |case| {
            if case > end.load(Ordering::Relaxed) {
                return None;
            }
            let (subject, story) = self.case(case);
            let verdict = subject.verdict(&story, self.tool);
            match &verdict {
                Err(NoVerdict::Stopped(_)) => drop(end.fetch_min(case, Ordering::Relaxed)),
                Ok(verdict) if !verdict.findings.is_empty() => {
                    progress.set_message(format!("{} with findings", hits.fetch_add(1, Ordering::Relaxed) + 1));
                }
                _ => {}
            }
            progress.inc(1);
            let seen = |findings: &[Finding]| findings.iter().map(|it| Sighting::new(case, &story, it)).collect();
            Some(verdict.map(|verdict| (seen(&verdict.findings), verdict.excused)))
        })
    }

    /// A case depends on the seed and its number alone, so it need not be kept.
    fn case(&self, number: usize) -> (&Subject, Story) {
        let start = fastrand::Rng::with_seed(self.seed).u64(..);
        let mut rng = fastrand::Rng::with_seed(start ^ fastrand::Rng::with_seed(number as u64).u64(..));
        let subject = self.subjects.pick(&mut rng);
        (subject, Story::invent(subject, &mut rng))
    }

    fn catch(&self, group: &Group) -> Result<Catch, Error> {
        let (subject, story) = self.case(group.example.case);
        let shows_in = |subject: &Subject, story: &Story| {
            let findings = subject.verdict(story, self.tool).ok()?.findings;
            findings.into_iter().find(|finding| group.example.is_like(finding))
        };
        let shows = |story: &Story| shows_in(subject, story);
        let Some(finding) = shows(&story) else {
            let (case, tool) = (group.example.case + 1, self.tool.name());
            return Err(Error::Usage(format!("case {case}: {tool} does not do the same on a second try")));
        };
        let (story, finding) = shrink::shrink(subject, story, finding, shows);
        let leaner = shrink::definition(subject, &story, |subject| shows_in(subject, &story));
        let (subject, finding) = leaner.as_ref().map_or((subject, finding), |(it, found)| (it, found.clone()));
        let scenario = subject.judge.scenario(&story.upgrade()?, self.tool, &finding);
        Ok(Catch { group: group.clone(), story, finding, scenario })
    }
}
