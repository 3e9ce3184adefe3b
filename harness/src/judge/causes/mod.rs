//! The third stage: the likeliest cause of a difference, which brings its remedy.
//!
//! A cause is one entry in one of the files here, with its words and its test. The first whose test holds counts.

mod lists;
mod ownership;
mod repeats;
mod server;
mod values;

use reapply_model::status::CauseType;

pub(super) use self::ownership::HAND_OVER;
pub(crate) use self::server::KEPT_BY_SERVER;
use super::Finding;
use super::differences::{Difference, Observed, SecondApply, Views};
use super::evidence::Evidence;

const ALL: [&[Cause]; 5] = [server::CAUSES, lists::CAUSES, ownership::CAUSES, values::CAUSES, repeats::CAUSES];

#[derive(Debug)]
pub(crate) struct Cause {
    pub name: &'static str,
    pub why: &'static str,
    pub remedy: &'static str,
    /// The scenario of the catalogue that shows it, or `""`.
    scenario: &'static str,
    explains: fn(&Difference, &Evidence) -> bool,
}

pub(super) const UNKNOWN: Cause = Cause {
    name: "unexplained",
    why: "None of the known causes fits.",
    remedy: "",
    scenario: "",
    explains: |_, _| true,
};

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Cause {
    /// For a finding that is stated outside the judge, which therefore needs no test.
    pub const fn stated(name: &'static str, why: &'static str, remedy: &'static str) -> Self {
        Self { name, why, remedy, ..UNKNOWN }
    }

    pub fn scenario(&self) -> Option<&'static str> {
        Some(self.scenario).filter(|name| !name.is_empty())
    }

    /// Whether no tool could have done better, short of deleting the object.
    pub fn is_unavoidable(&self) -> bool {
        server::UNAVOIDABLE.contains(self)
    }
}

/// `earlier` are the object's findings so far.
pub(super) fn of(difference: &Difference, evidence: &Evidence, earlier: &[Finding]) -> &'static Cause {
    let own = ALL.into_iter().flatten().find(|cause| (cause.explains)(difference, evidence));
    let Observed::SecondApply(what) = difference.observed else { return own.unwrap_or(&UNKNOWN) };
    // A second apply often tries to mend what the first got wrong, and then has that fault's cause.
    let behind = earlier.iter().find(|other| !other.kind.is_note() && other.overlaps(&difference.path));
    let is_dropped = what == SecondApply::Claims && difference.wanted.is_some() && difference.found.is_none();
    own.or(behind.map(|other| other.cause)).unwrap_or(if is_dropped { &server::NOT_STORED } else { &UNKNOWN })
}

/// One of a refusal's `details.causes`, with the places of the object that it may mean.
struct Complaint<'a> {
    reason: CauseType,
    /// The last name in the path of its field.
    key: String,
    /// The field, in every item of the lists on the way: its indexes count the items of a merge that nobody stored.
    fields: Vec<Views<'a>>,
    /// The struct around it, and the list that holds that.
    parents: Vec<Views<'a>>,
}

/// Whether the difference is a refusal, and `test` holds of one of its causes.
fn complains(difference: &Difference, evidence: &Evidence, test: impl Fn(&Complaint) -> bool) -> bool {
    difference.refusal().into_iter().flat_map(|refusal| refusal.causes()).any(|cause| {
        let outside_brackets: String = cause.field.split('[').filter_map(|part| part.rsplit(']').next()).collect();
        let (mut key, mut fields, mut parents) = ("", vec![Views::of(evidence)], Vec::new());
        for name in outside_brackets.split('.').filter(|name| !name.is_empty()) {
            (key, parents) = (name, with_items(fields));
            fields = parents.iter().map(|parent| parent.member(name)).collect();
        }
        test(&Complaint { reason: cause.reason, key: key.to_owned(), fields: with_items(fields), parents })
    })
}

fn with_items(places: Vec<Views>) -> Vec<Views> {
    places.into_iter().flat_map(|place| place.items().into_iter().chain([place])).collect()
}

#[test]
fn each_cause_has_its_own_name_and_a_scenario_that_exists() {
    let catalogue = crate::scenario::find(&[crate::input::Source::catalogue()]).unwrap();
    for cause in ALL.into_iter().flatten() {
        assert_eq!(ALL.into_iter().flatten().filter(|other| *other == cause).count(), 1, "{}", cause.name);
        assert!(cause.scenario().is_none_or(|name| catalogue.iter().any(|it| it.name == name)), "{}", cause.name);
    }
}
