//! From the findings of one or more applications to one verdict, and the forms that it is shown in.

mod entry;
mod group;
mod markdown;
mod results;
mod sarif;
mod text;
mod waivers;

use std::collections::BTreeSet;

use itertools::Itertools;

pub(crate) use self::entry::{Entry, Standing, object_name};
pub(crate) use self::waivers::Waiver;
use super::{Check, Checked};
use crate::judge::{Severity, Tally};
use crate::output::listed;
use crate::output::page::counted;
use crate::report::Baseline;

/// What came of checking one application.
#[derive(Default)]
pub(crate) struct Outcome {
    pub tool: String,
    pub version: Option<String>,
    /// Whether the tool is our model of a real one.
    pub is_model: bool,
    /// The names of those that were judged.
    pub objects: Vec<String>,
    /// The names of those that the tool did not come to, since it failed on another. They have not passed.
    pub unreached: Vec<String>,
    pub entries: Vec<Entry>,
    /// What was assumed, and what makes the answer less sure.
    pub remarks: Vec<String>,
    pub excused: Tally,
}

impl Outcome {
    pub fn of(check: &Check, Checked { findings, excused, unreached, remarks }: Checked) -> Self {
        Self {
            tool: check.tool.name().to_owned(),
            version: check.tool.version(),
            is_model: check.tool.name().ends_with("-like"),
            objects: check.objects().filter(|id| !unreached.contains(id)).map(object_name).collect(),
            unreached: unreached.iter().map(object_name).collect(),
            entries: findings.into_iter().map(Entry::from).collect(),
            remarks,
            excused,
        }
    }
}

pub(crate) struct Application {
    /// Its path under `--base`, and otherwise empty.
    pub name: String,
    /// The error is why it could not be checked.
    pub outcome: Result<Outcome, String>,
}

pub(crate) struct Gate {
    applications: Vec<Application>,
    kubernetes: String,
    /// Each as a sentence.
    idle_waivers: Vec<String>,
}

impl Gate {
    pub fn new(mut applications: Vec<Application>, kubernetes: String, fail_on: Severity, waivers: &[Waiver]) -> Self {
        let mut used = BTreeSet::new();
        for Application { name, outcome } in &mut applications {
            for entry in outcome.iter_mut().flat_map(|outcome| &mut outcome.entries) {
                let names = [entry.name(), format!("{name}: {}", entry.name())];
                let matching: Vec<_> =
                    (0..waivers.len()).filter(|at| names.iter().any(|name| waivers[*at].matches(name))).collect();
                match matching.first() {
                    _ if entry.standing == Standing::AlreadyThere => {}
                    Some(first) => entry.standing = Standing::Waived(waivers[*first].reason.clone()),
                    None if entry.severity < fail_on => entry.standing = Standing::Tolerated,
                    None => {}
                }
                used.extend(matching);
            }
        }
        let idle = waivers.iter().enumerate().filter(|(at, _)| !used.contains(at));
        let idle_waivers = idle.map(|(_, it)| format!("{}: the waiver `{}` matches nothing", it.at, it.glob)).collect();
        Self { applications, kubernetes, idle_waivers }
    }

    /// Marks the findings that `baseline` has as failures.
    pub fn excuse_known(&mut self, baseline: &Baseline) {
        let is_several = self.applications.len() > 1;
        for Application { name, outcome } in &mut self.applications {
            let Ok(Outcome { tool, entries, .. }) = outcome else { continue };
            for entry in entries.iter_mut().filter(|entry| entry.severity > Severity::Note) {
                let name = results::prefix(name, is_several) + &entry.name();
                if baseline.known((&name, tool, &self.kubernetes)).is_some_and(|known| known.status.is_failure()) {
                    entry.standing = Standing::Known;
                }
            }
        }
    }

    /// Why there is no verdict on all of them, if there is none.
    pub fn obstacle(&self) -> Option<String> {
        let fault = |it: &Application| Some(format!("{}: {}", it.name, it.outcome.as_ref().err()?));
        Some(self.applications.iter().filter_map(fault).join("\n")).filter(|faults| !faults.is_empty())
    }

    fn outcomes(&self) -> impl Iterator<Item = (&str, &Outcome)> {
        self.applications.iter().filter_map(|it| Some((it.name.as_str(), it.outcome.as_ref().ok()?)))
    }

    /// Each with its application, if there are several.
    fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let is_several = self.applications.len() > 1;
        self.outcomes()
            .flat_map(move |(name, it)| it.entries.iter().map(move |it| (if is_several { name } else { "" }, it)))
    }

    fn fails(&self) -> bool {
        self.entries().any(|(_, entry)| entry.standing == Standing::Fails)
    }

    /// Each application's remarks, and then the gate's own.
    fn remarks(&self) -> Vec<String> {
        let is_several = self.applications.len() > 1;
        let of = |(name, it): (&str, &Outcome)| {
            let prefix = results::prefix(name, is_several);
            let unreached = listed(&it.unreached, 5);
            let unreached = (!unreached.is_empty()).then(|| format!("the tool failed before it came to {unreached}"));
            it.remarks.iter().chain(&unreached).map(|remark| format!("{prefix}{remark}")).collect::<Vec<_>>()
        };
        self.outcomes().flat_map(of).chain(self.idle_waivers.iter().cloned()).collect()
    }

    /// The one line for the warnings that the change did not bring.
    fn already_there(&self) -> Option<String> {
        let old: Vec<_> = self.entries().filter(|(_, it)| it.standing == Standing::AlreadyThere).collect();
        let kinds = old.iter().map(|(_, entry)| entry.kind.to_string()).sorted().dedup().join(", ");
        (!old.is_empty()).then(|| format!("Already there in the base: {} ({kinds}).", counted(old.len(), "warning")))
    }

    /// Such as `client-side on Kubernetes 1.34: 2 findings (1 error, 1 warning) and 1 note in 3 objects`.
    fn summary(&self) -> String {
        let name = |it: &Outcome| if it.is_model { format!("{} (a model)", it.tool) } else { it.tool.clone() };
        let mut tools = self.outcomes().map(|(_, it)| name(it)).sorted().dedup();
        let groups =
            self.groups(|standing| matches!(standing, Standing::Fails | Standing::Tolerated | Standing::Known));
        let count = |severity| groups.iter().filter(|it| it.first().severity == severity).map(|it| it.count()).sum();
        let [errors, warnings, notes]: [usize; 3] = [Severity::Error, Severity::Warning, Severity::Note].map(count);
        let findings = match (errors, warnings) {
            (0, 0) => "no findings".to_owned(),
            (_, 0) => counted(errors, "finding"),
            (0, _) => format!("{} ({})", counted(warnings, "finding"), counted(warnings, "warning")),
            _ => {
                let parts = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
                format!("{} ({parts})", counted(errors + warnings, "finding"))
            }
        };
        let notes = if notes == 0 { String::new() } else { format!(" and {}", counted(notes, "note")) };
        let objects = counted(self.outcomes().map(|(_, it)| it.objects.len() + it.unreached.len()).sum(), "object");
        let (checked, all) = (self.outcomes().count(), self.applications.len());
        let applications = match all - checked {
            0 if all == 1 => String::new(),
            0 => format!(" of {}", counted(all, "application")),
            failed => format!(" of {}; {failed} more could not be checked", counted(checked, "application")),
        };
        let head = format!("{} on Kubernetes {}", tools.join(", "), self.kubernetes);
        format!("{}: {findings}{notes} in {objects}{applications}", head.trim_start())
    }
}
