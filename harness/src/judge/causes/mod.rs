//! The third stage: the likeliest cause of a difference, which brings its remedy.
//!
//! A cause is one entry in one of the files here, with its words and its test. The first whose test holds counts.

mod blockers;
mod immutable;
mod lists;
mod ownership;
mod prelude;
mod repeats;
mod server;
mod unstored;
mod values;

use reapply_model::status::CauseType;

pub(crate) use self::immutable::KEPT_BY_SERVER;
use super::Finding;
use super::advice::Advice;
use super::differences::{Difference, Observed, Views};
use super::evidence::Evidence;

const ALL: [&[Cause]; 9] = [
    server::OF_A_KIND,
    blockers::CAUSES,
    unstored::CAUSES,
    immutable::CAUSES,
    server::CAUSES,
    lists::CAUSES,
    ownership::CAUSES,
    values::CAUSES,
    repeats::CAUSES,
];

#[derive(Debug)]
pub(crate) struct Cause {
    pub name: &'static str,
    pub why: &'static str,
    pub remedy: &'static str,
    /// The scenario of the catalogue that shows it, or `""`.
    scenario: &'static str,
    explains: fn(&Difference, &Evidence) -> bool,
    /// What more there is to say of one finding.
    pub(super) advise: fn(&Difference, &Evidence) -> Advice,
}

/// What other causes leave out is as here.
pub(super) const UNKNOWN: Cause = Cause {
    name: "unexplained",
    why: "",
    remedy: "",
    scenario: "",
    explains: |_, _| true,
    advise: |_, _| Advice::default(),
};

/// Where no narrower cause fits, the evidence still says whose doing it is.
const UNEXPLAINED: Cause = Cause {
    advise: |it, evidence| {
        let (why, remedy) = match &it.observed {
            Observed::Refusal(refusal) if refusal.is_overcome => {
                ("It needs something that the same apply brings only later.", "Apply NEW twice, which worked.")
            }
            Observed::Refusal(refusal) if refusal.status.is_none() => {
                ("The tool gives up by itself, though the server takes this object.", "Do as the tool's message says.")
            }
            Observed::Refusal(_) if evidence.before.is_none() => (
                "The server takes this object from a plain create, but not as the tool sends it.",
                "Do as the server's message says.",
            ),
            Observed::Refusal(_) => (
                "The server takes NEW as a new object, but not what the tool makes of NEW and the old object.",
                "Write the object whole, once, with `kubectl replace -f`. That drops what others wrote to it.",
            ),
            Observed::SecondApply(_) => {
                ("The tool does not see that the object is already as NEW has it.", "Use a tool that does.")
            }
            Observed::NoObject | Observed::Terminating => {
                ("The tool passes over this object, or deletes it.", "Apply it in a step of its own.")
            }
            _ => {
                let edit = (it.path.clone(), it.wanted.clone());
                let command = super::advice::patch(&evidence.manifest.id, evidence.found, &[edit]);
                let remedy = command
                    .filter(|_| !evidence.manifest.id.is_secret())
                    .map_or("Set it by hand".to_owned(), |it| format!("Run {it}"));
                return Advice::why("What the tool sends does not bring this field to NEW.")
                    .remedy(format!("{remedy} after the upgrade."));
            }
        };
        Advice::why(why).remedy(remedy.to_owned())
    },
    ..UNKNOWN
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
        immutable::CAUSES.contains(self) || unstored::CAUSES.contains(self)
    }
}

/// `earlier` are the object's findings so far.
pub(super) fn of(difference: &Difference, evidence: &Evidence, earlier: &[Finding]) -> &'static Cause {
    let own = ALL.into_iter().flatten().find(|cause| (cause.explains)(difference, evidence));
    // A second apply often tries to mend what the first got wrong, and then has that fault's cause.
    let is_again = matches!(difference.observed, Observed::SecondApply(_));
    let behind = earlier.iter().find(|other| is_again && !other.kind.is_note() && other.overlaps(&difference.path));
    own.or(behind.map(|other| other.cause)).unwrap_or(if difference.is_dropped() {
        &unstored::NOT_STORED
    } else {
        &UNEXPLAINED
    })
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
