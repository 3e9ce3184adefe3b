//! The figures of a round, and its differences grouped by cause.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::path::Path;

use reapply_generator::Reach;
use reapply_model::schema::TypedResource;

use crate::compare::{cut, gist};
use crate::round::Played;
use crate::session::Opener;
use crate::shrink::Finding;
use crate::{Error, Exchange, Request, Round, recording};

/// What a round found.
pub struct Report {
    title: String,
    sequences: Vec<Played>,
    reach: BTreeMap<String, Reach>,
    /// Commonest first.
    groups: Vec<Group>,
}

struct Group {
    count: usize,
    varied: usize,
    kinds: BTreeSet<String>,
    example: Finding,
}

#[derive(Default)]
struct Tally {
    sequences: usize,
    requests: usize,
    differences: usize,
    varied: usize,
    writes: usize,
}

impl Tally {
    fn of<'a>(sequences: impl Iterator<Item = &'a Played>) -> Self {
        sequences.fold(Self::default(), |sum, sequence| Self {
            sequences: sum.sequences + 1,
            requests: sum.requests + sequence.steps.len(),
            differences: sum.differences + usize::from(sequence.difference.is_some()),
            varied: sum.varied + usize::from(sequence.varied),
            writes: sum.writes
                + sequence.steps.iter().filter(|(step, it)| step.request.is_write() && it.succeeded()).count(),
        })
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// A request, less what every generated definition says.
fn brief(request: &Request) -> String {
    let spec = &request.body["spec"];
    if !request.is_about_definition() || !request.url.contains("/v1/") {
        return request.to_string();
    }
    let text = format!("{} CRD {} {}", request.method, spec["scope"], spec["versions"]);
    [r#""openAPIV3Schema":"#, r#","type":"object""#, r#""served":true,"#, "x-kubernetes-", "\""]
        .iter()
        .fold(text, |text, it| text.replace(it, ""))
}

fn exchanges(sequence: &Played) -> Vec<Exchange> {
    sequence
        .steps
        .iter()
        .map(|(step, answer)| Exchange { request: step.request.clone(), answer: answer.clone() })
        .collect()
}

impl Report {
    pub(crate) fn new(round: &Round, kinds: &[Vec<TypedResource>], sequences: Vec<Played>) -> Self {
        let preferred = kinds.iter().filter_map(|versions| versions.first());
        let mut reach: BTreeMap<_, _> = preferred.map(|it| (it.resource.kind.clone(), Reach::of(&it.ty))).collect();
        let mut groups: BTreeMap<String, Group> = BTreeMap::new();
        for sequence in &sequences {
            for (step, _) in sequence.steps.iter().filter(|(_, answer)| answer.succeeded()) {
                reach.entry(sequence.kind.clone()).and_modify(|reach| reach.see(&step.wanted));
            }
            let Some(difference) = sequence.difference.clone() else { continue };
            let example = Finding { exchanges: exchanges(sequence), difference };
            let new = Group { count: 0, varied: 0, kinds: BTreeSet::new(), example: example.clone() };
            let group = groups.entry(example.difference.cause.clone()).or_insert(new);
            if !sequence.varied && (example.size() < group.example.size() || group.varied == group.count) {
                group.example = example;
            }
            group.count += 1;
            group.varied += usize::from(sequence.varied);
            group.kinds.insert(sequence.kind.clone());
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.count));
        Self { title: format!("Kubernetes {}, seed {}", round.kubernetes, round.seed), sequences, reach, groups }
    }

    /// The percentage of requests that both servers answered alike at the first try.
    pub fn agreement(&self) -> f64 {
        let tally = Tally::of(self.sequences.iter());
        percent(tally.requests - tally.differences, tally.requests)
    }

    /// The percentage of requests that were writes which the real server accepted.
    pub fn successful_writes(&self) -> f64 {
        let tally = Tally::of(self.sequences.iter());
        percent(tally.writes, tally.requests)
    }

    /// Keeps only the groups whose cause holds `text`. The figures stay those of the whole round.
    pub fn focus(&mut self, text: &str) {
        self.groups.retain(|group| group.example.difference.cause.contains(text));
    }

    /// Shrinks the examples of the `count` commonest causes, with about `budget` requests to the real server for each.
    pub fn shrink(&mut self, count: usize, budget: usize, real: Opener, fake: Opener) -> Result<(), Error> {
        for group in self.groups.iter_mut().take(count).filter(|group| group.varied < group.count) {
            group.example = group.example.clone().shrink(real, fake, budget)?;
        }
        Ok(())
    }

    /// Describes the `count` commonest causes, each with its example, and names the rest.
    pub fn differences(&self, count: usize) -> String {
        let mut text = String::new();
        for (group, number) in self.groups.iter().zip(1..) {
            let kinds: Vec<_> = group.kinds.iter().take(3).map(String::as_str).collect();
            let varied =
                if group.varied > 0 { format!(" ({} agreed on a second try)", group.varied) } else { String::new() };
            let Finding { exchanges, difference } = &group.example;
            let _ = writeln!(text, "#{number} x{}{varied} {}: {}", group.count, kinds.join(","), difference.cause);
            if number <= count {
                for Exchange { request, answer } in exchanges.iter().skip(exchanges.len().saturating_sub(4)) {
                    let request = brief(request).replace(&"x".repeat(60), "x{60}").replace(crate::exchange::NAME, "x");
                    let shown: String = request.chars().take(700).collect();
                    let _ = writeln!(text, "  {} {shown}{}", answer.code, if shown == request { "" } else { "…" });
                }
                let _ = write!(text, "{difference}");
            }
        }
        text
    }

    /// Writes the examples of the `count` commonest causes to `folder`, each named by its number.
    pub fn save_differences(&self, count: usize, folder: &Path) -> Result<(), Error> {
        self.groups.iter().take(count).zip(1..).try_for_each(|(group, number): (_, usize)| {
            recording::write(&folder.join(format!("{number}.jsonl")), std::slice::from_ref(&group.example.exchanges))
        })
    }

    /// Writes the example of the commonest cause.
    pub fn record_difference(&self, path: &Path) -> Result<(), Error> {
        let group = self.groups.first().ok_or_else(|| Error::Unusable("there is no difference to record".into()))?;
        recording::write(path, std::slice::from_ref(&group.example.exchanges))
    }

    /// Writes every sequence on which the servers agreed.
    pub fn record_round(&self, path: &Path) -> Result<(), Error> {
        let agreed = self.sequences.iter().filter(|sequence| sequence.difference.is_none());
        recording::write(path, &agreed.map(exchanges).collect::<Vec<_>>())
    }

    /// A table of the figures for each kind.
    pub fn by_kind(&self) -> String {
        let mut text =
            "| kind | requests | agree | successful writes | fields set |\n|---|---|---|---|---|\n".to_owned();
        for (kind, reach) in &self.reach {
            let Tally { requests, differences, writes, .. } =
                Tally::of(self.sequences.iter().filter(|it| it.kind == *kind));
            let (agree, writes) = (percent(requests - differences, requests), percent(writes, requests));
            let (total, set) = (reach.total(), reach.total() - reach.missed().len());
            let share = percent(set, total);
            let _ =
                writeln!(text, "| {kind} | {requests} | {agree:.1}% | {writes:.0}% | {set} of {total} ({share:.0}%) |");
        }
        text
    }

    /// What holds the generator back: why the real server refused sound requests, and the fields never set.
    pub fn shortfalls(&self) -> String {
        let mut refusals: BTreeMap<String, (usize, String)> = BTreeMap::new();
        for sequence in &self.sequences {
            for (step, answer) in sequence.steps.iter().filter(|(step, answer)| step.sound && !answer.succeeded()) {
                let said = match &answer.body["details"]["causes"][0] {
                    _ if answer.code == 409 => "conflict".to_owned(),
                    cause if cause.is_object() => {
                        ["field", "message"].map(|key| cause[key].as_str().unwrap_or("")).join(": ")
                    }
                    _ => answer.body["message"].as_str().unwrap_or_default().to_owned(),
                };
                let key = format!("{} {}", if step.request.method == "POST" { "create" } else { "write" }, gist(&said));
                refusals
                    .entry(key)
                    .or_insert((0, format!("{} {}: {}", step.request.method, sequence.kind, cut(&said, 0))))
                    .0 += 1;
            }
        }
        let mut refusals: Vec<_> = refusals.into_values().collect();
        refusals.sort_by(|one, other| other.cmp(one));
        let missed: BTreeSet<_> = self.reach.values().flat_map(Reach::missed).map(String::as_str).collect();
        let lines = refusals.iter().map(|(count, said)| format!("x{count} {said}\n"));
        lines.chain([format!("never set in some kind: {}\n", Vec::from_iter(missed).join(" "))]).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { sequences, requests, differences, varied, .. } = Tally::of(self.sequences.iter());
        write!(f, "{}: {:.2}% of {requests} requests agree", self.title, self.agreement())?;
        write!(f, ", and {:.1}% of {sequences} whole sequences", percent(sequences - differences, sequences))?;
        write!(f, " ({differences} differ, {varied} of them not on a second try)")?;
        write!(f, "; {:.0}% are successful writes", self.successful_writes())?;
        match self.sequences.iter().filter(|sequence| sequence.dropped).count() {
            0 => {}
            dropped => write!(f, "; the real server dropped {dropped} more")?,
        }
        let total: usize = self.reach.values().map(Reach::total).sum();
        let missed: usize = self.reach.values().map(|reach| reach.missed().len()).sum();
        if total > 0 { write!(f, "; {:.0}% of fields set", percent(total - missed, total)) } else { Ok(()) }
    }
}
